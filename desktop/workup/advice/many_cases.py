"""What `assess` gives, for many cases of one setup in one vectorised pass.

With few futures, `assess` spends nearly all of its time preparing the elimination. Here that is done once.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from workup.advice.assessment import Assessment
from workup.advice.criteria import CRITERIA, PLAN, TIE_BREAK, default_criterion
from workup.advice.decision import CurrentDecision, decisions, shown_variables
from workup.advice.futures import instantiations
from workup.advice.intervals import Estimate
from workup.advice.limits import LIMITS, Limits
from workup.advice.method import Method
from workup.advice.objective import Objective, within
from workup.advice.ranking import ScoredTest, chances, order_by_rate, outcome_rows, scored_test, usable_first
from workup.advice.sdp.result import FinalPosteriors
from workup.advice.stakes import rare_condition
from workup.advice.stop_rules import Beliefs, reaches
from workup.advice.stopping import Stopping, StopReason, reason_by_rule
from workup.casework.case import Case
from workup.inference.cancelling import checkpoint
from workup.inference.engine import FutureSolver
from workup.inference.factors import Scope
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices, divided, share
from workup.model.conditions import Condition
from workup.model.errors import TooLarge
from workup.model.findings import Finding, observed_states
from workup.model.setup import Setup

_FEW_COMBINATIONS = 64
_KEPT_COMBINATIONS = 512

_ones = lru_cache(maxsize=256)(np.ones)

_FEWEST_CASES = 4
_ENTRIES_AT_ONCE = 1 << 20


class _FutureSums(Beliefs):
    """Sums over every future of many cases, which one compiled elimination solves at once.

    It serves as a `Lookahead` and its `FinalDecisions`, with an axis for the cases before that of the
    outcomes. Outcomes cover all the setup's tests. Those of a test that is done have probability 0.
    """

    def __init__(self, setup: Setup, solver: FutureSolver, scopes: Sequence[Scope], states: Indices) -> None:
        """`states` holds each case's results, shaped (cases, the solver's tests).

        The setup's tests come first, and only they may be `NOT_DONE`. `scopes` are the solver's, and begin
        with those of the loss.
        """
        losses = setup.losses
        self.sizes = np.array([setup.network.sizes[test.name] for test in setup.tests], dtype=np.intp)
        self.remaining: Flags = states[:, : len(self.sizes)] == NOT_DONE
        self.first_outcomes = np.cumsum(self.sizes) - self.sizes
        self.counts = np.where(self.remaining, self.sizes, 1).prod(axis=1)
        """The number of each case's futures. They lie end to end, from `starts`."""
        self.starts = np.cumsum(self.counts) - self.counts
        joints, logs = solver.solve(self._results(states, setup))
        highest = np.maximum.reduceat(logs, self.starts)
        self.possible: Flags = highest > -np.inf
        """Whether each case's findings are possible. All figures of the other cases are 0."""
        weights = np.exp(logs - np.where(self.possible, highest, 0).repeat(self.counts))
        self.weights: Floats = weights / np.maximum(self.per_case(weights), 1).repeat(self.counts)
        entries = losses.matrix.shape[1]
        self.finals = Beliefs(setup, joints[:entries])
        ends = np.cumsum([math.prod(setup.network.sizes[name] for name in scope) for scope in scopes])
        parts = np.split(self.per_case(joints * self.weights), ends[:-1])
        # Normalised again, so that what is certain is exactly 1.
        parts = [part / np.where(self.possible, part.sum(axis=0), 1) for part in parts]
        self.posteriors = dict(zip(scopes, parts, strict=True))
        """Shaped (entries, cases)."""
        self.belief_now = np.vstack(parts)[:entries, :, None]
        decided = self.finals.actions == np.arange(len(losses.actions))[:, None]
        masses = np.vstack([self.finals.beliefs, decided]) * self.weights
        self.p_final_decision = self.per_case(masses[entries:])[..., None]
        joint, self.p_decision_and_result = np.split(self._by_outcome(masses), [entries])
        self.probabilities: Floats = joint[: losses.terms[0].table[0].size].sum(axis=0)
        super().__init__(setup, divided(joint, self.probabilities))

    def query_probability(
        self, conditions: list[Condition], beliefs: Floats, counts: Indices | int
    ) -> Floats:
        """The probability of each case's own condition. A case has `counts` columns of `beliefs`."""
        if len(distinct := set(conditions)) == 1:
            return self.setup.probability(conditions[0], beliefs)
        probabilities = np.empty(beliefs.shape[1:])
        for condition in distinct:
            chosen = np.repeat([one == condition for one in conditions], counts)
            probabilities[chosen] = self.setup.probability(condition, beliefs[:, chosen])
        return probabilities

    def per_case(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts, axis=-1)

    def per_test(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.first_outcomes, axis=-1)

    def _cases(self) -> Iterator[tuple[int, slice, tuple[int, ...]]]:
        """Each case with tests left: its index, its slice of the futures, and those tests' sizes."""
        shapes = (self.sizes * self.remaining).tolist()
        for case, (start, count) in enumerate(zip(self.starts.tolist(), self.counts.tolist(), strict=True)):
            if shape := tuple(filter(None, shapes[case])):
                yield case, slice(start, start + count), shape

    def _results(self, states: Indices, setup: Setup) -> Indices:
        small = np.min_scalar_type(max(setup.network.sizes.values()))
        results = np.maximum(states, 0).T.astype(small).repeat(self.counts, axis=1)
        of_tests = results[: len(self.sizes)]
        for case, futures, shape in self._cases():
            of_tests[self.remaining[case], futures] = _combinations(shape)
        return results

    def _by_outcome(self, masses: Floats) -> Floats:
        """From (rows, futures) to (rows, cases, outcomes)."""
        open_outcomes = self.remaining.repeat(self.sizes, axis=1)
        parts = [
            part for _, futures, shape in self._cases() for part in _marginals(masses[:, futures], shape)
        ]
        sums = np.zeros((len(masses), *open_outcomes.shape))
        sums[:, open_outcomes] = np.hstack([masses[:, :0], *parts])
        return sums


