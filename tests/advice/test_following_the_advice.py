"""What a plan, its pathway and `simulate` state is what following the advice step by step gives."""

import os
import random
from dataclasses import replace

import pytest

import workup
from following import advised, followed
from random_cases import random_stopping_case
from small_cases import case_of, sign, threshold
from workup.advice.limits import LIMITS
from workup.advice.pathways.from_plan import planned_pathway
from workup.advice.preposterior import Preposterior
from workup.evaluation.simulation.compare import comparison
from workup.model.roles import Test
from workup.model.setup import StopRules

SEEDS = range(int(os.environ.get("WORKUP_SEEDS", "60")))


def simulated(case, criteria, **more):
    *_, result = comparison(case, criteria, cores=1, **more)
    return {name: policy.to_dict() for name, policy in result.policies.items()}


def assert_stated_as_followed(case, criterion):
    """Returns the plan."""
    policies = simulated(case, ["plan", criterion], pathways={"pathway": planned_pathway(case)})
    advice = advised(case, "plan")
    plan = advice.to_dict()["plan"]
    by_plan, slack = dict(followed(case, "plan")), {"rel": 1e-7, "abs": 1e-8 * (case.setup.losses.span or 1)}
    for stated in (plan | {"total": plan["value"]}, policies["plan"], policies["pathway"]):
        assert stated["exact"]
        assert {name: stated[name] for name in by_plan} == pytest.approx(by_plan, **slack)
    by_criterion = dict(followed(case, criterion))
    assert {name: policies[criterion][name] for name in by_criterion} == pytest.approx(by_criterion, **slack)
    return advice.plan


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


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 15])
@pytest.mark.parametrize("rule", ["sdp", "posterior", "value"])
def test_plans_that_are_rolled_out_until_few_tests_are_left(rule, seed, monkeypatch):
    limits = replace(LIMITS, most_tests=2)
    monkeypatch.setattr(Preposterior.__init__, "__defaults__", (limits,))
    monkeypatch.setattr(comparison, "__defaults__", (None, 1, limits))
    rng = random.Random(seed)
    variables = [sign(f"T{i}", rng.uniform(0.6, 0.95), rng.uniform(0.05, 0.4)) for i in range(5)]
    tests = [Test(variable.name, rng.randint(1, 9)) for variable in variables]
    tests[4] = replace(tests[4], needs=(("T0", ("+",)),) * (seed % 2))
    stop = StopRules(0.9, rng.choice([None, 8, 14]), 0.9, 0.004, rule)
    case = case_of(rng.uniform(0.3, 0.6), variables, threshold(0.5), tests, stop=stop)
    assert not assert_stated_as_followed(case, "effecxtive").optimal
