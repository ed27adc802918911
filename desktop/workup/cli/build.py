"""`workup build`."""

from argparse import ArgumentParser
from functools import partial

from workup.api.build import build
from workup.building.recipe import Kind, Recipe, Structure
from workup.cli.arguments import add_count, add_number, add_table
from workup.cli.output import print_progress

SUMMARY = "Make a setup from a table of test accuracies, hypotheses or past cases."


def add_arguments(parser: ArgumentParser) -> None:
    add_table(parser)
    add = parser.add_argument
    add("--output", required=True, metavar="SETUP", help="ending in .toml; the network is written beside it")
    add("--kind", choices=[kind.value for kind in Kind], help="default: guessed from the headings")
    add("--target", metavar="COLUMN", help="the column of diagnoses or classes")
    add(
        "--present",
        metavar="A,B",
        action="append",
        help="group these diagnoses as present, the rest as absent",
    )
    add("--condition", metavar="NAME", default="", help="a name for what is diagnosed")
    add(
        "--prevalence",
        metavar="P",
        action="append",
        help="0.1, 10%% or '23%% (20-26)'; NAME=P for one diagnosis of several",
    )
    add(
        "--miss", type=float, metavar="COST", help="what a missed case costs, in the unit of the tests' costs"
    )
    add("--false-alarm", type=float, metavar="COST", help="with --miss, this sets the threshold")
    add("--leave-out", metavar="A,B", action="append", help="columns that are no tests")
    add_count(parser)
    add(
        "--structure",
        choices=[one.value for one in Structure],
        help="auto chooses by validation; naive Bayes is the default; tan is tree-augmented",
    )
    add_number(parser, "--bins", "ranges for each measurement (default 4; with auto, at most 10)")
    add_number(parser, "--folds", f"for the cross-validation (default {Recipe.folds})")
    add_number(parser, "--seed", "for the folds and for auto (default 0)")
    add("--title", default="", help="default: the condition, or the table's name")
    add("--population", default="", metavar="TEXT", help="whom the model is meant for")
    add(
        "--like",
        metavar="SETUP",
        help="refit this learned model, keeping its choices, costs, rule and labels",
    )
    add("--add", metavar="A,B", action="append", help="with --like: new columns that become tests")
    add("--costs", metavar="TABLE", help="columns: test, cost, and any of shares, shared cost, harm, takes")


run = partial(build, progress=print_progress)
