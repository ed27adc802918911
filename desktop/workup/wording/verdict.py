"""Whether to keep testing, and on what grounds, under each stop rule."""

from dataclasses import dataclass
from typing import Literal

from workup.advice.assessment import Assessment
from workup.advice.method import Method
from workup.advice.stop_rules import straddles
from workup.advice.stopping import StopReason
from workup.advice.uncertainty.ranges import has_sample_sizes
from workup.casework.case import DEFAULT_FUTURES, Case
from workup.model.arrays import significant
from workup.model.influence_diagram import UtilityRule
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup
from workup.model.urgency import urgency_of
from workup.wording import repair_job
from workup.wording.advice import (
    MORE_LIKELY_WRONG,
    chance_of_decision,
    decision_lines,
    endings_sentence,
    focus_label,
    focus_percent,
    more_likely_wrong,
    sdp_question,
    sdp_sentence,
    sdp_tests,
)
from workup.wording.alerts import alert_name, alert_sentences, leading_alerts
from workup.wording.ambiguity import group_sentence, rivals
from workup.wording.names import unasked
from workup.wording.numbers import amount, brief, counted, level, percent, with_interval
from workup.wording.stakes import WORKING, assumed_rate, stakes_sentence, value_sentence
from workup.wording.unsettled import (
    could_settle_sentence,
    lower_sdp,
    not_ruled_out_sentence,
    sdp_bar,
    the_unavailable,
)

Tone = Literal["muted", "accent", "good", "warning"]

STOP_HEADLINES = {
    None: "Not settled: keep testing",
    StopReason.SETTLED: "Settled: testing can stop",
    StopReason.UNLIKELY_TO_SETTLE: "These tests are unlikely to settle it",
    StopReason.THRESHOLD_CROSSED: "Threshold crossed: testing can stop",
    StopReason.NOT_WORTH_IT: "More tests are not worth their cost",
    StopReason.NO_TESTS_LEFT: "No tests left",
    StopReason.BUDGET_SPENT: "Budget spent, not settled",
}
IS_IT_FIXED = "Is it fixed?"
WORTH_TESTING = "Worth testing further"
CERTAIN_ENOUGH = "Certain enough: testing can stop"
_AGAINST_THE_STAKES = {
    None: "Not settled, but not worth testing",
    StopReason.SETTLED: "Settled, but worth testing further",
    StopReason.UNLIKELY_TO_SETTLE: "Unlikely to settle, but worth testing",
    StopReason.THRESHOLD_CROSSED: "Past the threshold, but worth testing",
}
_REASSURING = {
    StopReason.SETTLED: "Settled",
    StopReason.THRESHOLD_CROSSED: "Threshold crossed",
    StopReason.NOT_WORTH_IT: "Not worth testing",
}
"""How these verdicts begin while a condition that must not be missed is above its level."""
_DOUBTED: dict[StopReason | None, str] = {
    StopReason.SETTLED: "Settled",
    StopReason.THRESHOLD_CROSSED: "Can stop",
    StopReason.NOT_WORTH_IT: "Can stop",
}
"""How they begin where the diagnosis is in `doubt`."""
_LOOKS: dict[StopReason | None, tuple[str, Tone]] = {
    None: ("", "muted"),
    StopReason.SETTLED: ("✓ ", "good"),
    StopReason.UNLIKELY_TO_SETTLE: ("△ ", "warning"),
    StopReason.THRESHOLD_CROSSED: ("» ", "good"),
    StopReason.NOT_WORTH_IT: ("= ", "accent"),
    StopReason.NO_TESTS_LEFT: ("□ ", "muted"),
    StopReason.BUDGET_SPENT: ("× ", "warning"),
}
"""A sign and a tone for each reason, so that colour never speaks alone."""
_LONGEST_IN_A_HEADLINE = 20

OWN_ADVICE = "The model's own advice"
"""Heads the verdict under a guideline's step, where "keep testing" would read as a second instruction."""


@dataclass(frozen=True)
class Verdict:
    question: str
    sign: str
    headline: str
    tone: Tone
    grounds: tuple[str, str, str]
    """One sentence, of which the middle part is to be stressed."""
    alerts: tuple[str, ...]
    """On conditions that must not be missed."""
    remarks: str
    bar: float | None
    """How full to draw the SDP. None where a full bar would falsely reassure."""

    @property
    def caution(self) -> str:
        """All that must be read with the verdict. Mostly empty."""
        return " ".join(filter(None, [*self.alerts, self.remarks]))

    @property
    def sentence(self) -> str:
        return "".join(self.grounds)


