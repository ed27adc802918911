"""Which variables are tests, and what each test or repair costs and needs first."""

from collections.abc import Callable, Collection
from functools import partial

from msgspec import structs
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QStyle, QWidget

from workup.formats.setup_schema import SetupSpec, TestSpec
from workup.gui.dialogs.frames import FormDialog
from workup.gui.dialogs.in_place import typed
from workup.gui.editor.grid import Fixed, Grid, read
from workup.gui.editor.state_picker import StatePicker
from workup.gui.widgets.controls import combo_box, search_box
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.picker import matches
from workup.gui.widgets.text import button, label
from workup.learning.cost_table import Costs, read_costs
from workup.model.cost_units import headed
from workup.model.network import Network
from workup.model.roles import Test
from workup.tables.numbers import parse_number
from workup.tables.table import Table

Needs = dict[str, tuple[str, ...]]

NAME, COST, GROUP, SHARES, ASK_FIRST, QUESTION, HARM, TAKES, NEEDS = range(9)
_COLUMNS = {
    "Test": 0,
    "Cost": 60,
    "Group": 105,
    "Shares the cost": 115,
    "Ask first": 68,
    "Question": 100,
    "Harm": 60,
    "Takes (min)": 90,
    "Needs first": 238,
}
"""With their widths. The last three take the place of the four before them, on request."""


def _indent(grid: Grid, index: int) -> None:
    """A repair has no tick box, so a blank icon aligns its name with the others."""
    size = grid.style().pixelMetric(QStyle.PixelMetric.PM_IndicatorWidth)
    blank = QPixmap(size, size)
    blank.fill(Qt.GlobalColor.transparent)
    grid.cell(index, NAME).setIcon(blank)


class NeedsDialog(FormDialog):
    """Asks for the results that one test needs first."""

    def __init__(
        self, parent: QWidget, network: Network, test: str, needs: Needs, adopt: Callable[[Needs], None]
    ) -> None:
        explanation = (
            "Tick the results that allow it. It waits for one of them from each variable with a tick."
        )
        super().__init__(parent, f"What {network[test].label} needs first", explanation, "Done")
        self._adopt = adopt
        self.picker = StatePicker((v for v in network.visible if v.name != test), needs)
        self.hold((self.picker, 1))
        self.resize(460, 480)

    def apply(self) -> None:
        self._adopt(self.picker.states())


