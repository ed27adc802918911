"""The grid of diagnoses by findings, with its commands. For one condition it reads as a list of tests."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QInputDialog, QMenu

from workup.editing.naive_bayes import required_shape
from workup.editing.sheet import Adopt, Sheet
from workup.editing.sheet_cells import COST, SOURCE, SheetLine
from workup.editing.sheet_pasting import paste
from workup.editing.typed_figures import Form, share_text
from workup.editing.typed_shares import floor_of
from workup.editing.typed_tests import TypedEdit
from workup.gui.model.results_dialog import ResultsDialog
from workup.gui.model.sheet_page import SheetPage
from workup.gui.model.typing_grid import TypingGrid
from workup.gui.widgets.controls import line_edit, search_box, segments
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.picker import matches
from workup.gui.widgets.text import Line, button, label, literal
from workup.model.labels import first_few
from workup.model.setup import Setup

_FORMS = {
    Form.RATES: ("Sensitivity and specificity", 19),
    Form.RATIOS: ("Likelihood ratios", 22),
    Form.COUNTS: ("2 × 2 counts", 10),
    Form.SHARES: ("Shares", 19),
}
"""Each with the width of its columns, in characters."""
_FEW = 4
"""Up to this many diagnoses, the columns share the grid's width."""
_MANY_FINDINGS = 12
"""Past this many findings or diagnoses, there is a field to find one."""


