"""The subcommands. Each passes its options, as keywords, to the Python function of its name."""

import io
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import workup
from workup.api.batch import BatchResult
from workup.api.results import PrintedTable, Result
from workup.cli import case_options, evaluation_options, model_options
from workup.cli.arguments import add_case


def _print_summary(result: Result) -> None:
    for block in result.summary(flags=True):
        if isinstance(block, PrintedTable):
            _print_table(block)
        else:
            print(block)


def _print_batch(result: BatchResult) -> None:
    """Standard output may be the CSV itself, so the notes go to standard error."""
    for note in (*result.remarks, *result.problems):
        print(f"workup: {note}", file=sys.stderr)
    if result.output:
        _print_summary(result)
        return
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # a file must not lose what the console could not show
    sys.stdout.write(result.to_csv())


def _print_progress(share: float) -> None:
    if sys.stderr.isatty():
        print(f"{share:4.0%}" if share < 1 else "    ", end="\r", file=sys.stderr)


def _print_table(text: PrintedTable) -> None:
    # Imported late: programs that ask for JSON need not wait for it.
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(text.headings):
        table.add_column(heading, justify="right" if column in text.numeric else "left", overflow="fold")
    for row in text.rows:
        table.add_row(*row)
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    console.print(table)


class Command(NamedTuple):
    summary: str
    add_options: Callable[[ArgumentParser], None]
    run: Callable[..., Any]
    show: Callable[[Any], None] = _print_summary


COMMANDS = {
    "advise": Command(
        "The decision, whether more tests could change it, and the best next tests.",
        case_options.advise,
        workup.assess,
    ),
    "batch": Command(
        "The decision, its SDP and the next test for every row of a table, as CSV.",
        evaluation_options.batch,
        partial(workup.batch, progress=_print_progress),
        _print_batch,
    ),
    "build": Command(
        "Make a setup from a table of test accuracies, diagnoses by findings, hypotheses or past cases.",
        model_options.build,
        partial(workup.build, progress=_print_progress),
    ),
    "cases": Command(
        "List the case files of a folder, with the advice that each was saved with.",
        case_options.cases,
        workup.cases,
    ),
    "compare": Command(
        "What differs between two cases or two models, and the advice of each.",
        model_options.compare,
        partial(workup.compare, progress=_print_progress),
    ),
    "edit": Command(
        "Save a copy of a model with another prevalence, costs, probabilities or names.",
        model_options.edit,
        workup.edit,
    ),
    "examples": Command(
        "List or search the library: your models, shared folders and the bundled models.",
        model_options.examples,
        workup.examples,
    ),
    "export": Command(
        "Write a network for GeNIe (.xdsl), Hugin or SamIam (.net), pyAgrum (.bifxml), or as BIF.",
        model_options.export,
        workup.export,
    ),
    "marginals": Command("The posterior of a network's variables.", case_options.marginals, workup.marginals),
    "panel": Command(
        "Tests ordered together: what they are worth, or the best panel for a budget or a level.",
        case_options.panel,
        workup.panel,
    ),
    "pathway": Command(
        "Write the whole plan as a pathway file, or draw it as PDF, SVG or HTML.",
        case_options.pathway,
        workup.pathway,
    ),
    "report": Command(
        "Write a case's report as PDF, HTML, CSV, JSON or a short note.", case_options.report, workup.report
    ),
    "sensitivity": Command(
        "How far each figure of the model can move before the decision changes.", add_case, workup.sensitivity
    ),
    "share": Command(
        "Write a guide: one offline web page that asks the model's questions on a phone.",
        case_options.share,
        partial(workup.share, progress=_print_progress),
    ),
    "simulate": Command(
        "Compare criteria and pathways on the same cases: what they cost, and what they miss.",
        case_options.simulate,
        partial(workup.simulate, progress=_print_progress),
    ),
    "update": Command(
        "Update a model's tables from new cases, weighed against its sample sizes.",
        model_options.update,
        partial(workup.update, progress=_print_progress),
    ),
    "validate": Command(
        "Follow the advice on past cases until it stops, and score it against their diagnoses.",
        evaluation_options.validate,
        partial(workup.validate, progress=_print_progress),
    ),
}
