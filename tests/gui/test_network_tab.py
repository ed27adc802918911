import threading
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

import workup
from gestures import entered
from workup.gui import advising
from workup.gui.driving import click, settle, shown_assessment
from workup.gui.graph.drawing import Role
from workup.gui.graph.node_details import CptCells
from workup.gui.tabs import network as network_tab
from workup.model.errors import TooLarge
from workup.model.network import Network, Variable

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def tab(window):
    view, tab = window.workspace.view, window.workspace.view.details.network
    window.workspace.controller.start(workup.open_case("example:chest-clinic"))
    view.details.tabs.setCurrentWidget(tab)
    settle(window)
    return tab


def chances(tab):
    states = tab.node.states
    return [states.item(row).data(Qt.ItemDataRole.UserRole) for row in range(states.count())]


def roles(tab):
    return {name: mark.role for name, mark in tab.graph.scene.marks.items()}


def too_large(*arguments, **options):
    raise TooLarge("Too wide.")


def test_a_clicked_node_shows_its_posterior_and_table_and_can_be_observed(window, tab):
    click(tab.graph, tab.graph.point_of("bronc"))
    settle(window)
    assert chances(tab) == pytest.approx([0.45, 0.55])
    model = tab.node.cells
    assert [model.index(1, column).data() for column in range(2)] == ["30.0%", "70.0%"]
    states = tab.node.states.viewport()
    click(states, QPoint(10, 10))
    settle(window)
    assert entered(window) == {}
    click(states, QPoint(states.width() - 10, 10))
    settle(window)
    assert entered(window) == {"bronc": "yes"}
    assert chances(tab) == [1, 0]


def test_marks_follow_the_case_while_zoom_selection_and_layout_stay(window, tab):
    graph, drawing = tab.graph, tab.graph.scene.drawing
    best = shown_assessment(window).next_test.name
    assert roles(tab)[best] is Role.NEXT
    assert {roles(tab)[name] for name in window.workspace.controller.case.setup.losses.targets} == {
        Role.TARGET
    }
    graph.select("either", closer=True)
    before = graph.zoom, graph.point_of("either")
    window.workspace.view.editing.observe(best, "yes")
    settle(window)
    assert roles(tab)[best] is Role.FINDING
    assert (graph.zoom, graph.point_of("either")) == before
    assert graph.scene.selected == "either"
    assert graph.scene.drawing is drawing


def test_a_posterior_for_an_earlier_selection_is_never_shown(window, tab, monkeypatch):
    reached, release, real, shown = threading.Event(), threading.Event(), network_tab.Inference.marginals, []

    def held(*arguments):
        found = real(*arguments)
        reached.set()
        assert release.wait(30)
        return found

    monkeypatch.setattr(network_tab.Inference, "marginals", held)
    tab.graph.select("asia")
    assert reached.wait(30)
    tab.graph.select("bronc")
    waiting = chances(tab)
    tab.node.states.model().dataChanged.connect(lambda: shown.append(chances(tab)[0]))
    release.set()
    settle(window)
    assert waiting == [None, None]
    assert list(set(shown)) == pytest.approx([0.45])


def test_it_works_when_the_futures_are_too_wide(window, tab, monkeypatch):
    monkeypatch.setattr(advising, "assessments", too_large)
    window.workspace.view.editing.observe("smoke", "yes")
    tab.graph.select("bronc")
    settle(window)
    assert window.workspace.controller.advice.problem
    assert tab.graph.isVisible()
    assert tab.dimmer.isHidden()
    assert Role.NEXT not in roles(tab).values()
    assert chances(tab) == pytest.approx([0.6, 0.4])


def test_a_posterior_that_is_too_large_is_said_in_place(window, tab, monkeypatch):
    monkeypatch.setattr(network_tab.Inference, "marginals", too_large)
    tab.graph.select("xray")
    settle(window)
    assert tab.node.problem.isVisible()
    assert tab.node.problem.text() == "Too wide."
    assert chances(tab) == [None, None]


def test_search_steps_through_its_matches(window, tab):
    window.workspace.controller.start(workup.open_case("example:liver-pbc"))
    settle(window)
    QTest.keyClicks(tab.search, "total bili")
    assert tab.graph.node_at(QPointF(tab.graph.rect().center())) == tab.graph.scene.selected == "bilirubin"
    tab.search.setText("hepatitis")
    first = tab.graph.scene.selected
    QTest.keyClick(tab.search, Qt.Key.Key_Return)
    assert tab.graph.scene.selected != first
    assert tab.count.text().startswith("2 of ")
    tab.search.setText("zzz")
    assert tab.count.text() == "No match"


def test_zooming_dragging_and_fitting(tab):
    graph = tab.graph
    fitted, selected = graph.zoom, graph.scene.selected
    QTest.keyClick(graph, Qt.Key.Key_Plus)
    assert graph.zoom > fitted
    start = graph.point_of("either")
    QTest.mousePress(graph, LEFT, pos=start)
    QTest.mouseMove(graph, start + QPoint(30, 0))
    QTest.mouseRelease(graph, LEFT, pos=start + QPoint(30, 0))
    assert graph.point_of("either") == start + QPoint(30, 0)
    assert graph.scene.selected == selected
    QTest.keyClick(graph, Qt.Key.Key_0)
    assert graph.zoom == fitted


def test_arrow_keys_select_and_enter_asks_for_the_menu(tab, qtbot):
    tab.graph.select("either")
    QTest.keyClick(tab.graph, Qt.Key.Key_Down)
    with qtbot.waitSignal(tab.menu_wanted) as asked:
        QTest.keyClick(tab.graph, Qt.Key.Key_Return)
    assert asked.args[0] in ("xray", "dysp")


def test_a_long_table_reads_its_rows_in_order(qapp):
    parents = [Variable(name, tuple("0123456789"), (), np.full(10, 0.1)) for name in "abcde"]
    table = np.full((*[10] * 5, 2), 0.5)
    table[9, 8, 7, 6, 5] = 0.25, 0.75
    model = CptCells(None)
    network = Network([*parents, Variable("x", ("<5", "≥5"), tuple("abcde"), table)])
    model.show_node(network, network["x"])
    assert model.rowCount() == 100_000
    assert [model.index(98_765, column).data() for column in range(7)] == ["25.0%", "75.0%", *"98765"]
    assert "&lt;5" in model.headerData(0, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)


def test_pictures_are_saved_or_the_reason_is_told(window, tab, tmp_path):
    tones = []
    tab.told.connect(lambda _, tone: tones.append(tone))
    for name in ("a.png", "a.svg", "a.gif", "missing/a.png"):
        tab.save_picture(tmp_path / name)
    assert tones == ["good", "good", "warning", "warning"]
    assert QImage(str(tmp_path / "a.png")).width() > 600
    assert "★ Best next test" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_the_tab_does_not_raise_the_windows_minimum_size(window, tab):
    with_tab = window.minimumSizeHint()
    window.workspace.view.details.tabs.removeTab(window.workspace.view.details.tabs.indexOf(tab))
    settle(window)
    assert window.minimumSizeHint().height() == with_tab.height()
