"""The case's author, notes and outcome, beside its record."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from workup.casework.case import Case
from workup.gui.widgets.controls import line_edit
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.note_field import NoteField
from workup.gui.widgets.text import Line, button, tooltip
from workup.model.cost_units import headed
from workup.wording.case_list import NO_OUTCOME
from workup.wording.numbers import amount
from workup.wording.record import advice_sentence, deed_sentence, when

_SHOWN_ENTRIES = 500


class NotesTab(QWidget):
    author_edited = Signal(str)
    notes_edited = Signal(str)
    outcome_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._listed = 0
        self.author = line_edit("Author", hint="Author")
        self.author.setToolTip("Printed on the report, and remembered for your next case")
        self.author.textEdited.connect(self.author_edited)
        self.notes = NoteField()
        self.notes.setMinimumHeight(40)
        self.notes.edited.connect(self.notes_edited)
        self.outcome = Line(role="muted")
        self.edit_outcome = button("Outcome…", "link", on_click=self.outcome_wanted.emit)
        self.record = QTreeWidget()
        self.record.setAccessibleName("The record, newest first")
        self.record.setHeaderLabels(["When", "What was done", "Spent", "Advice on screen then"])
        self.record.setRootIsDecorated(False)
        self.record.setUniformRowHeights(True)
        self.record.setMinimumHeight(60)
        self.record.setColumnWidth(1, 220)
        for section in (0, 2):
            self.record.header().setSectionResizeMode(section, QHeaderView.ResizeMode.ResizeToContents)
        lay_out(
            self,
            row(
                (column(self.author, self.notes, row(self.edit_outcome, (self.outcome, 1))), 3),
                (self.record, 7),
                spacing=16,
            ),
            ends=4,
        )

    def reset(self, case: Case | None) -> None:
        self.author.setText(case.author if case else "")
        self.record.clear()
        self._listed = 0

    def show_case(self, case: Case) -> None:
        self.notes.show_text(case.notes)
        self.outcome.say(case.known_outcome.dated_text(case.model) if case.known_outcome else NO_OUTCOME)
        self.record.headerItem().setText(2, headed("Spent", case.setup.cost_unit))
        for entry in case.record[self._listed :][-_SHOWN_ENTRIES:]:
            shown = advice_sentence(entry.advice, bool(case.setup.repairs))
            texts = [when(entry), deed_sentence(entry), amount(entry.spent), shown]
            item = QTreeWidgetItem(texts)
            for section, text in enumerate(texts):
                item.setToolTip(section, tooltip(text))
            self.record.insertTopLevelItem(0, item)
        self._listed = len(case.record)
        while self.record.topLevelItemCount() > _SHOWN_ENTRIES:
            self.record.takeTopLevelItem(_SHOWN_ENTRIES)
