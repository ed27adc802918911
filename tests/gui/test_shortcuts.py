"""No shortcut takes a key that types a character."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from gestures import command
from workup.gui.driving import open_example, settle

Held = Qt.KeyboardModifier


@pytest.fixture
def two_cases(window, qtbot):
    for _ in range(2):
        open_example(window, "chest-clinic")
    qtbot.waitUntil(window.isActiveWindow)
    return window


def test_no_shortcut_uses_alt(two_cases):
    for page in ("Pathways", "Decision and costs", "Graph and tables"):
        two_cases.workspace.page_wanted.emit(page)
    settle(two_cases)
    keys = [one for action in two_cases.findChildren(QAction) for one in action.shortcuts()]
    keys += [one.key() for one in two_cases.findChildren(QShortcut)]
    keys += [one.shortcut() for one in two_cases.findChildren(QAbstractButton)]
    texts = [one.toString() for one in keys]
    assert "Ctrl+1" in texts
    assert [text for text in texts if "Alt+" in text] == []
    assert QKeySequence(QKeySequence.StandardKey.NextChild) in command(two_cases, "Next case").shortcuts()
    assert any(text.endswith("Shift+Tab") for text in texts)


@pytest.mark.parametrize(
    "held",
    [Held.AltModifier, Held.AltModifier | Held.KeypadModifier, Held.AltModifier | Held.ControlModifier],
)
def test_typing_a_special_character_stays_with_the_patient(two_cases, held):
    field = two_cases.workspace.view.findings.search
    field.setFocus()
    for key in (*"0181", Qt.Key.Key_Home):  # without Num Lock, the keypad's 7 is Home
        QTest.keyClick(field, key, held)
    assert two_cases.place.label == "Case 2"
    QTest.keyClick(field, "1", Held.ControlModifier)
    assert two_cases.place.label == "Case 1"
