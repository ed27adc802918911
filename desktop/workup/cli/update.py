"""`workup update`."""

from argparse import ArgumentParser
from functools import partial

from workup.api.update import update
from workup.cli.arguments import add_count, add_setup, add_table
from workup.cli.output import print_progress

SUMMARY = "Update a model's tables from new cases, weighed against its sample sizes."


def add_arguments(parser: ArgumentParser) -> None:
    add_setup(parser)
    add_table(parser)
    add_count(parser)
    parser.add_argument(
        "--weight",
        type=float,
        metavar="N",
        help="how many cases each row of a table without a sample size is worth; inf leaves those tables",
    )
    parser.add_argument(
        "--leave", action="append", metavar="A,B", help="leave these variables' tables as they are"
    )
    parser.add_argument("--output", metavar="SETUP", help="the updated setup; its network goes beside it")


run = partial(update, progress=print_progress)
