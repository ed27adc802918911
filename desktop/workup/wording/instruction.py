"""The one instruction that every view, list, note and report leads with."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from workup.advice.alerts import Alert, alerts, is_acted_on
from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision
from workup.advice.next_step import InstructionKind, NextStep, guideline_next_step, model_step, value_in_doubt
from workup.advice.objective import within
from workup.advice.stopping import StopReason
from workup.casework.case import Case
from workup.casework.guideline import GuidelineStep, guideline_step
from workup.model.labels import tidy, with_full_stop
from workup.model.losses import TIE
from workup.model.rounding import in_per_cent
from workup.model.rules import NONE_LIKELY, LossRule, ThresholdRule
from workup.model.setup import Setup
from workup.wording import repair_job
from workup.wording.advice import (
    MORE_LIKELY_WRONG,
    chance_of_decision,
    chance_phrase,
    focus_label,
    listed,
    more_likely_wrong,
)
from workup.wording.alerts import alert_name, alerts_in_brief, most_likely, offer_sentence
from workup.wording.ambiguity import group_sentence, rivals
from workup.wording.names import action_label, in_a_sentence, unasked
from workup.wording.numbers import amount, counted, percent
from workup.wording.rounds import against_one_at_a_time, not_awaited, results_in, round_label
from workup.wording.unsettled import could_settle_sentence, lost_repairs_sentence, not_ruled_out_sentence
from workup.wording.verdict import rare_sentence

_HEADINGS = {
    "test": "Next",
    "repair": "Next repair",
    "wait": "Waiting",
    "decide": "Decision",
    "escalate": "Not settled",
}
_ORDER_NOW, _CLOSED, _GIVE_UP = "Order now", "Closed", "Give up"
_ESCALATE = "Escalate"
_GET_HELP = "Get a senior or specialist opinion."
_MOST_NAMED, _MOST_IN_HEADLINE, _MOST_ALERTS = 2, 3, 5
_LEANING_FROM = 0.2
"""Among many diagnoses, the leader is not named as a leaning below this probability."""
_WHY_IT_ENDS = {
    StopReason.SETTLED: "More tests are unlikely to change this.",
    StopReason.THRESHOLD_CROSSED: "That is certain enough to stop testing.",
    StopReason.NOT_WORTH_IT: "More tests are not worth their cost.",
    StopReason.UNLIKELY_TO_SETTLE: "The tests that are left are unlikely to settle it.",
    StopReason.NO_TESTS_LEFT: "No tests are left.",
    StopReason.BUDGET_SPENT: "The budget allows no test that would settle it.",
    None: "No test that would help can be done now.",
}
_BY_THE_GUIDELINE = {
    "test": "This is the guideline's next step.",
    "repair": "This is the guideline's next step.",
    "wait": "The guideline goes on from {results}.",
    "decide": "This is the guideline's decision.",
    "escalate": "The guideline ends here.",
}


@dataclass(frozen=True)
class Instruction:
    """Do these tests, try this repair, wait for that result, decide this, or escalate."""

    kind: InstructionKind
    tests: tuple[str, ...]
    """The names of those to do, or to wait for."""
    by: Literal["model", "guideline"]
    action: str | None
    """The name of the decision to take, or of the middle zone to escalate from."""
    heading: str
    """What stands above the headline."""
    headline: str
    """The tests or the repair, "Wait for…", the decision, "Fixed by…", "Escalate", or the last resort."""
    brief: str
    """For a tab, as in "CTPA next"."""
    what_to_do: str = ""
    """The setup's sentence for the action."""
    prospect: str = ""
    """How often the repair fixes the problem, or when the results will come."""
    grounds: str = ""
    costs: str = ""
    """The expected cost of a repair job, and what a round costs and saves. They await the plan's figures."""
    alerts: tuple[str, ...] = ()
    """On conditions that must not be missed."""
    caution: str = ""
    disagreement: str = ""
    """What the model would do in place of the guideline's step."""
    conflict: bool = False
    """Whether they disagree on stopping or on the decision, and not only on which test comes first."""
    departure: str = ""
    """Why the case has left its guideline."""

    @property
    def is_round(self) -> bool:
        """Whether it is to order several tests together."""
        return self.kind == "test" and len(self.tests) > 1

    @property
    def closed(self) -> bool:
        """Whether a repair has fixed the problem."""
        return self.heading == _CLOSED

    @property
    def order(self) -> str:
        """The headline as a sentence that stands alone, without a full stop."""
        if self.kind == "repair":
            return f"{self.headline}: {self.prospect[:1].lower()}{self.prospect[1:-1]}"
        alone = self.kind == "wait" or self.closed or self.heading == _HEADINGS["escalate"]
        return self.headline if alone else f"{self.heading}: {self.headline}"

    @property
    def reasons(self) -> str:
        """What follows the order, without any caution, disagreement or departure."""
        parts = self.what_to_do, self.prospect * (self.kind != "repair"), self.grounds, self.costs
        return " ".join(filter(None, parts))

    @property
    def lead(self) -> str:
        """For a table's cell: the conditions that must not be missed, and then the order."""
        return " ".join([*self.alerts, self.order])

    @property
    def rest(self) -> str:
        """All that follows the lead."""
        return " ".join(filter(None, [self.reasons, self.caution, self.disagreement, self.departure]))

    @property
    def text(self) -> str:
        return f"{with_full_stop(self.lead)} {self.rest}".rstrip()

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "text": self.text,
            "tests": list(self.tests),
            "by": self.by,
            "action": self.action,
            "disagreement": self.disagreement or None,
            "left_guideline": self.departure or None,
        }

    def __str__(self) -> str:
        return self.text


