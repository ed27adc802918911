"""`workup pathway`."""

from argparse import ArgumentParser

from workup.api.pathway import pathway
from workup.cli.arguments import add_case, add_number, add_output

SUMMARY = "Write the whole plan as a pathway file, or draw it as PDF, SVG or HTML."


def add_arguments(parser: ArgumentParser) -> None:
    add_case(parser)
    add_output(parser, ".json, .pdf, .svg or .html")
    parser.add_argument("--pathway", metavar="FILE", help="a saved pathway, in place of the plan")
    add_number(parser, "--seed", "for a plan that is sampled (default 0)")


run = pathway
