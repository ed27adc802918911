from datetime import timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from gestures import answer, click_row, entered, fill_in, pick, shown
from workup.casework import clock
from workup.gui.cards.finding_rows import UNKNOWN_FOLD, RowKind
from workup.gui.dialogs.finding_list import FindingListDialog
from workup.gui.driving import click, settle
from workup.wording.times import time_text


@pytest.fixture
def view_name():
    return "guided"


def rows(window):
    return window.workspace.view.findings.cells.rows


def asks(window):
    return any(box.isVisible() for box in window.findChildren(QMessageBox))


def earlier(window):
    return [one.variable for one in window.workspace.controller.case.earlier_results]


@pytest.mark.parametrize(
    ("reply", "state", "kept"),
    [("Later result", "positive", ["d_dimer"]), ("Correction", "positive", []), ("Cancel", "negative", [])],
)
def test_a_second_result_asks_whether_it_corrects_or_follows(embolism, reply, state, kept):
    for result in ("Negative", "Positive"):
        assert not asks(embolism)
        click_row(embolism, "d_dimer")
        pick(embolism, result)
    answer(embolism, reply)
    assert (entered(embolism), earlier(embolism)) == ({"d_dimer": state}, kept)
    assert [row.value for row in rows(embolism) if row.kind is RowKind.EARLIER] == ["Negative"] * len(kept)


@pytest.mark.parametrize("view_name", ["details"])
def test_a_typed_value_asks_too_and_the_cross_brings_back_the_earlier(liver):
    for value in ("100", "300"):
        click_row(liver, "cholesterol")
        pick(liver, "Type the value")
        fill_in(liver, value)
    answer(liver, "Later result")
    click_row(liver, "cholesterol", at_end=True)
    assert [finding.measured for finding in liver.workspace.controller.case.findings] == [100]


def test_several_at_once_ask_once_and_cancel_keeps_the_text(liver):
    editing = liver.workspace.view.editing
    for text in ("itching, jaundice", "no itching, no jaundice, age 54"):
        editing.enter_text(text)
        dialog = shown(liver, FindingListDialog)
        click(dialog.confirm)
        settle(liver)
    answer(liver, "Cancel")
    assert (dialog.isVisible(), dialog.isEnabled()) == (True, True)
    click(dialog.confirm)
    answer(liver, "Later result")
    assert (earlier(liver), len(entered(liver)), asks(liver)) == (["itching", "jaundice"], 3, False)
    assert not liver.findChildren(FindingListDialog)


def test_a_result_that_overtakes_the_first_still_asks_and_an_uncertain_finding_does_not(embolism):
    workspace = embolism.workspace
    workspace.controller.change(lambda case: case.observe_likelihood("ctpa", [2, 1]))
    workspace.view.editing.observe("ctpa", "negative")
    workspace.view.editing.observe("ctpa", "positive")
    settle(embolism)
    assert entered(embolism) == {"ctpa": "negative"}
    answer(embolism, "Later result")
    assert (entered(embolism), earlier(embolism), asks(embolism)) == ({"ctpa": "positive"}, ["ctpa"], False)


def test_a_pending_test_becomes_overdue_by_itself(embolism, monkeypatch):
    start = clock.now()
    monkeypatch.setattr(clock, "now", lambda: start)
    embolism.workspace.view.editing.mark_ordered(("ctpa",))
    settle(embolism)
    due = start + timedelta(minutes=90)
    assert [row.caption for row in rows(embolism) if row.key == "ctpa"] == [f"due {time_text(due)}"]
    monkeypatch.setattr(clock, "now", lambda: due + timedelta(seconds=1))
    embolism.cases.clock.timeout.emit()
    assert [row.caption for row in rows(embolism) if row.overdue] == [f"overdue since {time_text(due)}"]


def test_the_compact_card_folds_the_rest_away_and_shows_no_cost(embolism):
    embolism.workspace.controller.change(lambda case: case.observe("wells", "low").with_unavailable("ctpa"))
    settle(embolism)
    assert [row.key or row.text for row in rows(embolism)] == [
        *("Findings", "wells", "Unavailable", "ctpa"),
        UNKNOWN_FOLD,
    ]
    click_row(embolism, UNKNOWN_FOLD)
    assert "d_dimer" in [row.key for row in rows(embolism)]
    embolism.workspace.choose_view("details")
    assert rows(embolism)[0].text == "Findings (1) · spent $1"


def test_typing_a_name_is_not_disturbed_by_a_change_of_the_case(embolism):
    card, controller = embolism.workspace.view.findings, embolism.workspace.controller
    assert embolism.focusWidget() is not card.name
    card.name.setFocus()
    QTest.keyClicks(card.name, "B 9")
    card.name.setCursorPosition(1)
    embolism.workspace.view.editing.observe("wells", "low")
    QTest.keyClicks(card.name, "e")
    settle(embolism)
    QTest.keyClicks(embolism.focusWidget(), "d")
    controller.undo()
    assert (card.name.text(), controller.case.name) == ("Bed 9", "Bed 9")
    QTest.keyClick(card.name, Qt.Key.Key_Return)
    assert embolism.focusWidget() is card.search


def test_both_views_edit_the_same_note(embolism):
    workspace, card = embolism.workspace, embolism.workspace.view.findings
    click(card.add_note)
    QTest.keyClicks(embolism.focusWidget(), "Long flight")
    workspace.choose_view("details")
    assert not card.note.isVisible()
    workspace.view.details.notes.notes.appendPlainText("Pregnant")
    workspace.choose_view("guided")
    assert card.note.isVisible()
    assert card.note.toPlainText() == workspace.controller.case.notes == "Long flight\nPregnant"