def instruction(advice: Assessment | CurrentDecision) -> Instruction:
    """`advice` is the decision alone only where the case is too large to be assessed."""
    assessment = advice if isinstance(advice, Assessment) else None
    current = advice.current if isinstance(advice, Assessment) else advice
    said, network = _instruction(current, assessment), current.case.setup.network
    if said.kind != "test" or not (unsettled := value_in_doubt(current.case)):
        return said
    finding, needed = unsettled
    test, asked = network[finding.variable], worded(current, NextStep("test", (needed,)))
    grounds = (
        f"The cut-off of {in_a_sentence(test.label)} rises with {tidy(needed).lower()}, "
        "and the value may be below it."
    )
    return replace(asked, by=said.by, grounds=grounds, departure=said.departure)


def _instruction(current: CurrentDecision, assessment: Assessment | None) -> Instruction:
    place, own = guideline_step(current.case), model_step(assessment) if assessment else None
    if place and not place.left:
        step = guideline_next_step(current, place)
        said = _beside_the_model(_by_the_guideline(current, assessment, step, place), current, step, own)
        agreed = step.kind == "decide" and not (said.disagreement or said.closed)
        return replace(said, grounds=_joined(said.grounds, not_awaited(current.case) * agreed))
    if assessment and own:
        said = _by_the_model(assessment, own)
    elif current.case.fixed_by:
        said = worded(current, NextStep("decide", action=current.decision))
    else:
        grounds = f"{_for_now(current)} The network is too large to rank its tests."
        said = replace(_escalation(current, None), grounds=grounds)
    departure = f"This case has left the guideline, so the model leads: {place.left}." if place else ""
    return replace(said, departure=departure)


def _by_the_guideline(
    current: CurrentDecision, assessment: Assessment | None, step: NextStep, place: GuidelineStep
) -> Instruction:
    said = replace(worded(current, step, assessment), by="guideline")
    if said.closed:
        return said
    # Beside the guideline's step, the model's leaning could be read as a second instruction.
    standing = _for_now(current) if current.undecided and step.kind != "decide" else ""
    source = _BY_THE_GUIDELINE[step.kind].format(results="these results" if step.tests[1:] else "this result")
    if step.kind == "decide" and place.node.decision is None:
        source = f"The guideline leaves this decision to the model: the {chance_phrase(current)}."
    grounds = _joined(standing, source, said.grounds)
    said = replace(said, grounds=grounds, caution=_over_budget(current.case, step))
    if assessment and _is_doubtful(current, step):
        return replace(_doubted(said, assessment), grounds=_joined(grounds, group_sentence(assessment)))
    return said


