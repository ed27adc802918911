"""A validation's result: one sentence and the main figures, with the rest in tabs."""

from PySide6.QtWidgets import QComboBox, QHeaderView, QWidget

from workup.charts.validation import NetBenefitChart, OverTimeChart, StagesCalibrationChart
from workup.evaluation.validation.results import Validated
from workup.gui.model.validation_rows import ValidationRows
from workup.gui.widgets.controls import combo_box, tab_widget
from workup.gui.widgets.layouts import column, container, lay_out, row, scrolled
from workup.gui.widgets.text import Message, Note, label
from workup.gui.widgets.text_table import TextTable
from workup.wording import validation as words
from workup.wording.conflicts import check_sentences, conflict_headline, conflict_rows
from workup.wording.model_report import calibration_caption, limits, net_benefit_caption
from workup.wording.over_time import drift_headline, drift_sentence, over_time_caption, period_rows

_GAP = 8


class ValidationResults(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._result: Validated | None = None
        self.warning, self.lead = Note("title", "warning"), label(role="heading", wrap=True)
        self.basis = label(role="muted", wrap=True)
        self.conflict, self.drift = Note(tone="warning"), Message()
        self.conflicts, self.periods = (
            TextTable("Figures in conflict"),
            TextTable("Calibration in each period"),
        )
        self.over_time = OverTimeChart()
        self._tested, self._over_time = (label(role="caption", wrap=True) for _ in range(2))
        self.agreement, self.notes = Message(), label(wrap=True)
        self._key, self._unused, self._calibration, self._benefit = (
            label(role="caption", wrap=True) for _ in range(4)
        )
        self.scores, self.uses = TextTable("Figures of the validation"), TextTable("Uses of each test")
        self.benefits, self.rows = TextTable("Net benefit at each threshold"), ValidationRows()
        self.subgroups = TextTable("Figures of each subgroup")
        self.calibration, self.benefit = StagesCalibrationChart(), NetBenefitChart()
        self.diagnosis = combo_box("Diagnosis for the net benefit")
        self.diagnosis.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.diagnosis.currentIndexChanged.connect(self._show_benefit)
        pages = {
            "Figures and calibration": row(
                (column((self.scores, 100), self.agreement, self._key, None), 3),
                (column((self.calibration, 1), self._calibration, spacing=2), 2),
                spacing=16,
            ),
            "Net benefit": row(
                (column(self.diagnosis, (self.benefits, 100), None), 3),
                (column((self.benefit, 1), self._benefit, spacing=2), 2),
                spacing=16,
            ),
            "Tests used": column((self.uses, 100), self._unused, None),
            "Method and limits": column(scrolled(column(self.notes, None), "Method and limits")),
        }
        self.tabs = tab_widget(
            "More on the validation", {title: container(page, ends=6) for title, page in pages.items()}
        )
        self.tabs.insertTab(3, self.rows, "Each row")
        caption = label(words.SUBGROUPS, "caption", wrap=True)
        occasional = {
            "Subgroups": column((self.subgroups, 100), caption, None),
            "Conflicts": column((self.conflicts, 100), self._tested, None),
            "Over time": row(
                (column(self.drift, (self.periods, 100), None), 1),
                (column((self.over_time, 1), self._over_time, spacing=2), 1),
                spacing=16,
            ),
        }
        for place, (title, page) in enumerate(occasional.items(), 1):
            self.tabs.insertTab(place, container(page, ends=6), title)
        lay_out(self, column(self.warning, self.lead, self.basis, self.conflict, (self.tabs, 1), spacing=4))

    def show_result(self, result: Validated) -> None:
        self._result = result
        self.warning.tell(words.warning(result))
        self.lead.setText(words.headline(result))
        self.basis.setText(words.basis(result))
        self.agreement.tell(words.agreement_sentence(result), "warning" * result.agreement.falls_short)
        key = [words.INTERVALS, words.baseline_sentence(result), words.undecided_sentence(result)]
        self._key.setText(" ".join(key).rstrip())
        fill(self.scores, words.score_rows(result))
        fill(self.subgroups, words.subgroup_rows(result))
        self._show_check(result)
        for place, content in enumerate((result.subgroups, result.check.conflicts, result.over_time), 1):
            self.tabs.setTabVisible(place, bool(content))
        fill(self.uses, words.use_rows(result))
        self._unused.setText(words.unused_sentence(result))
        self.calibration.show_data(result)
        self._calibration.setText(calibration_caption(result))
        self.diagnosis.clear()
        self.diagnosis.addItems([one.label for one in result.at_stop.by_diagnosis])
        self.diagnosis.setVisible(self.diagnosis.count() > 1)
        self.rows.show_result(result)
        notes = dict.fromkeys([*limits(result), *check_sentences(result.check), *words.all_remarks(result)])
        self.notes.setText("\n\n".join([words.method_sentence(result), *(f"• {note}" for note in notes)]))

    def _show_check(self, result: Validated) -> None:
        conflicts, drifted = result.check.conflicts, drift_headline(result)
        self.conflict.tell(f"{conflict_headline(conflicts)} {drifted}".strip())
        fill(self.conflicts, conflict_rows(conflicts))
        self._tested.setText(" ".join(check_sentences(result.check)))
        self.drift.tell(drift_sentence(result), "")
        fill(self.periods, period_rows(result))
        self.over_time.show_data(result.over_time)
        self._over_time.setText(over_time_caption(result))

    def _show_benefit(self, index: int) -> None:
        if self._result and index >= 0:
            self.benefit.show_data((self._result, index))
            self._benefit.setText(net_benefit_caption(self._result, index))
            headings, rows = words.net_benefit_rows(self._result, index)
            fill(self.benefits, (headings[:-1], [row[:-1] for row in rows]))  # treating none is always 0


def fill(table: TextTable, content: words.Rows) -> None:
    headings, rows = content
    table.show_rows(headings, rows, range(1, len(headings)))
    header = table.horizontalHeader()
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    for place in range(1, len(headings)):
        table.setColumnWidth(place, table.columnWidth(place) + _GAP)
    table.setMaximumHeight(table.verticalHeader().length() + header.sizeHint().height() + 12)
