"""The row of tabs under the toolbar: each open case with its name and state."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QMenu, QScrollArea, QTabBar, QToolButton

from workup.casework.timing import is_overdue
from workup.charts.colours import current_colours
from workup.gui.open_cases import OpenCases, Opened, is_unsaved
from workup.gui.widgets.layouts import lay_out, row
from workup.gui.widgets.menus import menu_button
from workup.gui.widgets.text import literal, scaled, set_tone, tooltip
from workup.wording.case_list import OVERDUE, WARNING, needs_attention, tab_state
from workup.wording.numbers import counted

_HEIGHT = 30
_PADDING, _DOT, _CROSS = 12, 12, 22
_WIDEST_NAME = 160
_USUAL_STATE = f" · {OVERDUE} result overdue  "
"""Every tab has this much room for its state, so that no tab moves when a state changes."""


@dataclass(frozen=True)
class _Tab:
    name: str
    unsaved: bool
    state: str
    overdue: bool
    warning: bool
    tip: str

    @property
    def text(self) -> str:
        return f"{self.name} · {self.state}" + " •" * self.unsaved


class CaseTabs(QTabBar):
    """As wide as all its tabs. `TabRow` scrolls it."""

    def __init__(self, cases: OpenCases) -> None:
        super().__init__()
        self._cases = cases
        self.shown: list[_Tab] = []
        self._marks_current = False
        self._pointer = QPoint(-1, -1)
        self._closing: Opened | None = None
        self.setAccessibleName("Open cases")
        self.setExpanding(False)
        self.setUsesScrollButtons(False)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.currentChanged.connect(self._choose)

    def fill(self) -> None:
        entries = self._cases.entries
        self.shown = [self._tab(entry) for entry in entries]
        with QSignalBlocker(self):
            while self.count() > len(entries):
                self.removeTab(self.count() - 1)
            while self.count() < len(entries):
                self.addTab("")
            for index, (entry, tab) in enumerate(zip(entries, self.shown, strict=True)):
                if self.tabText(index) != literal(tab.text):
                    self.setTabText(index, literal(tab.text))
                keys = QKeySequence(f"Ctrl+{index + 1}").toString(QKeySequence.SequenceFormat.NativeText)
                self.setTabToolTip(index, tooltip(tab.tip + f"\n{keys}" * (index < 9)))
                self.setAccessibleTabName(index, f"{tab.name}{', unsaved' * tab.unsaved}, {tab.state}")
                if entry is self._cases.current:
                    self.setCurrentIndex(index)
        self.adjustSize()
        self.update()

    def _tab(self, entry: Opened) -> _Tab:
        case = self._cases.summary_of(entry)
        name, state = " ".join(case.name.split()), tab_state(case)
        said = case.instruction
        whole = [*said.alerts, said.order, said.rest] if said else [case.problem]
        tip = "\n".join(filter(None, [f"{name} · {state}", case.model_title, *whole]))
        return _Tab(name, is_unsaved(entry), state, is_overdue(case.first_due), needs_attention(case), tip)

    def mark_current(self, marked: bool) -> None:
        """No tab is marked while the list of cases is on screen."""
        self._marks_current = marked
        self.update()

    def cross(self, index: int) -> QRect:
        """Where a click closes the case."""
        area = self.tabRect(index)
        return area.adjusted(area.width() - _CROSS, 0, 0, 0)

    def _choose(self, index: int) -> None:
        self._cases.switch_to_number(index)
        self.fill()  # a case that has yet to be read must not lend its name to the one on screen

    def tabSizeHint(self, index: int) -> QSize:
        bold = QFontMetrics(scaled(self.font(), bold=True))
        name = bold.horizontalAdvance(self.shown[index].name) if index < len(self.shown) else 0
        state = bold.horizontalAdvance(_USUAL_STATE)
        return QSize(
            _PADDING + min(name, _WIDEST_NAME) + state + _DOT + _CROSS, max(_HEIGHT, bold.height() + 10)
        )

    def minimumTabSizeHint(self, index: int) -> QSize:
        return self.tabSizeHint(index)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index, tab in enumerate(self.shown):
            if self.tabRect(index).intersects(event.rect()):
                self._paint(painter, index, tab)

    def _paint(self, painter: QPainter, index: int, tab: _Tab) -> None:
        colours, area = current_colours(), self.tabRect(index)
        focused = self.hasFocus() and index == self.currentIndex()
        current, hovered = self._marks_current and index == self.currentIndex(), area.contains(self._pointer)
        if current or hovered or focused:
            painter.setPen(QColor(colours.accent) if focused else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.window if current else colours.tint))
            painter.drawRoundedRect(area.adjusted(1, 1, -1, 8), 7, 7)
        elif not (self._marks_current and index + 1 == self.currentIndex()):
            painter.fillRect(area.right(), area.top() + 8, 1, area.height() - 16, QColor(colours.faint))
        room = area.adjusted(_PADDING, 0, -_CROSS, 0)

        def write(text: str, colour: str, bold: bool, widest: int, cut: Qt.TextElideMode) -> None:
            painter.setFont(scaled(self.font(), bold=bold))
            painter.setPen(QColor(colour))
            text = painter.fontMetrics().elidedText(text, cut, widest)
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
            room.setLeft(room.left() + painter.fontMetrics().horizontalAdvance(text))

        right, urgent = Qt.TextElideMode.ElideRight, tab.overdue or tab.warning
        write(tab.name, colours.text, current, _WIDEST_NAME + 1, Qt.TextElideMode.ElideMiddle)
        write(" · ", colours.muted, False, room.width(), right)
        colour = colours.warning if urgent else colours.text if current else colours.muted
        # The cross shows only where it is of use, so elsewhere the state may take its room.
        room.setRight(room.right() + (_CROSS - 6) * (not (hovered or current)))
        write(tab.state, colour, current or tab.overdue, room.width() - _DOT * tab.unsaved, right)
        if tab.unsaved:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent))
            painter.drawEllipse(QPoint(room.left() + _DOT - 3, room.center().y() + 1), 3, 3)
        if current or hovered:
            painter.setFont(scaled(self.font(), 1.15))
            painter.setPen(
                QColor(colours.text if self.cross(index).contains(self._pointer) else colours.muted)
            )
            painter.drawText(self.cross(index), Qt.AlignmentFlag.AlignCenter, "×")

    def _closed_by(self, event: QMouseEvent) -> Opened | None:
        if (index := self.tabAt(at := event.position().toPoint())) < 0:
            return None
        on_cross = event.button() is Qt.MouseButton.LeftButton and self.cross(index).contains(at)
        return (
            self._cases.entries[index] if on_cross or event.button() is Qt.MouseButton.MiddleButton else None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._closing, index = self._closed_by(event), self.tabAt(event.position().toPoint())
        if not self._closing and index >= 0 and event.button() is Qt.MouseButton.LeftButton:
            self._choose(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click on a cross must not close the case that has moved under it."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        closing, self._closing = self._closing, None
        if closing and closing == self._closed_by(event):
            self._cases.close(closing)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = QPoint(-1, -1)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # it scrolls the row, and never changes the patient


class TabRow(QFrame):
    """The tabs and "+". Where the tabs do not fit, also arrows and a menu of all cases."""

    def __init__(self, cases: OpenCases) -> None:
        super().__init__()
        self._cases = cases
        self.setObjectName("tabs")
        self.tabs = CaseTabs(cases)
        self.area = QScrollArea()
        self.area.setWidget(self.tabs)
        self.tabs.setAutoFillBackground(False)
        self.area.viewport().setAutoFillBackground(False)
        self.area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add = _tool("+", "New case on the same model", lambda: cases.current.open_next())
        self.earlier = _tool("‹", "Show earlier tabs", partial(self._turn, -1))
        self.later = _tool("›", "Show later tabs", partial(self._turn, 1))
        self.menu = QMenu("All open cases", self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.all = menu_button("", self.menu)
        self.all.setFixedWidth(self.fontMetrics().horizontalAdvance(f"{OVERDUE} 00 overdue ▾") + 28)
        parts = self.earlier, self.area, self.later, self.add, None, self.all
        lay_out(self, row(*parts, spacing=0))
        self.setContentsMargins(10, 3, 6, 0)
        cases.changed.connect(self._fill)
        cases.advised.connect(self._fill)
        cases.clock.timeout.connect(self._fill)
        cases.switched.connect(self._fill)
        cases.switched.connect(self._show_current)
        self._fill()

    def _fill(self) -> None:
        width = self.tabs.width()
        self.tabs.fill()
        shown = self.tabs.shown
        self.setVisible(bool(shown))
        self.add.setEnabled(self._cases.current.controller.history is not None)
        overdue, warning = sum(tab.overdue for tab in shown), sum(tab.warning for tab in shown)
        every = f"{WARNING} {warning} of {len(shown)}" if warning else counted(len(shown), "case")
        self.all.setText(f"{OVERDUE} {overdue} overdue ▾" if overdue else f"{every} ▾")
        self.all.setAccessibleName(f"All open cases: {self.all.text()}")
        set_tone(self.all, "warning" if overdue or warning else "")
        if self.tabs.width() != width:
            self._arrange()

    def _arrange(self) -> None:
        room = self.contentsRect().width() - self.add.sizeHint().width()
        crowded = self.tabs.width() > room
        for extra in (self.earlier, self.later, self.all):
            extra.setVisible(crowded)
        room -= crowded * (2 * self.later.sizeHint().width() + self.all.width())
        self.area.setFixedSize(max(min(self.tabs.width(), room), 0), self.tabs.height())
        self._show_current()

    def _show_current(self) -> None:
        if self._cases.current in self._cases.entries:
            tab, bar = self.tabs.tabRect(self.tabs.currentIndex()), self.area.horizontalScrollBar()
            bar.setRange(0, self.tabs.width() - self.area.width())  # the area sets it only once it is shown
            bar.setValue(min(max(bar.value(), tab.right() + 1 - self.area.width()), tab.left()))

    def _turn(self, by: int) -> None:
        bar = self.area.horizontalScrollBar()
        bar.setValue(bar.value() + by * self.area.width() * 3 // 4)

    def _fill_menu(self) -> None:
        self.menu.clear()
        for entry, tab in zip(self._cases.entries, self.tabs.shown, strict=True):
            action = self.menu.addAction(literal(tab.text), partial(self._cases.switch_to, entry))
            action.setFont(scaled(self.font(), bold=tab.overdue))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turned = self.area.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - (turned.x() or turned.y()))


def _tool(text: str, name: str, run: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setAccessibleName(name)
    made.setToolTip(name)
    made.clicked.connect(lambda: run())
    return made
