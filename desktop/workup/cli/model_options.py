"""The options of the subcommands that make or change a model."""

from argparse import ArgumentParser

from workup.cli.arguments import (
    add_code,
    add_count,
    add_network,
    add_number,
    add_output,
    add_repeated,
    add_setup,
    add_table,
)
from workup.learning.recipe import Recipe, Structure, TableKind
from workup.tables.patients import NO_GROUP


def add_group(parser: ArgumentParser) -> None:
    text = f"which rows are of one patient (default: an identifier that repeats); {NO_GROUP} for no column"
    parser.add_argument("--group", metavar="COLUMN", help=text)


def build(parser: ArgumentParser) -> None:
    add_table(parser)
    add_code(parser)
    add = parser.add_argument
    add("--output", required=True, metavar="SETUP", help="ending in .toml; the network is written beside it")
    add("--kind", choices=[kind.value for kind in TableKind], help="default: guessed from the table")
    add("--target", metavar="COLUMN", help="the column of diagnoses, or without --action of classes")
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
    add("--wrong", type=float, metavar="COST", help="what a wrong diagnosis or action costs")
    add(
        "--mistake",
        metavar="'A as B=COST'",
        action="append",
        help="what it costs to decide on B where A is right; A=COST for any decision but A",
    )
    add("--prior", metavar="COLUMN", help="the column of priors or failure rates; none for equal priors")
    add("--action", metavar="COLUMN", help="each diagnosis's action or replaceable unit; none for no column")
    add("--urgency", metavar="A,B", action="append", help="the actions, most urgent first")
    add(
        "--floor",
        metavar="P",
        help="how often a result that the table calls certain is wrong, as 0.02 or 2%% "
        "(default: 0.001 for knowledge, 0 for hypotheses)",
    )
    add(
        "--repair",
        metavar="COLUMN",
        help="each fault's repair (default: by its heading); none for no repairs",
    )
    add(
        "--give-up",
        metavar="COST",
        help="with repairs, what the last resort costs (default: 10 times the dearest repair, and at least "
        "twice all together)",
    )
    add("--last-resort", metavar="TEXT", help="what to do on giving up, as in 'Call the supplier'")
    add("--leave-out", metavar="A,B", action="append", help="columns that are no tests")
    add_count(parser)
    add_group(parser)
    add(
        "--structure",
        choices=[one.value for one in Structure],
        help="auto (the default) chooses by validation; naive is naive Bayes; tan is tree-augmented",
    )
    add_number(parser, "--bins", "ranges for each measurement (default: at most 10; with naive or tan, 4)")
    add_number(parser, "--folds", f"for the cross-validation (default {Recipe.folds}); 0 skips it")
    add_number(parser, "--seed", "for the folds and for auto (default 0)")
    add("--title", default="", help="default: the condition, or the table's name")
    add("--population", default="", metavar="TEXT", help="whom the model is meant for")
    add(
        "--like",
        metavar="SETUP",
        help="refit this learned model, keeping its choices, costs, rule and labels",
    )
    add(
        "--add",
        metavar="A,B",
        action="append",
        help="make tests of columns that look like identifiers or, with --like, are new",
    )
    add("--costs", metavar="TABLE", help="columns: test, cost, and any of shares, shared cost, harm, takes")


def edit(parser: ArgumentParser) -> None:
    parser.add_argument("case", metavar="SETUP", help="a setup file, a case file or example:NAME")
    parser.add_argument(
        "--set", action="append", nargs=2, default=[], metavar=("ENTRY", "P"), help='as in "T=+ | D=yes" 0.9'
    )
    parser.add_argument("--title", metavar="TEXT")
    parser.add_argument("--version", metavar="TEXT", help="as cases and reports cite it, such as 2")
    parser.add_argument(
        "--issued", action="store_true", help="it then opens in Guided, and only a copy can be edited"
    )
    parser.add_argument("--prevalence", metavar="P", help="0.1, 10%%, '23%% (20-26)' or 46/200")
    add_repeated(parser, "--cost", "TEST=COST", "may be repeated")
    add_repeated(parser, "--rename", "OLD=NEW", "after every other edit")
    add_repeated(parser, "--stop", "KEY=VALUE", "a key of [stop], such as give_up=300 or cost_per_hour=60")
    parser.add_argument(
        "--repairs",
        metavar="TABLE",
        help="repairs by causes, with each chance of a fix and a column of costs",
    )
    add_output(parser, ".toml")


def examples(parser: ArgumentParser) -> None:
    parser.add_argument("search", nargs="*", metavar="WORD", help="such as: leg swelling")
    add_repeated(
        parser, "--add", "PATH", "list this setup as your own, or this folder as shared, from now on"
    )
    add_repeated(parser, "--remove", "PATH", "take it off the list again")


def export(parser: ArgumentParser) -> None:
    add_network(parser)
    add_output(parser, ".xdsl, .net, .bif, .xml, or .bifxml for pyAgrum")


def update(parser: ArgumentParser) -> None:
    add_setup(parser)
    add_table(parser)
    add_code(parser)
    add_count(parser)
    add_group(parser)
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


def compare(parser: ArgumentParser) -> None:
    for name, shown in (("first", "A"), ("second", "B")):
        parser.add_argument(name, metavar=shown, help="a saved case, a setup file, or example:NAME")
    parser.add_argument(
        "--cases", metavar="TABLE", help="count the decisions that change in this table, or folder of cases"
    )
    parser.add_argument("--sheet", metavar="NAME", help="of a workbook (default: the first with data)")
    add_code(parser)
