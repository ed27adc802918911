"""What a user does in the window, beyond `workup.gui.driving`."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMenu, QMessageBox

from simple_embolism import SIMPLE_EMBOLISM
from workup import open_case
from workup.gui.driving import click, settle


def open_embolism(window):
    """As an example opens: with no file that saving the model could overwrite."""
    window.cases.add(lambda new: new.document.start(open_case(SIMPLE_EMBOLISM)))
    settle(window)


def shown(window, kind):
    return next(widget for widget in window.findChildren(kind) if widget.isVisible())


def command(window, text):
    """The window's command with this text, whether in the toolbar or in a menu."""
    return next(action for action in window.actions() if action.text() == text)


def pick(window, text):
    """Clicks the entry of the open menu that starts with this text."""
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu)
    action = next(a for a in menu.actions() if a.isEnabled() and a.text().startswith(text))
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    settle(window)


def click_row(window, key, at_end=False):
    """Clicks a variable in the findings list; at its end lies the cross that retracts it."""
    findings = window.workspace.view.findings
    if not any(row.key == key for row in findings.cells.rows):
        findings.search.setText(key)
    index = findings.cells.index([row.key for row in findings.cells.rows].index(key))
    findings.list.scrollTo(index)
    area = findings.list.visualRect(index)
    click(findings.list.viewport(), QPoint(area.right() - 6, area.center().y()) if at_end else area.center())
    settle(window)


def fill_in(window, *texts):
    """Types into the open pop-up form and presses Enter."""
    form = shown(window, QDialog)
    for field, text in zip(form.fields, texts, strict=False):
        field.setText(text)
    QTest.keyClick(form.fields[0], Qt.Key.Key_Return)
    settle(window)
    return form


def entered(window):
    network = window.workspace.controller.case.setup.network
    return {
        f.variable: f.describe(network[f.variable].states) for f in window.workspace.controller.case.findings
    }


def answer(window, text):
    """Clicks a button of the open message box."""
    click(next(button for button in shown(window, QMessageBox).buttons() if button.text() == text))
    settle(window)


def save_as(window, path):
    dialog = shown(window, QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    settle(window)


def keep_to_view(window, name):
    """Chooses this view for every case that is opened from now on."""

    def follow(workspace):
        controller = workspace.controller
        controller.started.connect(lambda: workspace.choose_view(name) if controller.history else None)

    follow(window.workspace)
    window.cases.made.connect(follow)
