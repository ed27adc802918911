"""What the table does not say: the condition, its prevalence, the diagnosis column, the kind of network."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QListWidget, QListWidgetItem, QWidget

from workup.building.columns import MOST_DIAGNOSES, categories
from workup.building.hypotheses import class_column
from workup.building.past_cases import diagnosis_column
from workup.building.recipe import Kind, Recipe, parse_prevalence
from workup.formats.tables import Table
from workup.gui.widgets.layouts import column, lay_out
from workup.gui.widgets.text import label

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class Choices(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._table: Table | None = None
        self._kind = Kind.CASES
        self.condition, self.prevalence = QLineEdit(), QLineEdit()
        self.target, self.structure = QComboBox(), QComboBox()
        self.present, self.used = QListWidget(), QListWidget()
        self.structure.addItems(["Naive Bayes", "Tree-augmented naive Bayes"])
        self.target.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.condition.setPlaceholderText("Optional")
        self._titles: dict[QWidget, QLabel] = {}
        self._fields: dict[QWidget, QWidget] = {}
        for widget, title in (
            (self.target, "Diagnosis column"),
            (self.present, "For a yes or no, tick those that mean yes"),
            (self.condition, "Name of the condition"),
            (self.prevalence, "Prevalence"),
            (self.structure, "Network"),
            (self.used, "Columns to use"),
        ):
            widget.setAccessibleName(title)
            self._titles[widget], self._fields[widget] = label(title, "eyebrow"), QWidget()
            lay_out(self._fields[widget], column(self._titles[widget], widget, spacing=3))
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
        self.condition.textChanged.connect(self.changed)
        self.prevalence.textChanged.connect(self.changed)
        self.structure.currentIndexChanged.connect(self.changed)
        self.target.currentIndexChanged.connect(self._list_diagnoses)

    def start(self, table: Table, kind: Kind) -> None:
        """What was chosen stays, for as long as the table and its kind do."""
        if (table, kind) == (self._table, self._kind):
            return
        self._table, self._kind = table, kind
        unused = {
            Kind.ACCURACIES: (self.target, self.present, self.structure, self.used),
            Kind.HYPOTHESES: (self.present, self.prevalence, self.structure),
            Kind.CASES: (),
        }
        for widget, field in self._fields.items():
            field.setVisible(widget not in unused[kind])
        self.condition.clear()
        self.prevalence.clear()
        self.prevalence.setPlaceholderText("As in the table" if kind == Kind.CASES else "Such as 10%")
        self.prevalence.setToolTip("Such as 10%. For several diagnoses: flu=30%; cold=50%")
        self.target.clear()
        self.target.addItems(table.headings)
        self.target.setCurrentIndex(self._guess(table))
        self._list_diagnoses()

    def recipe(self) -> Recipe:
        """Raises a `WorkupError` for what cannot be read."""
        return Recipe(
            self._kind,
            condition=self.condition.text().strip(),
            prevalence=parse_prevalence(self.prevalence.text()),
            target=self.target.currentText(),
            present=_having(self.present, _TICKED),
            leave_out=_having(self.used, _UNTICKED),
            tree=self.structure.currentIndex() == 1,
        )

    def _guess(self, table: Table) -> int:
        return class_column(table) if self._kind == Kind.HYPOTHESES else diagnosis_column(table)

    def _list_diagnoses(self) -> None:
        table, chosen = self._table, self.target.currentIndex()
        if table is None or chosen < 0:
            return
        title = "Class column" if self._kind == Kind.HYPOTHESES else "Diagnosis column"
        self._titles[self.target].setText(title + " (a guess)" * (chosen == self._guess(table)))
        self.target.setAccessibleName(title)
        diagnoses = categories(table.cells(chosen)).values()
        _fill(self.present, diagnoses if len(diagnoses) <= MOST_DIAGNOSES else (), _UNTICKED)
        _fill(self.used, (heading for i, heading in enumerate(table.headings) if i != chosen), _TICKED)
        self.changed.emit()


def _fill(ticks: QListWidget, texts: Iterable[str], state: Qt.CheckState) -> None:
    ticks.clear()
    for text in texts:
        item = QListWidgetItem(text)
        item.setCheckState(state)
        ticks.addItem(item)


def _having(ticks: QListWidget, state: Qt.CheckState) -> tuple[str, ...]:
    return tuple(item.text() for item in map(ticks.item, range(ticks.count())) if item.checkState() == state)
