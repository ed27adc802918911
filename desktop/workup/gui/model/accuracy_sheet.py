"""The tests of one condition, one row each, with the figures as papers print them."""

from contextlib import suppress
from dataclasses import dataclass, field

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTableWidgetItem, QWidget

from workup.editing.one_condition import positive_result, required_shape
from workup.editing.typed_figures import Form, figures_text
from workup.editing.typed_tests import (
    COST,
    NAME,
    SOURCE,
    TypedEdit,
    rows_of_one_test,
    with_pasted_tests,
    with_typed_test,
)
from workup.editing.variables import remove_variable, source_of
from workup.gui.editor.grid import Fixed
from workup.gui.model.condition_form import Adopt, check_source
from workup.gui.model.results_dialog import ResultsDialog
from workup.gui.model.typing_grid import TypingGrid, pasted_cells
from workup.gui.widgets.controls import segments
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import Message, button, label
from workup.learning.accuracies.columns import has_accuracies
from workup.model.cost_units import headed
from workup.model.errors import TooLarge, WorkupError
from workup.model.labels import first_few
from workup.model.network_changes import NO_RENAMES
from workup.model.setup import Setup
from workup.tables.files import pasted_table
from workup.tables.table import Table

_FORMS = {
    Form.RATES: ("Sensitivity and specificity", 19, ("Such as 86% (83–88)", "Such as 96%")),
    Form.RATIOS: ("Likelihood ratios", 22, ("Such as 8.2 (5.1–13)", "Such as 0.15")),
    Form.COUNTS: ("2 × 2 counts", 10, ("TP", "FN", "TN", "FP")),
}
_MOST_PASTED = 200


@dataclass(eq=False)
class _Line:
    name: str | None = None
    """None until the test is in the model."""
    typed: dict[str, str] = field(default_factory=dict)
    """By heading, the cells whose text is not in the model."""
    fault: str = ""


