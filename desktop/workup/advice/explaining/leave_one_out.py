"""Leave-one-out analysis of the findings, and their conflict measure (Jensen et al. 1990)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workup.advice.decision import decide
from workup.casework.case import Case
from workup.inference.cancelling import checkpoint
from workup.inference.engine import Inference
from workup.inference.factors import Scope, log_normalise
from workup.model.arrays import Floats
from workup.model.errors import TooLarge, WorkupError
from workup.model.findings import Finding

_CONFLICTING = math.log(2)
"""Ordinary cases are often a little above 0, so a warning needs findings half as likely as by chance."""


@dataclass(frozen=True, eq=False)
class LeaveOneOut:
    finding: Finding
    belief: Floats
    """The posterior of each scope, end to end, given all the other findings."""
    log_probability: float
    """log P(this finding | the others)."""


@dataclass(frozen=True)
class FindingsConflict:
    measure: float
    """log(Π P(eᵢ) / P(e)), which is above 0 when the findings are rarer together than by chance."""
    odd: tuple[Finding, ...]
    """The finding whose omission lowers the measure most; several if they tie, as two alone always do."""

    @property
    def warns(self) -> bool:
        return self.measure >= _CONFLICTING


def omissions(case: Case, scopes: Sequence[Scope]) -> list[LeaveOneOut]:
    """One for each finding, in the order entered, except findings that the rule cannot do without."""
    results = [finding for finding in case.findings if finding.state_index is not None]
    try:
        # Raises if the rule needs some of the findings, which then have to be tried one by one.
        decide(replace(case, findings=()))
        batched = {one.finding: one for one in _all_at_once(case, results, scopes)} if results else {}
    except WorkupError:
        batched = {}
    found = (batched.get(finding) or _alone(case, finding, scopes) for finding in case.findings)
    return [omission for omission in found if omission]


def _all_at_once(case: Case, results: Sequence[Finding], scopes: Sequence[Scope]) -> list[LeaveOneOut]:
    """Leaving out a result sums over its states, so one batched elimination serves all of them."""
    network = case.setup.network
    names = [finding.variable for finding in results]
    sizes = [network.sizes[name] for name in names]
    edges = np.cumsum([0, *sizes])
    entered = np.array([finding.state_index for finding in results], dtype=np.min_scalar_type(max(sizes)))
    columns = np.repeat(entered[:, None], edges[-1], axis=1)
    for row, size in enumerate(sizes):
        columns[row, edges[row] : edges[row + 1]] = np.arange(size)
    uncertain = [finding for finding in case.findings if finding.state_index is None]
    beliefs, log_evidence = Inference(network, uncertain).over_futures(scopes, names).solve(columns)
    found = []
    for row, finding in enumerate(results):
        checkpoint()
        states = slice(edges[row], edges[row + 1])
        probabilities, log_total = log_normalise(log_evidence[states].copy())
        log_probability = float(log_evidence[states][entered[row]] - log_total)
        found.append(LeaveOneOut(finding, beliefs[:, states] @ probabilities, log_probability))
    return found


def _alone(case: Case, finding: Finding, scopes: Sequence[Scope]) -> LeaveOneOut | None:
    checkpoint()
    without = replace(case, findings=tuple(other for other in case.findings if other is not finding))
    try:
        decide(without)
    except TooLarge:
        raise
    except WorkupError:
        return None
    belief = np.concatenate([joint.ravel() / joint.sum() for joint in without.inference.joints(scopes)])
    return LeaveOneOut(finding, belief, case.inference.log_evidence - without.inference.log_evidence)


def conflict(case: Case, omitted: Sequence[LeaveOneOut]) -> FindingsConflict | None:
    """None with fewer than two findings. Those that cannot be left out are taken as given throughout.

    So are repairs: each failure makes another less likely, and that is no sign of a mistaken entry.
    """
    omitted = [one for one in omitted if not case.setup.network[one.finding.variable].repair]
    if len(omitted) < 2:
        return None
    names = [omission.finding.variable for omission in omitted]
    given = Inference(
        case.setup.network, [finding for finding in case.findings if finding.variable not in names]
    )
    before = given.marginals(names)
    apart = [_log_probability(omission.finding, before[omission.finding.variable]) for omission in omitted]
    together = case.inference.log_evidence - given.log_evidence
    surprises = [alone - omission.log_probability for alone, omission in zip(apart, omitted, strict=True)]
    most = max(surprises)
    odd = (o.finding for o, surprise in zip(omitted, surprises, strict=True) if surprise >= most - 1e-9)
    return FindingsConflict(math.fsum(apart) - together, tuple(odd))


def _log_probability(finding: Finding, marginal: Floats) -> float:
    return math.log(max(float(marginal @ finding.likelihood), math.ulp(0)))
