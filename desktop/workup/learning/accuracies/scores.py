"""A score as it is published, by the risk at each total, turned into a test of the condition.

With the share w of patients and the risk r at each total, the prevalence is p = Σ w r, and Bayes' rule gives
P(total | present) = w r / p and P(total | absent) = w (1 − r) / (1 − p).
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workup.learning.accuracies.per_cents import adds_up_to_100
from workup.learning.accuracies.result_ranges import is_range, read_ranges
from workup.model import published_risks as kept
from workup.model.arrays import Floats, significant
from workup.model.labels import first_few, remark_on
from workup.model.network import Variable, repeated
from workup.model.published_risks import in_words, risks_at_results
from workup.model.ranges import Range
from workup.model.sample_sizes import Rows, size_of_cases
from workup.tables.numbers import UnreadableNumber, share_of
from workup.tables.published_figures import COUNT_AND_SHARE, PublishedFigure, parse_estimate, sample_size
from workup.tables.table import InvalidTable, key, number_in


@dataclass(frozen=True)
class TypedScore:
    totals: tuple[str, ...]
    risks: tuple[str, ...]
    patients: tuple[str, ...] = ()
    """The share or the number of patients at each total. All may be empty."""
    overall: str = ""
    """The risk over all the patients studied."""


@dataclass(frozen=True, eq=False)
class PublishedScore:
    name: str
    typed: TypedScore
    ranges: tuple[Range, ...]
    """Empty if the totals are words."""
    risks: Floats
    sizes: Floats
    """The sample size of each risk. Infinity where none is given."""
    shares: Floats | None
    overall: float | None
    remarks: tuple[str, ...]

    @property
    def own_prevalence(self) -> float | None:
        """The prevalence in its study, if the figures give it."""
        if self.overall is not None or self.shares is None:
            return self.overall
        return float(self.shares @ self.risks)

    @property
    def starting_shares(self) -> Floats:
        """The shares of patients as given. Otherwise in proportion to the risks' sample sizes, or equal."""
        if self.shares is not None:
            return self.shares
        weights = self.sizes if np.isfinite(self.sizes).all() else np.ones(len(self.risks))
        return np.asarray(weights / weights.sum())


@dataclass(frozen=True, eq=False)
class FittedScore:
    score: PublishedScore
    prevalence: float
    rows: Rows
    entered: dict[str, str]
    prevalence_size: float
    """The largest sample size of the prevalence that leaves each risk as uncertain as it was given."""
    remarks: tuple[str, ...]

    @property
    def ask_first(self) -> bool:
        """Assumed shares matter only until the total is known, so nothing should be advised before that."""
        return self.score.shares is None

    def variable(self, condition: str, order: Sequence[int]) -> Variable:
        """`order` puts its rows, with and without the condition, in the order of the condition's states."""
        totals, (cpt, sizes) = self.score.typed.totals, (part[list(order)] for part in self.rows)
        return Variable(
            self.score.name,
            totals,
            (condition,),
            cpt,
            label=self.score.name,
            state_labels=totals,
            ranges=self.score.ranges,
            sample_sizes=sizes,
            entered=self.entered,
        )


def read_score(name: str, typed: TypedScore) -> PublishedScore:
    try:
        return _read(name, typed)
    except (InvalidTable, UnreadableNumber) as error:
        raise InvalidTable(f"“{name}”: {error}") from None


