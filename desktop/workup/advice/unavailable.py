"""What the unavailable tests could have shown.

They leave the futures, so losing one can raise the SDP and end the testing although nothing was learned.
The case is therefore weighed a second time, as if they could be done. Under the stop rule `fixed` there is no
decision to settle, and what counts is the repairs that cannot be had.
"""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from workup.advice.decision import CurrentDecision
from workup.advice.intervals import Estimate
from workup.advice.out_of_reach import one_step_ahead
from workup.advice.planning.making import make_plan
from workup.advice.preposterior import Preposterior
from workup.advice.ranking import scored_tests
from workup.advice.sdp.compute import compute_sdp
from workup.advice.sdp.result import SdpResult
from workup.advice.stakes import RareCondition, contrary_stakes, rare_condition
from workup.advice.stop_rules import Beliefs, ProbabilityRule
from workup.advice.stopping import StopReason, stopping
from workup.casework.case import Case
from workup.inference.d_separation import d_connected_tests
from workup.model.arrays import Flags, Indices
from workup.model.errors import TooLarge
from workup.model.repairs import FIXED, RESULTS

_FINISHED = (StopReason.SETTLED, StopReason.THRESHOLD_CROSSED, StopReason.NOT_WORTH_IT)


@dataclass(frozen=True)
class UnavailableTests:
    tests: tuple[str, ...]
    """Those with a path to a target."""
    could_settle: tuple[str, ...] = ()
    """Those whose results could leave a middle zone, reach the `posterior` level or change the decision."""
    alone: bool = False
    """Whether each of them could by itself. If so, the likeliest to is first."""
    sdp: Estimate | None = None
    """Over the remaining and the unavailable tests. None where that is out of reach."""
    needed: bool = True
    """False if testing would be finished even if they could be done, and always where there are repairs."""
    rare_condition: RareCondition | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "tests": list(self.tests),
            "could_settle": list(self.could_settle),
            "alone": self.alone,
            "sdp": self.sdp and asdict(self.sdp),
            "needed": self.needed,
        }


def with_every_test(case: Case) -> Case:
    """The case with every test available, even one that was marked otherwise or whose `needs` have failed."""
    case = replace(case, unavailable=frozenset())
    if not case.ruled_out:
        return case
    tests = tuple(replace(t, needs=()) if t.name in case.ruled_out else t for t in case.setup.tests)
    return replace(case, setup=replace(case.setup, tests=tests))


def unavailable_with_bearing(case: Case) -> tuple[str, ...]:
    if case.fixed_by or not (case.unavailable or case.ruled_out):
        return ()
    setup, every = case.setup, with_every_test(case).remaining
    connected = d_connected_tests(setup.network, case.findings, setup.losses.targets, every, frozenset())
    lost = set(connected).difference(case.remaining)
    return tuple(name for name in every if name in lost)


def unavailable_repairs(current: CurrentDecision) -> dict[str, float]:
    """The repairs that cannot be had and might fix the case, each with that chance, the highest first."""
    case = current.case
    if case.fixed_by or not (names := [one for one in case.setup.repairs if unavailable_behind(case, one)]):
        return {}
    marginals = case.inference.marginals(names)
    chances = {name: float(marginals[name][RESULTS.index(FIXED)]) for name in names}
    return {name: chances[name] for name in sorted(names, key=lambda name: -chances[name]) if chances[name]}


def unavailable_behind(case: Case, name: str) -> str | None:
    """This step, if it is marked unavailable, or else one that it needs and that is."""
    needed = (unavailable_behind(case, need.variable) for need in case.waits_for(name))
    return name if name in case.unavailable else next(filter(None, needed), None)


def unavailable_tests(current: CurrentDecision, futures: int | None, seed: int) -> UnavailableTests | None:
    """None, at no cost, unless an unavailable test has a bearing."""
    if not (tests := unavailable_with_bearing(current.case)):
        return None
    found = UnavailableTests(tests, needed=not current.case.setup.repairs)
    try:
        preposterior = one_step_ahead(replace(current, case=with_every_test(current.case)))
        if not found.needed:
            return replace(found, sdp=compute_sdp(preposterior, futures, seed).sdp)
        if alone := _settling_alone(preposterior, tests):
            found = replace(found, could_settle=alone, alone=True)
        result = compute_sdp(preposterior, futures, seed)
        together = tests if _could_settle(preposterior, result) else ()
        found = replace(found, could_settle=alone or together, sdp=result.sdp)
        return _with_verdict(found, preposterior, result, futures, seed)
    except TooLarge:
        return found


def _with_verdict(
    found: UnavailableTests, preposterior: Preposterior, result: SdpResult, futures: int | None, seed: int
) -> UnavailableTests:
    stop = stopping(preposterior, result)
    if preposterior.objective.rule.optional and stop.reason is None:
        stop = stopping(preposterior, result, make_plan(preposterior, futures, seed).worth_it)
    if stop.reason not in _FINISHED or contrary_stakes(preposterior, stop, futures, seed):
        return found
    rare = rare_condition(preposterior.current, stop, scored_tests(preposterior, result))
    return replace(found, needed=False, rare_condition=rare)


def _settling_alone(preposterior: Preposterior, tests: tuple[str, ...]) -> tuple[str, ...]:
    if _short_of_level(preposterior):
        settles = preposterior.objective.rule.crossed(preposterior)
    else:
        settles = _settling(preposterior.current, preposterior.actions)
    weights = preposterior.probabilities * settles
    chances = {test: float(weights[preposterior.columns[test]].sum()) for test in tests}
    return tuple(sorted((test for test in tests if chances[test] > 0), key=lambda test: -chances[test]))


def _could_settle(preposterior: Preposterior, result: SdpResult) -> bool:
    """Whether any future of all tests together does."""
    if _short_of_level(preposterior):
        return result.final_posteriors.can_cross
    chances = result.p_final_decision
    return bool(chances[_settling(preposterior.current, np.arange(len(chances)))].any())


def _short_of_level(preposterior: Preposterior) -> bool:
    rule, now = preposterior.objective.rule, Beliefs(preposterior.case.setup, preposterior.current.belief)
    return isinstance(rule, ProbabilityRule) and not rule.crossed(now)


def _settling(current: CurrentDecision, actions: Indices) -> Flags:
    """From a middle zone, the outermost actions. Otherwise, every other action."""
    if current.undecided:
        return np.isin(actions, [0, len(current.expected_losses) - 1])
    return np.asarray(actions != current.action)
