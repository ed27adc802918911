"""The rows of a table that give a score by the risk at each total: finding them, and reading their cells."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from workup.learning.accuracies.per_cents import adds_up_to_100, heads_per_cents, says_per_cent
from workup.learning.accuracies.result_ranges import is_range
from workup.learning.accuracies.scores import TypedScore
from workup.model.labels import first_few
from workup.model.rounding import without_exponent
from workup.tables.columns import SOURCES, names_rows, on_unused
from workup.tables.headings import is_figure
from workup.tables.numbers import UnreadableNumber
from workup.tables.published_figures import CONFIDENCE, COUNT_AND_SHARE, is_interval, parse_count
from workup.tables.table import InvalidTable, Row, Table, key

MOST_TOTALS = 200
_FEWEST_CASES = 10
"""A shorter table cannot be one of past cases."""

_TOTALS = r"(score|totals?|points?|class|category|group|strat(um|a)|level|grade|stage|results?|band)"
_TESTS = re.compile(r"(test|score|rule|tool|finding)( name)?|name")
_DIAGNOSES = re.compile(r"\b(diagnos[ie]s|diseases?|conditions?|faults?|causes?|failure|hypothes[ie]s)\b")
_LEVEL = (
    r"(very |\w+ )?(low|intermediate|moderate|medium|high|(un)?likely)"
    r"( (risk|probability))?( \([^()]+\))?"
)
_OVERALL = re.compile(r"(overall|total|all)( patients| scores| risk| totals)?:?")
_RISK = re.compile(
    r"\b(risks?|prob(ability)?|prevalence|incidence|rate|chance|likelihood|mortality|ppv)\b|^p "
)
_NO_RISK = re.compile(r"\b(relative|ratios?|bias|odds|factors?|true|false|cumulative|difference)\b")
_N = r"(n|no\.?|number|count|total|share|proportion|per ?cent(age)?|%)"
_PATIENTS = re.compile(
    rf"({_N} )*(of )?(all )?(patients|people|subjects|participants|cohort|sample( size)?|total|n|no|number"
    rf"|count|share|frequency|distribution)( {_N})*"
)
_EVENTS = re.compile(rf"({_N} )*(of )?(events|cases|positives?|diseased|(patients )?with .+)( {_N})*")
_WITHOUT = re.compile(
    rf"({_N} )*(of )?(non[- ]?(events|cases)|negatives?|controls|healthy|(patients )?without .+)( {_N})*"
)
_ASIDE = re.compile(rf"(unit |test )?(costs?|price).*|{SOURCES}|.*\b(ci|interval|lower|upper)")


@dataclass(frozen=True)
class ScoreColumns:
    rows: tuple[Row, ...]
    """Those that belong to a score."""
    total: int
    test: int | None
    risks: tuple[int, ...]
    patients: tuple[int, ...]
    events: int | None
    without: int | None
    overall: int | None
    """A column of one prevalence, beside that of the risks."""
    unknown: tuple[int, ...]
    """Columns of figures whose headings do not say what they are."""


def score_columns(table: Table, measures: Collection[int] = ()) -> ScoreColumns | None:
    """None unless rows with nothing under `measures`, the columns of accuracies, read like a score's."""
    if len(table.rows) > MOST_TOTALS + 1 or len(table.headings) > 20:
        return None
    rows = [row for row in table.rows if not any(row.cells[i] for i in measures)]
    words = [" ".join(re.sub(rf"{CONFIDENCE}|[,\[\]]", " ", key(one)).split()) for one in table.headings]
    filled = [i for i in range(len(words)) if any(row.cells[i] for row in rows)]
    total = next((i for i in filled if _holds_totals(words[i], [row.cells[i] for row in rows])), None)
    if total is None:
        return None
    test = next((i for i in filled if i < total and _TESTS.fullmatch(words[i])), None)
    others = [i for i in filled if i not in (total, test) and words[i] and not _ASIDE.fullmatch(words[i])]
    figures = [i for i in others if _mostly([is_figure(row.cells[i]) for row in rows if row.cells[i]])]
    risks = [i for i in figures if _RISK.search(words[i]) and not _NO_RISK.search(words[i])]
    patients, events, without = (
        [i for i in figures if i not in risks and pattern.fullmatch(words[i])]
        for pattern in (_PATIENTS, _EVENTS, _WITHOUT)
    )
    unknown = [i for i in figures if i not in (*risks, *patients, *events, *without)]
    rows = [row for row in rows if any(row.cells[i] for i in figures)]
    alike = (i for i in risks if "prevalence" in words[i] and len({row.cells[i] for row in rows} - {""}) == 1)
    overall = next(alike, None)
    risks = [i for i in risks if i != overall]
    if len(rows) < 2 or (measures and not risks):
        return None
    is_plain = others == figures and len(unknown) <= 2
    if not (risks or is_plain) or (
        len(table.rows) >= _FEWEST_CASES and _reads_like_cases(rows, total, test, others)
    ):
        return None
    counts = (next(iter(events), None), next(iter(without), None))
    return ScoreColumns(
        tuple(rows), total, test, tuple(risks), tuple(patients), *counts, overall, tuple(unknown)
    )


