"""What the table does not say: the condition, its prevalence, the diagnosis column, the kind of network."""

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QListWidget, QListWidgetItem, QWidget

from workup.gui.widgets.layouts import column, container, lay_out
from workup.gui.widgets.text import label
from workup.learning.diagnosis import diagnosis_column
from workup.learning.hypotheses import class_column, personal_columns
from workup.learning.past_cases import group_column
from workup.learning.recipe import (
    Recipe,
    Structure,
    TableKind,
    parse_prevalence,
    parse_stakes,
    prevalence_size,
)
from workup.tables.columns import MOST_DIAGNOSES, find
from workup.tables.counts import NO_COUNT, headed_like_counts, likely_counts
from workup.tables.identifiers import identifier_columns
from workup.tables.patients import NO_GROUP
from workup.tables.spellings import categories
from workup.tables.table import Table

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_STRUCTURES = {
    "Whichever validates best": Structure.AUTO,
    "Naive Bayes": Structure.NAIVE,
    "Tree-augmented naive Bayes": Structure.TAN,
}


@dataclass(frozen=True)
class Guesses:
    """What the form starts with. They take a second on a large table, so a worker makes them."""

    table: Table
    kind: TableKind
    target: int | None
    identifiers: frozenset[str]
    counts: tuple[int, ...] = ()
    """The columns that are headed like counts."""
    count: int | None = None
    group: int | None = None


def guesses_for(table: Table, kind: TableKind) -> Guesses:
    hypotheses = kind == TableKind.HYPOTHESES
    target = class_column(table) if hypotheses else diagnosis_column(table)
    found = personal_columns(table) if hypotheses else identifier_columns(table)
    identifiers = frozenset(table.headings[column] for column in found)
    if kind != TableKind.CASES:
        return Guesses(table, kind, target, identifiers)
    counts, group = tuple(headed_like_counts(table)), group_column(table, Recipe(kind))
    return Guesses(table, kind, target, identifiers, counts, likely_counts(table, counts), group)


class RecipeForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._table: Table | None = None
        self._kind = TableKind.CASES
        self._identifiers: frozenset[str] = frozenset()
        self._guessed_target = -1
        self.condition, self.prevalence = QLineEdit(), QLineEdit()
        self.miss, self.false_alarm = QLineEdit(), QLineEdit()
        self.target, self.count, self.structure = QComboBox(), QComboBox(), QComboBox()
        self.group = QComboBox()
        self.present, self.used = QListWidget(), QListWidget()
        self.structure.addItems(list(_STRUCTURES))
        for box in (self.target, self.count, self.group):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.target.setPlaceholderText("Choose a column")
        self.condition.setPlaceholderText("Optional")
        for cost in (self.miss, self.false_alarm):
            cost.setPlaceholderText("In the unit of the tests' costs")
        self._titles: dict[QWidget, QLabel] = {}
        self._fields: dict[QWidget, QWidget] = {}
        for widget, title in (
            (self.target, "Diagnosis column"),
            (self.count, "Cases in each row"),
            (self.group, "Rows of one patient"),
            (self.present, "Tick those that mean yes (optional)"),
            (self.condition, "Name of the condition"),
            (self.prevalence, "Prevalence"),
            (self.miss, "A miss costs"),
            (self.false_alarm, "A false alarm costs"),
            (self.structure, "Network"),
            (self.used, "Columns to use"),
        ):
            widget.setAccessibleName(title)
            self._titles[widget] = label(title, "eyebrow")
            self._fields[widget] = container(column(self._titles[widget], widget, spacing=3))
        self.present.setToolTip("Tick diagnoses to group them as present, and the rest as absent.")
        for ticks in (self.present, self.used):
            ticks.setProperty("role", "boxed")
            ticks.setStyleSheet("QListView { padding: 3px; } QListView::item { padding: 1px 2px; }")
            ticks.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            ticks.setMinimumHeight(56)
            ticks.itemChanged.connect(self.changed)
        fields = column(
            *((field, int(isinstance(widget, QListWidget))) for widget, field in self._fields.items()),
            spacing=9,
        )
        fields.addStretch(0)
        lay_out(self, fields)
        self.setFixedWidth(250)
        for field in self._fields.values():
            field.hide()  # all at once, which no table needs, would make the dialog too tall for a laptop
        for typed in (self.condition, self.prevalence, self.miss, self.false_alarm):
            typed.textChanged.connect(self.changed)
        self.structure.currentIndexChanged.connect(self.changed)
        self.target.currentIndexChanged.connect(self._list_diagnoses)
        self.count.currentIndexChanged.connect(self._list_columns)
        self.group.currentIndexChanged.connect(self._list_columns)

    def start(self, guesses: Guesses) -> None:
        """Keeps earlier choices unless the table or its kind has changed."""
        table, kind = guesses.table, guesses.kind
        if (table, kind) == (self._table, self._kind):
            return
        self._table, self._kind, self._identifiers = table, kind, guesses.identifiers
        self._guessed_target = -1 if guesses.target is None else guesses.target
        unused = {
            TableKind.ACCURACIES: (self.target, self.present, self.structure, self.used),
            TableKind.HYPOTHESES: (
                self.present,
                self.prevalence,
                self.structure,
                self.miss,
                self.false_alarm,
            ),
            TableKind.CASES: (self.miss, self.false_alarm),
        }
        for widget, field in self._fields.items():
            field.setVisible(widget not in unused[kind])
        self._offer_counts(guesses)
        self._offer_patients(guesses)
        self.condition.clear()
        self.prevalence.clear()
        self.prevalence.setPlaceholderText("As in the table" if kind == TableKind.CASES else "Such as 10%")
        self.prevalence.setToolTip(
            "Such as 10%, 23% (20-26) or 46/200. For several diagnoses: flu=30%; cold=50%"
        )
        self.target.clear()
        self.target.addItems(table.headings)
        self.target.setCurrentIndex(self._guessed_target)
        self._list_diagnoses()

    def recipe(self) -> Recipe:
        """Raises a `WorkupError` for what cannot be read."""
        prevalence = parse_prevalence(self.prevalence.text())
        typed = {"miss": self.miss.text(), "false_alarm": self.false_alarm.text()}
        # The prevalence is asked for first, unless the table has it.
        asked = self._kind == TableKind.ACCURACIES and (prevalence or self._has_prevalence())
        return Recipe(
            self._kind,
            condition=self.condition.text().strip(),
            prevalence=prevalence,
            prevalence_size=prevalence_size(self.prevalence.text()),
            target=self.target.currentText(),
            present=_having(self.present, _TICKED),
            # An unticked identifier is left to the build, which says why it is no test.
            leave_out=tuple(h for h in _having(self.used, _UNTICKED) if h not in self._identifiers),
            add=tuple(h for h in _having(self.used, _TICKED) if h in self._identifiers),
            structure=_STRUCTURES[self.structure.currentText()],
            count=self.count.currentData() or NO_COUNT,
            group=self.group.currentData() or "",
            stakes=parse_stakes(typed) if asked else {},
        )

    def _has_prevalence(self) -> bool:
        return self._table is not None and find(self._table, "prevalence") is not None

    def _offer_counts(self, guesses: Guesses) -> None:
        """Shown only where a heading reads like a count."""
        table, offered = guesses.table, guesses.counts
        self._fields[self.count].setVisible(bool(offered))
        with QSignalBlocker(self.count):
            self.count.clear()
            self.count.addItem("One")
            for heading in (table.headings[i] for i in offered):
                self.count.addItem(f"As many as in {heading}", heading)
            if guesses.count is not None:
                self.count.setCurrentIndex(1 + offered.index(guesses.count))

    def _offer_patients(self, guesses: Guesses) -> None:
        """Shown only where an identifier repeats."""
        table, found = guesses.table, guesses.group
        self._fields[self.group].setVisible(found is not None)
        with QSignalBlocker(self.group):
            self.group.clear()
            if found is not None:
                for heading in dict.fromkeys((table.headings[found], *table.headings)):
                    self.group.addItem(f"Have the same {heading}", heading)
                self.group.insertItem(1, "None: all patients differ", NO_GROUP)

    def _list_diagnoses(self) -> None:
        table, chosen = self._table, self.target.currentIndex()
        if table is None:
            return
        title = "Class column" if self._kind == TableKind.HYPOTHESES else "Diagnosis column"
        self._titles[self.target].setText(title + " (a guess)" * (0 <= chosen == self._guessed_target))
        self.target.setAccessibleName(title)
        diagnoses = categories(table.cells(chosen) if chosen >= 0 else ()).values()
        _fill(self.present, dict.fromkeys(diagnoses if len(diagnoses) <= MOST_DIAGNOSES else (), False))
        self._list_columns()

    def _list_columns(self) -> None:
        # An identifier stays in the list, unticked, so that it can be made a test.
        taken = {self.target.currentText(), self.count.currentData()}
        taken |= {self.group.currentData()} - self._identifiers
        headings = self._table.headings if self._table else ()
        _fill(self.used, {h: h not in self._identifiers for h in headings if h not in taken})
        self.changed.emit()


def _fill(ticks: QListWidget, texts: Mapping[str, bool]) -> None:
    ticks.clear()
    for text, ticked in texts.items():
        item = QListWidgetItem(text)
        item.setCheckState(_TICKED if ticked else _UNTICKED)
        ticks.addItem(item)


def _having(ticks: QListWidget, state: Qt.CheckState) -> tuple[str, ...]:
    return tuple(item.text() for item in map(ticks.item, range(ticks.count())) if item.checkState() == state)
