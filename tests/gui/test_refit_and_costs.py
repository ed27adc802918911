import numpy as np
import pandas as pd
import pytest

import workup
from editor_gestures import confirm, edit
from gestures import save_as, shown
from latent_models import latent_case
from workup.formats.setup_file import read_setup
from workup.gui.dialogs.costs import CostsDialog
from workup.gui.dialogs.refit import RefitDialog
from workup.gui.driving import click, settle
from workup.gui.graph.drawing import nodes_and_edges
from workup.gui.graph.node_details import NodeDetails


def cases(rows):
    rng = np.random.default_rng(rows)
    return pd.DataFrame({name: rng.choice(["yes", "no"], rows) for name in ("fever", "cough", "diagnosis")})


@pytest.fixture
def learned(window):
    built = workup.build(cases(30), structure="naive", costs=pd.DataFrame({"test": ["fever"], "cost": [7]}))
    window.workspace.document.start(built.case)
    settle(window)
    return window


def test_refitting_keeps_the_costs_and_offers_a_new_column(learned, tmp_path):
    cases(40).assign(rash=["yes", "no"] * 20).to_csv(tmp_path / "new.csv", index=False)
    learned.workspace.refit()
    dialog = shown(learned, RefitDialog)
    assert not dialog.confirm.isEnabled()
    dialog.source.open_file(tmp_path / "new.csv")
    settle(learned)
    assert "no such test: rash" in dialog.review.notes.text()
    dialog.add_new.click()
    settle(learned)
    click(dialog.save)
    save_as(learned, tmp_path / "m.toml")
    confirm(learned, dialog)
    for setup in (learned.workspace.controller.case.setup, read_setup(tmp_path / "m.toml")):
        assert (setup.training.cases, [test.cost for test in setup.tests]) == (40, [7, 1, 1])


def test_a_model_that_was_not_learned_is_not_offered_a_refit(liver):
    liver.workspace.refit()
    assert not liver.findChildren(RefitDialog)


def test_the_editor_takes_costs_from_a_table_and_keeps_the_training(learned, tmp_path):
    editor = edit(learned)
    for shared in (2, 3):
        (tmp_path / "c.csv").write_text(f"test,cost,shares,shared cost\nCough,$4,visit,{shared}\n")
        click(editor.tests.import_costs)
        dialog = shown(learned, CostsDialog)
        dialog.source.open_file(tmp_path / "c.csv")
        settle(learned)
        confirm(learned, dialog)
    confirm(learned, editor)
    setup = learned.workspace.controller.case.setup
    assert (setup.cost(["fever"]), setup.cost(["cough"]), setup.cost_unit) == (7, 7, "$")
    assert setup.training.cases == 30


def test_the_graph_passes_over_the_hidden_patient_types(qtbot):
    case, details = latent_case(), NodeDetails()
    qtbot.addWidget(details)
    assert nodes_and_edges(case.setup.network)[1] == [("state", name) for name in ("fever", "cough", "swab")]
    details.show_variable(case, "fever")
    assert details.cells.headings == ["No", "Yes", "if State"]
    assert details.cells.data(details.cells.index(1, 1)) == "62.0%"
