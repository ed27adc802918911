"""The rows of the findings list: which there are, and how they look."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from PySide6.QtCore import QAbstractListModel, QObject, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workup.casework.case import Case
from workup.charts.colours import current_colours
from workup.gui.widgets.picker import matches
from workup.gui.widgets.text import scaled, tooltip
from workup.gui.widgets.text_table import Index
from workup.wording.burdens import prerequisite_sentence
from workup.wording.names import finding_label
from workup.wording.numbers import amount

RETRACT_WIDTH = 22
_NOT_TESTS = "Other variables, not tests"


class RowKind(Enum):
    HEADING = auto()
    HINT = auto()
    FINDING = auto()
    GROUP = auto()
    UNKNOWN = auto()
    TEXT = auto()
    """Offers to read the search as one or more findings."""


@dataclass(frozen=True)
class FindingRow:
    kind: RowKind
    text: str
    key: str = ""
    """The name of the variable or group."""
    value: str = ""
    indented: bool = False
    question: str = ""

    @property
    def is_variable(self) -> bool:
        return self.kind in (RowKind.FINDING, RowKind.UNKNOWN)

    @property
    def selectable(self) -> bool:
        return self.is_variable or self.kind in (RowKind.GROUP, RowKind.TEXT)


def rows_for(case: Case, query: str, opened: set[str]) -> list[FindingRow]:
    """A search opens every group."""
    setup, network = case.setup, case.setup.network

    def wanted(name: str, group: str = "") -> bool:
        return not query or matches(query, name, network[name].label, network[name].short_label, group)

    known = [
        FindingRow(RowKind.FINDING, network[f.variable].label, f.variable, finding_label(setup, f))
        for f in case.findings
        if wanted(f.variable)
    ]
    groups: dict[str, list[FindingRow]] = {"": []}
    awaited = []
    for test in setup.tests:
        if test.name not in case.findings_by_name and wanted(test.name, test.group):
            row = FindingRow(
                RowKind.UNKNOWN,
                network[test.name].label,
                test.name,
                _status(case, test.name),
                bool(test.group),
                f"{test.question}\n{prerequisite_sentence(case, test.name)}".strip(),
            )
            if test.name in case.pending:
                awaited.append(replace(row, indented=False))
            elif test.ask_first:
                groups[""].insert(
                    sum(other.value == "ask first ▾" for other in groups[""]), replace(row, indented=False)
                )
            else:
                groups.setdefault(test.group, []).append(row)
    decisions: list[FindingRow] = []
    for variable in network.visible:
        name = variable.name
        if name in setup.tests_by_name or name in case.findings_by_name or name in setup.unobservable:
            continue
        if wanted(name):
            row = FindingRow(
                RowKind.UNKNOWN, variable.label, name, "choose ▾", indented=not variable.decision
            )
            (decisions if variable.decision else groups.setdefault(_NOT_TESTS, [])).append(row)
    unknown = groups.pop("")
    for group, members in groups.items():
        is_open = bool(query) or group in opened
        unknown.append(
            FindingRow(RowKind.GROUP, f"{'▾' if is_open else '▸'} {group}", group, str(len(members)))
        )
        unknown += members if is_open else []
    heading = f"Findings ({len(case.findings)}) · spent {amount(case.spent, setup.cost_unit)}"
    rows = [FindingRow(RowKind.HEADING, heading), *known] if known or not query else []
    if not query and not known:
        rows.append(FindingRow(RowKind.HINT, "None yet. Click a result to enter it."))
    if decisions:
        rows += [FindingRow(RowKind.HEADING, "Earlier decisions"), *decisions]
    if awaited:
        rows += [FindingRow(RowKind.HEADING, "Awaiting results"), *awaited]
    if unknown:
        rows += [FindingRow(RowKind.HEADING, "Not yet known"), *unknown]
    as_findings = FindingRow(RowKind.TEXT, "Read as findings…", value="Enter" * (not rows))
    if len(query.split()) > 1 or "," in query:
        return [*rows, as_findings]
    return rows or [FindingRow(RowKind.HINT, "Nothing by that name."), as_findings]


def _status(case: Case, test: str) -> str:
    if test in case.unavailable or test in case.pending:
        return "pending ▾" if test in case.pending else "unavailable ▾"
    if case.waits_for(test):
        return "ruled out ▾" if test in case.ruled_out else "not yet ▾"
    return "ask first ▾" if case.setup.test(test).ask_first else "choose ▾"


class FindingCells(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[FindingRow] = []

    def replace(self, rows: list[FindingRow]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        usable = index.isValid() and self.rows[index.row()].selectable
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable if usable else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self.rows[index.row()]
        text = f"{row.text}: {row.value.removesuffix(' ▾')}" if row.value else row.text
        if role == Qt.ItemDataRole.ToolTipRole and row.is_variable:
            return tooltip(text if row.kind is RowKind.FINDING else row.question or row.text)
        return text if role == Qt.ItemDataRole.DisplayRole else None


class RowPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, option.fontMetrics.height() + 15)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells = index.model()
        assert isinstance(cells, FindingCells)
        row, colours, area = cells.rows[index.row()], current_colours(), QRect(option.rect)
        painter.save()
        if row.selectable:
            lit = QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver
            if option.state & lit:
                painter.fillRect(area, QColor(colours.tint))
            painter.fillRect(QRect(area.left(), area.bottom(), area.width(), 1), QColor(colours.line))
        area.adjust(14 if row.indented else 2, 6 if row.kind is RowKind.HEADING else 0, -2, 0)
        is_finding = row.kind is RowKind.FINDING
        if is_finding:
            painter.setPen(QColor(colours.muted))
            painter.drawText(
                area.adjusted(0, 0, -3, 0), Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, "×"
            )
            area.adjust(0, 0, 2 - RETRACT_WIDTH, 0)
        spare = max(
            area.width() - option.fontMetrics.horizontalAdvance(row.text) - 10, area.width() * 9 // 20
        )
        painter.setFont(scaled(option.font, 1 if is_finding else 0.93, bold=is_finding))
        flagged = not is_finding and row.value.startswith(("pending", "unavailable", "ruled out"))
        painter.setPen(QColor(colours.text if is_finding else colours.warning if flagged else colours.muted))
        taken = _draw(painter, area, row.value, spare, Qt.AlignmentFlag.AlignRight)
        painter.setFont(scaled(option.font, 1 if row.selectable else 0.93, bold=row.kind is RowKind.HEADING))
        painter.setPen(QColor(colours.text if row.selectable else colours.muted))
        _draw(painter, area, row.text, area.width() - taken - 6, Qt.AlignmentFlag.AlignLeft)
        painter.restore()


def _draw(painter: QPainter, area: QRect, text: str, room: int, side: Qt.AlignmentFlag) -> int:
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | side, text)
    return painter.fontMetrics().horizontalAdvance(text)
