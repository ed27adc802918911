"""The form for what a case turned out to be."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QListWidget, QListWidgetItem, QWidget

from workup.casework import clock
from workup.casework.case import Case
from workup.casework.outcome import (
    LAST_RESORT,
    NO_FAULT,
    SOMETHING_ELSE,
    CaseOutcome,
    InvalidOutcome,
    can_be_something_else,
    confirmable,
    diagnosis_text,
    new_outcome,
)
from workup.gui.dialogs.frames import FormDialog
from workup.gui.widgets.controls import combo_box, line_edit
from workup.gui.widgets.text import button, label
from workup.model.rules import FaultsRule
from workup.tables.dates import day_from

_ABOUT = "What did it turn out to be? This changes no advice. It lets you check the model against its cases."
_ON_FAULTS = " Tick every fault that was found: the others count as absent."
_UNKNOWN = "Not confirmed"
_SORTED_FROM = 8


class OutcomeDialog(FormDialog):
    """Nothing is chosen beforehand, so that the model's own answer is never confirmed by a slip."""

    def __init__(self, parent: QWidget, case: Case, record: Callable[[CaseOutcome | None], None]) -> None:
        self._case, self._record, model = case, record, case.model
        self._faults = isinstance(model.rule, FaultsRule)
        super().__init__(parent, "Outcome", _ABOUT + _ON_FAULTS * self._faults, "Record")
        choices, known = confirmable(model), case.outcome
        pairs = [(name, state) for name, states in choices.items() for state in states]
        self._diagnoses = [(diagnosis_text(model, *pair), pair) for pair in pairs]
        if len(pairs) >= _SORTED_FROM:
            self._diagnoses.sort(key=lambda one: one[0].casefold())
        texts = [text for text, _ in self._diagnoses]
        texts += [SOMETHING_ELSE] * can_be_something_else(model) + [NO_FAULT] * self._faults
        chosen = self._rows_of(known) if known else set()
        self._form = form = QFormLayout()
        self.diagnosis: QComboBox | QListWidget
        if len(choices) == 1 and not self._faults:
            self.diagnosis = _box("Cause" if model.repairs else "Diagnosis", [_UNKNOWN, *texts])
            self.diagnosis.setCurrentIndex(min(chosen, default=-1) + 1)
            self.diagnosis.currentIndexChanged.connect(self._offer_other)
        else:
            self.diagnosis = _ticks("Found", texts, chosen)
            self.diagnosis.itemChanged.connect(self._offer_other)
        self.other = line_edit("What it was", known.other or "" if known else "", "Optional")
        self._repairs = [name for name in model.repairs if name not in case.resulted]
        self.fix = self._fix_box(known)
        self.day = line_edit("Date", str(known.day if known else clock.now().date()))
        for field in (self.diagnosis, self.other, self.fix, self.day):
            form.addRow(label(field.accessibleName()), field)
        form.setRowVisible(self.fix, bool(model.repairs))
        self.remove = button("Remove", on_click=self._remove) if known else None
        self.hold(form, None, beside=self.remove)
        self.setMinimumWidth(520)
        self._offer_other()

    def apply(self) -> None:
        rows, count, fix = self._chosen(), len(self._diagnoses), self.fix.currentIndex() - 1
        confirmed = [self._diagnoses[row][1] for row in rows if row < count]
        if not rows and fix < 0:
            raise InvalidOutcome("Choose what it turned out to be.")
        if confirmed and len(rows) > len(confirmed) + self._is_something_else():
            raise InvalidOutcome("The outcome cannot be both a fault and no fault.")
        outcome = new_outcome(
            self._case.model,
            confirmed,
            other=self.other.text() if self._is_something_else() else None,
            fixed_by=self._repairs[fix] if 0 <= fix < len(self._repairs) else "",
            last_resort=fix == len(self._repairs),
            day=day_from(self.day.text()),
        )
        self._record(outcome)

    def _rows_of(self, outcome: CaseOutcome) -> set[int]:
        rows = {row for row, (_, pair) in enumerate(self._diagnoses) if pair in outcome.confirmed.items()}
        count, offered = len(self._diagnoses), can_be_something_else(self._case.model)
        if outcome.other is not None and offered:
            rows.add(count)
        return rows or ({count + offered} if self._faults else set())

    def _fix_box(self, known: CaseOutcome | None) -> QComboBox:
        """A repair that has ended the case is its fix, and leaves nothing to choose."""
        model, ended_by = self._case.model, self._case.fixed_by
        if ended_by:
            box = _box("Fixed by", [model.network[ended_by].label])
            box.setEnabled(False)
            return box
        labels = [model.network[name].label for name in self._repairs]
        box = _box("Fixed by", ["Not known", *labels, model.stop.last_resort or LAST_RESORT])
        if known and known.last_resort:
            box.setCurrentIndex(box.count() - 1)
        elif known and known.fixed_by in self._repairs:
            box.setCurrentIndex(self._repairs.index(known.fixed_by) + 1)
        return box

    def _chosen(self) -> list[int]:
        if isinstance(box := self.diagnosis, QComboBox):
            return [box.currentIndex() - 1] * (box.currentIndex() > 0)
        return [row for row in range(box.count()) if box.item(row).checkState() == Qt.CheckState.Checked]

    def _is_something_else(self) -> bool:
        return can_be_something_else(self._case.model) and len(self._diagnoses) in self._chosen()

    def _offer_other(self) -> None:
        self._form.setRowVisible(self.other, self._is_something_else())

    def _remove(self) -> None:
        self._record(None)
        self.reject()


def _box(name: str, texts: list[str]) -> QComboBox:
    box = combo_box(name, texts)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


def _ticks(name: str, texts: list[str], ticked: set[int]) -> QListWidget:
    made = QListWidget()
    made.setAccessibleName(name)
    for row, text in enumerate(texts):
        item = QListWidgetItem(text, made)
        item.setCheckState(Qt.CheckState.Checked if row in ticked else Qt.CheckState.Unchecked)
    return made
