"""Weights that give a table's cases the model's mix of diagnoses, as a case-control table needs."""

import math
from collections.abc import Sequence

import numpy as np

from workup.inference.engine import Inference
from workup.model.arrays import Floats, Indices
from workup.model.network import Variable
from workup.model.setup import Setup

_BY_CHANCE = 0.001


def diagnosis_groups(setup: Setup, target: Variable) -> list[tuple[str, ...]]:
    """The target's states that make up each diagnosis. A threshold rule sums several."""
    if len(setup.weighed) != 1:
        return [(state,) for state in target.states]
    inside = setup.weighed[0].states
    others = tuple(state for state in target.states if state not in inside)
    return sorted(filter(None, [others, inside]), key=lambda group: target.index_of(group[0]))


def mix_to_weight_to(setup: Setup, target: Variable, truths: Sequence[int]) -> Floats | None:
    """The model's share of each of the `diagnosis_groups` that has cases. None if the table's own will do.

    It will do unless the prevalence was set separately, or the two differ by more than chance.
    """
    (prior,) = Inference(setup.network).joints([(target.name,)])
    groups = diagnosis_groups(setup, target)
    counts = np.bincount(np.array(truths, dtype=np.intp), minlength=len(groups))
    shares: Floats = np.array([sum(prior[target.index_of(s)] for s in one) for one in groups]) * (counts > 0)
    # A weight of 0 would hide the cases whose diagnosis the model holds impossible.
    if np.count_nonzero(counts) < 2 or not shares[counts > 0].all():
        return None
    shares /= shares.sum()
    given = setup.training and setup.training.prevalence and setup.training.target == target.name
    return shares if given or _differ(counts[counts > 0], shares[counts > 0], _size(target)) else None


def case_weights(truth: Indices, mix: Sequence[float] | Floats | None) -> Floats:
    """One for each case, with a mean of 1."""
    if mix is None:
        return np.ones(len(truth))
    weights = np.asarray(mix)[truth] / np.bincount(truth)[truth]
    return np.asarray(weights / weights.mean())


def _size(target: Variable) -> float:
    return math.inf if target.parents or target.sample_sizes is None else float(target.sample_sizes)


def _differ(counts: Indices, shares: Floats, size: float) -> bool:
    """An exact test of each diagnosis's count, with Bonferroni's correction. `size` is the prior's."""
    from scipy.stats import betabinom, binom

    cases = counts.sum()
    law = binom(cases, shares) if math.isinf(size) else betabinom(cases, size * shares, size * (1 - shares))
    return bool(np.minimum(law.cdf(counts), law.sf(counts - 1)).min() * len(counts) < _BY_CHANCE)