def _by_the_model(assessment: Assessment, step: NextStep) -> Instruction:
    current, setup = assessment.current, assessment.case.setup
    said = worded(current, step, assessment)
    together = against_one_at_a_time(assessment) if said.is_round else ""
    if setup.repairs:
        first = None if step.kind == "wait" else next(iter(step.tests), None)
        # The plan does not heed a warning, so its total is not that of following the instructions.
        cost = repair_job.cost_sentence(assessment, first) if step.tests and not alerts(current) else ""
        grounds = _joined(_repair_grounds(assessment, step), said.grounds)
        return replace(said, grounds=grounds, costs=_joined(cost, together))
    grounds = _joined(_grounds(assessment, step), not_awaited(current.case) * (step.kind == "decide"))
    said = replace(said, grounds=grounds, costs=together, caution=_caution(assessment, step))
    return _doubted(said, assessment) if _is_doubtful(current, step) else said


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def worded(current: CurrentDecision, step: NextStep, assessment: Assessment | None = None) -> Instruction:
    """All that is the same whether the step is the model's or the guideline's."""
    case, setup, tests = current.case, current.case.setup, step.tests
    if step.kind == "escalate" and not _gives_up(setup, step):
        return _escalation(current, step.action)
    heading, what_to_do, prospect, grounds = _HEADINGS[step.kind], "", "", ""
    if step.kind == "repair":
        headline = setup.network[tests[0]].label.rstrip(".")
        brief = setup.network[tests[0]].short_label
        chance = step.fixing or repair_job.chance_of_fixing(current, tests[0], assessment)
        prospect = repair_job.fixing_sentence(chance)
    elif step.kind == "test":
        headline, brief = setup.network[tests[0]].label, f"{_named(setup, tests[:1], short=True)} next"
        prospect = results_in(setup, tests)
        if tests[1:]:
            heading, headline, brief = _ORDER_NOW, round_label(setup, tests), f"Order {len(tests)} tests"
    elif step.kind == "wait":
        headline, brief = (f"Wait for {_named(setup, tests, short)}" for short in (False, True))
        if not tests[1:] and setup.network[tests[0]].repair:
            headline, brief = (
                f"Wait for the result of {repair_job.quoted(setup, tests[0])}",
                "Repair under way",
            )
    elif step.kind == "escalate":
        heading, headline, brief = _GIVE_UP, repair_job.last_resort(setup), _GIVE_UP
        prospect = f"It costs {amount(setup.stop.give_up or 0, setup.cost_unit)}."
        grounds = repair_job.cause_sentence(current)
    elif case.fixed_by:
        heading, headline, brief = _CLOSED, f"Fixed by {repair_job.quoted(setup, case.fixed_by)}", "Fixed"
        prospect = repair_job.cause_sentence(current)
        grounds = _joined(repair_job.spent_sentence(case), not_awaited(case))
    else:
        what_to_do = with_full_stop(setup.what_to_do(step.action))
        headline, brief = (action_label(setup, step.action or current.decision, one) for one in (False, True))
    parts = heading, headline, brief, what_to_do, prospect, grounds
    return Instruction(step.kind, tests, "model", step.action, *parts, alerts=_warnings(current))


def _gives_up(setup: Setup, step: NextStep) -> bool:
    return step.kind == "escalate" and bool(setup.repairs) and not step.alert


def _escalation(current: CurrentDecision, zone: str | None) -> Instruction:
    what_to_do = with_full_stop(current.case.setup.what_to_do(zone)) or _GET_HELP
    parts = _HEADINGS["escalate"], _ESCALATE, _ESCALATE, what_to_do
    return Instruction("escalate", (), "model", zone, *parts, alerts=_warnings(current))


def _warnings(current: CurrentDecision) -> tuple[str, ...]:
    return tuple(filter(None, [alerts_in_brief(current, _MOST_ALERTS)]))


def _is_doubtful(current: CurrentDecision, step: NextStep) -> bool:
    return (step.kind, step.action) == ("decide", current.decision) and more_likely_wrong(current)


def _doubted(said: Instruction, assessment: Assessment) -> Instruction:
    """Says in the headline, and after it, that the diagnosis is more likely wrong than right."""
    by_loss = isinstance(assessment.case.setup.rule, LossRule)
    best = "costs least on average, but is" if by_loss else "is the likeliest answer, but"
    caution = f"“{said.headline}” {best} {MORE_LIKELY_WRONG}. {said.caution}".rstrip()
    group = rivals(assessment)
    headline, brief = (_doubted_headline(assessment.current, group, short) for short in (False, True))
    return replace(said, headline=headline, brief=brief, caution=caution)


