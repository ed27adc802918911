from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from brute_force import Truth, grouped, mass
from random_cases import random_case
from small_cases import binary, case_of, sign, signs, threshold
from workup.advice.assessment import assess
from workup.advice.panels import futures as panel_futures
from workup.advice.panels import listing, questions
from workup.advice.panels.questions import Panels, reaches
from workup.advice.verdict import decide
from workup.cases.case import Case
from workup.model import roles
from workup.model.errors import WorkupError
from workup.model.network import Network, Variable
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup


def panels_of(case):
    return Panels(decide(case))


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
def test_panels_agree_with_brute_force(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(listing, "MOST_KEPT", 0)  # sorts the futures, where it would sum tables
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
def test_cells_solved_afresh_give_the_same_figures(seed, monkeypatch):
    monkeypatch.setattr(panel_futures, "MOST_KEPT", 0)
    case = random_case(seed)
    found = panels_of(case)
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
def test_the_search_is_near_the_best(seed, monkeypatch):
    case = random_case(seed)
    best = panels_of(case).within(4)
    monkeypatch.setattr(questions, "every_panel", lambda *_: None)
    searched = panels_of(case).within(4)
    assert searched.cost <= 4
    assert searched.esdp.value >= best.esdp.value - 0.02


def test_thin_cells_do_not_flatter_a_sample(monkeypatch):
    case = replace(case_of(0.5, signs(17, 0.6, 0.4)), futures=1000)
    tests = case.remaining[:13]
    exact = panels_of(case).of(tests)
    monkeypatch.setattr(panel_futures, "can_list", lambda _: False)
    sampled = panels_of(case).of(tests)
    assert not sampled.esdp.exact
    assert sampled.esdp.low < exact.esdp.value < sampled.esdp.high < 0.95
    assert sampled.voi == pytest.approx(exact.voi, abs=0.02)
    assert sampled == panels_of(case).of(tests) != panels_of(replace(case, seed=1)).of(tests)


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
