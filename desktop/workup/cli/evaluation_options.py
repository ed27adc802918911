"""The options of the subcommands that try a model on a table."""

from argparse import ArgumentParser

from workup.advice.criteria import RANKINGS
from workup.cli.arguments import (
    add_code,
    add_count,
    add_number,
    add_own_mix,
    add_paper,
    add_setup,
    add_table,
)
from workup.cli.model_options import add_group
from workup.learning.recipe import Structure


def add_past_cases(parser: ArgumentParser) -> None:
    """How `validate` and `simulate` read a table of past cases."""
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
    add_group(parser)
    add_own_mix(parser)


def batch(parser: ArgumentParser) -> None:
    add_setup(parser)
    add_table(parser)
    add_code(parser)
    parser.add_argument("--output", metavar="CSV", help="default: standard output")
    parser.add_argument("--criterion", choices=list(RANKINGS), help="what picks the next test")
    parser.add_argument("--uncertainty", action="store_true", help="add the range from the sample sizes")
    add_number(parser, "--row", "only this row, as the Row column numbers it")
    parser.add_argument("--save", metavar="FILE", help="save that row as a case, ending in .workup")


def validate(parser: ArgumentParser) -> None:
    add_setup(parser)
    add_table(parser)
    add_code(parser)
    add_past_cases(parser)
    parser.add_argument("--by", metavar="COLUMN", help="also score each subgroup, such as sex or site")
    add_number(
        parser,
        "--folds",
        "refit the model without each of N folds in turn (default: if it has seen the rows)",
    )
    parser.add_argument(
        "--since",
        metavar="DATE",
        help="score the rows from this day on (2024-01-01), refitting to the earlier ones",
    )
    parser.add_argument(
        "--date",
        metavar="COLUMN",
        help="for --since and calibration over time (default: Date, or the only column of dates)",
    )
    parser.add_argument(
        "--structure",
        choices=[one.value for one in Structure],
        help="for refitting (default: the model's own)",
    )
    parser.add_argument("--criterion", choices=list(RANKINGS), help="what picks the next test")
    add_number(parser, "--futures", "sample size for an SDP, where one is needed")
    add_number(parser, "--seed", "for the folds and the samples (default 0)")
    parser.add_argument("--paths", metavar="FILE", help="save each row's path as .csv or .xlsx")
    parser.add_argument("--output", metavar="FILE", help="write the model report as .pdf or .html")
    add_paper(parser)
    parser.add_argument(
        "--keep", action="store_true", help="save a summary and the conflicts in SETUP, for reports to cite"
    )
    add_number(parser, "--row", "the row to save as a case")
    parser.add_argument("--save", metavar="CASE", help="save --row as it stood at the stop")
