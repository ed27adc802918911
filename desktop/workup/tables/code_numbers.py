"""Whether a number such as -99 or 999 is a value, or the code for a missing one.

A *suspect* is a number with the shape of a code. It is compared with the other numbers of its column, and
with what a model says of the variable.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from workup.model.network import Variable
from workup.model.ranges import UNBOUNDED, Bounds, OtherUnit
from workup.tables.numbers import quantity_in
from workup.tables.table import key, number_in
from workup.tables.units import conversion, split_unit, unit_named

MOST_CODES = 8
"""Whole numbers with up to this many different values are codes for results, and no measurement."""

_NINES = re.compile(r"99+(\.9+)?")
_SIGNED = re.compile(
    r"\b(base (excess|deficit)|[sa]?be(ecf)?|balance|change|delta|diff(erence)?|axis|angle|offset|gain|net"
    r"|[tz][ -]?score|sds|hu|sphere|cylinder|refraction|deviation|error|log\w*|slope)\b|δ"
)
"""Names of measurements that can be negative."""
_FEW_RESULTS = 3
"""Beside up to this many results, a 9 is a code. Beside more, it may belong to a count or a scale."""
_ENOUGH = 8
"""With fewer other cells than this, a column says little about which values are usual."""


class Judged(Enum):
    VALUE = auto()
    ODD_VALUE = auto()
    """Entered, with a remark."""
    DOUBT = auto()
    """Refused until the user says which it is."""
    CODE = auto()


def judge_numbers(
    heading: str,
    counts: Mapping[str, int],
    suspects: Collection[str],
    variable: Variable | None,
    diagnosis: bool = False,
) -> dict[str, Judged]:
    """The verdict on each suspect. `counts` has all the cells of the column that are not empty."""
    if not suspects:
        return {}
    quantities = {cell: quantity for cell in counts if (quantity := quantity_in(cell))}
    if variable and not any(variable.ranges) and not diagnosis:
        # No suspect is a state of the variable. A small one may be a result that the model has not seen.
        counted = sum(number_in(state) is not None for state in variable.states) > _FEW_RESULTS
        results = (-1, 7, 8, 9) if counted else (-1, 7, 8)
        return {cell: Judged.CODE for cell in suspects if quantities[cell].value not in results}
    units = {cell: quantity.unit or split_unit(heading)[1] for cell, quantity in quantities.items()}
    verdicts: dict[str, Judged] = {}
    for unit in dict.fromkeys(units[cell] for cell in suspects):
        steps = {other: conversion(other, unit) for other in set(units.values()) - {unit, ""} if unit}
        values, open_cells = Counter[float](), {cell for cell in suspects if units[cell] == unit}
        for cell, quantity in quantities.items():
            if (step := steps.get(units[cell])) or units[cell] not in steps:
                values[step.converted(quantity.value) if step else quantity.value] += counts[cell]
        numbers = _Numbers(
            values,
            {quantities[cell].value for cell in open_cells},
            len(quantities) < len(counts),
            bool(_SIGNED.search(key(f"{heading} {variable.label if variable else ''}"))),
            _Known.of(None if diagnosis else variable, unit),
        )
        judged = numbers.verdicts()
        verdicts |= {cell: judged[quantities[cell].value] for cell in open_cells}
    if diagnosis:
        classes = {key(cell) for cell in counts if verdicts.get(cell) is not Judged.CODE} - {"-1"}
        for cell, verdict in verdicts.items():
            if quantities[cell].value == -1:
                verdicts[cell] = Judged.VALUE if _has_class_minus_one(classes) else Judged.CODE
            elif verdict is Judged.ODD_VALUE:  # a class that is really a code would count as absent
                verdicts[cell] = Judged.DOUBT
    return verdicts


def _has_class_minus_one(others: Collection[str]) -> bool:
    """Whether -1 is a diagnosis: the opposite of a single other number, or one of several negative ones."""
    numbers = [number for text in others if (number := number_in(text)) is not None]
    return len(numbers) == len(others) and (len(numbers) < 2 or min(numbers) < 0)


@dataclass(frozen=True)
class _Known:
    """What a model says of a variable's values, in the unit of the cells."""

    cuts: tuple[float, ...] = ()
    plausible: Bounds = UNBOUNDED
    usual: Bounds = UNBOUNDED

    @staticmethod
    def of(variable: Variable | None, unit: str) -> "_Known":
        if variable is None:
            return _Known()
        step = unit_named(variable, unit) if unit and variable.unit else OtherUnit(variable.unit, 1)
        if step is None:
            return _Known()

        def shown(values: Iterable[float]) -> tuple[float, ...]:
            return tuple(value * step.factor + step.offset for value in values)

        ends = (end for span in variable.ranges if span for end in span if math.isfinite(end))
        return _Known(
            shown(ends), Bounds(*shown(variable.scale.plausible)), Bounds(*shown(variable.scale.usual))
        )

    def expects(self, value: float) -> bool:
        """Whether the value lies within a stated limit: a lower one if it is negative, else an upper one."""
        bounds = (self.usual, self.plausible)
        stated = (one for one in bounds if math.isfinite(one.low if value < 0 else one.high))
        return next(stated, Bounds(0, 0)).holds(value)


