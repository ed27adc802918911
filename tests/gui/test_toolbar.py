"""The toolbar shows the everyday commands, and its menus and keys reach the rest."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from gestures import command, entered
from workup.gui.driving import click, open_example, settle

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def view_name():
    return None


@pytest.fixture
def embolism(window, qtbot):
    open_example(window, "pulmonary-embolism")
    qtbot.waitUntil(window.isActiveWindow)
    return window


def buttons(window):
    settle(window)
    shown = [one for one in window.toolbar.findChildren(QAbstractButton) if one.isVisible()]
    shown.sort(key=lambda one: one.mapTo(window, one.rect().center()).x())
    return {one.text(): one for one in shown}


def test_each_place_has_its_commands(window):
    assert list(buttons(window)) == ["Workup ▾", "Cases", "Help ▾"]
    assert window.start_page.open.isVisible()
    open_example(window, "pulmonary-embolism")
    left, right = "Workup ▾,Cases,New case,Save,Undo", "Guided,Details,The model,Share ▾,Help ▾"
    assert ",".join(buttons(window)) == f"{left},{right}"
    shared = [action.text() for action in buttons(window)["Share ▾"].menu().actions() if action.text()]
    assert shared == [
        "Copy note",
        "Sheet for the patient…",
        "Export report…",
        "Print…",
        "Guide for phones…",
        "Paper",
    ]
    click(buttons(window)["The model"])
    assert list(buttons(window)) == ["Workup ▾", "Cases", "‹ Back to the case", "Help ▾"]


def test_the_switch_sets_and_follows_the_view_of_each_case(embolism):
    def view():
        assert embolism.toolbar.views.checkedButton().text().lower() == embolism.workspace.view_name
        return embolism.workspace.view_name

    command(embolism, "New case").trigger()
    assert view() == "guided"
    click(buttons(embolism)["Details"])
    assert view() == "details"
    embolism.cases.step(1)
    assert view() == "guided"
    QTest.keyClick(embolism, "G", CONTROL)
    assert view() == "details"


@pytest.mark.parametrize("name", ["guided", "details"])
def test_the_keys_work_in_both_views(embolism, name):
    embolism.workspace.choose_view(name)
    view = embolism.workspace.view
    view.editing.observe("wells", "intermediate")
    settle(embolism)
    QTest.keyClick(embolism, "K", CONTROL)
    assert view.findings.search.hasFocus()
    QTest.keyClick(view.findings.search, "T", CONTROL)
    assert getattr(view, name).isAncestorOf(embolism.focusWidget())
    for action, findings in ((embolism.undo, 0), (embolism.redo, 1)):
        QTest.keySequence(embolism, action.shortcut())
        settle(embolism)
        assert len(entered(embolism)) == findings
