"""The sentences that go with an assessment. SDP is never worded as the chance of being right."""

from workup.advice.assessment import Assessment
from workup.advice.ranking import Outcome, ScoredTest
from workup.advice.stopping import StopReason
from workup.advice.verdict import Verdict
from workup.cases.case import Case
from workup.cases.record import AdviceShown
from workup.model.influence import UtilityRule
from workup.model.losses import TIE
from workup.model.rules import FaultsRule, LossRule, MostProbableRule, ThresholdRule
from workup.model.setup import Setup
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import (
    amount,
    counted,
    estimated_percent,
    in_a_hundred,
    level,
    percent,
    with_interval,
)

DISCLAIMER = "Workup is decision support for professionals and for teaching. It is not a medical device."

STOP_HEADLINES = {
    None: "Not settled: keep testing",
    StopReason.SETTLED: "Settled: testing can stop",
    StopReason.UNLIKELY_TO_SETTLE: "These tests are unlikely to settle it",
    StopReason.NO_TESTS_LEFT: "No tests left",
    StopReason.BUDGET_SPENT: "Budget spent, not settled",
}


def decision_lines(setup: Setup) -> tuple[float, ...]:
    """The probabilities at which the rule changes its mind, where it has such."""
    rule = setup.rule
    if isinstance(rule, ThresholdRule):
        return rule.thresholds
    return (rule.floor,) if isinstance(rule, FaultsRule) and rule.floor else ()


def focus_percent(verdict: Verdict) -> str:
    return percent(verdict.probabilities[verdict.focus], decision_lines(verdict.case.setup))


def rule_caption(verdict: Verdict) -> str:
    setup = verdict.case.setup
    if utilities := verdict.expected_utilities:
        return f"Highest expected utility: {amount(utilities[verdict.decision])}"
    if isinstance(setup.rule, LossRule):
        return f"Least expected loss: {amount(float(verdict.expected_losses[verdict.action]))}"
    if isinstance(setup.rule, MostProbableRule) and _tied(verdict):
        return "Tied for the most probable"
    return rule_summary(setup)


def _tied(verdict: Verdict) -> bool:
    expected = verdict.expected_losses
    return int((expected <= expected.min() + TIE * verdict.case.setup.losses.span).sum()) > 1


def rule_summary(setup: Setup) -> str:
    lines = [level(line) for line in decision_lines(setup)]
    if isinstance(setup.rule, ThresholdRule):
        return f"Threshold {lines[0]}" if len(lines) == 1 else f"Thresholds {listed(lines)}"
    if isinstance(setup.rule, UtilityRule):
        return "Highest expected utility"
    if isinstance(setup.rule, LossRule):
        return "Least expected loss"
    return f"The most probable, from {lines[0]}" if lines else "The most probable"


def utilities_sentence(verdict: Verdict) -> str:
    """Empty unless the rule is `utility`."""
    setup, best_first = (
        verdict.case.setup,
        sorted(verdict.expected_utilities.items(), key=lambda pair: -pair[1]),
    )
    parts = [f"{action_label(setup, action)} {amount(utility)}" for action, utility in best_first]
    return f"Expected utilities: {' · '.join(parts)}" if parts else ""


def sdp_question(case: Case) -> str:
    """Always says which tests the SDP ranges over."""
    count = len(case.remaining)
    if not count:
        return "Would more tests change it?"
    kind = "remaining" if case.over is None else "chosen"
    return f"Would the {f'{count:,} {kind} tests' if count > 1 else f'one {kind} test'} change it?"


def sdp_sentence(assessment: Assessment) -> tuple[str, str, str]:
    """In three parts, of which the middle one is to be stressed."""
    case, undecided = assessment.case, assessment.verdict.undecided
    if assessment.stopping.reason is StopReason.NO_TESTS_LEFT:
        left_out = sum(test.name not in case.resulted for test in case.setup.tests)
        rest = f" ({counted(left_out, 'test')} left out)." if left_out else "."
        return (
            ("It ", "stays undecided", rest) if undecided else ("It rests on ", "the findings so far", rest)
        )
    count = in_a_hundred(assessment.sdp, [case.setup.stop.sdp])
    return "It would stay undecided in " if undecided else "It would stand in ", count, " cases like this."


