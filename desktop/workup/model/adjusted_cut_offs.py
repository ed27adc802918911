"""A cut-off that rises with another measured value, as that of a D-dimer does with age."""

import math
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from workup.model.arrays import significant
from workup.model.errors import InvalidSetup
from workup.model.findings import Finding
from workup.model.labels import tidy
from workup.model.network import Network, Variable
from workup.model.ranges import Range

_JUST_ABOVE = 1e-9


def check_adjusted_cut_offs(network: Network, tests: Container[str]) -> None:
    for variable in network:
        if (adjusted := variable.scale.adjusted_cut_off) is None:
            continue
        spans, cause = sorted(filter(None, variable.ranges)), ""
        if len(spans) != 2 or spans[0].high != spans[1].low or spans[1].high < math.inf:
            cause = "two ranges that meet, the higher with no upper end"
        elif not 0 < adjusted.times < math.inf:
            cause = "a factor above 0"
        elif adjusted.by not in network or not any(network[adjusted.by].ranges):
            cause = f"{adjusted.by} as a variable with ranges"
        elif network[adjusted.by].scale.adjusted_cut_off or network[adjusted.by].checklist:
            cause = f"{adjusted.by} to be a measured value with fixed ranges"
        elif adjusted.by in tests:  # a plan cannot foresee that a result changes an earlier one
            cause = f"{adjusted.by} not to be a test: it is asked for when it matters"
        if cause:
            raise InvalidSetup(f"The adjusted cut-off of {variable.name} needs {cause}.")


def with_adjusted_ranges(network: Network, name: str, findings: Mapping[str, Finding]) -> Variable:
    """The variable, with the ranges that hold beside these findings."""
    variable = network[name]
    if (adjusted := variable.scale.adjusted_cut_off) is None:
        return variable
    lowest = lowest_value(network[adjusted.by], findings.get(adjusted.by))
    cut_off = significant(adjusted.times * max(lowest, 0), 12)
    return _with_cut_off(variable, cut_off) if cut_off > usual_cut_off(variable) else variable


@lru_cache(maxsize=16)
def _with_cut_off(variable: Variable, cut_off: float) -> Variable:
    """Cached, since a view keeps a half-typed value for as long as its variable is the same object."""
    usual = usual_cut_off(variable)
    moved = (span and Range(*(cut_off if end == usual else end for end in span)) for span in variable.ranges)
    return replace(variable, ranges=tuple(moved))


def placed_together(network: Network, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """The findings, with each measured value placed by the cut-off that the others give it."""
    by_name = {finding.variable: finding for finding in findings}

    def placed(finding: Finding) -> Finding:
        own = network[finding.variable]
        if finding.measured is None or not (own.scale.adjusted_cut_off or finding.cut_off):
            return finding
        variable = with_adjusted_ranges(network, own.name, by_name)
        likelihood = Finding.from_value(variable, finding.measured).likelihood
        return replace(
            finding, likelihood=likelihood, cut_off=None if variable is own else usual_cut_off(variable)
        )

    return tuple(map(placed, by_name.values()))


def turned_by_cut_offs(network: Network, findings: Iterable[Finding]) -> list[Finding]:
    """For each value whose result a raised cut-off has changed, the finding under the usual cut-off."""
    raised = ((one, one.measured) for one in findings if one.cut_off and one.measured is not None)
    pairs = ((one, Finding.from_value(network[one.variable], value)) for one, value in raised)
    return [usual for one, usual in pairs if usual.likelihood != one.likelihood]


def unsettled_value(network: Network, findings: Mapping[str, Finding]) -> tuple[Finding, Finding] | None:
    """A value above its cut-off, and the least finding, still missing, that would put it below."""
    for finding in findings.values():
        variable = network[finding.variable]
        adjusted = variable.scale.adjusted_cut_off
        if adjusted and finding.measured is not None and adjusted.by not in findings:
            by, enough = network[adjusted.by], finding.measured / adjusted.times * (1 + _JUST_ABOVE)
            possible = by.scale.plausible.holds(enough) and any(
                span and span.holds(enough) for span in by.ranges
            )
            if finding.measured >= usual_cut_off(variable) and possible:
                return finding, Finding.from_value(by, enough)
    return None


def cut_off_sentence(variable: Variable) -> str:
    """Empty unless the variable has an adjusted cut-off."""
    if (adjusted := variable.scale.adjusted_cut_off) is None:
        return ""
    spans = zip(variable.ranges, variable.state_labels, strict=True)
    high, result = max((span, label) for span, label in spans if span)
    start = f"{high.low:.10g} {variable.unit}".strip()
    return f"{result} from {start}, or {adjusted.times:g} × {tidy(adjusted.by).lower()} if that is higher."


def usual_cut_off(variable: Variable) -> float:
    return max(span.low for span in variable.ranges if span)


def lowest_value(variable: Variable, finding: Finding | None) -> float:
    """The cut-off follows the lowest value that is possible, so that no doubt makes a result negative."""
    if finding and finding.measured is not None:
        return finding.measured
    weights = finding.likelihood if finding else [1] * len(variable.states)
    return min((span or Range()).low for span, weight in zip(variable.ranges, weights, strict=True) if weight)
