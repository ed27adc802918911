"""A comparison of strategies as a file: a report, or a table for a spreadsheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workup.advice.intervals import Estimate
from workup.casework import clock
from workup.casework.case import Case
from workup.evaluation.policy_results import Comparison, PolicyResult
from workup.formats.files import UnwritableFile
from workup.model.arrays import significant
from workup.reports.blocks import Block, Plot, Plots, Section, Text
from workup.reports.details import model_rows, named_rows, rule_in_full, stop_rule_in_full
from workup.reports.document import ReportDocument
from workup.reports.facts import fingerprint
from workup.reports.figure_tables import figure_tables
from workup.reports.model_report import drawn_file
from workup.reports.paper import DEFAULT_PAPER
from workup.reports.preamble import caveat_section
from workup.reports.spreadsheet import csv_file, csv_text
from workup.version import __version__
from workup.wording import comparison as words
from workup.wording.advice import DISCLAIMER
from workup.wording.poster import scope

COMPARISON_KINDS = {".pdf": "PDF report", ".html": "Web page", ".csv": "Table for a spreadsheet"}

_PLOT_HEIGHT = 250
_ESTIMATES = "A figure with a 95% interval in brackets, or with ≈, is an estimate."
_PATHWAY = "A pathway, followed as it is written."


@dataclass(frozen=True, eq=False)
class Compared:
    """A result with all that it was worked out from, so that a later change to the model cannot reach it."""

    result: Comparison
    case: Case
    table: str | None = None
    """The name of the table of past cases, if there is one."""
    remarks: Sequence[str] = ()
    """On how that table was used."""

    @property
    def basis(self) -> str:
        return words.basis_sentence(self.result, self.case, self.table is not None)

    @property
    def frontier_caption(self) -> str:
        return words.frontier_sentence(self.result, self.table is not None)


def check_comparison_name(path: Path) -> None:
    if path.suffix.lower() not in (*COMPARISON_KINDS, ".htm"):
        raise UnwritableFile(f"{path}: The name of a comparison must end in .pdf, .html or .csv.")


def is_drawn(path: Path) -> bool:
    """Whether the file needs a Qt application, and must be made on its thread."""
    return path.suffix.lower() != ".csv"


def comparison_file(compared: Compared, path: Path, paper: str = DEFAULT_PAPER) -> bytes:
    check_comparison_name(path)
    if is_drawn(path):
        return drawn_file(comparison_document(compared, paper), path)
    return csv_file(csv_text(comparison_rows(compared)))


def comparison_document(compared: Compared, paper: str = DEFAULT_PAPER) -> ReportDocument:
    result, case = compared.result, compared.case
    exact = all(one.cost.exact for one in result.policies.values())
    notes = " ".join(filter(None, [words.definitions(case), compared.basis, _ESTIMATES * (not exact)]))
    warnings = [*words.shortfall_sentences(result), *compared.remarks]
    lead: list[Block] = [
        Text(words.lead_sentence(result, case), "note"),
        *(Text(sentence) for sentence in scope(case)),
        *figure_tables(*words.per_1000_table(result, case)),
        Text(notes, "caption"),
        *[Text(" ".join(warnings), "caveat")] * bool(warnings),
    ]
    tables = {
        "Kinds of mistake": words.mistakes_table(result, case),
        "Per case": words.per_case_table(result, case),
        words.uses_title(case): words.uses_table(result, case),
    }
    sections = [
        Section("", lead),
        *_plots(compared),
        *(Section(title, figure_tables(*table)) for title, table in tables.items() if table[1]),
        _method(compared),
        _provenance(case),
        *caveat_section(case.model),
    ]
    subtitle = f"Comparison of strategies, {clock.now():%Y-%m-%d %H:%M}"
    return ReportDocument(case.setup.title or "Unnamed model", subtitle, DISCLAIMER, sections, [], paper)


def comparison_rows(compared: Compared) -> list[list[object]]:
    """Headings, and a row for each strategy. The figures are those of the report's tables, to 12 digits."""
    result, case = compared.result, compared.case
    columns, kinds = words.per_1000_columns(case), words.mistake_counts(result, case)
    records = []
    for index, (name, one) in enumerate(result.policies.items()):
        per_1000 = words.per_1000(one, case)
        figures = {f"{heading} per 1,000 cases": per_1000[key] for key, heading in columns.items()}
        pairs: list[tuple[str, object]] = [
            ("Strategy", words.strategy_title(name, one)),
            ("Figures are", "exact" if one.cost.exact else "estimated"),
        ]
        for heading, figure in (figures | words.per_case_figures(one, case)).items():
            pairs += _with_ends(heading, figure)
        pairs += [(f"Mistakes per 1,000 cases: {kind}", counts[index]) for kind, _, counts in kinds]
        pairs += [
            (f"Uses per 1,000 cases: {case.setup.network[test].label}", 1000 * use)
            for test, use in one.uses.items()
        ]
        notes = [*scope(case), *words.shortfall_sentences(result), *compared.remarks]
        pairs += [("Model", case.setup.title), ("Cases", _cases(compared)), ("Notes", " ".join(notes))]
        for heading, figure in words.time_figures(one, case.setup, words.MINUTES).items():
            pairs += _with_ends(heading, figure)
        records.append(pairs)
    rows = ([_without_residue(cell) for _, cell in pairs] for pairs in records)
    return [[heading for heading, _ in records[0]], *rows]


def _without_residue(cell: object) -> object:
    """Without rounding, a test that every case has would read 999.9999999999999 in 1,000."""
    return significant(cell, 12) if isinstance(cell, float) else cell


def _with_ends(heading: str, figure: Estimate | None) -> list[tuple[str, object]]:
    low, high = (figure.low, figure.high) if figure and not figure.exact else (None, None)
    return [(heading, figure and figure.value), (f"{heading}, low", low), (f"{heading}, high", high)]


def _cases(compared: Compared) -> str:
    return compared.basis + (f" The cases are from {compared.table}." if compared.table else "")


def _plots(compared: Compared) -> list[Section]:
    result, data = compared.result, (compared.result, compared.case.setup.cost_unit)
    plots = {words.rising_cost_title(result): Plot("strategies", data, _PLOT_HEIGHT, words.CUT_OFF)}
    if words.takes_time(result):
        time = Plot("time", (result, compared.case.setup), _PLOT_HEIGHT, words.time_sentence(compared.case))
        plots = {"Cost against time": time} | plots
    if words.has_frontier(result):
        frontier = Plot("frontier", data, _PLOT_HEIGHT, compared.frontier_caption)
        plots = {"Cost against mistakes": frontier} | plots
    return [Section(title, [Plots([plot])]) for title, plot in plots.items()]


def _method(compared: Compared) -> Section:
    def described(name: str, one: PolicyResult) -> str:
        sentence = _PATHWAY if one.shortfalls else words.strategy_sentence(setup, name)
        return f"• {words.strategy_title(name, one)}: {sentence}"

    setup = compared.case.setup
    rows = {
        "Strategies": "\n".join(described(*pair) for pair in compared.result.policies.items()),
        "Cases": _cases(compared),
        "Rule": rule_in_full(setup),
        "Stop rule": stop_rule_in_full(setup),
    }
    return Section("How it was worked out", [named_rows(rows)])


def _provenance(case: Case) -> Section:
    rows = {
        **model_rows(case),
        "Model SHA-256": fingerprint(case.model.network),
        "Made with": f"Workup {__version__}, seed {case.seed}",
    }
    return Section("Provenance", [named_rows(rows)])
