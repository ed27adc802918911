from dataclasses import replace

from small_cases import case_of, signs
from workup.casework.history import History
from workup.casework.record import AdviceShown, EventKind
from workup.model.setup import StopRules

START = History((case_of(0.5, signs(3, 0.8, 0.2)),))
ADVICE = AdviceShown("yes", "D", 0.5, 0.5, True, None, "T0", "ec2")


def after(*deeds):
    history = START
    for deed in deeds:
        history = history.then(deed(history.case))
    return history


def test_every_kind_of_deed_is_recorded_with_the_cost_so_far():
    history = after(
        lambda case: case.with_pending("T0"),
        lambda case: case.observe("T0", "+"),
        lambda case: case.observe("T0", "-"),
        lambda case: case.with_pending("T1"),
        lambda case: case.with_unavailable("T1"),
        lambda case: case.with_unavailable("T1", False),
        lambda case: case.retract("T0"),
        lambda case: case.ranging_over(["T1", "T2"]),
        lambda case: case.with_setup(replace(case.setup, stop=StopRules(0.9))),
    )
    assert [(entry.deed, entry.variable, entry.value, entry.spent) for entry in history.case.record] == [
        (EventKind.ORDERED, "T0", "", 1),
        (EventKind.ENTERED, "T0", "+", 1),
        (EventKind.CORRECTED, "T0", "-", 1),
        (EventKind.ORDERED, "T1", "", 2),
        (EventKind.ORDER_CANCELLED, "T1", "", 1),
        (EventKind.UNAVAILABLE, "T1", "", 1),
        (EventKind.AVAILABLE, "T1", "", 1),
        (EventKind.RETRACTED, "T0", "-", 0),
        (EventKind.RANGE_CHANGED, "", "2 tests", 0),
        (EventKind.SETUP_CHANGED, "", "stop at 90%", 0),
    ]


def test_undo_and_redo_restore_the_findings_and_only_add_to_the_record():
    done = START.then(START.case.observe("T0", "+"), ADVICE)
    undone = done.undo()
    redone = undone.redo()
    assert (undone.case.findings, redone.case.findings) == ((), done.case.findings)
    assert [(entry.deed, entry.via, entry.advice) for entry in redone.case.record] == [
        (EventKind.ENTERED, "", ADVICE),
        (EventKind.RETRACTED, "undo", None),
        (EventKind.ENTERED, "redo", None),
    ]


def test_a_new_step_ends_redo_but_not_the_record():
    undone = after(lambda case: case.observe("T0", "+")).undo()
    history = undone.then(undone.case.observe("T1", "+"))
    assert (undone.can_redo, history.can_redo) == (True, False)
    assert [entry.variable for entry in history.case.record] == ["T0", "T0", "T1"]


def test_what_changes_nothing_is_no_step():
    history = after(lambda case: case.observe("T0", "+"))
    assert history.then(history.case.observe("T0", "+")) is history
    assert START.undo() is START.redo() is START


def test_undo_leaves_the_notes_and_the_criterion_alone():
    history = after(lambda case: case.observe("T0", "+"))
    case = history.amended(replace(history.case, notes="pale", criterion="voi")).undo().case
    assert (case.findings, case.notes, case.criterion) == ((), "pale", "voi")
