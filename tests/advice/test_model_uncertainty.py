"""The draws given the findings, held to importance sampling from the prior over the full joint."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from random_cases import random_case
from workup.advice.decision import decide
from workup.advice.uncertainty.ranges import model_uncertainty
from workup.casework.case import Case
from workup.inference.cancelling import checked_by
from workup.model.conditions import Condition
from workup.model.findings import Finding
from workup.model.influence_diagram import UtilityRule
from workup.model.network import Network, Utility, Variable, decision_node
from workup.model.rules import ThresholdRule
from workup.model.sample_sizes import interval_of
from workup.model.setup import Setup

COUNT = 20_000
STATES = ("yes", "no")


def prior_tables(network, rng):
    tables = {}
    for variable in network:
        table = np.repeat(variable.cpt[..., None], COUNT, axis=-1)
        for row in np.ndindex(variable.cpt.shape[:-1]):
            if variable.sample_sizes is not None and np.isfinite(n := variable.sample_sizes[row]):
                possible = variable.cpt[row] > 0
                table[row][possible] = rng.dirichlet(n * variable.cpt[row][possible], COUNT).T
        tables[variable.name] = table
    return tables


def weighted_worlds(case):
    network = case.setup.network
    tables = prior_tables(network, np.random.default_rng(1))
    for states in itertools.product(*(range(len(one.states)) for one in network)):
        world = dict(zip((one.name for one in network), states, strict=True))
        if weight := np.prod([f.likelihood[world[f.variable]] for f in case.findings]):
            for one in network:
                weight = weight * tables[one.name][tuple(world[n] for n in (*one.parents, one.name))]
            yield world, weight


def with_sizes(case, seed):
    rng = random.Random(seed)
    network = case.setup.network.with_variables(
        replace(one, sample_sizes=np.reshape(rng.choices([4, 15, np.inf], k=rows.size), rows.shape))
        for one in case.setup.network
        for rows in [one.cpt[..., 0]]
    )
    return replace(case, setup=replace(case.setup, network=network))


@pytest.mark.parametrize("seed", range(40))
def test_ranges_and_same_decision_match_importance_sampling(seed):
    case = with_sizes(random_case(seed), seed)
    losses, network, current = case.setup.losses, case.setup.network, decide(case)
    evidence, expected = np.zeros(COUNT), np.zeros((len(losses.actions), COUNT))
    joint = {target: np.zeros((network.sizes[target], COUNT)) for target in losses.targets}
    for world, weight in weighted_worlds(case):
        evidence += weight
        expected += np.outer(sum(t.table[:, *(world[n] for n in t.scope)] for t in losses.terms), weight)
        for target in joint:
            joint[target][world[target]] += weight
    weights, evidence = evidence / evidence.sum(), np.maximum(evidence, 1e-300)

    found = model_uncertainty(current)

    same = weights @ (losses.choose(expected / evidence) == current.action)
    assert found.same_decision == pytest.approx(same, abs=0.035)
    for target, rows in joint.items():
        for span, values in zip(found.posterior[target].values(), rows / evidence, strict=True):
            for end, tail in zip(span, (0.025, 0.975), strict=True):
                assert weights @ (values < end - 1e-9) < tail + 0.013
                assert weights @ (values <= end + 1e-9) > tail - 0.013


def test_what_an_action_influences_is_drawn_too():
    cure = np.array([[[0.6, 0.4], [0.9, 0.1]], [[0.4, 0.6], [1, 0]]])
    network = Network(
        [
            Variable("D", STATES, (), np.array([0.5, 0.5]), sample_sizes=30),
            decision_node("Treat", STATES),
            Variable("Well", STATES, ("Treat", "D"), cure, sample_sizes=10),
        ],
        utilities=[Utility("U", ("Well",), np.array([10, 0])), Utility("C", ("Treat",), np.array([-0.2, 0]))],
    )
    case = Case(Setup(network, UtilityRule("Treat"), ()))
    utility = np.zeros((2, COUNT))
    for world, weight in weighted_worlds(case):
        utility[world["Treat"]] += 2 * weight * (10 * (world["Well"] == 0) - 0.2 * (world["Treat"] == 0))
    current = decide(case)
    same = np.mean(utility.argmax(axis=0) == current.action)
    assert 0.5 < same < 0.7
    assert model_uncertainty(current).same_decision == pytest.approx(same, abs=0.03)


def screening(prevalence_n=None, test_n=None, tests=1):
    chances = np.array([[0.9, 0.1], [0.1, 0.9]])
    network = Network(
        [
            Variable("D", STATES, (), np.array([0.2, 0.8]), sample_sizes=prevalence_n),
            *(Variable(f"T{i}", STATES, ("D",), chances, sample_sizes=test_n) for i in range(tests)),
        ]
    )
    return Case(Setup(network, ThresholdRule(Condition("D", ("yes",)), (0.25,), ("wait", "treat")), ()))


def test_without_findings_the_range_is_the_prevalences_own():
    found = model_uncertainty(decide(screening(50)))
    assert found.posterior["D"]["yes"] == pytest.approx(interval_of(0.2, 50), abs=0.01)
    assert found.thin


def test_no_sample_sizes_give_nothing_and_barren_ones_no_width():
    assert model_uncertainty(decide(screening())) is None
    found = model_uncertainty(decide(screening(test_n=5)))
    assert found.posterior["D"]["yes"] == pytest.approx((0.2, 0.2))
    assert (found.same_decision, found.draws, found.taken_as_exact) == (1, 0, ("D",))


@pytest.mark.parametrize(("n", "tests"), [(1e-4, 3), (1e9, 900)])
def test_nothing_underflows(n, tests):
    case = screening(n, n, tests)
    network = case.setup.network
    case = case.enter(*(Finding.result(network[f"T{i}"], STATES[2 * i >= tests]) for i in range(tests)))
    span = model_uncertainty(decide(case), draws=200).posterior["D"]["yes"]
    assert span == pytest.approx((0, 1) if n < 1 else (0.2, 0.2), abs=0.01)


def test_the_seed_fixes_the_draws():
    current = decide(screening(50))
    first, again, other = (model_uncertainty(current, seed).to_dict() for seed in (1, 1, 2))
    assert first == again != other


def test_it_can_be_cancelled():
    def cancel():
        raise KeyboardInterrupt

    current = decide(screening(50))
    with checked_by(cancel), pytest.raises(KeyboardInterrupt):
        model_uncertainty(current)


def test_too_wide_says_so():
    found = model_uncertainty(decide(screening(50)), draws=10**9).to_dict()
    assert found["same_decision"] is None
    assert "too wide" in found["problem"]
