from dataclasses import replace
from itertools import combinations
from math import comb, sqrt

import numpy as np
import pytest

from brute_force import Truth, grouped, mass
from random_cases import random_case
from small_cases import binary, case_of, sign, signs, threshold
from workup.advice.assessment import assess
from workup.advice.decision import decide
from workup.advice.limits import LIMITS
from workup.advice.panels.questions import Panels, reaches
from workup.advice.panels.scoring import IndependentTests, sample
from workup.advice.preposterior import Preposterior
from workup.advice.sampling import Stream
from workup.casework.case import Case
from workup.model import roles
from workup.model.errors import WorkupError
from workup.model.network import Network, Variable
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup


def panels_of(case, **limits):
    return Panels(decide(case), limits=replace(LIMITS, **limits))


def true_esdps(truth):
    finals = {results: truth.decide(group) for results, group in truth.futures.items()}
    orderable = [test for test in truth.remaining if test not in truth.case.pending]

    def standing(group):
        decision = truth.decide(group)
        return mass([(w, p) for w, p in group if finals[tuple(w[t] for t in truth.remaining)] == decision])

    return {
        tests: sum(map(standing, grouped(truth.worlds, tests).values()))
        for size in range(len(orderable) + 1)
        for tests in combinations(orderable, size)
    }


