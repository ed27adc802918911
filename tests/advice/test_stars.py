"""Tests that hang on the same hidden variables, against the plain definitions and the general engine."""

import os
from dataclasses import replace

import numpy as np
import pytest

from brute_force import Truth, grouped
from random_cases import random_case, random_star_case
from workup import assess
from workup.advice import ranking
from workup.advice.decision import decide
from workup.advice.futures import sample_futures, solve
from workup.advice.many_cases import Assessor
from workup.advice.method import Method
from workup.advice.preposterior import Preposterior
from workup.advice.sdp.compute import compute_sdp
from workup.advice.stop_rules import reaches
from workup.casework.case import Case
from workup.inference import engine, star_futures
from workup.inference.batched import SINGLE_ERROR, BatchedElimination
from workup.inference.cancelling import checked_by
from workup.inference.engine import Inference
from workup.inference.star_futures import StarFutures
from workup.model.findings import Finding
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup, StopRules

SEEDS = range(int(os.environ.get("WORKUP_SEEDS", "100")))
STYLES = ["symptoms", "dense", "many results", "zeros", "extreme", "twins"]


@pytest.fixture(params=["sparse", "dense"])
def always_a_product(request, monkeypatch):
    monkeypatch.setattr(engine, "MANY_TESTS", 1)
    monkeypatch.setattr(star_futures, "_SPARSE", 0)
    monkeypatch.setattr(star_futures, "_WORTH_SPARSE", 0 if request.param == "sparse" else np.inf)
    monkeypatch.setattr(star_futures, "_FEW_GROUPS", 2)
    monkeypatch.setattr(ranking, "_ENTRIES_AT_ONCE", 16)