class TestsPage(QWidget):
    __test__ = False  # pytest would collect it

    changed = Signal()

    def __init__(self, network: Network, spec: SetupSpec) -> None:
        super().__init__()
        listed = spec.tests | spec.repairs
        self.names = [*listed, *(v.name for v in network.visible if not v.decision and v.name not in listed)]
        self.edited, self._unit = False, ""
        self._network, self._needs = network, {name: test.needs for name, test in listed.items()}
        self._shared_costs = {name: typed(cost) for name, cost in spec.shared_costs.items()}
        self.search = search_box("Search the variables")
        self.search.textChanged.connect(self._filter)
        self.grid, self.shared = Grid("Tests"), Grid("Shared costs")
        tests = [listed.get(name, TestSpec()) for name in self.names]
        rows = [
            (
                Fixed(network[name].label) if name in spec.repairs else (network[name].label, name in listed),
                typed(t.cost),
                t.group,
                t.shares,
                t.ask_first,
                t.question,
                typed(t.harm or None),
                typed(t.takes or None),
                Fixed(self._in_words(t.needs)),
            )
            for name, t in zip(self.names, tests, strict=True)
        ]
        self.grid.fill(list(_COLUMNS), rows)
        for name in spec.repairs:
            _indent(self.grid, self.names.index(name))
        self._first_title = "Test or repair" if spec.repairs else "Test"
        for section, width in list(enumerate(_COLUMNS.values()))[COST:]:
            self.grid.setColumnWidth(section, width)
        self.columns = combo_box("Columns to show", ["Groups and questions", "Harm, time and needs"])
        self.choose_needs = button("Choose what it needs…", "link", on_click=self._ask_needs)
        self.import_costs = button("Costs from a table…", "link")
        self.shared.setMaximumHeight(84)
        self.all = button("Tick all", "link", on_click=lambda: self._tick_shown(True))
        self.none = button("Untick all", "link", on_click=lambda: self._tick_shown(False))
        self._hint = label(role="caption")
        top = row((self.search, 1), self.columns, self.all, self.none)
        below = row(self._hint, None, self.choose_needs, self.import_costs)
        lay_out(self, column(top, (self.grid, 1), below, self.shared), ends=8)
        self.columns.currentIndexChanged.connect(self._show_columns)
        self.grid.cellDoubleClicked.connect(
            lambda _, section: self._ask_needs() if section == NEEDS else None
        )
        self.grid.currentCellChanged.connect(self._show_columns)
        self._show_columns()
        self.grid.changed.connect(self._note_edit)
        self.shared.changed.connect(self.changed)
        self._list_shared()

    def show_unit(self, unit: str) -> None:
        self._unit = unit
        titles = [headed(name, unit) if at in (COST, HARM) else name for at, name in enumerate(_COLUMNS)]
        self.grid.setHorizontalHeaderLabels([self._first_title, *titles[1:]])
        for section in (COST, HARM):
            needed = self.grid.horizontalHeader().sectionSizeHint(section)
            self.grid.setColumnWidth(section, max(needed, _COLUMNS["Cost"]))
        self._list_shared()

    def tick_only(self, names: Collection[str]) -> None:
        with QSignalBlocker(self.grid):
            for index, name in enumerate(self.names):
                if not self._network[name].repair:
                    self.grid.tick(index, NAME, name in names)

    def fill_in(self, spec: SetupSpec) -> None:
        spec.tests = {
            name: self._test_in(index)
            for index, name in enumerate(self.names)
            if self.grid.ticked(index, NAME)
        }
        spec.repairs = {
            name: structs.replace(repair, **structs.asdict(self._test_in(self.names.index(name))))
            for name, repair in spec.repairs.items()
        }
        spec.shared_costs = {
            name: read(parse_number, cost, f"The cost of {name}") for name, cost in self.shared.texts()
        }

    @property
    def has_times(self) -> bool:
        return any(self.grid.column_texts(TAKES))

    def _test_in(self, index: int) -> TestSpec:
        text = partial(self.grid.text, index)
        return TestSpec(
            cost=read(parse_number, text(COST), f"The cost of {text(NAME)}"),
            group=text(GROUP),
            shares=text(SHARES),
            ask_first=self.grid.ticked(index, ASK_FIRST),
            question=text(QUESTION),
            harm=read(parse_number, text(HARM) or "0", f"The harm of {text(NAME)}"),
            needs=self._needs.get(self.names[index], {}),
            takes=read(parse_number, text(TAKES) or "0", f"The time of {text(NAME)}"),
        )

    def costs_in(self, table: Table, spec: SetupSpec) -> Costs:
        """What the table makes of the tests of `spec`, which this page has filled in."""
        tests = [
            Test(name, t.cost, t.group, t.shares, harm=t.harm, takes=t.takes)
            for name, t in (spec.tests | spec.repairs).items()
        ]
        return read_costs(table, self._network, tests, list(spec.shared_costs), spec.cost_unit)

    def show_costs(self, costs: Costs) -> None:
        with QSignalBlocker(self.grid):
            for test in costs.tests:
                texts = (
                    typed(test.cost),
                    test.group,
                    test.shares,
                    typed(test.harm or None),
                    typed(test.takes or None),
                )
                for section, text in zip((COST, GROUP, SHARES, HARM, TAKES), texts, strict=True):
                    self.grid.cell(self.names.index(test.name), section).setText(text)
        self._list_shared()
        self.shared.setRowCount(0)  # or its amounts would be read back over the new ones
        self._shared_costs |= {name: typed(cost) for name, cost in costs.shared_costs.items()}
        self._note_edit()

    def _show_columns(self) -> None:
        further = bool(self.columns.currentIndex())
        for section in range(GROUP, len(_COLUMNS)):
            self.grid.setColumnHidden(section, (section >= HARM) != further)
        self.choose_needs.setVisible(further)
        self.choose_needs.setEnabled(self.grid.currentRow() >= 0)
        self._hint.setText(
            "Harm is a test's risk or burden, in the unit of cost."
            if further
            else "Paste a column of costs, or names and costs side by side."
        )

    def _ask_needs(self) -> None:
        index = self.grid.currentRow()
        name = self.names[index]

        def adopt(needs: Needs) -> None:
            self._needs[name] = needs
            self.grid.cell(index, NEEDS).setText(self._in_words(needs))

        NeedsDialog(self, self._network, name, self._needs.get(name, {}), adopt).open()

    def _in_words(self, needs: Needs) -> str:
        variables = ((self._network[name], states) for name, states in needs.items())
        return "; ".join(f"{v.label}: {' or '.join(map(v.label_of, states))}" for v, states in variables)

    def _note_edit(self) -> None:
        self.edited = True
        self._list_shared()
        self.changed.emit()

    def _list_shared(self) -> None:
        self._shared_costs |= dict(self.shared.texts())
        names = dict.fromkeys(filter(None, self.grid.column_texts(SHARES)))
        self.shared.fill(
            ["Shared cost, paid once", headed("Cost", self._unit)],
            [(Fixed(n), self._shared_costs.get(n, "0")) for n in names],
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
