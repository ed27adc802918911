"""What the grid of diagnoses by findings shows in a cell, and how typed text is filed until it is read."""

import csv
import io
from collections.abc import Collection, Container, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from workup.editing.checks import RefusedEdit

NAME, COST, SOURCE = "Test", "Cost", "Source"
WHOLE_ROW = "*"


def heading_of(diagnosis: str) -> str:
    """What is typed for a diagnosis is kept under this, since a diagnosis may itself be called Cost."""
    return f"If {diagnosis}"


class SheetCell(NamedTuple):
    text: str = ""
    hint: str = ""
    """Shown while it is empty."""
    fixed: bool = False
    """Whether it cannot be edited."""
    tone: Literal["", "refused", "heading"] = ""
    ticked: bool | None = None
    """None if it has no tick box."""


@dataclass(eq=False)
class SheetLine:
    """A row of the grid."""

    name: str | None = None
    """The test's, once it is in the model."""
    typed: dict[str, str] = field(default_factory=dict)
    """By heading, the cells whose text is not in the model."""
    fault: str = ""
    at: str = ""
    """The heading of the cell that the fault is about, or `WHOLE_ROW`. Empty if it is no mistake."""

    def keep_only(self, headings: Container[str]) -> None:
        """Drops the typed text under all other headings. If none is left, the fault is cleared too."""
        self.typed = {heading: text for heading, text in self.typed.items() if heading in headings}
        if not self.typed:
            self.fault = self.at = ""


def drop_typed(lines: Iterable[SheetLine], headings: Collection[str]) -> list[SheetLine]:
    """Drops the text under these headings that is not in the model. Returns the lines that had any."""
    held = [line for line in lines if not line.typed.keys().isdisjoint(headings)]
    for line in held:
        line.keep_only(line.typed.keys() - set(headings))
    return held


class RefusedCell(RefusedEdit):
    def __init__(self, heading: str, cause: str) -> None:
        super().__init__(cause)
        self.heading = heading


class Unfinished(RefusedEdit):
    """Input that is right so far, but cannot enter the model until more is typed."""


def copied_text(rows: Iterable[Iterable[str]]) -> str:
    """As a spreadsheet puts cells on the clipboard."""
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def pasted_cells(text: str) -> list[list[str]]:
    """The cells in text that was copied from a spreadsheet. Empty rows at the end are left out."""
    lines, is_quoted = io.StringIO(text, newline=None), text.count('"') % 2 == 0
    try:
        read = list(
            csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE)
        )
    except csv.Error:
        raise RefusedEdit("The clipboard holds no cells of a table.") from None
    rows = [[" ".join(cell.split()) for cell in row] or [""] for row in read]
    while rows and not any(rows[-1]):
        rows.pop()
    return rows
