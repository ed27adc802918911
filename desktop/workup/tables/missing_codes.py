"""Cells that look like results and stand for none: codes such as -99 or 999, and "unknown" as a diagnosis.

A number is a code by its form and its distance from the column's other numbers. What is left out gets a
remark, and what could be either is refused.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from workup.inference.cancelling import checkpoint
from workup.model.labels import first_few
from workup.model.network import Variable
from workup.model.ranges import UNBOUNDED, Bounds, OtherUnit
from workup.tables.codes import code_option, code_text, say_which
from workup.tables.numbers import Numeral, Stated, quantity_in
from workup.tables.table import InvalidTable, Table, key, number_in
from workup.tables.units import conversion, split_unit, unit_among

MOST_CODES = 8
"""Whole numbers with up to this many different values are codes for results, and no measurement."""

CODE_SHAPE = re.compile(
    r"([-−](1|[789]|9+[5-9]|88+|77+|66+|1111+)|[789]|9+[789]|88+|77+|666+)([.,](0+|9+))?( \D.*| 10\D.*)?"
)
_NINES = re.compile(r"99+(\.9+)?")
_SIGNED = re.compile(
    r"\b(base (excess|deficit)|[sa]?be(ecf)?|balance|change|delta|diff(erence)?|axis|angle|offset|gain|net"
    r"|[tz][ -]?score|sds|hu|sphere|cylinder|refraction|deviation|error|log\w*|slope)\b|δ"
)
_UNKNOWN = re.compile(
    r"(diagnosis |dx |result )?(unk(nown|n|own)?|not (yet )?(known|stated|specified|given|determined"
    r"|documented|reported|diagnosed yet|established)|do(n'?t| not) know|[dn]/?k|missing|pending|awaited"
    r"|awaiting( \w+)?|tbd|to be (confirmed|determined)|refused|declined|\?+|unbekannt|inconnue?"
    r"|desconocid[oa])( diagnosis)?"
)
_UNDIAGNOSED = re.compile(
    r"(diagnosis |dx )?(uncertain|unclear|unsure|not (sure|clear|verified)|undetermined|indeterminate"
    r"|inconclusive|equivocal|undiagnosed|unverified|unclassified|unspecified|unlabell?ed"
    r"|lost( to)? follow[ -]?up|ltfu|unklar)( diagnosis)?"
)
_ENOUGH = 8
"""With fewer other cells than this, a column says little about which values are usual."""


class _Verdict(Enum):
    VALUE = auto()
    ODD_VALUE = auto()
    """Entered, with a remark."""
    DOUBT = auto()
    CODE = auto()


@dataclass(frozen=True)
class MissingCodes:
    cells: frozenset[str] = frozenset()
    remarks: tuple[str, ...] = ()
    code: str = ""
    """The same in the words of `--code`, for a model to remember."""


def is_no_diagnosis(cell: str) -> bool:
    """Whether the cell says that the diagnosis is not known. "None" says that there is no disease."""
    return not isinstance(cell, Stated) and any(one.fullmatch(key(cell)) for one in (_UNKNOWN, _UNDIAGNOSED))


def missing_codes(
    table: Table, column: int, variable: Variable | None = None, diagnosis: bool = False
) -> MissingCodes:
    """The cells of a column that stand for a missing value. Raises `InvalidTable` where that is in doubt.

    `variable` is what the column is read as, if there is a model. Its states are never codes.
    """
    heading, counts = table.headings[column], Counter(filter(None, table.cells(column)))
    states = {key(name) for name in (*variable.states, *variable.state_labels)} if variable else set()
    suspects = [cell for cell in counts if _has_code_shape(cell) and not isinstance(cell, Stated)]
    suspects = _written_bare(table, column, [cell for cell in suspects if key(cell) not in states])
    verdicts = _verdicts(heading, counts, suspects, variable, diagnosis)
    words = [cell for cell in counts if cell[0] not in "0123456789" and not isinstance(cell, Stated)]
    if diagnosis:
        unknown = list(filter(is_no_diagnosis, words))
    else:  # among words, "unknown" is a result
        unknown = [cell for cell in words if _UNKNOWN.fullmatch(key(cell))]
        unknown *= bool(unknown) and _is_measured(counts.keys() - unknown, variable)
    verdicts |= {cell: _Verdict.CODE for cell in unknown if key(cell) not in states}

    def named(verdict: _Verdict) -> list[str]:
        return list(dict.fromkeys(_bare(cell) for cell, own in verdicts.items() if own is verdict))

    def option(names: Iterable[str], meant: bool) -> str:
        return code_option(heading, {name: name * meant for name in names})

    if doubted := named(_Verdict.DOUBT):
        raise InvalidTable(
            f"In “{heading}”, {first_few(doubted)} could be a value or the code for a missing one. "
            f"{say_which(option(doubted, True), option(doubted, False))}"
        )
    cells = frozenset(cell for cell, verdict in verdicts.items() if verdict is _Verdict.CODE)
    remarks, found = [], named(_Verdict.CODE)
    if found:
        total = sum(counts[cell] for cell in cells)
        remarks.append(
            f"In “{heading}”, {first_few([f'“{name}”' for name in found])} counts as "
            f"{'no diagnosis' if diagnosis else 'missing'} ({total:,} row{'s' * (total > 1)}). "
            f"To keep it, add {option(found, True)}."
        )
    if odd := named(_Verdict.ODD_VALUE):
        remarks.append(
            f"In “{heading}”, {first_few(odd)} is taken as a value. "
            f"If it means missing, add {option(odd, False)}."
        )
    return MissingCodes(cells, tuple(remarks), code_text(heading, dict.fromkeys(found, "")) if found else "")


def without_missing_codes(table: Table, findings: Iterable[int], diagnosis: int | None = None) -> Table:
    """For learning: the table with those cells emptied, their remarks, and their codes."""
    found = {}
    for column in sorted({*findings, *([] if diagnosis is None else [diagnosis])}):
        checkpoint()
        found[column] = missing_codes(table, column, diagnosis=column == diagnosis)
    return emptied(table, found)


def emptied(table: Table, found: Mapping[int, MissingCodes]) -> Table:
    changes = {
        column: {row.as_written(column): "" for row in table.rows if row.cells[column] in one.cells}
        for column, one in found.items()
        if one.cells
    }
    table = table.with_cells(changes).with_remarks(*(text for one in found.values() for text in one.remarks))
    return replace(table, codes=(*table.codes, *(one.code for one in found.values() if one.code)))


def _has_code_shape(cell: str) -> bool:
    return bool(CODE_SHAPE.fullmatch(_bare(cell) if "e+" in cell.lower() else cell))


def _bare(cell: str) -> str:
    return f"{quantity.value:.15g}" if (quantity := quantity_in(cell)) else cell


def _written_bare(table: Table, column: int, cells: list[str]) -> list[str]:
    """Nobody types a unit or a flag beside 999 to say that it is missing."""
    if not (wanted := set(cells)):
        return []
    written = {row.cells[column]: row.as_written(column) for row in table.rows if row.cells[column] in wanted}
    return [
        cell
        for cell, text in written.items()
        if quantity_in(cell) and (isinstance(text, Numeral) or number_in(text) is not None or text[0] in "-−")
    ]


def _is_measured(cells: Collection[str], variable: Variable | None) -> bool:
    if variable:
        return any(variable.ranges)
    quantities = [quantity_in(cell) for cell in cells]
    return all(quantities) and (len(cells) > MOST_CODES or any(q and q.value % 1 for q in quantities))


def _verdicts(
    heading: str, counts: Counter[str], suspects: list[str], variable: Variable | None, diagnosis: bool
) -> dict[str, _Verdict]:
    """From the smallest suspect up, so that a real 97 vouches for 98 and 99."""
    if not suspects:
        return {}
    quantities = {cell: quantity for cell in counts if (quantity := quantity_in(cell))}
    if variable and not any(variable.ranges) and not diagnosis:  # these are none of its results
        return {cell: _Verdict.CODE for cell in suspects if quantities[cell].value not in (-1, 7, 8)}
    units = {cell: quantity.unit or split_unit(heading)[1] for cell, quantity in quantities.items()}
    verdicts: dict[str, _Verdict] = {}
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
        judged = {value: numbers.judge(value) for value in sorted(numbers.suspects, key=abs)}
        if (
            any(judged[value] is _Verdict.CODE for value in (9, 99) if value in judged)
            and numbers.are_codes()
        ):
            # 7 and 8, or 88 and 98, then stand for "refused" and "does not apply".
            judged |= {value: _Verdict.CODE for value in judged if value > 1 + max(numbers.others, default=0)}
        verdicts |= {cell: judged[quantities[cell].value] for cell in open_cells}
    if diagnosis:  # the classes of a diagnosis may have any numbers
        verdicts = {
            cell: _Verdict.DOUBT if verdict is _Verdict.ODD_VALUE else verdict
            for cell, verdict in verdicts.items()
            if quantities[cell].value != -1
        }
    return verdicts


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
        own = OtherUnit(variable.unit, 1)
        step = unit_among(unit, (own, *variable.scale.other_units)) if unit and variable.unit else own
        if step is None:
            return _Known()

        def shown(values: Iterable[float]) -> tuple[float, ...]:
            return tuple(value * step.factor + step.offset for value in values)

        ends = (end for span in variable.ranges if span for end in span if math.isfinite(end))
        return _Known(
            shown(ends), Bounds(*shown(variable.scale.plausible)), Bounds(*shown(variable.scale.usual))
        )

    def expects(self, value: float) -> bool:
        """Whether a limit was stated on the value's side, and takes it in."""
        bounds = (self.usual, self.plausible)
        stated = (one for one in bounds if math.isfinite(one.low if value < 0 else one.high))
        return next(stated, Bounds(0, 0)).holds(value)