@pytest.mark.parametrize("seed", range(150))
def test_panels_agree_with_brute_force(seed):
    case = random_case(seed)
    truth, found = Truth(case), panels_of(case)
    esdps = true_esdps(truth)

    def least_cost(level, among=esdps):
        return min(truth.cost(*tests) for tests in among if esdps[tests] >= level - 1e-9)

    for tests in list(esdps)[:: max(1, len(esdps) // 5)]:
        panel = found.of(tests)
        expected = (truth.cost(*tests), esdps[tests], truth.voi(tests))
        assert (panel.cost, panel.esdp.value, panel.voi) == pytest.approx(expected, abs=1e-8)
        trimming, level = found.trimming(panel), esdps[tests]
        spare = [t for t in tests if esdps[tuple(o for o in tests if o != t)] >= level - 1e-9]
        assert list(trimming.droppable) == spare
        assert trimming.cheapest.cost == least_cost(level, [s for s in esdps if set(s) <= set(tests)])
    for budget in (0, 3, 6):
        highest = max(esdp for tests, esdp in esdps.items() if truth.cost(*tests) <= budget)
        panel = found.within(budget)
        assert (panel.esdp.value, panel.cost) == pytest.approx((highest, least_cost(highest)))
        assert panel.to_dict()["exact"]
    for level in (0.8, 0.95, 1):
        panel, highest = found.reaching(level), max(esdps.values())
        assert panel.cost == least_cost(min(level, highest))
        assert reaches(panel, level) == (highest >= level - 1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_cells_solved_afresh_give_the_same_figures(seed):
    case = random_case(seed)
    found = panels_of(case, panel_entries=0)
    for tests, esdp in list(true_esdps(Truth(case)).items())[::3]:
        assert found.of(tests).esdp.value == pytest.approx(esdp)


def test_a_subset_of_a_proposed_panel_suffices():
    """The slides' second selection example. They give no tables, so these are made to show its point."""
    sensors = [sign("S1", 0.9, 0.1), sign("S2", 0.9, 0.1), sign("S3", 0.6, 0.4), sign("S4", 0.6, 0.4)]
    found = panels_of(case_of(0.5, sensors, threshold(0.9)))
    trimming = found.trimming(found.of(["S1", "S2", "S3", "S4"]))
    assert trimming.droppable == ("S3", "S4")
    assert (trimming.cheapest.tests, trimming.cheapest.esdp.value) == (("S1", "S2"), 1)


def test_twelve_tests_of_three_states_are_exact():
    tests = [
        Variable(f"T{i}", ("a", "b", "c"), ("D",), [[0.4 + i / 40, 0.3, 0.3 - i / 40], [0.3, 0.3, 0.4]])
        for i in range(12)
    ]
    found = panels_of(case_of(0.5, tests))
    panel = found.reaching(0.9)
    assert panel.to_dict()["exact"]
    assert found.within(panel.cost - 1).esdp.value < 0.9 <= panel.esdp.value


def test_the_search_finds_tests_that_only_work_together():
    pair = [binary("Key", 0.5), binary("Lock", [[0.99, 0.01], [0.01, 0.99]], ["D", "Key"])]
    found = panels_of(case_of(0.5, [*signs(25, 0.6, 0.4), *pair]))
    for panel in (found.within(2), found.reaching(0.95)):
        assert (panel.tests, panel.searched, panel.esdp.exact) == (("Key", "Lock"), True, False)


def test_the_search_follows_a_pair_that_opens_the_way():
    """Each bit of the class is masked by one key. Asking after each class in turn gains more at first."""
    classes = np.arange(32)
    bits = [
        binary(f"Bit{i}", np.stack([classes >> i & 1, ~classes >> i & 1], axis=1), ["Class", "Key"])
        for i in range(5)
    ]
    tests = [binary("Key", 0.5), *bits, *(binary(f"Is{i}", classes == i, ["Class"]) for i in classes)]
    network = Network([Variable("Class", tuple(map(str, classes)), (), np.full(32, 1 / 32)), *tests])
    setup = Setup(network, MostProbableRule("Class"), tuple(roles.Test(test.name) for test in tests))
    assert panels_of(Case(setup)).reaching(1).cost == 6


@pytest.mark.parametrize("seed", range(30))
def test_the_search_is_near_the_best(seed):
    case = random_case(seed)
    best = panels_of(case).within(4)
    searched = panels_of(case, panels=0).within(4)
    assert searched.cost <= 4
    assert searched.esdp.value >= best.esdp.value - 0.02


def test_thin_cells_do_not_flatter_a_sample():
    case = replace(case_of(0.5, signs(17, 0.6, 0.4)), futures=1000)
    tests = case.remaining[:13]
    exact = panels_of(case).of(tests)
    sampled = panels_of(case, futures=0).of(tests)
    assert not sampled.esdp.exact
    assert sampled.esdp.low < exact.esdp.value < sampled.esdp.high < 0.95
    assert sampled.voi == pytest.approx(exact.voi, abs=0.02)
    assert (
        sampled
        == panels_of(case, futures=0).of(tests)
        != panels_of(replace(case, seed=1), futures=0).of(tests)
    )


def test_the_luck_of_a_search_does_not_flatter_its_winner():
    """Of 25 equal tests, the luckiest on a sample is about two standard errors too good on that sample."""
    others = [comb(24, k) * 0.6**k * 0.4 ** (24 - k) for k in range(25)]
    with_the_majority = 0.6 * sum(others[12:]) + 0.4 * sum(others[:13])
    case = replace(case_of(0.5, signs(25, 0.6, 0.4)), futures=600)
    winners = [panels_of(replace(case, seed=seed), futures=0).within(1) for seed in range(16)]
    assert all(panel.searched and not panel.esdp.exact for panel in winners)
    standard_error = sqrt(with_the_majority * (1 - with_the_majority) / 600)
    mean = np.mean([panel.esdp.value for panel in winners])
    assert mean == pytest.approx(with_the_majority, abs=0.75 * standard_error)


def test_a_sample_that_holds_every_future_is_exact():
    case = case_of(0.5, signs(40, 1, 0), tests=[roles.Test(f"T{i}", 50 - i) for i in range(40)])
    panel = panels_of(case).within(12)
    assert (panel.tests, panel.esdp.value, panel.to_dict()["exact"]) == (("T39",), 1, True)


def test_one_test_has_the_figures_of_the_ranking():
    chained = [binary("H", [0.8, 0.3], ["D"]), *(binary(f"U{i}", [0.7, 0.4], ["H"]) for i in range(25))]
    case = case_of(0.5, chained, tests=[roles.Test(variable.name) for variable in chained[1:]])
    top = assess(case).tests[0]
    panel = panels_of(case).of([top.name])
    assert not panel.esdp.exact
    assert panel.esdp.value == pytest.approx(top.scores["esdp"])


def test_a_pending_test_cannot_be_ordered():
    with pytest.raises(WorkupError, match="T0 cannot be in a panel: it is already ordered"):
        panels_of(case_of(0.5, signs(2, 0.9, 0.1)).with_pending("T0")).of(["T0"])


def test_adding_up_independent_tests_gives_the_scores_of_an_elimination():
    """Among tests that depend on each other or rule a state out, and beside a state that is impossible."""
    rng = np.random.default_rng(0)
    tests = [Variable(f"T{i}", ("a", "b", "c"), ("D",), rng.dirichlet([4] * 3, 4)) for i in range(40)]
    linked = [binary("A", [0.2, 0.6, 0.5, 0.5], ["D"]), binary("B", rng.uniform(size=(4, 2)), ["D", "A"])]
    others = [*linked, binary("Z", [0, 0.3, 0.2, 0.5], ["D"])]
    target = Variable("D", ("p", "q", "r", "s"), (), np.array([0.4, 0.35, 0.25, 0]))
    names = [variable.name for variable in [*tests, *others]]
    setup = Setup(Network([target, *tests, *others]), MostProbableRule("D"), tuple(map(roles.Test, names)))
    preposterior = Preposterior(decide(Case(setup).observe_likelihood("T3", [1, 2, 3])))
    futures = sample(preposterior, 1000, 0, Stream.SEARCH)
    assert IndependentTests(preposterior, futures.results).names == set(names[:40])
    chosen = rng.random(len(names)) < 0.6
    for step in range(60):
        chosen ^= rng.random(len(names)) < (0.05 if step % 10 else 0.5)
        panel = [name for name, kept in zip(names, chosen, strict=True) if kept]
        found, expected = futures.score(panel), futures.score(panel, futures.cells(panel))
        assert found.esdp == expected.esdp
        assert (found.voi, found.spread) == pytest.approx((expected.voi, expected.spread), abs=1e-12)
