"""`workup panel`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from workup.advice.panels.questions import Panels, reaches
from workup.advice.verdict import decide
from workup.cli.arguments import add_case, case_from, names_in
from workup.cli.output import print_json, print_table
from workup.model.errors import WorkupError
from workup.wording import panels as wording
from workup.wording.numbers import amount, level, with_interval

SUMMARY = "Tests ordered together: what they are worth, or the best panel for a budget or a level."


def add_arguments(parser: ArgumentParser) -> None:
    add_case(parser)
    asked = parser.add_mutually_exclusive_group(required=True)
    asked.add_argument("--tests", metavar="A,B", help="this panel's figures, and which tests can be dropped")
    asked.add_argument("--budget", type=float, metavar="COST", help="the highest expected SDP for this cost")
    asked.add_argument(
        "--reach", type=float, metavar="ESDP", help="the cheapest panel with this expected SDP, such as 0.95"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="for the sample (default 0)")


def run(options: Namespace) -> None:
    case = case_from(options)
    panels = Panels(decide(case if options.seed is None else replace(case, seed=options.seed)))
    more: dict[str, Any] = {}
    if options.tests is not None:
        panel = panels.of(names_in(options.tests, case.setup.network))
        trimming = panels.trimming(panel)
        more = {"droppable": list(trimming.droppable), "cheapest_subset": trimming.cheapest.to_dict()}
        remark = wording.trimming_sentence(case, panel, trimming)
    elif options.budget is not None:
        panel = panels.within(options.budget)
        remark = wording.budget_sentence(case, panel, options.budget)
    else:
        panel = panels.reaching(options.reach)
        if not reaches(panel, options.reach) and panel.esdp.high < options.reach:
            highest = with_interval(panel.esdp, [options.reach])
            none = "The search found no panel that reaches" if panel.searched else "No panel reaches"
            raise WorkupError(f"{none} {level(options.reach)}. The highest expected SDP is {highest}.")
        more = {"reached": reaches(panel, options.reach)}
        remark = wording.reach_sentence(panel, options.reach)
    if options.json:
        print_json(panel.to_dict() | more)
        return
    print(f"{case.setup.title}\n\n{wording.heading(case, panel)}".lstrip())
    sentence = "".join(wording.standing_sentence(case, panel, panels.sdp))
    for line in filter(None, [sentence, f"{wording.figures_caption(case, panel)}.", remark]):
        print(f"  {line}")
    if panel.tests:
        print()
        rows = [[case.setup.network[test].label, test, amount(case.cost(test))] for test in panel.tests]
        print_table(["Test", "--tests", "Cost alone"], rows, numeric=[2])
