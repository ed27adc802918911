"""The order of the tests in many cases. A `ScoredTest` is made only when it is asked for."""

from collections.abc import Iterator, Sequence

import numpy as np

from workup.advice.criteria import CRITERIA, TIE_BREAK
from workup.advice.decision import CurrentDecision
from workup.advice.objective import Objective
from workup.advice.ranking import ScoredTest, chances, order_by_rate, outcome_rows, scored_test, usable_first
from workup.advice.together.sums import FutureSums
from workup.model.arrays import Flags, Indices


class Rankings:
    def __init__(
        self,
        objective: Objective,
        states: Indices,
        sums: FutureSums,
        currents: Sequence[CurrentDecision],
        bearing: Flags,
        criterion: str,
    ) -> None:
        """`objective`, `states` and `bearing` cover all the setup's tests. All count as affordable."""
        self._currents, self._bearing, self._actions = currents, bearing, sums.actions
        self._edges = [0, *np.cumsum(sums.sizes).tolist()]
        self._costs = objective.costs(states)
        gains = {name: one.gains(sums, sums) * sums.remaining for name, one in CRITERIA.items()}
        self._gains = np.stack(list(gains.values()), axis=-1)
        order = order_by_rate(gains[criterion], gains[TIE_BREAK], objective.burdens(states))
        ask_first = np.broadcast_to(objective.ask_first, states.shape)
        self._order = usable_first(order, sums.remaining, bearing, np.ones_like(bearing), ask_first)
        self._chances = chances(sums, sums.sizes)
        self._after = sums.query_probability([one.query_condition for one in currents], sums.beliefs, 1)

    def tests(self, case: int, sdp: float) -> Iterator[ScoredTest]:
        """The remaining tests of one case, best first."""
        current = self._currents[case]
        outcomes = outcome_rows(self._chances[case], self._after[case], self._actions[case])
        for index in self._order[case, : len(current.case.remaining)].tolist():
            yield scored_test(
                current,
                current.case.setup.tests[index].name,
                dict(zip(CRITERIA, self._gains[case, index].tolist(), strict=True)),
                sdp,
                outcomes[self._edges[index] : self._edges[index + 1]],
                cost=self._costs.item(case, index),
                has_bearing=self._bearing.item(case, index),
                affordable=True,
            )
