"""Advice for every row of a table, with its progress, its bad rows, and saving as CSV."""

import time
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from workup.gui.dialogs.frames import Dialog
from workup.gui.dialogs.save_as import ask_where
from workup.gui.dialogs.table_source import TableSource
from workup.gui.jobs import NO_JOB, Worker
from workup.gui.widgets.controls import progress_bar
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.text import Line, Message, button, label
from workup.gui.widgets.text_table import TextTable
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.reports.batch_table import BatchTable, RowAdvice
from workup.tables.table import Table
from workup.wording.advice import decision_lines
from workup.wording.errors import refusal
from workup.wording.numbers import counted, estimated_percent, percent

_EXPLANATION = (
    "One row for each case, and one column for each test, headed with its name. An empty cell is a test "
    "not yet done. The SDP is the chance that a row's remaining tests would leave its decision unchanged; "
    "≈, < and > mark estimates."
)
_ON_REPAIRS = " A repair's column holds “fixed” or “failed”, and is empty if it was not tried."
_SECONDS_BETWEEN_UPDATES = 0.2


class BatchDialog(Dialog):
    case_chosen = Signal(object)

    def __init__(self, parent: QWidget, worker: Worker, setup: Setup) -> None:
        super().__init__(parent, "Assess a table of cases")
        self._worker, self._setup = worker, setup
        self._batch: BatchTable | None = None
        self._job = NO_JOB
        self._rows: list[list[str]] = []
        self._listed: list[RowAdvice] = []
        self.results: list[RowAdvice] = []
        self.source, self.table = TableSource(worker, names=True), TextTable("Advice for each row")
        self.progress = progress_bar("Rows assessed")
        self.status, self.only_bad = label(role="title"), QCheckBox("Show only rows with a problem")
        self.remarks, self.message = label(role="caption", wrap=True), Message()
        self.stop = button("Stop", on_click=self._stop)
        self.close_button = button("Close", on_click=self.reject)
        self.save = button("Save as CSV…", "primary", on_click=self._ask_where)
        self.open_case = button("Open as a case", on_click=self._open_row)
        heading = Line(f"Assess a table of cases: {setup.title}".removesuffix(": "), "heading")
        explanation = _EXPLANATION + _ON_REPAIRS * bool(setup.repairs)
        self.stack(
            column(heading, label(explanation, "muted", wrap=True), spacing=3),
            self.source,
            row(self.status, (self.progress, 1), self.stop, None, self.only_bad, spacing=12),
            (column(self.table, self.remarks, spacing=6), 1),
            row((self.message, 1), self.open_case, self.close_button, self.save),
        )
        self.resize(1080, 620)
        self.source.cleared.connect(self._clear)
        self.source.read.connect(self._start)
        self.source.failed.connect(self.message.tell)
        self.only_bad.toggled.connect(self._show)
        self.table.activated.connect(self._open_row)
        self.table.selectionModel().currentChanged.connect(self._offer_opening)
        self._clear()

    def save_to(self, path: Path) -> None:
        if self._batch is None:
            return
        try:
            self._batch.save(self.results, path)
        except WorkupError as error:
            self.message.tell(str(error))
        else:
            self.message.tell(f"Saved {counted(len(self.results), 'row')} to {path.name}.", "good")

    def done(self, result: int) -> None:
        self.source.cancel()
        self._stop()
        super().done(result)

    def _clear(self) -> None:
        self._batch, self.results, self._rows = None, [], []
        self.only_bad.setChecked(False)
        self.message.clear()
        self.remarks.clear()
        self._stop()

    def _start(self, table: Table) -> None:
        try:
            self._batch = batch = BatchTable(self._setup, table)
        except WorkupError as error:
            self.message.tell(str(error))
            return
        self.remarks.setText(" ".join(batch.remarks))
        self.progress.setRange(0, len(batch.table.rows))
        self._job = self._worker.submit(
            lambda: _in_bursts(batch), self._add, lambda error: self.message.tell(str(error)), self._stop
        )
        self._show()

    def _stop(self) -> None:
        self._job.cancel()
        self._show()

    def _add(self, results: list[RowAdvice]) -> None:
        if self._batch and not self.results:
            self.remarks.setText(" ".join(self._batch.remarks))  # now with the rows that the model has seen
        self.results += results
        self._rows += map(self._cells, results)
        self._show()

    def _show(self) -> None:
        running, batch = not self._job.cancelled, self._batch
        done, total = len(self.results), len(batch.table.rows) if batch else 0
        bad = sum(bool(one.warning) for one in self.results)
        count = f"{done:,} of {counted(total, 'row')}" if running or done < total else counted(total, "row")
        count = f"Stopped after {count}" if done < total and not running else count
        self.status.setText(count + (f", {bad:,} with a problem" if bad else "") if batch else "")
        self.progress.setValue(done)
        self.progress.setVisible(running)
        self.stop.setVisible(running)
        self.only_bad.setVisible(bad > 0)
        self.save.setEnabled(done > 0 and not running)
        copied = ["Row", *(batch.table.headings[i] for i in batch.copied)] if batch else ["Row"]
        place, first = self.table.verticalScrollBar().value(), len(copied)
        current = self.table.currentIndex().row()
        problems = [index for index, one in enumerate(self.results) if one.warning]
        if self.only_bad.isChecked():
            rows = [[*self._rows[index][:first], self.results[index].warning] for index in problems]
            self.table.show_rows([*copied, "Problem"], rows)
        else:
            headings = [*copied, "Instruction", "Decision", "Probability", "SDP", "Status"]
            tones = {(index, first + 4): "warning" for index, one in enumerate(self.results) if one.note}
            tones |= {(index, first): "warning" for index in problems if self.results[index].problem}
            self.table.show_rows(headings, list(self._rows), (first + 2, first + 3), tones)
        self.table.horizontalHeader().setStretchLastSection(True)
        listed = [self.results[i] for i in problems] if self.only_bad.isChecked() else list(self.results)
        if 0 <= current < len(listed) and listed[current] is self._listed[current]:
            self.table.selectRow(current)
        self._listed = listed
        self.table.verticalScrollBar().setValue(place)
        self._offer_opening()

    def _offer_opening(self) -> None:
        self.open_case.setEnabled(self.table.currentIndex().isValid())

    def _open_row(self) -> None:
        """The dialog stays open, so that several rows can be opened."""
        if self._batch and (index := self.table.currentIndex()).isValid():
            try:
                self.case_chosen.emit(self._batch.case(self._listed[index.row()].row.number))
            except WorkupError as error:
                self.message.tell(refusal(error, self._setup).removeprefix("Not entered. "))
            else:
                self.message.tell(
                    f"Row {self._listed[index.row()].row.number} is open behind this window.", "good"
                )

    def _cells(self, one: RowAdvice) -> list[str]:
        assert self._batch
        copied = [str(one.row.number), *(one.row.as_written(i) for i in self._batch.copied)]
        if one.instruction is None or one.sdp is None or one.probability is None:
            return [*copied, "Not assessed", "", "", "", one.note]
        probability = percent(one.probability, decision_lines(self._setup))
        if one.condition != one.decision:
            probability = f"{one.condition} {probability}"
        sdp = estimated_percent(one.sdp.value, one.sdp.exact)
        grounds = "" if self._setup.stop_rule == "sdp" else one.grounds
        more = f"{one.note} {grounds}".strip()
        status = f"{one.status}. {more}" if more else one.status
        return [*copied, one.instruction.lead, one.decision, probability, sdp, status]

    def _ask_where(self) -> None:
        if self._batch:
            name = f"{Path(self._batch.table.name).stem} advice"
            ask_where(self, "Save as CSV", name, {".csv": "CSV"}, self.save_to)


def _in_bursts(batch: BatchTable) -> Iterator[list[RowAdvice]]:
    """A signal for each of 100,000 quick rows would flood the window."""
    waiting: list[RowAdvice] = []
    due = 0.0
    for one in batch.advice():
        waiting.append(one)
        if time.monotonic() >= due:
            yield waiting
            waiting, due = [], time.monotonic() + _SECONDS_BETWEEN_UPDATES
    yield waiting
