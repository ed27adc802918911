"""Chooses how to tally the futures, by pricing the work from shapes before doing any of it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workup.advice import middle
from workup.advice.futures import Census, count_futures, drawn, listed, strata
from workup.advice.intervals import stratified
from workup.advice.outlook import Outlook
from workup.advice.tally import Counter, Endings, Method, Tally, unchanging
from workup.model.errors import TooLarge

MOST_LISTED = 1_200_000
_QUICKLY_LISTED = 1 << 14
_LISTING_PRICE = 4e9
"""Table entries: a few seconds."""
_SAMPLING_PRICE = 3e10
"""Table entries: about half a minute. Wider networks get fewer futures, and so a wider interval."""
_BATCH_PRICE = 2e8
_BATCH_RESULTS = 1 << 24
_FEWEST_FUTURES = 200
_FEWEST_TO_STRATIFY = 100


def tallies(outlook: Outlook, futures: int, seed: int) -> Iterator[tuple[Tally, bool]]:
    """Ever sharper tallies, each with whether it is the last. Nothing depends on the clock."""
    if outlook.cannot_change:
        tally, verdict = unchanging(outlook), outlook.verdict
        # One action can be best in every possible state, and the probability still move.
        if outlook.bearing and 0 < verdict.probabilities[verdict.focus] < 1:
            tally = replace(tally, endings=_endings(outlook, futures, seed))
        yield tally, True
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
    counter = Counter(outlook)
    for batch in listed(outlook):
        counter.add(batch)
    return counter.tally(Method.ENUMERATED)


def by_sampling(outlook: Outlook, futures: int, seed: int) -> Iterator[tuple[Tally, bool]]:
    sizes = _batch_sizes(outlook, futures)
    parts = strata(outlook) if min(sizes) >= _FEWEST_TO_STRATIFY else [outlook.posterior.kept.reshape(-1)]
    rng = np.random.default_rng(seed)
    counter, census = Counter(outlook), Census(outlook)
    hits, draws = np.zeros((2, len(parts)), dtype=int)
    for done, size in enumerate(sizes, start=1):
        counts = _evenly(size, len(parts))
        batch = drawn(outlook, parts, counts, rng)
        if whole := census.whole_with(batch, size / sum(sizes)):
            counter = Counter(outlook)
            counter.add(whole)
            yield counter.tally(Method.ENUMERATED), True
            return
        counter.add(batch)
        same = np.split(batch.actions == outlook.verdict.action, np.cumsum(counts)[:-1])
        hits += [own.sum() for own in same]
        draws += counts
        # The interval narrows visibly only when the sample has doubled.
        if done == len(sizes) or done.bit_count() == 1:
            tally = counter.tally(Method.SAMPLED)
            sdp = stratified(tally.sdp.value, [part.sum() for part in parts], hits.tolist(), draws.tolist())
            yield replace(tally, sdp=sdp), done == len(sizes)


def _endings(outlook: Outlook, futures: int, seed: int) -> Endings:
    """For a tally that was reached without going through the futures."""
    if count_futures(outlook) <= _QUICKLY_LISTED and can_list(outlook):
        return by_listing(outlook).endings
    *_, (sample, _) = by_sampling(outlook, futures, seed)
    return sample.endings


def _batch_sizes(outlook: Outlook, futures: int) -> list[int]:
    price = outlook.solver.price
    affordable = int(_SAMPLING_PRICE // price)
    if affordable < min(futures, _FEWEST_FUTURES):
        raise TooLarge(
            "The network is too wide to follow the futures of this many tests. "
            "Letting the SDP range over fewer tests would help."
        )
    futures = min(futures, affordable)
    at_once = max(1, min(int(_BATCH_PRICE // price), _BATCH_RESULTS // len(outlook.network), 1 << 16))
    return _evenly(futures, -(-futures // at_once))


def _evenly(total: int, parts: int) -> list[int]:
    return [total // parts + (i < total % parts) for i in range(parts)]
