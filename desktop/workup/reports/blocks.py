"""What a report is made of. The PDF and the HTML each know how to show these, and nothing of diagnosis."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Style = Literal["body", "strong", "caption", "bullet"]
Tone = Literal["text", "muted", "accent", "good", "warning"]


@dataclass(frozen=True)
class Text:
    text: str
    style: Style = "body"


@dataclass(frozen=True)
class Card:
    question: str
    answer: str
    tone: Tone
    sentence: str
    caption: str = ""
    meter: float | None = None
    marks: Sequence[float] = ()
    """Lines across the meter."""


@dataclass(frozen=True)
class Cards:
    """Side by side."""

    cards: Sequence[Card]


@dataclass(frozen=True)
class Column:
    heading: str
    width: float
    """Relative to the other columns."""
    style: Style = "body"
    right: bool = False


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]

    @property
    def has_headings(self) -> bool:
        return any(column.heading for column in self.columns)

    @property
    def shares(self) -> list[float]:
        total = sum(column.width for column in self.columns)
        return [column.width / total for column in self.columns]


@dataclass(frozen=True)
class Plot:
    name: str
    """A key of `plots.CHARTS`, so that a section can ask for a plot without Qt."""
    height: int
    """In pixels, at 96 to the inch."""
    caption: str


Block = Text | Cards | Table | Plot


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: Sequence[Block]
