"""Chooses how to tally the futures, by pricing the work from shapes before doing any of it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from workup.advice import middle
from workup.advice.futures import Census, Futures, count_futures, drawn, listed
from workup.advice.intervals import stratified
from workup.advice.outlook import Outlook
from workup.advice.sampling import BATCH_PRICE, Sample
from workup.advice.tally import Counter, Endings, Method, Tally, unchanging
from workup.inference.relevance import blocks_given

MOST_LISTED = 1_200_000
_QUICKLY_LISTED = 1 << 14
_LISTING_PRICE = 4e9
"""Table entries: a few seconds."""
_PROBE = 1000


def tallies(outlook: Outlook, futures: int, seed: int) -> Iterator[tuple[Tally, bool]]:
    """Ever sharper tallies, each with whether it is the last. Nothing depends on the clock."""
    if outlook.cannot_change:
        tally, verdict = unchanging(outlook), outlook.verdict
        # One action can be best in every possible state, and the probability still move.
        if outlook.bearing and 0 < verdict.probabilities[verdict.focus] < 1:
            tally = replace(tally, endings=_endings(outlook, futures, seed))
        yield tally, True
    elif few := few_futures(outlook, futures):
        yield _counted(outlook, [few]), True
    elif count_futures(outlook) > _QUICKLY_LISTED and (sides := middle.halves(outlook)):
        yield middle.meet(outlook, sides, _endings(outlook, futures, seed)), True
    elif can_list(outlook):
        yield by_listing(outlook), True
    else:
        yield from by_sampling(outlook, futures, seed)


def can_list(outlook: Outlook) -> bool:
    count = count_futures(outlook)
    return count <= MOST_LISTED and count * outlook.solver.price <= _LISTING_PRICE


def by_listing(outlook: Outlook) -> Tally:
    return _counted(outlook, listed(outlook))


def _counted(outlook: Outlook, batches: Iterable[Futures]) -> Tally:
    counter = Counter(outlook)
    for batch in batches:
        counter.add(batch)
    return counter.tally(Method.ENUMERATED)


def few_futures(outlook: Outlook, futures: int) -> Futures | None:
    """Where zeros in the tables leave only a few futures possible, a small sample finds them all."""
    affordable = outlook.solver.price * _PROBE <= BATCH_PRICE
    certain = sum(outlook.network[test].has_zeros for test in outlook.bearing)
    if not affordable or count_futures(outlook) <= _QUICKLY_LISTED or certain < 0.9 * len(outlook.bearing):
        return None
    if _plainly_many(outlook):  # spares the probe
        return None
    probe = drawn(
        outlook, [outlook.posterior.kept.reshape(-1)], [min(futures, _PROBE)], np.random.default_rng(0)
    )
    return Census(outlook).whole_with(probe, 1.0)


def _plainly_many(outlook: Outlook) -> bool:
    """Given the target's likeliest state, the results of independent tests occur in every combination."""
    if (target := outlook.losses.sole_target) is None:
        return False
    possible = outlook.joint[outlook.verdict.belief.argmax()] > 0
    blocks = blocks_given(outlook.network, outlook.case.findings, target, outlook.bearing)
    return math.prod(int(possible[outlook.columns[block[0]]].sum()) for block in blocks) > MOST_LISTED


def by_sampling(outlook: Outlook, futures: int, seed: int) -> Iterator[tuple[Tally, bool]]:
    sample, counter = Sample(outlook, futures, seed), Counter(outlook)
    hits, draws = np.zeros((2, len(sample.masses)), dtype=int)
    for done, batch in enumerate(sample.batches(), start=1):
        if sample.whole:
            yield _counted(outlook, [sample.whole]), True
            return
        counter.add(batch.futures)
        hits += np.bincount(
            batch.strata[batch.futures.actions == outlook.verdict.action], minlength=len(hits)
        )
        draws += np.bincount(batch.strata)
        # The interval narrows visibly only when the sample has doubled.
        if (finished := int(draws.sum()) == sample.size) or done.bit_count() == 1:
            tally = counter.tally(Method.SAMPLED)
            sdp = stratified(tally.sdp.value, sample.masses, hits.tolist(), draws.tolist())
            yield replace(tally, sdp=sdp), finished


def _endings(outlook: Outlook, futures: int, seed: int) -> Endings:
    """For a tally that was reached without going through the futures."""
    if count_futures(outlook) <= _QUICKLY_LISTED and can_list(outlook):
        return by_listing(outlook).endings
    *_, (sample, _) = by_sampling(outlook, futures, seed)
    return sample.endings
