"""The first step: a table, its preview, and what its rows are."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workup.gui.dialogs.table_source import TableSource
from workup.gui.jobs import Worker
from workup.gui.widgets.controls import segments
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import Note, label, set_tone
from workup.gui.widgets.text_table import TextTable
from workup.learning.kinds import MEANINGS
from workup.learning.recipe import TableKind
from workup.tables.table import Table
from workup.wording.building import KIND_TITLES

_EXPLANATIONS = {
    TableKind.ACCURACIES: "One row for each test: its sensitivity and specificity (0.97 or 97%), or its "
    "counts TP, FN, TN and FP. A cost is optional. A score has a row for each total, with its Risk.",
    TableKind.KNOWLEDGE: "One row for each diagnosis: how often it shows each finding (0.3, 30%, 12/40, "
    "frequent). Or three columns: diagnosis, finding, probability.",
    TableKind.HYPOTHESES: "One row for each fault or hypothesis: its result in each test. Its prior or "
    "failure rate, its class or replaceable unit, and a row named Cost are optional. Columns headed Repair "
    "and Repair cost make it a troubleshooter.",
    TableKind.CASES: "One row for each past case: its findings, and the diagnosis that was made. "
    "An empty cell, ? or NA means not tested.",
}
_EXAMPLES = {
    TableKind.ACCURACIES: ("Test,Sensitivity,Specificity,Cost", "Rapid test,86%,96%,8", "Culture,95%,99%,30"),
    TableKind.KNOWLEDGE: (
        "Disease,Prior,Action,Fever,Cough,Stiff neck",
        "Cold,70%,Self-care,20%,60%,1%",
        "Flu,29%,GP,90%,80%,5%",
        "Meningitis,1%,Emergency,85%,10%,70%",
    ),
    TableKind.HYPOTHESES: (
        "Hypothesis,Class,Prior,Lamp,Fan",
        "Blown fuse,Power,0.3,off,off",
        "Flat battery,Power,0.2,dim,off",
        "Seized motor,Motor,0.5,on,off",
    ),
    TableKind.CASES: ("Age,Fever,Cough,Diagnosis", "34,yes,dry,Flu", "61,no,?,Cold", "47,no,wet,Cold"),
}
_ORDER = tuple(TableKind)
_MOST_PREVIEWED = 5_000


class TablePage(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.source = TableSource(worker)
        self._possible: tuple[TableKind, ...] = ()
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
    def kind(self) -> TableKind | None:
        """None while a table's kind is not known, or is for the user to choose."""
        return _ORDER[self.kinds.checkedId()] if self.kinds.checkedId() >= 0 else None

    def choose_kind(self, kind: TableKind | None) -> None:
        self.kinds.setExclusive(False)  # or the last one could not be released
        for one, segment in zip(_ORDER, self.kinds.buttons(), strict=True):
            segment.setChecked(one == kind)
        self.kinds.setExclusive(True)
        self._explain()

    def offer_kinds(self, possible: tuple[TableKind, ...]) -> None:
        """If several kinds are possible, the user must choose: the same cells make quite different models."""
        self._possible = possible
        self.choose_kind(self.kind or (possible[0] if len(possible) == 1 else None))

    def _show(self, table: Table | None) -> None:
        self.caption.setText("Your table, as it was read" if table else "An example, with made-up figures")
        self.remarks.tell(" ".join(table.remarks) if table else "")
        self._possible = ()
        if table:
            rows = [(str(one.number), *one.cells) for one in table.rows[:_MOST_PREVIEWED]]
            numbers = dict.fromkeys(((index, 0) for index in range(len(rows))), "muted")
            self.preview.show_rows(("Row", *table.headings), rows, tones=numbers)
            if len(rows) < len(table.rows):
                self.caption.setText(f"The first {len(rows):,} rows of your table, as they were read")
        self.choose_kind(None if table else self.kind or _ORDER[0])

    def _explain(self) -> None:
        kind, undecided = self.kind, self.kind is None and bool(self._possible)
        guessed = "A guess. Change it if it is wrong." * (self._possible == (kind,))
        self.guess.setText("It can be read in more than one way. Choose one." if undecided else guessed)
        set_tone(self.guess, "warning" * undecided)
        choices = (f"{KIND_TITLES[one]}: {MEANINGS[one]}." for one in _ORDER if one in self._possible)
        self.explanation.setText(_EXPLANATIONS[kind] if kind else "\n".join(choices))
        if kind and self.source.table is None:
            headings, *rows = (line.split(",") for line in _EXAMPLES[kind])
            cells = ((i, j) for i in range(len(rows)) for j in range(len(headings)))
            self.preview.show_rows(headings, rows, tones=dict.fromkeys(cells, "muted"))
