"""Plans and rankings for tables of many diagnoses, against the optimum and against following the advice."""

from dataclasses import replace

import numpy as np
import pytest

import workup
from diagnosis_tables import from_matrix, triage
from workup.advice.criteria import CRITERIA
from workup.advice.decision import decide
from workup.advice.limits import LIMITS
from workup.advice.method import listed_futures
from workup.advice.planning import lookahead, replanning
from workup.advice.planning.information_policy import information_policy
from workup.advice.planning.lookahead import CandidateTests
from workup.advice.planning.making import make_plan
from workup.advice.planning.policies import by_criterion
from workup.advice.planning.posterior_search import PosteriorSearch
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.search import grow
from workup.advice.preposterior import Preposterior
from workup.casework.case import Case
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import LossRule, MostProbableRule
from workup.model.setup import Setup, StopRules
from workup.wording.plan import ranking_sentence


def by_value(price):
    return {"rule": "value", "loss_per_cost": 1 / price}


def table(diagnoses, findings, seed=0, **keys):
    rng = np.random.default_rng(seed)
    chances = np.where(rng.random((findings, diagnoses)) < 0.2, rng.random((findings, diagnoses)), 0.01)
    names = [f"d{i}" for i in range(diagnoses)]
    return from_matrix(names, {f"F{i}": row for i, row in enumerate(chances)}, [1] * diagnoses, **keys)


def small(seed):
    """Ten diagnoses and seven tests with two or three results, under a mix of rules and conditions."""
    rng, names = np.random.default_rng(seed), tuple(f"d{i}" for i in range(10))
    variables = [Variable("D", names, (), rng.dirichlet([3] * 10))]
    for i in range(7):
        states = ("a", "b", "c")[: 2 + i % 2]
        variables.append(Variable(f"T{i}", states, ("D",), rng.dirichlet([0.3] * len(states), 10)))
    tests = [Test(f"T{i}", rng.uniform(1, 3), harm=i % 2 / 2, takes=5) for i in range(7)]
    tests[0] = replace(tests[0], ask_first=seed % 5 == 0)
    tests[1] = replace(tests[1], needs=(("T2", ("a",)),) if seed % 2 else ())
    tests[3:5] = (replace(test, shares="Blood") for test in tests[3:5])
    rule = MostProbableRule("D")
    if seed % 3 == 0:
        loss = {f"a{a}": {name: (a != i % 3) * (1 + i % 2) for i, name in enumerate(names)} for a in range(3)}
        rule = LossRule("D", loss)
    stop = StopRules(
        rule="value", loss_per_cost=rng.choice([0.01, 0.04, 0.3]), budget=7 if seed % 4 else None
    )
    case = Case(Setup(Network(variables), rule, tuple(tests), stop=stop, shared_costs={"Blood": 1.0}))
    return case.with_pending("T6") if seed % 7 == 1 else case


def search_of(case, seed=0, **limits):
    preposterior = Preposterior(decide(case), replace(LIMITS, **limits))
    return PosteriorSearch(preposterior, information_policy(preposterior, preposterior.objective), seed)


def walked(case, tree, depth=0, index=0):
    """The total of following the tree, by the case's own posteriors, costs and checks."""
    if (test := tree.levels[depth].tests[index]) < 0:
        return decide(case).expected_loss
    name, keys = tree.objective.tests[test], tree.levels[depth + 1].keys.tolist()
    assert not case.waits_for(name)
    assert name in case.pending or case.spent + case.cost(name) <= (case.setup.stop.budget or np.inf)
    burden = 0 if name in case.pending else case.cost(name) + case.setup.test(name).harm
    return case.setup.loss_per_cost * burden + sum(
        chance * walked(case.observe(name, state), tree, depth + 1, keys.index(index * tree.width + result))
        for result, (state, chance) in enumerate(
            zip(case.setup.network[name].states, case.inference.marginals([name])[name], strict=True)
        )
    )


@pytest.mark.parametrize("seed", range(24))
def test_a_whole_tree_states_what_following_it_gives(seed):
    case = small(seed)
    chosen = search_of(case, exact_branches=10**9).chosen
    assert chosen.total == pytest.approx(walked(case, chosen.tree))


def test_small_problems_keep_the_optimum_and_the_search_comes_near_it():
    ratios = []
    for case in map(small, range(24)):
        best = workup.assess(case).plan
        assert best.optimal
        ratios.append(search_of(case, exact_branches=10**9).chosen.total / best.value.value)
    assert min(ratios) > 1 - 1e-9
    assert np.mean(ratios) < 1.05


