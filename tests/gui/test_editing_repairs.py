"""The grid of repairs, and the figures for giving up and waiting, in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

import workup
from editor_gestures import choose_rule, confirm, edit, problem
from form_gestures import cells, enter, fill, fill_row, press, press_cell
from gestures import fill_in, pick
from repair_cases import torch, ward
from workup.advice.sensitivity.figures import Figure, FigureKind
from workup.gui.driving import click, open_example, settle
from workup.gui.editor.tests_page import HARM, SHARES
from workup.model.repairs import fixes_of


def opened(window, tmp_path, case):
    workup.edit(case, output=tmp_path / "model.toml")
    window.opener.open(str(tmp_path / "model.toml"))
    settle(window)


def on_repairs(window):
    edit(window)
    page = window.model.show_page("Decision and costs")
    page.form.setCurrentWidget(page.repairs)
    settle(window)
    return page


@pytest.fixture
def page(window, tmp_path):
    opened(window, tmp_path, torch())
    return on_repairs(window)


def test_a_first_repair_is_typed_asks_for_giving_up_and_is_undone(window, tmp_path):
    opened(window, tmp_path, ward())
    page = on_repairs(window)
    tab, draft = page.repairs, page.draft
    fill_row(tab.grid, 1, "Try <heparin>", "30", "90%")
    enter()
    assert "what giving up costs" in tab.message.text()
    assert not page.finish()
    assert tab.give_up.hasFocus()
    fill(tab.give_up, "900")
    enter()
    assert (draft.setup.stop.rule, draft.setup.repairs) == ("fixed", ("Try <heparin>",))
    assert tab.message.text() == "Nothing fixes Absent: such cases end in the last resort."
    draft.undo()
    assert (draft.setup.stop.rule, tab.give_up.text(), cells(tab.grid, 1)) == ("value", "", [""] * 4)
    draft.redo()
    page.form.setCurrentWidget(page.form.stop)
    assert (page.form.stop.rule.currentData(), page.form.stop.give_up.text()) == ("fixed", "900")
    click(window.model.bar.save)
    settle(window)
    assert fixes_of(workup.open_case(tmp_path / "model.toml").setup.network, "Try <heparin>") == {
        "present": 0.9
    }


def test_copied_rows_paste_back_and_a_mistake_holds_up_applying(window, page):
    tab, before = page.repairs, page.draft.setup
    tab.grid.selectAll()
    QTest.keyClick(tab.grid, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    copied = QGuiApplication.clipboard().text()
    press(tab.paste)
    assert page.draft.setup is before
    QGuiApplication.clipboard().setText(copied.replace("95%", "0.5").replace("90%", "lots"))
    press(tab.paste)
    assert cells(tab.grid, 2) == ["Replace the bulb", "9", "", "50%", "", ""]
    assert tab.grid.place == (3, 4)
    assert not page.finish()
    QTest.keyClick(tab.grid, Qt.Key.Key_Escape)
    confirm(window, page.form)
    assert fixes_of(window.workspace.controller.case.setup.network, "new_bulb") == {"bulb": 0.5}


def test_a_new_repair_takes_the_keys_of_a_test_and_keeps_them_when_renamed(page):
    tab = page.repairs
    fill_row(tab.grid, 4, "Clean", "4", "", "", "", "70%")
    enter()
    press_cell(tab.grid, 4, 0)
    press(tab.details)
    tests = page.form.tests
    assert (tests.names[tests.grid.currentRow()], tests.grid.currentColumn()) == ("Clean", HARM)
    for section, text in ((HARM, "2"), (SHARES, "Opening")):
        tests.grid.cell(tests.grid.currentRow(), section).setText(text)
    page.form.labels.grid.cell(page.form.labels.rows["new_bulb"], 2).setText("Bulb")
    page.form.setCurrentWidget(tab)
    fill_row(tab.grid, 4, "Scrub")
    enter()
    setup = page.draft.setup
    assert (setup.test("Scrub").cost, setup.test("Scrub").harm, setup.test("Scrub").shares) == (
        4,
        2,
        "Opening",
    )
    assert fixes_of(setup.network, "Scrub") == {"corrosion": 0.7}
    assert (setup.network["new_bulb"].short_label, setup.stop.last_resort) == ("Bulb", "Buy a new torch")


def test_removing_every_repair_leaves_a_model_that_diagnoses(window, page):
    page.repairs.grid.selectAll()
    press(page.repairs.remove)
    confirm(window, page.form)
    setup = window.workspace.controller.case.setup
    assert (setup.stop.rule, list(setup.tests_by_name)) == ("sdp", ["glow", "filament"])


def test_another_target_or_rule_is_refused_with_the_reason(window, page):
    form, before = page.form, page.draft.setup
    form.setCurrentWidget(form.decision)
    assert form.decision.target.findData("new_bulb") < 0
    form.decision.target.setCurrentIndex(form.decision.target.findData("glow"))
    assert "the decision must stay about that" in problem(window)
    form.decision.target.setCurrentIndex(form.decision.target.findData("cause"))
    form.stop.rule.setCurrentIndex(0)
    assert "remove the repairs first" in problem(window)
    form.stop.rule.setCurrentIndex(form.stop.rule.findData("fixed"))
    form.stop.give_up.clear()
    assert "what giving up costs" in problem(window)
    assert page.draft.setup.stop == before.stop
    form.stop.give_up.setText("70")
    choose_rule(form, "loss")
    assert (problem(window), page.draft.setup.stop.give_up) == ("", 70)
    assert fixes_of(page.draft.setup.network, "new_bulb") == {"bulb": 0.95}


def test_faults_that_can_coexist_get_the_reason_in_place_of_the_grid(window):
    open_example(window, "printer-fault")
    page = on_repairs(window)
    assert "can coexist" in page.repairs.refusal.text()
    assert not page.repairs.grid.isVisible()
    assert page.finish()


def test_the_other_pages_leave_the_repairs_out_and_keep_them(window, page):
    graph = window.model.show_page("Graph and tables")
    settle(window)
    assert set(graph.graph.scene.drawing.index) == {"cause", "glow", "filament"}
    graph.add_variable("cause")
    findings = window.model.show_page("Condition and tests")
    sheet = findings.sheet.sheet
    assert [line.name for line in sheet.test_lines] == ["glow", "filament"]
    sheet.rename_diagnosis(1, "Lamp")
    page.form.setCurrentIndex(0)
    settle(window)
    press(findings.to_repairs)
    assert page.repairs.isVisible()
    assert page.repairs.sheet.titles[3] == "Lamp"
    assert cells(page.repairs.grid, 2)[3] == "95%"


def test_a_figure_of_the_tornado_leads_to_its_cell(window, page):
    window.go_to(window.workspace)
    window.workspace.view.details.why.figure_chosen.emit(
        Figure(FigureKind.ENTRY, "new_bulb", 0.95, None, None, (1, 0))
    )
    settle(window)
    assert page.repairs.isVisible()
    assert page.repairs.grid.place == (2, 3)


def test_the_price_of_waiting_is_the_models_or_one_cases(window, tmp_path):
    opened(window, tmp_path, ward())
    click(window.workspace.view.details.decision.adjust)
    settle(window)
    pick(window, "Cost of waiting")
    assert "0 or more" in fill_in(window, "-1").error.text()
    fill_in(window, "0")
    form = edit(window)
    assert form.stop.cost_per_hour.text() == "60"
    form.stop.cost_per_hour.setText("90")
    confirm(window, form)
    case = window.workspace.controller.case
    assert (case.model.stop.cost_per_hour, case.setup.stop.cost_per_hour) == (90, 0)


def test_one_case_gives_up_sooner(window, tmp_path):
    opened(window, tmp_path, torch())
    click(window.workspace.view.details.decision.adjust)
    settle(window)
    pick(window, "When to give up")
    fill_in(window, "1", "")
    assert window.workspace.controller.advice.assessment.stopping.reason.value == "give-up"
    assert window.workspace.draft.setup.stop.give_up == 40
