from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

import workup
from editor_gestures import choose_rule, confirm, edit, paste, problem, save_model
from gestures import entered, shown
from workup.formats.examples import examples
from workup.formats.setup_specs import spec_from_setup
from workup.gui.driving import click, click_result, open_example, settle, shown_assessment
from workup.gui.editor.dialog import SetupEditor
from workup.gui.editor.tests_page import COST


@pytest.mark.parametrize("key", [example.key for example in examples()])
@pytest.mark.usefixtures("few_lotteries", "rough_estimates")
def test_an_unedited_setup_is_saved_as_it_was_and_is_no_change(window, key, tmp_path):
    open_example(window, key)
    editor, before = edit(window), window.workspace.controller.case
    save_model(window, tmp_path / "copy.toml")
    copy = workup.open_case(tmp_path / "copy.toml").setup
    source = copy.network_source
    assert source.startswith(("pgmpy:", str(tmp_path)))
    assert spec_from_setup(copy) == spec_from_setup(replace(before.setup, network_source=source))
    confirm(window, editor)
    assert window.workspace.controller.case is before


def test_the_effect_shows_at_once_and_findings_are_kept(liver):
    click_result(liver, "sex", "female")
    editor = edit(liver)
    assert liver.model.bar.before.text() == "Next: Age · PBC 58% · if decided now: Do not diagnose PBC"
    editor.decision.zones.cell(1, 0).setText("50")
    editor.labels.grid.cell(editor.labels.rows["sex"], 1).setText("Sex at birth")
    settle(liver)
    assert liver.model.bar.after.text().endswith("if decided now: Diagnose PBC")
    confirm(liver, editor)
    assert entered(liver) == {"sex": "female"}
    assert liver.workspace.view.details.decision.headline.text() == "Diagnose PBC"
    assert liver.workspace.controller.case.setup.network["sex"].label == "Sex at birth"


def test_costs_are_pasted_as_a_column_or_by_name(liver):
    editor = edit(liver)
    paste(editor.tests.grid, 0, COST, "2,5\r\n7\r\n")
    paste(editor.tests.grid, 0, COST, "ITCHING\t4\n")
    confirm(liver, editor)
    assert [liver.workspace.controller.case.setup.test(name).cost for name in ("sex", "age", "itching")] == [
        2.5,
        7,
        4,
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\n" * 99, "do not fit"),
        ("Itching\t4\nItchng\t5", "“Itchng”"),
        ("Cost\n3", "The cost of Sex: “Cost”"),
    ],
)
def test_a_paste_that_does_not_fit_names_the_cause(liver, text, cause):
    editor = edit(liver)
    paste(editor.tests.grid, 0, COST, text)
    assert cause in problem(liver)


def test_a_second_threshold_adds_an_undecided_zone(liver):
    editor = edit(liver)
    click(editor.decision.more_zones)
    confirm(liver, editor)
    assert "A number is missing" in problem(liver)
    paste(editor.decision.zones, 1, 0, "20%\n80%")
    confirm(liver, editor)
    assert liver.workspace.view.details.decision.headline.text() == "Undecided"


def test_a_loss_table_and_several_faults(window):
    open_example(window, "slides-selection")
    editor = edit(window)
    choose_rule(editor, "loss")
    paste(editor.decision.losses, 0, 0, "Treat\t0\t1\nWait\t9\t0")
    confirm(window, editor)
    assert window.workspace.view.details.decision.caption.text() == "Least expected loss: 0.5"
    editor = edit(window)
    choose_rule(editor, "faults")
    for key in ("D\0present", "S2\0unclear"):
        editor.decision.faults.items[key].setCheckState(0, Qt.CheckState.Checked)
    confirm(window, editor)
    assert list(shown_assessment(window).final_decisions) == ["D", "S2"]


def test_guesses_are_marked_and_follow_the_target(window):
    window.opener.open("pgmpy:asia")
    settle(window)
    editor = shown(window, SetupEditor)
    assert editor.form.tabText(0) == "Decision (guessed)"
    editor.form.decision.target.setCurrentIndex(editor.form.decision.target.findData("xray"))
    confirm(window, editor)
    assert [test.name for test in shown_assessment(window).tests] == ["dysp"]
