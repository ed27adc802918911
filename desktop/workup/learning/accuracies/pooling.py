"""Several studies of one test as one sensitivity and specificity, by random effects on the logit scale."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from workup.learning.accuracies.figures import GIVE_SIZES, Rates
from workup.learning.accuracies.rows import SUMS_UP, Subject
from workup.model.arrays import Floats
from workup.model.labels import first_few, remark_on
from workup.model.sample_sizes import TAILS, size_from_interval, smoothed
from workup.tables.table import InvalidTable, key


def pooled(name: str, subjects: Sequence[Subject], figures: Mapping[int, Rates], remarks: list[str]) -> Rates:
    """One pair of rates from the rows of one test at one cut-off. `figures` is by row number.

    A single summary row that prints rates gives the figures, and the studies may add to their uncertainty.
    """
    studies = [one for one in subjects if not one.is_summary]
    summaries = [one for one in subjects if one.is_summary]
    if len(subjects) == 1:
        return figures[subjects[0].row.number]
    if not studies:
        raise InvalidTable(f"“{name}” has {len(summaries)} summary rows and no studies. Keep one of them.")
    _require_different(name, studies)
    rates = [figures[one.row.number] for one in studies]
    unsized = [one.study for one, read in zip(studies, rates, strict=True) if math.inf in read.sizes]
    own = None if unsized else random_effects(rates)
    # Counts in a summary row are sums, which hide how much the studies differ.
    if len(summaries) == 1 and not (summary := figures[summaries[0].row.number]).counted:
        remarks.append(
            f"“{name}” has the figures of row {summaries[0].row.number}, which sums up its studies."
            + " Its uncertainty allows for how much they differ." * bool(own)
        )
        sizes = np.minimum(summary.sizes, own.sizes if own else math.inf).tolist()
        return Rates(summary.values, (sizes[0], sizes[1]))
    if own is None:
        raise InvalidTable(
            f"The studies of “{name}” cannot be pooled, as these have no sample sizes: "
            f"{first_few(unsized, 4, '; ')}. {GIVE_SIZES} Or keep one study."
        )
    sensitivity, specificity = (_span(values) for values in zip(*(one.values for one in rates), strict=True))
    remarks.append(
        f"“{name}” is pooled from {len(studies)} studies by random effects. Their sensitivity is "
        f"{sensitivity} and their specificity {specificity}; its uncertainty allows for that spread."
    )
    remarks += remark_on(SUMS_UP, (str(s.row.number) for s in summaries))
    return own


def _require_different(name: str, studies: Sequence[Subject]) -> None:
    seen: dict[str, int] = {}
    for one in studies:
        if (first := seen.setdefault(key(one.study), one.row.number)) != one.row.number:
            raise InvalidTable(
                f"Rows {first} and {one.row.number} both give “{name}” in the study “{one.study}”, and may "
                "count the same cases. Keep one of them, or name them as different studies."
            )


def random_effects(studies: Sequence[Rates]) -> Rates:
    cpts, sizes = map(np.array, zip(*(smoothed(*one.rows) for one in studies), strict=True))
    sensitivity, with_it = pooled_share(cpts[:, 0, 0], sizes[:, 0])
    specificity, without = pooled_share(cpts[:, 1, 1], sizes[:, 1])
    return Rates((sensitivity, specificity), (with_it, without))


def pooled_share(shares: Floats, sizes: Floats) -> tuple[float, float]:
    """The random-effects mean of the studies' shares (DerSimonian and Laird), and its sample size.

    The size is that of the 95% prediction interval for a new setting, since the model will be used in one.
    Unlike the mean's confidence interval, it stays wide when many studies disagree.
    """
    from scipy.special import expit, logit, stdtrit

    logits, weights = logit(shares), sizes * shares * (1 - shares)
    cochran_q = weights @ (logits - np.average(logits, weights=weights)) ** 2
    scale = weights.sum() - weights @ weights / weights.sum()
    between = max(0.0, (cochran_q - (len(shares) - 1)) / scale) if len(shares) > 1 else 0.0
    weights = 1 / (1 / weights + between)
    # Student's t allows for how little a few studies say of their spread. At 1 degree it would span 0 to 1.
    quantile = stdtrit(max(len(shares) - 1, 2), TAILS[1])
    mean, margin = np.average(logits, weights=weights), quantile * math.sqrt(between + 1 / weights.sum())
    share, low, high = expit([mean, mean - margin, mean + margin]).tolist()
    return share, min(size_from_interval(share, low, high), float(sizes.sum()))


def _span(shares: Sequence[float]) -> str:
    ends = (f"{100 * share:.{1 if 0.99 < share < 1 else 0}f}%" for share in (min(shares), max(shares)))
    return " to ".join(dict.fromkeys(ends))
