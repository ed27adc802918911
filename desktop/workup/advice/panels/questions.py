"""Panels: tests ordered together, and judged by their joint result."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from workup.advice.intervals import Estimate
from workup.advice.methods import tallies
from workup.advice.outlook import Outlook
from workup.advice.panels.futures import PanelFutures, gather, sample
from workup.advice.panels.goal import SLACK, Goal, Tests
from workup.advice.panels.listing import every_panel
from workup.advice.panels.search import Search, without
from workup.advice.verdict import Verdict
from workup.model.errors import WorkupError, check_seed

_SEARCH_FUTURES = 8_000
_MARGIN = 2
"""Standard errors by which a search on a sample aims high, since it favours panels that were lucky there."""


@dataclass(frozen=True)
class Panel:
    tests: Tests
    cost: float
    esdp: Estimate
    voi: float
    """An estimate where `esdp` is one."""
    searched: bool = False
    """Whether it was chosen without going through all panels exactly, so that a better one may exist."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "tests": list(self.tests),
            "cost": self.cost,
            "esdp": self.esdp.value,
            "voi": self.voi,
            "exact": self.esdp.exact and not self.searched,
            "esdp_low": self.esdp.low,
            "esdp_high": self.esdp.high,
            "searched": self.searched,
        }


@dataclass(frozen=True)
class Trimming:
    """What a panel can do without, at no loss of expected SDP."""

    droppable: Tests
    """Each of these alone. Two of them may not both go."""
    cheapest: Panel


class Panels:
    """The panels of one case. The futures are gathered once, at the first question."""

    def __init__(self, verdict: Verdict, sdp: Estimate | None = None) -> None:
        """Giving the case's `sdp` saves finding it again."""
        self.verdict, self.case, self._known_sdp = verdict, verdict.case, sdp
        self.orderable = tuple(test for test in self.case.remaining if test not in self.case.pending)
        check_seed(self.case.seed)

    @cached_property
    def sdp(self) -> Estimate:
        if self._known_sdp:
            return self._known_sdp
        *_, (tally, _) = tallies(self._outlook, self.case.futures, self.case.seed)
        return tally.sdp

    def of(self, tests: Iterable[str]) -> Panel:
        """The joint figures of these tests."""
        wanted = {self._checked(test) for test in tests}
        ordered = tuple(test for test in self.orderable if test in wanted)
        telling = self._telling(ordered)
        esdp, voi = self._futures.figures(telling) if telling else (self.sdp, 0.0)
        return Panel(ordered, self.case.cost(*ordered), esdp, voi)

    def within(self, budget: float) -> Panel:
        """The highest expected SDP for at most this cost. A tie goes to the cheaper panel."""
        if not budget >= 0:
            raise WorkupError(f"The budget must be 0 or more, and is {budget:g}.")
        goal = Goal(self.case, budget=budget)
        candidates = tuple(test for test in self._telling(self.orderable) if goal.affords((test,)))
        return self._by_listing(candidates, goal) or self._found(Search(self._scouts, candidates).run(goal))

    def reaching(self, level: float) -> Panel:
        """The cheapest panel with an expected SDP at this level; failing that, the closest. See `reaches`."""
        if not 0 <= level <= 1:
            raise WorkupError(f"The level must be from 0 to 1 (0.95 for 95%), and is {level:g}.")
        goal, candidates = Goal(self.case, level=level), self._telling(self.orderable)
        if listed := self._by_listing(candidates, goal):
            return listed
        if goal.met_by(self.sdp.low):
            return self.of(())
        scouts = self._scouts
        search = Search(scouts, candidates)
        margin = 0 if scouts.exact else _MARGIN * math.sqrt(level * (1 - level) / len(scouts))
        panel = self._found(search.run(replace(goal, level=min(level + margin, 1))))
        if not goal.met_by(panel.esdp.high):
            # The search's sample misled it, so start from all the tests, which miss no future.
            pruned = self._found(Search(self._futures, candidates).prune(candidates, goal))
            return max(panel, pruned, key=lambda found: found.esdp.value)
        return panel

    def trimming(self, panel: Panel) -> Trimming:
        """A sample compares the panels on the same futures, but can miss a rare one that needs a test."""
        telling = self._telling(panel.tests)
        if not telling:
            return Trimming(panel.tests, self.of(()))
        goal = Goal(self.case, level=self._futures.worth(telling).esdp)
        droppable = tuple(
            test for test in panel.tests if goal.met_by(self._futures.worth(without(telling, test)).esdp)
        )
        cheapest = self._by_listing(telling, goal)
        return Trimming(
            droppable, cheapest or self._found(Search(self._futures, telling).prune(telling, goal))
        )

    def _by_listing(self, candidates: Tests, goal: Goal) -> Panel | None:
        if not candidates:
            return self.of(())
        esdps = every_panel(self._futures, candidates, goal)
        return self.of(goal.best(esdps)) if esdps else None

    def _found(self, tests: Tests) -> Panel:
        return replace(self.of(tests), searched=True)

    def _telling(self, tests: Tests) -> Tests:
        """The others are independent of the decision and of these, so they add only their cost."""
        bearing = () if self._outlook.cannot_change else self._outlook.bearing
        return tuple(test for test in tests if test in bearing)

    def _checked(self, test: str) -> str:
        case = self.case
        if case.setup.test(test).name in self.orderable:
            return test
        reasons = (
            (case.resulted, "it already has a result"),
            (case.pending, "it is already ordered"),
            (case.unavailable, "it is unavailable"),
        )
        reason = next((text for tests, text in reasons if test in tests), "the SDP does not range over it")
        raise WorkupError(f"{test} cannot be in a panel: {reason}.")

    @cached_property
    def _outlook(self) -> Outlook:
        return Outlook(self.verdict)

    @cached_property
    def _futures(self) -> PanelFutures:
        return gather(self._outlook, self.case.futures, self.case.seed)

    @cached_property
    def _scouts(self) -> PanelFutures:
        """The futures to search on. A sample is drawn apart, or the winner's figures would flatter it."""
        if self._futures.exact and len(self._futures) <= 4 * _SEARCH_FUTURES:
            return self._futures
        return sample(self._outlook, min(self.case.futures, _SEARCH_FUTURES), self.case.seed, stream=1)


def reaches(panel: Panel, level: float) -> bool:
    return panel.esdp.value >= level - SLACK
