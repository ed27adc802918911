"""The case's name and notes, beside its record."""

from PySide6.QtWidgets import QHeaderView, QLineEdit, QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from workup.cases.case import Case
from workup.gui.controller import Controller
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import tooltip
from workup.wording.numbers import amount
from workup.wording.record import advice_sentence, deed_sentence, when

_SHOWN_ENTRIES = 500


class NotesTab(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._listed = 0
        self.name = QLineEdit(placeholderText="Case name")
        self.name.setAccessibleName("Case name")
        self.name.textEdited.connect(lambda text: controller.amend(name=text))
        self.notes = QPlainTextEdit(placeholderText="Notes, saved with the case and printed in its report")
        self.notes.setAccessibleName("Notes")
        self.notes.setTabChangesFocus(True)
        self.notes.setMinimumHeight(40)
        self.notes.textChanged.connect(lambda: controller.amend(notes=self.notes.toPlainText()))
        self.record = QTreeWidget()
        self.record.setAccessibleName("The record, newest first")
        self.record.setHeaderLabels(["When", "What was done", "Spent", "Advice on screen then"])
        self.record.setRootIsDecorated(False)
        self.record.setUniformRowHeights(True)
        self.record.setMinimumHeight(60)
        self.record.setColumnWidth(1, 220)
        for section in (0, 2):
            self.record.header().setSectionResizeMode(section, QHeaderView.ResizeMode.ResizeToContents)
        lay_out(self, row((column(self.name, self.notes), 3), (self.record, 7), spacing=16), ends=4)
        controller.started.connect(self._start)
        controller.case_changed.connect(self._show_record)

    def _start(self) -> None:
        case = self._controller.case if self._controller.history else None
        self.name.setText(case.name if case else "")
        self.notes.blockSignals(True)
        self.notes.setPlainText(case.notes if case else "")
        self.notes.blockSignals(False)
        self.record.clear()
        self._listed = 0

    def _show_record(self, case: Case) -> None:
        for entry in case.record[self._listed :][-_SHOWN_ENTRIES:]:
            texts = [when(entry), deed_sentence(entry), amount(entry.spent), advice_sentence(entry.advice)]
            item = QTreeWidgetItem(texts)
            for section, text in enumerate(texts):
                item.setToolTip(section, tooltip(text))
            self.record.insertTopLevelItem(0, item)
        self._listed = len(case.record)
        while self.record.topLevelItemCount() > _SHOWN_ENTRIES:
            self.record.takeTopLevelItem(_SHOWN_ENTRIES)
