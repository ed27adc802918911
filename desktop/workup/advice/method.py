"""The one choice between enumerating and sampling futures, made from shapes and `Limits` before any work."""

import math
from collections.abc import Iterable
from enum import Enum, StrEnum, auto

import numpy as np

from workup.advice.futures import Futures, SupportCollector, enumerate_futures, sample_futures, solve_distinct
from workup.advice.preposterior import Preposterior
from workup.casework.case import DEFAULT_FUTURES
from workup.inference.d_separation import independent_blocks
from workup.model.errors import TooLarge

_PROBE = 1000
_LARGE_TABLE = 2000
_ROUNDS_OF_FEW_TESTS = 3
"""Eight tests of six results each have this many times more states in rounds than one at a time."""
TOO_WIDE = "The network is too wide to follow the futures of this many tests."
_FEWER_TESTS = "Letting the SDP range over fewer tests would help."

Blocks = list[tuple[str, ...]]


class Method(StrEnum):
    ENUMERATED = "enumerated"
    MEET_IN_THE_MIDDLE = "meet-in-the-middle"
    SAMPLED = "sampled"


class PlanMethod(Enum):
    DYNAMIC_PROGRAMMING = auto()
    EXACT_ROLLOUT = auto()
    SAMPLED_ROLLOUT = auto()


def all_futures(preposterior: Preposterior) -> Iterable[Futures] | None:
    """Every possible future with its probability, in batches that are solved on demand. None if too many."""
    if support := _small_support(preposterior):
        return [support]
    return enumerate_futures(preposterior) if _can_enumerate(preposterior) else None


def sdp_method(preposterior: Preposterior) -> tuple[Method, Iterable[Futures] | None]:
    """How to work out the SDP, and the futures if they are to be enumerated."""
    if preposterior.future_count > preposterior.limits.quick_futures:
        if support := _small_support(preposterior):
            return Method.ENUMERATED, [support]
        if partition_blocks(preposterior):
            return Method.MEET_IN_THE_MIDDLE, None
    if _can_enumerate(preposterior):
        return Method.ENUMERATED, enumerate_futures(preposterior)
    return Method.SAMPLED, None


def check_reach(preposterior: Preposterior) -> None:
    """Raises `TooLarge` if working out the SDP would, but without doing that work."""
    if sdp_method(preposterior)[0] is not Method.ENUMERATED:
        sample_size(preposterior, DEFAULT_FUTURES)


def futures_for_plan(preposterior: Preposterior, count: int, rng: np.random.Generator) -> Futures:
    """All futures if a plan can be made on them, and otherwise a sample of about `count`."""
    limit = preposterior.limits.rollout_ops
    if whole := listed_futures(preposterior):
        return whole
    sample = _scenario_sample(preposterior, max(count, preposterior.limits.fewest_futures), rng)
    if sample is None:
        raise TooLarge(f"The network is too wide to plan ahead. {_FEWER_TESTS}")
    if sample.exact and rollout_ops(preposterior, len(sample)) > 16 * limit:
        # Roll-outs on all futures would take too long, but those on a sample stop at rare branches.
        return sample_futures(preposterior, min(count, _scenarios_held(preposterior)), rng)
    return sample


def listed_futures(preposterior: Preposterior) -> Futures | None:
    """All futures, if they can be listed and a plan on them is optimal or quick."""
    if _sure_to_be_too_many(preposterior):
        return None
    whole = _held(preposterior) if _may_plan_on_all(preposterior) else _small_support(preposterior)
    if not whole or partial_results(preposterior, whole):
        return whole
    ops, limits = rollout_ops(preposterior, len(whole)), preposterior.limits
    # A fault matrix leaves few diagnoses in most nodes, so it is planned exactly wherever it is so simulated.
    star = preposterior.star if is_large_table(preposterior) and preposterior.losses.zero_one else None
    sparse = star is not None and len(whole) <= len(star.posterior)
    return whole if ops <= (limits.simulation_ops if sparse else limits.rollout_ops) else None


def _sure_to_be_too_many(preposterior: Preposterior) -> bool:
    """Whether the futures are known to be too many without listing them.

    Without zeros every combination of results occurs, so the futures need no listing to be counted.
    """
    tests, count = (
        [preposterior.network[name] for name in preposterior.relevant_tests],
        preposterior.future_count,
    )
    if any(test.has_zeros or len(test.states) < 2 for test in tests):
        return False
    quick = rollout_ops(preposterior, count) <= preposterior.limits.rollout_ops
    return not quick and not _programme_states(preposterior, [len(test.states) for test in tests], count)


