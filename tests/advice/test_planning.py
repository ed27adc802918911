"""Plans and exact comparisons against a plain recursion, and against following the ranking itself."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import workup
from brute_force import Truth, grouped, mass
from random_cases import random_case
from small_cases import case_of, sign, signs, threshold
from workup.advice.criteria import CRITERIA
from workup.advice.planning import optimum, plan
from workup.advice.simulation.compare import comparison
from workup.model.roles import Test


def plain_case(seed):
    """The recursions below know nothing of budgets, pending tests or asking first."""
    case = random_case(seed)
    tests = tuple(replace(test, ask_first=False) for test in case.setup.tests)
    setup = replace(case.setup, tests=tests, stop=replace(case.setup.stop, budget=None))
    return replace(case.with_setup(setup), pending=frozenset())


def least_costs(case):
    """The optimum with each test first, and the optimum."""
    truth = Truth(case)
    final = {results: truth.decide(group) for results, group in truth.futures.items()}

    def after(known, test):
        some = [(w, p) for w, p in truth.worlds if all(w[name] == state for name, state in known)]
        done = [name for name, _ in known]
        onward = sum(
            mass(group) * least(known | {(test, x)}) for (x,), group in grouped(some, [test]).items()
        )
        return truth.cost(*done, test) - truth.cost(*done) + onward / mass(some)

    @cache
    def least(known):
        some = [(w, p) for w, p in truth.worlds if all(w[name] == state for name, state in known)]
        now = truth.decide(some)
        same = mass([(w, p) for w, p in some if final[tuple(w[name] for name in truth.remaining)] == now])
        if same / mass(some) >= case.setup.stop.sdp - 1e-9:
            return 0.0
        return min(after(known, test) for test in truth.remaining if test not in dict(known))

    return {test: after(frozenset(), test) for test in truth.remaining}, least(frozenset())


def cost_of_following(case, criterion):
    assessment = workup.assess(case, criterion)
    if assessment.stop:
        return 0.0
    top = assessment.tests[0]
    return top.cost + sum(
        o.chance * cost_of_following(case.observe(top.name, o.state), criterion) for o in top.outcomes
    )


def compared(case, *criteria, cases=None):
    *_, result = comparison(case, criteria, cases, cores=1)
    return result.policies


UNSETTLED = [seed for seed in range(260) if not workup.assess(plain_case(seed)).stop]


def test_enough_random_cases_need_a_test():
    assert len(UNSETTLED) >= 30


@pytest.mark.parametrize("seed", UNSETTLED)
def test_the_plan_is_the_optimum(seed):
    case = plain_case(seed)
    costs, least = least_costs(case)
    got = workup.assess(case, "plan").to_dict()["tests"]
    assert {test["name"]: test["scores"]["plan"] for test in got} == pytest.approx(costs)
    assert got[0]["scores"]["plan"] == pytest.approx(least)
    result = compared(case, "plan")["plan"]
    assert result.cost.value == pytest.approx(least)
    assert result.agreement.value >= case.setup.stop.sdp - 1e-9


@pytest.mark.parametrize("seed", UNSETTLED)
def test_an_exact_comparison_is_what_following_the_ranking_costs(seed):
    case = plain_case(seed)
    for criterion, result in compared(case, *CRITERIA).items():
        assert result.cost.exact
        assert result.cost.value == pytest.approx(cost_of_following(case, criterion)), criterion


@pytest.mark.parametrize("seed", UNSETTLED)
def test_rolling_out_lies_between_the_optimum_and_every_criterion(seed, monkeypatch):
    monkeypatch.setattr(optimum, "_MOST_CELLS", 0)
    monkeypatch.setattr(optimum, "_MOST_CELLS_OF_FEW_TESTS", 0)
    case = plain_case(seed)
    costs = {name: result.cost.value for name, result in compared(case, "plan", *CRITERIA).items()}
    assert least_costs(case)[1] - 1e-9 <= costs["plan"] <= min(costs.values()) + 1e-9
    assert costs["plan"] == pytest.approx(cost_of_following(case, "plan"))


@pytest.mark.parametrize("seed", range(60))
def test_pending_tests_budgets_and_asking_first_never_break_a_plan(seed):
    case = random_case(seed)
    assessment = workup.assess(case, "plan")
    assert not assessment.awaits_plan
    assert compared(case, "plan", "voi")["plan"].agreement.value >= case.setup.stop.sdp - 1e-9


def weak_and_decisive():
    """Cheap weak tests look best for their cost, but the dear one will be needed anyway."""
    variables = [*signs(10, 0.6, 0.4), sign("Biopsy", 0.995, 0.005)]
    case = case_of(0.5, variables, threshold(0.5))
    tests = tuple(Test(variable.name, 20 if variable.name == "Biopsy" else 0.5) for variable in variables)
    return case.with_setup(replace(case.setup, tests=tests))


def test_on_sampled_futures_the_plan_finds_what_the_optimum_does(monkeypatch):
    case = weak_and_decisive()
    best = workup.assess(case, "plan").plan
    assert best.optimal
    assert workup.assess(case).tests[0].name != best.tree.test == "Biopsy"
    monkeypatch.setattr(plan, "listed_population", lambda outlook: None)
    sampled = workup.assess(case, "plan", futures=4000).plan
    assert not sampled.exact
    assert sampled.tree.test == "Biopsy"
    assert sampled.tree.cost == pytest.approx(best.tree.cost, rel=0.05)


def test_the_same_seed_gives_the_same_plan_and_its_tree_adds_up():
    case = workup.open_case("example:liver-pbc").observe("sex", "female")
    first, again = (workup.assess(case, "plan", futures=3000, seed=4).plan for _ in range(2))
    tree = first.tree
    assert first == again
    assert sum(branch.chance for branch in tree.branches) == pytest.approx(1)
    assert tree.cost == pytest.approx(case.cost(tree.test) + sum(b.chance * b.cost for b in tree.branches))


def test_sampled_cases_agree_with_the_exact_figures_and_are_paired():
    case = workup.open_case("example:slides-stopping")
    exact, drawn = compared(case, "plan", "gbs"), compared(case, "plan", "gbs", "random", cases=1500)
    for name in exact:
        for figure in ("cost", "tests", "accuracy"):
            estimate = getattr(drawn[name], figure)
            assert not estimate.exact
            assert abs(estimate.value - getattr(exact[name], figure).value) <= estimate.high - estimate.low
    assert np.array_equal(drawn["plan"].costs, compared(case, "plan", cases=1500)["plan"].costs)
    assert drawn["plan"].curve[-1] == pytest.approx((drawn["plan"].cost.value, drawn["plan"].accuracy.value))
