"""A variable's table, read cell by cell as it scrolls into view: it can have 100,000 rows."""

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from workup.gui.widgets.text import tooltip
from workup.model.network import Network, Variable
from workup.wording.numbers import percent

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class TableModel(QAbstractTableModel):
    """A row for each combination of parents' states. The numbers lead, or many parents would hide them."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._parents: list[Variable] = []
        self._headings: list[str] = []
        self._rows = np.zeros((0, 0))

    def show_variable(self, network: Network, name: str) -> None:
        variable = network[name]
        self.beginResetModel()
        self._parents = [network[parent] for parent in variable.parents]
        self._headings = [*variable.state_labels, *(f"if {parent.short_label}" for parent in self._parents)]
        self._rows = variable.table.reshape(-1, len(variable.states))
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._headings):
            return None
        return self._answer(section, role, self._headings[section])

    def data(self, index: Index, role: int = 0) -> object:
        column, own = index.column(), self._rows.shape[1]
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return self._answer(column, role, "")
        if column < own:
            chance = float(self._rows[index.row(), column])
            exact = role == Qt.ItemDataRole.ToolTipRole
            return self._answer(column, role, f"{chance:.12g}" if exact else percent(chance, decimals=1))
        states = np.unravel_index(index.row(), [len(parent.states) for parent in self._parents])
        return self._answer(column, role, self._parents[column - own].state_labels[states[column - own]])

    def _answer(self, column: int, role: int, text: str) -> object:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if column < self._rows.shape[1] else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(text)
        return text if role == Qt.ItemDataRole.DisplayRole else None
