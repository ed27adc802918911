"""`workup simulate`."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from workup.advice.criteria import RANKINGS
from workup.advice.simulation.compare import DEFAULT_CASES, comparison
from workup.advice.simulation.results import RANDOM, Comparison
from workup.building.past_subjects import past_subjects
from workup.cli.arguments import add_case, case_from
from workup.cli.output import print_json, print_table
from workup.formats.tables import read_table
from workup.wording.comparison import HEADINGS, basis_sentence, policy_row

SUMMARY = "Compare criteria on the same cases: what they cost, and how often they are right."


def add_arguments(parser: ArgumentParser) -> None:
    add_case(parser)
    parser.add_argument(
        "--criterion",
        action="extend",
        nargs="+",
        required=True,
        metavar="NAME",
        help=f"any of {', '.join([*RANKINGS, RANDOM])}; may be repeated",
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--cases",
        type=int,
        metavar="N",
        help=f"draw N cases (default: exact if possible, else {DEFAULT_CASES})",
    )
    source.add_argument("--table", metavar="TABLE", help="use these past cases instead")
    parser.add_argument("--seed", type=int, metavar="N", help="for all that is drawn (default 0)")


def run(options: Namespace) -> None:
    case = case_from(options)
    case = case if options.seed is None else replace(case, seed=options.seed)
    cases = options.cases
    if options.table:
        cases, remarks = past_subjects(case, read_table(options.table))
        for remark in remarks:
            print(f"workup: note: {remark}", file=sys.stderr)
    for step in comparison(case, options.criterion, cases):
        if isinstance(step, Comparison):
            result = step
        if sys.stderr.isatty():
            print("     " if isinstance(step, Comparison) else f"{step:4.0%}", end="\r", file=sys.stderr)
    if options.json:
        print_json(result.to_dict())
        return
    print_table(
        HEADINGS, [policy_row(name, own) for name, own in result.policies.items()], range(1, len(HEADINGS))
    )
    print(basis_sentence(result, case, past=bool(options.table)))
