"""The arcs into the selected variable, as a list to tick."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from workup.editing.auxiliary_parents import shown_parents
from workup.gui.model.graph_editor.part import Editing

_NAME = Qt.ItemDataRole.UserRole


class ParentsTab(QListWidget):
    def __init__(self, page: Editing, set_arc: Callable[[str, str, bool], object]) -> None:
        super().__init__()
        self._page, self._set_arc = page, set_arc
        self._listed: object = None
        self.setAccessibleName("Parents. Space adds or removes the arc")
        self.setProperty("role", "boxed")
        self.itemChanged.connect(self._toggle)

    def refresh(self) -> None:
        """Parents come first, but nothing moves while they are being ticked."""
        network, name = self._page.setup.network, self._page.name
        parents = shown_parents(network, name)
        labels = {one.name: one.label for one in network.visible if one.name != name and not one.repair}
        with QSignalBlocker(self):
            if self._listed != labels:
                self._listed = labels
                self.clear()
                for other in sorted(
                    labels, key=lambda other: (other not in parents, labels[other].casefold())
                ):
                    item = QListWidgetItem(labels[other], self)
                    item.setData(_NAME, other)
            for item in map(self.item, range(self.count())):
                item.setCheckState(
                    Qt.CheckState.Checked if item.data(_NAME) in parents else Qt.CheckState.Unchecked
                )

    def _toggle(self, item: QListWidgetItem) -> None:
        self._set_arc(item.data(_NAME), self._page.name, item.checkState() == Qt.CheckState.Checked)
        self.refresh()