def verdict(assessment: Assessment) -> Verdict:
    case, reason = assessment.case, assessment.stopping.reason
    if case.setup.repairs:
        return _repair_verdict(assessment)
    sign, tone = _LOOKS[reason]
    if assessment.stop and (assessment.current.undecided or assessment.lacks_a_test or doubt(assessment)):
        sign, tone = "△ " if reason in _REASSURING else sign, "warning"
    if assessment.contrary_stakes or (assessment.stop and leading_alerts(assessment.current)):
        sign, tone = "! ", "warning"
    question, grounds = {
        "sdp": (sdp_question(case), sdp_sentence),
        "posterior": ("Is it certain enough to stop?", _posterior_sentence),
        "value": ("Are more tests worth their cost?", value_sentence),
    }[case.setup.stop_rule]
    parts = (sdp_sentence if reason is StopReason.NO_TESTS_LEFT else grounds)(assessment)
    missing = "" if assessment.no_sdp in parts else assessment.no_sdp
    remarks = _doubt_sentences, not_ruled_out_sentence, could_settle_sentence, stakes_sentence, rare_sentence
    cautions = [missing, *(remark(assessment) for remark in remarks)]
    return Verdict(
        question,
        sign,
        _headline(assessment),
        tone,
        parts,
        alert_sentences(assessment.current),
        " ".join(filter(None, cautions)),
        None if doubt(assessment) else sdp_bar(assessment),
    )


def _repair_verdict(assessment: Assessment) -> Verdict:
    """Under the rule `fixed`, where the SDP decides nothing."""
    case, current = assessment.case, assessment.current
    tone: Tone
    if case.fixed_by:
        sign, headline, tone = "✓ ", "Fixed: the case is closed", "good"
        grounds, remarks = ("", repair_job.quoted(case.setup, case.fixed_by), " fixed it."), ""
    elif assessment.stop:
        sign, headline, tone = "× ", "Not fixed: give up", "warning"
        grounds = "What is left is ", repair_job.the_last_resort(case.setup), "."
        remarks = repair_job.why_give_up(assessment)
    else:
        sign, headline, tone, remarks = "", "Not fixed: worth going on", "muted", ""
        missing = WORKING if assessment.plan else "not known"
        cost = repair_job.expected_cost(assessment)
        against = f", against {amount(case.setup.stop.give_up or 0, case.setup.cost_unit)} to give up."
        grounds = f"{repair_job.EXPECTED_COST}: ", cost or missing, against * bool(cost)
    if assessment.stop and leading_alerts(current):
        sign, tone = "! ", "warning"
    return Verdict(IS_IT_FIXED, sign, headline, tone, grounds, alert_sentences(current), remarks, None)


def doubt(assessment: Assessment) -> str:
    """Why the diagnosis at which testing stops may still be wrong, as a clause. Otherwise empty."""
    current, setup = assessment.current, assessment.case.setup
    if not assessment.stop:
        return ""
    if more_likely_wrong(current):
        return MORE_LIKELY_WRONG
    if isinstance(setup.rule, MostProbableRule):
        answers = {setup.classes.get(name, name) for name in rivals(assessment)}
        return "not the only one that fits" * (len(answers) > 1)
    return ""


def endings_line(assessment: Assessment) -> str:
    """Empty where there are none, or where "Fuse 100%" could be read as a doubtful diagnosis's chance."""
    known = assessment.sdp and assessment.case.remaining and not assessment.case.setup.repairs
    return endings_sentence(assessment) if known and not doubt(assessment) else ""


def _doubt_sentences(assessment: Assessment) -> str:
    current = assessment.current
    if not assessment.stop or current.case.setup.original_rule:
        return ""
    unsaid = more_likely_wrong(current) and MORE_LIKELY_WRONG not in _headline(assessment)
    wrong = f"At {percent(chance_of_decision(current))}, it is {MORE_LIKELY_WRONG}."
    return f"{wrong * unsaid} {group_sentence(assessment)}".strip()


