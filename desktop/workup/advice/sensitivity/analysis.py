"""The sensitivity of one case's advice to every figure of its model."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision
from workup.advice.next_step import planned_step
from workup.advice.planning.plan import Plan
from workup.advice.sensitivity.entries import TableChanges, table_changes
from workup.advice.sensitivity.figures import OF_THE_STEP, TABLE_ENTRIES, Figure, FigureKind, by_plausibility
from workup.advice.sensitivity.prices import can_search, has_prices_to_move, price_figures
from workup.advice.sensitivity.tables import entry_figures, ratio_figures
from workup.advice.sensitivity.values import rule_figures
from workup.model.errors import TooLarge
from workup.model.network import Network

MOST_LISTED = 1_000_000
"""Their JSON takes 130 MB."""


@dataclass(frozen=True, eq=False)
class Sensitivity:
    current: CurrentDecision
    tables: Mapping[str, TableChanges]
    figures: tuple[Figure, ...]
    """The probabilities and likelihood ratios that could change the decision, most plausibly first."""
    values: tuple[Figure, ...]
    """The thresholds, losses and prices that could change the advice, nearest first."""
    next_step: tuple[str, ...] = ()
    """What the prices among `values` would change: the next test, round or repair. Empty for stopping."""
    prices_searched: bool | None = None
    """False where the plan is too large to make again at other prices. None where no price bears on it."""
    plan: Plan | None = None
    """That of `next_step`."""
    step_is_advised: bool = True
    """False where another criterion ranks the tests, and puts another step first than the plan does."""

    @property
    def next_test(self) -> str | None:
        return next(iter(self.next_step), None)

    @property
    def any_entry_changes_it(self) -> bool:
        return any(np.isfinite(side.at).any() for table in self.tables.values() for side in table)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `workup sensitivity`."""
        return {"decision": self.current.decision, "parameters": dict(self._parameters())} | self.listed()

    def listed(self, most: int | None = None) -> dict[str, Any]:
        return {
            "figures": list(map(self._figure, self.figures[:most])),
            "values": list(map(self._figure, self.values[:most])),
        }

    def _parameters(self) -> Iterator[tuple[str, dict[str, float | None]]]:
        network = self.current.case.setup.network
        if (entries := sum(variable.cpt.size for variable in network)) > MOST_LISTED:
            raise TooLarge(
                f"The model has {entries:,} table entries, and the limit for listing them all is "
                f"{MOST_LISTED:,}. The summary (without --json) gives those nearest to changing the decision."
            )
        for variable in network:
            if variable.decision:
                continue
            sides = self.tables.get(variable.name)
            ends = [side.at for side in sides] if sides else [np.full(variable.cpt.shape, np.nan)] * 2
            below, above = ([None if math.isnan(x) else x for x in end.ravel().tolist()] for end in ends)
            for i, place in enumerate(product(*map(range, variable.cpt.shape))):
                figures = {
                    "value": variable.cpt.item(i),
                    "changes_below": below[i],
                    "changes_above": above[i],
                }
                yield entry_key(network, variable.name, place), figures

    def _figure(self, figure: Figure) -> dict[str, Any]:
        below, above = figure.below, figure.above
        rounds = {
            "round_below": below and list(figure.round_below),
            "round_above": above and list(figure.round_above),
        }
        return {
            "kind": figure.kind.value,
            "name": self._key(figure),
            "value": figure.value,
            "changes_below": below and below.at,
            "changes_above": above and above.at,
            "then_below": below and below.to,
            "then_above": above and above.to,
            "interval": figure.interval and list(figure.interval),
            "chance": figure.chance,
            "exact": figure.exact,
            **(rounds if figure.kind in OF_THE_STEP and self.current.case.setup.prices_waiting else {}),
        }

    def _key(self, figure: Figure) -> str:
        setup = self.current.case.setup
        if figure.kind in TABLE_ENTRIES:
            return entry_key(setup.network, figure.name, figure.place)
        return _given(setup.network, figure.name, self.axes(figure), figure.place)

    def axes(self, figure: Figure) -> tuple[str, ...]:
        """The variables whose states the `place` of a loss or utility gives."""
        setup = self.current.case.setup
        if figure.kind is FigureKind.UTILITY:
            return next(one.parents for one in setup.network.utilities if one.name == figure.name)
        return setup.losses.targets if figure.kind is FigureKind.LOSS else ()


def entry_key(network: Network, name: str, place: tuple[int, ...]) -> str:
    """As in "T=+ | D=yes, Age=old"."""
    variable = network[name]
    return _given(network, f"{name}={variable.states[place[-1]]}", variable.parents, place[:-1])


def _given(network: Network, head: str, names: tuple[str, ...], states: tuple[int, ...]) -> str:
    given = ", ".join(f"{name}={network[name].states[i]}" for name, i in zip(names, states, strict=True))
    return f"{head} | {given}" if given else head


def analyse(current: CurrentDecision, assessment: Assessment | None = None) -> Sensitivity:
    """The assessment is needed only for the prices: see `has_prices_to_move`."""
    tables = table_changes(current)
    prices = list(price_figures(assessment)) if assessment else []
    found = Sensitivity(
        current,
        tables,
        by_plausibility([*entry_figures(current, tables), *ratio_figures(current)]),
        by_plausibility([*rule_figures(current), *prices]),
    )
    if not (assessment and assessment.plan and has_prices_to_move(current.case.setup)):
        return found
    step = planned_step(current.case, assessment.plan)
    advised = assessment.order_now in ((), step)
    return replace(
        found,
        next_step=step,
        plan=assessment.plan.completed(),
        prices_searched=can_search(assessment),
        step_is_advised=advised,
    )
