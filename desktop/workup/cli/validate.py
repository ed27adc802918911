"""`workup validate`."""

from argparse import ArgumentParser
from functools import partial

from workup.advice.criteria import RANKINGS
from workup.api.validate import validate
from workup.building.recipe import Structure
from workup.cli.arguments import add_count, add_number, add_setup, add_table
from workup.cli.output import print_progress

SUMMARY = "Follow the advice on past cases until it stops, and score it against their diagnoses."


def add_arguments(parser: ArgumentParser) -> None:
    add_setup(parser)
    add_table(parser)
    parser.add_argument(
        "--target", metavar="COLUMN", help="the true diagnoses (default: named like the target)"
    )
    parser.add_argument(
        "--present",
        action="append",
        metavar="A,B",
        help="count these diagnoses as present, the rest as absent (default: as the model was built)",
    )
    add_count(parser)
    add_number(parser, "--folds", "refit the model without each of N folds in turn")
    parser.add_argument(
        "--structure", choices=[one.value for one in Structure], help="for --folds (default: the model's own)"
    )
    parser.add_argument("--criterion", choices=list(RANKINGS), help="what picks the next test")
    add_number(parser, "--futures", "sample size for an SDP, where one is needed")
    add_number(parser, "--seed", "for the folds and the samples (default 0)")
    parser.add_argument("--paths", metavar="FILE", help="save each row's path as .csv or .xlsx")
    parser.add_argument("--output", metavar="FILE", help="write the model report as .pdf or .html")
    parser.add_argument("--keep", action="store_true", help="save a summary in SETUP, for reports to cite")
    add_number(parser, "--row", "the row to save as a case")
    parser.add_argument("--save", metavar="CASE", help="save --row as it stood at the stop")


run = partial(validate, progress=print_progress)
