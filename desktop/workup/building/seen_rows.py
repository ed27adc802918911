"""Recognises the rows of a table that a model was learned from, by Bloom filters of their findings.

A row is fine if its values are specific enough to identify one patient, and otherwise coarse. New patients
can equal a coarse row by chance, so each kind of match has its own significance test.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256

from workup.building.counts import count_column, counts_in
from workup.building.row_cases import match_columns
from workup.building.spellings import NO, YES
from workup.formats.quantities import quantity_in
from workup.formats.tables import InvalidTable, Table, key
from workup.model.row_filter import FALSE_POSITIVE_RATE, RowFilter, filter_bits
from workup.model.setup import Setup

_FINE_BITS = 3.0
"""The least collision entropy, in bits, at which a column counts towards identifying a patient."""
_SPARE_BITS = 12.0
"""A fine row's columns have this many bits beyond log2(rows). The margin allows for correlation."""
_COPIED_SHARE = 0.25
"""If some fine rows repeat but under this share, values may be imputed, and all rows count as coarse."""
_FALSE_ALARMS = 0.001

_Results = tuple[str, ...]


@dataclass(frozen=True)
class Recognition:
    seen: tuple[int, ...] = ()
    """The numbers of the rows that were learned from. Empty if chance explains the `matching` ones."""
    matching: tuple[int, ...] = ()
    """The numbers of all rows whose findings equal those of a row that was learned from."""
    chance: float = 0.0
    """The estimated share of new patients who would match all the same."""
    missing: tuple[str, ...] = ()
    """Variables that the table has no column for. With any, rows may go unrecognised."""
    checked: bool = False
    """False if none is seen, and the model keeps no trace of some rows or a column is `missing`."""


def seen_rows(setup: Setup, table: Table) -> tuple[int, ...]:
    """The `Row.number` of each row that the model was learned from."""
    return recognise(setup, table).seen


def recognise(setup: Setup, table: Table) -> Recognition:
    """Among the rows that the model was built from, and those of each update."""
    found, known = [], setup.network.row_filter
    while known:
        found.append(_recognise(setup, table, known))
        if not known.update:
            break
        known = known.earlier
    seen = sorted({number for one in found for number in one.seen})
    return Recognition(
        tuple(seen),
        tuple(sorted({number for one in found for number in one.matching})),
        max((one.chance for one in found), default=0.0),
        tuple(dict.fromkeys(name for one in found for name in one.missing)),
        checked=bool(seen) or (known is not None and all(one.checked for one in found)),
    )


def with_update(
    earlier: RowFilter | None, table: Table, columns: Mapping[str, int], count: str
) -> RowFilter | None:
    """Adds the rows of an update, by the columns of its findings. Without any there is nothing to add."""
    if not columns:
        return earlier
    return replace(row_filter(table, columns, count), update=True, count=count, earlier=earlier)


def _recognise(setup: Setup, table: Table, known: RowFilter) -> Recognition:
    columns = {reader.variable.name: i for i, reader in match_columns(setup, table).readers.items()}
    if missing := tuple(name for name in known.variables if name not in columns):
        return Recognition(missing=missing)
    rows = _results(table, [columns[name] for name in known.variables])
    hits = {row for row in set(rows) if _encoded(row) in known}
    coarse = {row for row in set(rows) if _is_coarse(row, known.information, known.rows)}
    if _is_training_table(setup, table, columns, known):
        seen = hits
    else:
        seen = _beyond_chance(hits, set(rows) - coarse, [row for row in rows if row in coarse], known)

    def numbers(among: set[_Results]) -> tuple[int, ...]:
        return tuple(row.number for row, results in zip(table.rows, rows, strict=True) if results in among)

    return Recognition(numbers(seen), numbers(hits), known.coarse_repeats / known.rows, checked=True)


def _is_training_table(setup: Setup, table: Table, columns: dict[str, int], known: RowFilter) -> bool:
    """Whether the table has the same multiset of rows, by its hash. It works for coarse rows too."""
    training = None if known.update else setup.training
    if training and training.target in columns:
        table = table.rows_with_value(columns[training.target])
    rows = _results(table, [columns[name] for name in known.variables])
    return _salt(_counted(table, rows, training.count if training else known.count)) == known.salt


