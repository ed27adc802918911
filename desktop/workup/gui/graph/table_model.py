"""A variable's table, read cell by cell as it scrolls into view: it can have 100,000 rows."""

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from workup.gui.widgets.text import tooltip
from workup.model.network import Network, Utility, Variable
from workup.wording.numbers import amount, percent

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class TableModel(QAbstractTableModel):
    """A row for each combination of parents' states. The numbers lead, or many parents would hide them."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._parents: list[Variable] = []
        self._headings: list[str] = []
        self._is_utility = False
        self._rows = np.zeros((0, 0))

    def show_node(self, network: Network, node: Variable | Utility) -> None:
        self.beginResetModel()
        self._parents = [network[parent] for parent in node.parents]
        self._is_utility = isinstance(node, Utility)
        own = ("Utility",) if isinstance(node, Utility) else node.state_labels
        self._headings = [*own, *(f"if {parent.short_label}" for parent in self._parents)]
        # A decision's flat table is only a placeholder.
        self._rows = node.table.reshape(-1, len(own))[
            : 0 if isinstance(node, Variable) and node.decision else None
        ]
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
            rounded = amount(chance) if self._is_utility else percent(chance, decimals=1)
            return self._answer(column, role, f"{chance:.12g}" if exact else rounded)
        states = np.unravel_index(index.row(), [len(parent.states) for parent in self._parents])
        return self._answer(column, role, self._parents[column - own].state_labels[states[column - own]])

    def _answer(self, column: int, role: int, text: str) -> object:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if column < self._rows.shape[1] else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(text)
        return text if role == Qt.ItemDataRole.DisplayRole else None
