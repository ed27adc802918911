"""Verdicts, plans, prices and comparisons under each stop rule, against the plain definitions."""

import os
from dataclasses import replace
from functools import lru_cache

import pytest

from brute_force_plans import PlanTruth
from random_cases import random_stopping_case
from workup.advice.assessment import assess
from workup.evaluation.simulation.compare import comparison

RULES = ("sdp", "posterior", "value")
SEEDS = range(int(os.environ.get("WORKUP_SEEDS", "80")))
pytestmark = [pytest.mark.parametrize("seed", SEEDS), pytest.mark.parametrize("rule", RULES)]


@lru_cache(maxsize=300)
def solved(seed, rule):
    truth = PlanTruth(random_stopping_case(seed, rule))
    return truth, assess(truth.case, "plan")


def close(expected, truth):
    return pytest.approx(expected, rel=1e-8, abs=1e-8 * (truth.span or 1))


def policy_of(assessment):
    def next_test(known):
        node, results = assessment.plan and assessment.plan.tree, dict(known)
        while node and node.test in results:
            node = next(branch for branch in node.branches if branch.state == results[node.test])
        return node and node.test

    return next_test


def assert_simulated(truth, criterion, policy):
    *_, result = comparison(truth.case, [criterion], cores=1)
    got, (figures, uses, outcomes) = result.policies[criterion].to_dict(), truth.follow(policy)
    assert got["exact"]
    assert {name: got[name] for name in figures} == close(figures, truth)
    assert got["uses"] == pytest.approx(uses, abs=1e-9)
    if len(truth.targets) == 1:
        joint = {(action, state): p for action, row in got["outcomes"].items() for state, p in row.items()}
        assert joint == pytest.approx(dict.fromkeys(joint, 0.0) | outcomes, abs=1e-9)


def test_the_verdict_and_the_ranking(seed, rule):
    truth, got = solved(seed, rule)
    assert list(truth.case.remaining) == truth.remaining
    assert got.sdp.value == pytest.approx(truth.sdp, abs=1e-10)
    assert got.to_dict()["expected_loss"] == close(min(truth.expected_losses(truth.worlds)), truth)
    assert got.stopping.reason == truth.stop_reason()
    for test in got.tests:
        assert [need.variable for need in test.waits_for] == truth.waits_for(test.name)
        assert test.has_bearing == (test.name in truth.bearing)
    for criterion in ("effecxtive", "voi", "ec2"):
        assert [test.name for test in got.ranked_by(criterion).tests] == truth.ranking(criterion), criterion


def test_the_plan_is_the_best_and_keeps_the_rules(seed, rule):
    truth, got = solved(seed, rule)
    stated = got.to_dict()["plan"]
    assert (stated["value"], stated["exact"]) == (close(truth.least(), truth), True)

    def checked(known):
        test = policy_of(got)(known)
        assert test is None or (test in truth.choices(known) and not truth.holds(known))
        return test

    figures, _, _ = truth.follow(checked)
    assert {name: stated["value" if name == "total" else name] for name in figures} == close(figures, truth)
    if got.plan or not truth.case.pending:  # where there is only waiting left to do, no plan is made
        assert_simulated(truth, "plan", checked)


def test_each_tests_total_and_price(seed, rule):
    truth, got = solved(seed, rule)
    for test in got.to_dict()["tests"] if got.plan else []:
        name, possible = test["name"], truth.can_be_done(test["name"], ())
        assert test["scores"]["plan"] == (close(truth.through(name), truth) if possible else None), name
        priced = possible and rule == "value"
        assert test["worth"] == (pytest.approx(truth.worth(name), abs=1e-5) if priced else None), name


def test_following_a_one_step_criterion(seed, rule):
    """With one pending test at most, since their order is not defined."""
    case = random_stopping_case(seed, rule)
    truth = PlanTruth(replace(case, pending=frozenset(sorted(case.pending)[:1])))
    criterion = ("effecxtive", "voi")[seed % 2]
    assert_simulated(truth, criterion, lambda known: truth.top_ranked(criterion, known))