def _reads_like_cases(rows: Sequence[Row], total: int, test: int | None, others: Sequence[int]) -> bool:
    """Among past cases a total repeats, or some column holds a diagnosis and no column holds per cents."""
    named = [(test is not None and row.cells[test], row.cells[total]) for row in rows]
    if len(set(named)) < len(named) and all(name for name, _ in named if test is not None):
        return True
    cells = [[row.cells[i] for row in rows] for i in others]
    has_shares = any(all(re.search("[%/]", cell) for cell in column) for column in cells)
    return not has_shares and any(len(set(column)) <= len(rows) / 3 for column in cells)


def _holds_totals(heading: str, cells: Sequence[str]) -> bool:
    cells = [cell for cell in cells if cell and not _OVERALL.fullmatch(key(cell))]
    if len(cells) < 2 or _DIAGNOSES.search(heading) or names_rows(heading):
        return False
    is_headed = bool(re.fullmatch(rf"(.+ )?{_TOTALS}", heading))
    measures = (_PATIENTS.fullmatch, _EVENTS.fullmatch, _WITHOUT.fullmatch, _ASIDE.fullmatch, _RISK.search)
    if not is_headed and any(fits(heading) for fits in measures) and all(map(is_figure, cells)):
        return False
    if _mostly(list(map(_is_total, cells))):
        return True
    if _TESTS.fullmatch(heading):
        names = [name for cell in cells if (name := _name_and_total(cell)[0])]
        return len(set(names)) < len(names)
    return is_headed and heading not in ("class", "group")


