"""Reads the tests' costs from a table, and shows them before they are used."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workup.gui.dialogs.frames import FormDialog
from workup.gui.dialogs.table_source import TableSource
from workup.gui.jobs import Worker
from workup.gui.widgets.text import label
from workup.gui.widgets.text_table import TextTable
from workup.learning.cost_table import Costs
from workup.model.cost_units import headed
from workup.model.errors import WorkupError
from workup.model.network import Network
from workup.tables.table import Table
from workup.wording.numbers import amount

_EXPLANATION = (
    "One row for each test, with its name and its cost. Further columns may be headed shares, shared cost, "
    "harm, takes and group."
)


class CostsDialog(FormDialog):
    """`read` may raise a `WorkupError`."""

    def __init__(
        self,
        parent: QWidget,
        worker: Worker,
        network: Network,
        read: Callable[[Table], Costs],
        adopt: Callable[[Costs], None],
        unit: str = "",
    ) -> None:
        super().__init__(parent, "Costs from a table", _EXPLANATION, "Use these costs")
        self._network, self._read, self._adopt = network, read, adopt
        self._unit = unit
        self._costs: Costs | None = None
        self.source, self.table = (
            TableSource(worker, of_cases=False),
            TextTable("Costs, as they were understood"),
        )
        self.remarks = label(wrap=True)
        self.hold(self.source, (self.table, 1), self.remarks)
        self.resize(760, 520)
        self.source.cleared.connect(self._clear)
        self.source.read.connect(self._show)
        self.source.failed.connect(self.error.tell)
        self.finished.connect(self.source.cancel)
        self._clear()

    def apply(self) -> None:
        if self._costs:
            self._adopt(self._costs)

    def _clear(self) -> None:
        self._costs = None
        self.table.show_rows(_headings(self._unit), [])
        self.remarks.clear()
        self.error.clear()
        self.confirm.setEnabled(False)

    def _show(self, table: Table) -> None:
        try:
            self._costs = costs = self._read(table)
        except WorkupError as error:
            self.error.tell(str(error))
            return
        headings = _headings(unit := self._unit or costs.currency)
        shared = {name: f"{name} ({amount(cost, unit)})" for name, cost in costs.shared_costs.items()}
        rows = [
            [
                *(self._network[test.name].label, amount(test.cost), shared.get(test.shares, test.shares)),
                *(amount(value) if value else "" for value in (test.harm, test.takes)),
            ]
            for test in costs.tests
        ]
        self.table.show_rows(headings, rows, range(1, len(headings)))
        self.remarks.setText(" ".join(costs.remarks))
        self.confirm.setEnabled(True)


def _headings(unit: str) -> list[str]:
    return ["Test", headed("Cost", unit), "Shares the cost", headed("Harm", unit), "Takes (min)"]
