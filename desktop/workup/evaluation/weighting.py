"""How much each case counts, and the shares and means of weighted cases with their 95% intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workup.advice.intervals import Estimate, Z, sample_mean, weighted_share, weighted_share_among
from workup.casework.case import Case
from workup.evaluation.diagnoses import Diagnoses
from workup.evaluation.significance import smaller_tail
from workup.model.arrays import Flags, Floats, Indices
from workup.model.network import Variable
from workup.tables.patients import count_patients

_BY_CHANCE = 0.001


@dataclass(frozen=True, eq=False)
class Weights:
    values: Floats
    """One for each case."""
    patients: Indices | None = None
    """Equal for the cases of one patient, which are not independent. None if each case is a patient."""
    exact: bool = False
    """Whether the cases are all futures, weighted by their probabilities. Otherwise they are a sample."""

    @cached_property
    def shares(self) -> Floats:
        return self.values if self.exact else np.asarray(self.values / self.values.sum())

    @cached_property
    def independent(self) -> int:
        """The number of patients."""
        return len(self.values) if self.patients is None else count_patients(self.patients)

    def among(self, cases: Flags) -> "Weights":
        return Weights(
            self.values[cases], None if self.patients is None else self.patients[cases], self.exact
        )

    def share(self, hits: Flags | Floats) -> Estimate:
        """With Wilson's interval. A hit may be partial."""
        if self.exact:
            return Estimate.exactly(1.0 if (hits == 1).all() else min(float(hits @ self.values), 1.0))
        return weighted_share(hits, self.values, self.design_effect(hits))

    def share_among(self, hits: Flags, among: Flags) -> Estimate:
        """Where `among` was chosen by the findings, and so holds cases of several weights by chance."""
        return weighted_share_among(hits, self.values, among, self.among(among).design_effect(hits[among]))

    def mean(self, values: Floats) -> Estimate:
        """With Student's interval, since a table may have few rows."""
        if self.exact:
            return Estimate.exactly(float(values @ self.values))
        if self.independent == len(values):
            quantile = _student(len(values))
        else:
            quantile = Z * math.sqrt(self.design_effect(values))
        return sample_mean(values + 0.0, quantile, self.values if np.ptp(self.values) else None)

    def design_effect(self, values: Flags | Floats) -> float:
        """How many times the variance of a mean grows because patients repeat (Kish).

        It allows for a small number of patients as Korn and Graubard (1998) do.
        """
        if self.independent == len(values):
            return 1.0
        if self.independent == 1:
            return float(len(values))
        # Where all values are equal nothing shows how alike a patient's rows are, so they count as copies.
        spread = self.values * (
            values - np.average(values, weights=self.values) if np.ptp(1.0 * values) else 1
        )
        ratio = self.variance(spread) / float(spread @ spread)
        return max(1.0, ratio) * (_student(self.independent) / Z) ** 2

    def variance(self, influences: Floats) -> float:
        """Of an estimate to which each case adds this deviation. Those of one patient add up first."""
        sums = influences if self.patients is None else np.bincount(self.patients, influences)
        return float(sums @ sums)


def mix_to_weight_to(case: Case, diagnoses: Diagnoses, truths: Indices, patients: int) -> Floats | None:
    """The model's share of each diagnosis that has cases, given any findings that they all start with.

    None if the table's own mix is to be used. It is, unless the prevalence was set separately or the two
    differ by more than chance.
    """
    setup, target = case.setup, diagnoses.target
    (prior,) = case.inference.joints([(target.name,)])
    counts = np.bincount(truths, minlength=len(diagnoses.groups))
    shares: Floats = np.array([sum(prior[target.index_of(s)] for s in one) for one in diagnoses.groups])
    shares *= counts > 0
    # A weight of 0 would hide the cases whose diagnosis the model holds impossible.
    if np.count_nonzero(counts) < 2 or not shares[counts > 0].all():
        return None
    shares /= shares.sum()
    if setup.training and setup.training.prevalence and setup.training.target == target.name:
        return shares
    # Further rows of a patient are no further evidence on the prevalence.
    evidence = np.rint(counts[counts > 0] * patients / len(truths)).astype(np.intp)
    return shares if _differ(evidence, shares[counts > 0], _size(target)) else None


def case_weights(truth: Indices, mix: Sequence[float] | Floats | None) -> Floats:
    """One for each case, with a mean of 1, such that the diagnoses have the shares in `mix`."""
    if mix is None:
        return np.ones(len(truth))
    weights = np.asarray(mix)[truth] / np.bincount(truth)[truth]
    return np.asarray(weights / weights.mean())


def _student(cases: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(cases - 1, 0.975))


def _size(target: Variable) -> float:
    return math.inf if target.parents or target.sample_sizes is None else float(target.sample_sizes)


def _differ(counts: Indices, shares: Floats, size: float) -> bool:
    """An exact test of each diagnosis's count, with Bonferroni's correction. `size` is the prior's."""
    cases = int(counts.sum())
    tails = (smaller_tail(n, cases, share, size) for n, share in zip(counts, shares, strict=True))
    return min(tails) * len(counts) < _BY_CHANCE