def row_filter(table: Table, variables: Mapping[str, int], count: str) -> RowFilter:
    """The Bloom filter of the table's rows. `variables` gives the column of each finding."""
    rows = _counted(table, _results(table, list(variables.values())), count)
    information = tuple(_information([row[i] for row in rows]) for i in range(len(variables)))
    fine = [times for row, times in rows.items() if not _is_coarse(row, information, rows.total())]
    if 0 < sum(times for times in fine if times > 1) < _COPIED_SHARE * sum(fine):
        information = (0.0,) * len(variables)
    coarse = [times for row, times in rows.items() if _is_coarse(row, information, rows.total())]
    salt = _salt(rows)
    bits = filter_bits(salt, [_encoded(row) for row in rows])
    repeats = sum(times for times in coarse if times > 1)
    return RowFilter(tuple(variables), salt, bits, information, rows.total(), sum(coarse), repeats)


def _beyond_chance(
    hits: set[_Results], fine: set[_Results], coarse: list[_Results], known: RowFilter
) -> set[_Results]:
    """The hits that are too many for chance, tested apart for fine rows and coarse ones.

    Fine rows get a binomial test at the filter's false positive rate. Coarse rows get a beta-binomial test at
    the Good-Turing estimate of how often a new row equals an old one.
    """
    if not hits:
        return hits
    from scipy.stats import betabinom, binom

    seen = set()
    if binom.sf(len(hits & fine) - 1, len(fine), FALSE_POSITIVE_RATE) < _FALSE_ALARMS:
        seen |= hits & fine
    # Good and Turing: a new row matches as often as an old one equals another. Those come in pairs.
    repeats, singles = known.coarse_repeats / 2 + 1, (known.coarse_rows - known.coarse_repeats) / 2 + 1
    if betabinom.sf(sum(row in hits for row in coarse) - 1, len(coarse), repeats, singles) < _FALSE_ALARMS:
        seen |= hits - fine
    return seen


def _results(table: Table, columns: Sequence[int]) -> list[_Results]:
    return [tuple(_plain(row.cells[i]) for i in columns) for row in table.rows]


@lru_cache(maxsize=65_536)
def _plain(cell: str) -> str:
    """A cell's normal form, which saved filters depend on. Ten digits survive a spreadsheet's rounding."""
    if quantity := quantity_in(cell):
        return f"{quantity.bound}{quantity.value + 0.0:.10g}" + key(quantity.unit) * (len(quantity.unit) == 1)
    return "1" if key(cell) in YES else "0" if key(cell) in NO else key(cell)


def _counted(table: Table, rows: list[_Results], count: str) -> Counter[_Results]:
    try:
        counts = counts_in(table, count_column(table, count))
    except InvalidTable:  # a later table need not be a tally
        counts = [1] * len(rows)
    counted = Counter[_Results]()
    for row, times in zip(rows, counts, strict=True):
        counted[row] += times
    return +counted


def _encoded(row: _Results) -> bytes:
    return "\x1f".join(row).encode()


def _salt(rows: Counter[_Results]) -> bytes:
    lines = sorted(b"%d\x1f%b" % (times, _encoded(row)) for row, times in rows.items())
    return sha256(b"\x1e".join(lines)).digest()[:16]


def _information(cells: list[str]) -> float:
    """The collision entropy of the filled cells, or 0 for a coarse column."""
    counts = Counter(filter(None, cells))
    bits = math.log2(counts.total() ** 2 / sum(n * n for n in counts.values())) if counts else 0.0
    return round(bits, 1) if bits >= _FINE_BITS else 0.0


def _is_coarse(row: _Results, information: Sequence[float], rows: int) -> bool:
    bits = sum(bits for cell, bits in zip(row, information, strict=True) if cell)
    return bits < math.log2(rows) + _SPARE_BITS
