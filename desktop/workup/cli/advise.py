"""`workup advise`."""

from argparse import ArgumentParser

from workup.advice.criteria import DEFAULT_CRITERION, RANKINGS
from workup.api.assess import assess
from workup.cases.case import DEFAULT_FUTURES
from workup.cli.arguments import add_case, add_number
from workup.formats.case_file import CASE_EXTENSION

SUMMARY = "The decision, whether more tests could change it, and the best next tests."


def add_arguments(parser: ArgumentParser) -> None:
    add_case(parser)
    parser.add_argument(
        "--criterion",
        metavar="NAME",
        help=f"rank by one of {', '.join(RANKINGS)} (default {DEFAULT_CRITERION})",
    )
    add_number(parser, "--futures", f"sample size, where one is needed (default {DEFAULT_FUTURES})")
    add_number(parser, "--seed", "for the sample (default 0)")
    parser.add_argument(
        "--partial", action="store_true", help="if the network is too wide for the SDP, give the rest"
    )
    parser.add_argument(
        "--save", metavar="CASE", help=f"save the case, with its model, as a {CASE_EXTENSION} file"
    )


run = assess
