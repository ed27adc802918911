"""Finding and choosing a variable by typing part of its name."""

import re
from collections.abc import Collection, Iterable

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from workup.gui.widgets.controls import search_box
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import button, label
from workup.model.labels import without_accents

_MOST_ONE_BY_ONE = 12


def matches(query: str, *texts: str) -> bool:
    """Every word of the query occurs somewhere, whatever the letter case and accents."""
    if not query:
        return True
    haystack = _folded(" ".join(texts))
    return all(word in haystack for word in _folded(query).split())


def match_rank(query: str, *names: str) -> int:
    """Lower is better: a whole name, whole words, the start of a name, starts of words, inside words."""
    wanted = _words(query)

    def rank(name: str) -> int:
        words = _words(name)
        ways = (
            wanted == words,
            set(wanted) <= set(words),
            " ".join(words).startswith(" ".join(wanted)),
            all(any(word.startswith(start) for word in words) for start in wanted),
            matches(query, name),
            True,
        )
        return ways.index(True)

    return min(map(rank, names))


class Picker(QWidget):
    """A searchable list of variables to tick, under their group headings."""

    changed = Signal()

    def __init__(self, what: str = "tests") -> None:
        super().__init__()
        self.items: dict[str, QTreeWidgetItem] = {}
        self.search = search_box(f"Search the {what}")
        self.search.textChanged.connect(self._filter)
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setUniformRowHeights(True)
        self.tree.setProperty("role", "boxed")
        self.tree.setAccessibleName(what.capitalize())
        self.tree.itemChanged.connect(self._note_tick)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._count)
        self._counter = label(role="caption")
        self.all = button("All", "link", "Tick all", on_click=lambda: self._tick_shown(True))
        self.none = button("None", "link", "Untick all", on_click=lambda: self._tick_shown(False))
        lay_out(self, column(self.search, (self.tree, 1), row(self._counter, None, self.all, self.none)))

    def offer(
        self, tests: Iterable[tuple[str, str, str]], ticked: Collection[str], folded: bool = False
    ) -> None:
        """`tests` are (name, label, group). If `folded`, only groups with a tick start open."""
        with QSignalBlocker(self.tree):
            self.tree.clear()
            self.items = {}
            groups = {"": self.tree.invisibleRootItem()}
            for name, text, group in tests:
                if group not in groups:
                    groups[group] = heading = QTreeWidgetItem(self.tree, [group])
                    heading.setFlags(heading.flags() | Qt.ItemFlag.ItemIsAutoTristate)
                    heading.setExpanded(not folded)
                self.items[name] = item = QTreeWidgetItem(groups[group], [text])
                item.setCheckState(0, Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
                if name in ticked:
                    groups[group].setExpanded(True)
            self.tree.setRootIsDecorated(len(groups) > 1)
        self._filter()
        self._count()

    def ticked(self) -> list[str]:
        return [name for name, item in self.items.items() if item.checkState(0) == Qt.CheckState.Checked]

    def _filter(self) -> None:
        query = self.search.text()
        headings: dict[QTreeWidgetItem, bool] = {}
        for name, item in self.items.items():
            heading = item.parent()
            item.setHidden(not matches(query, name, item.text(0), heading.text(0) if heading else ""))
            if heading:
                headings[heading] = headings.get(heading, True) and item.isHidden()
        for heading, hidden in headings.items():
            heading.setHidden(hidden)
            heading.setExpanded(heading.isExpanded() or bool(query and not hidden))

    def _tick_shown(self, ticked: bool) -> None:
        with QSignalBlocker(self.tree):
            for item in self.items.values():
                if not item.isHidden():
                    item.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self._count()

    def _note_tick(self, item: QTreeWidgetItem) -> None:
        """A tick on a heading reports each item below it, so those of a long group are counted together."""
        if (item.parent() or item).childCount() > _MOST_ONE_BY_ONE:
            self._soon.start()
        else:
            self._count()

    def _count(self) -> None:
        self._counter.setText(f"{len(self.ticked()):,} of {len(self.items):,} ticked")
        self.changed.emit()


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _folded(text))


def _folded(text: str) -> str:
    return without_accents(text.casefold())