def _mostly(answers: Sequence[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def _is_total(cell: str) -> bool:
    return is_range(cell) or bool(re.fullmatch(_LEVEL, cell, re.I))


def _name_and_total(cell: str) -> tuple[str, str]:
    """From "Centor 0–1" or "Wells: low". The name is empty if the cell does not begin with one."""
    for gap in re.finditer(r"[ :=,]+", cell):
        name, total = cell[: gap.start()], cell[gap.end() :]
        if _is_total(total) and not re.fullmatch(r"very|[^a-z]*", name, re.I):
            return name, total
    return "", cell


def typed_scores(
    table: Table, columns: ScoreColumns, remarks: list[str]
) -> dict[str, tuple[TypedScore, list[Row]]]:
    """By name, each score's cells with a per cent sign wherever the heading gave one, and its rows."""
    risk = _risk_column(table, columns, remarks)
    heading = table.headings[columns.total]
    name = "Score" if re.fullmatch(r"totals?|points?|results?|column \d+|test", key(heading)) else heading
    groups: dict[str, list[tuple[str, Row]]] = defaultdict(list)
    for row in columns.rows:
        given, total = "", row.cells[columns.total]
        if columns.test is not None:
            given = row.cells[columns.test]
        elif _TESTS.fullmatch(key(heading)) and (key(heading) != "score" or not _is_total(total)):
            given, total = _name_and_total(total)
        name = given or name
        groups[name].append((total, row))
    scores = {}
    for name, group in groups.items():
        rows = [row for total, row in group if not _OVERALL.fullmatch(key(total))]
        overall = [_risk(table, row, columns, risk) for _, row in group if row not in rows]
        if columns.overall is not None:
            overall += (_stated_risk(table, row, columns.overall) for row in rows)
        typed = TypedScore(
            tuple(total for total, row in group if row in rows),
            tuple(_risk(table, row, columns, risk) for row in rows),
            tuple(_patients(table, row, columns) for row in rows),
            next(filter(None, overall), ""),
        )
        scores[name] = typed, rows
    used = (columns.total, columns.test, risk, *columns.patients, columns.events, columns.without)
    remarks += on_unused(table, (column for column in columns.unknown if column not in used))
    return scores


def _risk_column(table: Table, columns: ScoreColumns, remarks: list[str]) -> int | None:
    """None if the risks follow from counts alone."""
    risks, headings = list(columns.risks), table.headings
    if len(risks) > 1:
        raise InvalidTable(
            f"“{headings[risks[0]]}” and “{headings[risks[1]]}” both read like risks. Keep one."
        )
    if risks:
        return risks[0]
    rows = [row for row in columns.rows if not _OVERALL.fullmatch(key(row.cells[columns.total]))]
    candidates = [i for i in (columns.events, *columns.unknown) if i is not None]
    shares = [
        i
        for i in candidates
        if heads_per_cents(headings[i])
        or all(re.search("[%/]", row.cells[i]) for row in rows)
        or (says_per_cent(headings[i]) and all(COUNT_AND_SHARE.fullmatch(row.cells[i]) for row in rows))
    ]
    if columns.events is not None and columns.events not in shares and _patients(table, rows[0], columns):
        if columns.without is not None:
            _require_counts(table, rows, columns.events, columns.without)
        return None
    if len(shares) == 1 and columns.without is None:
        cells = [row.cells[shares[0]] for row in rows]
        values = [float(both[2]) if (both := COUNT_AND_SHARE.fullmatch(c)) else _value(c) for c in cells]
        if not adds_up_to_100(values):
            remarks.append(f"“{headings[shares[0]]}” is read as the risk at each total.")
            return shares[0]
    listed = first_few([f"“{headings[i]}”" for i in sorted({*candidates, *columns.patients})])
    raise InvalidTable(
        f"“{headings[columns.total]}” reads like the totals of a score, but the figures under {listed} could "
        "be risks, shares or counts. Head the risk at each total Risk, or its number of cases with the "
        "condition Events, and the share or number of patients Patients."
    )


def _value(cell: str) -> float:
    found = re.match(r"\d*\.?\d+", cell)
    return float(found[0]) if found else 0.0


def _require_counts(table: Table, rows: Sequence[Row], events: int, without: int) -> None:
    counts = [[table.parse(row, i, parse_count) for i in (events, without)] for row in rows]
    if all(map(adds_up_to_100, counts)) or all(map(adds_up_to_100, zip(*counts, strict=True))):
        raise InvalidTable(
            f"The figures under “{table.headings[events]}” and “{table.headings[without]}” add up to 100, so "
            "they may be per cents and not counts. Give the risk at each total under Risk, as in 7% or 7/100."
        )


def _patients(table: Table, row: Row, columns: ScoreColumns) -> str:
    """Counts come before shares."""
    for column in sorted(columns.patients, key=lambda i: heads_per_cents(table.headings[i])):
        cell = row.cells[column]
        return _signed(cell) if heads_per_cents(table.headings[column]) else cell
    if columns.events is None or columns.without is None or heads_per_cents(table.headings[columns.without]):
        return ""
    count = sum(table.parse(row, i, parse_count) for i in (columns.events, columns.without))
    return f"{count:.0f}"


def _risk(table: Table, row: Row, columns: ScoreColumns, risk: int | None) -> str:
    """A fraction where the row has counts, beside which a stated risk is checked."""
    stated = "" if risk is None else _stated_risk(table, row, risk)
    events, column = "", columns.events
    if column is not None and column != risk and not heads_per_cents(table.headings[column]):
        events = row.cells[column] if "%" not in row.cells[column].partition("(")[0] else ""
    for cell in (events, "" if risk is None else row.cells[risk]):
        if both := COUNT_AND_SHARE.fullmatch(cell):
            events, stated = both[1], f"{both[2]}%"
    patients = re.sub(r" ?\(.*", "", _patients(table, row, columns))
    if not (events and patients) or "%" in patients or "/" in stated:
        return stated
    try:
        fraction = f"{parse_count(events):.0f}/{parse_count(patients):.0f}"
    except UnreadableNumber as error:
        raise InvalidTable(f"Row {row.number}: {error}") from None
    return f"{fraction} ({stated})" if stated else fraction


def _stated_risk(table: Table, row: Row, column: int) -> str:
    """The cell's risk, with the interval from the columns beside it and the scale from its heading."""
    cell, heading = row.cells[column], key(table.headings[column])
    if not cell or COUNT_AND_SHARE.fullmatch(cell):
        return cell
    if (per := re.search(r"\bper (10[0, ]*0)\b|‰", heading)) and not re.search("[%/]", cell):
        scale = float(re.sub(r"\D", "", per[1] or "1000")) / 100
        cell = _signed(re.sub(r"\d*\.?\d+", lambda n: without_exponent(float(n[0]) / scale), cell))
    cell = _signed(cell) if says_per_cent(heading) else cell
    after = [i for i in (column + 1, column + 2) if i < len(row.cells)]
    ends = [
        row.cells[i] for i in after if re.search(r"\b(ci|interval|lower|upper)\b", key(table.headings[i]))
    ]
    interval = ends[0] if ends and is_interval(ends[0]) else "–".join(ends)
    return (
        f"{cell} ({interval.strip('()[]')})"
        if is_interval(interval) and "(" not in cell and not per
        else cell
    )


def _signed(cell: str) -> str:
    return cell if re.search("[%/]", cell) else re.sub(r"^\d*[.,]?\d+", r"\g<0>%", cell)
