"""A checklist's finding from the items that were typed, or from a table with a column for each item."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import TypeGuard

from workup.entry.column_reader import ColumnReader, fitting
from workup.entry.typed_values import VALUE
from workup.model.checklist import NONE, Item
from workup.model.errors import InvalidFinding, UnknownName, suggestion
from workup.model.findings import Finding
from workup.model.labels import first_few
from workup.model.network import Network, Variable
from workup.tables.codes import code_option
from workup.tables.missing_codes import MissingCodes
from workup.tables.spellings import is_no, is_yes
from workup.tables.table import DASHES, TICKS, InvalidTable, Row, Table, blanks, key, number_in


def score_finding(variable: Variable, items: str | Iterable[str]) -> Finding:
    """Items go by name or label, in a list or in one text with commas. "none" or [] ticks nothing."""
    if not variable.checklist:
        raise InvalidFinding(f"{variable.label} has no checklist. Give its result instead.")
    if isinstance(items, Mapping):  # iterating would tick those that are False too
        raise InvalidFinding(f"For {variable.label}, list only the items that apply.")
    if isinstance(items, str) and not items.strip(", "):
        raise InvalidFinding(f"List the items of {variable.label} that apply, or write “{NONE}”.")
    texts = _split(variable, items) if isinstance(items, str) else list(map(str, items))
    if NONE in map(key, texts):
        if len(texts) > 1:
            raise InvalidFinding(f"For {variable.label}, “{NONE}” cannot stand beside an item.")
        texts = []
    return Finding.from_items(variable, [_item(variable, text).name for text in texts])


def gives_items(value: object, variable: Variable) -> TypeGuard[str | Collection[str]]:
    """Whether a score's value is meant as its items, and not as a result, a total or a blank."""
    if not variable.checklist or not isinstance(value, str):
        return bool(variable.checklist) and isinstance(value, Collection)
    if fitting(value.strip(), list(zip(variable.states, variable.state_labels, strict=True))):
        return False
    # Other words count as items too, so that a misspelt one is answered with their names.
    return (
        key(value) == NONE
        or bool(_named(variable, value))
        or not (blanks([value.strip()]) or VALUE.fullmatch(value.strip()))
    )


def _named(variable: Variable, text: str) -> list[Item]:
    spellings = [(item.name, item.label) for item in variable.checklist]
    return [variable.checklist[i] for i in fitting(text.strip(), spellings)]


def _item(variable: Variable, text: str) -> Item:
    if len(named := _named(variable, text)) == 1:
        return named[0]
    names = [item.name for item in variable.checklist]
    raise UnknownName(
        f"“{text.strip()}” is no item of {variable.label}.{suggestion(text.strip(), names)} "
        f"Its items are: {', '.join(names)}. Its results are: {', '.join(variable.states)}."
    )


def _split(variable: Variable, text: str) -> list[str]:
    """At commas, except those within a label."""
    parts, texts = [part for part in text.split(",") if part.strip()], []
    while parts:
        size = next((n for n in range(len(parts), 1, -1) if _named(variable, ",".join(parts[:n]))), 1)
        texts.append(",".join(parts[:size]))
        parts = parts[size:]
    return texts


class ItemColumns(ColumnReader):
    """Reads a score from its items' columns, and checks it against the column of totals if there is one."""

    def __init__(
        self, table: Table, columns: Mapping[Item, int], variable: Variable, total: ColumnReader | None
    ) -> None:
        self.variable, self.columns, self._total = variable, columns, total
        self.remarks = list(total.remarks) if total else []
        self.missing = MissingCodes()
        for column in columns.values():
            _refuse_one_and_two(table, column)
        marks = {cell.casefold() for column in columns.values() for cell in table.cells(column)}
        self._blank_is_no = bool(marks & TICKS) and marks <= TICKS | {""}
        # Beside a check mark, a cross means no.
        self._crosses = {"x", "×"} if marks & TICKS - {"x", "×"} else set()

    def finding(self, row: Row) -> Finding | None:
        """Falls back on the column of totals if items are unanswered. None if the row gives nothing."""
        variable, stated = self.variable, self._total.finding(row) if self._total else None
        answers = {item: self._applies(item, row, column) for item, column in self.columns.items()}
        gaps = [item.label for item, answer in answers.items() if answer is None]
        if len(gaps) == len(answers):
            return stated
        if gaps and not self._blank_is_no:
            if stated:
                return stated
            raise InvalidFinding(f"{variable.label}: there is no answer for {first_few(gaps, 3, '; ')}.")
        found = Finding.from_items(variable, [item.name for item, answer in answers.items() if answer])
        if stated and (
            stated.likelihood != found.likelihood or stated.measured not in (None, found.measured)
        ):
            raise InvalidFinding(
                f"{variable.label}: its items give {found.label(variable)}, and its own column "
                f"{stated.label(variable)}."
            )
        return found

    def _applies(self, item: Item, row: Row, column: int) -> bool | None:
        if not (cell := row.cells[column]):
            dash = row.as_written(column) in DASHES
            return False if dash and self._blank_is_no else None
        if is_no(cell) or cell.casefold() in self._crosses:
            return False
        if is_yes(cell) or cell.casefold() in TICKS or number_in(cell) == item.points:
            return True
        raise InvalidFinding(f"{self.variable.label}: “{cell}” under {item.label} is neither yes nor no.")


