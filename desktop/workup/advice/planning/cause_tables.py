"""The exact posterior of the cause, and each result's chance under each cause, in many states at once."""

import numpy as np

from workup.advice.objective import Objective
from workup.advice.planning.information_policy import Results, possible_results
from workup.inference.partial_results import NOT_DONE
from workup.inference.star import hub_of, likelihoods_given
from workup.model.arrays import Floats, Indices, divided


class CauseTables:
    """A repair depends on the cause alone, so only the results of tests can change another test's table."""

    def __init__(self, objective: Objective) -> None:
        case, names = objective.case, objective.tests
        network, scope = case.setup.network, (case.setup.cause,)
        self._sizes, self._is_repair = objective.sizes, objective.repairs
        self.repairs, self.tests = np.flatnonzero(objective.repairs), np.flatnonzero(~objective.repairs)
        self._places = np.zeros(len(names), dtype=np.intp)
        for kind in (self.repairs, self.tests):
            self._places[kind] = np.arange(len(kind))
        self.prior = case.inference.eliminate((), scope).root_marginal.reshape(-1)
        causes, tests = len(self.prior), [names[test] for test in self.tests.tolist()]
        tables = [network[names[repair]].cpt.T for repair in self.repairs.tolist()]
        self._of_repairs = np.array(tables).reshape(-1, 2, causes)
        self.fixes = self._of_repairs[:, 0]
        """Shaped (repairs, causes)."""
        self.width = int(self._sizes[self.tests].max(initial=2))
        self._exists = np.arange(self.width) < self._sizes[self.tests, None]
        self._only = np.zeros((1, len(tests), self.width, causes))
        self._solver = None
        self._solved: dict[bytes, tuple[Floats, Floats]] = {}
        self.independent = not tests or hub_of(network, case.findings, [scope], tests) == scope
        """Whether the tests are independent given the cause, so that one table holds in every state."""
        if tests and self.independent:
            self._only[0, self._exists] = likelihoods_given(network, case.findings, scope, tests)
        elif tests:
            self._solver = case.inference.over_partial_results([scope], tests)
            self._solver.root = scope  # without it, `expectations` is approximate

    def posteriors(self, states: Indices) -> Floats:
        """Shaped (states, causes). The states must be possible."""
        posteriors = np.tile(self.prior, (len(states), 1))
        if self._solver:
            solved, index = self._solve(states)
            posteriors = np.array([posterior for posterior, _ in solved])[index]
        done = (states != NOT_DONE) & (self._is_repair | (self._solver is None))
        for step in np.flatnonzero(done.any(axis=0)):
            rows = np.flatnonzero(done[:, step])
            table = (self._of_repairs if self._is_repair[step] else self._only[0])[self._places[step]]
            joint = posteriors[rows] * table[states[rows, step]]
            posteriors[rows] = joint / joint.sum(axis=1, keepdims=True)
        return posteriors

    def of_tests(self, states: Indices) -> tuple[Floats, Indices]:
        """P(result | cause), shaped (tables, tests, `width`, causes), and which table holds in each state."""
        if not self._solver:
            return self._only, np.zeros(len(states), dtype=np.intp)
        solved, index = self._solve(states)
        return np.array([table for _, table in solved]), index

    def results(self, states: Indices, posteriors: Floats, steps: Indices) -> Results:
        def likelihoods(parents: Indices, results: Indices) -> Floats:
            places, repair = self._places[steps[parents]], self._is_repair[steps[parents]]
            rows = np.empty((len(parents), len(self.prior)))
            rows[repair] = self._of_repairs[places[repair], results[repair]]
            if not repair.all():
                tables, index = self.of_tests(states)
                rows[~repair] = tables[index[parents[~repair]], places[~repair], results[~repair]]
            return rows

        return possible_results(posteriors, self._sizes[steps], likelihoods)

    def _solve(self, states: Indices) -> tuple[list[tuple[Floats, Floats]], Indices]:
        """The posterior and the table after each distinct set of test results, and each state's set."""
        assert self._solver
        shown, index = np.unique(states[:, self.tests].astype(np.int32), axis=0, return_inverse=True)
        new, causes = shown[[row.tobytes() not in self._solved for row in shown]], len(self.prior)
        at_once = max(1, self._solver.at_once // causes)
        for start in range(0, len(new), at_once):
            ahead = self._solver.given(part := new[start : start + at_once])
            joint = ahead.expectations(np.eye(causes)[..., None].repeat(len(part), axis=2))
            tables = np.zeros((len(part), *self._only.shape[1:]))
            tables[:, self._exists] = divided(joint, ahead.beliefs[..., None]).transpose(1, 2, 0)
            self._solved.update(
                zip(map(np.ndarray.tobytes, part), zip(ahead.beliefs.T, tables, strict=True), strict=True)
            )
        return [self._solved[row.tobytes()] for row in shown], index.reshape(-1)