def _headline(assessment: Assessment) -> str:
    setup, reason = assessment.case.setup, assessment.stopping.reason
    by_value = setup.stop_rule == "value"
    if waiting := assessment.wait_for:
        name = unasked(setup.network[waiting[0]].short_label)
        named = len(waiting) == 1 and len(name) <= _LONGEST_IN_A_HEADLINE
        lead = ("Worth waiting" if by_value else "Not settled: wait") if assessment.sdp else "No SDP: wait"
        return f"{lead} for {name if named else counted(len(waiting), 'result')}"
    if reason in _REASSURING and assessment.lacks_a_test:
        return f"Not settled: {_what_is_unavailable(assessment)}"
    if reason in _REASSURING and assessment.current.undecided:
        return "Not settled, but not worth testing"
    if assessment.contrary_stakes and reason in _AGAINST_THE_STAKES:
        return _AGAINST_THE_STAKES[reason]
    if (found := leading_alerts(assessment.current)) and reason in _REASSURING:
        name = alert_name(setup, found[0])
        if len(found) > 1 or len(name) > _LONGEST_IN_A_HEADLINE:
            name = counted(len(found), "condition")
        return f"{_REASSURING[reason]}, but do not miss {name}"
    if reason in _DOUBTED and (clause := doubt(assessment)):
        return f"{_DOUBTED[reason]}, but {clause}"
    if by_value and reason is None:
        return WORTH_TESTING if assessment.plan else "More tests may be worth their cost"
    if reason is None and setup.stop_rule == "sdp" and not assessment.sdp:
        return "Not known: the SDP is out of reach"
    if reason is StopReason.BUDGET_SPENT and any(test.can_come_next for test in assessment.tests):
        return "The budget cannot settle it"
    if reason is StopReason.BUDGET_SPENT and (by_value or not assessment.sdp):
        return "Budget spent"
    if reason is StopReason.NO_TESTS_LEFT and assessment.current.undecided:
        return "No tests left: it cannot be settled"
    if reason is StopReason.NO_TESTS_LEFT and assessment.lacks_a_test:
        return "No tests left, not settled"
    if reason is StopReason.THRESHOLD_CROSSED and not setup.has_middle_zone:
        return CERTAIN_ENOUGH
    if reason is StopReason.UNLIKELY_TO_SETTLE and _surely_stuck(assessment):
        return "These tests cannot settle it"
    return STOP_HEADLINES[reason]


def _what_is_unavailable(assessment: Assessment) -> str:
    lost = assessment.unavailable_tests
    several = lost and len(lost.could_settle or lost.tests) > 1
    return "tests are unavailable" if several else "a test is unavailable"


def _surely_stuck(assessment: Assessment) -> bool:
    finals = assessment.final_posteriors
    return assessment.case.setup.stop_rule == "posterior" and bool(finals and finals.exact)


def _posterior_sentence(assessment: Assessment) -> tuple[str, str, str]:
    setup, current, reason = assessment.case.setup, assessment.current, assessment.stopping.reason
    crossed = reason is StopReason.THRESHOLD_CROSSED
    if reason is StopReason.UNLIKELY_TO_SETTLE:
        results = "No results" if _surely_stuck(assessment) else "No sampled results"
        return f"{results} would take it ", _goal(setup), "."
    if setup.has_middle_zone:
        low, *_, high = map(level, decision_lines(setup))
        side = f"below {low}" if current.action == 0 else f"at or above {high}"
        return f"At {focus_percent(current)}, it is ", side if crossed else f"between {low} and {high}", "."
    goal, leading = setup.stop.posterior or 1, float(setup.weighed_probabilities(current.belief).max())
    side = f"{'which reaches' if crossed else 'short of'} {level(goal)}"
    return f"The likeliest answer has {percent(leading, [goal])}, ", side, "."


def _goal(setup: Setup) -> str:
    if not setup.has_middle_zone:
        return f"to a certainty of {level(setup.stop.posterior or 1)}"
    low, *_, high = map(level, decision_lines(setup))
    return f"below {low} or as high as {high}"


def rare_sentence(assessment: Assessment) -> str:
    if assessment.decision in urgency_of(assessment.case.setup)[:1]:
        return ""  # a rare result that would make the most urgent action needless is no reason to hesitate
    lost, rare = assessment.unavailable_tests, assessment.rare_condition
    if not (rare := rare or (lost.rare_condition if lost and assessment.stop else None)):
        return ""
    setup, outcome = assessment.case.setup, rare.outcome
    test, single = setup.network[rare.test], len(setup.weighed) == 1
    name = focus_label(assessment.current)
    after = percent(outcome.probability, decision_lines(setup))
    return (
        f"{f'“{name}”' if single else 'Another answer'} is unlikely, not excluded: "
        f"“{unasked(test.short_label)}: {test.label_of(outcome.state)}” ({percent(outcome.chance)} of cases"
        f"{', but the test is unavailable' * (rare.test not in assessment.case.remaining)}) "
        f"would take {'it' if single else f'“{name}”'} to {after}"
        f"{' and change the decision' * outcome.changes_decision}."
    )


def stop_lines(setup: Setup) -> tuple[float, ...]:
    """The level at which the SDP stops the testing, if it does."""
    return (setup.stop.sdp,) if setup.stop_rule == "sdp" else ()


def stop_rule_name(setup: Setup) -> str:
    """Short enough for a link."""
    names = {"posterior": "Stop by probability", "value": "Stop by value", "fixed": "When to give up"}
    return names.get(setup.stop_rule, f"Stop at {level(setup.stop.sdp)}")


def stop_rule_sentence(setup: Setup) -> str:
    if setup.stop_rule == "fixed":
        resort = repair_job.the_last_resort(setup)
        return f"Work goes on until the problem is fixed, or until nothing is cheaper than {resort}."
    if setup.stop_rule == "value":
        return f"Testing can stop when no tests are worth their cost. {assumed_rate(setup)}".rstrip()
    if setup.stop_rule == "posterior":
        return f"Testing can stop once the findings take the probability {_goal(setup)}."
    return f"Testing can stop at {level(setup.stop.sdp)}."


