import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from gestures import shown
from workup.gui.driving import click, settle
from workup.gui.model.graph_editor.page import GraphPage

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def page(liver):
    liver.workspace.show_figure("ama", (1,), 0)
    settle(liver)
    return shown(liver, GraphPage)


def drag(graph, start, end):
    QTest.mousePress(graph, LEFT, pos=start)
    QTest.mouseMove(graph, end)
    QTest.mouseRelease(graph, LEFT, pos=end)


def type_in(window, grid, text):
    QTest.keyClick(grid, Qt.Key.Key_F2)
    QTest.keyClicks(editor := grid.indexWidget(grid.currentIndex()), text)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    settle(window)


def test_typing_and_pasting(liver, page):
    table = page.details.table
    type_in(liver, table.grid, "5")
    assert page.setup.network["ama"].cpt[1].tolist() == [0.05, 0.95]
    assert table.specificity.text() == "95%"
    QGuiApplication.clipboard().setText("0,8\t0,2\n0,3\t0,7")
    table.grid.actions()[1].trigger()
    assert page.setup.network["ama"].cpt.tolist() == [[0.8, 0.2], [0.3, 0.7]]
    page.select("age")
    before = page.setup
    type_in(liver, table.grid, "50")
    assert page.setup is before
    assert "adds up to" in table.complaint.text()
    assert not page.finish()
    click(table.balance)
    assert page.setup.network["age"].cpt[0] == pytest.approx(0.5)


def test_gestures_on_the_graph(liver, page):
    click(page.add)
    QTest.keyClicks(page.details.title, "Rash\r")
    graph = page.graph
    graph.fit()
    drag(graph, graph.point_of("PBC"), graph.point_of("Rash"))
    assert page.setup.network["Rash"].parents == ("PBC",)
    drag(graph, graph.point_of("Rash"), graph.point_of("PBC"))
    assert "cycle" in page.details.message.text()
    drag(graph, graph.point_of("Rash"), graph.point_of("Rash") + QPoint(0, 40))
    assert page.setup.network["Rash"].position
    QTest.keyClick(graph, Qt.Key.Key_Delete)
    assert "Rash" not in page.setup.network
    page.select("fatigue")
    click(page.details.table.noisy, QPoint(8, 8))
    assert page.details.table.gate.isVisible()


def enter(window, grid, row, column, text):
    grid.item(row, column).setText(text)
    settle(window)


def test_states_are_added_named_moved_and_removed(liver, page):
    tab = page.details.states
    page.details.tabs.setCurrentWidget(tab)
    tab.grid.setCurrentCell(0, 0)
    click(tab.add)
    enter(liver, tab.grid, 2, 0, "Equivocal")
    click(tab.up)
    assert page.variable.states == ("present", "Equivocal", "absent")
    assert page.variable.cpt[:, 1].tolist() == [0, 0]
    click(tab.remove)
    assert page.variable.states == ("present", "absent")


def test_a_boundary_is_moved_in_two_steps(liver, page):
    page.select("age")
    grid, before = page.details.states.grid, page.variable.ranges
    upper = next(row for row, span in enumerate(before) if span.low == 31)
    lower = next(row for row, span in enumerate(before) if span.high == 31)
    enter(liver, grid, lower, 2, "35")
    assert page.variable.ranges == before
    enter(liver, grid, upper, 1, "35")
    assert (page.variable.ranges[lower].high, page.variable.ranges[upper].low) == (35, 35)


def test_a_strength_and_a_sensitivity_are_typed(liver, page):
    table = page.details.table
    table.sensitivity.selectAll()
    QTest.keyClicks(table.sensitivity, "90\r")
    assert page.variable.cpt[0, 0] == pytest.approx(0.9)
    page.select("fatigue")
    click(table.noisy, QPoint(8, 8))
    enter(liver, table.gate.grid, table.gate.grid.rowCount() - 1, 1, "5")
    assert page.setup.network["fatigue"].cpt[..., 0].min() == pytest.approx(0.05)


def test_a_copied_table_is_pasted_back(liver, page):
    grid, before = page.details.table.grid, page.variable.cpt
    grid.copy_all()
    type_in(liver, grid, "5")
    assert page.variable.cpt != pytest.approx(before)
    grid.go_to(0, 0)
    grid.paste()
    assert page.variable.cpt == pytest.approx(before)


def test_a_removal_says_what_it_takes_out_of_the_setup(liver, page):
    page.remove_variable("carcinoma")
    settle(liver)
    assert "which is in the differential and must not be missed" in page.details.message.text()
