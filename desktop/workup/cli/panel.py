"""`workup panel`."""

from argparse import ArgumentParser

from workup.api.panel import panel
from workup.cli.arguments import add_case, add_number

SUMMARY = "Tests ordered together: what they are worth, or the best panel for a budget or a level."


def add_arguments(parser: ArgumentParser) -> None:
    add_case(parser)
    asked = parser.add_mutually_exclusive_group(required=True)
    asked.add_argument("--tests", metavar="A,B", help="this panel's figures, and which tests can be dropped")
    asked.add_argument("--budget", type=float, metavar="COST", help="the highest expected SDP for this cost")
    asked.add_argument(
        "--reach", type=float, metavar="ESDP", help="the cheapest panel with this expected SDP, such as 0.95"
    )
    add_number(parser, "--seed", "for the sample (default 0)")


run = panel
