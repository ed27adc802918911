"""Recognises the rows of a table that a model was learned from.

The model's digest recognises a whole table. Single rows take its Bloom filter, from the private folder.
A row is fine if its values are specific enough to identify one patient, and otherwise coarse. New patients
can equal a coarse row by chance, so each kind of match has its own significance test. A saved case is
known by its key, whatever its findings.
"""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from hashlib import sha256
from itertools import accumulate, compress

from workup.casework import clock
from workup.evaluation.cohort import Cohort
from workup.evaluation.new_cases import NewCases
from workup.formats.row_filter import (
    FALSE_POSITIVE_RATE,
    FEWEST_ROWS,
    RowFilter,
    UpdateStart,
    filter_bits,
    filter_of,
    with_filter,
)
from workup.inference.cancelling import checked, checkpoint
from workup.model.network import LearnedTable, Network
from workup.model.setup import Setup
from workup.tables.case_columns import DATE, case_keys
from workup.tables.counts import count_column, counts_in
from workup.tables.dates import days_in
from workup.tables.numbers import quantity_in
from workup.tables.spellings import NO, YES
from workup.tables.table import InvalidTable, Table, key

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
    blind: bool = False
    """Whether a table that the model was learned from could not be looked for row by row."""
    checked: bool = False
    """Whether the rows that are not `seen` are known to be new. That takes each filter and its columns."""
    sure: tuple[int, ...] = ()
    """Those of `seen` that no new patient could be mistaken for."""
    undecided: tuple[int, ...] = ()
    """Saved cases that are old enough for an update whose record this computer lacks."""
    diagnosed_since: int = 0
    """How many of the `seen` cases have gained their diagnosis since."""
    holds_last: bool = False
    """Whether every case of the last table that the model was learned from is among the rows."""


def on_seen_rows(seen: int, table: Table) -> list[str]:
    return [
        f"The model was learned from {seen:,} of these {len(table.rows):,} rows, so its advice "
        "on them looks better than it will be on new cases."
    ] * bool(seen)


def recognise(cohort: Cohort, tables: Sequence[LearnedTable] | None = None) -> Recognition:
    """Among the rows that the model was built from, and those of each update; or among those of `tables`."""
    setup, table = cohort.setup, cohort.table
    tables = setup.network.learned_from if tables is None else tables
    if not tables:
        return Recognition()
    columns = {reader.variable.name: i for i, reader in cohort.columns.readers.items()}
    keys, found = case_keys(table), []
    unclaimed = dict(keys)
    for learned in tables:
        if keys and (known := filter_of(learned)) and known.keys:
            found.append(_by_keys(cohort, unclaimed, known))
        elif keys and learned.until:
            found.append(Recognition(undecided=_begun_by(table, learned.until)))
        elif cohort.columns.findings:
            readings = filter(None, [table, _with_flags_as_written(table)])
            each = [_recognise(setup, reading, columns, learned) for reading in readings]
            found.append(max(each, key=lambda one: (len(one.seen), len(one.matching))))
        else:
            found.append(Recognition())

    def united(numbers: Iterable[tuple[int, ...]]) -> tuple[int, ...]:
        return tuple(sorted({number for some in numbers for number in some}))

    return Recognition(
        united(one.seen for one in found),
        united(one.matching for one in found),
        max(one.chance for one in found),
        tuple(dict.fromkeys(name for one in found for name in one.missing)),
        blind=not all(one.checked for one in found),
        checked=not tables[0].update and all(one.checked for one in found),
        sure=united(one.sure for one in found),
        undecided=united(one.undecided for one in found),
        diagnosed_since=sum(one.diagnosed_since for one in found),
        holds_last=found[-1].holds_last,
    )


def with_rows(network: Network, table: Table, columns: Mapping[str, int], count: str) -> Network:
    """Notes that the network was built from these rows. `columns` gives the column of each finding."""
    keys = tuple(case_keys(table).values())
    return _with_rows(network, table, columns, LearnedTable(tuple(columns), count=count), keys, keys)


def with_update(network: Network, cases: NewCases, start: UpdateStart) -> Network:
    """Notes that the network was updated with these cases."""
    cohort, used = cases.cohort, set(cases.numbers.tolist())
    columns = {reader.variable.name: column for column, reader in cohort.columns.findings.items()}
    keys = {number: one for number, one in case_keys(cohort.table).items() if number in used}
    diagnosed = tuple(keys[one.row.number] for one in cohort.rows if one.truth and one.row.number in keys)
    learned = LearnedTable(tuple(columns), count=cases.count, update=True)
    return _with_rows(network, cohort.table, columns, learned, tuple(keys.values()), diagnosed, start)


