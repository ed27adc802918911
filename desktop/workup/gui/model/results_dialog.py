"""A test with more than two results, or a measured value: how often each is seen, or its risk."""

from collections.abc import Mapping

from PySide6.QtWidgets import QCheckBox, QWidget

from workup.editing.naive_bayes import required_shape
from workup.editing.sheet import Adopt
from workup.editing.sheet_cells import SheetCell, pasted_cells
from workup.editing.typed_results import GROUPS, TypedResults
from workup.editing.typed_scores import pasted_score, score_text
from workup.editing.typed_tests import TypedEdit, results_shown, with_typed_results
from workup.gui.dialogs.frames import Dialog
from workup.gui.dialogs.questions import reject_or_ask
from workup.gui.model.typing_grid import TypingGrid
from workup.gui.widgets.controls import line_edit, segments
from workup.gui.widgets.layouts import column, container, row
from workup.gui.widgets.text import Message, button, label
from workup.learning.accuracies.scores import TypedScore
from workup.model.errors import WorkupError
from workup.model.labels import first_few
from workup.model.setup import Setup
from workup.tables.headings import is_figure
from workup.tables.table import key

_FORMS = ("With and without the condition", "Risk at each result")
_HEADINGS = (("Result", *GROUPS), ("Total or result", "Risk", "Patients (optional)"))
_QUESTIONS = (
    "How often is each result seen? Give shares, such as 41%, or numbers of cases.",
    "As a score is published: of the patients with each total, how many have the condition?",
)
_FOR_DIAGNOSES = "How often is each result seen? Under a diagnosis with no figure, each is as likely."
_SCORE_HINTS = ("Such as 0, 1–2 or ≥3", "12%, 12% (9–15) or 6/50", "Share or count")
_MOST_PASTED = 200


def _rows_of(score: TypedScore) -> list[list[str]]:
    return [list(cells) for cells in zip(score.totals, score.risks, score.patients, strict=True)]


