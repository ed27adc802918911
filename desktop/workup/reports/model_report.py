"""A short report on a model and its validation: population, data, method, results and limits."""

from collections.abc import Sequence
from pathlib import Path

from workup.advice.ambiguity import isolation
from workup.casework import clock
from workup.evaluation.validation.results import Validated
from workup.formats.files import UnwritableFile, write_atomically
from workup.model import about
from workup.model.cost_units import headed
from workup.model.labels import first_few
from workup.model.repairs import fixes_of
from workup.model.setup import Setup
from workup.reports.blocks import Block, Plot, Plots, Section, TableBlock, TableColumn, Text
from workup.reports.details import named_rows, rule_in_full, stopping_rows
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
from workup.wording.burdens import harm_and_time
from workup.wording.citation import citation
from workup.wording.conflicts import check_sentences, conflict_headline, conflict_rows
from workup.wording.numbers import amount, counted
from workup.wording.over_time import drift_headline, drift_sentence, over_time_caption, period_rows
from workup.wording.repair_figures import fixes_text
from workup.wording.repair_job import last_resort

MODEL_REPORT_KINDS = {".pdf": "PDF report", ".html": "Web page"}

_MOST_CURVES, _MOST_TESTS, _MOST_REMARKS, _MOST_REPAIRS = 3, 8, 6, 100
_MOST_CONFLICTS = 20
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
    sections = [
        Section("", [Text(sentence, "strong") for sentence in _lead(setup, result) if sentence]),
        _population_and_data(setup, result),
        _method(setup, result),
        _repairs(setup),
        *(_validation(result) if result else []),
        _ambiguity(setup),
        _limits(setup, result),
    ]
    filled = [section for section in sections if section.blocks]
    subtitle = f"Model report of {clock.now():%Y-%m-%d %H:%M}"
    return ReportDocument(setup.title or "Unnamed model", subtitle, DISCLAIMER, filled, [], paper)


def _lead(setup: Setup, result: Validated | None) -> list[str]:
    if result is None:
        return [citation(setup).headline]
    conflict = conflict_headline(result.check.conflicts)
    return [figures.warning(result), figures.headline(result), conflict, drift_headline(result)]


def _population_and_data(setup: Setup, result: Validated | None) -> Section:
    training = setup.training
    rows = {
        "Population": about.population(setup) or "Not stated.",
        "Not for": setup.not_for,
        "Review": setup.review,
        "Learned from": f"{counted(training.cases, 'case')} of {training.table}." if training else "",
        "Updated with": "; ".join(training.updates) if training else "",
        "Validated on": figures.basis(result) if result else "",
        "Sources": "; ".join(setup.sources) or "Not stated.",
    }
    return Section("Population and data", [named_rows(rows)])


def _method(setup: Setup, result: Validated | None) -> Section:
    steps = counted(len(setup.tests) - len(setup.repairs), "test")
    steps += f" and {counted(len(setup.repairs), 'repair')}" * bool(setup.repairs)
    rows = {
        "Model": about.description(setup) or f"A Bayesian network with {steps}.",
        "Rule": rule_in_full(setup),
        **stopping_rows(setup),
        "Validation": f"{words.REPLAY} {figures.method_sentence(result)}" if result else citation(setup).text,
        "Intervals": words.INTERVAL_METHOD * bool(result),
        "Model version": about.version(setup),
        "Model SHA-256": fingerprint(setup.network),
        "Made with": f"Workup {__version__}" + (f", seed {result.options.seed}" if result else ""),
    }
    return Section("Method", [named_rows(rows)])


def _repairs(setup: Setup) -> Section:
    if not setup.repairs:
        return Section("Repairs", [])
    repairs, unit = [setup.test(name) for name in setup.repairs[:_MOST_REPAIRS]], setup.cost_unit
    cause = setup.network[setup.cause]
    burdened = any(harm_and_time(one) for one in repairs)
    columns = [
        TableColumn("Repair", 30, "strong"),
        TableColumn(f"Chance of a fix, by {cause.label}", 60 - 17 * burdened),
        TableColumn(headed("Cost", unit), 10, right=True),
        *[TableColumn("Harm and time", 17, "caption")] * burdened,
    ]
    rows = [
        [setup.network[one.name].label, fixes_text(setup, one.name), amount(setup.cost([one.name]))]
        + [harm_and_time(one, unit)] * burdened
        for one in repairs
    ]
    resort = [last_resort(setup), "The last resort, which ends the case", amount(setup.stop.give_up or 0)]
    rows.append(resort + [""] * burdened)
    shared = " A cost includes any shared cost, which a case pays once." * any(one.shares for one in repairs)
    cut = f"The first {len(repairs)} of {len(setup.repairs):,}. " * (len(repairs) < len(setup.repairs))
    blocks: list[Block] = [TableBlock(columns, rows), Text(cut + words.REPAIRS + shared, "caption")]
    fixable = {state for name in setup.repairs for state in fixes_of(setup.network, name)}
    if others := [cause.label_of(state) for state in cause.states if state not in fixable]:
        blocks.append(Text(f"No repair fixes: {first_few(others, _MOST_TESTS, '; ')}."))
    return Section("Repairs", blocks)


def _validation(result: Validated) -> list[Section]:
    subgroups = [_subgroups(result)] * bool(result.subgroups)
    return [_results(result), _conflicts(result), _over_time(result), *subgroups, _uses(result)]


def _conflicts(result: Validated) -> Section:
    conflicts = result.check.conflicts
    blocks: list[Block] = [_table(conflict_rows(conflicts[:_MOST_CONFLICTS]), (50, 22, 28))] * bool(conflicts)
    cut = [f"The {_MOST_CONFLICTS} surest of {len(conflicts):,}."] * (len(conflicts) > _MOST_CONFLICTS)
    said = " ".join([*cut, *check_sentences(result.check)])
    return Section("Conflicts with the model", [*blocks, Text(said, "caption" if conflicts else "body")])


def _over_time(result: Validated) -> Section:
    plot = Plot("over time", result.over_time, _PLOT_HEIGHT, over_time_caption(result))
    blocks: list[Block] = [
        Text(drift_sentence(result)),
        Plots([plot]),
        _table(period_rows(result), (40, 12, 16, 32)),
    ]
    return Section("Calibration over time", blocks * bool(result.over_time))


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
    return Section(
        f"Telling {'causes' if setup.repairs else 'diagnoses'} apart",
        [Text(sentence) for sentence in sentences],
    )


def _limits(setup: Setup, result: Validated | None) -> Section:
    remarks, limits = (figures.all_remarks(result), words.limits(result)) if result else ([], [])
    blocks = [Text(sentence, "bullet") for sentence in (*limits, *caveats(setup))]
    # A folder's remarks say how its cases may be biased, so many rows that are left out must not hide them.
    on_table = result.on_table if result else ()
    remarks.sort(key=lambda remark: remark not in on_table)
    if len(remarks) > _MOST_REMARKS:
        remarks[_MOST_REMARKS:] = [f"The validation lists {counted(len(remarks), 'remark')} in all."]
    return Section("Limits", blocks + [Text(" ".join(remarks), "caption")] * bool(remarks))


def _table(content: figures.Rows, widths: Sequence[float]) -> TableBlock:
    headings, rows = content
    return TableBlock(
        [TableColumn(h, w, right=i > 0) for i, (h, w) in enumerate(zip(headings, widths, strict=True))], rows
    )
