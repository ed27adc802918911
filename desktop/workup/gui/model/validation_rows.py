"""A validation's cases, each with its path. One of them opens as a case."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from workup.evaluation.validation.results import RowPath, Validated
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import button
from workup.gui.widgets.text_table import TextTable
from workup.model.cost_units import headed
from workup.wording.alerts import MUST_NOT_MISS, passed_figures
from workup.wording.numbers import amount, estimated_percent
from workup.wording.validation import decision_text, path_text

_HEADINGS = ("Row", "Diagnosis", "Decision", "Right", "With all findings", "SDP")
_RIGHT = 3


class ValidationRows(QWidget):
    chosen = Signal(int)
    """The row's number in its table."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[RowPath, list[str]]] = []
        self._listed: list[RowPath] = []
        self._unit = ""
        self.table = TextTable("Each row's path")
        self.table.setSelectionMode(TextTable.SelectionMode.SingleSelection)
        self.only_wrong = QCheckBox("Only those not decided rightly")
        self.open = button("Open as a case", "link", on_click=self._open)
        lay_out(self, column(row(self.only_wrong, None, self.open), (self.table, 1), spacing=6), ends=6)
        self.only_wrong.toggled.connect(self._list)
        self.table.activated.connect(self._open)

    def show_result(self, result: Validated) -> None:
        """The cases of a counted row are listed once, with the path that `Validated.case` opens."""
        distinct: dict[int, RowPath] = {}
        for path in result.paths:
            distinct.setdefault(path.row, path)
        self._unit = result.setup.cost_unit
        self._rows = [(path, _cells(result, path)) for path in distinct.values()]
        self._list()

    def _list(self) -> None:
        rows = [one for one in self._rows if not (self.only_wrong.isChecked() and one[0].at_stop.right)]
        self._listed = [path for path, _ in rows]
        tones = {(i, _RIGHT): "warning" for i, path in enumerate(self._listed) if not path.at_stop.right}
        headings = (*_HEADINGS, headed("Cost", self._unit), "Path")
        self.table.show_rows(headings, [cells for _, cells in rows], tones=tones)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.selectRow(0)
        self.open.setEnabled(bool(rows))

    def _open(self) -> None:
        if (index := self.table.currentIndex()).isValid():
            self.chosen.emit(self._listed[index.row()].row)


def _cells(result: Validated, path: RowPath) -> list[str]:
    decision = decision_text(result, path.at_stop.action)
    warnings = passed_figures(path.setup, path.must_not_miss)
    return [
        str(path.row),
        result.diagnoses[path.truth],
        f"{decision} · {MUST_NOT_MISS}: {warnings}" if warnings else decision,
        "Yes" if path.at_stop.right else "No",
        "The same" if path.agrees else decision_text(result, path.with_all.action),
        estimated_percent(path.sdp.value, path.sdp.exact),
        amount(path.cost),
        path_text(path) or "No tests",
    ]
