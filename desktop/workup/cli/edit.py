"""`workup edit`."""

from argparse import ArgumentParser

from workup.api.edit import edit
from workup.cli.arguments import add_output, add_repeated

SUMMARY = "Change a model's probabilities or names, and save it."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("case", metavar="SETUP", help="a setup file, a case file or example:NAME")
    parser.add_argument(
        "--set", action="append", nargs=2, default=[], metavar=("ENTRY", "P"), help='as in "T=+ | D=yes" 0.9'
    )
    add_repeated(parser, "--rename", "OLD=NEW", "after every --set")
    add_output(parser, ".toml")


run = edit
