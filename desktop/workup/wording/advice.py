"""The sentences that go with an assessment. SDP is never worded as the chance of being right."""

from workup.advice.assessment import Assessment
from workup.advice.criteria import CRITERIA, PLAN, RANKINGS
from workup.advice.decision import CurrentDecision
from workup.advice.ranking import Outcome, ScoredTest
from workup.advice.stopping import StopReason
from workup.casework.case import Case
from workup.casework.record import AdviceShown
from workup.model.influence_diagram import UtilityRule
from workup.model.losses import TIE
from workup.model.rules import NONE_LIKELY, FaultsRule, LossRule, MostProbableRule, ThresholdRule
from workup.model.setup import Setup
from workup.wording.names import action_label, condition_label, in_a_sentence
from workup.wording.numbers import amount, counted, estimated_percent, in_a_hundred, level, percent
from workup.wording.unsettled import lower_sdp, the_unavailable, unsettled_note

_MOST_ENDINGS = 5
MORE_LIKELY_WRONG = "more likely wrong than right"
DISCLAIMER = "Workup is decision support for professionals and for teaching. It is not a medical device."
SHORT_DISCLAIMER = "Decision support, not a medical device."

IF_YOU_CANNOT_WAIT = "If you cannot wait"


def decision_lines(setup: Setup) -> tuple[float, ...]:
    """The probabilities at which the decision changes, if the rule has any."""
    rule = setup.rule
    if isinstance(rule, ThresholdRule):
        return rule.thresholds
    return (rule.floor,) if isinstance(rule, FaultsRule) and rule.floor else ()


def focus_label(current: CurrentDecision) -> str:
    """The short name of the condition whose probability is shown."""
    return condition_label(current.case.setup, current.query_condition, short=True)


def focus_percent(current: CurrentDecision) -> str:
    return percent(current.probabilities[current.query_condition], decision_lines(current.case.setup))


def chance_phrase(current: CurrentDecision) -> str:
    """As in "chance of PE is 33%"."""
    name = focus_label(current)
    return f"chance of {in_a_sentence(name)} is {focus_percent(current)}"


def more_likely_wrong(current: CurrentDecision) -> bool:
    """Whether the decision names a diagnosis or a fault whose probability is under one half."""
    return chance_of_decision(current) < 0.5 - TIE


def chance_of_decision(current: CurrentDecision) -> float:
    """The probability of the diagnosis or fault that the decision names, and 1 if it names none."""
    setup = current.case.setup
    if isinstance(setup.rule, MostProbableRule | FaultsRule) and current.decision != NONE_LIKELY:
        return current.probabilities[current.query_condition]
    named = isinstance(setup.rule, LossRule) and not setup.classes
    return current.differential.get(current.decision, 1.0) if named else 1.0


def rule_caption(current: CurrentDecision) -> str:
    setup = current.case.setup
    if utilities := current.expected_utilities:
        return f"Highest expected utility: {amount(utilities[current.decision])}"
    if isinstance(setup.rule, LossRule):
        return f"Least expected loss: {amount(current.expected_loss)}"
    if current.tied:
        return "Tied for the most probable"
    return rule_summary(setup)


def rule_summary(setup: Setup) -> str:
    lines = [level(line) for line in decision_lines(setup)]
    if isinstance(setup.rule, ThresholdRule):
        return f"Threshold {lines[0]}" if len(lines) == 1 else f"Thresholds {listed(lines)}"
    if isinstance(setup.rule, UtilityRule):
        return "Highest expected utility"
    if isinstance(setup.rule, LossRule):
        return "Least expected loss"
    if isinstance(setup.rule, FaultsRule) and setup.rule.only_if:
        return f"Likeliest to be the cause, from {lines[0]}"
    return f"The most probable, from {lines[0]}" if lines else "The most probable"


def utilities_sentence(current: CurrentDecision) -> str:
    """Empty unless the rule is `utility`."""
    setup = current.case.setup
    best_first = sorted(current.expected_utilities.items(), key=lambda pair: -pair[1])
    parts = [f"{action_label(setup, action)} {amount(utility)}" for action, utility in best_first]
    return f"Expected utilities: {' · '.join(parts)}" if parts else ""


