"""Noise-free problems as Golovin, Krause and Ray (2010) pose them: each hypothesis fixes every result."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from workup.advice.assessment import assess
from workup.casework.case import Case
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup, StopRules


@dataclass(frozen=True, eq=False)
class Problem:
    """`results` has a row per test and a column per hypothesis. Tests are named by their row."""

    prior: np.ndarray
    classes: np.ndarray
    results: np.ndarray
    costs: np.ndarray

    def case(self):
        """Testing stops only once the class is certain, as in the paper."""
        hypothesis = Variable("hypothesis", _numbered(len(self.prior)), (), self.prior)
        tests = [_fixed_by_hypothesis(str(test), row) for test, row in enumerate(self.results)]
        network = Network([hypothesis, _fixed_by_hypothesis("class", self.classes), *tests])
        priced = tuple(Test(test.name, float(cost)) for test, cost in zip(tests, self.costs, strict=True))
        return Case(Setup(network, MostProbableRule("class"), priced, StopRules(sdp=1)))


def uniform_problem(classes, results):
    prior = np.full(len(classes), 1 / len(classes))
    return Problem(prior, np.array(classes), np.array(results, dtype=int), np.ones(len(results)))


def random_problem(seed, hypotheses=8, tests=6):
    """No two hypotheses agree on every test, so the class can always be found."""
    rng = np.random.default_rng(seed)
    results = np.zeros((tests, hypotheses), dtype=int)
    while np.unique(results, axis=1).shape[1] < hypotheses:
        results = rng.integers(rng.integers(2, 4, size=(tests, 1)), size=results.shape)
    weights = rng.integers(1, 10, size=hypotheses)
    classes = rng.permutation(hypotheses) % rng.integers(2, 5)
    return Problem(weights / weights.sum(), classes, results, rng.integers(1, 40, size=tests))


def greedy_cost(case, criterion):
    """The expected cost of taking Workup's top test until Workup says to stop."""
    assessment = assess(case, criterion)
    assert assessment.sdp.exact
    if assessment.stop:
        return 0.0
    test = assessment.tests[0]
    return test.cost + sum(
        outcome.chance * greedy_cost(case.observe(test.name, outcome.state), criterion)
        for outcome in test.outcomes
    )


def optimal_cost(problem):
    """Tries every test on every set of hypotheses that can be left. Shares nothing with the engine."""

    @cache
    def weighted(left):
        if len({problem.classes[h] for h in left}) == 1:
            return 0.0
        mass, options = problem.prior[list(left)].sum(), []
        for row, cost in zip(problem.results, problem.costs, strict=True):
            parts = {tuple(h for h in left if row[h] == row[truth]) for truth in left}
            if len(parts) > 1:
                options.append(cost * mass + sum(map(weighted, parts)))
        return min(options)

    return weighted(tuple(range(len(problem.prior))))


def _fixed_by_hypothesis(name, values):
    size = max(values.max() + 1, 2)
    return Variable(name, _numbered(size), ("hypothesis",), np.eye(size)[values])


def _numbered(count):
    return tuple(map(str, range(count)))
