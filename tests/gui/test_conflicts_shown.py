import numpy as np
import pandas as pd
import pytest

import field_cases as field
import workup
from workup.gui.driving import click, settle


@pytest.fixture
def table(window, tmp_path):
    case = field.small_model()
    workup.update(case, pd.DataFrame({"D": ["absent"]}), tmp_path / "model.toml")
    states = field.drawn(field.with_sensitivity(case, 0.5), 365, np.random.default_rng(0))
    rows = field.as_frame(case.setup.network, states).assign(Date=pd.date_range("2025-01-01", periods=365))
    rows.to_csv(tmp_path / "field.csv", index=False)
    window.opener.open(str(tmp_path / "model.toml"))
    settle(window)
    return tmp_path / "field.csv"


def run(window, title, source_of, table):
    window.workspace.page_wanted.emit(title)
    page = window.model.show_page(title)
    source_of(page).open_file(table)
    settle(window)
    click(page.running.run)
    settle(window)
    return page


def test_an_update_names_its_conflict_and_can_be_repeated_without_it(window, table):
    draft = window.workspace.draft
    before, page = draft.setup.network, run(window, "Learn from cases", lambda page: page.source, table)
    assert "the sensitivity of A was" in page.conflict.text()
    assert draft.setup.network["A"].cpt[0, 0] < 0.8
    click(page.leave_conflicts)
    settle(window)
    assert draft.setup.network["A"].cpt[0, 0] == 0.85
    assert draft.setup.network["D"].sample_sizes == before["D"].sample_sizes + 365
    assert ["left it as it was" in caveat for caveat in draft.setup.caveats] == [True]
    assert not page.leave_conflicts.isVisible()


def test_a_validation_names_its_conflict_and_plots_the_periods(window, table):
    results = run(window, "Validation", lambda page: page.choices.source, table).results
    assert "the sensitivity of A was" in results.conflict.text()
    assert results.conflicts.texts.rows[0][0] == "Sensitivity of A"
    assert {"Observed", "Expected"} <= set(results.over_time.texts())
    assert sum(int(row[1]) for row in results.periods.texts.rows) == 365
    assert (window.width(), window.height()) == (1280, 720)
