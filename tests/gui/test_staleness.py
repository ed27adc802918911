import threading

import pytest

from gestures import entered
from workup.gui import advising
from workup.gui.driving import click, settle, shown_assessment
from workup.inference.cancelling import checkpoint
from workup.model.errors import TooLarge


@pytest.fixture
def held(monkeypatch):
    """Holds the worker before its first assessment, until released."""
    reached, release = threading.Event(), threading.Event()
    real = advising.assessments

    def assessments(current, **options):
        reached.set()
        assert release.wait(30)
        yield from real(current, **options)

    monkeypatch.setattr(advising, "assessments", assessments)
    yield reached, release
    release.set()


def test_old_advice_is_dimmed_and_deaf_until_the_new_arrives(liver, held, qtbot):
    reached, release = held
    view, table = liver.workspace.view, liver.workspace.view.details.next_tests.table
    view.editing.observe("sex", "female")
    assert view.details.decision.stale
    qtbot.waitUntil(lambda: reached.is_set() and not view.details.decision.stale)
    assert view.details.sdp.stale
    assert view.details.next_tests.stale
    click(table.viewport(), table.chips(1)[0].area.center())
    release.set()
    settle(liver)
    assert not view.details.sdp.stale
    assert entered(liver) == {"sex": "female"}


def test_superseded_advice_is_never_shown(liver, held, qtbot):
    reached, release = held
    liver.workspace.view.editing.observe("sex", "female")
    qtbot.waitUntil(reached.is_set)
    liver.workspace.view.editing.observe("ama", "present")
    published = []
    liver.workspace.controller.advice_changed.connect(published.append)
    release.set()
    settle(liver)
    assert {len(advice.current.case.findings) for advice in published if advice.current} == {2}


def test_quick_changes_take_effect_in_order(liver):
    liver.workspace.view.editing.observe("sex", "female")
    liver.workspace.view.editing.observe("ama", "present")
    liver.workspace.controller.undo()
    liver.workspace.view.editing.observe("itching", "absent")
    settle(liver)
    assert entered(liver) == {"sex": "female", "itching": "absent"}
    assert shown_assessment(liver).case.findings == liver.workspace.controller.case.findings


def test_closing_cancels_work_in_progress(liver, monkeypatch, qtbot):
    reached = threading.Event()

    def endless(current, **options):
        reached.set()
        while True:
            checkpoint()

    monkeypatch.setattr(advising, "assessments", endless)
    liver.workspace.view.editing.observe("sex", "female")
    qtbot.waitUntil(reached.is_set)
    liver.close_without_asking()
    assert not liver.isVisible()


def test_futures_that_are_too_wide_leave_the_decision_and_no_old_ranking(liver, monkeypatch):
    def too_wide(current, **options):
        raise TooLarge("The network is too wide.")

    monkeypatch.setattr(advising, "assessments", too_wide)
    liver.workspace.view.editing.observe("ama", "present")
    settle(liver)
    assert liver.workspace.view.details.decision.headline.text() == "Diagnose PBC"
    assert liver.workspace.view.details.next_tests.problem.isVisible()
    assert liver.workspace.view.details.next_tests.problem.text() == "The network is too wide."
    assert liver.workspace.view.details.next_tests.table.ranking.tests == ()
