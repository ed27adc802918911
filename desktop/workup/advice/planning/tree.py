"""A policy as a tree, held level by level in arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workup.advice.objective import SAME_CHANCE, Objective, Score
from workup.advice.planning.scenarios import results_of
from workup.model.arrays import Flags, Floats, Indices, pick


class Level(NamedTuple):
    """The nodes at one depth, with one entry each."""

    keys: Indices
    """Ascending: the parent's index × `PolicyTree.width` + the result that leads here."""
    masses: Floats
    actions: Indices
    tests: Indices
    """The next one; −1 where the branch ends."""
    ledgers: Floats
    """So far, shaped (nodes, 3): see `Objective.ledgers`. A round counts from the node below its start."""
    totals: Floats
    """The total, if the branch ended here."""
    shortfalls: Floats
    """1 where ending here would fall short of the stop rule, infinity where it may not end here, else 0."""
    unfinished: Flags
    """Where it ends only because too few sampled futures are left."""
    unclear: Flags
    """Where too few sampled futures are left to be sure whether the branch should end."""
    uncertainty: Floats
    """In a sample, what is left to find out: the final decision's entropy, or the value of information."""
    onward: Floats
    """The chance of going on from here. A sample leaves it in doubt near the SDP's level, so
    a node can end the plan and still have nodes below it."""
    orders: Flags
    """The round that starts here, shaped (nodes, tests); with no columns if the objective has no rounds."""
    inside: Flags
    """Where a round is under way, so that the branch cannot end."""

    @classmethod
    def joined(cls, levels: list["Level"]) -> "Level":
        return cls._make(map(np.concatenate, zip(*levels, strict=True)))

    @staticmethod
    def no_rounds(nodes: int) -> tuple[Flags, Flags]:
        """`orders` and `inside`, for tests that are done one at a time."""
        return np.zeros((nodes, 0), dtype=bool), np.zeros(nodes, dtype=bool)

    def ended(self, nodes: Flags) -> "Level":
        """The same, but with the branch ending at these nodes."""
        tests, orders = np.where(nodes, -1, self.tests), self.orders & ~nodes[:, None]
        return self._replace(tests=tests, onward=self.onward * ~nodes, orders=orders)

    def ending(self, cost_per_nat: float) -> Floats:
        """The totals, to which an unfinished branch adds its entropy at this cost."""
        return np.asarray(self.totals + cost_per_nat * self.uncertainty * self.unfinished)