def is_large_table(preposterior: Preposterior) -> bool:
    """Whether it takes long to hold every diagnosis's chance after every result, in each node of a tree."""
    entries = len(preposterior.relevant_tests) * len(preposterior.current.belief)
    return entries > _LARGE_TABLE and preposterior.setup.has_many_diagnoses


def pilot_sample(preposterior: Preposterior, rng: np.random.Generator) -> Futures | None:
    """A small sample of futures. None where a plan could use all futures, or the network is too wide."""
    if _may_plan_on_all(preposterior):
        return None
    sample = _scenario_sample(preposterior, preposterior.limits.pilot_futures, rng)
    return sample if sample and not sample.exact else None


def _may_plan_on_all(preposterior: Preposterior) -> bool:
    # Zeros in the CPTs may leave far fewer futures than there are combinations of results.
    limits = preposterior.limits
    few_tests = len(preposterior.relevant_tests) <= limits.most_tests
    return few_tests or rollout_ops(preposterior, preposterior.future_count) <= limits.rollout_ops


def plan_method(preposterior: Preposterior, futures: Futures, rounds: bool = False) -> PlanMethod:
    if not futures.exact:
        return PlanMethod.SAMPLED_ROLLOUT
    fits = partial_results(preposterior, futures, rounds)
    return PlanMethod.DYNAMIC_PROGRAMMING if fits else PlanMethod.EXACT_ROLLOUT


def futures_for_simulation(preposterior: Preposterior) -> Futures | None:
    """All futures, if policies can be followed on all of them. None means that cases must be sampled."""
    case = preposterior.case
    found = _held(preposterior) or _scenario_sample(
        preposterior, case.futures or DEFAULT_FUTURES, np.random.default_rng(case.seed)
    )
    fits = (
        found and found.exact and rollout_ops(preposterior, len(found)) <= preposterior.limits.simulation_ops
    )
    return found if fits else None


