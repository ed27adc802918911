"""Works the window by the words on its controls, as the reader of a tutorial does."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QListWidget,
    QMenu,
    QTabBar,
    QTableView,
    QTextEdit,
    QTreeView,
    QWidget,
)

from gestures import pick, save_as
from workup.gui.driving import click, settle
from workup.gui.widgets.menus import below


class Reader:
    """Files are in the working folder. `keep`, if given, takes each picture with its name."""

    def __init__(self, window, keep=None):
        self.window, self.keep = window, keep
        self.seen = set()
        """Every text that has been on screen."""
        self.look()

    @property
    def front(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window

    def visible(self, kind):
        return [widget for widget in self.front.findChildren(kind) if widget.isVisible()]

    def look(self):
        settle(self.window)
        texts = {text for widget in (self.front, *self.visible(QWidget)) for text in _texts(widget) if text}
        self.seen |= texts
        return texts

    def picture(self, name, height=-1):
        if any(button.text() == "Dismiss" for button in self.visible(QAbstractButton)):
            self.press("Dismiss")
        assert not [text for text in self.look() if str(Path.cwd()) in text], "A path is on screen."
        if self.keep:
            if focused := QApplication.focusWidget():
                focused.clearFocus()
            QTest.qWait(400)  # for fades to end
            area = self.front.rect()
            area.setHeight(height if height > 0 else area.height())
            self.keep(name, self.front.grab(area).toImage())

    def named(self, kind, name):
        for widget in self.visible(kind):
            text = widget.text().rstrip(" ▾▸") if isinstance(widget, QAbstractButton) else ""
            if name in (text.partition(":")[0], widget.accessibleName().partition(":")[0]):
                return widget
        raise LookupError(f"Nothing on screen is called “{name}”.")

    def press(self, *names):
        for name in names:
            button = self.named(QAbstractButton, name)
            assert button.isEnabled(), name
            button.click()
            self.look()

    def menu(self, name, entry):
        button = self.named(QAbstractButton, name)
        button.menu().popup(below(button))
        self.look()
        pick(self.window, entry)
        self.look()

    def type(self, name, text, enter=True):
        field = self.named(QLineEdit, name)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        self.look()
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)
            self.look()

    def choose(self, name, entry):
        box = self.named(QComboBox, name)
        place = box.findText(entry)
        assert place >= 0, entry
        for _ in range(place - box.currentIndex()):
            QTest.keyClick(box, Qt.Key.Key_Down)
        self.look()

    def file(self, name):
        """Answers the open file dialog."""
        save_as(self.window, Path(name).absolute())
        self.look()

    def page(self, title):
        pages = self.named(QListWidget, "Pages")
        (item,) = pages.findItems(title, Qt.MatchFlag.MatchExactly)
        click(pages.viewport(), pages.visualItemRect(item).center())
        self.look()

    def tab(self, title):
        bar = next(bar for bar in self.visible(QTabBar) if title in _tabs(bar))
        click(bar, bar.tabRect(_tabs(bar).index(title)).center())
        self.look()

    def cell(self, row, column, text):
        (grid,) = self.visible(QTableView)
        cells = grid.model()
        rows = [cells.index(place, 0).data() for place in range(cells.rowCount())]
        index = cells.index(rows.index(row), _headings(cells).index(column))
        click(grid.viewport(), grid.visualRect(index).center())
        QTest.keyClicks(editor := grid.indexWidget(index), text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        self.look()


def _tabs(bar):
    return [bar.tabText(place) for place in range(bar.count())]


def _headings(cells):
    return [cells.headerData(place, Qt.Orientation.Horizontal) for place in range(cells.columnCount())]


def _texts(widget):
    match widget:
        case QLabel() | QAbstractButton():
            return [widget.text() or widget.accessibleName()]
        case QLineEdit():
            return [widget.text(), widget.placeholderText()]
        case QTextEdit():
            return [widget.toPlainText()]
        case QComboBox():
            return [widget.currentText()]
        case QMenu():
            return [action.text() for action in widget.actions()]
        case QTabBar():
            return _tabs(widget)
        case QListWidget():
            return [widget.item(row).text() for row in range(widget.count())]
        case QTableView() | QTreeView() if cells := widget.model():
            rows, columns = range(min(cells.rowCount(), 20)), range(cells.columnCount())
            return _headings(cells) + [cells.index(row, column).data() for row in rows for column in columns]
    return []
