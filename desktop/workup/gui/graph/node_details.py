"""The selected node of the graph: its posterior and its table."""

import numpy as np
from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from workup.casework.case import Case
from workup.gui.graph.states import ROW_HEIGHT, StateList
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.menus import below
from workup.gui.widgets.text import Line, Note, button, tooltip
from workup.gui.widgets.text_table import ROOT, Index, TextCells
from workup.model.network import Network, Utility, Variable
from workup.wording.numbers import amount, counted, percent


class CptCells(TextCells):
    """A row for each combination of parents' states. The numbers lead, or many parents would hide them."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._parents: list[Variable] = []
        self._is_utility = False
        self._rows = np.zeros((0, 0))

    def show_node(self, network: Network, node: Variable | Utility) -> None:
        self.beginResetModel()
        self._parents = [network[parent] for parent in node.parents]
        self._is_utility = isinstance(node, Utility)
        value_headings = ("Utility",) if isinstance(node, Utility) else node.state_labels
        self.headings = [*value_headings, *(f"if {parent.short_label}" for parent in self._parents)]
        table = node.table if isinstance(node, Utility) else node.cpt
        self._rows = table.reshape(-1, len(value_headings))
        if isinstance(node, Variable) and node.decision:
            self._rows = self._rows[:0]  # its flat table is only a placeholder
        self.numeric = range(len(value_headings))
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def data(self, index: Index, role: int = 0) -> object:
        column, value_columns = index.column(), self._rows.shape[1]
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return self.cell_data(column, role, "")
        if column < value_columns:
            chance = float(self._rows[index.row(), column])
            exact = role == Qt.ItemDataRole.ToolTipRole
            rounded = amount(chance) if self._is_utility else percent(chance, decimals=1)
            return self.cell_data(column, role, f"{chance:.12g}" if exact else rounded)
        states = np.unravel_index(index.row(), [len(parent.states) for parent in self._parents])
        return self.cell_data(
            column, role, self._parents[column - value_columns].state_labels[states[column - value_columns]]
        )


_ROOM_FOR_BOTH = 300
_WIDEST_COLUMN, _MOST_MEASURED = 130, 40


class NodeDetails(QWidget):
    """Where there is no room for both, a link switches between the posterior and the table."""

    observe = Signal(str, str)
    menu_wanted = Signal(str, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Selected variable")
        self._variable: Variable | None = None
        self._table_wanted = False
        self.title = Line(role="title", smallest=0.9)
        self.switch = button("Table", "link", on_click=self._switch)
        self.more = button("More…", "link", "More for this variable", on_click=self._offer)
        self.posterior_caption, self.table_caption = Line(role="caption"), Line(role="caption")
        self.problem = Note("caption")
        self.states = StateList()
        self.cells, self.table = CptCells(self), QTableView()
        self.table.setModel(self.cells)
        self.table.setAccessibleName("Table of probabilities")
        self.table.setShowGrid(False)
        self.table.setStyleSheet("QTableView::item { padding: 0 3px; }")
        self.table.setAlternatingRowColors(True)
        self.table.setWordWrap(False)
        self.table.setTabKeyNavigation(False)
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        rows, headings = self.table.verticalHeader(), self.table.horizontalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(ROW_HEIGHT - 2)
        headings.setResizeContentsPrecision(20)
        headings.setTextElideMode(Qt.TextElideMode.ElideRight)
        self._upper = container(column(self.posterior_caption, self.problem, (self.states, 1), spacing=2))
        self._lower = container(column(self.table_caption, (self.table, 1), spacing=2))
        top = row((self.title, 1), self.switch, self.more)
        self._column = column(top, (self._upper, 1), (self._lower, 1), spacing=4)
        lay_out(self, self._column)
        self.states.chosen.connect(self._observe)

    def show_variable(self, case: Case, name: str) -> None:
        network, finding = case.setup.network, case.findings_by_name.get(name)
        variable = network[name]
        if variable is not self._variable:
            self._variable = variable
            self._show_table(network, variable)
        count = len(case.findings)
        self.posterior_caption.say(
            f"Probability given {counted(count, 'finding')}" if count else "Probability before any finding"
        )
        self.states.show_states(variable, finding.state_index if finding else None)
        self.problem.tell("")
        self._arrange()

    def show_utility(self, network: Network, utility: Utility) -> None:
        self._variable = None
        self._show_table(network, utility)
        self._arrange()

    def _show_table(self, network: Network, node: Variable | Utility) -> None:
        self.title.say(node.label)
        self.setToolTip(tooltip(node.comment if isinstance(node, Variable) else ""))
        shown = network.without_latent_parent(node.name) if isinstance(node, Variable) else node
        self.cells.show_node(network, shown)
        if isinstance(node, Variable) and node.decision:
            self.table_caption.say("A decision has no table")
        elif shown is not node:
            self.table_caption.say("Summed over the hidden patient types")
        elif node.parents:
            rows = counted(self.cells.rowCount(), "row")
            self.table_caption.say(
                f"The model's table, given {counted(len(node.parents), 'parent')} · {rows}"
            )
        else:
            self.table_caption.say("The model's table, before any finding")
        for index in range(min(self.cells.columnCount(), _MOST_MEASURED)):
            self.table.resizeColumnToContents(index)
            self.table.setColumnWidth(index, min(self.table.columnWidth(index) + 4, _WIDEST_COLUMN))

    def _arrange(self) -> None:
        has_states = self._variable is not None
        both = has_states and self.height() >= _ROOM_FOR_BOTH
        self.more.setVisible(has_states)
        self.switch.setVisible(has_states and not both)
        self.switch.setText("Probabilities" if self._table_wanted else "Table")
        self.switch.setAccessibleName(f"Show the {self.switch.text().lower()}")
        self._upper.setVisible(has_states and (both or not self._table_wanted))
        self._lower.setVisible(both or self._table_wanted or not has_states)
        self._column.setStretchFactor(self._upper, int(not both))
        needed = self.states.count() * ROW_HEIGHT + 8
        self.states.setMaximumHeight(min(needed, self.height() * 2 // 5) if both else self.maximumHeight())
        self.states.setMinimumHeight(self.states.maximumHeight() if both else 0)

    def _switch(self) -> None:
        self._table_wanted = not self._table_wanted
        self._arrange()

    def _offer(self) -> None:
        if self._variable:
            self.menu_wanted.emit(self._variable.name, below(self.more))

    def _observe(self, index: int) -> None:
        if self._variable:
            self.observe.emit(self._variable.name, self._variable.states[index])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
