"""Cells copied from a spreadsheet, placed in a variable's table."""

import csv
import math
from dataclasses import dataclass

import numpy as np

from workup.editing.checks import RefusedEdit
from workup.formats import limits
from workup.model.network import Network, Variable
from workup.tables.numbers import UnreadableNumber, parse_number, parse_percentage

Place = tuple[int, int]
"""A row, counted with the last parent changing fastest, and a state. After the states is the sample size."""

SAMPLE_SIZE, EXACT = "Sample size", "exact"


@dataclass(frozen=True)
class Pasted:
    cells: dict[Place, float]
    guessed_fractions: bool
    """Whether a bare 0.9 was read as 90% on a guess: no whole row showed that the numbers are fractions."""


def parse_sample_size(text: str) -> float:
    if text.strip().casefold() in ("", EXACT, "inf"):
        return math.inf
    if (size := parse_number(text)) <= 0:
        raise RefusedEdit(f"A sample size must be above 0, and is {text.strip()}. Leave it empty for exact.")
    return size


def read_pasted(text: str, network: Network, variable: Variable, start: Place) -> Pasted:
    """Headings and the parents' states say where numbers go. Without them, they go from `start` on."""
    limits.check_bytes(len(text), limits.SHEET_BYTES, "The clipboard holds more")
    lines = [[cell.strip() for cell in line] for line in csv.reader(text.splitlines(), delimiter="\t")]
    if not (lines := [line for line in lines if any(line)]):
        raise RefusedEdit("The clipboard holds no cells.")
    parents, size = [network[parent] for parent in variable.parents], len(variable.states)
    rows = variable.cpt.size // size
    listed = len(lines) - (lines[-1][0] == SAMPLE_SIZE)
    if not parents and listed == size and len(lines[0]) <= 2 and not _is_heading(lines):
        lines = [list(column) for column in zip(*lines, strict=False)]  # a prior that is listed downwards
    if _is_heading(lines) or (len(lines) == rows + 1 and _is_named(lines[0][-size:], variable)):
        keys, columns = _by_heading(lines.pop(0), variable, parents)
        start = (0, 0) if len(lines) == rows else start
    else:
        width = max(map(len, lines))
        labelled = width > size + 1 or not all(_is_number(cell) for cell in lines[0][: len(parents)][:1])
        keys = list(range(len(parents))) if labelled and width > len(parents) else []
        whole = width - len(keys) >= size and start[1] + width - len(keys) > size
        first = 0 if keys or whole else start[1]
        start = (0, first) if len(lines) == rows else start
        columns = {at: first + at - len(keys) for at in range(len(keys), width)}
    if max(columns.values(), default=size + 1) > size or (not keys and start[0] + len(lines) > rows):
        raise RefusedEdit(f"These cells do not fit the table of {variable.label} from this cell on.")
    typed: dict[Place, str] = {}
    for number, line in enumerate(lines):
        line += [""] * (max([*keys, *columns]) + 1 - len(line))
        row = _row([line[at] for at in keys], parents) if keys else start[0] + number
        for at, column in columns.items():
            if (row, column) in typed:
                raise RefusedEdit(f"The row for {', '.join(line[at] for at in keys)} is there twice.")
            typed[row, column] = line[at]
    bare = [parse_number(cell) for (_, at), cell in typed.items() if at < size and not cell.endswith("%")]
    signed = any(cell.endswith("%") for cell in typed.values())
    fractions = bool(bare) and max(bare) <= 1

    def value(column: int, cell: str) -> float:
        if column == size:
            return parse_sample_size(cell)
        return parse_number(cell) if fractions and not cell.endswith("%") else parse_percentage(cell)

    cells = {place: value(place[1], cell) for place, cell in typed.items()}
    return Pasted(cells, fractions and (signed or not set(range(size)) <= set(columns.values())))


def _is_number(cell: str) -> bool:
    try:
        parse_percentage(cell)
    except UnreadableNumber:
        return cell.casefold() == EXACT
    return True


def _is_heading(lines: list[list[str]]) -> bool:
    return len(lines) > 1 and any(lines[0]) and not any(map(_is_number, lines[0][-2:]))


def _is_named(cells: list[str], variable: Variable) -> bool:
    return all(_state(cell, variable) is not None for cell in cells)


def _state(cell: str, variable: Variable) -> int | None:
    if cell in variable.state_labels:
        return variable.state_labels.index(cell)
    for names in (variable.states, variable.state_labels):
        if cell.casefold() in (folded := [name.casefold() for name in names]):
            return folded.index(cell.casefold())
    return None


def _by_heading(
    headings: list[str], variable: Variable, parents: list[Variable]
) -> tuple[list[int], dict[int, int]]:
    """Each parent's column, if the rows are named, and the table's column for each of the others."""
    named = {
        name.casefold(): index
        for index, parent in enumerate(parents)
        for name in (parent.name, parent.label, parent.short_label)
    }
    keys, columns = {}, dict[int, int]()
    for at, heading in enumerate(headings):
        folded = heading.casefold()
        if (state := _state(heading.removesuffix("(%)").strip(), variable)) is not None:
            columns[at] = state
        elif folded in (SAMPLE_SIZE.casefold(), "n"):
            columns[at] = len(variable.states)
        elif (parent := named.get(folded.removeprefix("if "), None if heading else at)) is not None:
            keys[parent] = at
        else:
            raise RefusedEdit(f"“{heading}” is neither a state nor a parent of {variable.label}.")
    if keys and (missing := [parent.label for i, parent in enumerate(parents) if i not in keys]):
        raise RefusedEdit(f"No column gives the state of {missing[0]}.")
    return [keys[index] for index in range(len(parents))] if keys else [], columns


def _row(cells: list[str], parents: list[Variable]) -> int:
    states = []
    for cell, parent in zip(cells, parents, strict=True):
        if (state := _state(cell, parent)) is None:
            raise RefusedEdit(f"“{cell}” is not a state of {parent.label}.")
        states.append(state)
    return int(np.ravel_multi_index(states, [len(parent.states) for parent in parents]))
