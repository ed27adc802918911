"""The Help menu."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from workup.gui.help.dialog import HelpDialog
from workup.gui.help.topics import topics
from workup.gui.toolbar import Toolbar


def add_help(bar: Toolbar, window: QWidget) -> None:
    def show(index: int) -> None:
        (window.findChild(HelpDialog) or HelpDialog(window)).show_topic(index)

    menu = QMenu(window)
    for index, topic in enumerate(topics()):
        bar.command(topic.title, "" if index else "F1", partial(show, index), menu, needs_case=False)
    bar.add_menu("Help", menu, needs_case=False)
