"""What the pages with a grid of typed figures have in common."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from workup.editing.repair_sheet import RepairSheet
from workup.editing.sheet import Sheet
from workup.editing.sheet_cells import SheetLine
from workup.gui.model.typing_grid import TypingGrid
from workup.gui.widgets.text import Message
from workup.model.errors import WorkupError

_Sheet = TypeVar("_Sheet", bound=Sheet | RepairSheet)


class SheetPage(QWidget, Generic[_Sheet]):
    typing = Signal()

    def __init__(self, sheet: _Sheet, name: str) -> None:
        super().__init__()
        self.sheet, self.message = sheet, Message()
        self.grid = TypingGrid(name, sheet.cell, self._take_key)
        self.grid.typing.connect(self.typing)
        self.grid.edited.connect(self._take)
        self.grid.pasted.connect(self._paste_at_cursor)

    def forget_typing(self) -> None:
        self.grid.reset()  # closes an open editor
        self.grid.show_rows(0)
        self.sheet.forget_typing()

    def _show(self, remarks: Iterable[str] = ()) -> None:
        raise NotImplementedError

    def _selected(self) -> list[SheetLine]:
        """The selected rows that can be removed."""
        raise NotImplementedError

    def _remove(self) -> None:
        raise NotImplementedError

    def _put(self, text: str, first_row: int, first_column: int) -> Iterable[str]:
        """Pastes into the sheet, and returns the remarks."""
        raise NotImplementedError

    def _go_to_fault(self) -> None:
        raise NotImplementedError

    def _run(self, edit: Callable[[], Iterable[str] | None], refusal: str = "") -> bool:
        """Shows the edit's remarks, or why it was refused."""
        try:
            remarks = edit()
        except WorkupError as error:
            self._show()
            self.message.tell(f"{refusal}{error}")
            return False
        self._show(remarks or ())
        return True

    def _take(self, texts: Mapping[tuple[int, int], str]) -> None:
        changes: dict[SheetLine, dict[str, str]] = {}
        for (line, place), text in texts.items():
            changes.setdefault(self.sheet.lines[line], {})[self.sheet.headings[place]] = text
        self._run(lambda: self.sheet.take(list(changes.items())))

    def _take_key(self, key: int) -> bool:
        """Esc restores the selected cells, and Delete removes the rows that are selected whole."""
        sheet, (rows, columns) = self.sheet, self.grid.selected()
        if key == Qt.Key.Key_Delete and len(columns) == len(sheet.headings) and self._selected():
            self._remove()
            return True
        if key == Qt.Key.Key_Escape and sheet.restore(
            [sheet.lines[i] for i in rows], [sheet.headings[i] for i in columns]
        ):
            self._show()
            return True
        return False

    def _paste_at_cursor(self, text: str) -> None:
        self._paste(text, *(max(side.start, 0) for side in self.grid.selected()))

    def _paste_at_end(self) -> None:
        self.grid.finish_typing()
        self._paste(QGuiApplication.clipboard().text(), len(self.sheet.lines) - 1, 0)

    def _paste(self, text: str, first_row: int, first_column: int) -> None:
        if self._run(lambda: self._put(text, first_row, first_column), "Nothing was pasted. "):
            self._go_to_fault()
