"""A REDCap export has a row for each event and repeated form of a record. They are joined into one."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from workup.inference.cancelling import checkpoint
from workup.model.labels import first_few
from workup.tables.identifiers import identifier_kind, redcap_layout, redcap_record_column
from workup.tables.table import InvalidTable, Row, Table, key

_CHECKBOX = re.compile(r"(.+)___\w+|(.+) \(choice=.*\)")
_UNTICKED = {"", "0", "unchecked"}

_Sources = dict[int, list[Row]]
"""By column, the rows of one record that have a value in it."""


def joined_records(table: Table) -> Table:
    """One row for each record, numbered as its first. Any other table is returned as it is.

    No value is chosen over another: a record whose rows disagree keeps those rows.
    """
    if not (layout := redcap_layout(table)):
        return table
    if (column := redcap_record_column(table)) is None:
        raise InvalidTable(
            f"“{table.headings[layout[0]]}” shows that a record has several rows, but no column says which "
            "record a row belongs to. Put the record ID in the first column, as REDCap does."
        )
    by_record: dict[str | int, list[Row]] = defaultdict(list)
    for row in table.rows:
        by_record[row.number if row.fault else row.as_written(column) or row.number].append(row)
    if len(by_record) == len(table.rows):
        return table
    unasked = _unasked_checkboxes(table, layout)
    records = [(rows, _sources(rows, layout, unasked)) for rows in by_record.values()]
    repeated = {i for _, sources in records for i, rows in sources.items() if len(rows) > 1}
    results = {i for i in repeated if not identifier_kind(table, i)}  # dates and notes may differ
    joined, split, disputed = [], 0, set[int]()
    for rows, sources in records:
        checkpoint()
        differing = {i for i in results if len({key(row.cells[i]) for row in sources.get(i, ())}) > 1}
        joined += _apart(rows, sources, differing, repeated) if differing else [_filled(rows[0], sources)]
        split, disputed = split + bool(differing), disputed | differing
    remark = (
        f"The {len(table.rows):,} rows of this REDCap export are joined by “{table.headings[column]}” into "
        f"{len(records):,} records."
    )
    if split:
        remark += (
            f" In {split:,} of them the rows disagree on: "
            f"{first_few([table.headings[i] for i in sorted(disputed)])}. Each of those rows stays a case, "
            "with the values that its record has only once. For one case a record, export only the event or "
            "instance that you mean."
        )
    return replace(table, rows=tuple(joined), remarks=(*table.remarks, remark))


def _kind_of_row(row: Row, layout: Sequence[int]) -> tuple[str, ...]:
    return tuple(row.cells[i] for i in layout if not row.cells[i].isdecimal())  # without the instance


def _unasked_checkboxes(table: Table, layout: Sequence[int]) -> dict[tuple[str, ...], set[int]]:
    """By event and form, the checkboxes that are never ticked there: REDCap writes 0 for unasked ones too."""
    fields = {i: box[1] or box[2] for i, h in enumerate(table.headings) if (box := _CHECKBOX.fullmatch(h))}
    asked: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for row in table.rows:
        checkpoint()
        ticked = (field for i, field in fields.items() if key(row.as_written(i)) not in _UNTICKED)
        asked[_kind_of_row(row, layout)].update(ticked)
    anywhere = set[str]().union(*asked.values())
    return {kind: {i for i in fields if fields[i] in anywhere - here} for kind, here in asked.items()}


def _sources(rows: list[Row], layout: Sequence[int], unasked: dict[tuple[str, ...], set[int]]) -> _Sources:
    checkpoint()
    sources: _Sources = defaultdict(list)
    for row in rows:
        skipped = unasked[_kind_of_row(row, layout)]
        for i, cell in enumerate(row.cells):
            if cell and row.as_written(i) and i not in skipped and i not in layout:
                sources[i].append(row)
    return sources


def _apart(rows: list[Row], sources: _Sources, differing: set[int], repeated: Collection[int]) -> list[Row]:
    """The rows with a value in a `differing` column. What such a row measured is not lent to the others."""
    kept = {row.number for i in differing for row in sources[i]}
    shared = {
        i: [row for row in having if i not in repeated or row.number not in kept]
        for i, having in sources.items()
    }
    own: dict[int, _Sources] = {number: {} for number in kept}
    for i, having in sources.items():
        for row in having:
            own.get(row.number, {})[i] = [row]
    return [_filled(row, shared | own[row.number]) for row in rows if row.number in kept]


def _filled(row: Row, sources: _Sources) -> Row:
    """The row with each cell taken from the first of its sources."""
    donors = list(enumerate((sources.get(i) or [row])[0] for i in range(len(row.cells))))
    cells = tuple(donor.cells[i] for i, donor in donors)
    return replace(row, cells=cells, original=tuple(donor.as_written(i) for i, donor in donors))
