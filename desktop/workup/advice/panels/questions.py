"""Panels: tests ordered together, and judged by their joint result."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from workup.advice import stop_rules
from workup.advice.decision import CurrentDecision
from workup.advice.intervals import Estimate
from workup.advice.limits import LIMITS, Limits
from workup.advice.panels.enumeration import every_panel
from workup.advice.panels.goal import Goal, Tests
from workup.advice.panels.scoring import PanelFutures, gather, sample
from workup.advice.panels.search import Search, can_prune, without
from workup.advice.preposterior import Preposterior
from workup.advice.sampling import Stream
from workup.advice.sdp.compute import compute_sdp
from workup.casework.case import DEFAULT_FUTURES, Case
from workup.model.errors import WorkupError, check_seed

_MARGIN = 2
"""Standard errors by which a search on a sample aims high, since it favours panels that were lucky there."""
_EXTENSIONS = 2
"""How often a panel that misses its level on the case's own sample is grown further."""
_SEARCH_ENTRIES = 800_000
"""Futures × actions in the sample of a search, which is therefore smaller past 100 actions."""


@dataclass(frozen=True)
class Panel:
    tests: Tests
    cost: float
    esdp: Estimate
    voi: float
    """An estimate where `esdp` is one."""
    searched: bool = False
    """Whether it was chosen without going through all panels exactly, so that a better one may exist."""
    takes: float = 0.0
    """Minutes until its last result."""
    waiting_cost: float | None = None
    """The price of that time, which is not part of `cost`. None where waiting has no price."""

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
        } | ({} if self.waiting_cost is None else {"takes": self.takes, "waiting_cost": self.waiting_cost})


@dataclass(frozen=True)
class Trimming:
    """What a panel can do without, at no loss of expected SDP."""

    droppable: Tests
    """Any one of these can be dropped. Dropping two may lose expected SDP."""
    cheapest: Panel


