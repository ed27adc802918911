"""A budget under the rules `sdp` and `posterior`, and tests whose need cannot be met."""

from dataclasses import replace

import pytest

import workup
from following import followed
from simple_embolism import SIMPLE_EMBOLISM
from small_cases import binary, case_of, sign, signs, threshold
from workup.advice.decision import decide
from workup.advice.method import PlanMethod
from workup.advice.planning.making import make_plan
from workup.advice.preposterior import Preposterior
from workup.model.roles import Test
from workup.model.setup import StopRules
from workup.wording.plan import plan_sentence, remark_on


def embolism(budget):
    return workup.open_case(SIMPLE_EMBOLISM).with_stop(budget=budget)


def sampled_plan(case, seed=0):
    return make_plan(Preposterior(decide(case)), 8000, seed, PlanMethod.SAMPLED_ROLLOUT).completed()


def test_the_d_dimer_is_bought_only_where_it_can_rule_out():
    """After the Wells class, at 1, it takes only the low third below 2%, and only if it is negative."""
    advice = workup.assess(embolism(100), "plan")
    plan = advice.to_dict()["plan"]
    assert plan["value"] == pytest.approx(1 + 20 / 3, rel=1e-6)
    assert plan["meets_rule"] == pytest.approx((0.06 * 0.03 + 0.94 * 0.41) / 3, rel=1e-6)
    assert "In 87% of cases the budget ends it before it is settled." in plan_sentence(advice)


@pytest.mark.parametrize("criterion", [None, "plan", "ec2"])
def test_a_test_that_fits_but_cannot_settle_it_is_not_advised(criterion):
    case = embolism(100).observe("wells", "high")
    assert workup.assess(case, criterion).to_dict()["stop_reason"] == "budget-spent"
    assert "no tests within the budget can settle it" in plan_sentence(workup.assess(case, "plan"))


def test_a_budget_that_no_branch_reaches_changes_nothing():
    free, ample = (workup.assess(embolism(budget), "plan").plan for budget in (None, 841))
    assert (ample.value, ample.costs, ample.meets_rule) == (free.value, free.costs, None)


def cheap_or_sure(weak=1, budget=10):
    """The biopsy settles every case, but takes the whole budget."""
    variables = [*signs(weak, 0.8, 0.2), sign("Biopsy", 0.999, 0.001)]
    tests = [Test(variable.name, 10 if variable.name == "Biopsy" else 3) for variable in variables]
    return case_of(0.5, variables, threshold(0.5), tests, stop=StopRules(0.99, budget))


def test_the_plan_that_is_likeliest_to_settle_it_comes_before_a_cheaper_one():
    advice = workup.assess(cheap_or_sure(), "plan")
    assert [test.name for test in advice.tests] == ["Biopsy", "T0"]
    assert advice.plan.costs == pytest.approx({"Biopsy": 10, "T0": 3})
    assert remark_on(advice, advice.tests[1]) == "less likely to settle it in budget"


def test_a_sampled_plan_does_so_too():
    plan = sampled_plan(cheap_or_sure(weak=3))
    assert (plan.tree.test, plan.value.value, plan.meets_rule) == ("Biopsy", pytest.approx(10), None)


@pytest.mark.parametrize(("budget", "reason"), [(2, "budget-spent"), (12, None)])
def test_with_too_many_futures_to_list_the_verdict_is_the_plans(budget, reason):
    """Two of these tests leave the SDP far below its level; twelve can reach it."""
    case = case_of(0.5, signs(24, 0.7, 0.3), stop=StopRules(0.95, budget), tests=None)
    quick = workup.assess(case, futures=4000)
    assert (quick.stopping.reason, quick.plan) == (reason, None)
    plan = make_plan(Preposterior(decide(case)), 4000, 0)
    assert (plan.exact, plan.tree.test is None) == (False, reason is not None)


def needing():
    """The scan settles every case, but nine in ten cannot have it, and then the sign can change nothing."""
    variables = [binary("Fit", 0.1), sign("Scan", 0.99, 0.01), sign("Sign", 0.6, 0.4)]
    tests = [Test("Fit", 1), Test("Scan", 10, needs=(("Fit", ("+",)),)), Test("Sign", 8)]
    return case_of(0.3, variables, threshold(0.5), tests)


def test_a_test_whose_need_fails_leaves_the_futures_inside_a_plan():
    assert followed(needing(), "plan")["cost"] == pytest.approx(1 + 0.1 * 10)
    assert workup.assess(needing(), "plan").plan.value.value == pytest.approx(2)
    totals = [sampled_plan(needing(), seed).value.value for seed in range(10)]
    assert sum(totals) / len(totals) == pytest.approx(2, rel=0.025)


def test_a_test_whose_prerequisite_is_unavailable_leaves_the_futures():
    case = workup.open_case("example:chest-pain").with_stop(rule="sdp").with_unavailable("kidneys")
    assert case.ruled_out == {"ct", "catheter"}
    without = replace(case, unavailable=frozenset({"kidneys", "ct", "catheter"}))
    found, expected = workup.assess(case).to_dict(), workup.assess(without).to_dict()
    assert found["sdp"] == expected["sdp"]
    assert found["sdp"]["over"] == ["pain", "exercise_ecg"]
    assert case.with_unavailable("kidneys", False).ruled_out == frozenset()


def test_under_value_the_default_advice_is_the_plan():
    case = workup.open_case("example:chest-pain").observe("pain", "typical")
    advice = workup.assess(case).to_dict()
    assert (advice["criterion"], advice["tests"][0]["name"]) == ("plan", "kidneys")
    assert followed(case)["total"] == pytest.approx(advice["plan"]["value"])
    assert [test["worth"] for test in advice["tests"][1:2]] == [0]
