"""The tables of diagnosis → type → findings as two arrays, and their fit to a hybrid likelihood.

Naive Bayes is the case in which each diagnosis is its own type. `rows` are (cases, findings) arrays of state
indices, with −1 for a missing value.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from workup.inference.cancelling import checkpoint
from workup.learning.mixture.fitting import Mixture
from workup.learning.mixture.layout import FindingLayout
from workup.model.arrays import Floats, Indices

_STEPS = 80
_TINY = 1e-300


@dataclass(frozen=True, eq=False)
class Term:
    """One part of the objective: `weight` × the mean over `rows` of Σ beliefs · log P."""

    rows: Indices
    beliefs: Floats
    """(cases, diagnoses)."""
    weight: float
    mix: Floats | None = None
    """With this prior, P is P(diagnosis | row). Without one, it is P(row | diagnosis)."""


def posteriors(layout: FindingLayout, model: Mixture, rows: Indices, mix: Floats) -> Floats:
    """(cases, diagnoses), with `mix` as the prior."""
    masses = _by_type(_marks(layout, rows), model)[0] @ model.types.T * mix + _TINY
    return np.asarray(masses / masses.sum(axis=1, keepdims=True))


def drawn(
    layout: FindingLayout, model: Mixture, mix: Floats, count: int, rng: np.random.Generator
) -> Indices:
    types = rng.choice(model.types.shape[1], count, p=mix @ model.types)
    below = (np.cumsum(table, axis=0)[:-1, types] for table in layout.split(model.tables))
    return np.array([(rng.random(count) > ends).sum(axis=0) for ends in below]).T


def fitted(layout: FindingLayout, old: Mixture, sizes: Mixture, terms: Sequence[Term]) -> Mixture:
    """Maximises the terms plus a Dirichlet prior around `old`, by L-BFGS from `old`.

    `sizes` has each entry's sample size. An entry stays as it is if that is infinite, or if it is zero.
    """
    marks = [_marks(layout, term.rows) for term in terms]
    start, size = _flat(old), _flat(sizes)
    free = np.isfinite(size) & (start > 0)
    prior = np.where(free, size, 0) * start
    # Steps are measured in standard errors, or the entries of rare types would hardly move.
    scale = free / np.sqrt(prior + 0.1)

    def moved(steps: Floats) -> Mixture:
        types, tables = np.split(start * np.exp(np.clip(steps * scale, -30, 30)), [old.types.size])
        types = types.reshape(old.types.shape)
        tables = layout.normalised(tables.reshape(old.tables.shape))
        return Mixture(types / types.sum(axis=1, keepdims=True), tables)

    def loss(steps: Floats) -> tuple[float, Floats]:
        checkpoint()
        model = moved(steps)
        value, counts = prior @ np.log(_flat(model) + _TINY), prior.copy()
        for term, marked in zip(terms, marks, strict=True):
            part, expected = _value_and_counts(model, term, marked)
            value, counts = value + part, counts + _flat(expected)
        by_type, by_state = np.split(counts, [old.types.size])
        types = model.types * by_type.reshape(old.types.shape).sum(axis=1, keepdims=True)
        tables = model.tables * layout.totals(by_state.reshape(old.tables.shape))[layout.finding_of]
        return -float(value), (_flat(Mixture(types, tables)) - counts) * scale

    best = minimize(loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    new = moved(best.x)
    return replace(
        new,
        types=np.where(np.isfinite(sizes.types), new.types, old.types),
        tables=np.where(np.isfinite(sizes.tables), new.tables, old.tables),
    )


def _value_and_counts(model: Mixture, term: Term, marks: csr_array) -> tuple[float, Mixture]:
    """The term, and its gradient with respect to the logarithm of each entry."""
    by_type, offsets = _by_type(marks, model)
    masses, each = by_type @ model.types.T + _TINY, term.weight / len(term.rows)
    value, slopes = (term.beliefs * np.log(masses)).sum(), term.beliefs / masses
    if term.mix is None:
        value += offsets.sum()
    else:
        totals = masses @ term.mix
        value, slopes = value - np.log(totals).sum(), slopes - term.mix / totals[:, None]
    types, tables = model.types * (slopes.T @ by_type), marks.T @ (by_type * (slopes @ model.types))
    return each * value, Mixture(each * types, each * tables)


def _by_type(marks: csr_array, model: Mixture) -> tuple[Floats, Floats]:
    """P(row | type) as (cases, types), each row divided by its largest entry, and that entry's logarithm."""
    logs = marks @ np.log(model.tables + _TINY)
    offsets = logs.max(axis=1)
    return np.exp(np.maximum(logs - offsets[:, None], -300)), offsets


def _marks(layout: FindingLayout, rows: Indices) -> csr_array:
    """`Layout.one_hot`, but sparse."""
    cases, findings = np.nonzero(rows >= 0)
    places = cases, rows[cases, findings] + layout.starts[findings]
    return csr_array((np.ones(len(cases)), places), shape=(len(rows), len(layout.finding_of)))


def _flat(model: Mixture) -> Floats:
    return np.concatenate([model.types.ravel(), model.tables.ravel()])
