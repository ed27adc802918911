from dataclasses import replace

import pytest

from small_cases import case_of, sign, signs
from workup import ImpossibleFindings, WorkupError, assess
from workup.model.roles import Test

CASE = case_of(
    0.5,
    signs(3, 0.8, 0.2),
    tests=[Test("T0", 1, shares="draw"), Test("T1", 2, shares="draw"), Test("T2", 4)],
    shared_costs={"draw": 10},
)


def test_a_corrected_finding_keeps_its_place_and_the_old_case_stays():
    before = CASE.observe("T1", "+").observe("T0", "+")
    after = before.observe("T1", "-")
    assert [(f.variable, f.state_index) for f in before.findings] == [("T1", 0), ("T0", 0)]
    assert [(f.variable, f.state_index) for f in after.findings] == [("T1", 1), ("T0", 0)]
    assert after.retract("T1").remaining == ("T1", "T2")


def test_a_correction_does_not_clash_with_what_it_replaces():
    case = case_of(0.5, [sign("A", 1, 0), sign("B", 1, 0)]).observe("A", "+")
    assert assess(case.observe("A", "-")).decision == "no"
    with pytest.raises(ImpossibleFindings):
        case.observe("B", "-")


def test_a_result_replaces_an_uncertain_finding():
    unsure = CASE.observe_likelihood("T0", [1, 0.25])
    assert (unsure.remaining, unsure.spent) == (CASE.remaining, 0)
    assert assess(unsure).posterior["D"]["+"] == pytest.approx(0.68)
    assert unsure.observe("T0", "-").findings == CASE.observe("T0", "-").findings


def test_a_shared_cost_is_paid_once():
    assert (CASE.cost("T1"), CASE.cost("T0", "T1")) == (12, 13)
    for started in (CASE.observe("T0", "+"), CASE.with_pending("T0")):
        assert (started.spent, started.cost("T1"), started.cost("T0")) == (11, 2, 0)


def test_a_pending_test_leaves_the_ranking_and_an_unavailable_one_the_futures_too():
    got = assess(CASE.with_pending("T0").with_unavailable("T1"))
    assert got.case.remaining == ("T0", "T2")
    assert [test.name for test in got.tests] == ["T2"]


def test_a_result_ends_the_wait():
    case = CASE.with_pending("T0").with_unavailable("T1").observe("T0", "+").observe("T1", "+")
    assert case.pending == case.unavailable == frozenset()


def test_an_edited_setup_forgets_marks_on_tests_that_it_dropped():
    case = CASE.with_pending("T0").ranging_over(["T0", "T2"])
    edited = case.with_setup(replace(CASE.setup, tests=CASE.setup.tests[1:]))
    assert (edited.pending, edited.remaining) == (frozenset(), ("T2",))


@pytest.mark.parametrize(
    ("deed", "message"),
    [
        (lambda case: case.retract("T1"), "no finding on T1"),
        (lambda case: case.with_pending("T0"), "already has a result"),
        (lambda case: case.with_unavailable("D"), "not a test"),
        (lambda case: case.ranging_over(["D"]), "not a test"),
    ],
)
def test_what_makes_no_sense_is_refused(deed, message):
    with pytest.raises(WorkupError, match=message):
        deed(CASE.observe("T0", "+"))