def test_the_branches_that_are_followed_stand_for_all_that_are_unfinished():
    case = table(20, 24, stop=by_value(200))
    whole = search_of(case, exact_branches=3000).rollouts
    first = next(iter(whole))
    cut = [search_of(case, seed, exact_branches=10).rollouts[first] for seed in range(8)]
    assert all(one.tree.value > 1.2 * whole[first].total for one in cut)
    assert np.mean([one.total for one in cut]) == pytest.approx(whole[first].total, rel=0.06)
    assert np.mean([one.ledger[0] for one in cut]) == pytest.approx(whole[first].ledger[0], rel=0.2)
    assert np.std([one.total for one in cut]) < 2 * np.mean([one.error for one in cut])


def halving(**keys):
    """32 diagnoses, five tests that halve them, and a test for each one alone. The first leads."""
    tests = {f"Only {i}": np.eye(32)[i] for i in range(32)}
    tests |= {f"Half {bit}": np.arange(32) >> bit & 1 for bit in range(5)}
    chances = {name: np.clip(row, 1e-4, 1 - 1e-4) for name, row in tests.items()}
    return from_matrix([f"d{i}" for i in range(32)], chances, [6, *[1] * 31], **keys)


def test_many_diagnoses_are_ranked_by_information_gain_until_there_is_a_plan():
    advice = workup.assess(halving(), futures=1000)
    assert (advice.criterion, advice.tests[0].name) == ("infogain", "Half 0")
    assert advice.reordered("effecxtive").tests[0].name == "Only 0"
    waiting = advice.reordered("plan")
    assert (waiting.ranking, waiting.tests[0].name) == ("infogain", "Half 0")
    assert ranking_sentence(waiting)[0].startswith("Ranked by Information gain for now")
    assert workup.assess(table(9, 4)).criterion == "effecxtive"


def test_tests_that_the_plan_did_not_price_follow_by_information_gain():
    advice = workup.assess(table(30, 40, stop=by_value(50)), futures=1000)
    gains = [test.scores["infogain"] for test in advice.tests if test.name not in advice.plan.costs]
    assert len(gains) > 30
    assert gains == sorted(gains, reverse=True)


@pytest.mark.parametrize("stop", [by_value(100), {"sdp": 0.95}, {"rule": "posterior", "posterior": 0.95}])
def test_a_plan_halves_the_diagnoses_under_every_rule(stop):
    plan = workup.assess(halving(stop=stop), "plan", futures=4000).plan
    assert plan.tree.test.startswith("Half")
    assert 4.7 < plan.cost < 5.1


@pytest.mark.parametrize(("price", "stops"), [(5.5, True), (6.5, False)])
def test_five_tests_are_done_if_they_pay_together(price, stops):
    """With equal priors, five tests raise the chance of being right from 1/32 to 1."""
    halves = {f"Half {i}": np.clip(np.arange(32) >> i % 5 & 1, 1e-4, 1 - 1e-4) for i in range(30)}
    case = from_matrix([f"d{i}" for i in range(32)], halves, [1] * 32, stop=by_value(price - 0.5))
    advice = workup.assess(case, futures=1000)
    assert advice.stop == stops
    assert advice.plan.value.value == pytest.approx(31 / 32 if stops else 5 / 6, abs=1e-3)


