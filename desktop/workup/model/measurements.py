"""Whether a measured value is believed, and what is said if it is not."""

from workup.model.errors import InvalidFinding
from workup.model.findings import Finding
from workup.model.network import Variable

NO_UNIT = "The model gives no unit: yours may be on another scale."


class DoubtfulValue(InvalidFinding):
    """A value that is entered only if it is said to be meant."""


def unconfirmed(name: str, doubt: str) -> DoubtfulValue:
    """For the command line and Python, which cannot ask."""
    option = f'"{name}"' if " " in name else name
    return DoubtfulValue(f"{doubt} If it is meant, add --meant {option} (in Python, meant={name!r}).")


def implausible(variable: Variable, finding: Finding) -> str:
    """A sentence if the value is past the plausible limits; else empty."""
    bounds = variable.scale.plausible
    if finding.measured is None or bounds.holds(finding.measured):
        return ""
    return f"{finding.value_text(variable)} is {not_plausible(variable)}"


def not_plausible(variable: Variable) -> str:
    limits = f"{variable.scale.plausible} {variable.unit}".strip()
    return f"not plausible for {variable.label} (expected: {limits}). {_check(variable)}"


def implausible_limit(variable: Variable, bound: str, limit: float) -> str:
    """A sentence if no value that fits "< limit" or "> limit" is plausible; else empty."""
    bounds = variable.scale.plausible
    if not (limit < bounds.low if bound[0] in "<≤" else limit > bounds.high):
        return ""
    return implausible(variable, Finding(variable.name, (), limit))


def unusual(variable: Variable, finding: Finding) -> str:
    """A sentence if the value is past the usual limits and was not converted from a stated unit."""
    if finding.measured is None or finding.typed or variable.scale.usual.holds(finding.measured):
        return ""
    if finding.measured == 0 and any(span and span.low == 0 for span in variable.ranges):
        return ""  # 0 is the same in any unit, and a range that starts there expects it
    return f"{finding.value_text(variable)} is unusual for {variable.label}. {usual_values(variable)}"


def usual_values(variable: Variable) -> str:
    return f"Most values are {f'{variable.scale.usual} {variable.unit}'.strip()}. {_check(variable)}"


def believed(variable: Variable, finding: Finding) -> Finding:
    if doubt := implausible(variable, finding):
        raise DoubtfulValue(doubt)
    return finding


def _check(variable: Variable) -> str:
    return "Check the unit." if variable.unit else NO_UNIT
