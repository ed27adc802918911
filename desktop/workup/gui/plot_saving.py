"""A menu on every plot, to save it as a picture."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from workup.charts.chart import Chart
from workup.charts.pictures import PICTURES, save_picture
from workup.gui.dialogs.save_as import ask_where
from workup.gui.widgets.menus import popup_menu
from workup.model.errors import WorkupError

Tell = Callable[[str, str], None]


def offer_saving(root: QWidget, tell: Tell) -> None:
    """The menu opens on a right click, or on the menu key or Shift+F10 once Tab has reached the plot."""
    for chart in root.findChildren(Chart):
        if chart.contextMenuPolicy() != Qt.ContextMenuPolicy.CustomContextMenu:
            _offer(chart, tell)


def _offer(chart: Chart, tell: Tell) -> None:
    def save(path: Path) -> None:
        try:
            save_picture(chart, path)
        except WorkupError as error:
            tell(str(error), "warning")
        else:
            tell(f"Saved the plot as {path}.", "good")

    def ask(extension: str, title: str) -> None:
        ask_where(chart.window(), "Save plot", chart.accessibleName(), {extension: title}, save)

    def pop_up(position: QPoint) -> None:
        menu = popup_menu(chart)
        for extension in PICTURES:
            title = extension[1:].upper()
            menu.addAction(f"Save as {title}…", partial(ask, extension, title))
        menu.popup(chart.mapToGlobal(position))

    chart.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    chart.customContextMenuRequested.connect(pop_up)
    if chart.focusPolicy() == Qt.FocusPolicy.NoFocus:
        chart.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    # Not every platform turns these keys into a request for the menu.
    keys = QAction(chart)
    keys.setShortcuts([QKeySequence("Shift+F10"), QKeySequence(Qt.Key.Key_Menu)])
    keys.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    keys.triggered.connect(lambda: pop_up(chart.rect().center()))
    chart.addAction(keys)
