"""The rows of the findings list: which there are, and what each says."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from PySide6.QtCore import QAbstractListModel, QObject, Qt

from workup.casework.case import Case
from workup.casework.timing import due, is_overdue, results_of
from workup.gui.widgets.picker import matches
from workup.gui.widgets.text import tooltip
from workup.gui.widgets.text_table import Index
from workup.model.network import Variable
from workup.model.roles import Test
from workup.model.setup import Setup
from workup.wording.burdens import prerequisite_sentence
from workup.wording.numbers import amount
from workup.wording.times import EARLIER_RESULT, pending_text, time_text

UNKNOWN_FOLD = "\nunknown"
"""The key of the compact list's fold. The line break keeps it apart from the names of groups."""
_UNKNOWN = "Not yet known"
_NOT_TESTS = "Other variables, not tests"


class RowKind(Enum):
    HEADING = auto()
    HINT = auto()
    FINDING = auto()
    EARLIER = auto()
    """A result that the finding above it followed."""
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
    remark: str = ""
    """For the tooltip and screen readers."""
    caption: str = ""
    """A second line: a time, or why the test is unavailable."""
    overdue: bool = False

    @property
    def is_variable(self) -> bool:
        return self.kind in (RowKind.FINDING, RowKind.UNKNOWN)

    @property
    def selectable(self) -> bool:
        return self.is_variable or self.kind in (RowKind.GROUP, RowKind.TEXT)


def rows_for(case: Case, query: str, opened: set[str], compact: bool = False) -> list[FindingRow]:
    """A search opens every group. `compact` leaves out the cost, and folds away what is not yet known."""
    setup, network = case.setup, case.setup.network

    def wanted(name: str, group: str = "") -> bool:
        return not query or matches(query, name, network[name].label, network[name].short_label, group)

    known = [row for name in case.findings_by_name if wanted(name) for row in _result_rows(case, name)]
    tests = [test for test in setup.tests if wanted(test.name, group_of(setup, test))]
    set_apart = case.unavailable if compact else frozenset()
    awaited = [_test_row(case, test) for test in tests if test.name in case.pending]
    unavailable = [_test_row(case, test) for test in tests if test.name in set_apart]
    listed = case.findings_by_name.keys() | case.pending | set_apart
    closed = listed | setup.tests_by_name.keys() | setup.unobservable.keys()
    others = [
        variable for variable in network.visible if variable.name not in closed and wanted(variable.name)
    ]
    decisions = [_variable_row(variable) for variable in others if variable.decision]
    groups = _groups(case, [test for test in tests if test.name not in listed], others)
    unknown = groups.pop("")
    count = len(unknown) + sum(len(rows) for group, rows in groups.items() if group != _NOT_TESTS)
    for group, members in groups.items():
        is_open = bool(query) or group in opened
        unknown += [_group_row(group, group, len(members), is_open), *(members if is_open else [])]

    spent = f" ({len(case.findings)}) · spent {amount(case.spent, setup.cost_unit)}"
    by_complaint = setup.has_many_diagnoses and not setup.repairs
    hint = "Type the complaint above." if by_complaint else "Click a result to enter it."
    none_yet = [] if query else [FindingRow(RowKind.HINT, f"None yet. {hint}")]
    rows = [
        *_section("Findings" if compact else f"Findings{spent}", known or none_yet),
        *_section("Earlier decisions", decisions),
        *_section("Awaiting results", awaited),
        *_section("Unavailable", unavailable),
    ]
    if compact and unknown and not query:
        is_open = UNKNOWN_FOLD in opened
        rows += [_group_row(_UNKNOWN, UNKNOWN_FOLD, count, is_open), *(unknown if is_open else [])]
    else:
        rows += _section(_UNKNOWN, unknown)
    as_findings = FindingRow(RowKind.TEXT, "Read as findings…", value="Enter" * (not rows))
    if len(query.split()) > 1 or "," in query:
        return [*rows, as_findings]
    return rows or [FindingRow(RowKind.HINT, "Nothing by that name."), as_findings]


def _section(heading: str, rows: list[FindingRow]) -> list[FindingRow]:
    return [FindingRow(RowKind.HEADING, heading), *rows] if rows else []


def _result_rows(case: Case, name: str) -> list[FindingRow]:
    """The finding, and under it the results that it followed, newest first."""
    variable = case.setup.network[name]
    (latest, time), *earlier = (
        (one.finding.label(variable), time_text(one.time)) for one in reversed(results_of(case, name))
    )
    told = "\n".join(f"{label} {when}".rstrip() + f": {EARLIER_RESULT}" for label, when in earlier)
    return [
        FindingRow(RowKind.FINDING, variable.label, name, latest, caption=time, remark=told),
        *(
            FindingRow(RowKind.EARLIER, f"Earlier, {when}" if when else "Earlier", value=label)
            for label, when in earlier
        ),
    ]


def group_of(setup: Setup, test: Test) -> str:
    return test.group or "Repairs" * setup.network[test.name].repair


def _groups(case: Case, tests: list[Test], others: list[Variable]) -> dict[str, list[FindingRow]]:
    """Rows by group. The group "" holds the tests to ask first, and then those of no group."""
    groups = {"": [_test_row(case, test) for test in tests if test.ask_first]}
    for test in tests:
        if not test.ask_first:
            group = group_of(case.setup, test)
            groups.setdefault(group, []).append(_test_row(case, test, indented=bool(group)))
    if rows := [_variable_row(variable) for variable in others if not variable.decision]:
        groups.setdefault(_NOT_TESTS, []).extend(rows)
    return groups


def _group_row(text: str, key: str, count: int, is_open: bool) -> FindingRow:
    return FindingRow(RowKind.GROUP, f"{'▾' if is_open else '▸'} {text}", key, f"{count:,}" * bool(count))


def _variable_row(variable: Variable) -> FindingRow:
    return FindingRow(RowKind.UNKNOWN, variable.label, variable.name, "choose ▾", not variable.decision)


def _test_row(case: Case, test: Test, indented: bool = False) -> FindingRow:
    name = test.name
    return FindingRow(
        RowKind.UNKNOWN,
        case.setup.network[name].label,
        name,
        _status(case, name),
        indented,
        remark=f"{test.question}\n{prerequisite_sentence(case, name)}".strip(),
        caption=pending_text(case, name) if name in case.pending else case.reasons.get(name, ""),
        overdue=is_overdue(due(case, name)),
    )


def _status(case: Case, test: str) -> str:
    repair = case.setup.network[test].repair
    if test in case.pending:
        return "under way ▾" if repair else "pending ▾"
    if test in case.unavailable:
        return "unavailable ▾"
    if case.waits_for(test):
        return "ruled out ▾" if test in case.ruled_out else "not yet ▾"
    if repair:
        return "not tried ▾"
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
        text = f"{text}, {row.caption}" if row.caption else text
        if role == Qt.ItemDataRole.ToolTipRole and (row.is_variable or row.kind is RowKind.EARLIER):
            plain = row.kind is RowKind.UNKNOWN and not row.caption
            return tooltip(row.remark or row.text if plain else f"{text}\n{row.remark}".strip())
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return row.remark
        return text if role == Qt.ItemDataRole.DisplayRole else None