def _refuse_one_and_two(table: Table, column: int) -> None:
    """Beside 0, a 1 means yes. Beside 2 it may mean either."""
    cells, heading = set(map(key, table.cells(column))), table.headings[column]
    if cells >= {"1", "2"} and "0" not in cells:
        options = (code_option(heading, {"1": one, "2": two}) for one, two in (("yes", "no"), ("no", "yes")))
        raise InvalidTable(
            f"“{heading}” is coded 1 and 2, and either may mean yes. Say which: {' or '.join(options)}."
        )


def read_item_columns(
    table: Table, network: Network, readers: dict[int, ColumnReader], free: list[int]
) -> list[str]:
    """Moves each complete set of item columns from `free` to `readers`. Returns remarks on the other sets."""
    remarks, unread = [], list(free)
    for variable in (one for one in network.visible if one.checklist):
        columns = _item_columns(table, variable, unread)
        if missing := [item.name for item in variable.checklist if item not in columns]:
            if columns:
                remarks.append(f"{variable.label} is not added up, as no column gives {first_few(missing)}.")
            continue
        total = next((i for i, reader in readers.items() if reader.variable is variable), None)
        place = next((i for i in columns.values() if i in free), None) if total is None else total
        if place is None:
            remarks.append(f"{variable.label} is not added up: head its items' columns with its name too.")
            continue
        readers[place] = ItemColumns(table, columns, variable, readers.get(place))
        free[:] = [i for i in free if i not in columns.values()]
    return remarks


def _item_columns(table: Table, variable: Variable, free: Iterable[int]) -> dict[Item, int]:
    """The `free` columns that are headed by an item, alone or after the score's name or label."""
    found: dict[Item, int] = {}
    owners = [key(text) for text in (variable.name, variable.label, variable.short_label)]
    for column in free:
        heading = table.headings[column]
        rests = [key(heading).removeprefix(owner).lstrip(" .:-") for owner in owners]
        for item in next(filter(None, (_named(variable, text) for text in (heading, *rests))), []):
            if (first := found.setdefault(item, column)) != column:
                raise InvalidTable(
                    f"The columns “{table.headings[first]}” and “{heading}” both give {item.label}."
                )
    return found


def with_results(table: Table, readers: Mapping[int, ColumnReader]) -> Table:
    """Replaces each score's columns with one column of results, so that learning keeps its ranges."""
    scores = {i: reader for i, reader in readers.items() if reader.variable.checklist}
    items = {i for one in scores.values() if isinstance(one, ItemColumns) for i in one.columns.values()}
    kept = [i for i in range(len(table.headings)) if i in readers or i not in items]

    def cell(row: Row, column: int) -> str:
        if column not in scores or row.fault:
            return row.cells[column]
        try:
            finding = scores[column].finding(row)
        except InvalidFinding as error:
            raise table.error(row, column, error) from None
        return finding.describe(scores[column].variable.states) if finding else ""

    if not scores:
        return table
    headings = tuple(scores[i].variable.name if i in scores else table.headings[i] for i in kept)
    rows = (Row(row.number, tuple(cell(row, i) for i in kept), row.fault) for row in table.rows)
    return replace(table, headings=headings, rows=tuple(rows))
