"""Plans with repairs and in rounds, against the plain definitions."""

import os
from dataclasses import replace
from functools import lru_cache

import pytest

from brute_force import distribution
from brute_force_plans import NOTHING, PlanTruth
from following import followed
from random_cases import random_repair_case, random_rounds_case
from workup.advice.assessment import assess
from workup.advice.next_step import model_step
from workup.evaluation.simulation.compare import comparison

RULES = ("sdp", "posterior", "value", "fixed")
SEEDS = range(int(os.environ.get("WORKUP_SEEDS", "80")))
pytestmark = [pytest.mark.parametrize("seed", SEEDS), pytest.mark.parametrize("rule", RULES)]


@lru_cache(maxsize=400)
def solved(seed, rule):
    truth = PlanTruth(random_repair_case(seed) if rule == "fixed" else random_rounds_case(seed, rule))
    return truth, assess(truth.case, "plan")


def close(expected, truth):
    return pytest.approx(expected, rel=1e-8, abs=10 * truth.tie)


def rounds_of(assessment, truth):
    """The plan as a policy. It checks that each round keeps the rules, and is read to its end."""

    def next_round(known):
        node, results = assessment.plan and assessment.plan.tree, dict(known)
        while node and node.test in results:
            result = results.pop(node.test)
            node = next(branch for branch in node.branches if branch.state == result)
        assert not results
        if tests := node and node.test and (node.order or (node.test,)):
            assert tests in truth.rounds(known)
            assert not truth.holds(known)
        return tests

    return next_round


def test_the_verdict_and_the_step(seed, rule):
    truth, got = solved(seed, rule)
    assert list(truth.case.steps_left) == truth.steps
    assert got.sdp.value == pytest.approx(truth.sdp, abs=1e-10)
    assert got.stopping.reason == truth.stop_reason()
    listed = {test["name"]: test["repair"] for test in got.to_dict()["tests"]}
    assert listed == {name: name in truth.repairs for name in truth.steps if name not in truth.case.pending}
    step, first = model_step(got), rounds_of(got, truth)(NOTHING)
    if got.stop:
        assert not got.to_dict()["plan"]["order_now"]
        assert rule != "fixed" or step.kind == ("decide" if truth.fixed() else "escalate")
    elif first and truth.case.pending.isdisjoint(first):
        assert step.tests == first == tuple(got.to_dict()["plan"]["order_now"])
        assert step.kind == ("repair" if first[0] in truth.repairs else "test")
        assert {test.name for test in got.tests[: len(first)]} == set(first)
    elif first and any(len(distribution(truth.worlds, test)) > 1 for test in first):
        assert step.kind == "wait"


def test_the_plan_is_the_best_and_keeps_the_rules(seed, rule):
    truth, got = solved(seed, rule)
    stated = got.to_dict()["plan"]
    assert (stated["value"], stated["exact"]) == (close(truth.least(), truth), True)
    figures, _, _ = truth.follow(rounds_of(got, truth))
    assert {name: stated["value" if name == "total" else name] for name in figures} == close(figures, truth)


def test_simulation_follows_the_plan(seed, rule):
    truth, got = solved(seed, rule)
    if got.plan or not truth.case.pending:  # where there is only waiting left to do, no plan is made
        figures, uses, _ = truth.follow(rounds_of(got, truth))
        *_, result = comparison(truth.case, ["plan"], cores=1)
        simulated = result.policies["plan"].to_dict()
        assert simulated["exact"]
        assert {name: simulated[name] for name in figures} == close(figures, truth)
        assert simulated["uses"] == pytest.approx(uses, abs=1e-9)


def test_following_the_advice_gives_what_the_plan_states(seed, rule):
    """Without pending tests, which the advice may stop waiting for."""
    case = replace(solved(seed, rule)[0].case, pending=frozenset())
    truth = PlanTruth(case)
    assert followed(case, "plan")["total"] == close(truth.least(), truth)


def test_each_steps_total_and_price(seed, rule):
    truth, got = solved(seed, rule)
    for test in got.to_dict()["tests"] if got.plan else []:
        name, possible = test["name"], truth.can_be_done(test["name"], ())
        assert test["scores"]["plan"] == (close(truth.through(name), truth) if possible else None), name
        priced = possible and truth.optional
        assert test["worth"] == (pytest.approx(truth.worth(name), abs=1e-5) if priced else None), name


def test_one_at_a_time_stands_beside_a_round(seed, rule):
    truth, got = solved(seed, rule)
    stated = got.to_dict()["plan"]
    if len(stated["order_now"]) < 2:
        assert stated["one_at_a_time"] is None
    else:
        alone = PlanTruth(truth.case, one_at_a_time=True).least()
        assert stated["one_at_a_time"]["value"] == close(alone, truth)