class Panels:
    """The panels of one case. The futures are gathered once, at the first question."""

    def __init__(
        self, current: CurrentDecision, sdp: Estimate | None = None, limits: Limits = LIMITS
    ) -> None:
        """Giving the case's `sdp` saves finding it again."""
        self.current, self.case, self._known_sdp = current, current.case, sdp
        self.orderable = tuple(
            t for t in self.case.remaining if t not in self.case.pending and not self.case.waits_for(t)
        )
        self._limits = limits
        check_seed(self.case.seed)

    @cached_property
    def sdp(self) -> Estimate:
        return self._known_sdp or compute_sdp(self._preposterior, self.case.futures, self.case.seed).sdp

    def of(self, tests: Iterable[str]) -> Panel:
        """The joint figures of these tests."""
        wanted = {self._checked(test) for test in tests}
        ordered = tuple(test for test in self.orderable if test in wanted)
        relevant = self._relevant(ordered)
        esdp, voi = self._futures.figures(relevant) if relevant else (self.sdp, 0.0)
        setup = self.case.setup
        takes = setup.minutes(ordered)
        waiting = setup.waiting_cost(takes) if setup.prices_waiting else None
        return Panel(ordered, self.case.cost(*ordered), esdp, voi, takes=takes, waiting_cost=waiting)

    def within(self, budget: float) -> Panel:
        """The highest expected SDP for at most this cost. A tie goes to the cheaper panel."""
        if not budget >= 0:
            raise WorkupError(f"The budget must be 0 or more, and is {budget:g}.")
        goal = Goal(self.case, budget=budget)
        candidates = tuple(test for test in self._relevant(self.orderable) if goal.affords((test,)))
        return self._by_enumeration(candidates, goal) or self._found(
            Search(self._search_sample, candidates).run(goal)
        )

    def reaching(self, level: float) -> Panel:
        """The cheapest panel with an expected SDP at this level; failing that, the closest. See `reaches`."""
        if not 0 <= level <= 1:
            raise WorkupError(f"The level must be from 0 to 1 (0.95 for 95%), and is {level:g}.")
        goal, candidates = Goal(self.case, level=level), self._relevant(self.orderable)
        if exact := self._by_enumeration(candidates, goal):
            return exact
        if goal.met_by(self.sdp.low):
            return self.of(())
        futures = self._search_sample
        search = Search(futures, candidates)
        margin = 0 if futures.exact else _MARGIN * math.sqrt(level * (1 - level) / len(futures))
        panel = self._found(search.run(replace(goal, level=min(level + margin, 1))))
        for _ in range(_EXTENSIONS):
            if not goal.met_by(panel.esdp.high):
                panel = self._found(search.extend(panel.tests, level - panel.esdp.value + margin / 2))
        if not goal.met_by(panel.esdp.high) and can_prune(self._futures, candidates):
            # The search's sample misled it, so start from all the tests, which miss no future.
            pruned = self._found(Search(self._futures, candidates).prune(candidates, goal))
            return max(panel, pruned, key=lambda found: found.esdp.value)
        return panel

    def trimming(self, panel: Panel) -> Trimming:
        """A sample compares the panels on the same futures, but can miss a rare one that needs a test."""
        relevant = self._relevant(panel.tests)
        if not relevant:
            return Trimming(panel.tests, self.of(()))
        goal = Goal(self.case, level=self._futures.score(relevant).esdp)
        droppable = tuple(
            test for test in panel.tests if goal.met_by(self._futures.score(without(relevant, test)).esdp)
        )
        cheapest = self._by_enumeration(relevant, goal)
        return Trimming(
            droppable, cheapest or self._found(Search(self._futures, relevant).prune(relevant, goal))
        )

    def _by_enumeration(self, candidates: Tests, goal: Goal) -> Panel | None:
        if not candidates:
            return self.of(())
        esdps = every_panel(self._futures, candidates, goal)
        return self.of(goal.best(esdps)) if esdps else None

    def _found(self, tests: Tests) -> Panel:
        return replace(self.of(tests), searched=True)

    def _relevant(self, tests: Tests) -> Tests:
        """The tests with a bearing. The others add only their cost, so no search needs them."""
        bearing = () if self._preposterior.cannot_change else self._preposterior.relevant_tests
        return tuple(test for test in tests if test in bearing)

    def _checked(self, test: str) -> str:
        case = self.case
        if case.setup.test(test).name in self.orderable:
            return test
        reasons = (
            (case.setup.repairs, "it is a repair, and repairs are tried one at a time"),
            (case.resulted, "it already has a result"),
            (case.pending, "it is already ordered"),
            (case.unavailable | case.ruled_out, "it is unavailable"),
            (case.remaining, f"it waits for {', '.join(need.variable for need in case.waits_for(test))}"),
        )
        reason = next((text for tests, text in reasons if test in tests), "the SDP does not range over it")
        raise WorkupError(f"{test} cannot be in a panel: {reason}.")

    @cached_property
    def _preposterior(self) -> Preposterior:
        return Preposterior(self.current, self._limits)

    @cached_property
    def _futures(self) -> PanelFutures:
        return gather(self._preposterior, self.case.futures or DEFAULT_FUTURES, self.case.seed)

    @cached_property
    def _search_sample(self) -> PanelFutures:
        """The futures to search on. A sample is drawn apart from the one that gives the winner's figures.

        On the same sample, the winner would look better than it is.
        """
        most = self._limits.panel_search_futures
        if self._futures.exact and len(self._futures) <= 4 * most:
            return self._futures
        affordable = max(_SEARCH_ENTRIES // len(self.case.setup.losses.actions), most // 8)
        count = min(self.case.futures or DEFAULT_FUTURES, most, affordable)
        return sample(self._preposterior, count, self.case.seed, Stream.SEARCH)


def require_panels(case: Case) -> None:
    """Refuses a case with repairs in which no panel can be ordered."""
    setup = case.setup
    if case.fixed_by:
        label = setup.network[case.fixed_by].label
        raise WorkupError(f"“{label}” has fixed this case, so there is no panel to order.")
    if setup.repairs and not case.remaining:
        raise WorkupError(
            "A panel holds tests only, and this case has none to order. Repairs are tried one at a time."
        )


def reaches(panel: Panel, level: float) -> bool:
    return bool(stop_rules.reaches(panel.esdp.value, level))
