"""What to validate on: the table, whether to refit in folds, and the rarer choices."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from workup.advice.criteria import RANKINGS
from workup.evaluation.past_cases import Options
from workup.gui.dialogs.table_source import TableSource, list_columns
from workup.gui.jobs import Worker
from workup.gui.widgets.controls import combo_box, line_edit, more_choices
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import label, tooltip
from workup.model.errors import WorkupError
from workup.tables.dates import day_from
from workup.tables.patients import NO_GROUP
from workup.tables.table import Table

_REFITTING = (
    "Each case is then advised by a model that was learned without it, under the same rule and costs. "
    "This is done anyway for a table that the model was learned from."
)
_SINCE = "Scores the cases from this day on. A learned model is refitted to the earlier ones."
_OWN_MIX = "Keeps the table's own prevalence. Otherwise the cases are weighted to the model's."


class ValidationChoices(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.source = TableSource(worker)
        self.refit, self.folds = QCheckBox("Refit in folds:"), line_edit("Number of folds", "5")
        self.refit.setToolTip(tooltip(_REFITTING))
        self.folds.setFixedWidth(44)
        self.folds.setEnabled(False)
        self.target, self.count = combo_box("Diagnosis column"), combo_box("Count column")
        self.criterion = combo_box("Tests ranked by")
        self.criterion.addItem("The default", None)
        for name, ranking in RANKINGS.items():
            self.criterion.addItem(ranking.title, name)
        self.group, self.by = combo_box("Patient column"), combo_box("Subgroups by")
        self.since, self.date = line_edit("Score only from"), combo_box("Date column")
        self.since.setPlaceholderText("YYYY-MM-DD")
        self.since.setToolTip(tooltip(_SINCE))
        rarer = QGridLayout()
        fields = ((self.target, self.count, self.group), (self.by, self.since, self.date), (self.criterion,))
        for line, boxes in enumerate(fields):
            for place, box in enumerate(boxes):
                box.setFixedWidth(170)
                rarer.addWidget(
                    label(box.accessibleName(), "muted"), line, 2 * place, Qt.AlignmentFlag.AlignRight
                )
                rarer.addWidget(box, line, 2 * place + 1)
        self.own_mix = QCheckBox("Unweighted")
        self.own_mix.setToolTip(tooltip(_OWN_MIX))
        rarer.addWidget(self.own_mix, 2, 3)
        rarer.setHorizontalSpacing(12)
        self.more, folded = more_choices(row(rarer, None))
        lay_out(self, column(row((self.source, 1), self.refit, self.folds, self.more), folded))
        self.refit.toggled.connect(self.folds.setEnabled)
        self.source.cleared.connect(self._list_columns)
        self.source.read.connect(self._list_columns)
        self._list_columns()

    def offer_folds(self, offered: bool) -> None:
        self.refit.setChecked(offered and self.refit.isChecked())
        self.refit.setVisible(offered)
        self.folds.setVisible(offered)

    def chosen(self) -> tuple[Table, Options]:
        table = self.source.past_cases()
        try:
            folds = int(self.folds.text()) if self.refit.isChecked() else None
        except ValueError:
            raise WorkupError("The number of folds must be a whole number, such as 5.") from None
        since = self.since.text().strip()
        return table, Options(
            target=self.target.currentData(),
            count=self.count.currentData(),
            group=self.group.currentData(),
            folds=folds,
            since=day_from(since) if since else None,
            date=self.date.currentData(),
            own_mix=self.own_mix.isChecked(),
            by=self.by.currentData(),
            criterion=self.criterion.currentData(),
        )

    def _list_columns(self) -> None:
        for box in (self.target, self.group, self.by, self.date):
            list_columns(box, self.source.table)
        self.group.insertItem(1, "Each row is one patient", NO_GROUP)
        self.by.setItemText(0, "None")
        list_columns(self.count, self.source.table, counts=True)