class AccuracySheet(QWidget):
    """A row enters the model as soon as it can be read. Until then it keeps its text, and the cause shows."""

    def __init__(self, adopt: Adopt) -> None:
        super().__init__()
        self._adopt = adopt
        self._setup: Setup
        self._lines: list[_Line] = []
        self.form, self._unit = Form.RATES, ""
        self.grid, self.message = TypingGrid("Tests"), Message()
        self.forms = segments(self, (title for title, *_ in _FORMS.values()))
        self.paste = button("Paste tests", on_click=self._paste_at_end)
        self.remove = button("Remove", name="Remove the test", on_click=self._remove)
        self.results = button("Results or ranges…", on_click=self._ask_results)
        self.results.setToolTip("For a test with more than two results, or a measured value.")
        top = row(
            label("Tests, given as", "eyebrow"), row(*self.forms.buttons(), spacing=0), None, spacing=10
        )
        below = row((self.message, 1), self.paste, self.results, self.remove)
        lay_out(self, column(top, (self.grid, 1), below))
        self.forms.idClicked.connect(lambda index: self._turn_to(list(_FORMS)[index]))
        self.grid.itemChanged.connect(self._read_cell)
        self.grid.itemClicked.connect(self._open_results)
        self.grid.pasted.connect(lambda text: self._paste(text, self.grid.currentRow(), self._column()))
        self.grid.currentCellChanged.connect(self._enable)
        self._show_headings()

    @property
    def has_text(self) -> bool:
        return len(self._lines) > 1

    def show_setup(self, setup: Setup) -> None:
        self._setup = setup
        if setup.cost_unit != self._unit:
            self._unit = setup.cost_unit
            self._show_headings()
        known = {line.name: line for line in self._lines}
        unfinished = [line for line in self._lines if line.name is None and line.typed]
        tests = required_shape(setup).tests
        self._lines = [*(known.get(test.name) or _Line(test.name) for test in tests), *unfinished]
        self._show()

    def forget_typing(self) -> None:
        self._lines = []

    def complete(self) -> bool:
        """Whether every row is in the model. If not, it says why."""
        self.grid.finish_typing()
        if faults := [line.fault for line in self._lines if line.fault]:
            self.message.tell(faults[0])
        return not faults

    @property
    def _headings(self) -> tuple[str, ...]:
        return (NAME, *self.form.value, COST, SOURCE)

    @property
    def _current(self) -> _Line:
        return self._lines[self.grid.currentRow()]  # with no current row, this is the empty last one

    def _column(self) -> int:
        return max(self.grid.currentColumn(), 0)

    def _turn_to(self, form: Form) -> None:
        self.grid.finish_typing()
        self.form = form
        self._show_headings()
        self._show()

    def _show_headings(self) -> None:
        figures = [_FORMS[self.form][1]] * len(self.form.value)
        cost = headed(COST, self._unit)
        headings = [cost if heading == COST else heading for heading in self._headings]
        self.grid.show_headings(headings, [None, *figures, max(8, len(cost) + 2), None])

    def _show(self, remarks: tuple[str, ...] = ()) -> None:
        self._lines = [*(line for line in self._lines if line.name or line.typed), _Line()]
        self.grid.setRowCount(len(self._lines))
        self.grid.clearSpans()
        for place, line in enumerate(self._lines):
            cells = [
                line.typed.get(h, cell) for h, cell in zip(self._headings, self._cells(line), strict=True)
            ]
            hints = () if line.name else ("Type a test's name", *_FORMS[self.form][2], "1", "Optional")
            refused = [i for i, h in enumerate(self._headings) if h in line.typed and self._refused(line)]
            self.grid.show_row(place, cells, hints, refused)
            if isinstance(cells[1], Fixed):
                self.grid.setSpan(place, 1, 1, len(self.form.value))
        faulty = sorted((line for line in self._lines if line.fault), key=self._refused, reverse=True)
        if faulty:
            self.message.tell(faulty[0].fault, "warning" if self._refused(faulty[0]) else "")
        else:
            self.message.tell(" ".join(remarks), "")
        self._enable()

    def _refused(self, line: _Line) -> bool:
        """A new row that is only unfinished is no mistake."""
        return bool(line.name) or {NAME, *self.form.value} <= line.typed.keys()

    def _cells(self, line: _Line) -> list[str]:
        if line.name is None:
            return [""] * len(self._headings)
        setup, test = self._setup, self._setup.network[line.name]
        if positive_result(test) is None:
            results = f"{first_few(test.state_labels, 4, ' · ')} {test.unit}"
            figures: tuple[str, ...] = (Fixed(results), *[Fixed()] * (len(self.form.value) - 1))
        else:
            figures = figures_text(required_shape(setup), test, self.form)
        return [test.label, *figures, f"{setup.test(test.name).cost:.9g}", source_of(setup, test.label)]

    def _enable(self) -> None:
        self.remove.setEnabled(bool(self._lines) and self._current is not self._lines[-1])

    def _read_cell(self, item: QTableWidgetItem) -> None:
        self._take([(self._lines[item.row()], {self._headings[item.column()]: item.text().strip()})])

    def _take(self, changes: list[tuple[_Line, dict[str, str]]]) -> None:
        """All the rows that can be read make one step."""
        setup, renames, remarks, step = self._setup, NO_RENAMES, list[str](), ""
        for line, cells in changes:
            shown = dict(zip(self._headings, self._cells(line), strict=True))
            line.typed = {h: text for h, text in (line.typed | cells).items() if text != shown.get(h, "")}
            fault, line.fault = line.fault, ""
            if not line.typed:
                continue
            title = shown[NAME] or line.typed.get(NAME, "The new test")
            try:
                edited = with_typed_test(setup, line.name, self.form, line.typed)
            except WorkupError as error:
                line.fault = f"{title} is not {'changed' if line.name else 'in the model yet'}. {error}"
                continue
            step = "Paste tests" if step else f"{'Change' if line.name else 'Add'} {title}"
            setup, renames = edited.setup, renames.then(edited.renames)
            line.name = edited.renames.variable(line.name) if line.name else setup.tests[-1].name
            refigured = line.typed.keys() & set(self.form.value)
            if refigured and shown[SOURCE] and SOURCE not in line.typed:
                remarks.append(check_source(shown[SOURCE]))
            # Figures that were refused in another form wait until new ones replace them.
            line.typed = {h: text for h, text in line.typed.items() if h not in shown and not refigured}
            line.fault = fault if line.typed else ""
            remarks += edited.remarks
        if step:
            self._adopt(step, TypedEdit(setup, renames))
        self._show(tuple(remarks))

    def _paste_at_end(self) -> None:
        self._paste(QGuiApplication.clipboard().text(), len(self._lines) - 1, 0)

    def _paste(self, text: str, first_row: int, first_column: int) -> None:
        """A table with headings is read by those. Bare cells go under the grid's, from the given cell on."""
        table: Table | None = None
        with suppress(WorkupError):
            table = pasted_table(text)
        try:
            if len(rows := pasted_cells(text)) > _MOST_PASTED + 1:
                raise TooLarge(f"Up to {_MOST_PASTED} tests fit here. For more, build a model from a table.")
            is_headed = bool(table and table.rows and has_accuracies(table))
            if not is_headed and not first_column and rows_of_one_test([row[0] for row in rows if row]):
                headings = self._headings[: max(map(len, rows))]
                table, is_headed = pasted_table("\n".join(map("\t".join, (headings, *rows)))), True
            if table and is_headed:
                edited = with_pasted_tests(self._setup, table)
                self._adopt("Paste tests", edited)
                self._show((*table.remarks, *edited.remarks))
            else:
                self._take(self._placed(rows, first_row, self._headings[first_column:]))
        except WorkupError as error:
            self.message.tell(f"Nothing was pasted. {error}")

    def _placed(
        self, rows: list[list[str]], first: int, headings: tuple[str, ...]
    ) -> list[tuple[_Line, dict[str, str]]]:
        if not rows or max(map(len, rows)) > len(headings):
            raise WorkupError(f"Copy rows of: {', '.join(headings)}. Or copy a table with its headings.")
        new = [_Line() for _ in rows]
        lines = [*self._lines[first:], *new]
        changes = [
            (line, dict(zip(headings, row, strict=False))) for line, row in zip(lines, rows, strict=False)
        ]
        for line, cells in changes:
            if isinstance(self._cells(line)[1], Fixed) and cells.keys() & set(self.form.value):
                raise WorkupError(f"{self._cells(line)[0]} has other results than positive and negative.")
        self._lines += new
        return changes

    def _open_results(self, item: QTableWidgetItem) -> None:
        if isinstance(self._cells(self._lines[item.row()])[item.column()], Fixed):
            self._ask_results()

    def _ask_results(self) -> None:
        self.grid.finish_typing()
        line = self._current

        def adopt(step: str, edited: TypedEdit) -> None:
            rest = {heading: text for heading, text in line.typed.items() if heading in (COST, SOURCE)}
            line.name = edited.renames.variable(line.name) if line.name else edited.setup.tests[-1].name
            line.typed, line.fault = {}, ""
            self._adopt(step, edited)
            self._take([(line, rest)])

        ResultsDialog(self, self._setup, line.name, self.grid.text(self._lines.index(line), 0), adopt).open()

    def _remove(self) -> None:
        line = self._current
        try:
            if line.name:
                self._adopt(
                    f"Remove {self._cells(line)[0]}", TypedEdit(remove_variable(self._setup, line.name))
                )
        except WorkupError as error:
            self.message.tell(str(error))
            return
        line.typed, line.fault = {}, ""
        self._show()
