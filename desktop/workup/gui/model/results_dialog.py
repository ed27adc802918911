"""A test with more than two results, or a measured value: how often each result is seen."""

from PySide6.QtWidgets import QCheckBox, QWidget

from workup.editing.one_condition import required_shape
from workup.editing.typed_results import GROUPS, TypedResults, results_text
from workup.editing.typed_tests import TypedEdit, with_typed_results
from workup.gui.dialogs.frames import Dialog
from workup.gui.dialogs.questions import reject_or_ask
from workup.gui.model.condition_form import Adopt
from workup.gui.model.typing_grid import TypingGrid, pasted_cells
from workup.gui.widgets.controls import line_edit
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.text import Message, button, label
from workup.model.errors import WorkupError
from workup.model.setup import Setup

_HEADINGS = ("Result", *GROUPS)
_MOST_PASTED = 200


class ResultsDialog(Dialog):
    def __init__(self, parent: QWidget, setup: Setup, name: str | None, title: str, adopt: Adopt) -> None:
        """With no `name`, the test is new."""
        super().__init__(parent, "Results or ranges")
        self._setup, self._name, self._adopt = setup, name, adopt
        typed = (
            results_text(required_shape(setup), setup.network[name]) if name else TypedResults((), ((), ()))
        )
        self.title, self.unit = line_edit("Test", title), line_edit("Unit", typed.unit, "Unit, such as mg/L")
        self.measured = QCheckBox("A measured value, whose results are ranges")
        self.measured.setChecked(typed.measured)
        self.sizes = [
            line_edit(f"Cases {group.lower()}", size, group)
            for group, size in zip(GROUPS, typed.sizes, strict=True)
        ]
        self.grid, self.message = TypingGrid("Results"), Message()
        self.grid.show_headings(_HEADINGS, [None] * 3)
        self.cancel = button("Cancel", on_click=self.reject)
        self.keep = button("Keep", "primary", on_click=self._keep)
        self.stack(
            column(label("Test", "eyebrow"), self.title, spacing=3),
            row(self.measured, (self.unit, 1), spacing=14),
            label("How often is each result seen? Give shares, such as 41%, or numbers of cases.", "muted"),
            (self.grid, 1),
            row(label("For shares, cases studied (optional)", "muted"), *self.sizes),
            row((self.message, 1), self.cancel, self.keep),
            spacing=10,
        )
        self.resize(680, 460)
        self._show([list(cells) for cells in zip(typed.results, *typed.groups, strict=True)])
        self._at_first = self.grid.texts()
        self.grid.changed.connect(lambda: self._show(self.grid.texts()))
        self.grid.pasted.connect(self._paste)
        self.measured.toggled.connect(lambda: self._show(self.grid.texts()))
        for field in (self.title, *self.sizes):
            field.textChanged.connect(lambda: self._check())

    def reject(self) -> None:
        self.grid.finish_typing()
        reject_or_ask(self, typed=self.grid.texts() != self._at_first)

    def _show(self, rows: list[list[str]]) -> None:
        """There is always an empty row to type into."""
        while rows and not any(rows[-1]):
            rows.pop()
        self.unit.setEnabled(measured := self.measured.isChecked())
        hint = "Such as <5, 5–10 or ≥10" if measured else "Type a result"
        self.grid.setRowCount(len(rows) + 1)
        for line, cells in enumerate([*rows, ("", "", "")]):
            self.grid.show_row(line, cells, (hint, "Share or count", "Share or count"))
        self._check()

    def _paste(self, text: str) -> None:
        pasted, rows = pasted_cells(text), self.grid.texts()
        first, left = max(self.grid.currentRow(), 0), max(self.grid.currentColumn(), 0)
        if pasted and len(pasted[0]) == 3 and not any(cell[:1].isdigit() for cell in pasted[0][1:]):
            del pasted[0]  # headings
        if not 0 < len(pasted) <= _MOST_PASTED or left + max(map(len, pasted)) > 3:
            self.message.tell(
                f"Nothing was pasted. Copy up to {_MOST_PASTED} rows of: {', '.join(_HEADINGS)}."
            )
            return
        rows += [["", "", ""]] * len(pasted)
        for line, cells in enumerate(pasted, start=first):
            rows[line] = [*rows[line][:left], *cells, *rows[line][left + len(cells) :]]
        self._show(rows)

    def _check(self, tone: str = "") -> TypedEdit | None:
        """Says how the figures are understood, or what is missing."""
        rows = [cells for cells in self.grid.texts() if any(cells)]
        results, *groups = (tuple(cells[place] for cells in rows) for place in range(3))
        sizes = tuple(field.text().strip() for field in self.sizes)
        typed = TypedResults(
            results, tuple(groups), sizes, self.measured.isChecked(), self.unit.text().strip()
        )
        try:
            edited = with_typed_results(self._setup, self._name, self.title.text().strip(), typed)
        except WorkupError as error:
            self.message.tell(str(error) if rows or tone else "", tone)
            return None
        self.message.tell("\n".join(edited.remarks), "")
        return edited

    def _keep(self) -> None:
        self.grid.finish_typing()
        if edited := self._check("warning"):
            self.accept()
            self._adopt(f"{'Change' if self._name else 'Add'} {self.title.text().strip()}", edited)
