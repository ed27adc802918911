"""Filling in the form Condition and tests by mouse."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from gestures import command, shown
from workup.gui.driving import settle
from workup.gui.model.condition_page import ConditionPage
from workup.gui.wizard.from_nothing import FromNothing


def press(widget, position=None):
    """Through the window, so that focus moves and a covered or hidden widget is missed."""
    top = widget.window()
    top.activateWindow()
    assert QTest.qWaitForWindowActive(top)
    where = widget.mapTo(top, position or widget.rect().center())
    assert widget.isVisible()
    assert top.rect().contains(where)
    QTest.mouseClick(top.windowHandle(), Qt.MouseButton.LeftButton, pos=where)
    QApplication.processEvents()


def write(text):
    field = QApplication.focusWidget()
    assert isinstance(field, QLineEdit)
    field.selectAll()
    field.insert(text)


def fill(field, text):
    press(field)
    write(text)


def press_cell(grid, row, column):
    press(grid.viewport(), grid.visualRect(grid.model().index(row, column)).center())


def fill_row(grid, row, *texts, first=0):
    for column, text in enumerate(texts, start=first):
        press_cell(grid, row, column)
        write(text)


def enter():
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    QApplication.processEvents()


def cells(grid, row):
    return [grid.cell_at(row, column).text for column in range(grid.model().columnCount())]


def type_strep(window):
    press(window.start_page.from_nothing)
    dialog = shown(window, FromNothing)
    texts = ("Strep throat", "23%", "Fine 2012", "300", "100")
    for field, text in zip(dialog.form.fields.values(), texts, strict=False):
        fill(field, text)
    fill_row(dialog.sheet.grid, 0, "Rapid test", "91% (87–94)", "93% (92–95)", "8", "Stewart 2014")
    return dialog


def to_page(window):
    press(window.toolbar.widgetForAction(command(window, "The model")))
    settle(window)
    return shown(window, ConditionPage)