def sdp_caption(assessment: Assessment) -> str:
    stop_level = assessment.case.setup.stop.sdp
    return f"Same-decision probability {with_interval(assessment.sdp, [stop_level])}"


def endings(assessment: Assessment, most: int = 5) -> list[tuple[str, str]]:
    """The final decisions with their chances: every zone of a threshold rule, else the likeliest."""
    setup = assessment.case.setup
    chances = list(assessment.final_decisions.items())
    if not isinstance(setup.rule, ThresholdRule):
        chances = sorted((pair for pair in chances if pair[1] > 0), key=lambda pair: -pair[1])[:most]
    exact = assessment.sdp.exact
    return [(action_label(setup, action, short=True), estimated_percent(p, exact)) for action, p in chances]


def endings_sentence(assessment: Assessment) -> str:
    return "It could end: " + " · ".join(f"{label} {chance}" for label, chance in endings(assessment))


def other_stop_rules(assessment: Assessment) -> list[str]:
    """The budget, and the slides' two rules where the setup gives their figures."""
    case, stopping = assessment.case, assessment.stopping
    rules, unit = case.setup.stop, case.setup.cost_unit
    notes = []
    if rules.budget is not None:
        notes.append(f"Spent {amount(case.spent)} of {amount(rules.budget, unit)}.")
    if rules.posterior is not None:
        past = "past" if stopping.posterior_past_level else "short of"
        notes.append(f"Certainty is {past} {level(rules.posterior)}.")
    worth = ("" if assessment.sdp.exact else "about ") + amount(float(f"{stopping.joint_voi:.3g}"))
    gain = f"are worth {worth}" if isinstance(case.setup.rule, UtilityRule) else f"spare a loss of {worth}"
    if rules.loss_per_cost is not None and case.remaining:
        cost = amount(stopping.remaining_cost * rules.loss_per_cost)
        compared = "less than" if stopping.voi_below_cost else "at least"
        notes.append(f"All tests together {gain}, {compared} the {cost} they cost.")
    elif isinstance(case.setup.rule, UtilityRule) and case.remaining:
        notes.append(f"All tests together {gain} in expected utility.")
    return notes


def ranking_note(assessment: Assessment) -> str:
    if assessment.stop or not assessment.next_test or assessment.one_test_can_change_it:
        return ""
    return "No single test would change the decision, though several together could."


def outcome_sentence(assessment: Assessment, test: ScoredTest, outcome: Outcome) -> str:
    setup = assessment.case.setup
    focus, chance = condition_label(setup, assessment.verdict.focus), percent(outcome.chance)
    decision = (
        f"{'changes to' if outcome.changes_decision else 'stays'} “{action_label(setup, outcome.decision)}”"
    )
    return (
        f"{setup.network[test.name].label_of(outcome.state)} is the result in {chance} of cases "
        f"like this. After it, {focus} stands at {percent(outcome.probability, decision_lines(setup))}, "
        f"and the decision {decision}."
    )


def advice_shown(assessment: Assessment) -> AdviceShown:
    """For the record."""
    setup, verdict, reason = assessment.case.setup, assessment.verdict, assessment.stopping.reason
    best = assessment.next_test
    return AdviceShown(
        decision=action_label(setup, assessment.decision),
        condition=condition_label(setup, verdict.focus, short=True),
        probability=verdict.probabilities[verdict.focus],
        sdp=assessment.sdp.value,
        sdp_exact=assessment.sdp.exact,
        stop=reason.value if reason else None,
        next_test=setup.network[best.name].label if best and not reason else None,
        criterion=assessment.criterion,
    )


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
