"""`workup batch`."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from workup.advice.criteria import RANKINGS
from workup.cli.build import add_table
from workup.cli.output import print_json
from workup.formats.opening import open_case
from workup.formats.tables import InvalidTable, read_table
from workup.wording.numbers import counted

SUMMARY = "The decision, its SDP and the next test for every row of a table, as CSV."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("setup", metavar="SETUP", help="a setup file, or example:NAME")
    add_table(parser)
    parser.add_argument("--output", metavar="CSV", help="default: standard output")
    parser.add_argument("--criterion", choices=list(RANKINGS), help="what picks the next test")


def run(options: Namespace) -> None:
    # Imported late: the other commands need not wait for it.
    from workup.reports.batch import Batch, RowAdvice

    batch = Batch(open_case(options.setup).setup, read_table(options.table, options.sheet), options.criterion)
    if options.output:
        batch.check_destination(Path(options.output))
    advice: Iterable[RowAdvice] = batch.advice()
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        advice = track(
            advice, "Assessing", len(batch.table.rows), console=Console(stderr=True), transient=True
        )
    results = list(advice)
    problems = [f"Row {one.row.number}: {one.problem}" for one in results if one.problem]
    if len(problems) == len(results):
        raise InvalidTable(f"{options.table}: No row could be assessed. {problems[0]}")
    if options.output:
        batch.save(results, Path(options.output))
    if options.json:
        rows = [asdict(one) | {"row": one.row.number} for one in results]
        print_json({"output": options.output, "remarks": batch.remarks, "rows": rows})
        return
    for note in (*batch.remarks, *problems):
        print(f"workup: {note}", file=sys.stderr)
    if options.output:
        print(f"Wrote {options.output}: {counted(len(results), 'row')}, {len(problems):,} with a problem.")
    else:
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")  # a file must not lose what the console could not show
        sys.stdout.write(batch.csv(results))