def futures_for_frontier(preposterior: Preposterior, rng: np.random.Generator) -> Futures:
    """Like `futures_for_plan`, but any sample is smaller, since a frontier makes several plans."""
    limits = preposterior.limits
    count = min(DEFAULT_FUTURES, int(limits.frontier_ops // preposterior.solver.ops))
    if count < limits.fewest_futures:
        raise TooLarge
    if rollout_ops(preposterior, preposterior.future_count) <= limits.rollout_ops:
        return futures_for_plan(preposterior, count, rng)
    return sample_futures(preposterior, max(2, min(count, _scenarios_held(preposterior) // 4)), rng)


def sample_size(preposterior: Preposterior, wanted: int) -> int:
    limits, solver = preposterior.limits, preposterior.solver
    affordable = int(limits.sampling_ops // solver.ops_each(limits.shared_futures))
    if affordable < limits.fewest_futures:
        raise TooLarge(f"{TOO_WIDE} {_FEWER_TESTS}")
    return min(wanted, affordable)


def rollout_ops(preposterior: Preposterior, futures: int) -> int:
    return futures * len(preposterior.relevant_tests) * (len(preposterior.current.belief) + 2)


def partial_results(preposterior: Preposterior, futures: Futures, rounds: bool = False) -> int | None:
    """How many states the dynamic programme has on these futures, in `rounds` or not. None if too many."""
    varying = futures.results[futures.varying | preposterior.objective.required]
    if len(varying) > preposterior.limits.most_tests:
        return None
    sizes = [int(np.count_nonzero(np.bincount(results))) for results in varying]
    return _programme_states(preposterior, sizes, len(futures), rounds)


def _programme_states(
    preposterior: Preposterior, sizes: list[int], futures: int, rounds: bool = False
) -> int | None:
    """`partial_results`, from the number of results that each test can show."""
    if len(sizes) > (limits := preposterior.limits).most_tests:
        return None
    states = math.prod(size + 1 for size in sizes)
    few = are_few(preposterior, len(sizes)) and states <= limits.partial_results_of_few_tests
    if rounds:
        # Each test can also be ordered and not yet read.
        states = math.prod(size + 2 for size in sizes)
        few &= states <= _ROUNDS_OF_FEW_TESTS * limits.partial_results_of_few_tests
    # A state takes a fraction of the time of a roll-out's op.
    beats_rollout = states <= rollout_ops(preposterior, futures) <= limits.rollout_ops
    most = max(limits.partial_results, limits.partial_results_of_few_tests * beats_rollout)
    fits = states <= most and states * len(preposterior.losses.actions) <= limits.action_states
    return states if few or fits else None


def are_few(preposterior: Preposterior, tests: int) -> bool:
    """Whether a plan over this many tests is to be optimal."""
    limits = preposterior.limits
    return tests <= (limits.few_steps if preposterior.setup.repairs else limits.few_tests)


def partition_blocks(preposterior: Preposterior) -> tuple[Blocks, Blocks] | None:
    """Two halves of about equal size for a meet in the middle, or None if that does not apply."""
    target, sizes, limits = preposterior.losses.sole_target, preposterior.network.sizes, preposterior.limits
    if target is None or sizes[target] != 2:
        return None
    counts = {block: math.prod(sizes[test] for test in block) for block in _blocks(preposterior, target)}
    halves: tuple[Blocks, Blocks] = ([], [])
    totals = [1, 1]
    for block in sorted(counts, key=counts.__getitem__, reverse=True):
        smaller = totals.index(min(totals))
        halves[smaller].append(block)
        totals[smaller] *= counts[block]
        if totals[smaller] > limits.half_futures:
            return None
    solved = sum(count for block, count in counts.items() if len(block) > 1)
    return halves if all(halves) and solved * preposterior.solver.ops <= limits.enumeration_ops else None


def _blocks(preposterior: Preposterior, target: str) -> Blocks:
    findings = preposterior.case.findings
    return independent_blocks(preposterior.network, findings, target, preposterior.relevant_tests)


def _can_enumerate(preposterior: Preposterior) -> bool:
    count, limits = preposterior.future_count, preposterior.limits
    return count <= limits.futures and count * preposterior.solver.ops <= limits.enumeration_ops


def _held(preposterior: Preposterior) -> Futures | None:
    """All futures as one batch, if they fit in memory."""
    if support := _small_support(preposterior):
        return support
    fits = preposterior.future_count * len(preposterior.current.belief) <= preposterior.limits.held_entries
    return Futures.joined(enumerate_futures(preposterior)) if fits and _can_enumerate(preposterior) else None


def _scenario_sample(preposterior: Preposterior, count: int, rng: np.random.Generator) -> Futures | None:
    """A sample for a plan, or None if too few futures are affordable.

    If the sample turns out to hold every future, those are returned with their exact probabilities.
    """
    limits = preposterior.limits
    affordable = min(int(limits.scenario_ops // preposterior.solver.ops), _scenarios_held(preposterior))
    if affordable < limits.fewest_futures:
        return None
    sample = sample_futures(preposterior, min(count, affordable), rng)
    return SupportCollector(preposterior).add(sample) or sample


def _scenarios_held(preposterior: Preposterior) -> int:
    width = len(preposterior.relevant_tests) + len(preposterior.current.belief)
    return preposterior.limits.scenario_entries // width


def _small_support(preposterior: Preposterior) -> Futures | None:
    """All possible futures, if zeros in the CPTs leave only a few.

    A star lists them. Elsewhere a small sample may find them all.
    """
    limits, tests, target = preposterior.limits, preposterior.relevant_tests, preposterior.losses.sole_target
    if preposterior.future_count <= limits.quick_futures:
        return None
    if star := preposterior.star:
        results = star.possible_futures(
            min(limits.quick_futures, limits.scenario_entries // len(star.posterior))
        )
        return None if results is None else solve_distinct(preposterior, results)
    if sum(preposterior.network[test].has_zeros for test in tests) < 0.9 * len(tests):
        return None
    if preposterior.solver.ops * _PROBE > limits.batch_ops:
        return None
    if target is not None:
        # Given the target's likeliest state, the results of independent tests occur in every combination.
        possible = preposterior.joint[preposterior.current.belief.argmax()] > 0
        counts = (possible[preposterior.columns[block[0]]].sum() for block in _blocks(preposterior, target))
        if math.prod(map(int, counts)) > limits.futures:
            return None
    return SupportCollector(preposterior).add(sample_futures(preposterior, _PROBE, np.random.default_rng(0)))
