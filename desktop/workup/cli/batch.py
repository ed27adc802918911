"""`workup batch`."""

import io
import sys
from argparse import ArgumentParser
from functools import partial

from workup.advice.criteria import RANKINGS
from workup.api.batch import BatchResult, batch
from workup.cli.arguments import add_number, add_setup, add_table
from workup.cli.output import print_progress, print_summary

SUMMARY = "The decision, its SDP and the next test for every row of a table, as CSV."


def add_arguments(parser: ArgumentParser) -> None:
    add_setup(parser)
    add_table(parser)
    parser.add_argument("--output", metavar="CSV", help="default: standard output")
    parser.add_argument("--criterion", choices=list(RANKINGS), help="what picks the next test")
    parser.add_argument("--uncertainty", action="store_true", help="add the range from the sample sizes")
    add_number(parser, "--row", "only this row, as the Row column numbers it")
    parser.add_argument("--save", metavar="FILE", help="save that row as a case, ending in .workup")


run = partial(batch, progress=print_progress)


def show(result: BatchResult) -> None:
    """Standard output may be the CSV itself, so the notes go to standard error."""
    for note in (*result.remarks, *result.problems):
        print(f"workup: {note}", file=sys.stderr)
    if result.output:
        print_summary(result)
        return
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # a file must not lose what the console could not show
    sys.stdout.write(result.to_csv())
