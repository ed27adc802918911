"""A measured value as it is typed, with or without its unit."""

import re
from dataclasses import replace
from decimal import Decimal
from numbers import Real
from typing import NamedTuple

from workup.model.errors import InvalidFinding
from workup.model.findings import Finding
from workup.model.measurements import implausible, implausible_limit, unusual
from workup.model.network import Variable
from workup.model.ranges import OtherUnit, Range, just_above
from workup.tables.numbers import parse_number
from workup.tables.units import unit_among

VALUE = re.compile(
    r"(?P<bound>[<>]=?|[≤≥])?\s*(?P<number>[+−-]?[.,]?\d[\d.,]*(?<!,)(?:e[+-]?\d+)?)"
    r"\s*(?P<unit>(?:[^\W\d_]|[%‰°/×$€£]|10[\^*⁰-⁹²³]).*)?",
    re.IGNORECASE,
)


class Reading(NamedTuple):
    finding: Finding
    doubt: str = ""
    """Why it must be confirmed before it is entered."""


def read_value(variable: Variable, value: str | float) -> Reading:
    """From a number, or from "14", "14 umol/l", "0,8" or "<5"."""
    if not any(variable.ranges):
        raise InvalidFinding(f"{variable.label} has no ranges, so it takes no measured value.")
    number, unit, bound = _parts(value)
    finding = placed(variable, number, unit if variable.unit else "", bound)
    as_typed = replace(finding, typed=f"{bound}{number:.10g} {unit}".strip())
    doubt = implausible_as_given(variable, finding, number, unit, bound)
    if unit and not variable.unit:
        cause = f"The model gives no unit for {variable.label}, so {unit} cannot be converted."
        return Reading(as_typed, f"{cause} The bare number may be on another scale.")
    if bound:
        return Reading(as_typed, doubt)
    return Reading(finding, doubt or ("" if unit else unusual(variable, finding)))


def _parts(value: str | float) -> tuple[float, str, str]:
    """The number, its unit and its bound."""
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        return float(value), "", ""
    if not (match := VALUE.fullmatch(text := str(value).strip())):
        raise InvalidFinding(f"“{text}” is not a number." if text else "A number is missing.")
    return parse_number(match["number"]), match["unit"] or "", match["bound"] or ""


def implausible_as_given(variable: Variable, finding: Finding, number: float, unit: str, bound: str) -> str:
    """A sentence if the value that was `placed`, or every value beyond the `bound`, is not plausible."""
    if not bound:
        return implausible(variable, finding)
    other = unit_named(variable, unit)
    return implausible_limit(variable, bound, other.converted(number) if other else number)


def placed(variable: Variable, number: float, unit: str = "", bound: str = "") -> Finding:
    """The finding for a number in `unit`. With a `bound` such as "<", only one range may fit."""
    other = unit_named(variable, unit) if unit else None
    if unit and not other:
        raise InvalidFinding(f"“{number:.10g} {unit}” is not in {' or '.join(unit_names(variable))}.")
    value, typed = number, ""
    if other and other.name != variable.unit:
        value, typed = other.converted(number), f"{number:.10g} {other.name}"
    if not bound:
        return replace(Finding.from_value(variable, value), typed=typed)
    bound = bound.replace("≤", "<=").replace("≥", ">=")
    pairs = zip(variable.states, variable.ranges, strict=True)
    states = [state for state, span in pairs if span and _reaches(span, bound, value)]
    if len(states) != 1:
        given = f"{bound}{number:.10g} {unit}".strip()
        raise InvalidFinding(f"“{given}” does not lie in just one of its ranges.")
    return Finding.result(variable, states[0])


def unit_names(variable: Variable) -> list[str]:
    return [variable.unit, *(other.name for other in variable.scale.other_units)] if variable.unit else []


def unit_named(variable: Variable, text: str) -> OtherUnit | None:
    """The unit that `text` spells, if values in it can be converted to the variable's own."""
    units = (OtherUnit(variable.unit, 1), *variable.scale.other_units) if variable.unit else ()
    return unit_among(text, units)


def _reaches(span: Range, bound: str, limit: float) -> bool:
    """Whether the range holds any value beyond the limit."""
    if bound.endswith("=") and span.holds(limit):
        return True
    return span.low < limit if bound.startswith("<") else span.high > just_above(limit)
