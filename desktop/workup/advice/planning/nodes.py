"""Many branches of a policy's tree, looked one step ahead all at once."""

from functools import cached_property

import numpy as np

from workup.advice.planning.population import Population
from workup.model.arrays import Flags, Floats, Indices


class Choices:
    """The tests that a roll-out considers, and every future's results as columns among their outcomes."""

    def __init__(self, population: Population, tests: Indices | None = None) -> None:
        self.tests = np.arange(len(population.known)) if tests is None else tests
        sizes = population.menu.sizes[self.tests]
        self.starts = np.cumsum(sizes) - sizes
        self.outcomes = int(sizes.sum())
        small = np.min_scalar_type(self.outcomes)
        self.columns = np.add(population.futures.results[self.tests].T, self.starts, order="C").astype(small)


class Nodes:
    """A criterion's `Lookahead`, with one more axis: arrays are (…, nodes, outcomes).

    `rows` are futures, and `node` says which node each is in.
    """

    def __init__(
        self, population: Population, choices: Choices, rows: Indices, node: Indices, known: Flags
    ) -> None:
        self.population, self.choices, self.known = population, choices, known
        self.losses = population.outlook.losses
        self.rows, self._node = rows, node
        weights = population.weights[rows]
        self._weights = weights / np.bincount(node, weights)[node]

    @cached_property
    def costs(self) -> Floats:
        return self.population.menu.costs(self.known)[:, self.choices.tests]

    @cached_property
    def examples(self) -> Indices:
        """One future from each node."""
        examples = np.zeros(len(self.known), dtype=np.intp)
        examples[self._node] = self.rows
        return examples

    def per_test(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.choices.starts, axis=-1)

    @cached_property
    def classes(self) -> tuple[Floats, Indices, Indices]:
        """α with a row for each final decision that occurs in each node, and each row's node and decision."""
        count = len(self.losses.actions)
        pairs = self._node * count + self.population.futures.actions[self.rows]
        occurs = np.bincount(pairs) > 0
        node, action = np.divmod(np.flatnonzero(occurs), count)
        cells = self._cells((np.cumsum(occurs) - 1)[pairs])
        if self.population.exact:
            return self._table(cells, self._weights, len(node)), node, action
        tally = np.bincount(cells, minlength=len(node) * self.choices.outcomes).reshape(len(node), -1)
        return tally / np.bincount(self._node)[node, None], node, action

    def over_classes(self, values: Floats, combine: np.ufunc = np.add) -> Floats:
        """Combines the rows of `classes` node by node."""
        firsts = np.flatnonzero(np.diff(self.classes[1], prepend=-1))
        return np.asarray(combine.reduceat(values, firsts, axis=0))

    @cached_property
    def chances(self) -> Floats:
        return self.over_classes(self.classes[0])

    @cached_property
    def alpha(self) -> Floats:
        table, node, action = self.classes
        alpha = np.zeros((len(self.losses.actions), *self.chances.shape))
        alpha[action, node] = table
        return alpha

    @cached_property
    def beta(self) -> Floats:
        return self.per_test(self.alpha)[..., :1]

    @cached_property
    def beliefs(self) -> Floats:
        return np.divide(self._joint, self.chances, out=np.zeros_like(self._joint), where=self.chances > 0)

    @cached_property
    def belief_now(self) -> Floats:
        return self.per_test(self._joint)[..., :1]

    @cached_property
    def expected_losses(self) -> Floats:
        return self.losses.expected(self.beliefs)

    @cached_property
    def actions(self) -> Indices:
        return self.losses.choose(self.expected_losses)

    @cached_property
    def _joint(self) -> Floats:
        cells, beliefs = self._cells(self._node), self.population.futures.beliefs[:, self.rows]
        return np.array([self._table(cells, belief * self._weights, len(self.known)) for belief in beliefs])

    def _cells(self, row_of: Indices) -> Indices:
        return np.asarray(
            self.choices.columns[self.rows] + (row_of * self.choices.outcomes)[:, None]
        ).reshape(-1)

    def _table(self, cells: Indices, weights: Floats, rows: int) -> Floats:
        spread = np.repeat(weights, len(self.choices.tests))
        return np.asarray(np.bincount(cells, spread, rows * self.choices.outcomes), dtype=float).reshape(
            rows, -1
        )
