from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gestures import answer, click_row, entered, pick, shown
from workup.gui.dialogs.checklist import ChecklistPopup
from workup.gui.driving import click, open_example, settle
from workup.gui.model.graph_editor.page import GraphPage
from workup.model.checklist import Item


def test_a_checklist_is_filled_in_from_the_ranking_and_corrected_from_the_findings(window):
    open_example(window, "pulmonary-embolism")
    table = window.workspace.view.details.next_tests.table
    row = [test.name for test in table.ranking.tests].index("wells")
    assert [chip.label for chip in table.chips(row)] == ["Low", "Intermediate", "High", "Checklist…"]
    click(table.viewport(), table.chips(row)[-1].area.center())
    popup = shown(window, ChecklistPopup)
    assert popup.checklist.total.text() == "Total: 0 (Low)"
    for name in ("dvt_signs", "pe_most_likely"):
        QTest.keyClick(popup.checklist.boxes[name], Qt.Key.Key_Space)
    assert (popup.checklist.total.text(), entered(window)) == ("Total: 6 (Intermediate)", {})
    QTest.keyClick(popup.checklist.boxes["cancer"], Qt.Key.Key_Return)
    settle(window)
    assert entered(window) == {"wells": "intermediate"}
    click_row(window, "wells")
    pick(window, "Fill in the checklist")
    popup = shown(window, ChecklistPopup)
    QTest.keyClick(popup.checklist.boxes["cancer"], Qt.Key.Key_Space)
    assert popup.checklist.total.text() == "Total: 7 (High)"
    click(popup.checklist.confirm)
    answer(window, "Correction")
    settle(window)
    assert entered(window) == {"wells": "high"}


def test_the_editor_adds_and_removes_items_and_refuses_a_repeated_one(window):
    open_example(window, "pulmonary-embolism")
    window.workspace.show_figure("wells", (), 0)
    settle(window)
    page = shown(window, GraphPage)
    tab = page.details.checklist
    page.details.tabs.setCurrentWidget(tab)
    click(tab.add)
    QTest.keyClick(tab.grid.indexWidget(tab.grid.currentIndex()), Qt.Key.Key_Escape)
    tab.grid.paste("Haemoptysis\t2")
    settle(window)
    assert "two items are called" in page.details.message.text()
    tab.grid.paste("Age <50\t-2")
    settle(window)
    assert page.setup.network["wells"].checklist[7:] == (Item("Age <50", -2, "Age <50"),)
    click(tab.remove)
    assert len(page.setup.network["wells"].checklist) == 7