class _Rankings:
    """The order of the tests in many cases. A `ScoredTest` is made only when it is asked for."""

    def __init__(
        self,
        objective: Objective,
        states: Indices,
        sums: _FutureSums,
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


class _Now(Beliefs):
    """The cases as a stop rule sees them."""

    def __init__(self, setup: Setup, objective: Objective, sums: _FutureSums, actions: Indices) -> None:
        super().__init__(setup, sums.belief_now[..., 0])
        beta, rule, finals = sums.p_final_decision[..., 0], objective.rule, sums.finals
        same = actions == np.arange(len(beta))[:, None]
        self.sdp = share((beta * same).sum(axis=0), (beta * ~same).sum(axis=0))
        regrets = sums.per_case((finals.expected_losses - finals.expected_loss) * sums.weights)
        self.joint_voi = regrets[actions, np.arange(len(actions))]
        self.future_crosses = np.logical_or.reduceat(rule.crossed(finals) & (sums.weights > 0), sums.starts)
        after = rule.crossed(sums) & (sums.probabilities > 0)
        self.can_cross = self.future_crosses | after.any(axis=1)


class Assessor:
    """Assesses many new cases of one setup, which have nothing but ordinary results.

    An assessment's `tests` hold only the top test, and none where testing can stop.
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
        # Repairs or a price on mistakes call for a plan; needs and earlier decisions, for checks one by one.
        self._applies = bool(self._tests) and not (
            self._criterion == PLAN
            or setup.repairs
            or setup.loss_per_cost is not None
            or setup.prerequisites
            or any(variable.decision for variable in setup.network)
        )

    def assess(self, findings: Mapping[int, tuple[Finding, ...]]) -> Iterator[tuple[int, Assessment]]:
        """Yields assessments, each with its case's key in `findings`.

        It skips a case that needs a plan, is impossible, or is as quick to assess alone. The caller must pass
        those to the function `assess`.
        """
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
                for part in self._batches(members, solver):
                    checkpoint()
                    found = self._assess_batch(list(part.values()), names, solver)
                    yield from ((place, one) for place, one in zip(part, found, strict=True) if one)

    def _compiled(self, names: tuple[str, ...]) -> FutureSolver | None:
        try:
            return Case(self._setup).inference.over_futures(self._scopes, names)
        except TooLarge:
            return None

    def _batches(
        self, members: list[tuple[int, Case, int]], solver: FutureSolver
    ) -> Iterator[dict[int, Case]]:
        """Splits the cases into batches that fit in memory, and leaves out those with too much work."""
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

    def _assess_batch(
        self, cases: list[Case], names: tuple[str, ...], solver: FutureSolver
    ) -> Iterator[Assessment | None]:
        known = (observed_states(case.findings) for case in cases)
        states = np.array([[results.get(name, NOT_DONE) for name in names] for results in known])
        sums = _FutureSums(self._setup, solver, self._scopes, states)
        if not sums.possible.all():
            rest = [case for case, possible in zip(cases, sums.possible, strict=True) if possible]
            found = self._assess_batch(rest, names, solver)
            yield from (next(found) if possible else None for possible in sums.possible)
            return
        states = states[:, : len(self._tests)]
        shown = {name: sums.posteriors[name,] for name in self._shown}
        currents = decisions(cases, sums.belief_now[..., 0], shown)
        now = _Now(self._setup, self._objective, sums, np.array([current.action for current in currents]))
        relevant = [self._relevant(case, names) for case in cases]
        bearing = np.array([flags for flags, _ in relevant])
        rankings = _Rankings(self._objective, states, sums, currents, bearing, self._criterion)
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
        """Whether the test has a bearing even when all the other `names` have results.

        If so it has one in every case, because fewer results block fewer paths.
        """
        return test in Case(self._setup).relevant_tests(done=set(names) - {test})

    def _stoppings(
        self, currents: list[CurrentDecision], now: _Now, costs: list[float]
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
        self, currents: list[CurrentDecision], sums: _FutureSums, crosses: Flags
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


def _marginals(masses: Floats, shape: tuple[int, ...]) -> list[Floats]:
    """Each row summed by each test's result. Many tests are halved, so that the indicators stay small."""
    if masses.shape[1] <= _FEW_COMBINATIONS:
        return [masses @ _indicators(shape)]
    if len(shape) == 1:
        return [masses]
    first, second = shape[: len(shape) // 2], shape[len(shape) // 2 :]
    table = masses.reshape(len(masses), math.prod(first), -1)
    # Products with ones are much faster than `sum` along a short axis.
    return [
        *_marginals(table @ _ones(table.shape[2]), first),
        *_marginals(_ones(table.shape[1]) @ table, second),
    ]


def _combinations(shape: tuple[int, ...]) -> Indices:
    """Every combination of results, shaped (tests, combinations). Large ones join two cached halves."""
    if len(shape) == 1 or math.prod(shape) <= _KEPT_COMBINATIONS:
        return _few_combinations(shape)
    first, second = _combinations(shape[: len(shape) // 2]), _combinations(shape[len(shape) // 2 :])
    return np.vstack([first.repeat(second.shape[1], axis=1), np.tile(second, first.shape[1])])


@lru_cache(maxsize=1024)
def _few_combinations(shape: tuple[int, ...]) -> Indices:
    return instantiations([np.arange(size) for size in shape], 0, math.prod(shape))


@lru_cache(maxsize=1024)
def _indicators(shape: tuple[int, ...]) -> Floats:
    """1 where a combination of results includes an outcome, shaped (combinations, outcomes)."""
    return np.hstack([np.eye(size)[row] for size, row in zip(shape, _combinations(shape), strict=True)])
