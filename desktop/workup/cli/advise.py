"""`workup advise`."""

from argparse import ArgumentParser, Namespace

from workup.advice.assessment import DEFAULT_FUTURES, Assessment, assess
from workup.advice.criteria import CRITERIA, DEFAULT_CRITERION
from workup.advice.ranking import ScoredTest
from workup.cli.arguments import add_case, case_from
from workup.cli.output import print_json, print_table
from workup.wording import advice
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import amount, counted, estimated_percent, percent, score

SUMMARY = "The decision, whether more tests could change it, and the best next tests."
_TESTS_SHOWN = 10


def add_arguments(parser: ArgumentParser) -> None:
    add_case(parser)
    parser.add_argument(
        "--criterion",
        metavar="NAME",
        help=f"rank by one of {', '.join(CRITERIA)} (default {DEFAULT_CRITERION})",
    )
    parser.add_argument(
        "--futures", type=int, default=DEFAULT_FUTURES, metavar="N", help="sample size, where one is needed"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="for the sample (default 0)")


def run(options: Namespace) -> None:
    assessment = assess(case_from(options), options.criterion, options.futures, options.seed)
    if options.json:
        print_json(assessment.to_dict())
    else:
        _print_decision(assessment)
        _print_tests(assessment)


def _print_decision(assessment: Assessment) -> None:
    case, verdict = assessment.case, assessment.verdict
    setup = case.setup
    spent, focus = amount(case.spent, setup.cost_unit), condition_label(setup, verdict.focus)
    lines = [
        f"{setup.title} ({counted(len(case.findings), 'finding')}, spent {spent})",
        "",
        f"If you had to decide now: {action_label(setup, assessment.decision)}",
        f"  {focus}: {advice.focus_percent(verdict)}. {advice.rule_caption(verdict)}.",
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
    title = CRITERIA[assessment.criterion].title
    print(f"\nNext tests, by {title} for the cost. {advice.ranking_note(assessment)}".rstrip())
    print_table(
        ["Test", "--observe", "Cost", "EC²", "VoI", "Exp. SDP", f"{focus} after (* changes it)"],
        [_row(assessment, test) for test in assessment.tests[:_TESTS_SHOWN]],
        numeric=range(2, 6),
    )
    if (rest := len(assessment.tests) - _TESTS_SHOWN) > 0:
        print(f"and {rest} more; --json lists them all.")


def _row(assessment: Assessment, test: ScoredTest) -> list[str]:
    setup, exact = assessment.case.setup, assessment.sdp.exact
    lines = advice.decision_lines(setup)
    results = ", ".join(
        f"{o.state} {percent(o.probability, lines)}{'*' * o.changes_decision}" for o in test.outcomes
    )
    return [
        setup.network[test.name].label,
        test.name,
        amount(test.cost) + ("" if test.affordable else " (over budget)"),
        score(test.scores["ec2"], exact),
        score(test.scores["voi"]),
        estimated_percent(test.scores["esdp"], exact),
        results if test.has_bearing else "has no bearing",
    ]
