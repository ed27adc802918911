"""The benchmarks' setups: the TOML files in this folder, pgmpy's networks, and weak tests made in code."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import workup
from workup.casework.case import Case
from workup.editing.guessed_roles import guess_target
from workup.formats.networks import read_network
from workup.model.conditions import Condition
from workup.model.findings import Finding
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import MostProbableRule, ThresholdRule
from workup.model.setup import Setup

FILES = {path.stem: path for path in Path(__file__).parent.glob("*.toml")}
WEAK_TESTS = 60
"""Too many for an exact SDP."""


def open_setup(source):
    """A name from this folder, `weak-tests`, `many-weak`, or whatever `workup.open_case` takes."""
    if source == "weak-tests":
        return independent_tests(WEAK_TESTS)
    if source == "many-weak":
        return many_weak_tests()
    return workup.open_case(FILES.get(source, source))


def bare_setup(name, target=None):
    """One of pgmpy's networks, with its leaves as tests."""
    network = read_network(f"pgmpy:{name}")
    target = target or guess_target(network)
    leaves = [v.name for v in network if not network.children[v.name] and v.name != target]
    return Setup(network, MostProbableRule(target), tuple(map(Test, leaves)))


def independent_tests(count, findings=0):
    """A disease and its tests, weak enough together that the decision stays open."""
    rng, states = np.random.default_rng(0), ("yes", "no")
    middles, gaps = rng.uniform(0.3, 0.7, count), rng.uniform(0, 0.8, count) / count**0.5
    tests = [
        Variable(f"T{i}", states, ("D",), np.array([[p + gap, 1 - p - gap], [p - gap, 1 - p + gap]]))
        for i, (p, gap) in enumerate(zip(middles, gaps, strict=True))
    ]
    network = Network([Variable("D", states, (), np.array([0.4, 0.6])), *tests])
    rule = ThresholdRule(Condition("D", ("yes",)), (0.5,), ("no", "yes"))
    case = Case(Setup(network, rule, tuple(Test(test.name) for test in tests)))
    return case.enter(*(Finding.result(test, states[rng.integers(2)]) for test in tests[:findings]))


def many_weak_tests():
    """300 tests with costs from 1 to 20, of which a work-up needs dozens."""
    case, rng = independent_tests(300), np.random.default_rng(1)
    stronger = (
        replace(v, cpt=v.cpt.mean(axis=0) + 3 * (v.cpt - v.cpt.mean(axis=0)))
        for v in case.setup.network
        if v.parents
    )
    tests = tuple(Test(test.name, int(rng.integers(1, 21))) for test in case.setup.tests)
    return Case(replace(case.setup, network=case.setup.network.with_variables(stronger), tests=tests))
