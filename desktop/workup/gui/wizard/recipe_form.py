"""What the table does not say: the condition, its prevalence, what its columns are, the kind of network."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QListWidget, QListWidgetItem, QWidget

from workup.gui.widgets.controls import line_edit, more_choices
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.text import label
from workup.gui.wizard.guesses import Guesses
from workup.learning.accuracies.columns import scores_in
from workup.learning.knowledge.figures import FLOOR
from workup.learning.knowledge.headings import NO_COLUMN
from workup.learning.recipe import (
    KINDS_OF_DIAGNOSES,
    Recipe,
    Structure,
    TableKind,
    parse_cost,
    parse_floor,
    parse_prevalence,
    parse_stakes,
    prevalence_size,
)
from workup.model.rounding import in_per_cent
from workup.tables.columns import MOST_DIAGNOSES, find
from workup.tables.counts import NO_COUNT
from workup.tables.patients import NO_GROUP
from workup.tables.spellings import categories
from workup.tables.table import Table

_TICKED, _HALF_TICKED, _UNTICKED = (
    Qt.CheckState.Checked,
    Qt.CheckState.PartiallyChecked,
    Qt.CheckState.Unchecked,
)
_ON_FLOOR = (
    "How often a result that the table calls certain is wrong, so that one surprise rules nothing out."
)
_STRUCTURES = {
    "Whichever validates best": Structure.AUTO,
    "Naive Bayes": Structure.NAIVE,
    "Tree-augmented naive Bayes": Structure.TAN,
}


class RecipeForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._table: Table | None = None
        self._kind = TableKind.CASES
        self._headings: tuple[str, ...] = ()
        self._unused: frozenset[str] = frozenset()
        self._undecided: frozenset[str] = frozenset()
        self._of_repairs: frozenset[str] = frozenset()
        self._guessed_target, self._is_score = -1, False
        self.condition, self.prevalence = QLineEdit(), QLineEdit()
        self.miss, self.false_alarm = QLineEdit(), QLineEdit()
        self.target, self.count, self.structure = QComboBox(), QComboBox(), QComboBox()
        self.group, self.prior, self.action = QComboBox(), QComboBox(), QComboBox()
        self.repair, self.give_up = QComboBox(), QLineEdit()
        self.present, self.used = QListWidget(), QListWidget()
        self.structure.addItems(list(_STRUCTURES))
        for box in (self.target, self.count, self.group, self.prior, self.action, self.repair):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.target.setPlaceholderText("Choose a column")
        self.condition.setPlaceholderText("Optional")
        self.give_up.setPlaceholderText("Such as 500, for a service call")
        for cost in (self.miss, self.false_alarm):
            cost.setPlaceholderText("In the unit of the tests' costs")
        self._titles: dict[QWidget, QLabel] = {}
        self._fields: dict[QWidget, QWidget] = {}
        for widget, title in (
            (self.target, "Diagnosis column"),
            (self.prior, "Prior or failure rate"),
            (self.action, "Action or unit"),
            (self.repair, "Repair column"),
            (self.give_up, "Giving up costs"),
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
        self.floor = line_edit("Floor")
        self.urgency = line_edit("Actions, most urgent first", hint="Such as: Operate; Refer; Wait")
        self._ordered = container(
            column(label(self.urgency.accessibleName(), "eyebrow"), self.urgency, spacing=3)
        )
        on_floor = label(_ON_FLOOR, "caption", wrap=True)
        self.more, folded = more_choices(
            column(column(label("Floor", "eyebrow"), self.floor, on_floor, spacing=3), self._ordered)
        )
        self.more.hide()
        fields.addLayout(column(row(self.more, None), folded, spacing=3))
        fields.addStretch(0)
        lay_out(self, fields)
        self.setFixedWidth(250)
        for field in self._fields.values():
            field.hide()  # all at once, which no table needs, would make the dialog too tall for a laptop
        for typed in (self.condition, self.prevalence, self.miss, self.false_alarm, self.floor, self.urgency):
            typed.textChanged.connect(self.changed)
        self.give_up.textChanged.connect(self.changed)
        self.structure.currentIndexChanged.connect(self.changed)
        self.target.currentIndexChanged.connect(self._list_diagnoses)
        for box in (self.count, self.group, self.prior, self.action, self.repair):
            box.currentIndexChanged.connect(self._list_columns)

    def start(self, guesses: Guesses) -> None:
        """Keeps earlier choices unless the table or its kind has changed."""
        table, kind = guesses.table, guesses.kind
        if (table, kind) == (self._table, self._kind):
            return
        self._table, self._kind, self._headings = table, kind, guesses.headings
        self._unused = frozenset(guesses.headings[column] for column in guesses.unused)
        self._undecided = guesses.undecided
        self._of_repairs = frozenset(guesses.headings[column] for column in guesses.of_repairs)
        self._guessed_target = -1 if guesses.target is None else guesses.target
        unasked = [self.target] * guesses.is_turned + [self.used] * guesses.is_long
        asked = {
            TableKind.ACCURACIES: (self.condition, self.prevalence, self.miss, self.false_alarm),
            TableKind.KNOWLEDGE: (self.target, self.prior, self.action, self.condition, self.used),
            TableKind.HYPOTHESES: (self.target, self.prior, self.action, self.condition, self.used),
            TableKind.CASES: (
                self.target,
                self.present,
                self.condition,
                self.prevalence,
                self.structure,
                self.used,
            ),
        }
        for widget, field in self._fields.items():
            field.setVisible(widget in asked[kind] and widget not in unasked)
        self._fields[self.repair].setVisible(guesses.may_have_repairs)
        self._titles[self.condition].setText(
            "Name of the model" if self._of_diagnoses else "Name of the condition"
        )
        self.more.setChecked(False)
        self.more.setVisible(self._of_diagnoses)
        self.used.clear()
        self.floor.clear()
        self.urgency.clear()
        self.give_up.clear()
        self.floor.setPlaceholderText(f"{in_per_cent(FLOOR) if kind == TableKind.KNOWLEDGE else 0}%")
        self._offer_columns(self.prior, "None: all equally likely", guesses.prior)
        self._offer_columns(self.action, "None: name the diagnosis", guesses.action)
        self._offer_columns(self.repair, "None: only diagnose", guesses.repair)
        self._offer_counts(guesses)
        self._offer_patients(guesses)
        self.condition.clear()
        self.prevalence.clear()
        self._is_score = kind == TableKind.ACCURACIES and bool(scores_in(table))
        hint = "In its study (optional)" if self._is_score else "Such as 10%"
        self.prevalence.setPlaceholderText("As in the table" if kind == TableKind.CASES else hint)
        self.prevalence.setToolTip(
            "Such as 10%, 23% (20-26) or 46/200. For several diagnoses: flu=30%; cold=50%"
        )
        self.target.clear()
        self.target.addItems(self._headings)
        self.target.setCurrentIndex(self._guessed_target)
        self._list_diagnoses()

    def recipe(self) -> Recipe:
        """Raises a `WorkupError` for what cannot be read."""
        prevalence = parse_prevalence(self.prevalence.text())
        typed = {"miss": self.miss.text(), "false_alarm": self.false_alarm.text()}
        # The prevalence is asked for first, unless the table has it.
        asked = self._kind == TableKind.ACCURACIES and (prevalence or self._has_prevalence())
        target, action = self._target_and_action()
        order = self.urgency.text() * (not self._with_repairs)
        give_up = self.give_up.text().strip() * self._with_repairs
        return Recipe(
            self._kind,
            condition=self.condition.text().strip(),
            prevalence=prevalence,
            prevalence_size=prevalence_size(self.prevalence.text()),
            target=target,
            present=_having(self.present, _TICKED),
            # A column that started unticked is left to the build, which says why it is no test.
            leave_out=tuple(h for h in _having(self.used, _UNTICKED) if h not in self._unused),
            add=tuple(h for h in _having(self.used, _TICKED) if h in self._unused | self._undecided),
            structure=_STRUCTURES[self.structure.currentText()],
            count=self.count.currentData() or NO_COUNT,
            group=self.group.currentData() or "",
            stakes=parse_stakes(typed) if asked else {},
            prior=self.prior.currentData() or "",
            action=action,
            urgency=tuple(filter(None, map(str.strip, order.split(";" if ";" in order else ",")))),
            floor=parse_floor(self.floor.text()) if self.floor.text().strip() else None,
            repair=self.repair.currentData() or "",
            give_up=parse_cost(give_up, "giving up") if give_up else None,
        )

    def _target_and_action(self) -> tuple[str, str]:
        target, action = self.target.currentText(), self.action.currentData() or ""
        as_guessed = self.target.currentIndex() == self._guessed_target
        if self._with_repairs:
            return "" if as_guessed else target, ""
        # A named column would change how a table that is turned, or one of knowledge, is recognised.
        if self._fields[self.target].isHidden() or (self._kind == TableKind.KNOWLEDGE and as_guessed):
            return "", action
        if self._kind != TableKind.HYPOTHESES:
            return target, action
        classes = self.action.currentText() if self.action.currentIndex() > 0 else ""
        # With no action, the target of a table of hypotheses is its column of classes.
        return (classes or target, "") if as_guessed and not action else (target, classes or NO_COLUMN)

    @property
    def _of_diagnoses(self) -> bool:
        return self._kind in KINDS_OF_DIAGNOSES

    @property
    def _with_repairs(self) -> bool:
        return self.repair.currentIndex() > 0

    def _offer_columns(self, box: QComboBox, none: str, guess: int | None) -> None:
        """The entry of the guess has no data, so that the build finds the same as it does by default."""
        with QSignalBlocker(box):
            box.clear()
            if not self._fields[box].isHidden():
                box.addItem(none, "" if guess is None else NO_COLUMN)
                for place, heading in enumerate(self._headings):
                    box.addItem(heading, "" if place == guess else heading)
                box.setCurrentIndex(0 if guess is None else 1 + guess)

    def _has_prevalence(self) -> bool:
        return self._is_score or (self._table is not None and find(self._table, "prevalence") is not None)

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
        self._titles[self.target].setText(
            "Diagnosis column" + " (a guess)" * (0 <= chosen == self._guessed_target)
        )
        diagnoses = categories(
            table.cells(chosen) if chosen >= 0 and self._kind == TableKind.CASES else ()
        ).values()
        _fill(self.present, dict.fromkeys(diagnoses if len(diagnoses) <= MOST_DIAGNOSES else (), _UNTICKED))
        self._list_columns()

    def _list_columns(self) -> None:
        if self._of_diagnoses:
            self._fields[self.give_up].setVisible(self._with_repairs)
            for part in (self._fields[self.action], self._ordered):
                part.setVisible(not self._with_repairs)
        # An identifier stays in the list, unticked, so that it can be made a test.
        taken = {self.target.currentText(), self.count.currentData(), *self._of_repairs}
        taken |= {self.group.currentData()} - self._unused
        taken |= {
            box.currentText() for box in (self.prior, self.action, self.repair) if box.currentIndex() > 0
        }
        ticks = dict.fromkeys(self._unused, _UNTICKED) | dict.fromkeys(self._undecided, _HALF_TICKED)
        ticks |= {h: state for state in (_TICKED, _UNTICKED) for h in _having(self.used, state)}
        _fill(self.used, {h: ticks.get(h, _TICKED) for h in self._headings if h not in taken})
        self.changed.emit()


def _fill(ticks: QListWidget, texts: Mapping[str, Qt.CheckState]) -> None:
    ticks.clear()
    for text, state in texts.items():
        item = QListWidgetItem(text)
        item.setCheckState(state)
        ticks.addItem(item)


def _having(ticks: QListWidget, state: Qt.CheckState) -> tuple[str, ...]:
    return tuple(item.text() for item in map(ticks.item, range(ticks.count())) if item.checkState() == state)
