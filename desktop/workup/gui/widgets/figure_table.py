"""A table of figures that fills its width, and cuts none of them short."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent

from workup.gui.widgets.text_table import TextTable
from workup.wording.numbers import with_intervals_below


class FigureTable(TextTable):
    """The first column holds names. Where the width is short, intervals go under their figures."""

    def __init__(self, name: str, most_rows: float | None = None) -> None:
        """With `most_rows`, it is as high as its rows, up to that many of one line."""
        super().__init__(name)
        self._most_rows = most_rows
        self._headings: Sequence[str] = ()
        self._rows: Sequence[Sequence[str]] = ()

    def show_figures(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self._headings, self._rows = headings, rows
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _fit(self) -> None:
        room, rows = self.viewport().width(), self._rows
        if sum(needs := self._measured(rows)) > room:
            rows = with_intervals_below(rows)
            needs = self._measured(rows)
        # The columns are equal, but for those that need more.
        for done, column in enumerate(sorted(range(len(needs)), key=lambda column: -needs[column])):
            self.setColumnWidth(column, width := max(needs[column], room // (len(needs) - done)))
            room -= width
        line, extra = self.verticalHeader().defaultSectionSize(), self.fontMetrics().height()
        heights = [line + extra * any("\n" in cell for cell in row) for row in rows]
        for row, height in enumerate(heights):
            self.setRowHeight(row, height)
        if self._most_rows:
            body = int(min(sum(heights), self._most_rows * line))
            bar = self.horizontalScrollBar().sizeHint().height() * (room < 0)
            self.setFixedHeight(body + bar + self.horizontalHeader().sizeHint().height() + 10)

    def _measured(self, rows: Sequence[Sequence[str]]) -> list[int]:
        """Shows the rows, and gives the width that each column needs."""
        self.show_rows(self._headings, rows, range(1, len(self._headings)))
        return [self.columnWidth(column) for column in range(len(self._headings))]
