"""`workup simulate`."""

from argparse import ArgumentParser
from functools import partial

from workup.advice.criteria import RANKINGS
from workup.advice.simulation.compare import DEFAULT_CASES
from workup.advice.simulation.results import RANDOM
from workup.api.simulate import simulate
from workup.cli.arguments import add_case, add_count, add_number
from workup.cli.output import print_progress

SUMMARY = "Compare criteria and pathways on the same cases: what they cost, and what they miss."


def add_arguments(parser: ArgumentParser) -> None:
    add_case(parser)
    add = partial(parser.add_argument, action="extend", nargs="+", default=[])
    add("--criterion", metavar="NAME", help=f"any of {', '.join([*RANKINGS, RANDOM])}; may be repeated")
    add("--pathway", metavar="FILE", help="a pathway file, named by its stem; may be repeated")
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--cases",
        type=int,
        metavar="N",
        help=f"draw N cases (default: exact if possible, else {DEFAULT_CASES})",
    )
    source.add_argument("--table", metavar="TABLE", help="use these past cases instead")
    add_count(parser)
    add_number(parser, "--seed", "for all that is drawn (default 0)")


run = partial(simulate, progress=print_progress)
