"""What a plan, its pathway and `simulate` state is what following the advice step by step gives."""

import os
from dataclasses import replace

import pytest

import workup
from following import followed
from random_cases import random_stopping_case
from workup.advice.assessment import assess
from workup.advice.pathways.from_plan import planned_pathway
from workup.advice.simulation.compare import comparison

SEEDS = range(int(os.environ.get("WORKUP_SEEDS", "60")))


def simulated(case, criteria, **more):
    *_, result = comparison(case, criteria, cores=1, **more)
    return {name: policy.to_dict() for name, policy in result.policies.items()}


def assert_stated_as_followed(case, criterion):
    policies = simulated(case, ["plan", criterion], pathways={"pathway": planned_pathway(case)})
    plan = assess(case, "plan").to_dict()["plan"]
    by_plan, slack = dict(followed(case, "plan")), {"rel": 1e-7, "abs": 1e-8 * (case.setup.losses.span or 1)}
    for stated in (plan | {"total": plan["value"]}, policies["plan"], policies["pathway"]):
        assert stated["exact"]
        assert {name: stated[name] for name in by_plan} == pytest.approx(by_plan, **slack)
    by_criterion = dict(followed(case, criterion))
    assert {name: policies[criterion][name] for name in by_criterion} == pytest.approx(by_criterion, **slack)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("rule", ["sdp", "posterior", "value"])
def test_random_cases_with_needs_and_budgets(rule, seed):
    """With one pending test at most, since the order of their results is not defined."""
    case = random_stopping_case(1000 + seed, rule)
    case = replace(case, pending=frozenset(sorted(case.pending)[:1]))
    assert_stated_as_followed(case, ("effecxtive", "voi", "ec2", "esdp")[seed % 4])


@pytest.mark.parametrize("budget", [None, 0, 100, 350, 500])
@pytest.mark.parametrize("rule", ["sdp", "posterior", "value"])
@pytest.mark.parametrize("example", ["pulmonary-embolism", "chest-pain"])
def test_the_examples(example, rule, budget):
    case = workup.open_case(f"example:{example}")
    case = case.with_stop(rule=rule, budget=budget, posterior=0.9, loss_per_cost=0.00004)
    assert_stated_as_followed(case, "effecxtive")
