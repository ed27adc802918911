"""Where a flowchart's boxes go: a column for each step, and each box level with its first branch.

What follows a failed repair goes under it, so that the things to try read as a list.
"""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QRectF, QSizeF

from workup.charts.colours import Colours
from workup.charts.typesetting import Face, Paragraph
from workup.wording.flowchart import Box, Flowchart
from workup.wording.pathway import BoxWords, box_words, is_folded

PADDING, INSET, TRUNK, ARROW = 5, 10, 20, 8
"""Above a box's text, beside it, from a box to the line that its branches leave, and an arrow's head."""
_TEXT_WIDTH, _RESULT_WIDTH, _JOINT_RESULT_WIDTH, _GAP = 210, 116, 200, 7
_DROP = 26
"""The least length of the arrow down from a repair."""


@dataclass(frozen=True)
class Lettering:
    words: BoxWords
    colour: str
    result: Paragraph
    lines: list[Paragraph]
    size: QSizeF


@dataclass(frozen=True)
class Placed:
    box: Box
    lettering: Lettering
    area: QRectF
    folded: bool

    @property
    def level(self) -> float:
        """The height of the lines that enter and leave the box."""
        return self.area.top() + 20


@dataclass(frozen=True)
class FlowLayout:
    """In pixels, at 96 to the inch."""

    placed: dict[Box, Placed]
    """In reading order."""
    size: QSizeF
    colours: Colours


class Arranger:
    """Keeps the text that it has measured, since fitting lays a chart out many times."""

    def __init__(self, chart: Flowchart, colours: Colours, printed: bool = False) -> None:
        """A `printed` box cannot be opened, so a folded one gives the decision so far."""
        self.chart, self.colours, self._printed = chart, colours, printed
        self._measured: dict[tuple[Box, str | None, bool], Lettering] = {}

    def fitting(self, width: float, height: float) -> set[Box]:
        """The first test's results are always shown, so the height that they take is there to be used."""
        height = max(height, self.layout({self.chart.root}).size.height())

        def fits(opened: Set[Box]) -> bool:
            size = self.layout(opened).size
            return size.width() <= width and size.height() <= height

        return self.chart.opening(fits)

    def layout(self, opened: Set[Box], gap: float = _GAP) -> FlowLayout:
        letters, boxes = self.chart.letters(opened), self.chart.shown(opened)
        lettered = {box: self._lettering(box, opened, letters) for box in boxes}
        widths: dict[int, float] = defaultdict(float)
        leads: dict[int, float] = defaultdict(float)
        for box, lettering in lettered.items():
            depth = box.column
            widths[depth] = max(widths[depth], lettering.size.width())
            lead = TRUNK + lettering.result.width + ARROW + 14 if depth and not box.under_parent else 1
            leads[depth] = max(leads[depth], lead)
        rights = list(accumulate(leads[depth] + widths[depth] for depth in widths))
        placed: dict[Box, Placed] = {}
        free = [1.0] * len(rights)  # the height from which each column is empty
        for box, lettering in lettered.items():
            depth = box.column
            top = max(free[depth : depth + _row_length(box, opened)])
            if box.parent and box.under_parent:
                top = max(top, placed[box.parent].area.bottom() + _DROP)
            elif box.parent and box is box.parent.below[0]:
                top = placed[box.parent].area.top()
            area = QRectF(rights[depth] - widths[depth], top, widths[depth], lettering.size.height())
            placed[box] = Placed(box, lettering, area, is_folded(box, opened, letters))
            label = lettering.result.height + (12 if lettering.result.lines > 2 else 6)
            free[depth] = max(area.bottom(), top + label) + gap
        return FlowLayout(placed, QSizeF(rights[-1] + TRUNK, max(free) - gap + _GAP), self.colours)

    def _lettering(self, box: Box, opened: Set[Box], letters: dict[Box, str]) -> Lettering:
        left_out = self._printed and is_folded(box, opened, letters)
        key = box, letters.get(box.same_as or box), left_out
        if key not in self._measured:
            words = box_words(self.chart, box, letters, left_out)
            colours, colour = self.colours, self._colour(box)
            faces = [
                Face(12, True, colour),
                Face(11, False, colours.text),
                Face(11, False, colours.muted),
                *[Face(11, True, colours.warning)] * 2,
            ]
            figures = words.figures.replace(" of cases", "\N{NBSP}of\N{NBSP}cases")
            title = words.title.replace(": ", ":\n", 1) if len(box.node.order) > 1 else words.title
            texts = zip(words._replace(title=title, figures=figures)[1:], faces, strict=True)
            lines = [Paragraph(text, face, _TEXT_WIDTH) for text, face in texts if text]
            size = QSizeF(
                max(line.width for line in lines) + 2 * INSET + 4,
                sum(line.height for line in lines) + 2 * PADDING,
            )
            width = _JOINT_RESULT_WIDTH if box.parent and box.parent.branches_jointly else _RESULT_WIDTH
            # Indented, so that each "or" stands out.
            label = (
                words.result.replace("\nand ", "\n\N{EM SPACE}and ")
                if ";\n" in words.result
                else words.result
            )
            result = Paragraph(label, Face(11, True, colours.text), width)
            self._measured[key] = Lettering(words, colour, result, lines, size)
        return self._measured[key]

    def _colour(self, box: Box) -> str:
        setup, node = self.chart.case.setup, box.node
        if node.test or node.open_end:
            return self.colours.text if node.test else self.colours.muted
        if setup.repairs:
            return self.colours.good if node.fixed else self.colours.warning
        return self.colours.action(setup, node.decision)


def _row_length(box: Box, opened: Set[Box]) -> int:
    """How many boxes are in the row that starts at this box and follows each first branch."""
    goes_on = box.below and box in opened and not box.below[0].under_parent
    return 1 + _row_length(box.below[0], opened) if goes_on else 1