def _read(name: str, typed: TypedScore) -> PublishedScore:
    totals, remarks = typed.totals, list[str]()
    if len(totals) < 2 or not all(totals):
        raise InvalidTable("A score needs two totals or more, each with a name.")
    if (twice := repeated(map(key, totals))) is not None:
        raise InvalidTable(f"The total “{twice}” is listed twice.")
    ranges = read_ranges(totals) if any(map(is_range, totals)) else ()
    shares, counts = _patients(name, typed, remarks)
    cells = [*zip(totals, typed.risks, strict=True), *[("Overall", typed.overall)] * bool(typed.overall)]
    figures = [_figure(total, cell) for total, cell in cells]
    values = _probabilities(name, figures, remarks)
    risks = np.array(values[: len(totals)])
    sizes = np.array([sample_size(figure, risk) for figure, risk in zip(figures, risks, strict=False)])
    if counts is not None:
        for total, figure, count in zip(totals, figures, counts, strict=False):
            if figure.cases not in (None, count):
                raise InvalidTable(f"At {total}, the risk is of {figure.cases:g} patients, not {count:g}.")
        sizes = np.array(list(map(size_of_cases, counts, sizes)))
    elif shares is None and all(figure.cases for figure in figures[: len(totals)]):
        shares = sizes / sizes.sum()
        typed = replace(typed, patients=tuple(f"{size:.0f}" for size in sizes))
    if (certain := np.isin(risks, (0, 1)) & np.isfinite(sizes)).any():
        risks[certain] = (risks[certain] * sizes[certain] + 0.5) / (sizes[certain] + 1)
        sizes[certain] += 1
        remarks.append(
            f"A count of 0 would make a result certain, so 0.5 is added to both counts of “{name}” at "
            f"{first_few(np.array(totals)[certain].tolist())}, which gives {in_words(risks[certain])}."
        )
    if risks.min() == risks.max():
        raise InvalidTable("The risk is the same at every total, so the score says nothing.")
    if not np.isfinite(sizes).all() and np.isfinite(sizes).any():
        remarks.append(f"Some risks of “{name}” have no interval or count, and are as uncertain as the rest.")
    if all(figure.cases is None for figure in figures) and len(risks) > 2 and adds_up_to_100(100 * risks):
        remarks.append(f"The risks of “{name}” add up to 100%. Check that they are not shares of patients.")
    overall = values[-1] if typed.overall else None
    return PublishedScore(name, typed, ranges, risks, sizes, shares, overall, tuple(remarks))


def _figure(total: str, cell: str) -> PublishedFigure:
    if not cell:
        raise InvalidTable(f"The total {total} has no risk.")
    try:
        return parse_estimate(" ".join(cell.split()))
    except UnreadableNumber as error:
        raise InvalidTable(f"At {total}: {error}") from None


def _probabilities(name: str, figures: Sequence[PublishedFigure], remarks: list[str]) -> list[float]:
    """Bare numbers are all per cent if any exceeds 1, since a score's lowest risk is often under 1%."""
    bare = [figure.value for figure in figures if not figure.per_cent and figure.value]
    per_cent = any(value > 1 for value in bare)
    if bare and not per_cent and any(one.per_cent and not one.cases for one in figures):
        raise InvalidTable(
            f"Beside per cents, {bare[0]:g} could mean {bare[0]:g}% or {100 * bare[0]:g}%. Write % after it."
        )
    if bare:
        meant = bare[0] if per_cent else 100 * bare[0]
        remarks.append(f"Among the risks of “{name}”, {bare[0]:g} is read as {meant:g}%.")
    values = [share_of(one.value) if per_cent or one.per_cent else one.value for one in figures]
    if max(values) > 1:
        raise InvalidTable(f"{100 * max(values):g} is no risk. Write 0.23, 23% or 46/200.")
    return values