class _Numbers:
    """The numbers of one column in one unit, against which each suspect is judged."""

    def __init__(
        self, counts: Counter[float], suspects: set[float], words: bool, signed: bool, known: _Known
    ):
        self._counts, self._words, self._known = counts, words, known
        self.suspects = suspects
        self.others = sorted(counts.keys() - suspects)
        self._values = [*self.others, *known.cuts]
        """All that are known to be real."""
        self._signed = signed or min(known.cuts, default=1) < 0
        self._enough = sum(counts[value] for value in self.others) >= _ENOUGH

    def are_codes(self) -> bool:
        """Whether the other numbers are a few small whole ones from 0 or 1 up, or there are only words."""
        if self._known.cuts or not self.others:
            return self._words and not self._known.cuts
        first = self.others[0]
        return first in (0, 1) and self.others == [
            first + i for i in range(min(len(self.others), MOST_CODES))
        ]

    def judge(self, value: float) -> _Verdict:
        if not self._known.plausible.holds(value):
            # A 7 that is too low, or a 97 that is too high, is more likely in another unit.
            meant = value < 0 or value > 100 or _NINES.fullmatch(f"{value:g}")
            return _Verdict.CODE if meant else _Verdict.VALUE
        if value < 0:
            verdict = self._negative(value)
        else:
            verdict = self._digit(value) if value < 10 else self._large(value)
        if verdict is _Verdict.VALUE:
            self._values.append(value)
        return verdict

    def _digit(self, value: float) -> _Verdict:
        """A 9 beside 0 and 1 is a code. After a count that thins out, it may be a large count."""
        if value != 9 or not self.are_codes() or max(self.others, default=0) > 5:
            return _Verdict.VALUE
        if self.others and 2 * sum(self._counts[one] for one in (7, 8, 9)) > self._counts.total():
            return _Verdict.DOUBT if 7 not in self._counts and 8 not in self._counts else _Verdict.VALUE
        if not self.others or self.others[-1] <= 2 or self._counts[self.others[-1]] > 2:
            return _Verdict.CODE
        return _Verdict.DOUBT if self._counts[value] > 1 else _Verdict.ODD_VALUE

    def _negative(self, value: float) -> _Verdict:
        values, count = self._values, self._counts[value]
        if self._known.expects(value):
            return self._unless_heaped(value)
        if self._signed or min(values, default=0) < 0:
            reach = max(map(abs, values), default=0)
            if -value <= max(3 * reach, 9 * self._signed):
                return self._unless_heaped(value)
            return (
                _Verdict.CODE if -value > max(10 * reach, 50) and (reach or value < -99) else _Verdict.DOUBT
            )
        if value == -1:  # a result among a few others, as in -1, 0 and 1
            if len(self.others) <= MOST_CODES and not self._known.cuts:
                return _Verdict.VALUE
            if min(values) > 1 or (self._enough and 0 not in values):
                return _Verdict.CODE
            return _Verdict.DOUBT if count > 1 else _Verdict.ODD_VALUE
        if value < -10 or self._enough or self.are_codes() or min(values, default=0) > -value:
            return _Verdict.CODE
        return _Verdict.DOUBT

    def _large(self, value: float) -> _Verdict:
        if self.are_codes() and (self._enough or not self.others):
            return _Verdict.CODE
        nines, count = bool(_NINES.fullmatch(f"{value:.15g}")), self._counts[value]
        if not self._values:
            return _Verdict.DOUBT if value > 1000 and nines else _Verdict.VALUE
        low, high = min(self._values), max(self._values)
        ratio = value / high if high > 0 else math.inf
        # How far it lies above the others, in units of their whole range.
        spans = (value - high) / (high - low) if high > low else math.copysign(math.inf, value - high)
        if self._known.expects(value) or ratio <= 2 or spans <= 1.5:
            if not nines:
                return _Verdict.VALUE
            if self._enough and spans > 0.25 and (count > 2 or value > 100):
                return _Verdict.DOUBT if count > 2 or value > 1000 else _Verdict.ODD_VALUE
            return self._unless_heaped(value)
        if value > 100:
            return self._far_above(ratio, spans, count, nines)
        # One 99 or 88 far above the rest is often real: many measurements have a long tail.
        if self._enough and ratio > (10 if count == 1 else 5 if count == 2 or not nines else 2):
            return _Verdict.CODE if nines or count > 1 else _Verdict.VALUE
        if not nines:
            return _Verdict.DOUBT if self._enough and count > 1 else _Verdict.VALUE
        doubted = count > 1 or ratio > 5 or spans > 5 if self._enough else ratio > (5 if count > 1 else 15)
        return _Verdict.DOUBT if doubted else _Verdict.ODD_VALUE

    def _far_above(self, ratio: float, spans: float, count: int, nines: bool) -> _Verdict:
        """A real value with three digits or more is seldom exactly 999 or 888."""
        if ratio > (5 if self._enough or count > 1 else 50):
            return _Verdict.CODE
        if self._enough and nines and (spans > 2.5 or count > 2):
            return _Verdict.CODE
        return _Verdict.DOUBT if ratio > 3 or count > 1 else _Verdict.ODD_VALUE

    def _unless_heaped(self, value: float) -> _Verdict:
        """A value among the others is in doubt if it is far commoner than those next to it."""
        if self._counts[value] < 5 or len(self._counts) <= MOST_CODES or value == -1:
            return _Verdict.VALUE
        nearest = sorted(self._counts, key=lambda other: abs(other - value))[1 : _ENOUGH + 1]
        heaped = self._counts[value] > 4 * max(self._counts[other] for other in nearest)
        return _Verdict.DOUBT if heaped else _Verdict.VALUE
