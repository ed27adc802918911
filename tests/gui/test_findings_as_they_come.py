from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gestures import click_row, entered, fill_in, pick, shown
from workup.gui.dialogs.finding_forms import OneOfDialog
from workup.gui.driving import click, open_example, settle, shown_assessment


def listed(window):
    return {row.key: row.value for row in window.workspace.view.findings.cells.rows}


def ranked(window):
    return [test.name for test in shown_assessment(window).tests]


def test_a_typed_value_is_placed_in_its_range(liver):
    click_row(liver, "cholesterol")
    pick(liver, "Type the value")
    assert "could mean 1250 or 1.250" in fill_in(liver, "1,250").error.text()
    fill_in(liver, "312,5")
    assert listed(liver)["cholesterol"] == "312.5 (240–349)"
    click_row(liver, "age")
    pick(liver, "Type the value")
    fill_in(liver, "65 Years")
    assert listed(liver)["age"] == "65 years (51–65)"


def test_not_this_and_one_of_these_leave_the_test_in_the_ranking(liver):
    click_row(liver, "age")
    menu = QApplication.activePopupWidget()
    next(action for action in menu.actions() if action.text() == "Not this").menu().actions()[3].trigger()
    menu.close()
    settle(liver)
    assert listed(liver)["age"] == "Not ≤ 30"
    click_row(liver, "age")
    pick(liver, "One of these")
    dialog = shown(liver, OneOfDialog)
    dialog.picker.items["age65_100"].setCheckState(0, Qt.CheckState.Unchecked)
    click(dialog.confirm)
    settle(liver)
    assert entered(liver) == {"age": "age51_65 or age31_50"}
    assert "age" in ranked(liver)


def test_an_uncertain_result_is_entered_as_a_likelihood(liver):
    click_row(liver, "itching")
    pick(liver, "Uncertain result")
    fill_in(liver, "80", "30%")
    assert liver.workspace.controller.case.findings[0].likelihood == (0.8, 0.3)


def test_a_pending_test_leaves_the_ranking_but_not_the_futures(liver):
    before = shown_assessment(liver).sdp
    click_row(liver, "ama")
    pick(liver, "Ordered")
    assert "ama" not in ranked(liver)
    assert shown_assessment(liver).sdp == before
    assert listed(liver)["ama"] == "pending ▾"


def test_a_variable_that_is_no_test_can_be_observed(liver):
    click_row(liver, "PBC")
    pick(liver, "Present")
    assert liver.workspace.view.details.decision.sentence.text().endswith("100%")


def test_a_test_marked_ask_first_leads_under_every_criterion(window):
    open_example(window, "pulmonary-embolism")
    for segment in window.workspace.view.details.next_tests.switch.values():
        click(segment)
        settle(window)
        assert ranked(window)[0] == "wells"


def test_a_row_of_the_differential_is_pursued_and_left_again(window):
    open_example(window, "blue-baby")
    panel, original = window.workspace.view.details.differential, window.workspace.controller.case.setup.rule
    second = panel.conditions[1]
    click(panel.list.viewport(), panel.list.visualItemRect(panel.list.item(1)).center())
    settle(window)
    assert window.workspace.controller.case.setup.rule.condition == second
    assert window.workspace.view.details.decision.headline.text() == "Do not diagnose Tetralogy of Fallot"
    assert len(panel.conditions) == 6
    click(panel.back)
    settle(window)
    assert window.workspace.controller.case.setup.rule == original
