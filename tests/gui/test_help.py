from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

import workup
from workup.advice.criteria import RANKINGS
from workup.gui.driving import settle
from workup.gui.help import HelpDialog


def help_button(window):
    return next(one for one in window.toolbar.findChildren(QToolButton) if one.text().startswith("Help"))


def test_f1_opens_the_help_before_any_case(window, qtbot):
    qtbot.waitUntil(window.isActiveWindow)
    QTest.keyClick(window, Qt.Key.Key_F1)
    dialog = window.findChild(HelpDialog)
    assert dialog.isVisible()
    assert dialog.page.toPlainText().startswith("Getting started")


def test_every_entry_shows_its_page_in_the_one_dialog(window):
    pages = {}
    for entry in help_button(window).menu().actions():
        entry.trigger()
        (dialog,) = window.findChildren(HelpDialog)
        pages[entry.text()] = dialog.page.toPlainText()
    assert all(criterion.sentence in pages["The criteria"] for criterion in RANKINGS.values())
    assert "not the chance of being right" in pages["Reading the numbers"]
    assert "Search the findings" in pages["Keyboard"]
    assert workup.__version__ in pages["About Workup"]
    assert "not a medical device" in pages["About Workup"]


def test_the_toolbar_fits_a_small_screen_with_a_long_title(liver):
    liver.workspace.controller.amend(name="A very long title " * 20)
    settle(liver)
    assert liver.toolbar.sizeHint().width() <= liver.width() == 1280
    assert help_button(liver).isVisible()