def _patients(name: str, typed: TypedScore, remarks: list[str]) -> tuple[Floats | None, Floats | None]:
    """The share of patients at each total, and their numbers, as far as they are given."""
    if not any(typed.patients):
        return None, None
    if "" in typed.patients:
        total = typed.totals[typed.patients.index("")]
        raise InvalidTable(f"The total {total} has no patients. Give them at every total, or at none.")
    cells = [both[1] if (both := COUNT_AND_SHARE.fullmatch(cell)) else cell for cell in typed.patients]
    grouped = [bool(re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", cell)) for cell in cells]
    # Unless the cells add up as shares do, 1.200 is a count of 1200.
    if any(grouped) and not adds_up_to_100([number_in(cell.replace(",", ".")) or 0 for cell in cells]):
        cells = [re.sub("[.,]", "", cell) if g else cell for cell, g in zip(cells, grouped, strict=True)]
    numbers = np.array([parse_estimate(cell).value for cell in cells])
    are_whole = not re.search("[%/]", "".join(cells)) and all(map(float.is_integer, numbers.tolist()))
    if not numbers.all():
        total = typed.totals[int(numbers.argmin())]
        raise InvalidTable(f"No patient has the total {total}. Join it to its neighbour, as in 0–1.")
    shares = numbers / numbers.sum()
    is_counted = any(map(COUNT_AND_SHARE.fullmatch, typed.patients)) or "/" in "".join(typed.risks)
    if are_whole and (is_counted or not adds_up_to_100(numbers)):
        return shares, numbers
    if are_whole:
        remarks.append(
            f"The patients of “{name}” add up to {numbers.sum():g}, so they are read as per cent. "
            "If they are counts, write each risk as a fraction, such as 3/25."
        )
    elif not (adds_up_to_100(numbers) or (adds_up_to_100(100 * numbers) and "%" not in "".join(cells))):
        total = f"{numbers.sum() * (100 if numbers.max() < 1 else 1):.4g}"
        raise InvalidTable(f"The shares of patients add up to {total}%, not 100%.")
    return shares, None


def fitted(score: PublishedScore, prevalence: float) -> FittedScore:
    """The score's table in a model with this prevalence. The risks stay as published, and the shares yield.

    Only where the study's overall risk is stated and the prevalence differs from it do the risks move: the
    score then keeps its likelihood ratios, like any other test.
    """
    name, risks, remarks = score.name, score.risks, list(score.remarks)
    is_elsewhere = score.overall is not None and not _rounds_to(score.overall, prevalence)
    holds_at = score.overall if score.overall is not None and is_elsewhere else prevalence
    if not risks.min() < holds_at < risks.max():
        raise InvalidTable(
            f"The risks of “{name}” run from {100 * risks.min():.3g}% to {100 * risks.max():.3g}%, so they "
            f"cannot average {100 * holds_at:.3g}%. Give the prevalence in the score's study. To use the "
            "score at another, also give the study's as its overall risk, in a row named Overall."
        )
    shares = _tilted(score.starting_shares, risks, holds_at)
    joint = np.array([shares * risks, shares * (1 - risks)])
    cpt = joint / joint.sum(axis=1, keepdims=True)
    # In a Dirichlet of this size over the joint table, no risk has more cases behind it than were given.
    size = (
        significant(float((score.sizes / shares).min()), 12) if np.isfinite(score.sizes).any() else math.inf
    )
    if is_elsewhere:
        moved = risks_at_results(np.array([prevalence, 1 - prevalence]), cpt, 0)
        remarks.append(
            f"The risks of “{name}” were published for a prevalence of {100 * holds_at:.3g}%. "
            f"At {100 * prevalence:.3g}% they become {in_words(moved)}."
        )
    else:
        remarks.append(f"“{name}” gives the risks as published: {in_words(risks)}.")
    remarks += _on_shares(score, shares, holds_at)
    remarks += remark_on(
        "With no interval or count, a risk of 0% or 100% lets one total overrule all other results: {}.",
        [name] * (not cpt.all()),
    )
    entered = {
        kept.RISK: kept.SEPARATOR.join(score.typed.risks),
        kept.PATIENTS: kept.SEPARATOR.join(filter(None, score.typed.patients)),
        kept.OVERALL: score.typed.overall,
        kept.PUBLISHED: kept.SEPARATOR.join(f"{risk:.12g}" for risk in risks),
    }
    return FittedScore(
        score,
        prevalence,
        (cpt, size * joint.sum(axis=1)),
        {heading: text for heading, text in entered.items() if text},
        math.inf if is_elsewhere else size,
        tuple(remarks),
    )


def _on_shares(score: PublishedScore, shares: Floats, prevalence: float) -> list[str]:
    if score.shares is None:
        return [
            f"The shares of patients at the totals of “{score.name}” are not given. They are assumed to be "
            f"{in_words(shares)}, so the score is asked first."
        ]
    if np.allclose(shares, score.shares, rtol=0, atol=0.005):
        return []
    implied = f"{100 * float(score.shares @ score.risks):.3g}%"
    return [
        f"The patients and risks of “{score.name}” make a prevalence of {implied}, not "
        f"{100 * prevalence:.3g}%, so its shares of patients become {in_words(shares)}."
        + f" To move the risks instead, give {implied} as its overall risk."
        * (score.overall is None)
    ]


def _rounds_to(exact: float, typed: float) -> bool:
    """Whether `exact` rounds to `typed`, as 22.6% does to 23%, and 1.24% to 1.2%."""
    return math.isclose(significant(exact, 2), typed) or math.isclose(exact, typed, rel_tol=0.005)


def _tilted(shares: Floats, risks: Floats, prevalence: float) -> Floats:
    """The shares nearest to these in relative entropy under which the risks average `prevalence`."""
    from scipy.optimize import brentq
    from scipy.special import softmax

    def at(tilt: float) -> Floats:
        # The floor keeps every total possible, however near the prevalence lies to the lowest risk.
        return np.asarray(softmax(np.log(shares) + np.maximum(tilt * risks - (tilt * risks).max(), -60)))

    if math.isclose(shares @ risks, prevalence, rel_tol=1e-13):
        return shares
    return at(math.sinh(brentq(lambda x: at(math.sinh(x)) @ risks - prevalence, -40, 40, xtol=1e-15)))