@dataclass(frozen=True, eq=False)
class PolicyTree:
    objective: Objective
    levels: list[Level]

    @property
    def first(self) -> int:
        """The index of the first test; −1 if there is nothing to do."""
        return int(self.levels[0].tests[0])

    @property
    def first_round(self) -> list[int]:
        """The tests that are ordered first; `first` alone if the objective has no rounds."""
        return [] if self.first < 0 else np.flatnonzero(self.levels[0].orders[0]).tolist() or [self.first]

    @property
    def given_up(self) -> bool:
        """Whether its roll-out passed a limit."""
        return bool(np.isinf(self.levels[-1].totals).any())

    @cached_property
    def width(self) -> int:
        return int(self.objective.sizes.max(initial=1))

    @cached_property
    def value(self) -> float:
        return self.mean(0.0)

    @cached_property
    def score(self) -> Score:
        if not self.objective.can_fall_short:
            return Score(0.0, self.value)
        ends = Level.joined(self.reached)
        ended = (ends.tests < 0) & (ends.masses > 0)
        return Score(float(ends.masses[ended] @ ends.shortfalls[ended]), self.value)

    @property
    def hopeless(self) -> bool:
        """Whether the budget ends every branch before the stop rule holds."""
        return self.score.shortfall > 1 - SAME_CHANCE

    def mean(self, cost_per_nat: float, power: int = 1) -> float:
        """The mean of `Level.ending` to this power, over the futures that the tree was grown on."""
        return sum(
            float((level.masses * level.ending(cost_per_nat) ** power)[level.tests < 0].sum())
            for level in self.reached
        )

    @cached_property
    def ledger(self) -> Floats:
        """The expected cost, harm and minutes of the whole work-up."""
        ends = [(level.masses * (level.tests < 0)) @ level.ledgers for level in self.reached]
        return np.asarray(np.sum(ends, axis=0))

    @cached_property
    def uses(self) -> Floats:
        """The probability that each test is done."""
        nodes = Level.joined(self.reached)
        return np.bincount(nodes.tests + 1, nodes.masses, len(self.objective.tests) + 1)[1:].astype(float)

    @cached_property
    def reached(self) -> list[Level]:
        """The levels, with a mass of 0 for each node that lies below the end of a branch."""
        found = self.levels[:1]
        for level in self.levels[1:]:
            going = (found[-1].tests >= 0) & (found[-1].masses > 0)
            found.append(level._replace(masses=level.masses * going[level.keys // self.width]))
        return found

    def follow(
        self, results: Indices, while_clear: bool = False
    ) -> Iterator[tuple[Level, Indices, Indices, Flags]]:
        """Level by level: the columns of `results` that get there, their nodes, and which of them end there.

        A future ends early at a result that the tree lacks, and with `while_clear` at an unclear node.
        """
        rows, node = np.arange(results.shape[1]), np.zeros(results.shape[1], dtype=np.intp)
        for level, below in zip(self.levels, [*self.levels[1:], None], strict=True):
            going = (level.tests >= 0) & ~(level.unclear & while_clear)
            if below is None or not pick(going, node).any():
                yield level, rows, node, np.ones(len(rows), dtype=bool)
                return
            children = np.full(len(level.keys) * self.width, -1)
            children[below.keys] = np.where(going[below.keys // self.width], np.arange(len(below.keys)), -1)
            shown = results_of(results, pick(np.maximum(level.tests, 0), node), rows)
            child = pick(children, node * self.width + shown)
            yield level, rows, node, child < 0
            inside = np.flatnonzero(child >= 0)
            rows, node = pick(rows, inside), pick(child, inside)

    def totals(self, results: Indices, cost_per_nat: float = 0.0) -> Floats:
        """`Level.ending` for each future."""
        totals = np.zeros(results.shape[1])
        for level, rows, node, _ in self.follow(results):
            # A future that goes on is written again at the next level.
            totals[rows] = pick(level.ending(cost_per_nat), node)
        return totals

    def pruned(self, keep_first: bool = False, spared: float = 0.0) -> "PolicyTree":
        """Optimal stopping by backward induction: a branch ends wherever going on is no better.

        Under `value` and `fixed` going on must lower the total, and an unfinished branch is taken to spare
        the share `spared` of its `Level.uncertainty`. Otherwise it must lower the chance of falling short.
        """
        if not self.objective.plan_decides:
            return self
        by_total = self.objective.rule.optional
        tie = self.objective.tie if by_total else SAME_CHANCE
        stopping = [level.ending(-spared) if by_total else level.shortfalls for level in self.levels]
        levels, least = self.levels[-1:], stopping.pop()
        for level, here in zip(self.levels[-2::-1], reversed(stopping), strict=True):
            below = levels[-1]
            sums = np.bincount(below.keys // self.width, below.masses * least, len(level.keys))
            going = (level.tests >= 0) & (sums < (here - tie) * level.masses)
            going |= level.inside | (keep_first and level is self.levels[0])
            least = np.where(going, sums / level.masses, here)
            levels.append(level.ended((level.tests >= 0) & ~going))
        return replace(self, levels=levels[::-1])

    def under(self, root: int) -> "PolicyTree":
        """The tree under one root, where several trees were grown together."""
        levels, start, stop, offset = [], root, root + 1, 0
        for level, below in zip(self.levels, [*self.levels[1:], None], strict=True):
            part = Level._make(values[start:stop] for values in level)
            levels.append(part._replace(keys=part.keys - offset))
            offset = start * self.width
            start, stop = np.searchsorted(below.keys if below else [], [offset, stop * self.width]).tolist()
            if start == stop:
                break
        return replace(self, levels=levels)

    def ending_at_once(self) -> "PolicyTree":
        root = self.levels[0].ended(np.array([True]))
        return replace(self, levels=[root._replace(unfinished=np.array([False]))])