def table_case(style, seed=0, diagnoses=40, tests=60, classes=0):
    """A few results and one uncertain finding are entered."""
    rng = np.random.default_rng(seed)
    hidden = [Variable("D", tuple(map(str, range(diagnoses))), (), rng.dirichlet([5] * diagnoses))]
    if classes:
        table = np.eye(classes)[np.arange(diagnoses) % classes]
        hidden.append(Variable("Class", tuple(map(str, range(classes))), ("D",), table))
    variables = []
    for i in range(tests):
        size = rng.choice([2, 3, 7, 12]) if style in ("many results", "zeros") else 2
        table = rng.dirichlet([1] * size, diagnoses)
        if style != "dense":
            floor = {"zeros": 0, "extreme": 1e-150}.get(style, 1e-3)
            table[rng.random(diagnoses) < 0.9] = np.where(np.arange(size) == i % size, 1, floor)
        if style == "twins":
            table[1::2] = table[::2]
        table /= table.sum(axis=1, keepdims=True)
        variables.append(Variable(f"T{i}", tuple(map(str, range(size))), ("D",), table))
    if style == "twins":
        priors = np.repeat(rng.random(diagnoses // 2) + 1, 2)
        priors[1::2] *= 1 + rng.choice([0, 1e-7, -1e-7], diagnoses // 2)
        hidden[0] = replace(hidden[0], cpt=priors / priors.sum())
    network = Network([*hidden, *variables])
    case = Case(Setup(network, MostProbableRule(hidden[-1].name), tuple(Test(v.name) for v in variables)))
    for variable in variables[:2]:
        case = case.observe(variable.name, int(variable.cpt[0].argmax()))
    return case.observe_likelihood("T2", rng.random(network.sizes["T2"]).tolist())


def by_the_general_engine(monkeypatch, case):
    with monkeypatch.context() as patch:
        patch.setattr(Inference, "star", lambda *_: None)
        preposterior = Preposterior(decide(case))
        assert preposterior.star is None
        assert isinstance(preposterior.solver, BatchedElimination)
    return preposterior


def test_most_of_the_random_stars_are_seen_as_such():
    assert sum(Preposterior(decide(random_star_case(seed))).star is not None for seed in range(60)) > 30


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("generator", [random_star_case, random_case])
def test_every_figure_against_brute_force(always_a_product, generator, seed):
    truth = Truth(generator(seed))
    got, scale = assess(truth.case), 1e-10 * max(1, truth.span)
    assert (got.decision, got.sdp.exact) == (truth.decision, True)
    assert got.final_decisions == pytest.approx(truth.beta, abs=1e-10)
    assert got.stopping.joint_voi == pytest.approx(truth.voi(truth.remaining), abs=scale)
    for test in got.tests:
        assert test.scores == pytest.approx(truth.all_scores[test.name], abs=scale)
    assert [test.name for test in got.ranked_by("ec2").tests] == truth.ranking("ec2")


@pytest.mark.parametrize("seed", SEEDS[:40])
def test_a_sample_against_brute_force(always_a_product, seed):
    truth = Truth(random_star_case(seed))
    preposterior = Preposterior(decide(truth.case))
    if preposterior.relevant_tests:
        limits = replace(preposterior.limits, support_futures=0)
        got = compute_sdp(Preposterior(preposterior.current, limits), 40_000, 0, Method.SAMPLED)
        outcomes = [(test, state) for test in truth.remaining for state in truth.network[test].states]
        alpha = [[truth.alpha[action, *outcome] for outcome in outcomes] for action in truth.actions]
        np.testing.assert_allclose(got.p_decision_and_result, alpha, atol=0.015)


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("style", STYLES)
def test_futures_against_the_general_engine(always_a_product, monkeypatch, style, classes):
    case = table_case(style, classes=classes)
    ours, general = Preposterior(decide(case)), by_the_general_engine(monkeypatch, case)
    assert isinstance(ours.solver, StarFutures)
    np.testing.assert_allclose(ours.joint, general.joint, rtol=1e-9, atol=1e-280)
    drawn = sample_futures(ours, 3000, np.random.default_rng(0))
    expected = solve(general, drawn.results)
    np.testing.assert_array_equal(drawn.actions, expected.actions)
    np.testing.assert_allclose(drawn.beliefs, expected.beliefs, rtol=SINGLE_ERROR / 5, atol=1e-30)
    np.testing.assert_array_equal(drawn.beliefs == 0, solve(ours, drawn.results).beliefs == 0)
    np.testing.assert_allclose(drawn.probabilities, expected.probabilities, rtol=SINGLE_ERROR / 5)
    # Results of different futures, mixed, are impossible or far too unlikely for a float.
    mixed = np.random.default_rng(0).permuted(drawn.results, axis=1)
    for one, other in zip(ours.solver.solve(mixed), general.solver.solve(mixed), strict=True):
        np.testing.assert_allclose(one, other, rtol=1e-9, atol=1e-190)


@pytest.mark.parametrize("style", STYLES)
def test_each_result_is_drawn_as_often_as_it_should_be(always_a_product, style):
    preposterior, count = Preposterior(decide(table_case(style))), 50_000
    star = preposterior.star
    for state in np.flatnonzero(star.posterior)[:2]:
        results = preposterior.draw(np.full(count, state), np.random.default_rng(0))
        counts = np.bincount((results + star.starts[:-1, None]).reshape(-1), minlength=star.starts[-1])
        chances = star.likelihoods[:, state]
        assert not counts[chances == 0].any()
        assert (np.abs(counts - count * chances) <= 5 * np.sqrt(count * chances * (1 - chances)) + 1).all()


@pytest.mark.parametrize("stop", [StopRules(), StopRules(rule="posterior", posterior=0.9)])
@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("style", STYLES)
def test_an_assessment_against_the_general_engine(monkeypatch, style, classes, stop):
    case = table_case(style, classes=classes)
    case = case.with_setup(replace(case.setup, stop=stop))
    ours = assess(case, futures=8000)
    assert ours.to_dict() == assess(replace(case), futures=8000).to_dict()
    monkeypatch.setattr(Inference, "star", lambda *_: None)
    general = assess(case, futures=8000)
    assert (ours.decision, ours.stopping.reason) == (general.decision, general.stopping.reason)
    assert ours.final_decisions == pytest.approx(general.final_decisions, abs=0.035)
    assert ours.final_posteriors.can_cross == general.final_posteriors.can_cross
    theirs = {test.name: test.scores for test in general.tests}
    for test in ours.tests:
        sampled = {name: pytest.approx(theirs[test.name][name], abs=0.035) for name in ("ec2", "esdp")}
        assert (
            test.scores
            == {name: pytest.approx(x, abs=1e-11) for name, x in theirs[test.name].items()} | sampled
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_possible_futures_are_listed(seed):
    truth = Truth(random_star_case(seed))
    preposterior = Preposterior(decide(truth.case))
    if star := preposterior.star:
        variables = [truth.network[test] for test in preposterior.relevant_tests]
        listed = star.possible_futures(10_000).T
        named = {tuple(v.states[i] for v, i in zip(variables, row, strict=True)) for row in listed}
        assert named == set(grouped(truth.worlds, preposterior.relevant_tests))
        assert star.fewest_futures() <= len(named)
        assert star.possible_futures(len(listed) - 1) is None


def test_a_fault_matrix_with_very_rare_faults_is_exact():
    rng = np.random.default_rng(0)
    rates, signatures = 10 ** rng.uniform(-8, 0, 300), rng.integers(2, size=(150, 40)).repeat(2, axis=0)
    fault = Variable("D", tuple(map(str, range(300))), (), rates / rates.sum())
    tests = [Variable(f"T{i}", ("0", "1"), ("D",), np.eye(2)[row]) for i, row in enumerate(signatures.T)]
    got = assess(
        Case(Setup(Network([fault, *tests]), MostProbableRule("D"), tuple(Test(t.name) for t in tests)))
    )
    assert (got.sdp.exact, got.futures) == (True, 150)
    assert got.sdp.value == pytest.approx(fault.cpt.reshape(-1, 2)[rates.argmax() // 2].sum())


@pytest.mark.parametrize("classes", [0, 3])
def test_rows_that_are_assessed_together(classes):
    setup = table_case("many results", classes=classes).setup
    variables = [setup.network[test.name] for test in setup.tests]
    drawn = Inference(setup.network).sample([v.name for v in variables], 6, np.random.default_rng(0)).T
    rows = {
        i: tuple(Finding.result(v, v.states[state]) for v, state in zip(variables, row, strict=True))[2:]
        for i, row in enumerate(drawn)
    }
    together = dict(Assessor(setup).assess(rows))
    assert together.keys() == rows.keys()
    for i, got in together.items():
        alone = assess(Case(setup, rows[i]))
        assert got.final_decisions == pytest.approx(alone.final_decisions, abs=1e-12)
        assert got.current.differential == pytest.approx(alone.current.differential, abs=1e-12)


def test_a_future_on_the_stop_level_crosses_as_in_double():
    case = table_case("symptoms")

    def drawn(stop):
        preposterior = Preposterior(decide(case.with_setup(replace(case.setup, stop=stop))))
        single = sample_futures(preposterior, 3000, np.random.default_rng(0))
        return single.beliefs.max(axis=0), solve(preposterior, single.results).beliefs.max(axis=0)

    single, double = drawn(StopRules())
    levels = double[single < double - 2e-9][:3].tolist()
    assert levels
    for level in levels:
        single, double = drawn(StopRules(rule="posterior", posterior=level))
        np.testing.assert_array_equal(reaches(single, level), reaches(double, level))


def test_a_test_that_another_depends_on_is_no_star():
    case = table_case("symptoms")
    network = case.setup.network
    below = Variable("Below", ("0", "1"), ("T5",), np.array([[0.9, 0.1], [0.2, 0.8]]))
    inference = Inference(Network([*network, below]), case.findings)
    assert inference.star([("D",)], case.remaining)
    assert not inference.star([("D",)], [*case.remaining, "Below"])
    assert not inference.star([("T5",)], case.remaining)
    assert not inference.given(Finding.result(below, "1")).star([("D",)], case.remaining)
    assert not inference.given(Finding.weighted(below, [1, 2])).star([("D",)], case.remaining)


def test_a_large_table_can_be_cancelled_between_small_batches():
    case, calls = table_case("symptoms", diagnoses=1100, tests=40), []
    preposterior = Preposterior(decide(case))
    assert preposterior.solver.at_once * 1100 < 1 << 21
    with checked_by(lambda: calls.append(None)):
        compute_sdp(preposterior, 5000, 0)
    assert len(calls) >= 5000 / preposterior.solver.at_once
