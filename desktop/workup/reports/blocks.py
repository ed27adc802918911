"""What a report is made of. The PDF and the HTML each know how to show these, and nothing of diagnosis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from workup.wording.flowchart import Flowchart

Style = Literal["body", "strong", "caption", "bullet", "note", "caveat", "warning"]
Tone = str
"""A key of `Colours.tones`."""

WIDTH = 700
"""Of the page between its margins, in pixels."""
GAP = 20
"""Between plots in a row."""
_DIGIT, _GAP = 0.011, 0.012
"""Shares of the page's width that a digit, and the gap between columns, need at most."""


def figure_share(text: str) -> float:
    """The share of the page's width that a cell of figures needs."""
    return _GAP + _DIGIT * max(map(len, text.split("\n")))


@dataclass(frozen=True)
class Text:
    text: str
    style: Style = "body"


@dataclass(frozen=True)
class Headline:
    """The largest type on the page, in a tinted box with the texts that must be read with it."""

    heading: str
    text: str
    tone: Tone
    """Of the bar down its left."""
    above: Sequence[Text] = ()
    below: Sequence[Text] = ()


@dataclass(frozen=True)
class CardBlock:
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
    """Cards in one row."""

    cards: Sequence[CardBlock]


@dataclass(frozen=True)
class DotsBlock:
    """A probability as 100 dots, with its words beside them."""

    heading: str
    probability: float
    sentence: str
    caption: str = ""


@dataclass(frozen=True)
class TableColumn:
    heading: str
    width: float
    """Relative to the other columns."""
    style: Style = "body"
    right: bool = False
    """For figures."""


@dataclass(frozen=True)
class TableBlock:
    columns: Sequence[TableColumn]
    rows: Sequence[Sequence[str]]

    @property
    def has_headings(self) -> bool:
        return any(column.heading for column in self.columns)

    @cached_property
    def shares(self) -> list[float]:
        """Each column's share of the page's width. Columns of figures are widened so that none wraps."""
        total = sum(column.width for column in self.columns)
        figures = {
            place: max([column.width / total, *(figure_share(row[place]) for row in self.rows)])
            for place, column in enumerate(self.columns)
            if column.right
        }
        rest = sum(column.width for column in self.columns if not column.right)
        left = 1 - sum(figures.values())
        return [figures.get(place) or left * c.width / rest for place, c in enumerate(self.columns)]


@dataclass(frozen=True)
class Plot:
    name: str
    """A key of `plots.CHARTS`, so that a section can ask for a plot without Qt."""
    data: object
    height: int
    """In pixels, at 96 to the inch."""
    caption: str


@dataclass(frozen=True)
class Plots:
    """Plots in one row."""

    plots: Sequence[Plot]


def width_of_each(row: Plots) -> int:
    return (WIDTH + GAP) // len(row.plots) - GAP


@dataclass(frozen=True)
class Diagram:
    chart: Flowchart


Block = Text | Headline | Cards | DotsBlock | TableBlock | Plots | Diagram


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: Sequence[Block]
