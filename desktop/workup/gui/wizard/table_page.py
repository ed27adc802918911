"""The first step: a table, its preview, and what its rows are."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workup.gui.dialogs.table_source import TableSource
from workup.gui.jobs import Worker
from workup.gui.widgets.controls import segments
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import Note, label
from workup.gui.widgets.text_table import TextTable
from workup.learning.from_table import guess_kind
from workup.learning.recipe import TableKind
from workup.tables.table import Table
from workup.wording.building import KIND_TITLES

_EXPLANATIONS = {
    TableKind.ACCURACIES: "One row for each test: its sensitivity and specificity (0.97 or 97%), or its "
    "counts TP, FN, TN and FP. A cost is optional.",
    TableKind.HYPOTHESES: "One row for each hypothesis: its class, its prior, and its result in each "
    "test. A row named Cost is optional.",
    TableKind.CASES: "One row for each past case: its findings, and the diagnosis that was made. "
    "An empty cell, ? or NA means not tested.",
}
_EXAMPLES = {
    TableKind.ACCURACIES: ("Test,Sensitivity,Specificity,Cost", "Rapid test,86%,96%,8", "Culture,95%,99%,30"),
    TableKind.HYPOTHESES: (
        "Hypothesis,Class,Prior,Lamp,Fan",
        "Blown fuse,Power,0.3,off,off",
        "Flat battery,Power,0.2,dim,off",
        "Seized motor,Motor,0.5,on,off",
    ),
    TableKind.CASES: ("Age,Fever,Cough,Diagnosis", "34,yes,dry,Flu", "61,no,?,Cold", "47,no,wet,Cold"),
}
_ORDER = tuple(TableKind)


class TablePage(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.source = TableSource(worker)
        self.kinds = segments(self, (KIND_TITLES[kind] for kind in _ORDER))
        self.guess, self.explanation = label(role="muted"), label(role="muted", wrap=True)
        self.caption, self.remarks = label(role="eyebrow"), Note(tone="warning")
        self.preview = TextTable("Preview of the table")
        self.preview.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        choices = row(row(*self.kinds.buttons(), spacing=0), (self.guess, 1), spacing=12)
        lay_out(
            self,
            column(
                self.source,
                column(label("What the table holds", "eyebrow"), choices, self.explanation, spacing=6),
                (column(self.caption, (self.preview, 1), self.remarks, spacing=6), 1),
                spacing=16,
            ),
        )
        self.kinds.idClicked.connect(self._explain)
        self.source.cleared.connect(lambda: self._show(None))
        self.source.read.connect(self._show)
        self._show(None)

    @property
    def kind(self) -> TableKind:
        return _ORDER[self.kinds.checkedId()]

    def choose_kind(self, kind: TableKind) -> None:
        self.kinds.button(_ORDER.index(kind)).click()

    def _show(self, table: Table | None) -> None:
        self.caption.setText("Your table, as it was read" if table else "An example, with made-up figures")
        self.remarks.tell(" ".join(table.remarks) if table else "")
        if table:
            self.kinds.button(_ORDER.index(guess_kind(table))).setChecked(True)
            rows = [(str(one.number), *one.cells) for one in table.rows]
            numbers = dict.fromkeys(((index, 0) for index in range(len(rows))), "muted")
            self.preview.show_rows(("Row", *table.headings), rows, tones=numbers)
        self._explain()

    def _explain(self) -> None:
        table = self.source.table
        guessed = table is not None and self.kind == guess_kind(table)
        self.guess.setText("A guess from the headings. Change it if it is wrong." if guessed else "")
        self.explanation.setText(_EXPLANATIONS[self.kind])
        if table is None:
            headings, *rows = (line.split(",") for line in _EXAMPLES[self.kind])
            cells = ((i, j) for i in range(len(rows)) for j in range(len(headings)))
            self.preview.show_rows(headings, rows, tones=dict.fromkeys(cells, "muted"))
