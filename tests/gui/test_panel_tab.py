import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from small_cases import case_of, sign, threshold
from workup.gui.driving import click, settle


@pytest.fixture
def tab(window):
    sensors = [sign("S1", 0.9, 0.1), sign("S2", 0.9, 0.1), sign("S3", 0.6, 0.4), sign("S4", 0.6, 0.4)]
    window.workspace.controller.start(case_of(0.5, sensors, threshold(0.9)))
    window.workspace.view.details.tabs.setCurrentWidget(window.workspace.view.details.panel)
    settle(window)
    return window.workspace.view.details.panel


def tick(tab, name):
    """Clicks whatever lies on top of the test's box."""
    tree = tab.picker.tree
    area = tree.visualItemRect(tab.picker.items[name])
    point = QPoint(area.left() + 10, area.center().y())
    click(tab.childAt(tree.viewport().mapTo(tab, point)), point)


def test_ticks_in_quick_succession_all_count(window, tab):
    for name in ("S1", "S2", "S3"):
        tick(tab, name)
        assert tab.dimmer.isVisible()
    settle(window)
    assert (tab.title.text(), tab.names.text()) == ("3 tests, costing 3", "S1, S2 and S3")
    assert tab.remark.text().startswith("S3 can be dropped")
    click(tab.drop)
    settle(window)
    assert tab.picker.ticked() == ["S1", "S2"]
    assert not tab.drop.isVisible()


def test_a_found_panel_is_ticked_and_ordered_in_one_step(window, tab):
    click(tab.find_cheapest)
    settle(window)
    assert tab.remark.text() == "The cheapest of all panels that reach 95%."
    assert tab.picker.ticked() == ["S1", "S2"]
    click(tab.order)
    settle(window)
    assert window.workspace.controller.case.pending == {"S1", "S2"}
    assert (list(tab.picker.items), tab.order.isEnabled()) == (["S3", "S4"], False)
    window.workspace.controller.undo()
    settle(window)
    assert not window.workspace.controller.case.pending


def test_a_budget_is_checked_in_place(window, tab):
    for text, status, ticked in (("lots", "Give 0 or more.", []), ("3", "", ["S1", "S2"])):
        tab.budget.setText(text)
        QTest.keyClick(tab.budget, Qt.Key.Key_Return)
        settle(window)
        assert (tab.status.text(), tab.picker.ticked()) == (status, ticked)


def test_old_figures_cannot_be_ordered(window, tab):
    tick(tab, "S1")
    settle(window)
    tick(tab, "S2")
    tab.order.click()
    settle(window)
    assert not window.workspace.controller.case.pending


def test_a_result_leaves_the_panel(window, tab):
    tick(tab, "S1")
    tick(tab, "S2")
    window.workspace.controller.change(lambda case: case.observe("S1", "+"))
    settle(window)
    assert (tab.title.text(), tab.names.text()) == ("1 test, costing 1", "S2")
