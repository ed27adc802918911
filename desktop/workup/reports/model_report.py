"""A short report on a model and its validation: population, data, method, results and limits."""

from collections.abc import Sequence
from pathlib import Path

from workup.advice.ambiguity import isolation
from workup.casework import clock
from workup.evaluation.validation.results import Validated
from workup.formats.files import UnwritableFile, write_atomically
from workup.model import about
from workup.model.setup import Setup
from workup.reports.blocks import Block, Plot, Plots, Section, TableBlock, TableColumn, Text
from workup.reports.details import named_rows, rule_in_full, stop_rule_in_full
from workup.reports.document import ReportDocument
from workup.reports.facts import fingerprint
from workup.reports.figure_tables import figure_tables
from workup.reports.paper import DEFAULT_PAPER
from workup.reports.preamble import caveats
from workup.version import __version__
from workup.wording import model_report as words
from workup.wording import validation as figures
from workup.wording.advice import DISCLAIMER
from workup.wording.ambiguity import isolation_sentences
from workup.wording.citation import citation
from workup.wording.numbers import counted

MODEL_REPORT_KINDS = {".pdf": "PDF report", ".html": "Web page"}

_MOST_CURVES, _MOST_TESTS, _MOST_REMARKS = 3, 8, 6
_PLOT_HEIGHT = 205


def check_model_report_name(path: Path) -> None:
    if path.suffix.lower() not in (*MODEL_REPORT_KINDS, ".htm"):
        raise UnwritableFile(f"{path}: The name of a model report must end in .pdf or .html.")


def write_model_report(
    setup: Setup, result: Validated | None, path: Path, paper: str = DEFAULT_PAPER
) -> None:
    """Without a validation it cites the kept one. Needs a Qt application, and must run on its thread."""
    check_model_report_name(path)
    write_atomically(path, drawn_file(model_document(setup, result, paper), path))


def drawn_file(content: ReportDocument, path: Path) -> bytes:
    """A PDF or a web page, by the extension of `path`."""
    # Imported late, like all of Qt, so that a name can be checked without it.
    from workup.reports.pdf import as_pdf
    from workup.reports.web_page import as_web_page

    return as_pdf(content) if path.suffix.lower() == ".pdf" else as_web_page(content)


def model_document(setup: Setup, result: Validated | None, paper: str) -> ReportDocument:
    lead = [figures.warning(result), figures.headline(result)] if result else [citation(setup).headline]
    sections = [
        Section("", [Text(sentence, "strong") for sentence in lead if sentence]),
        _population_and_data(setup, result),
        _method(setup, result),
        *(_validation(result) if result else []),
        _ambiguity(setup),
        _limits(setup, result),
    ]
    filled = [section for section in sections if section.blocks]
    subtitle = f"Model report of {clock.now():%Y-%m-%d %H:%M}"
    return ReportDocument(setup.title or "Unnamed model", subtitle, DISCLAIMER, filled, [], paper)


def _population_and_data(setup: Setup, result: Validated | None) -> Section:
    training = setup.training
    rows = {
        "Population": about.population(setup) or "Not stated.",
        "Learned from": f"{counted(training.cases, 'case')} of {training.table}." if training else "",
        "Updated with": "; ".join(training.updates) if training else "",
        "Validated on": figures.basis(result) if result else "",
        "Sources": "; ".join(setup.sources) or "Not stated.",
    }
    return Section("Population and data", [named_rows(rows)])


def _method(setup: Setup, result: Validated | None) -> Section:
    rows = {
        "Model": about.description(setup) or f"A Bayesian network with {counted(len(setup.tests), 'test')}.",
        "Rule": rule_in_full(setup),
        "Stop rule": stop_rule_in_full(setup),
        "Validation": f"{words.REPLAY} {figures.method_sentence(result)}" if result else citation(setup).text,
        "Intervals": words.INTERVAL_METHOD * bool(result),
        "Model SHA-256": fingerprint(setup.network),
        "Made with": f"Workup {__version__}" + (f", seed {result.options.seed}" if result else ""),
    }
    return Section("Method", [named_rows(rows)])


def _validation(result: Validated) -> list[Section]:
    return [_results(result), *[_subgroups(result)] * bool(result.subgroups), _uses(result)]


def _results(result: Validated) -> Section:
    said = (figures.agreement_sentence, figures.baseline_sentence, figures.undecided_sentence)
    diagnoses = result.at_stop.by_diagnosis
    commonest = sorted(range(len(diagnoses)), key=lambda index: -diagnoses[index].cases)[:_MOST_CURVES]
    plots = [
        Plot("calibration", result, _PLOT_HEIGHT, words.calibration_caption(result)),
        *(
            Plot("net benefit", (result, i), _PLOT_HEIGHT, words.net_benefit_caption(result, i))
            for i in commonest
        ),
    ]
    blocks: list[Block] = [
        _table(figures.score_rows(result), (40, 30, 30)),
        Text(" ".join(filter(None, (sentence(result) for sentence in said)))),
        *(Plots(plots[start : start + 2]) for start in range(0, len(plots), 2)),
    ]
    if len(diagnoses) > _MOST_CURVES:
        blocks.append(Text(f"Net benefit is drawn for the {_MOST_CURVES} commonest diagnoses.", "caption"))
    return Section("Results", blocks)


def _subgroups(result: Validated) -> Section:
    tables = figure_tables(*figures.subgroup_rows(result))
    return Section("Subgroups", [*tables, Text(figures.SUBGROUPS, "caption")])


def _uses(result: Validated) -> Section:
    headings, rows = figures.use_rows(result)
    more = f"The {_MOST_TESTS} most used of {len(rows):,} advised." * (len(rows) > _MOST_TESTS)
    caption = f"{more} {figures.unused_sentence(result)}".strip()
    blocks: list[Block] = [_table((headings, rows[:_MOST_TESTS]), (42, 10, 30, 18))] if rows else []
    return Section("Tests used", blocks + [Text(caption, "caption")] * bool(caption))


def _ambiguity(setup: Setup) -> Section:
    found = isolation(setup)
    # Figures that are learned from cases nearly always differ, which says nothing.
    telling = found and (found.groups or found.redundant or not setup.training)
    sentences = isolation_sentences(setup, found) if found and telling else []
    return Section("Telling diagnoses apart", [Text(sentence) for sentence in sentences])


def _limits(setup: Setup, result: Validated | None) -> Section:
    remarks, limits = (figures.all_remarks(result), words.limits(result)) if result else ([], [])
    blocks = [Text(sentence, "bullet") for sentence in (*limits, *caveats(setup))]
    if len(remarks) > _MOST_REMARKS:
        remarks[_MOST_REMARKS:] = [f"The validation lists {counted(len(remarks), 'remark')} in all."]
    return Section("Limits", blocks + [Text(" ".join(remarks), "caption")] * bool(remarks))


def _table(content: figures.Rows, widths: Sequence[float]) -> TableBlock:
    headings, rows = content
    return TableBlock(
        [TableColumn(h, w, right=i > 0) for i, (h, w) in enumerate(zip(headings, widths, strict=True))], rows
    )