def _doubted_headline(current: CurrentDecision, group: dict[str, float], short: bool) -> str:
    """The ambiguity group, if it is likely to hold the answer, or else the diagnosis with its chance."""
    setup = current.case.setup
    answers = list(dict.fromkeys(setup.classes.get(name, name) for name in group))
    leader = action_label(setup, current.decision, short)
    if sum(group.values()) < 0.5 or current.decision not in answers:
        return f"{leader} (only {percent(chance_of_decision(current), [0.5])} likely)"
    others = [action_label(setup, answer) for answer in answers if answer != current.decision]
    named = not short and len(answers) <= _MOST_IN_HEADLINE
    return listed([leader, *(others if named else [counted(len(others), "other")])], "or")


def _named(setup: Setup, tests: tuple[str, ...], short: bool = False) -> str:
    if len(tests) > (1 if short else _MOST_NAMED):
        return counted(len(tests), "result")
    variables = [setup.network[name] for name in tests]
    return listed([unasked(one.short_label if short else one.label) for one in variables])


def _for_now(current: CurrentDecision, but: str = "that is not settled") -> str:
    if current.undecided:
        return f"{in_a_sentence(focus_label(current))} is not ruled out."
    if current.decision == NONE_LIKELY:
        return f"No cause is likely so far, but {but}."
    if current.tied:
        return "Several answers are equally likely."
    if _leads_weakly(current):
        return "No answer stands out yet."
    return f"So far it leans to “{action_label(current.case.setup, current.decision)}”, but {but}."


def _leads_weakly(current: CurrentDecision) -> bool:
    return current.case.setup.has_many_diagnoses and chance_of_decision(current) < _LEANING_FROM


def _leans_too_low(current: CurrentDecision) -> bool:
    """Whether the leaning is to an action, such as self-care, that a standing warning forbids."""
    by_action = current.case.setup.decides_on_classes
    return by_action and not all(is_acted_on(current, alert) for alert in alerts(current))


def _repair_grounds(assessment: Assessment, step: NextStep) -> str:
    setup, repair = assessment.case.setup, assessment.case.fixed_by
    if step.alert and step.kind == "repair":
        return f"“{alert_name(setup, step.alert)}” is the likeliest cause, and is dealt with first."
    if step.alert:
        offer = offer_sentence(setup, step.alert) * (step.kind == "escalate")
        fixed = f"It is fixed by {repair_job.quoted(setup, repair)}." if repair else ""
        return _joined(fixed, f"“{alert_name(setup, step.alert)}” is not ruled out.", offer)
    if step.kind == "repair":
        unlocks = repair_job.needed_first(assessment, step.tests[0])
        return _joined(unlocks, repair_job.if_it_fails(assessment, step.tests[0]))
    if step.kind == "test":
        return repair_job.why_look_first(assessment, step.tests)
    if step.kind == "wait":
        return "What to try next depends on it."
    if step.kind == "escalate":
        return _joined(lost_repairs_sentence(assessment.current), repair_job.why_give_up(assessment))
    return ""


def _grounds(assessment: Assessment, step: NextStep) -> str:
    group = "" if step.tests or assessment.case.setup.original_rule else group_sentence(assessment)
    if step.alert and step.kind == "decide":
        found = alert_name(assessment.case.setup, step.alert)
        return f"“{found}” calls for this in any case. The {chance_phrase(assessment.current)}."
    if step.alert:
        offer = offer_sentence(assessment.case.setup, step.alert) * (step.kind == "escalate")
        return _joined(_not_ruled_out(assessment.current, step.alert), offer, group)
    if step.kind == "decide":
        return _why_decide(assessment, group, _why_it_ends(assessment, step))
    if step.kind == "escalate":
        standing = not_ruled_out_sentence(assessment) or group or _for_now(assessment.current)
        missed = assessment.lacks_a_test and could_settle_sentence(assessment)
        return f"{standing} {missed or _why_it_ends(assessment, step)}"
    return _why_go_on(assessment)


def _not_ruled_out(current: CurrentDecision, alert: Alert) -> str:
    name = alert_name(current.case.setup, alert)
    if _leans_too_low(current) or current.tied or _leads_weakly(current):
        return f"“{name}” is not ruled out."
    standing = _for_now(current, f"{in_a_sentence(name)} is not ruled out")
    other = current.undecided and alert.condition != current.query_condition
    return standing + f" Nor is {in_a_sentence(name)}." * other


