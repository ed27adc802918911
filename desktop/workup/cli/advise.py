"""`workup advise`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from workup.advice.assessment import Assessment, assess
from workup.advice.criteria import DEFAULT_CRITERION, PLAN, RANKINGS
from workup.advice.ranking import ScoredTest
from workup.cases.case import DEFAULT_FUTURES
from workup.cli.arguments import add_case, case_from
from workup.cli.output import print_json, print_table
from workup.formats.case_file import CASE_EXTENSION, write_case
from workup.model.errors import WorkupError
from workup.wording import advice
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import amount, counted, estimated_percent, percent, score
from workup.wording.plan import COST_HEADING, plan_lines, plan_sentence, planned_cost, ranking_sentence

SUMMARY = "The decision, whether more tests could change it, and the best next tests."
_TESTS_SHOWN = 10


def add_arguments(parser: ArgumentParser) -> None:
    add_case(parser)
    parser.add_argument(
        "--criterion",
        metavar="NAME",
        help=f"rank by one of {', '.join(RANKINGS)} (default {DEFAULT_CRITERION})",
    )
    parser.add_argument(
        "--futures",
        type=int,
        metavar="N",
        help=f"sample size, where one is needed (default {DEFAULT_FUTURES})",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="for the sample (default 0)")
    parser.add_argument(
        "--save", metavar="CASE", help=f"save the case, with its model, as a {CASE_EXTENSION} file"
    )


def run(options: Namespace) -> None:
    if options.save is not None and not options.save.lower().endswith(CASE_EXTENSION):
        raise WorkupError(f"{options.save}: The name of a case file must end in {CASE_EXTENSION}.")
    given = {key: vars(options)[key] for key in ("criterion", "futures", "seed")}
    case = replace(case_from(options), **{key: value for key, value in given.items() if value is not None})
    assessment = assess(case)
    if options.save:
        write_case(case, options.save)
    if options.json:
        print_json(assessment.to_dict())
    else:
        _print_decision(assessment)
        _print_tests(assessment)
        if lines := plan_lines(assessment):
            print("", plan_sentence(assessment), *lines, sep="\n")


def _print_decision(assessment: Assessment) -> None:
    case, verdict = assessment.case, assessment.verdict
    setup = case.setup
    spent, focus = amount(case.spent, setup.cost_unit), condition_label(setup, verdict.focus)
    lines = [
        f"{setup.title} ({counted(len(case.findings), 'finding')}, spent {spent})",
        "",
        f"If you had to decide now: {action_label(setup, assessment.decision)}",
        f"  {focus}: {advice.focus_percent(verdict)}. {advice.rule_caption(verdict)}.",
        *(f"  {line}" for line in [advice.utilities_sentence(verdict)] if line),
        "",
        f"{advice.sdp_question(case)} {advice.STOP_HEADLINES[assessment.stopping.reason]}",
        f"  {''.join(advice.sdp_sentence(assessment))}",
        f"  {advice.sdp_caption(assessment)}.",
        f"  {advice.endings_sentence(assessment)}",
        *(f"  {note}" for note in advice.other_stop_rules(assessment)),
    ]
    print("\n".join(lines))


def _print_tests(assessment: Assessment) -> None:
    if not assessment.tests:
        return
    setup = assessment.case.setup
    focus = condition_label(setup, assessment.verdict.focus, short=True)
    title = RANKINGS[assessment.criterion].title
    if assessment.criterion == PLAN:
        print(f"\nNext tests, by {title}. {''.join(ranking_sentence(assessment))}".rstrip())
    else:
        print(f"\nNext tests, by {title} for the cost. {advice.ranking_note(assessment)}".rstrip())
    figures = ["Cost", *([COST_HEADING] if assessment.plan else []), "EC²", "VoI", "Exp. SDP"]
    print_table(
        ["Test", "--observe", *figures, f"{focus} after (* changes it)"],
        [_row(assessment, test) for test in assessment.tests[:_TESTS_SHOWN]],
        numeric=range(2, 2 + len(figures)),
    )
    if (rest := len(assessment.tests) - _TESTS_SHOWN) > 0:
        print(f"and {rest} more; --json lists them all.")


def _row(assessment: Assessment, test: ScoredTest) -> list[str]:
    setup, exact = assessment.case.setup, assessment.sdp.exact
    variable, lines = setup.network[test.name], advice.decision_lines(setup)
    # Labels go with labels and names with names: under "Printer switched off", the state named Yes is on.
    results = ", ".join(
        f"{variable.label_of(o.state)}: {percent(o.probability, lines)}{'*' * o.changes_decision}"
        for o in test.outcomes
    )
    return [
        variable.label,
        f"{test.name}={' | '.join(outcome.state for outcome in test.outcomes)}",
        amount(test.cost) + ("" if test.affordable else " (over budget)"),
        *([planned_cost(assessment, test.name)] if assessment.plan else []),
        score(test.scores["ec2"], exact),
        score(test.scores["voi"]),
        estimated_percent(test.scores["esdp"], exact),
        results if test.has_bearing else "has no bearing",
    ]