def sdp_question(case: Case) -> str:
    """Always says which tests the SDP ranges over."""
    return f"Would {sdp_tests(case) if case.remaining else 'more tests'} change it?"


def sdp_tests(case: Case) -> str:
    count, kind = len(case.remaining), "remaining" if case.over is None else "chosen"
    return f"the {count:,} {kind} tests" if count > 1 else f"the one {kind} test"


def sdp_sentence(assessment: Assessment) -> tuple[str, str, str]:
    """In three parts, of which the middle one is to be stressed."""
    case, undecided = assessment.case, assessment.current.undecided
    if assessment.stopping.reason is StopReason.NO_TESTS_LEFT:
        left_out = sum(test.name not in case.resulted | case.ruled_out for test in case.setup.tests)
        rest = f" ({counted(left_out, 'test')} left out)." if left_out else "."
        return (
            ("It ", "stays undecided", rest) if undecided else ("It rests on ", "the findings so far", rest)
        )
    if assessment.sdp is None:
        if assessment.stopping.reason in (StopReason.SETTLED, StopReason.UNLIKELY_TO_SETTLE):
            return "", "No results", " could change it."
        return assessment.no_sdp, "", ""
    lines = [case.setup.stop.sdp]
    if undecided:
        return "It would stay undecided in ", in_a_hundred(assessment.sdp, lines), " cases like this."
    if lower := lower_sdp(assessment):
        return f"With {the_unavailable(case)}, it would stand in ", in_a_hundred(lower, lines), " cases."
    return "It would stand in ", in_a_hundred(assessment.sdp, lines), " cases like this."


def final_posteriors(assessment: Assessment) -> list[tuple[str, str]]:
    """The final decisions with their chances: every zone of a threshold rule, else the likeliest."""
    setup = assessment.case.setup
    chances = list(assessment.final_decisions.items())
    if not isinstance(setup.rule, ThresholdRule):
        chances = sorted((pair for pair in chances if pair[1] > 0), key=lambda pair: -pair[1])[:_MOST_ENDINGS]
    exact = not assessment.estimated
    return [(action_label(setup, action, short=True), estimated_percent(p, exact)) for action, p in chances]


def telling_tests(assessment: Assessment) -> str:
    count = len(assessment.most_telling)
    return f"the {count} most telling tests" if count > 1 else "the most telling test"


def offer_sentence(assessment: Assessment) -> str:
    """Empty unless the SDP is missing, and can be had over a few tests."""
    labels = [assessment.case.setup.network[name].label for name in assessment.most_telling]
    return f"The SDP can be had over {telling_tests(assessment)}: {'; '.join(labels)}." if labels else ""


def endings_sentence(assessment: Assessment) -> str:
    endings = " · ".join(f"{label} {chance}" for label, chance in final_posteriors(assessment))
    return f"{'With only the tests left' if assessment.unavailable_tests else 'It could end'}: {endings}"


def wait_sentence(assessment: Assessment) -> str:
    """Empty unless a pending result should come first."""
    if not (waiting := assessment.wait_for):
        return ""
    first = f"“{assessment.case.setup.network[waiting[0]].label}”"
    awaited = first if len(waiting) == 1 else counted(len(waiting), "pending result")
    return f"Wait for {awaited} before ordering more."


def criterion_sentence(setup: Setup, name: str) -> str:
    if setup.repairs and name == PLAN:
        return "Favours the step with the least expected cost of repair."
    return RANKINGS[name].sentence


def stand_in_sentence(assessment: Assessment) -> str:
    """Empty unless the criterion asked for looks one step ahead, and has no scores."""
    if assessment.criterion in (PLAN, assessment.ranking):
        return ""
    title = CRITERIA[assessment.criterion].title
    if assessment.case.setup.repairs:
        return f"{title} cannot score repairs."
    return f"Like the SDP, {title} is out of reach."


def ranking_card_heading(assessment: Assessment) -> str:
    if assessment.wait_for and assessment.tests:
        return IF_YOU_CANNOT_WAIT
    step = "step" if assessment.case.setup.repairs else "test"
    if assessment.stop:
        return f"Further {step}s"
    return "Next round" if assessment.order_now[1:] else f"Next {step}"


