"""A test with more than two results, or a measured value: how often each is seen, or its risk."""

from PySide6.QtWidgets import QCheckBox, QWidget

from workup.editing.one_condition import required_shape
from workup.editing.typed_results import GROUPS, TypedResults, results_text
from workup.editing.typed_scores import pasted_score, score_text
from workup.editing.typed_tests import TypedEdit, with_typed_results
from workup.gui.dialogs.frames import Dialog
from workup.gui.dialogs.questions import reject_or_ask
from workup.gui.model.condition_form import Adopt
from workup.gui.model.typing_grid import TypingGrid, pasted_cells
from workup.gui.widgets.controls import line_edit, segments
from workup.gui.widgets.layouts import column, container, row
from workup.gui.widgets.text import Message, button, label
from workup.learning.accuracies.scores import TypedScore
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.tables.headings import is_figure

_FORMS = ("With and without the condition", "Risk at each result")
_HEADINGS = (("Result", *GROUPS), ("Total or result", "Risk", "Patients (optional)"))
_QUESTIONS = (
    "How often is each result seen? Give shares, such as 41%, or numbers of cases.",
    "As a score is published: of the patients with each total, how many have the condition?",
)
_SCORE_HINTS = ("Such as 0, 1–2 or ≥3", "12%, 12% (9–15) or 6/50", "Share or count")
_MOST_PASTED = 200


def _rows_of(score: TypedScore) -> list[list[str]]:
    return [list(cells) for cells in zip(score.totals, score.risks, score.patients, strict=True)]


class ResultsDialog(Dialog):
    def __init__(self, parent: QWidget, setup: Setup, name: str | None, title: str, adopt: Adopt) -> None:
        """With no `name`, the test is new."""
        super().__init__(parent, "Results or ranges")
        self._setup, self._name, self._adopt = setup, name, adopt
        typed = (
            results_text(required_shape(setup), setup.network[name]) if name else TypedResults((), ((), ()))
        )
        score = score_text(setup.network[name]) if name else None
        self.forms, self._question = segments(self, _FORMS), label(role="muted")
        self.forms.button(bool(score)).setChecked(True)
        self.overall = line_edit("Overall risk", score.overall if score else "", "Such as 23%")
        self.overall.setToolTip(
            "If the model's prevalence differs from it, the risks move with the prevalence."
        )
        self.title, self.unit = line_edit("Test", title), line_edit("Unit", typed.unit, "Unit, such as mg/L")
        self.measured = QCheckBox("A measured value, whose results are ranges")
        self.measured.setChecked(typed.measured)
        self.sizes = [
            line_edit(f"Cases {group.lower()}", size, group)
            for group, size in zip(GROUPS, typed.sizes, strict=True)
        ]
        self.grid, self.message = TypingGrid("Results"), Message()
        self._for_shares = (
            container(row(self.measured, (self.unit, 1), spacing=14)),
            container(row(label("For shares, cases studied (optional)", "muted"), *self.sizes)),
        )
        self._for_risks = container(row(label("Overall risk in the study (optional)", "muted"), self.overall))
        self.cancel = button("Cancel", on_click=self.reject)
        self.keep = button("Keep", "primary", on_click=self._keep)
        self.stack(
            column(label("Test", "eyebrow"), self.title, spacing=3),
            row(label("Given as", "eyebrow"), row(*self.forms.buttons(), spacing=0), None, spacing=10),
            self._for_shares[0],
            self._question,
            (self.grid, 1),
            self._for_shares[1],
            self._for_risks,
            row((self.message, 1), self.cancel, self.keep),
            spacing=10,
        )
        self.resize(680, 520)
        rows = [list(cells) for cells in zip(typed.results, *typed.groups, strict=True)]
        self._other_rows = rows if score else []
        """What the grid holds in the form that is not shown."""
        self._show_form(_rows_of(score) if score else rows)
        self._at_first = self.grid.texts()
        self.grid.changed.connect(lambda: self._show(self.grid.texts()))
        self.grid.pasted.connect(self._paste)
        self.measured.toggled.connect(lambda: self._show(self.grid.texts()))
        self.forms.idToggled.connect(lambda _, checked: self._turn() if checked else None)
        for field in (self.title, self.overall, *self.sizes):
            field.textChanged.connect(lambda: self._check())

    def reject(self) -> None:
        self.grid.finish_typing()
        reject_or_ask(self, typed=self.grid.texts() != self._at_first)

    @property
    def _as_risks(self) -> bool:
        return bool(self.forms.checkedId())

    def _turn(self) -> None:
        """Figures never cross to the other form, where they would mean something else. Results do."""
        self.grid.finish_typing()
        rows, self._other_rows = self._other_rows, self.grid.texts()
        if not any(any(cells[1:]) for cells in rows):
            rows = [[cells[0], "", ""] for cells in self._other_rows]
        self._show_form(rows)

    def _show_form(self, rows: list[list[str]]) -> None:
        self.grid.show_headings(_HEADINGS[self._as_risks], [None] * 3)
        self._question.setText(_QUESTIONS[self._as_risks])
        self._for_risks.setVisible(self._as_risks)
        for part in self._for_shares:
            part.setVisible(not self._as_risks)
        self._show(rows)

    def _show(self, rows: list[list[str]]) -> None:
        """There is always an empty row to type into."""
        while rows and not any(rows[-1]):
            rows.pop()
        self.unit.setEnabled(measured := self.measured.isChecked())
        hint = "Such as <5, 5–10 or ≥10" if measured else "Type a result"
        hints = _SCORE_HINTS if self._as_risks else (hint, "Share or count", "Share or count")
        self.grid.setRowCount(len(rows) + 1)
        for line, cells in enumerate([*rows, ("", "", "")]):
            self.grid.show_row(line, cells, hints)
        self._check()

    def _paste(self, text: str) -> None:
        pasted, rows = pasted_cells(text), self.grid.texts()
        first, left = max(self.grid.currentRow(), 0), max(self.grid.currentColumn(), 0)
        if pasted and len(pasted[0]) > 1 and not any(is_figure(cell) for cell in pasted[0][1:]):
            if (score := pasted_score(text)) and not left:
                self.forms.button(1).setChecked(True)
                self.overall.setText(score.overall)
                self._show(_rows_of(score))
                return
            del pasted[0]  # headings
        if not 0 < len(pasted) <= _MOST_PASTED or left + max(map(len, pasted)) > 3:
            headings = ", ".join(_HEADINGS[self._as_risks])
            self.message.tell(f"Nothing was pasted. Copy up to {_MOST_PASTED} rows of: {headings}.")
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
        typed: TypedResults | TypedScore
        if self._as_risks:
            typed = TypedScore(results, groups[0], groups[1], self.overall.text().strip())
        else:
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
