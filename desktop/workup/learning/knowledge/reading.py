"""From a knowledge table, wide or long, to its plain figures."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from workup.formats.limits import TableAllowance
from workup.learning.knowledge import headings as heads
from workup.learning.knowledge.cells import READ_AS_PER_CENT, Shares, read_shares, ways_out
from workup.learning.knowledge.columns import (
    column_sum,
    cost_at,
    cost_row,
    on_warnings,
    read_priors,
    rows_of_diagnoses,
    warning_levels,
)
from workup.learning.knowledge.figures import (
    FLOOR,
    FindingFigures,
    Knowledge,
    check_counts,
    knowledge_setup,
    yes_or_no,
)
from workup.learning.knowledge.layout import (
    KnowledgeColumns,
    LongColumns,
    as_read,
    check_direction,
    knowledge_columns,
    long_columns,
)
from workup.learning.knowledge.ratios import other_among
from workup.learning.knowledge.results import NONE_OF_THESE, completed
from workup.learning.knowledge.shorthand import as_counts, cases_in_name, count_in
from workup.learning.recipe import ALL_COST_1, Built, OnUnpricedMistakes, Recipe
from workup.learning.urgency import by_urgency, guard_sentence
from workup.model.arrays import Floats
from workup.model.labels import first_few, remark_on
from workup.tables.columns import amount_at, on_unused
from workup.tables.table import InvalidTable, Row, Table, heads_costs, key

_PER_CENT = re.compile(r"(,| in)? ?[(\[]?(%|\bper ?cent(age)?)[)\]]?$", re.I)
_NAMED_RESULT = re.compile(r"(.+?) ?(?:(?<![<>])=|: ) ?(.+)|(.+) \((.+)\)")
_COUNTED = re.compile(r",? ?[(\[](n|count|cases)[)\]]$|, n$", re.I)
_UNIT = re.compile(rf"(,? n(?= ?\())?{_PER_CENT.pattern}|{_COUNTED.pattern}", re.I)
_NO_ENTRY = {"nan", "null", "<na>", "."}
"""What programs write for an empty cell. A question mark or n/a, by contrast, does not say "never"."""


def from_knowledge(table: Table, recipe: Recipe) -> Built:
    knowledge = read_knowledge(table, recipe)
    floor = FLOOR if recipe.floor is None else recipe.floor
    setup = knowledge_setup(knowledge, floor, recipe.condition)
    remarks = [*knowledge.remarks, *on_warnings(knowledge.must_not_miss)]
    if floor:
        remarks.append(f"No result counts as certain or impossible: the floor is {100 * floor:g}%.")
    if any(f.sizes is not None and not f.shares[np.isfinite(f.sizes)].all() for f in knowledge.findings):
        remarks.append("Where a count is 0 or all of the cases, 0.5 is added to each result's count.")
    if knowledge.is_guarded:
        remarks.append(OnUnpricedMistakes(guard_sentence(knowledge.urgency)))
    remarks += [ALL_COST_1] * all(finding.cost == 1 for finding in knowledge.findings)
    return Built(setup, tuple(remarks), urgency=knowledge.urgency, diagnosis_by_row=knowledge.by_row)


def read_knowledge(table: Table, recipe: Recipe) -> Knowledge:
    table = as_read(table, recipe.target)
    long, columns = long_columns(table, recipe.target), knowledge_columns(table, recipe)
    if not recipe.target and columns.diagnosis in heads.headed(table, heads.ANY_PRIOR):
        raise InvalidTable("No column names the diagnoses. Add one, headed Diagnosis.")
    costs = None if long else cost_row(table, columns.diagnosis)
    rows, on_rows = list(table.rows), list[str]()
    if not long:
        described = [columns.prior, columns.action]
        rows, on_rows = rows_of_diagnoses(table, columns.diagnosis, described, [costs])
    names, places = _numbered(table, rows, columns.diagnosis, "diagnosis")
    check_counts(len(names), 0)
    if len(names) < 2:
        raise InvalidTable(f"The column “{table.headings[columns.diagnosis]}” needs two or more diagnoses.")
    unused = list(columns.descriptions)
    if long:
        check_direction(table, long)
        cost = next((column for column in unused if heads_costs(table.headings[column])), None)
        unused = sorted({*unused, *columns.findings} - {cost})
        findings, remarks, prior_rows = _long_findings(table, long, columns.cases, cost, names, places)
    else:
        for index, (row, place) in enumerate(zip(rows, places, strict=True)):
            if place != index:
                raise table.error(
                    row, columns.diagnosis, f"“{names[place]}” is also in row {rows[place].number}."
                )
        findings, remarks, prior_rows = *_wide_findings(table, rows, columns, costs, names), []
        remarks += _doubts(table, rows, columns, recipe, names)
    if not findings and not recipe.has_repairs:
        raise InvalidTable("The table has no findings. Add a column for each, with its probabilities.")

    def rows_for(column: int | None) -> list[Row]:
        return _one_row_each(table, zip(places, rows, strict=True), column, names)

    if long and prior_rows and columns.prior is None and recipe.prior != heads.NO_COLUMN:
        if lacking := set(range(len(names))) - {place for place, _ in prior_rows}:
            raise InvalidTable(f"“{names[min(lacking)]}” has no prior, unlike other diagnoses.")
        priors, on_priors = read_priors(
            table, _one_row_each(table, prior_rows, long.probability, names), long.probability
        )
    else:
        priors, on_priors = read_priors(table, rows_for(columns.prior), columns.prior)
    remarks += [*on_priors, *on_rows]
    remarks += on_unused(table, unused)
    remarks += remark_on(
        f"The result “{NONE_OF_THESE}” takes what the listed results leave of 100%, in: {{}}.",
        (finding.name for finding in findings if finding.results[-1] == NONE_OF_THESE),
    )
    name = heads.halves(table.headings[columns.diagnosis])[0]
    knowledge = Knowledge(
        "Diagnosis" if re.fullmatch(heads.UNHEADED, name) else name,
        names,
        priors,
        tuple(findings),
        must_not_miss=warning_levels(table, rows_for(columns.must_not_miss), names, columns.must_not_miss),
        remarks=tuple(remarks),
        by_row={row.number: names[place] for row, place in zip(rows, places, strict=True)},
    )
    if columns.action is None:
        return knowledge
    actions, chosen = _numbered(table, rows_for(columns.action), columns.action, "action")
    if len(actions) < 2:
        raise InvalidTable(
            f"Every diagnosis has the action “{actions[0]}”. Leave that column out (--action none)."
        )
    return replace(
        knowledge,
        action_name=table.headings[columns.action],
        actions=tuple(actions[place] for place in chosen),
        urgency=by_urgency(actions, recipe.urgency),
    )


def _doubts(
    table: Table, rows: Sequence[Row], columns: KnowledgeColumns, recipe: Recipe, names: Sequence[str]
) -> list[str]:
    """Refuses, or remarks on, rows and columns of a wide table that may be no diagnosis or finding."""
    empty = [
        not any(row.cells[columns.diagnosis + 1 :]) and not any(row.cells[: columns.diagnosis])
        for row in rows
    ]
    if empty[0] and sum(empty) > 1 and not any(a and b for a, b in pairwise([*empty, True])):
        cause = (
            f"“{names[0]}” has no figures, and could be a subheading. Delete such rows, or put a 0 in each."
        )
        raise table.error(rows[0], columns.diagnosis, cause)
    remarks = remark_on(
        "These have no figures, and so show none of the findings: {}.", compress(names, empty)
    )
    if re.fullmatch(heads.UNHEADED, table.headings[columns.diagnosis]):
        remarks.append(
            f"The rows are read as the diagnoses: {first_few(names, most=3)}. If they are findings, head "
            "their column Finding."
        )
    if columns.prior is not None or recipe.prior:
        return remarks
    added, vague = set(map(table.column, recipe.add)), heads.headed(table, heads.VAGUE_PRIOR)
    for column in sorted({*columns.findings[:1], *vague} & {*columns.findings} - added):
        heading, total = table.headings[column], column_sum(table, column)
        if column in vague and total <= (100 if total > len(rows) else 1):
            raise InvalidTable(
                f"“{heading}” could say how common each diagnosis is, or be a finding. Say which: "
                f'--prior "{heading}" or --add "{heading}".'
            )
        if len(rows) > 2 and min(abs(total - 1), abs(total / 100 - 1)) < 0.006:
            remarks.append(
                f'“{heading}” adds up to 100%. If it gives the priors, say so: --prior "{heading}".'
            )
    return remarks


def _numbered(table: Table, rows: Sequence[Row], column: int, what: str) -> tuple[tuple[str, ...], list[int]]:
    """The column's different names in their first spelling, and each row's index among them."""
    cells = [row.cells[column] or row.as_written(column) for row in rows]
    if "" in cells:
        raise table.error(rows[cells.index("")], column, f"The {what} is missing.")
    first: dict[str, tuple[int, str]] = {}
    # Codes such as 250.1 and 250.10 are different names, though equal as numbers.
    keys = {cell: cell if cell[0].isdigit() else key(cell) for cell in dict.fromkeys(cells)}
    places = {cell: first.setdefault(one, (len(first), str(cell)))[0] for cell, one in keys.items()}
    return tuple(name for _, name in first.values()), [places[cell] for cell in cells]


def _one_row_each(
    table: Table, rows: Iterable[tuple[int, Row]], column: int | None, names: Sequence[str]
) -> list[Row]:
    """For each name, a row that fills this column if any does. Rows of one name must agree in it."""
    chosen: dict[int, Row] = {}
    for place, row in rows:
        first = chosen.setdefault(place, row)
        if column is None or not (cell := row.cells[column]):
            continue
        if not first.cells[column]:
            chosen[place] = row
        elif key(cell) != key(first.cells[column]):
            cause = f"“{names[place]}” has “{cell}” here, and “{first.cells[column]}” in row {first.number}."
            raise table.error(row, column, cause)
    return [chosen[place] for place in sorted(chosen)]


def _totals(table: Table, rows: Sequence[Row], cases: int | None, diagnosis: int) -> Floats:
    """The number of cases behind each row, from its column or from the name, or else infinity."""
    if cases is not None:
        return np.array([(row.cells[cases] and amount_at(table, row, cases)) or np.inf for row in rows])
    known = {name: cases_in_name(name) for name in {row.cells[diagnosis] for row in rows}}
    return np.array([known[row.cells[diagnosis]] for row in rows])


def _shares(
    table: Table, rows: Sequence[Row], columns: Sequence[int], totals: Floats, against: Sequence[int | None]
) -> Shares:
    def filled(row: Row) -> Sequence[str]:
        if not row.original or row.cells == row.original:
            return row.cells
        pairs = zip(row.cells, row.original, strict=True)
        return [cell or ("" if written.casefold() in _NO_ENTRY else written) for cell, written in pairs]

    def refusal(column: int, row: int, cause: str) -> InvalidTable:
        if "is no probability" in cause and not re.search(r"\d", cells[column][row]):
            cause += f" {ways_out(headings[column], cells[column], cells[column + 1 :])}"
        return table.error(rows[row], columns[column], cause)

    everything, headings = list(zip(*map(filled, rows), strict=True)), [table.headings[i] for i in columns]
    per_cent = [bool(_PER_CENT.search(heading)) for heading in headings]
    cells: list[Sequence[str]] = [everything[column] for column in columns]
    in_doubt = False
    if np.isfinite(totals).any():
        counted = [bool(_COUNTED.search(heading)) for heading in headings]
        unsaid = [i for i in range(len(cells)) if not counted[i] and not per_cent[i]]
        numbers = np.array([[count_in(c) or 0 for c in cells[i]] for i in unsaid], dtype=float)
        are_counts = bool((numbers > 100).any())
        in_doubt = bool(unsaid) and not (numbers > totals).any()
        for index in (*compress(range(len(cells)), counted), *unsaid * are_counts):
            cells[index] = as_counts(cells[index], totals.tolist())
    shares = read_shares(cells, refusal, per_cent, against)
    if in_doubt and READ_AS_PER_CENT in shares.remarks:
        raise InvalidTable(
            "Beside the numbers of cases, the figures could be counts or per cent. End the name of each "
            "finding with (n) or (%), or write them as 12/40 or 30%."
        )
    sizes = np.where(np.isinf(shares.sizes) & ~np.isnan(shares.values), totals, shares.sizes)
    return shares._replace(sizes=sizes)


def _wide_findings(
    table: Table, rows: Sequence[Row], columns: KnowledgeColumns, costs: Row | None, names: Sequence[str]
) -> tuple[list[FindingFigures], list[str]]:
    if not columns.findings:
        return [], []
    headings = [_UNIT.sub("", table.headings[i]) or table.headings[i] for i in columns.findings]
    for heading in headings:
        if heading.endswith(" (2)") and key(heading[:-4]) in map(key, headings):
            raise InvalidTable(f"Two columns give different figures for “{heading[:-4]}”. Keep one.")
    parts = [_NAMED_RESULT.fullmatch(heading) for heading in headings]
    groups = defaultdict(list)
    for index, (heading, part) in enumerate(zip(headings, parts, strict=True)):
        groups[(key(part[1] or part[3]), bool(part[1])) if part else (heading, None)].append(index)
    check_counts(0, len(groups))
    totals = _totals(table, rows, columns.cases, columns.diagnosis)
    values, sizes, remarks = _shares(table, rows, columns.findings, totals, [other_among(names)] * len(rows))
    findings = []
    for (_, stated), group in groups.items():
        prices = [cost_at(table, costs, columns.findings[index]) for index in group]
        # "Pain (chest)" and "Pain (back)" are results of one finding only if they always add up to 100%.
        exclusive = stated or (
            len(group) > 1 and np.allclose(np.nansum(values[group], axis=0), 1, atol=0.011)
        )
        named = [part for index in group if (part := parts[index])]
        if not exclusive or (len(group) == 1 and "=" not in headings[group[0]]):
            findings += [
                yes_or_no(headings[i], values[i], sizes[i], p) for i, p in zip(group, prices, strict=True)
            ]
            continue
        name, results = named[0][1] or named[0][3], [part[2] or part[4] for part in named]
        given = {p for i, p in zip(group, prices, strict=True) if costs and costs.cells[columns.findings[i]]}
        if len(given) > 1:
            raise InvalidTable(f"The results of “{name}” have different costs. Give the finding one.")
        findings.append(
            completed(name, results, values[group].T, sizes[group].T, names, max(given, default=1.0))
        )
    return findings, list(remarks)


def _long_findings(
    table: Table,
    long: LongColumns,
    cases: int | None,
    cost: int | None,
    names: Sequence[str],
    places: list[int],
) -> tuple[list[FindingFigures], list[str], list[tuple[int, Row]]]:
    """Also returns the rows whose finding is "Prior", each with its diagnosis."""
    is_prior = {cell: bool(re.fullmatch(heads.PRIOR, key(cell))) for cell in set(table.cells(long.finding))}
    priors = [
        (p, row) for p, row in zip(places, table.rows, strict=True) if is_prior[row.cells[long.finding]]
    ]
    places = [p for p, row in zip(places, table.rows, strict=True) if not is_prior[row.cells[long.finding]]]
    rows = [row for row in table.rows if not is_prior[row.cells[long.finding]]]
    if not rows:
        return [], [], priors
    titles, owners = _numbered(table, rows, long.finding, "finding")
    check_counts(0, len(titles))
    if long.probability is None:
        values, sizes = np.ones(len(rows)), np.full(len(rows), np.inf)
        remarks = ["With no column of probabilities, a diagnosis always shows the findings listed for it."]
    else:
        totals, other = _totals(table, rows, cases, long.diagnosis), other_among(names)
        try:
            shares = _shares(
                table, rows, [long.probability], totals, _rows_of_other(rows, long, other, places)
            )
        except InvalidTable as error:
            raise _naming_the_pair(error, rows, long) from None
        values, sizes, remarks = shares.values[0], shares.sizes[0], list(shares.remarks)
        blank = [rows[index] for index in np.flatnonzero(np.isnan(values)).tolist()]
        if blank and key(table.headings[long.finding]).startswith("hpo"):
            cause = (
                "In HPO annotations an empty frequency is unknown, not 0. Fill in each, as with “frequent”."
            )
            raise table.error(blank[0], long.probability, cause)
        remarks += remark_on("An empty figure is 0, in row {}.", (str(row.number) for row in blank))
    by_finding = defaultdict(list)
    for index, owner in enumerate(owners):
        by_finding[owner].append(index)
    prices = _one_row_each(table, zip(owners, rows, strict=True), cost, titles)
    findings, allowance = [], TableAllowance()
    for owner, title in enumerate(titles):
        results: dict[str, str] = {}
        entries: dict[tuple[int, str], int] = {}
        for index in by_finding[owner]:
            row = rows[index]
            result = "" if long.result is None else row.cells[long.result] or row.as_written(long.result)
            results.setdefault(key(result or "yes"), str(result or "yes"))
            first = entries.setdefault((places[index], key(result or "yes")), index)
            if first != index and abs(np.nan_to_num(values[first]) - np.nan_to_num(values[index])) > 1e-12:
                raise InvalidTable(
                    f"Rows {rows[first].number} and {row.number} give two figures for “{title}"
                    f"{result and f': {result}'}” in “{names[places[index]]}”. Keep one."
                )
        allowance.claim(title, (len(names), max(len(results), 2)))
        order = {result: place for place, result in enumerate(results)}
        at = [place for place, _ in entries], [order[result] for _, result in entries]
        table_of_shares, counts = (np.full((len(names), len(results)), fill) for fill in (np.nan, np.inf))
        table_of_shares[at], counts[at] = values[list(entries.values())], sizes[list(entries.values())]
        price = 1.0 if cost is None else cost_at(table, prices[owner], cost)
        findings.append(completed(title, list(results.values()), table_of_shares, counts, names, price))
    return findings, remarks, priors


def _rows_of_other(
    rows: Sequence[Row], long: LongColumns, other: int | None, places: list[int]
) -> list[int | None]:
    """For each row of a long table, that of the same finding and result under the diagnosis Other."""
    if other is None:
        return [None] * len(rows)
    subjects = [
        tuple(key(row.cells[i]) for i in (long.finding, long.result) if i is not None) for row in rows
    ]
    found = {subjects[index]: index for index, place in enumerate(places) if place == other}
    return [found.get(subject) for subject in subjects]


def _naming_the_pair(error: InvalidTable, rows: Sequence[Row], long: LongColumns) -> InvalidTable:
    row = next((row for row in rows if str(error).startswith(f"Row {row.number},")), None)
    if row is None:
        return error
    return InvalidTable(f"{error} It is for “{row.cells[long.finding]}” in “{row.cells[long.diagnosis]}”.")
