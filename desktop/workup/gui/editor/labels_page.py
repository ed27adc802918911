"""What variables and states are called on screen."""

from msgspec import structs
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workup.formats.setup_schema import DisplaySpec, SetupSpec
from workup.gui.editor.grid import Fixed, Grid
from workup.gui.widgets.controls import search_box
from workup.gui.widgets.layouts import column, lay_out
from workup.gui.widgets.picker import matches
from workup.model.network import Network

LABEL, SHORT = 1, 2


class LabelsPage(QWidget):
    changed = Signal()

    def __init__(self, network: Network) -> None:
        super().__init__()
        self._network = network
        self.rows: dict[str, int] = {}
        """Each variable's row; those of its states follow it."""
        cells: list[tuple[str, str, str]] = []
        for variable in network.visible:
            self.rows[variable.name] = len(cells)
            short = variable.short_label if variable.short_label != variable.label else ""
            cells.append((Fixed(variable.name), variable.label, short))
            states = zip(variable.states, variable.state_labels, strict=True)
            cells += [(Fixed(f"      {state}"), text, Fixed("")) for state, text in states]
        self.grid = Grid("Labels")
        self.grid.fill(["Name in the network", "Label", "Short label"], cells, stretch=LABEL)
        self.grid.setColumnWidth(0, 220)
        self.grid.setColumnWidth(SHORT, 140)
        self.grid.changed.connect(self.changed)
        self.search = search_box("Search the variables")
        self.search.textChanged.connect(self._filter)
        lay_out(self, column(self.search, self.grid), ends=8)

    def fill_in(self, spec: SetupSpec) -> None:
        """Call it after the tests are in. Only what differs from the network's own labels is set."""
        spec.variables = {}
        for variable in self._network.visible:
            first = self.rows[variable.name]
            label = self.grid.text(first, LABEL) or variable.label
            short = self.grid.text(first, SHORT) or label
            states = {
                state: text
                for row, (state, own) in enumerate(zip(variable.states, variable.state_labels, strict=True))
                if (text := self.grid.text(first + 1 + row, LABEL)) != own.strip()
            }
            if not states and (label, short) == (variable.label.strip(), variable.short_label.strip()):
                continue
            if variable.name in spec.repairs:
                spec.repairs[variable.name] = structs.replace(
                    spec.repairs[variable.name], label=label, short=short, states=states
                )
            elif variable.name in spec.tests:
                spec.tests[variable.name] = structs.replace(
                    spec.tests[variable.name], label=label, short=short, states=states
                )
            else:
                spec.variables[variable.name] = DisplaySpec(label, short, states)

    def _filter(self, query: str) -> None:
        for name, first in self.rows.items():
            hidden = not matches(query, name, self.grid.text(first, LABEL))
            for index in range(first, first + 1 + self._network.sizes[name]):
                self.grid.setRowHidden(index, hidden)
