"""A table's column of true diagnoses, and what its cells mean to a setup."""

from collections.abc import Sequence
from dataclasses import replace

from workup.entry.column_reader import ColumnReader
from workup.entry.rows import Columns, is_function_of_parent, match_columns
from workup.evaluation.diagnoses import Diagnoses
from workup.model.errors import InvalidFinding, InvalidSetup
from workup.model.labels import first_few, remark_on
from workup.model.setup import Setup
from workup.tables.spellings import categories, codes, result_named
from workup.tables.table import InvalidTable, Row, Table


def with_target_column(setup: Setup, diagnoses: Diagnoses, table: Table, name: str) -> Table:
    """The table with that column headed like the target, so that every later step finds it."""
    column, target = table.column(name), diagnoses.target
    matched = match_columns(setup, table).readers
    if column in matched and matched[column].variable.name != target.name:
        raise InvalidTable(
            f"“{table.headings[column]}” gives {matched[column].variable.label} in this model, "
            f"so it cannot hold the true state of {target.label}."
        )
    headings = [
        f"other {heading}" if i in matched and matched[i].variable.name == target.name else heading
        for i, heading in enumerate(table.headings)
    ]
    headings[column] = target.name
    return replace(table, headings=tuple(headings))


class Truths:
    def __init__(
        self, setup: Setup, diagnoses: Diagnoses, table: Table, columns: Columns, present: Sequence[str]
    ) -> None:
        self._diagnoses = diagnoses
        self.column, self._reader = _column_of(diagnoses, table, columns)
        self.grouped: dict[str, int] = {}
        """Each cell's index into the diagnoses, where the cells are grouped."""
        self.remarks: list[str] = []
        cells = table.cells(self.column)
        if present:
            if diagnoses.present is None:
                raise InvalidSetup("--present is for a setup that weighs one condition against its absence.")
            if unknown := [name for name in present if result_named(name, cells) is None]:
                found = first_few(list(categories(cells).values()))
                raise InvalidTable(f"No case has “{unknown[0]}”. The diagnoses are: {found}.")
            self._group(cells, present)
        # A later table may give the diagnoses that were grouped, or the model's own two states.
        elif (grouped := _built_with(setup, diagnoses)) and (
            any(result_named(name, cells) for name in grouped) or not all(map(self._reads, table.rows))
        ):
            self._group(cells, grouped)

    def of(self, row: Row) -> int:
        """An index into the diagnoses. Raises `InvalidFinding` for a row that gives none."""
        if (cell := row.cells[self.column]) in self.grouped:
            return self.grouped[cell]
        finding, target = self._reader.finding(row), self._diagnoses.target
        if finding is None or finding.state_index is None:
            raise InvalidFinding("It has no diagnosis.")
        fixed = self._reader.variable.name != target.name
        state = int(target.cpt[finding.state_index].argmax()) if fixed else finding.state_index
        return self._diagnoses.index_of(target.states[state])

    def _reads(self, row: Row) -> bool:
        try:
            self._reader.finding(row)
        except InvalidFinding:
            return False
        return True

    def _group(self, cells: Sequence[str], present: Sequence[str]) -> None:
        found, named = categories(cells), {result_named(name, cells) for name in present}
        results, condition = list(found), self._diagnoses.present or 0
        self.grouped = {
            cell: condition if results[code] in named else 1 - condition
            for cell, code in zip(cells, codes(cells, found), strict=True)
            if cell
        }
        for word, inside in (("present", True), ("absent", False)):
            spellings = (text for result, text in found.items() if (result in named) == inside)
            self.remarks += remark_on(f"Counted as {word}: {{}}.", spellings)


def _built_with(setup: Setup, diagnoses: Diagnoses) -> tuple[str, ...]:
    """The diagnoses that were grouped as present when the model was learned."""
    training = setup.training
    return training.present if training and training.target == diagnoses.target.name else ()


def _column_of(diagnoses: Diagnoses, table: Table, columns: Columns) -> tuple[int, ColumnReader]:
    """The target's own column, or else that of a hypothesis which alone fixes it."""
    target = diagnoses.target  # it is among the findings if it can be tested
    by_name = {reader.variable.name: (i, reader) for i, reader in columns.readers.items()}
    if target.name in by_name:
        return by_name[target.name]
    if is_function_of_parent(target) and target.parents[0] in by_name:
        return by_name[target.parents[0]]
    spare = first_few([table.headings[i] for i in columns.ignored], most=40)
    raise InvalidTable(
        f"No column of {table.name} is named like {target.label}, so the true diagnoses are not known. "
        + (f"Choose their column (--target) from: {spare}." if spare else "Add a column with them.")
    )
