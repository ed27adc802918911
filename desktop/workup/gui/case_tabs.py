"""The open cases, in the toolbar in place of the title."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QTabBar

from workup.gui.open_cases import OpenCases
from workup.gui.widgets.text import literal, tooltip

_WIDEST_NAME = 150
_WIDEST = 500


class CaseTabs(QTabBar):
    def __init__(self, cases: OpenCases) -> None:
        super().__init__()
        self._cases = cases
        self.setAccessibleName("Open cases")
        self.setExpanding(False)
        self.setMaximumWidth(_WIDEST)
        self.setStyleSheet("QTabBar::tab { margin: 0 7px; }")
        self.currentChanged.connect(self._choose)
        cases.changed.connect(self._fill)
        cases.switched.connect(self._fill)

    def _choose(self, index: int) -> None:
        self._cases.switch_to_number(index)
        self._fill()  # a case that has yet to be read must not lend its name to the one on screen

    def _fill(self) -> None:
        entries = self._cases.entries
        with QSignalBlocker(self):
            while self.count() > len(entries):
                self.removeTab(self.count() - 1)
            while self.count() < len(entries):
                self.addTab("")
            for index, entry in enumerate(entries):
                if isinstance(entry, Path):
                    name, mark, whole = entry.stem, "", str(entry)
                else:
                    name, mark, whole = entry.label, " •" * entry.document.unsaved, entry.title
                short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME)
                self.setTabText(index, literal(" ".join(short.split())) + mark)
                keys = QKeySequence(f"Ctrl+{index + 1}").toString(QKeySequence.SequenceFormat.NativeText)
                self.setTabToolTip(index, tooltip(whole + f"\n{keys}" * (index < 9)))
                self.setAccessibleTabName(index, name + ", unsaved" * bool(mark))
                if entry is self._cases.current:
                    self.setCurrentIndex(index)
