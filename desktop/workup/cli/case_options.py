"""The options of the subcommands that work on a case."""

from argparse import ArgumentParser
from functools import partial

from workup.advice.criteria import DEFAULT_CRITERION, PLAN, RANKINGS
from workup.casework.case import DEFAULT_FUTURES
from workup.cli.arguments import (
    add_case,
    add_code,
    add_findings,
    add_network,
    add_number,
    add_output,
    add_paper,
    add_repeated,
)
from workup.cli.evaluation_options import add_past_cases
from workup.evaluation.runner import RANDOM
from workup.evaluation.simulation.compare import DEFAULT_CASES
from workup.formats.case_file import CASE_EXTENSION
from workup.reports.paper import POSTER_PAPERS
from workup.wording.case_list import SORT_KEYS


def advise(parser: ArgumentParser) -> None:
    add_case(parser)
    add_repeated(
        parser,
        "--later",
        "VAR=STATE",
        "a result that follows an earlier one, which --observe would correct; may be repeated",
    )
    parser.add_argument(
        "--criterion",
        metavar="NAME",
        help=f"rank by one of {', '.join(RANKINGS)} "
        f"(default {PLAN} under the stop rule value, and otherwise {DEFAULT_CRITERION}, "
        "or infogain with many diagnoses)",
    )
    add_number(parser, "--futures", f"sample size, where one is needed (default {DEFAULT_FUTURES})")
    add_number(parser, "--seed", "for the sample (default 0)")
    parser.add_argument(
        "--partial", action="store_true", help="if the network is too wide for the SDP, give the rest"
    )
    parser.add_argument(
        "--explain", action="store_true", help="add the reasons, and what separates the first two diagnoses"
    )
    parser.add_argument(
        "--outcome",
        action="append",
        metavar="WHAT",
        help='the confirmed diagnosis or fault, "something else", the repair that fixed it or "last resort"; '
        "may be repeated; --outcome= removes it",
    )
    parser.add_argument("--outcome-date", metavar="DATE", help="when it became known (default today)")
    parser.add_argument(
        "--save", metavar="CASE", help=f"save the case, with its model, as a {CASE_EXTENSION} file"
    )


def cases(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER")
    parser.add_argument("--sort", choices=SORT_KEYS, default="changed", help="default: the latest first")
    parser.add_argument("--search", metavar="WORDS", default="", help="keep the cases that hold these words")
    parser.add_argument("--without-outcome", action="store_true", help="keep the cases that lack an outcome")
    parser.add_argument("--output", metavar="FILE", help="write their findings and outcomes as .csv or .xlsx")
    parser.add_argument("--names", action="store_true", help="add names, file names and notes to that table")


def marginals(parser: ArgumentParser) -> None:
    add_network(parser)
    parser.add_argument("--variables", metavar="A,B", help="only these (default all)")
    add_findings(parser)


def panel(parser: ArgumentParser) -> None:
    add_case(parser)
    asked = parser.add_mutually_exclusive_group(required=True)
    asked.add_argument("--tests", metavar="A,B", help="this panel's figures, and which tests can be dropped")
    asked.add_argument("--budget", type=float, metavar="COST", help="the highest expected SDP for this cost")
    asked.add_argument(
        "--reach", type=float, metavar="ESDP", help="the cheapest panel with this expected SDP, such as 0.95"
    )
    add_number(parser, "--seed", "for the sample (default 0)")


def pathway(parser: ArgumentParser) -> None:
    add_case(parser)
    add_output(parser, ".json, .pdf, .svg or .html")
    parser.add_argument(
        "--pathway", metavar="FILE", help='a saved pathway or "guideline", in place of the plan'
    )
    parser.add_argument(
        "--paper",
        type=str.lower,
        choices=list(POSTER_PAPERS),
        help="of a drawing (default: the smallest from a4 to a1 that holds it)",
    )
    add_number(parser, "--seed", "for a plan that is sampled (default 0)")


def share(parser: ArgumentParser) -> None:
    add_case(parser)
    add_output(parser, ".html")


def report(parser: ArgumentParser) -> None:
    add_case(parser)
    add_output(parser, ".pdf, .html, .csv, .json or .txt")
    parser.add_argument("--author", metavar="NAME", help="in place of the case's own")
    add_paper(parser)
    parser.add_argument(
        "--for-patient", action="store_true", help="a one-page sheet in plain words, as .pdf or .html"
    )
    parser.add_argument("--of-model", action="store_true", help="the model's own report, as .pdf or .html")


def simulate(parser: ArgumentParser) -> None:
    add_case(parser)
    add = partial(parser.add_argument, action="extend", nargs="+", default=[])
    add("--criterion", metavar="NAME", help=f"any of {', '.join([*RANKINGS, RANDOM])}; may be repeated")
    add(
        "--pathway", metavar="FILE", help='a pathway file, named by its stem, or "guideline"; may be repeated'
    )
    parser.add_argument("--output", metavar="FILE", help="also write it as .pdf, .html or .csv")
    add_paper(parser)
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--cases",
        type=int,
        metavar="N",
        help=f"draw N cases (default: exact if possible, else {DEFAULT_CASES})",
    )
    source.add_argument("--table", metavar="TABLE", help="use these past cases instead: a table or a folder")
    parser.add_argument("--sheet", metavar="NAME", help="of the table, if it is a workbook")
    add_code(parser)
    add_past_cases(parser)
    add_number(parser, "--seed", "for all that is drawn (default 0)")