def _why_decide(assessment: Assessment, group: str, ending: str) -> str:
    """`group` is the sentence on the ambiguity group, if there is one."""
    current = assessment.current
    if group:
        of_a_class = bool(current.case.setup.classes) and not more_likely_wrong(current)
        whole = not assessment.case.remaining or sum(rivals(assessment).values()) > 1 - TIE
        return _joined(f"The {chance_phrase(current)}." * of_a_class, group, ending * (not whole))
    chance = f"The {chance_phrase(current)}{most_likely(current, current.query_condition)}."
    return ending if current.expected_utilities else f"{chance} {ending}"


def _why_go_on(assessment: Assessment) -> str:
    current = assessment.current
    if _leans_too_low(current):
        return "It is too early to decide."
    if assessment.stop and assessment.contrary_stakes:
        return _for_now(current, "a mistake would cost more than testing")
    if current.case.setup.stop_rule == "posterior":
        return _for_now(current, "not surely enough to stop")
    return _for_now(current, f"more results {'could' if assessment.sdp else 'might'} change that")


def _why_it_ends(assessment: Assessment, step: NextStep) -> str:
    reason, sdp = assessment.stopping.reason, assessment.sdp
    if reason is StopReason.NO_TESTS_LEFT and _not_chosen(assessment.case):
        return "None of the chosen tests is left."
    if reason is StopReason.BUDGET_SPENT and step.kind == "decide":
        return "The budget allows no more tests."
    if reason is StopReason.SETTLED and sdp and sdp.exact and sdp.value == 1:
        return "The tests that are left cannot change this."
    return _WHY_IT_ENDS[reason]


def _not_chosen(case: Case) -> int:
    """How many tests could be done, but lie outside the range of the SDP."""
    return 0 if case.over is None else len(case.ranging_over(None).remaining) - len(case.remaining)


def _caution(assessment: Assessment, step: NextStep) -> str:
    if assessment.contrary_stakes and not assessment.stop:
        return "Further tests are likely to cost more than the mistakes that they would spare."
    if step.tests:
        return ""
    others = _not_chosen(assessment.case)
    cautions = [
        f"Only the chosen tests are counted, which leaves out {counted(others, 'test')}." * bool(others),
        rare_sentence(assessment),
    ]
    return " ".join(filter(None, cautions))


def _over_budget(case: Case, step: NextStep) -> str:
    orders = step.kind in ("test", "repair")
    if not orders or within(case.spent + case.cost(*step.tests), case.setup.stop.budget):
        return ""
    return "It costs more than the budget has left."


def _beside_the_model(
    said: Instruction, current: CurrentDecision, step: NextStep, own: NextStep | None
) -> Instruction:
    """Adds where the model disagrees with the guideline's `step`."""
    setup = current.case.setup
    if own is None:
        own = NextStep("decide", action=current.decision) if step.kind == "decide" else step
    asked, wanted = set(step.tests), set(own.tests)
    # Where waiting is free the model names one test at a time, and any of the guideline's round agrees.
    agrees = asked == wanted or (wanted < asked and not setup.prices_waiting)
    same_tests = asked <= wanted if step.kind == "wait" else agrees
    if said.closed or ((own.kind, own.action) == (step.kind, step.action) and same_tests):
        return said
    single = f"go on with “{_named(setup, own.tests)}”"
    would = {
        "test": f"order {round_label(setup, own.tests)} together" if own.tests[1:] else single,
        "repair": single,
        "wait": f"wait for {_named(setup, own.tests)}",
        "decide": f"decide “{action_label(setup, own.action or current.decision)}”",
        "escalate": "give up" if _gives_up(setup, own) else "escalate",
    }[own.kind]
    if step.tests and own.tests:
        return replace(said, disagreement=f"The model would {would} instead.")
    without = f" without {'these tests' if step.tests[1:] else 'this test'}" * bool(step.tests)
    chance = chance_phrase(current) + _too_high_to_rule_out(current, step)
    disagreement = f"The model disagrees: the {chance}, and it would {would}{without}."
    if setup.repairs:
        disagreement = f"The model disagrees: it would {would}."
    return replace(said, disagreement=disagreement, conflict=True)


def _too_high_to_rule_out(current: CurrentDecision, step: NextStep) -> str:
    """A clause, where the guideline takes the lowest zone's action and the probability is in a higher one."""
    rule = current.case.setup.rule
    if not isinstance(rule, ThresholdRule) or step.action != rule.actions[0] or not current.action:
        return ""
    return f", not below the {in_per_cent(rule.thresholds[0])}% that “{step.action}” needs"
