"""Stop rules, warnings and prerequisites in cases that can be worked on paper."""

from dataclasses import replace

import pytest

import workup
from small_cases import SICK, binary, case_of, sign, signs, threshold
from workup.advice.assessment import assess
from workup.advice.decision import decide
from workup.advice.limits import LIMITS
from workup.advice.method import Method
from workup.advice.panels.questions import Panels
from workup.advice.preposterior import Preposterior
from workup.advice.sdp.compute import compute_sdp
from workup.advice.stopping import stopping
from workup.model.errors import InvalidSetup, WorkupError
from workup.model.roles import Test
from workup.model.rules import LossRule, MostProbableRule
from workup.model.setup import StopRules
from workup.model.working_diagnosis import with_working_diagnosis, without_working_diagnosis

LOSSES = LossRule("D", {"leave": {"+": 1000, "-": 0}, "mend": {"+": 0, "-": 100}})


def with_perfect_test(prior, cost, **stop):
    return case_of(prior, [sign("T", 1, 0)], LOSSES, [Test("T", cost)], stop=StopRules(**stop))


def needing(name, other, **keys):
    return Test(name, needs=((other, ("+",)),), **keys)


@pytest.mark.parametrize(
    ("prior", "cost", "reason", "totals"),
    [
        (0.02, 5, "settled", (20, 5)),
        (0.02, 19, "settled", None),  # it saves 1, which is not clear
        (0.02, 50, "settled", None),
        (0.5, 400, None, (50, 400)),
        (0.5, 55, None, None),
        (0.5, 10, None, None),
    ],
)
def test_a_verdict_that_clearly_goes_against_the_stakes_is_flagged(prior, cost, reason, totals):
    got = assess(with_perfect_test(prior, cost))
    stakes = got.contrary_stakes
    assert got.stopping.reason == reason
    assert (stakes and (stakes.deciding_now, stakes.testing_first)) == (totals and pytest.approx(totals))


@pytest.mark.parametrize(("cost", "reason"), [(19.99, None), (20, "not-worth-it")])
def test_under_value_a_tie_stops_and_the_price_is_the_loss_spared(cost, reason):
    got = assess(with_perfect_test(0.02, cost, rule="value"))
    assert (got.stopping.reason, got.contrary_stakes) == (reason, None)
    assert got.plan.worth == {"T": pytest.approx(20)}


def test_a_case_settled_by_rarity_says_what_a_positive_test_would_do():
    """Positive in 0.02 × 0.9 + 0.98 × 0.01 = 0.0278 of cases, of which 0.018 have it."""
    variables = [sign("Weak", 0.6, 0.4), sign("T", 0.9, 0.01)]
    rare = assess(case_of(0.02, variables)).rare_condition
    assert (rare.test, rare.outcome.state, rare.outcome.changes_decision) == ("T", "+", True)
    assert (rare.outcome.chance, rare.outcome.probability) == pytest.approx((0.0278, 0.018 / 0.0278))
    assert assess(case_of(0.02, variables[:1])).rare_condition is None
    assert assess(case_of(0.02, variables, stop=StopRules(loss_per_cost=1))).rare_condition is None


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"tests": [needing("T0", "T1"), needing("T1", "T0"), Test("T2")]}, "circle: T. needs T. needs T."),
        ({"tests": [needing("T0", "T0")]}, "T0 needs T0"),
        ({"tests": [needing("T0", "T9")]}, "`needs` of T0.*T9"),
        ({"tests": [Test("T0", harm=-1)]}, "`harm` of T0"),
        ({"stop": StopRules(rule="value")}, "loss_per_cost"),
        ({"stop": StopRules(rule="posterior")}, "two thresholds, or a level"),
    ],
)
def test_refusals_name_the_cause(keys, cause):
    with pytest.raises(InvalidSetup, match=cause):
        case_of(0.5, signs(3, 0.7, 0.3), **keys)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ((0.003, 0.997), "unlikely-to-settle"),
        ((0.004, 0.997), None),
        ((0.003, 0.996), None),
        ((0.6, 0.9), "threshold-crossed"),
    ],
)
def test_whether_any_future_crosses_is_exact_when_meeting_in_the_middle(lines, reason):
    """Eight tests with likelihood ratios of 2 and ½ reach at most 1/257 = 0.0039 and 256/257."""
    case = case_of(0.5, signs(8, 2 / 3, 1 / 3), threshold(*lines), stop=StopRules(rule="posterior"))
    preposterior = Preposterior(decide(case), replace(LIMITS, quick_futures=1))
    result = compute_sdp(preposterior, None, 0)
    assert (result.method, stopping(preposterior, result).reason) == (Method.MEET_IN_THE_MIDDLE, reason)


def test_harm_chooses_among_equal_panels_but_is_not_spent():
    tests = [Test("T0", 2, harm=9), Test("T1", 2, harm=5)]
    panels = Panels(decide(case_of(0.4, signs(2, 1, 0), tests=tests)))
    assert (panels.within(2).tests, panels.within(2).cost, panels.reaching(1).tests) == (("T1",), 2, ("T1",))


def test_a_blocked_test_joins_no_panel_until_its_need_is_met():
    case = case_of(0.4, [binary("K", 0.9), sign("T", 1, 0)], tests=[Test("K"), needing("T", "K")])
    assert Panels(decide(case)).within(10).tests == ()
    assert Panels(decide(case.observe("K", "+"))).within(10).tests == ("T",)
    for one, cause in ((case, "waits for K"), (case.observe("K", "-"), "unavailable")):
        with pytest.raises(WorkupError, match=cause):
            Panels(decide(one)).of(["T"])


@pytest.mark.parametrize(
    ("rule", "stop", "in_force", "reason"),
    [
        (MostProbableRule("D"), StopRules(0.7), "sdp", "settled"),
        (
            MostProbableRule("D"),
            StopRules(posterior=0.75, rule="posterior"),
            "posterior",
            "threshold-crossed",
        ),
        # A wrong diagnosis costs 60 and 40, so deciding now costs 12 and 8; the test costs 10.
        (MostProbableRule("D"), StopRules(loss_per_cost=1 / 60, rule="value"), "value", None),
        (MostProbableRule("D"), StopRules(loss_per_cost=1 / 40, rule="value"), "value", "not-worth-it"),
        (LOSSES, StopRules(0.7, rule="value"), "sdp", "settled"),
    ],
)
def test_pursuing_a_diagnosis_under_each_rule(rule, stop, in_force, reason, tmp_path):
    case = case_of(0.2, [sign("T", 1, 0)], rule, [Test("T", 10)], stop=stop)
    workup.save_case(case.with_setup(with_working_diagnosis(case.setup, SICK, "D")), tmp_path / "one.workup")
    pursued = workup.open_case(tmp_path / "one.workup")
    assert (pursued.setup.stop_rule, assess(pursued).stopping.reason) == (in_force, reason)
    back = without_working_diagnosis(pursued.setup)
    assert (back.stop, back.loss_per_cost) == (stop, case.setup.loss_per_cost)
