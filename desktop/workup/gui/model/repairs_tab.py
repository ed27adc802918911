"""The tab on which repairs are entered, as a grid of repairs by causes."""

from collections.abc import Iterable

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from workup.editing.repair_sheet import ASK_GIVE_UP, RepairSheet, gaps_in_repairs
from workup.editing.sheet_cells import SheetLine, pasted_cells
from workup.editing.typed_tests import TypedEdit
from workup.gui.dialogs.in_place import typed
from workup.gui.model.draft import ModelDraft
from workup.gui.model.sheet_page import SheetPage
from workup.gui.widgets.controls import line_edit
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.text import Line, Note, button, label
from workup.model.cost_units import headed
from workup.model.errors import InvalidSetup
from workup.wording.adjustments import GIVING_UP_COSTS
from workup.wording.editing import LAST_RESORT, LAST_RESORT_HINT

_LEGEND = "How often does each repair end the problem, under each cause? Such as 80% or 0.8. Empty is never."
_WHAT_FOR = (
    "A repair, or a trial of treatment, is a step that can end the problem. With repairs, the advice is "
    "the cheapest way to a fix."
)
_FEW = 5
"""Up to this many causes, the columns share the grid's width."""


class RepairsTab(SheetPage[RepairSheet]):
    """It edits the draft itself, since a repair adds a variable to the network that the other tabs show."""

    details_wanted = Signal(str)
    """The name of the repair whose other keys are asked for."""

    def __init__(self, draft: ModelDraft) -> None:
        super().__init__(RepairSheet(self._adopt), "Repairs by causes")
        self._draft = draft
        self.last_resort = line_edit(LAST_RESORT, hint=LAST_RESORT_HINT)
        self.give_up, self._give_up_title = line_edit(GIVING_UP_COSTS, hint="Needed"), label()
        self.give_up.setFixedWidth(110)
        self.refusal, self.legend = Note(), Line(role="muted")
        self.details = button("Harm, time and needs…", "link", on_click=self._ask_details)
        self.paste = button("Paste", name="Paste a table of repairs", on_click=self._paste_at_end)
        self.paste.setToolTip("A table with the causes across or down. Ctrl+V pastes at the cursor.")
        self.remove = button("Remove", name="Remove the repair", on_click=self._remove)
        resort = row(label(LAST_RESORT), (self.last_resort, 1), self._give_up_title, self.give_up, spacing=10)
        commands = row((self.message, 1), self.details, self.paste, self.remove)
        self._body = container(column(resort, self.legend, (self.grid, 1), commands))
        lay_out(self, column(self.refusal, (self._body, 1000), None), ends=8)
        for field in (self.last_resort, self.give_up):
            field.textEdited.connect(self.typing)
            field.editingFinished.connect(self._take_last_resort)
        self.grid.selectionModel().selectionChanged.connect(self._enable)
        draft.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def complete(self) -> bool:
        """Whether all that was typed is in the model. If not, it says why."""
        if not self.sheet.lines:
            return True
        self.grid.finish_typing()
        if not self._take_last_resort():
            return False
        self._go_to_fault()
        return self.sheet.hold_up() is None

    def go_to(self, name: str, cause: int | None = None) -> None:
        """To the chance under a cause, or else to the cost."""
        self._follow()
        if name in (names := [line.name for line in self.sheet.lines]):
            self.grid.go_to(names.index(name), 1 if cause is None else 2 + cause)
            self.grid.setFocus()

    def _adopt(self, step: str, edited: TypedEdit) -> None:
        self._draft.change(step, lambda _: edited.setup, edited.renames)

    def _follow(self) -> None:
        if not (self.isVisible() or self.sheet.lines):
            return
        try:
            self.sheet.show_setup(setup := self._draft.setup)
        except InvalidSetup as error:
            self.forget_typing()
            self.refusal.tell(f"{error} The rule is chosen under Decision.".replace("`", ""))
            self._body.hide()
            return
        self.refusal.tell("")
        self._body.show()
        self._give_up_title.setText(headed(GIVING_UP_COSTS, setup.cost_unit))
        self.last_resort.setText(setup.stop.last_resort)
        self.give_up.setText(typed(setup.stop.give_up))
        self._show()

    def _show(self, remarks: Iterable[str] = ()) -> None:
        sheet, titles = self.sheet, self.sheet.titles
        causes = [None if len(titles) - 2 <= _FEW else min(max(len(t) + 2, 15), 24) for t in titles[2:]]
        self.grid.show_headings(titles, [36, max(8, len(titles[1]) + 2), *causes])
        self.grid.show_rows(len(sheet.lines))
        self._enable()
        if line := sheet.hold_up():
            self.message.tell(line.fault + " Esc restores a cell." * bool(line.at), "warning")
        else:
            notes = gaps_in_repairs(sheet.setup) if sheet.setup.repairs else [_WHAT_FOR]
            self.message.tell(" ".join((*remarks, *notes)), "")

    def _selected(self) -> list[SheetLine]:
        rows = self.grid.selected()[0]
        return [line for place, line in enumerate(self.sheet.repair_lines, start=1) if place in rows]

    def _enable(self) -> None:
        self.remove.setEnabled(bool(lines := self._selected()))
        is_wide = len(self.sheet.headings) - 2 > _FEW and len(lines) == 1
        self.legend.say((self.sheet.fixes_in_a_line(lines[0]) if is_wide else "") or _LEGEND)
        self.details.setVisible(any(line.name for line in self.sheet.lines))

    def _take_last_resort(self) -> bool:
        words, cost = self.last_resort.text(), self.give_up.text()
        if not self.sheet.lines or (words, cost) == (
            self.sheet.setup.stop.last_resort,
            typed(self.sheet.setup.stop.give_up),
        ):
            return True
        return self._run(lambda: self.sheet.set_last_resort(words, cost))

    def _remove(self) -> None:
        self.grid.finish_typing()
        self._run(lambda: self.sheet.remove(self._selected()))

    def _ask_details(self) -> None:
        names = [line.name for line in (*self._selected(), *self.sheet.lines) if line.name]
        self.details_wanted.emit(names[0])

    def _put(self, text: str, first_row: int, first_column: int) -> Iterable[str]:
        return self.sheet.paste(pasted_cells(text), first_row, first_column)

    def _go_to_fault(self) -> None:
        if (line := self.sheet.hold_up()) and line.at:
            self.grid.go_to(self.sheet.lines.index(line), self.sheet.headings.index(line.at))
        elif line and line.fault.endswith(ASK_GIVE_UP):
            self.give_up.setFocus()