def sdp_caption(assessment: Assessment, short: bool = False) -> str:
    """It names the tests that the SDP ranges over, unless the verdict's question does."""
    case, sdp = assessment.case, assessment.sdp
    if sdp is None:
        return "No same-decision probability" + ("" if short else f" over {sdp_tests(case)}")
    lines = stop_lines(case.setup)
    figure = with_interval(sdp, lines)
    if sdp.exact and has_sample_sizes(case.setup.network):
        figure = figure.removesuffix(", exact") if short else f"{figure} for the figures as given"
    if assessment.current.undecided:
        if short:
            return f"Chance of staying undecided (SDP) {figure}"
        return f"Same-decision probability over {sdp_tests(case)} (the chance of staying undecided): {figure}"
    if lower := lower_sdp(assessment):
        if short:
            return f"SDP {brief(lower, lines)} with {the_unavailable(case)}, {brief(sdp, lines)} without"
        return (
            f"Same-decision probability with {the_unavailable(case)}: {with_interval(lower, lines)}; "
            f"over only {sdp_tests(case)}: {figure}"
        )
    if case.setup.stop_rule == "sdp" or not case.remaining:
        return f"Same-decision probability {figure}"
    if short:
        return f"SDP over {counted(len(case.remaining), 'test')}: {figure}"
    return f"Same-decision probability over {sdp_tests(case)}: {figure}"


def sdp_cell(assessment: Assessment) -> str:
    """For a table, where no caption says what a high figure means."""
    if assessment.case.setup.repairs:
        return "Does not apply"
    if (sdp := assessment.sdp) is None:
        return "Out of reach"
    if not assessment.case.remaining:
        return "No tests left"
    if assessment.current.undecided:
        return f"{brief(sdp)} to stay undecided"
    lower = lower_sdp(assessment)
    figure = f"{brief(lower)} with {the_unavailable(assessment.case)}" if lower else brief(sdp)
    return f"{figure}, but {clause}" if (clause := doubt(assessment)) else figure


def doubling_sentence(assessment: Assessment) -> str:
    """Empty unless the sample grew because its interval held the stop level."""
    grown = assessment.futures_asked is None and assessment.futures > DEFAULT_FUTURES
    if not (grown and assessment.sdp and assessment.method is Method.SAMPLED):
        return ""
    stop = assessment.case.setup.stop.sdp
    unclear = assessment.finished and straddles(assessment.sdp, stop)
    return (
        f"Close to {level(stop)}, so the sample was doubled, up to {assessment.futures:,} futures"
        f"{': still too close to tell' * unclear}."
    )


def side_notes(assessment: Assessment) -> list[str]:
    if assessment.case.setup.repairs:
        giving_up = "" if assessment.stop else repair_job.giving_up_sentence(assessment)
        return list(filter(None, [giving_up, _budget_note(assessment.case)]))
    notes = doubling_sentence(assessment), _budget_note(assessment.case), *_other_stop_rules(assessment)
    return list(filter(None, notes))


def _budget_note(case: Case) -> str:
    budget, unit = case.setup.stop.budget, case.setup.cost_unit
    return "" if budget is None else f"Spent {amount(case.spent, unit)} of {amount(budget, unit)}."


def _other_stop_rules(assessment: Assessment) -> list[str]:
    """The rules that are not in force, where the setup gives their figures."""
    case, stopping = assessment.case, assessment.stopping
    setup, rules = case.setup, case.setup.stop
    notes = []
    if rules.posterior is not None and (setup.stop_rule != "posterior" or setup.has_middle_zone):
        past = "past" if stopping.posterior_past_level else "short of"
        notes.append(f"Certainty is {past} {level(rules.posterior)}.")
    # A plan has weighed the tests more finely than all or none.
    if (
        setup.stop_rule == "value"
        or assessment.contrary_stakes
        or not case.remaining
        or stopping.joint_voi is None
    ):
        return notes
    worth = "about " * assessment.estimated + amount(significant(stopping.joint_voi, 3))
    gain = f"are worth {worth}" if isinstance(setup.rule, UtilityRule) else f"spare a loss of {worth}"
    every = "All available tests" if assessment.unavailable_tests else "All tests"
    if rules.loss_per_cost is not None:
        cost = amount(stopping.remaining_cost * rules.loss_per_cost)
        compared = "less than" if stopping.voi_below_cost else "at least"
        notes.append(f"{every} together {gain}, {compared} the {cost} they cost.")
    elif isinstance(setup.rule, UtilityRule):
        notes.append(f"{every} together {gain} in expected utility.")
    return notes
