"""Arguments that several subcommands share. Each is named like the keyword that it is passed as."""

from argparse import ArgumentParser
from functools import partial

from workup.reports.paper import DEFAULT_PAPER, PAPERS
from workup.tables.counts import NO_COUNT


def add_repeated(parser: ArgumentParser, flag: str, metavar: str, text: str) -> None:
    parser.add_argument(flag, action="append", default=[], metavar=metavar, help=text)


def add_findings(parser: ArgumentParser) -> None:
    add = partial(add_repeated, parser)
    add("--observe", "VAR=STATE", "a result or a measured value, by names or labels; may be repeated")
    add("--findings", "TEXT", 'several at once: "female, age 54, no jaundice"')
    add("--meant", "VAR", "enter its finding though it is doubted; may be repeated")
    add(
        "--likelihood",
        "VAR=0.8,0.2",
        "an uncertain finding: the chance of what was seen under each state; may be repeated",
    )


def add_case(parser: ArgumentParser) -> None:
    parser.add_argument("case", metavar="FILE", help="a setup file, a saved case, or example:NAME")
    add_findings(parser)
    parser.add_argument("--over", metavar="A,B", help="narrow the remaining tests to these")
    add_repeated(
        parser,
        "--adjust",
        "KEY=VALUE",
        "for this case only: pretest=30%%, thresholds=2%%,85%%, cost.TEST=500, harm.TEST=50, "
        "cost_per_hour=60, give_up=300, ordered.TEST or unavailable.TEST=REASON; the value `model` "
        "resets one; may be repeated",
    )


def add_setup(parser: ArgumentParser) -> None:
    parser.add_argument("setup", metavar="SETUP", help="a setup file, or example:NAME")


def add_output(parser: ArgumentParser, endings: str) -> None:
    parser.add_argument("--output", required=True, metavar="FILE", help=f"ending in {endings}")


def add_paper(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--paper", type=str.lower, choices=list(PAPERS), default=DEFAULT_PAPER, help="(default %(default)s)"
    )


def add_number(parser: ArgumentParser, flag: str, text: str) -> None:
    parser.add_argument(flag, type=int, metavar="N", help=text)


def add_network(parser: ArgumentParser) -> None:
    parser.add_argument("network", metavar="NETWORK", help="a network file, pgmpy:NAME, or a setup")


def add_table(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help="a CSV, TSV or XLSX file, or a folder of cases")
    parser.add_argument("--sheet", metavar="NAME", help="of a workbook (default: the first with data)")


def add_code(parser: ArgumentParser) -> None:
    add_repeated(
        parser,
        "--code",
        "COLUMN:CELL=MEANING",
        "what cells mean: Fever:1=yes,2=no or CRP:-99=missing; * is every column; may be repeated",
    )


def add_count(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--count", metavar="COLUMN", help=f"how many cases each row stands for; {NO_COUNT} for one each"
    )


def add_own_mix(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--own-mix", action="store_true", help="do not weight the table to the model's prevalence"
    )
