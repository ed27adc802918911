"""`workup report`."""

from argparse import ArgumentParser

from workup.api.report import report
from workup.cli.arguments import add_case, add_output
from workup.reports.paper import DEFAULT_PAPER, PAPERS

SUMMARY = "Write a case's report as PDF, HTML, CSV, JSON or a short note."


def add_arguments(parser: ArgumentParser) -> None:
    add_case(parser)
    add_output(parser, ".pdf, .html, .csv, .json or .txt")
    parser.add_argument("--author", metavar="NAME", help="in place of the case's own")
    parser.add_argument("--paper", type=str.lower, choices=list(PAPERS), default=DEFAULT_PAPER)


run = report
