"""Cases written out for a purpose, with answers that can be worked on paper."""

import numpy as np

from workup.casework.case import Case
from workup.model.conditions import Condition
from workup.model.findings import Finding
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup

SICK = Condition("D", ("+",))


def binary(name, positive, parents=()):
    """`positive` is P(+), nested by the parents' states."""
    positive = np.asarray(positive, dtype=float)
    return Variable(name, ("+", "-"), tuple(parents), np.stack([positive, 1 - positive], axis=-1))


def sign(name, if_sick, if_well):
    return binary(name, [if_sick, if_well], ["D"])


def signs(count, if_sick, if_well, prefix="T"):
    return [sign(f"{prefix}{i}", if_sick, if_well) for i in range(count)]


def threshold(*thresholds):
    return ThresholdRule(SICK, thresholds, ("no", "unsure", "yes") if len(thresholds) == 2 else ("no", "yes"))


def case_of(prior, variables, rule=None, tests=None, **more):
    """A target D and these variables, which unless `tests` are given are all tests of cost 1."""
    network = Network([binary("D", prior), *variables])
    tests = [Test(variable.name) for variable in variables] if tests is None else tests
    return Case(Setup(network, rule or threshold(0.5), tuple(tests), **more))


def with_results(case, results):
    return case.enter(*(Finding.result(case.setup.network[name], state) for name, state in results))