def _with_rows(
    network: Network,
    table: Table,
    columns: Mapping[str, int],
    learned: LearnedTable,
    keys: tuple[str, ...],
    diagnosed: tuple[str, ...],
    start: UpdateStart | None = None,
) -> Network:
    if not (columns or keys):
        return network
    rows = _row_filter(table, list(columns.values()), learned.count)
    learned = replace(learned, until=clock.now().date() if keys else None)
    return with_filter(network, learned, replace(rows, keys=keys, diagnosed=diagnosed, start=start))


def _by_keys(cohort: Cohort, unclaimed: dict[int, str], known: RowFilter) -> Recognition:
    """Takes the rows that it finds out of `unclaimed`. Cases can share a key, so each key finds one row."""
    wanted, seen = Counter(known.keys), {}
    for number, case_key in list(unclaimed.items()):
        if wanted[case_key]:
            wanted[case_key] -= 1
            seen[number] = unclaimed.pop(number)
    now = Counter(
        seen[row.number]
        for row in cohort.table.rows
        if row.number in seen and any(row.cells[i] for i in cohort.columns.diagnoses)
    )
    since, numbers = (now - Counter(known.diagnosed)).total(), tuple(seen)
    return Recognition(
        numbers, numbers, checked=True, sure=numbers, diagnosed_since=since, holds_last=not wanted.total()
    )


def _begun_by(table: Table, day: date) -> tuple[int, ...]:
    """The rows that are not known to have begun after that day."""
    days: dict[int, date] = {}
    with suppress(InvalidTable):
        days = days_in(table, table.column(DATE))
    return tuple(row.number for row in table.rows if days.get(row.number, day) <= day)


def cases_in(table: Table, count: str) -> int:
    return sum(_times(table, count))


def _with_flags_as_written(table: Table) -> Table | None:
    """Stored filters may have hashed "60.5 H" with its letter. None if no number has lost such an ending."""

    def hashed(cell: str, written: str) -> str:
        lost = cell != written and not written[-1:].isdigit() and quantity_in(cell)
        return written if lost else cell

    rows = [
        row
        if row.original in ((), row.cells)
        else replace(row, cells=tuple(map(hashed, row.cells, row.original)))
        for row in checked(table.rows)
    ]
    return replace(table, rows=tuple(rows)) if rows != list(table.rows) else None


def _recognise(setup: Setup, table: Table, columns: Mapping[str, int], learned: LearnedTable) -> Recognition:
    known, places = filter_of(learned), [columns.get(name) for name in learned.variables]
    missing = tuple(name for name in learned.variables if name not in columns)
    # A build leaves out the rows without a diagnosis.
    training, used = None if learned.update else setup.training, table
    if training and training.target in columns:
        used = table.rows_with_value(columns[training.target])
    times = _times(used, training.count if training else learned.count)
    present = [place for place in places if place is not None]
    digest = known.salt.hex() if known else learned.digest

    def starts_with_them(end: int) -> bool:
        return not missing and _salt(_counted(_results(used, present)[:end], times[:end])).hex() == digest

    end = len(times)
    if size := known.rows if known else training and training.cases:  # the table may have grown at its end
        end = bisect(list(accumulate(times)), size)
    first = replace(used, rows=used.rows[:end])
    in_order = bool(known and _shares_columns(first, places, times[:end], known))
    if (same := starts_with_them(end)) or (in_order and end == len(times)):
        # A few coarse rows can equal the earlier ones by chance.
        sure = _surprise(_results(first, present), times[:end], in_order) > -math.log2(_FALSE_ALARMS)
        if sure or end == len(times) or known is None:
            numbers = tuple(row.number for row in first.rows)
            return Recognition(numbers, numbers, checked=True, sure=numbers * sure, holds_last=sure and same)
    if missing or known is None:
        return Recognition(missing=missing)
    rows = _results(table, present)
    hits = {row for row in checked(set(rows)) if _encoded(row) in known}
    fine = _fine(set(rows), known.information, known.rows)
    seen = _beyond_chance(hits, fine, [row for row in rows if row not in fine], known)
    chance = known.coarse_repeats / known.rows

    def among(these: set[_Results]) -> tuple[int, ...]:
        return tuple(row.number for row, results in zip(table.rows, rows, strict=True) if results in these)

    alone = seen if chance * len(rows) < 1 else seen & fine
    return Recognition(among(seen), among(hits), chance, checked=True, sure=among(alone))


