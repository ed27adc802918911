"""Which variables are tests, and what they cost."""

from collections.abc import Collection

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from workup.formats.numbers import parse_number
from workup.formats.setup_schema import SetupSpec, TestSpec
from workup.gui.dialogs.in_place import typed
from workup.gui.editor.grid import Fixed, Grid, read
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.search import matches
from workup.gui.widgets.text import button, label
from workup.model.network import Network

NAME, COST, GROUP, SHARES, ASK_FIRST, QUESTION = range(6)


class TestsPage(QWidget):
    __test__ = False  # pytest would collect it

    changed = Signal()

    def __init__(self, network: Network, spec: SetupSpec) -> None:
        super().__init__()
        others = [v.name for v in network.visible if not v.decision and v.name not in spec.tests]
        self.names = [*spec.tests, *others]
        self.edited = False
        self._shared_costs = {name: typed(cost) for name, cost in spec.shared_costs.items()}
        self.search = QLineEdit(placeholderText="Search…", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the variables")
        self.search.textChanged.connect(self._filter)
        self.grid, self.shared = Grid("Tests"), Grid("Shared costs")
        tests = [spec.tests.get(name, TestSpec()) for name in self.names]
        rows = [
            (
                (network[name].label, name in spec.tests),
                typed(t.cost),
                t.group,
                t.shares,
                t.ask_first,
                t.question,
            )
            for name, t in zip(self.names, tests, strict=True)
        ]
        self.grid.fill(["Test", "Cost", "Group", "Shares the cost", "Ask first", "Question"], rows)
        for section, width in ((COST, 60), (GROUP, 105), (SHARES, 115), (ASK_FIRST, 68), (QUESTION, 100)):
            self.grid.setColumnWidth(section, width)
        self.shared.setMaximumHeight(84)
        self.all, self.none = button("Tick all", "link"), button("Untick all", "link")
        self.all.clicked.connect(lambda: self._tick_shown(True))
        self.none.clicked.connect(lambda: self._tick_shown(False))
        hint = label(
            "Paste a column of costs from a spreadsheet, or names and costs side by side.", "caption"
        )
        lay_out(
            self,
            column(row((self.search, 1), self.all, self.none), (self.grid, 1), hint, self.shared),
            ends=8,
        )
        self.grid.changed.connect(self._note_edit)
        self.shared.changed.connect(self.changed)
        self._list_shared()

    def tick_only(self, names: Collection[str]) -> None:
        self.grid.blockSignals(True)
        for index, name in enumerate(self.names):
            self.grid.tick(index, NAME, name in names)
        self.grid.blockSignals(False)

    def fill_in(self, spec: SetupSpec) -> None:
        grid, shared = self.grid, self.shared
        spec.tests = {
            name: TestSpec(
                cost=read(parse_number, grid.text(index, COST), f"The cost of {grid.text(index, NAME)}"),
                group=grid.text(index, GROUP),
                shares=grid.text(index, SHARES),
                ask_first=grid.ticked(index, ASK_FIRST),
                question=grid.text(index, QUESTION),
            )
            for index, name in enumerate(self.names)
            if grid.ticked(index, NAME)
        }
        spec.shared_costs = {
            shared.text(index, 0): read(
                parse_number, shared.text(index, 1), f"The cost of {shared.text(index, 0)}"
            )
            for index in range(shared.rowCount())
        }

    def _note_edit(self) -> None:
        self.edited = True
        self._list_shared()
        self.changed.emit()

    def _list_shared(self) -> None:
        self._shared_costs |= {
            self.shared.text(i, 0): self.shared.text(i, 1) for i in range(self.shared.rowCount())
        }
        names = dict.fromkeys(
            filter(None, (self.grid.text(index, SHARES) for index in range(len(self.names))))
        )
        self.shared.fill(
            ["Shared cost, paid once", "Cost"], [(Fixed(n), self._shared_costs.get(n, "0")) for n in names]
        )
        self.shared.setVisible(bool(names))

    def _filter(self, query: str) -> None:
        for index, name in enumerate(self.names):
            texts = name, self.grid.text(index, NAME), self.grid.text(index, GROUP)
            self.grid.setRowHidden(index, not matches(query, *texts))

    def _tick_shown(self, ticked: bool) -> None:
        hidden = self.grid.isRowHidden
        self.tick_only(
            {n for i, n in enumerate(self.names) if (self.grid.ticked(i, NAME) if hidden(i) else ticked)}
        )
        self._note_edit()
