"""What `assess` gives, for many cases at once. With few futures, nearly all of its time goes on preparing."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from workup.advice.assessment import Assessment
from workup.advice.criteria import PLAN, default_criterion
from workup.advice.decision import CurrentDecision, decisions, shown_variables
from workup.advice.intervals import Estimate
from workup.advice.limits import LIMITS, Limits
from workup.advice.method import Method
from workup.advice.objective import Objective, within
from workup.advice.sdp.result import FinalPosteriors
from workup.advice.stakes import rare_condition
from workup.advice.stop_rules import Beliefs, reaches
from workup.advice.stopping import Stopping, StopReason, reason_by_rule
from workup.advice.together.rankings import Rankings
from workup.advice.together.sums import FutureSums
from workup.cases.case import Case
from workup.inference.batched import BatchedElimination
from workup.inference.cancelling import checkpoint
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Indices, share
from workup.model.errors import TooLarge
from workup.model.findings import Finding, observed_states
from workup.model.setup import Setup

_FEWEST_CASES = 4
_ENTRIES_AT_ONCE = 1 << 20


class Assessor:
    """For new cases of one setup, which have nothing but ordinary results.

    Of the `tests`, its assessments hold only the top one, and none where testing can stop.
    """

    def __init__(self, setup: Setup, criterion: str | None = None, limits: Limits = LIMITS) -> None:
        self._setup, self._criterion, self._limits = setup, criterion or default_criterion(setup), limits
        self._tests = tuple(setup.tests_by_name)
        self._objective = Objective(Case(setup), self._tests)
        self._shown = shown_variables(setup)
        scopes = setup.losses.scopes
        self._scopes = [*scopes, *((name,) for name in self._shown if (name,) not in scopes)]
        self._solver = lru_cache(maxsize=16)(self._compiled)
        self._bears_last = cache(self._has_bearing_last)
        self._bearing: dict[frozenset[str], tuple[list[bool], float]] = {}
        # A price on mistakes calls for a plan; needs and earlier decisions, for checks case by case.
        self._applies = bool(self._tests) and not (
            criterion == PLAN
            or setup.loss_per_cost is not None
            or setup.prerequisites
            or any(variable.decision for variable in setup.network)
        )

    def assess(self, findings: Mapping[int, tuple[Finding, ...]]) -> Iterator[tuple[int, Assessment]]:
        """By their keys in `findings`. It leaves out what `assess` must plan, does as quickly, or refuses."""
        sizes, groups = self._setup.network.sizes, defaultdict(list)
        for place, entered in findings.items() if self._applies else ():
            case = Case(self._setup, entered)
            futures = math.prod(sizes[test] for test in case.remaining)
            if futures <= self._limits.case_futures and case.resulted.isdisjoint(self._setup.unobservable):
                # Variables that are not tests are summed out unless observed, so each set has its solver.
                groups[case.resulted.difference(self._tests)].append((place, case, futures))
        for others, members in groups.items():
            names = (*self._tests, *sorted(others))
            if len(members) >= _FEWEST_CASES and (solver := self._solver(names)):
                for part in self._parts(members, solver):
                    checkpoint()
                    found = self._together(list(part.values()), names, solver)
                    yield from ((place, one) for place, one in zip(part, found, strict=True) if one)

    def _compiled(self, names: tuple[str, ...]) -> BatchedElimination | None:
        try:
            return Case(self._setup).inference.over_futures(self._scopes, names)
        except TooLarge:
            return None

    def _parts(
        self, members: list[tuple[int, Case, int]], solver: BatchedElimination
    ) -> Iterator[dict[int, Case]]:
        sizes = self._setup.network.sizes
        rows = sum(math.prod(sizes[name] for name in scope) for scope in self._scopes)
        rows += len(self._setup.losses.actions)
        part, entries, outcomes = dict[int, Case](), 0, int(self._objective.sizes.sum())
        for place, case, futures in members:
            if futures * solver.ops <= self._limits.case_ops:
                part[place] = case
                entries += rows * (futures + outcomes) + futures * len(self._tests) // 8
            if entries >= _ENTRIES_AT_ONCE:
                yield part
                part, entries = {}, 0
        if part:
            yield part

    def _together(
        self, cases: list[Case], names: tuple[str, ...], solver: BatchedElimination
    ) -> Iterator[Assessment | None]:
        known = (observed_states(case.findings) for case in cases)
        states = np.array([[results.get(name, NOT_DONE) for name in names] for results in known])
        sums = FutureSums(self._setup, solver, self._scopes, states)
        if not sums.possible.all():
            rest = [case for case, possible in zip(cases, sums.possible, strict=True) if possible]
            found = self._together(rest, names, solver)
            yield from (next(found) if possible else None for possible in sums.possible)
            return
        states = states[:, : len(self._tests)]
        shown = {name: sums.posteriors[name,] for name in self._shown}
        currents = decisions(cases, sums.belief_now[..., 0], shown)
        now = _Now(self._setup, self._objective, sums, np.array([current.action for current in currents]))
        relevant = [self._relevant(case, names) for case in cases]
        bearing = np.array([flags for flags, _ in relevant])
        rankings = Rankings(self._objective, states, sums, currents, bearing, self._criterion)
        figures = zip(
            currents,
            now.sdp.tolist(),
            sums.p_final_decision[..., 0].T.tolist(),
            self._stoppings(currents, now, [cost for _, cost in relevant]),
            self._final_posteriors(currents, sums, now.future_crosses),
            strict=True,
        )
        for index, (current, sdp, beta, stopping, finals) in enumerate(figures):
            all_fit = within(current.case.spent + stopping.remaining_cost, self._setup.stop.budget)
            if not (stopping.reason or all_fit):
                yield None  # only a plan can tell whether the budget allows a way to settle it
                continue
            shares = dict(zip(self._setup.losses.actions, beta, strict=True))
            yield Assessment(
                current=current,
                sdp=Estimate.exactly(sdp),
                final_decisions=shares | {current.decision: sdp},
                stopping=stopping,
                tests=() if stopping.reason else tuple(islice(rankings.tests(index, sdp), 1)),
                criterion=self._criterion,
                seed=current.case.seed,
                method=Method.ENUMERATED,
                futures=len(finals.weights),
                final_posteriors=finals,
                finished=True,
                futures_asked=None,
                rare_condition=rare_condition(current, stopping, rankings.tests(index, sdp)),
            )

    def _relevant(self, case: Case, names: tuple[str, ...]) -> tuple[list[bool], float]:
        """Which tests have a bearing, and their cost. Neither depends on what the results are."""
        if case.resulted not in self._bearing:
            sure = all(self._bears_last(test, names) for test in case.remaining)
            tests = case.remaining if sure else case.relevant_tests()
            self._bearing[case.resulted] = [test in tests for test in self._tests], case.cost(*tests)
        return self._bearing[case.resulted]

    def _has_bearing_last(self, test: str, names: tuple[str, ...]) -> bool:
        """Once all other `names` have results. Then it has with fewer too, as they block fewer paths."""
        return test in Case(self._setup).relevant_tests(done=set(names) - {test})

    def _stoppings(
        self, currents: list[CurrentDecision], now: "_Now", costs: list[float]
    ) -> Iterator[Stopping]:
        rule, level = self._objective.rule, self._setup.stop.posterior
        past = None if level is None else reaches(now.leading, level)
        columns = rule.crossed(now), rule.holds(now), past, now.joint_voi
        for current, cost, crossed, holds, is_past, joint_voi in zip(
            currents,
            costs,
            *(np.broadcast_to(np.asarray(one), len(currents)).tolist() for one in columns),
            strict=True,
        ):
            reason = reason_by_rule(rule, current, crossed, holds)
            yield Stopping(
                reason=reason if current.case.remaining else StopReason.NO_TESTS_LEFT,
                posterior_past_level=is_past,
                joint_voi=joint_voi,
                remaining_cost=cost,
                voi_below_cost=None,
                pending=(),
            )

    def _final_posteriors(
        self, currents: list[CurrentDecision], sums: FutureSums, crosses: Flags
    ) -> Iterator[FinalPosteriors]:
        probabilities = sums.query_probability(
            [one.query_condition for one in currents], sums.finals.beliefs, sums.counts
        )
        for start, count, can in zip(
            sums.starts.tolist(), sums.counts.tolist(), crosses.tolist(), strict=True
        ):
            futures = slice(start, start + count)
            yield FinalPosteriors(
                probabilities[futures], sums.finals.actions[futures], sums.weights[futures], True, can
            )


class _Now(Beliefs):
    """The cases as a stop rule sees them."""

    def __init__(self, setup: Setup, objective: Objective, sums: FutureSums, actions: Indices) -> None:
        super().__init__(setup, sums.belief_now[..., 0])
        beta, rule, finals = sums.p_final_decision[..., 0], objective.rule, sums.finals
        same = actions == np.arange(len(beta))[:, None]
        self.sdp = share((beta * same).sum(axis=0), (beta * ~same).sum(axis=0))
        regrets = sums.per_case((finals.expected_losses - finals.expected_loss) * sums.weights)
        self.joint_voi = regrets[actions, np.arange(len(actions))]
        self.future_crosses = np.logical_or.reduceat(rule.crossed(finals) & (sums.weights > 0), sums.starts)
        after = rule.crossed(sums) & (sums.probabilities > 0)
        self.can_cross = self.future_crosses | after.any(axis=1)