def _surprise(rows: list[_Results], times: list[int], in_order: bool) -> float:
    """In bits: how unlikely other patients would be to give these rows, in this order or in any."""

    def as_sequence(counts: Collection[int]) -> float:
        total = sum(counts)
        return sum(n * math.log2(total / n) for n in counts)

    counts = list(_counted(rows, times).values())
    orders = (math.lgamma(sum(counts) + 1) - sum(math.lgamma(n + 1) for n in counts)) / math.log(2)
    return max(as_sequence(counts) - orders, as_sequence(list(Counter(rows).values())) * in_order)


def _shares_columns(table: Table, places: Sequence[int | None], times: list[int], known: RowFilter) -> bool:
    """Whether most columns are the learned table's, cell for cell: others may be corrected or left out."""
    if known.rows != sum(times) or known.rows < FEWEST_ROWS:
        return False
    pairs = zip(places, known.columns, strict=False)
    same = [_column_hash(table, place, times) == hashed for place, hashed in pairs if place is not None]
    return 2 * sum(same) > len(same)


def _column_hash(table: Table, column: int, times: list[int]) -> bytes:
    checkpoint()
    cells = (f"{n}\x1f{_plain(cell)}" for cell, n in zip(table.cells(column), times, strict=True))
    return sha256("\x1e".join(cells).encode()).digest()[:16]


def _row_filter(table: Table, columns: Sequence[int], count: str) -> RowFilter:
    each = _times(table, count)
    rows = _counted(_results(table, columns), each)
    information = tuple(_information([row[i] for row in rows]) for i in range(len(columns)))
    total = rows.total()
    fine_rows = _fine(rows, information, total)
    fine = [rows[row] for row in fine_rows]
    if 0 < sum(times for times in fine if times > 1) < _COPIED_SHARE * sum(fine):
        information, fine_rows = (0.0,) * len(columns), set()
    coarse = [times for row, times in rows.items() if row not in fine_rows]
    return RowFilter(
        salt=(salt := _salt(rows)),
        bits=filter_bits(salt, [_encoded(row) for row in checked(rows)]),
        information=information,
        rows=total,
        coarse_rows=sum(coarse),
        coarse_repeats=sum(times for times in coarse if times > 1),
        columns=tuple(_column_hash(table, column, each) for column in columns),
    )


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
    return [tuple(_plain(row.cells[i]) for i in columns) for row in checked(table.rows)]


@lru_cache(maxsize=65_536)
def _plain(cell: str) -> str:
    """A cell's normal form, which saved filters depend on. Ten digits survive a spreadsheet's rounding."""
    if quantity := quantity_in(cell):
        return f"{quantity.bound}{quantity.value + 0.0:.10g}" + key(quantity.unit) * (len(quantity.unit) == 1)
    return "1" if key(cell) in YES else "0" if key(cell) in NO else key(cell)


def _times(table: Table, count: str) -> list[int]:
    """How many cases each row stands for."""
    try:
        return counts_in(table, count_column(table, count))
    except InvalidTable:  # a later table need not be a tally
        return [1] * len(table.rows)


def _counted(rows: list[_Results], counts: list[int]) -> Counter[_Results]:
    counted = Counter[_Results]()
    for row, times in zip(rows, counts, strict=True):
        counted[row] += times
    return +counted


def _encoded(row: _Results) -> bytes:
    return "\x1f".join(row).encode()


def _salt(rows: Counter[_Results]) -> bytes:
    lines = sorted(b"%d\x1f%b" % (times, _encoded(row)) for row, times in checked(rows.items()))
    return sha256(b"\x1e".join(lines)).digest()[:16]


def _information(cells: list[str]) -> float:
    """The collision entropy of the filled cells, or 0 for a coarse column."""
    checkpoint()
    counts = Counter(filter(None, cells))
    bits = math.log2(counts.total() ** 2 / sum(n * n for n in counts.values())) if counts else 0.0
    return round(bits, 1) if bits >= _FINE_BITS else 0.0


def _fine(rows: Iterable[_Results], information: Sequence[float], total: int) -> set[_Results]:
    """Those rows whose filled cells have enough bits to identify one patient among `total`."""
    needed = math.log2(max(total, 1)) + _SPARE_BITS
    return {row for row in checked(rows) if sum(compress(information, row)) >= needed}