def nothing_to_rank(case: Case) -> str:
    if case.fixed_by:
        return "The problem is fixed, so there is nothing more to do."
    return "No repair is left to try." if case.setup.repairs else "There is no test left to order."


def ranking_note(assessment: Assessment) -> str:
    return " ".join(filter(None, [stand_in_sentence(assessment), _order_note(assessment)]))


def _order_note(assessment: Assessment) -> str:
    if assessment.wait_for:
        return wait_sentence(assessment)
    setup, plan, top = assessment.case.setup, assessment.plan, assessment.next_test
    if plan and plan.order_now[1:] and assessment.ranking != PLAN:
        return f"Only Look-ahead orders tests together. It would order {len(plan.order_now)} now."
    planned = setup.stop_rule in ("value", "fixed")
    if planned and plan and top and (first := plan.tree.test) and first != top.name:
        if top.name in plan.order_now:
            return ""
        return f"The best plan starts with “{setup.network[first].label}”."
    if assessment.stop or not top or setup.repairs or assessment.one_test_can_change_it:
        return ""
    could = "could" if assessment.sdp else "might"
    return f"No single test would change the decision, though several together {could}."


def new_decision(setup: Setup, outcome: Outcome) -> str:
    """Empty if the decision stays, or if thresholds let the probability tell what it becomes."""
    named = outcome.changes_decision and not isinstance(setup.rule, ThresholdRule)
    return action_label(setup, outcome.decision, short=True) if named else ""


def outcome_figure(setup: Setup, outcome: Outcome) -> str:
    """For a table: the probability after a result, with a star if the decision changes."""
    figure = percent(outcome.probability, decision_lines(setup)) + "*" * outcome.changes_decision
    return f"{figure} (to “{decision}”)" if (decision := new_decision(setup, outcome)) else figure


def outcome_phrases(assessment: Assessment, outcome: Outcome) -> list[str]:
    """Where a result leads, from the fullest wording to the briefest."""
    setup = assessment.case.setup
    if decision := new_decision(setup, outcome):
        return [f"{'points' if setup.repairs else 'changes it'} to {decision}", f"to {decision}"]
    after = percent(outcome.probability, decision_lines(setup)) + " · changes it" * outcome.changes_decision
    return [
        f"{focus_label(assessment.current)} {after}",
        f"then {after}",
        after,
    ]


def outcome_sentence(assessment: Assessment, test: ScoredTest, outcome: Outcome) -> str:
    setup = assessment.case.setup
    focus, chance = condition_label(setup, assessment.current.query_condition), percent(outcome.chance)
    decision = (
        f"{'changes to' if outcome.changes_decision else 'stays'} “{action_label(setup, outcome.decision)}”"
    )
    return (
        f"{setup.network[test.name].label_of(outcome.state)} is the result in {chance} of cases "
        f"like this. After it, {focus} stands at {percent(outcome.probability, decision_lines(setup))}, "
        f"and the decision {decision}."
    )


def advice_shown(assessment: Assessment, instruction: str = "") -> AdviceShown:
    """What is stored with an entry of the record. `instruction` is the text of the one on screen, if any."""
    setup, current, reason = assessment.case.setup, assessment.current, assessment.stopping.reason
    following = setup.network[best].label if (best := assessment.recommended_test) else None
    if following and assessment.contrary_stakes and not reason:
        following += " (not worth its cost)"
    if assessment.wait_for:
        following = f"{listed([setup.network[name].label for name in assessment.wait_for])} (pending)"
    return AdviceShown(
        decision=action_label(setup, assessment.decision),
        condition=focus_label(current),
        probability=current.probabilities[current.query_condition],
        sdp=assessment.sdp.value if assessment.sdp else None,
        sdp_exact=not assessment.estimated,
        stop=reason.value if reason else None,
        next_test=following,
        criterion=assessment.ranking,
        unsettled=unsettled_note(assessment)
        or MORE_LIKELY_WRONG.capitalize() * (assessment.stop and more_likely_wrong(current)),
        instruction=instruction,
    )


def listed(items: list[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
