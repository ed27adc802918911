"""The same-decision probability (Choi, Xue and Darwiche 2012), by enumeration or by Monte Carlo."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from workup.advice.futures import Futures, enumerate_futures
from workup.advice.intervals import Z_REPEATED, stratified
from workup.advice.method import Method, sample_size, sdp_method
from workup.advice.preposterior import Preposterior
from workup.advice.sampling import Sample
from workup.advice.sdp.meet_in_the_middle import sdp_meet_in_the_middle
from workup.advice.sdp.result import FinalPosteriors, SdpAccumulator, SdpResult, sdp_result
from workup.advice.stop_rules import SdpRule, straddles
from workup.casework.case import DEFAULT_FUTURES


def compute_sdp(
    preposterior: Preposterior, futures: int | None, seed: int, method: Method | None = None
) -> SdpResult:
    """The probability that the decision would be the same once all remaining tests were observed.

    In the slides' selection example the threshold is 0.8 and the prior 0.5. Only the futures (positive,
    positive) and (positive, unclear) reach it, with probabilities 0.305 and 0.1:

    >>> import workup
    >>> round(workup.assess(workup.open_case("example:slides-selection")).sdp.value, 6)
    0.595
    """
    *_, (result, _) = sdp_estimates(preposterior, futures, seed, method, interim=False)
    return result


def sdp_estimates(
    preposterior: Preposterior,
    futures: int | None,
    seed: int,
    method: Method | None = None,
    interim: bool = True,
) -> Iterator[tuple[SdpResult, bool]]:
    """Ever sharper results, each with whether it is the last. `method` overrides the usual choice.

    `futures` is the size of a sample. With None, it is doubled while its interval holds the stop level.
    Without `interim`, there is a result only for the whole sample, and for each doubling of it.
    """
    if preposterior.cannot_change:
        yield _certain(preposterior, futures, seed), True
        return
    method, batches = (method, None) if method else sdp_method(preposterior)
    if method is Method.ENUMERATED:
        yield _by_enumeration(preposterior, batches or enumerate_futures(preposterior)), True
    elif method is Method.MEET_IN_THE_MIDDLE:
        yield sdp_meet_in_the_middle(preposterior, _final_posteriors(preposterior, futures, seed)), True
    else:
        yield from _by_sampling(preposterior, futures, seed, interim)


def _certain(preposterior: Preposterior, futures: int | None, seed: int) -> SdpResult:
    current = preposterior.current
    beta = (np.arange(len(preposterior.losses.actions)) == current.action).astype(float)
    now = current.probabilities[current.query_condition]
    # One action can be best in every possible state, and the probability still move.
    if preposterior.relevant_tests and 0 < now < 1:
        finals = _final_posteriors(preposterior, futures, seed)
    else:
        finals = FinalPosteriors(np.array([now]), np.array([current.action]), np.ones(1), True, False)
    alpha = np.outer(beta, preposterior.probabilities)
    return sdp_result(preposterior, Method.ENUMERATED, 1, alpha, beta, 0.0, finals)


def _by_enumeration(preposterior: Preposterior, batches: Iterable[Futures]) -> SdpResult:
    accumulator = SdpAccumulator(preposterior)
    for batch in batches:
        accumulator.add(batch)
    return accumulator.result(Method.ENUMERATED)


def _by_sampling(
    preposterior: Preposterior, futures: int | None, seed: int, interim: bool = False
) -> Iterator[tuple[SdpResult, bool]]:
    sample, accumulator = Sample(preposterior, futures or DEFAULT_FUTURES, seed), SdpAccumulator(preposterior)
    rule, first = preposterior.objective.rule, sample.size
    most = first if futures else sample_size(preposterior, first << preposterior.limits.doublings)
    hits, draws = np.zeros((2, len(sample.masses)), dtype=int)
    due = (sample.quick + 1) // 2 if sample.quick < first else first
    for batch, strata in sample.batches():
        if sample.support:
            yield _by_enumeration(preposterior, [sample.support]), True
            return
        accumulator.add(batch)
        hits += np.bincount(strata[batch.actions == preposterior.current.action], minlength=len(hits))
        draws += np.bincount(strata)
        # The interval narrows visibly only when the sample has doubled.
        if (finished := int(draws.sum()) == sample.size) or (interim and draws.sum() >= due):
            due = 2 * int(draws.sum()) - 1
            result = accumulator.result(Method.SAMPLED)
            interval = partial(stratified, result.sdp.value, sample.masses, hits.tolist(), draws.tolist())
            wide = interval(Z_REPEATED)
            close = isinstance(rule, SdpRule) and straddles(wide, rule.level)
            if finished and close and 2 * sample.size <= most:
                sample.double()
                finished = False
            yield replace(result, sdp=interval() if sample.size == first else wide), finished


def _final_posteriors(preposterior: Preposterior, futures: int | None, seed: int) -> FinalPosteriors:
    """For an SDP that was found without going through the futures."""
    quick = preposterior.future_count <= preposterior.limits.quick_futures
    if quick and (batches := sdp_method(preposterior)[1]):
        return _by_enumeration(preposterior, batches).final_posteriors
    *_, (result, _) = _by_sampling(preposterior, futures or DEFAULT_FUTURES, seed)
    return result.final_posteriors