class _Numbers:
    """The numbers of one column in one unit, against which each suspect is judged."""

    def __init__(
        self, counts: Counter[float], suspects: set[float], words: bool, signed: bool, known: _Known
    ):
        self._counts, self._words, self._known = counts, words, known
        self._suspects = suspects
        self._others = sorted(counts.keys() - suspects)
        self._values = [*self._others, *known.cuts]
        """The numbers known to be real. A suspect that is judged a value joins them."""
        self._signed = signed or min(known.cuts, default=1) < 0
        self._enough = sum(counts[value] for value in self._others) >= _ENOUGH

    def verdicts(self) -> dict[float, Judged]:
        """Judges the smallest first, so that 98 and 99 are compared with a 97 that proved to be real."""
        judged = {value: self._judge(value) for value in sorted(self._suspects, key=abs)}
        # Where 9 or 99 is a code, 7 and 8, or 88 and 98, stand for "refused" and "does not apply".
        for code in (9, 99):
            if judged.get(code) is Judged.CODE:
                for value in (one for one in judged if code / 2 < one < code):
                    if judged[value] is not Judged.VALUE or self._is_categorical():
                        judged[value] = Judged.CODE
        return judged

    def _is_scale(self) -> bool:
        """Whether the real values are whole, and leave few gaps between the lowest and the highest."""
        values = set(self._values).intersection(self._counts)
        whole = self._enough and all(value % 1 == 0 for value in values)
        return whole and len(values) >= 0.75 * (max(values) - min(values) + 1)

    def _is_categorical(self) -> bool:
        """Whether the other cells are a few consecutive whole numbers from 0 or 1, or are all words."""
        if self._known.cuts or not self._others:
            return self._words and not self._known.cuts
        first = self._others[0]
        return first in (0, 1) and self._others == [
            first + i for i in range(min(len(self._others), MOST_CODES))
        ]

    def _judge(self, value: float) -> Judged:
        if not self._known.plausible.holds(value):
            # A 7 that is too low, or a 97 that is too high, is more likely in another unit.
            meant = value < 0 or value > 100 or _NINES.fullmatch(f"{value:g}")
            return Judged.CODE if meant else Judged.VALUE
        if value < 0:
            verdict = self._negative(value)
        else:
            verdict = self._digit(value) if value < 10 else self._large(value)
        if verdict is Judged.VALUE:
            self._values.append(value)
        return verdict

    def _digit(self, value: float) -> Judged:
        """For 7, 8 and 9. A 9 beside 0 and 1 is a code, and one beside 0 to 5 may be a large count."""
        if value != 9 or not self._is_categorical() or max(self._others, default=0) > 5:
            return Judged.VALUE
        if self._others and 2 * sum(self._counts[one] for one in (7, 8, 9)) > self._counts.total():
            return Judged.DOUBT if 7 not in self._counts and 8 not in self._counts else Judged.VALUE
        if len(self._others) <= _FEW_RESULTS:
            return Judged.CODE
        in_a_tail = self._counts[value] == 1 and self._counts[self._others[-1]] <= 2
        return Judged.ODD_VALUE if in_a_tail else Judged.DOUBT

    def _negative(self, value: float) -> Judged:
        values, count = self._values, self._counts[value]
        if self._known.expects(value):
            return self._unless_heaped(value)
        if self._signed or min(values, default=0) < 0:
            reach = max(map(abs, values), default=0)
            if -value <= max(3 * reach, 9 * self._signed):
                return self._unless_heaped(value)
            return Judged.CODE if -value > max(10 * reach, 50) and (reach or value < -99) else Judged.DOUBT
        if value == -1:  # a result among a few others, as in -1, 0 and 1
            if len(self._others) <= MOST_CODES and not self._known.cuts:
                return Judged.VALUE
            if min(values) > 1 or (self._enough and 0 not in values):
                return Judged.CODE
            return Judged.DOUBT if count > 1 else Judged.ODD_VALUE
        if value < -10 or self._enough or self._is_categorical() or min(values, default=0) > -value:
            return Judged.CODE
        return Judged.DOUBT

    def _large(self, value: float) -> Judged:
        """For 66 and above. The farther it lies above the real values, the likelier it is a code."""
        if self._is_categorical() and (self._enough or not self._others):
            return Judged.CODE
        nines, count = bool(_NINES.fullmatch(f"{value:.15g}")), self._counts[value]
        if not self._values:
            return Judged.DOUBT if value > 1000 and nines else Judged.VALUE
        low, high = min(self._values), max(self._values)
        ratio = value / high if high > 0 else math.inf
        # How far it lies above the others, in units of their whole range.
        spans = (value - high) / (high - low) if high > low else math.copysign(math.inf, value - high)
        if self._known.expects(value) or ratio <= 2 or spans <= 1.5:
            if not nines:
                return Judged.VALUE
            if self._enough and spans > 0.25 and (count > 2 or value > 100):
                return Judged.DOUBT if count > 2 or value > 1000 else Judged.ODD_VALUE
            return self._unless_heaped(value)
        if value > 100:
            return self._far_above(ratio, spans, count, nines)
        if ratio > 3 and self._is_scale():
            return Judged.CODE if nines and low <= 1 and ratio > 5 else Judged.DOUBT
        # One 99 or 88 far above the rest is often real: many measurements have a long tail.
        if self._enough and ratio > (10 if count == 1 else 5 if count == 2 or not nines else 2):
            return Judged.CODE if nines or count > 1 else Judged.ODD_VALUE
        if not nines:
            if not self._enough:
                return Judged.VALUE
            return Judged.DOUBT if count > 1 else Judged.ODD_VALUE
        doubted = count > 1 or ratio > 5 or spans > 5 if self._enough else ratio > (5 if count > 1 else 15)
        return Judged.DOUBT if doubted else Judged.ODD_VALUE

    def _far_above(self, ratio: float, spans: float, count: int, nines: bool) -> Judged:
        """A real value with three digits or more is seldom exactly 999 or 888."""
        if ratio > (5 if self._enough or count > 1 else 50):
            return Judged.CODE
        if self._enough and nines and (spans > 2.5 or count > 2):
            return Judged.CODE
        return Judged.DOUBT if ratio > 3 or count > 1 else Judged.ODD_VALUE

    def _unless_heaped(self, value: float) -> Judged:
        """A value among the others is in doubt if it is far commoner than those next to it."""
        if self._counts[value] < 5 or len(self._counts) <= MOST_CODES or value == -1:
            return Judged.VALUE
        nearest = sorted(self._counts, key=lambda other: abs(other - value))[1 : _ENOUGH + 1]
        heaped = self._counts[value] > 4 * max(self._counts[other] for other in nearest)
        return Judged.DOUBT if heaped else Judged.VALUE