class ResultsDialog(Dialog):
    def __init__(self, parent: QWidget, setup: Setup, name: str | None, title: str, adopt: Adopt) -> None:
        """With no `name`, the test is new."""
        super().__init__(parent, "Results or ranges")
        self._setup, self._name, self._adopt = setup, name, adopt
        shape = required_shape(setup)
        self._diagnoses = shape.labels if shape.several else ()
        typed = results_shown(shape, setup.network[name]) if name else TypedResults((), ())
        score = score_text(setup.network[name]) if name and not shape.several else None
        self._rows: list[list[str]] = []
        """The grid's cells, with an empty row last."""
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
        self.grid, self.message = TypingGrid("Results", self._cell), Message()
        self._for_shares = (
            container(row(self.measured, (self.unit, 1), spacing=14)),
            container(row(label("For shares, cases studied (optional)", "muted"), *self.sizes)),
        )
        self._for_risks = container(row(label("Overall risk in the study (optional)", "muted"), self.overall))
        self.cancel = button("Cancel", on_click=self.reject)
        self.keep = button("Keep", "primary", on_click=self._keep)
        given_as = container(
            row(label("Given as", "eyebrow"), row(*self.forms.buttons(), spacing=0), None, spacing=10)
        )
        self.stack(
            column(label("Test", "eyebrow"), self.title, spacing=3),
            given_as,
            self._for_shares[0],
            self._question,
            (self.grid, 1),
            self._for_shares[1],
            self._for_risks,
            row((self.message, 1), self.cancel, self.keep),
            spacing=10,
        )
        given_as.setVisible(not shape.several)
        self.resize(900 if shape.several else 680, 520)
        rows = [list(cells) for cells in zip(typed.results, *typed.groups, strict=True)]
        self._other_rows = rows if score else []
        """What the grid holds in the form that is not shown."""
        self._show_form(_rows_of(score) if score else rows)
        self._at_first = self._rows
        self.grid.edited.connect(self._take)
        self.grid.pasted.connect(self._paste)
        self.measured.toggled.connect(lambda: self._show(self._rows))
        self.forms.idToggled.connect(lambda _, checked: self._turn() if checked else None)
        for field in (self.title, self.overall, *self.sizes):
            field.textChanged.connect(lambda: self._check())

    def reject(self) -> None:
        self.grid.finish_typing()
        reject_or_ask(self, typed=self._rows != self._at_first)

    @property
    def _as_risks(self) -> bool:
        return bool(self.forms.checkedId())

    @property
    def _headings(self) -> tuple[str, ...]:
        return ("Result", *self._diagnoses) if self._diagnoses else _HEADINGS[self._as_risks]

    def _cell(self, line: int, place: int) -> SheetCell:
        result = "Such as <5, 5–10 or ≥10" if self.measured.isChecked() else "Type a result"
        figure = "41% or 12/40" * (line == len(self._rows) - 1) if self._diagnoses else "Share or count"
        return SheetCell(
            self._rows[line][place], _SCORE_HINTS[place] if self._as_risks else figure if place else result
        )

    def _take(self, texts: Mapping[tuple[int, int], str]) -> None:
        rows = [list(cells) for cells in self._rows]
        for (line, place), text in texts.items():
            rows[line][place] = text
        self._show(rows)

    def _turn(self) -> None:
        """Figures never cross to the other form, where they would mean something else. Results do."""
        self.grid.finish_typing()
        rows, self._other_rows = self._other_rows, self._rows
        if not any(any(cells[1:]) for cells in rows):
            rows = [[cells[0], "", ""] for cells in self._other_rows]
        self._show_form(rows)

    def _show_form(self, rows: list[list[str]]) -> None:
        count = len(self._headings)
        self.grid.show_headings(self._headings, [None] * count if count <= 5 else [22, *[16] * (count - 1)])
        self._question.setText(_FOR_DIAGNOSES if self._diagnoses else _QUESTIONS[self._as_risks])
        self._for_risks.setVisible(self._as_risks)
        self._for_shares[0].setVisible(not self._as_risks)
        self._for_shares[1].setVisible(not (self._as_risks or self._diagnoses))
        self._show(rows)

    def _show(self, rows: list[list[str]]) -> None:
        """There is always an empty row to type into."""
        filled = max((line + 1 for line, cells in enumerate(rows) if any(cells)), default=0)
        self._rows = [*rows[:filled], [""] * len(self._headings)]
        self.unit.setEnabled(self.measured.isChecked())
        self.grid.show_rows(len(self._rows))
        self._check()

    def _paste(self, text: str) -> None:
        try:
            pasted = [cells for cells in pasted_cells(text) if any(cells)]
        except WorkupError:
            pasted = []
        first, left = (max(side, 0) for side in self.grid.place)
        if pasted and len(pasted[0]) > 1 and any(pasted[0][1:]) and not any(map(is_figure, pasted[0][1:])):
            if not (self._diagnoses or left) and (score := pasted_score(text)):
                self.forms.button(1).setChecked(True)
                self.overall.setText(score.overall)
                self._show(_rows_of(score))
                return
            names = pasted.pop(0)[0 if left else 1 :]
            if self._diagnoses and list(map(key, names)) != list(
                map(key, self._headings[left or 1 :][: len(names)])
            ):
                pasted = []  # their figures would land under other diagnoses
        width = len(self._headings)
        if not 0 < len(pasted) <= _MOST_PASTED or left + max(map(len, pasted)) > width:
            headings = first_few(self._headings, 5)
            self.message.tell(f"Nothing was pasted. Copy up to {_MOST_PASTED} rows of: {headings}.")
            return
        rows = [*self._rows, *[[""] * width] * len(pasted)]
        for line, cells in enumerate(pasted, start=first):
            rows[line] = [*rows[line][:left], *cells, *rows[line][left + len(cells) :]]
        self._show(rows)

    def _check(self, tone: str = "") -> TypedEdit | None:
        """Says how the figures are understood, or what is missing."""
        rows = [cells for cells in self._rows if any(cells)]
        results, *groups = (tuple(cells[place] for cells in rows) for place in range(len(self._headings)))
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