class FindingsSheet(SheetPage[Sheet]):
    def __init__(self, adopt: Adopt, names_condition: Callable[[str], bool] = lambda _: False) -> None:
        """`names_condition` is offered each added diagnosis first, for a condition that has no name yet."""
        super().__init__(Sheet(adopt), "Diagnoses by findings")
        self._names_condition, self._match = names_condition, 0
        self.forms = segments(self, (title for title, _ in _FORMS.values()))
        self.legend = Line(role="muted")
        self.search = search_box("Find a finding or a diagnosis", "Find…")
        self.new_diagnosis = line_edit("Add a diagnosis", hint="Add a diagnosis: its name")
        self.add = button("Add", name="Add the diagnosis", on_click=self._add_diagnosis)
        self.paste = button("Paste", name="Paste a table", on_click=self._paste_at_end)
        self.paste.setToolTip("A table with its headings, or rows of findings. Ctrl+V pastes at the cursor.")
        self.results = button("Results or ranges…", on_click=self._ask_results)
        self.results.setToolTip("For a test with more than two results, or a measured value.")
        self.more, self.menu = button("Rename or remove ▾"), QMenu(self)
        self.remove = button("Remove", name="Remove the test", on_click=self._remove)
        self.more.setMenu(self.menu)
        self.search.setFixedWidth(140)
        self.new_diagnosis.setFixedWidth(26 * self.fontMetrics().horizontalAdvance("0"))
        self._forms = container(
            row(label("Tests, given as", "eyebrow"), row(*self.forms.buttons(), spacing=0), spacing=10)
        )
        top = row(self._forms, (self.legend, 1), self.search, self.new_diagnosis, self.add)
        below = row((self.message, 1), self.paste, self.results, self.remove, self.more)
        lay_out(self, column(top, (self.grid, 1), below))
        self._connect()

    def _connect(self) -> None:
        grid, headings = self.grid, self.grid.horizontalHeader()
        self.forms.idClicked.connect(lambda index: self._turn_to(list(_FORMS)[index]))
        self.new_diagnosis.returnPressed.connect(self._add_diagnosis)
        self.search.textEdited.connect(lambda: self._find(onward=False))
        self.search.returnPressed.connect(lambda: self._find(onward=True))
        self.menu.aboutToShow.connect(self._fill_menu)
        grid.selectionModel().selectionChanged.connect(self._enable)
        grid.clicked.connect(self._open_results)
        headings.sectionDoubleClicked.connect(self._ask_name)
        for part in (grid, headings):
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            part.customContextMenuRequested.connect(partial(self._offer_menu, part is headings))

    @property
    def has_text(self) -> bool:
        return bool(self.sheet.test_lines) or self.sheet.shape.several

    def show_setup(self, setup: Setup) -> None:
        self.sheet.show_setup(setup)
        self._show()

    def complete(self) -> bool:
        """Whether every row is in the model. If not, it says why, and shows the row."""
        self.grid.finish_typing()
        if reason := self.sheet.hold_up()[0]:
            self.message.tell(reason)
            self._go_to_fault()
        return not reason

    @property
    def _current(self) -> SheetLine:
        """The empty last row, unless the cursor is on a test."""
        line = self.sheet.lines[self.grid.place[0]]
        return line if line in self.sheet.test_lines else self.sheet.lines[-1]

    def _show(self, remarks: Iterable[str] = ()) -> None:
        sheet, grid = self.sheet, self.grid
        shape, titles = sheet.shape, sheet.titles
        cost, figures = max(8, len(titles[-2]) + 2), titles[1:-2]
        widths: list[int | None]
        if shape.several and len(figures) > _FEW:
            widths = [28, *(min(max(len(title) + 2, 14), 24) for title in figures), cost, 20]
        else:
            widths = [None, *[_FORMS[sheet.form][1] - 3 * (len(shape.labels) > 3)] * len(figures), cost, None]
        grid.show_headings(titles, widths)
        grid.show_rows(len(sheet.lines))
        grid.clearSpans()
        if sheet.form is not Form.SHARES:
            for place, line in enumerate(sheet.lines):
                if line.name and sheet.lists_results(line):
                    grid.setSpan(place, 1, 1, len(figures))
        self.forms.button(list(_FORMS).index(sheet.chosen_form)).setChecked(True)
        self._forms.setVisible(not shape.several)
        self.remove.setVisible(not shape.several)
        self.more.setVisible(shape.several)
        self._enable()
        self.search.setVisible(shape.several and max(len(shape.tests), len(figures)) > _MANY_FINDINGS)
        examples = "90%, 12/40 or frequent" if shape.other is None else "90%, 12/40, frequent or LR 3.4"
        legend = (
            f"How often is each finding seen? Such as {examples}. Empty is {share_text(floor_of(shape))}."
        )
        self.legend.say(legend if shape.several else "")
        reason, is_mistake = sheet.hold_up()
        said = " ".join(filter(None, (reason, *(["Esc restores a cell."] if is_mistake else remarks))))
        self.message.tell(said, "warning" if is_mistake else "")

    def _selected_tests(self) -> dict[int, SheetLine]:
        """By row."""
        tests, rows = set(self.sheet.test_lines), self.grid.selected()[0]
        return {row: line for row, line in enumerate(self.sheet.lines) if row in rows and line in tests}

    def _selected(self) -> list[SheetLine]:
        return list(self._selected_tests().values())

    def _enable(self) -> None:
        self.remove.setEnabled(bool(self._selected_tests()))

    def _remove(self) -> None:
        self.grid.finish_typing()
        self._run(lambda: self.sheet.remove_tests(self._selected()))

    def _turn_to(self, form: Form) -> None:
        self.grid.finish_typing()
        self._run(lambda: self.sheet.turn_to(form))

    def _put(self, text: str, first_row: int, first_column: int) -> Iterable[str]:
        return paste(self.sheet, text, first_row, first_column)

    def _go_to_fault(self) -> None:
        sheet = self.sheet
        if line := next((line for line in sheet.lines if line.at in sheet.headings), None):
            self.grid.go_to(sheet.lines.index(line), sheet.headings.index(line.at))

    def _add_diagnosis(self) -> None:
        self.grid.finish_typing()
        name = " ".join(self.new_diagnosis.text().split())
        if not name:
            self.message.tell("Type the name of the diagnosis, then press Enter.", "")
            self.new_diagnosis.setFocus()
        elif self._names_condition(name):
            self.new_diagnosis.clear()
        elif self._run(lambda: self.sheet.add_diagnosis(name)):
            self.new_diagnosis.clear()
            self.grid.go_to(0, 1 + self.sheet.shape.labels.index(name))
            self.grid.setFocus()

    def _find(self, onward: bool) -> None:
        """Moves the cursor to the first match, or to the one after the cursor."""
        sheet, (line, place), query = self.sheet, self.grid.place, self.search.text().strip()
        line, place = max(line, 0), max(place, 0)
        rows = [i for i, one in enumerate(sheet.lines) if matches(query, sheet.in_model(one, 0).text)]
        columns = [i for i, name in enumerate(sheet.shape.labels, start=1) if matches(query, name)]
        found = [*((i, place) for i in rows), *((line, i) for i in columns)]
        if query and found:
            self._match = (self._match + 1) % len(found) if onward else 0
            self.grid.go_to(*found[self._match])
            self.grid.scrollTo(self.grid.currentIndex(), TypingGrid.ScrollHint.PositionAtCenter)
        where = f"Match {self._match + 1} of {len(found):,}. Enter goes to the next." * (len(found) > 1)
        self._show([where if found else f"No finding or diagnosis is called “{query}”."] * bool(query))

    def _offer_menu(self, on_headings: bool, point: QPoint) -> None:
        part = self.grid.horizontalHeader() if on_headings else self.grid
        if on_headings and (place := self.grid.columnAt(point.x())) >= 0:
            self.grid.go_to(0, place)
        self.menu.popup(part.viewport().mapToGlobal(point))

    def _fill_menu(self) -> None:
        """With commands for the findings and diagnoses of the selected cells."""
        self.grid.finish_typing()
        sheet, lines, columns = self.sheet, self._selected_tests(), self.grid.selected()[1]
        places = [place for i in columns if (place := sheet.diagnosis_at(i)) is not None]
        self.menu.clear()
        if names := [sheet.cell(i, 0).text or "this row" for i in lines]:
            self._offer(names, lambda: self._edit_name(next(iter(lines))), self._remove)
        if places:
            remove = partial(self._run, lambda: sheet.remove_diagnoses(places))
            self._offer(
                [sheet.shape.labels[i] for i in places], lambda: self._ask_name(places[0] + 1), remove
            )
        if self.menu.isEmpty():
            self.menu.addAction("First choose a cell in the grid").setEnabled(False)

    def _offer(self, names: list[str], rename: Callable[[], object], remove: Callable[[], object]) -> None:
        self.menu.addSeparator()
        if len(names) == 1:
            self.menu.addAction(literal(f"Rename {names[0]}…"), lambda: rename())
        self.menu.addAction(literal(f"Remove {first_few(names, 2)}"), lambda: remove())

    def _edit_name(self, line: int) -> None:
        self.grid.go_to(line, 0)
        self.grid.edit(self.grid.currentIndex())

    def _ask_name(self, column: int, typed: str = "") -> None:
        if (place := self.sheet.diagnosis_at(column)) is None:
            return

        def rename(name: str) -> None:
            if not self._run(lambda: self.sheet.rename_diagnosis(place, name)):
                self._ask_name(column, name)

        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Rename the diagnosis")
        dialog.setLabelText("That name is taken. Give another:" if typed else "The name of the diagnosis:")
        dialog.setTextValue(typed or self.sheet.shape.labels[place])
        dialog.textValueSelected.connect(rename)
        dialog.open()

    def _open_results(self) -> None:
        line, place = self._current, self.grid.place[1]
        if line.name and self.sheet.form is not Form.SHARES and self.sheet.in_model(line, place).fixed:
            self._ask_results()

    def _ask_results(self) -> None:
        self.grid.finish_typing()
        sheet, line = self.sheet, self._current

        def adopt(step: str, edited: TypedEdit) -> None:
            rest = {heading: text for heading, text in line.typed.items() if heading in (COST, SOURCE)}
            newest = required_shape(edited.setup).tests[-1].name
            line.name = edited.renames.variable(line.name) if line.name else newest
            line.keep_only(())
            sheet.adopt(step, edited)
            self._run(lambda: sheet.take([(line, rest)]))

        ResultsDialog(self, sheet.setup, line.name, sheet.cell(sheet.lines.index(line), 0).text, adopt).open()