def test_a_test_that_tells_the_action_beats_those_that_tell_more_about_the_diagnosis():
    chances = {f"Half {i}": np.where(np.arange(32) >> i % 4 & 1, 0.95, 0.05) for i in range(24)}
    chances["Sign"] = np.where(np.arange(32) < 16, 0.99, 0.01)
    action = Variable("Action", ("Treat", "Wait"), ("Diagnosis",), np.eye(2)[np.arange(32) // 16])
    decision = {"rule": "most-probable", "target": "Action"}
    priors = [1] * 16 + [9] * 16
    case = from_matrix([f"d{i}" for i in range(32)], chances, priors, [action], decision, stop=by_value(20))
    plan = workup.assess(case, futures=1000).plan
    assert (plan.tree.test, plan.cost) == ("Sign", pytest.approx(1))
    assert plan.value.value == pytest.approx(0.01 + 1 / 20)
    assert plan.worth["Sign"] == pytest.approx(20 * (0.1 - 0.01))


def test_the_stated_total_is_what_following_the_advice_gives():
    def followed(case):
        plan = make_plan(Preposterior(decide(case)), None, 0)
        if (test := plan.tree.test) is None:
            return decide(case).expected_loss
        return 1 / 12 + sum(b.chance * followed(case.observe(test, b.state)) for b in plan.tree.branches)

    case = table(12, 24, stop=by_value(12))
    stated, realised = workup.assess(case).plan.value, followed(case)
    assert stated.low <= realised <= stated.high + 1e-12 < decide(case).expected_loss
    assert stated.value == pytest.approx(realised, rel=0.03)


def test_a_plan_for_priced_actions_is_the_same_for_the_same_seed():
    first, second = (
        workup.assess(triage(stop={"rule": "value", "loss_per_cost": 0.05}), futures=1000).to_dict()
        for _ in range(2)
    )
    assert first == second
    assert first["plan"]["high"] < first["expected_loss"]


def fault_matrix(**keys):
    """64 faults. Six tests halve them, and 34 others each fail under a few."""
    rows = [
        *(np.arange(64) >> bit & 1 for bit in range(6)),
        *(np.random.default_rng(0).random((34, 64)) < 0.1),
    ]
    return from_matrix(
        [f"d{i}" for i in range(64)], {f"T{i}": 1.0 * row for i, row in enumerate(rows)}, [1] * 64, **keys
    )


@pytest.mark.parametrize(("stop", "total"), [({"sdp": 0.95}, 6), (by_value(100), 0.06)])
def test_a_large_fault_matrix_is_halved(stop, total):
    plan = make_plan(Preposterior(decide(fault_matrix(stop=stop))), None, 0)
    assert plan.value.value == pytest.approx(total)


def test_futures_that_can_be_listed_but_are_too_many_to_plan_on_are_sampled():
    limits = replace(LIMITS, rollout_ops=1000, simulation_ops=1000)
    plan = make_plan(Preposterior(decide(fault_matrix()), limits), None, 0)
    assert not plan.exact
    assert plan.value.value == pytest.approx(6, abs=0.1)


def priced_faults(seed, stop, faults=70, tests=30):
    rng = np.random.default_rng(seed)
    chances = {f"T{i}": 1.0 * row for i, row in enumerate(rng.random((tests, faults)) < 0.3)}
    case = from_matrix([f"d{i}" for i in range(faults)], chances, rng.dirichlet([1] * faults), stop=stop)
    return Case(replace(case.setup, tests=tuple(Test(name, rng.uniform(1, 10)) for name in chances)))


@pytest.mark.parametrize("stop", [{"sdp": 0.95}, by_value(200)])
@pytest.mark.parametrize("seed", range(3))
def test_a_large_fault_matrix_has_an_exact_plan_that_no_criterion_beats(seed, stop):
    case = priced_faults(seed, stop)
    plan = make_plan(preposterior := Preposterior(decide(case)), None, 0)
    assert plan.exact
    scenarios = ScenarioSet.of(preposterior, listed_futures(preposterior))
    for name in CRITERIA:
        assert plan.value.value <= grow(scenarios, CandidateTests(scenarios), by_criterion(name)).value + 1e-9


def test_a_large_fault_matrix_is_simulated_as_its_plan_states(monkeypatch):
    monkeypatch.setattr(replanning, "_OVERHEAD_OF_A_LARGE_TABLE", 2e7)  # fewer branches are planned again
    case = priced_faults(3, by_value(30))
    simulated = workup.simulate(case, criterion=["plan"]).to_dict()["policies"]["plan"]
    assert simulated["exact"]
    assert simulated["total"] == pytest.approx(workup.assess(case, "plan").plan.value.value)


@pytest.mark.parametrize("stop", [{"sdp": 0.95}, by_value(200)])
def test_eight_tests_are_planned_optimally_however_many_the_faults(stop):
    assert make_plan(Preposterior(decide(priced_faults(0, stop, 300, 8))), None, 0).optimal


@pytest.mark.parametrize("name", CRITERIA)
def test_leaving_out_a_nodes_impossible_diagnoses_changes_no_criterion(name, monkeypatch):
    preposterior = Preposterior(decide(priced_faults(4, {"sdp": 0.95})))
    scenarios = ScenarioSet.of(preposterior, listed_futures(preposterior))
    narrowed = grow(scenarios, CandidateTests(scenarios), by_criterion(name))
    monkeypatch.setattr(lookahead, "is_large_table", lambda _: False)
    assert narrowed.uses == pytest.approx(grow(scenarios, CandidateTests(scenarios), by_criterion(name)).uses)
