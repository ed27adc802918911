"""Works the real window with clicks, as a user would. For the self-test and the tests."""

import time

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from workup.api.assess import Assessment
from workup.api.results import fields_of
from workup.gui.cards.ranking_rows import RankingColumn
from workup.gui.main_window import MainWindow

_PATIENCE = 120


def settle(window: MainWindow) -> None:
    """Returns once all work is done and shown."""
    deadline = time.monotonic() + _PATIENCE
    QApplication.processEvents()
    while not window.idle:
        if time.monotonic() > deadline:
            raise TimeoutError(f"The window was still working after {_PATIENCE} seconds.")
        time.sleep(0.002)
        QApplication.processEvents()
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def click(widget: QWidget, position: QPoint | None = None) -> None:
    where = QPointF(position or widget.rect().center())
    left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
    for kind, held in ((QEvent.Type.MouseButtonPress, left), (QEvent.Type.MouseButtonRelease, none)):
        event = QMouseEvent(
            kind, where, widget.mapToGlobal(where), left, held, Qt.KeyboardModifier.NoModifier
        )
        QApplication.sendEvent(widget, event)


def open_example(window: MainWindow, key: str) -> None:
    library = window.library
    if key not in library.tiles:
        click(library.shelves[-1].fold)
    click(library.tiles[key])
    settle(window)


def click_result(window: MainWindow, test: str, state: str) -> None:
    """In Guided, only the test that the instruction names has results to click."""
    if window.workspace.view_name == "guided":
        entry = window.workspace.view.guided.card.entry
        assert entry, "The instruction names no test."
        assert entry.variable.name == test, f"The instruction does not name {test}."
        click(entry.buttons[state])
        settle(window)
        return
    table = window.workspace.view.details.next_tests.table
    row = [scored.name for scored in table.ranking.tests].index(test)
    table.scrollTo(table.ranking.index(row, RankingColumn.TEST))
    chip = next(chip for chip in table.chips(row) if chip.outcome and chip.outcome.state == state)
    click(table.viewport(), chip.area.center())
    QApplication.sendEvent(table.viewport(), QEvent(QEvent.Type.Leave))  # or that row would stay pinned
    settle(window)


def shown_assessment(window: MainWindow) -> Assessment:
    """As `workup.assess` would return it, so that the two can be compared."""
    view, guided = window.workspace.view, window.workspace.view_name == "guided"
    assessment = view.guided.card.assessment if guided else view.details.next_tests.table.ranking.assessment
    assert assessment, "The window shows no assessment."
    return Assessment(**fields_of(assessment))
