"""What a user does in the setup editor."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from gestures import command, save_as
from workup.gui.dialogs.frames import FormDialog
from workup.gui.driving import click, settle


def edit(window):
    """The form of the page that Setup leads to."""
    window.go_to(window.workspace)
    command(window, "Setup").trigger()
    settle(window)
    return window.model.show_page("Decision and costs").form


def problem(window):
    return window.model.show_page("Decision and costs").error.text()


def confirm(window, editor):
    click(editor.confirm if isinstance(editor, FormDialog) else window.model.bar.apply)
    settle(window)


def save_model(window, path):
    click(window.model.bar.save)
    save_as(window, path)


def paste(grid, row, column, text):
    grid.setCurrentCell(row, column)
    QGuiApplication.clipboard().setText(text)
    QTest.keyClick(grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)


def choose_rule(editor, key):
    editor.decision.rule.setCurrentIndex(editor.decision.rule.findData(key))
