"""The grid of diagnoses by findings in the window, by mouse and by keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

import workup
from form_gestures import cells, enter, fill_row, press, press_cell, to_page, type_strep
from gestures import shown
from workup.gui.driving import settle
from workup.gui.model.results_dialog import ResultsDialog
from workup.gui.wizard.from_nothing import FromNothing
from workup.learning.knowledge.figures import Knowledge, knowledge_setup, yes_or_no

TABLE = "Diagnosis,Prior,Fever,Cough\nFlu,20%,90%,60%\nCold,30%,10%,70%\nOther,50%,20%,12/40"
_KEYS = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab, "↓": Qt.Key.Key_Down, "→": Qt.Key.Key_Right}


def keys(text):
    for one in text:
        QTest.keyClick(QApplication.focusWidget(), _KEYS.get(one, one))
        QApplication.processEvents()


def control(key):
    QTest.keyClick(QApplication.focusWidget(), key, Qt.KeyboardModifier.ControlModifier)


def choose(sheet, start):
    sheet.menu.aboutToShow.emit()
    next(action for action in sheet.menu.actions() if action.text().startswith(start)).trigger()


@pytest.fixture
def page(window, tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    workup.build(tmp_path / "t.csv").save(tmp_path / "t.toml")
    window.opener.open(str(tmp_path / "t.toml"))
    settle(window)
    return to_page(window)


def test_a_second_diagnosis_by_keyboard(window):
    dialog = type_strep(window)
    press(dialog.sheet.new_diagnosis)
    keys("Mono\n")
    press(dialog.onward)
    assert dialog.sheet.message.text() == "Give the prior of Mono."
    dialog.sheet.grid.setFocus()
    keys("5%\n↓↓ ↓LR 30\n")
    assert "Under Mono: “LR 30” against 7% in Other" in dialog.sheet.message.text()
    keys("LR 0.5\n")
    press(dialog.onward)
    settle(window)
    setup = window.workspace.controller.case.setup
    assert setup.network["Diagnosis"].cpt.tolist() == [0.23, 0.05, 0.72]
    assert setup.network["Rapid test"].cpt[:, 0] == pytest.approx([0.91, 0.035, 0.07])
    assert [one.condition.states for one in setup.must_not_miss] == [("Strep throat",), ("Mono",)]
    assert setup.stop_rule == "value"


def test_diagnoses_can_be_listed_before_anything_else_and_undone(window):
    press(window.start_page.from_nothing)
    dialog = shown(window, FromNothing)
    press(dialog.sheet.new_diagnosis)
    keys("Flu\nCold\n")
    assert dialog.sheet.sheet.titles[1:4] == ["Flu", "Cold", "Other"]
    assert dialog.sheet.message.text().startswith("Give the prior of Flu, Cold.")
    press(dialog.undo)
    assert [dialog.form.fields[name].text() for name in ("name", "prevalence")] == ["Flu", ""]
    assert dialog.sheet.sheet.titles[1] == "Sensitivity"


def test_a_whole_table_starts_a_case(window):
    press(window.start_page.from_nothing)
    dialog = shown(window, FromNothing)
    QApplication.clipboard().setText(TABLE)
    press(dialog.sheet.paste)
    press(dialog.onward)
    assert dialog.form.message.text() == "Give the model a title."
    keys("Coughs")
    press(dialog.onward)
    settle(window)
    setup = window.workspace.controller.case.setup
    assert (setup.title, setup.losses.actions) == ("Coughs", ("Flu", "Cold", "Other"))


def test_a_built_model_is_edited_copied_and_undone(window, page):
    grid, before = page.sheet.grid, page.draft.setup
    assert cells(grid, 4) == ["Cough", "60%", "70%", "12/40", "1", ""]
    fill_row(grid, 5, "Aches", "frequent")
    enter()
    assert page.draft.setup.network["Aches"].cpt[:, 0].tolist() == [0.545, 0.001, 0.001]
    control(Qt.Key.Key_A)
    control(Qt.Key.Key_C)
    edited = [cells(grid, row) for row in range(6)]
    page.draft.undo()
    assert page.draft.setup is before
    control(Qt.Key.Key_V)
    assert [cells(grid, row) for row in range(6)] == edited
    assert np.array_equal(page.draft.setup.network["Cough"].sample_sizes, [np.inf, np.inf, 40])


def test_escape_restores_a_refused_cell_and_delete_removes_a_row(window, page):
    grid = page.sheet.grid
    fill_row(grid, 3, "LR 9", first=1)
    enter()
    assert not page.finish()
    QTest.keyClick(grid, Qt.Key.Key_Escape)
    assert (cells(grid, 3)[1], page.finish()) == ("90%", True)
    grid.selectRow(3)
    QTest.keyClick(grid, Qt.Key.Key_Delete)
    assert [test.name for test in page.draft.setup.tests] == ["Cough"]


def test_renaming_and_removing_from_the_menu(window, page):
    press_cell(page.sheet.grid, 3, 2)
    choose(page.sheet, "Rename Cold")
    dialog = shown(window, QInputDialog)
    dialog.setTextValue("Colds & <coughs>")
    dialog.accept()
    assert page.draft.setup.losses.actions == ("Flu", "Colds & <coughs>", "Other")
    choose(page.sheet, "Remove Fever")
    choose(page.sheet, "Remove Colds && <coughs>")
    assert page.draft.setup.losses.actions == ("Flu", "Other")
    assert [test.name for test in page.draft.setup.tests] == ["Cough"]


def test_several_results_under_several_diagnoses(window, page):
    fill_row(page.sheet.grid, 5, "CRP")
    press(page.sheet.results)
    dialog = shown(window, ResultsDialog)
    dialog.grid.paste("Result\tFlu\tCold\tOther\nLow\t20%\t9/10\t\nRaised\t30%\t1/10\t\nHigh\t50%\t\t")
    press(dialog.keep)
    assert cells(page.sheet.grid, 5)[1:3] == ["High: 50%; Raised: 30%; Low: 20%", "Low: 9/10; Raised: 1/10"]
    assert page.draft.setup.network["CRP"].cpt[2] == pytest.approx([1 / 3] * 3)


def test_a_large_grid_reads_only_the_cells_in_view_and_keeps_the_names_there(window, page):
    findings = tuple(yes_or_no(f"Finding {i}", np.linspace(0.1, 0.9, 200)) for i in range(330))
    knowledge = Knowledge("Disease", tuple(f"D{i}" for i in range(200)), np.full(200, 1 / 200), findings)
    grid, asked = page.sheet.grid, set()
    grid.cell_at = lambda *place: asked.add(place) or page.sheet.sheet.cell(*place)
    page.draft.change("Replace", lambda _: knowledge_setup(knowledge))
    press(page.sheet.search)
    keys("d199")
    window.grab()
    assert grid.place[1] == 200
    assert 0 < len(asked) < 2_000
    assert grid.indexAt(QPoint(5, 5)).column() == 0
    assert grid.visualRect(grid.currentIndex()).left() >= grid.columnWidth(0)
