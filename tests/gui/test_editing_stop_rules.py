import pytest
from PySide6.QtCore import Qt

import workup
from editor_gestures import choose_rule, confirm, edit, paste, problem, save_model
from gestures import shown
from workup.gui.driving import click, open_example, settle
from workup.gui.editor.tests_page import COST, NEEDS, NeedsDialog
from workup.model.working_diagnosis import with_working_diagnosis


def editing(window, example):
    open_example(window, example)
    return edit(window)


def stop_by(editor, rule):
    editor.stop.rule.setCurrentIndex(editor.stop.rule.findData(rule))


def setup_in(window):
    return window.workspace.controller.case.setup


def asked(editor):
    page = editor.stop
    fields = {"sdp": page.sdp, "posterior": page.posterior, "rate": page.rate, **page.stakes}
    return {name: field.text() for name, field in fields.items() if page.form.isRowVisible(field)}


@pytest.mark.parametrize(
    ("example", "fields"),
    [
        ("chest-pain", {"miss": "20000", "false_alarm": "5000"}),
        ("pulmonary-embolism", {"miss": ""}),
        ("turbine-gearbox", {"rate": ""}),
        ("blue-baby", {"sdp": "95", "wrong": ""}),
    ],
)
def test_only_the_rules_own_fields_show(window, example, fields):
    assert asked(editing(window, example)) == fields


def test_the_threshold_follows_from_the_stakes_which_come_back_as_typed(window):
    editor = editing(window, "slides-stopping")
    stop_by(editor, "value")
    for field in editor.stop.stakes.values():
        field.clear()
    confirm(window, editor)
    assert "the cost of a miss and a false alarm" in problem(window)
    editor.stop.stakes["miss"].setText("2000")
    confirm(window, editor)
    assert "The cost of a false alarm" in problem(window)
    editor.stop.stakes["false_alarm"].setText("1000")
    confirm(window, editor)
    setup = setup_in(window)
    assert (setup.stop.rule, *setup.rule.thresholds, setup.loss_per_cost) == pytest.approx(
        ("value", 1 / 3, 1 / 3000)
    )
    editor = edit(window)
    assert asked(editor) == {"miss": "2000", "false_alarm": "1000"}
    editor.decision.zones.cell(1, 0).setText("10")
    assert asked(editor) == {"miss": "2700", "false_alarm": "300"}


def test_a_price_is_not_carried_to_losses_in_another_unit(window):
    editor = editing(window, "chest-pain")
    choose_rule(editor, "loss")
    assert asked(editor) == {"rate": ""}
    choose_rule(editor, "threshold")
    assert asked(editor) == {"miss": "20000", "false_alarm": "5000"}


def test_the_posterior_rule_asks_for_its_level_and_a_hidden_field_blocks_nothing(window):
    editor = editing(window, "slides-selection")
    editor.stop.sdp.setText("lots")
    editor.stop.posterior.clear()
    stop_by(editor, "posterior")
    confirm(window, editor)
    assert "sure enough" in problem(window)
    editor.stop.posterior.setText("90")
    confirm(window, editor)
    assert (setup_in(window).stop.rule, setup_in(window).stop.posterior) == ("posterior", 0.9)


def test_harm_time_and_needs_are_edited_and_a_circle_is_refused_in_place(window):
    editor = editing(window, "chest-pain")
    page = editor.tests
    editor.setCurrentWidget(page)
    page.columns.setCurrentIndex(1)

    def tick_need(test, key, state):
        page.grid.setCurrentCell(page.names.index(test), NEEDS)
        click(page.choose_needs)
        dialog = shown(window, NeedsDialog)
        dialog.picker.items[key].setCheckState(0, state)
        click(dialog.confirm)
        settle(window)

    paste(page.grid, 0, COST, "Exercise ECG\t100\t7\t30")
    tick_need("exercise_ecg", "pain\0atypical", Qt.CheckState.Checked)
    tick_need("kidneys", "ct\0positive", Qt.CheckState.Checked)
    confirm(window, editor)
    assert "circle" in problem(window)
    tick_need("kidneys", "ct\0positive", Qt.CheckState.Unchecked)
    confirm(window, editor)
    test = setup_in(window).test("exercise_ecg")
    assert (test.cost, test.harm, test.takes, test.group) == (100, 7, 30, "Bedside")
    assert test.needs == (("pain", ("atypical",)),)
    assert setup_in(window).test("ct").needs == (("kidneys", ("adequate",)),)


def test_a_pursued_diagnosis_without_a_price_passes_through_and_can_be_saved(window, tmp_path):
    open_example(window, "turbine-gearbox")
    pursued = with_working_diagnosis(setup_in(window), setup_in(window).weighed[2], "a crack")
    window.workspace.controller.change(lambda case: case.with_setup(pursued))
    settle(window)
    editor = edit(window)
    editor.stop.budget.setText("4000")
    save_model(window, tmp_path / "crack.toml")
    assert workup.open_case(tmp_path / "crack.toml").setup.rule == pursued.original_rule
    confirm(window, editor)
    setup = setup_in(window)
    assert (setup.original_rule, setup.stop.rule, setup.stop.budget) == (
        pursued.original_rule,
        "value",
        4000,
    )
