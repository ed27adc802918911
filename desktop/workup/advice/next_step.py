"""What the model, and what the guideline, would have done next. `wording/instruction.py` puts it in words."""

from dataclasses import dataclass
from typing import Literal

from workup.advice.alerts import Alert, NoTest, alerts, alerts_against, is_acted_on, pending_that_could_clear
from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision
from workup.advice.planning.plan import Plan
from workup.advice.stopping import StopReason
from workup.casework.case import Case
from workup.casework.guideline import GuidelineStep, guideline_step
from workup.casework.needless_steps import needless_questions
from workup.model.adjusted_cut_offs import unsettled_value
from workup.model.findings import Finding, ImpossibleFindings
from workup.model.rules import ThresholdRule

InstructionKind = Literal["test", "repair", "wait", "decide", "escalate"]


@dataclass(frozen=True)
class NextStep:
    kind: InstructionKind
    tests: tuple[str, ...] = ()
    """To do, or to wait for. Several to do are a round."""
    action: str | None = None
    """The decision to take. With `escalate`, a middle zone, if the case is in one."""
    alert: Alert | None = None
    """The condition that must not be missed, if the step would have been another but for it."""
    fixing: float = 0.0
    """The chance that its repair works, where that is known already."""


def model_step(assessment: Assessment) -> NextStep:
    if found := _found_and_covered(assessment.current):
        return NextStep("decide", action=assessment.case.setup.model_actions[-1], alert=found)
    if waiting := assessment.wait_for:
        return NextStep("wait", waiting)
    if len(assessment.order_now) > 1:
        return NextStep("test", assessment.order_now)
    current, case = assessment.current, assessment.case
    if test := _recommended(assessment) or _missing_finding(assessment):
        # Trying a repair is acting, like a decision, so what must not be missed is dealt with first.
        step = _get_result(case, test)
        if not (open_alerts := alerts_against(current, test) if step.kind == "repair" else []):
            return step
        if all(is_acted_on(current, alert) for alert in open_alerts) and (safe := _safe_repair(assessment)):
            return NextStep("repair", (safe,), alert=open_alerts[0])
    else:
        open_alerts = [alert for alert in alerts(current) if not is_acted_on(current, alert)]
    for alert in open_alerts:
        under_way = case.setup.prices_waiting or case.setup.repairs
        if under_way and (clearing := pending_that_could_clear(case, alert)):
            return NextStep("wait", clearing, alert=alert)
        if alert.test and alert.test.affordable and alert.test.clears:
            return NextStep("test", (alert.test.name,), alert=alert)
    if _is_settled(assessment) and not open_alerts:
        return NextStep("decide", action=current.decision)
    if awaited := next((alert for alert in open_alerts if alert.no_test is NoTest.PENDING), None):
        return NextStep("wait", case.setup.in_order(case.pending), alert=awaited)
    if case.setup.repairs:
        return NextStep("escalate", alert=next(iter(open_alerts), None))
    # A test that the SDP does not range over still gives its result.
    narrowed = case.over is not None
    beyond = [t for t in case.ranging_over(None).relevant_tests() if t in case.pending] if narrowed else []
    if pending := assessment.stopping.pending or tuple(beyond):
        return NextStep("wait", pending)
    zone = current.decision if current.undecided else None
    return NextStep("escalate", action=zone, alert=next(iter(open_alerts), None))


def planned_step(case: Case, plan: Plan) -> tuple[str, ...]:
    """The tests to order or to wait for, or the repair to try. Empty where the plan stops."""
    if (first := plan.tree.test) in case.pending and case.setup.prices_waiting:
        return case.setup.in_order(case.pending)
    return plan.order_now or ((first,) if first else ())


def guideline_next_step(current: CurrentDecision, step: GuidelineStep) -> NextStep:
    """For a case that is on its guideline."""
    case, rule = current.case, current.case.setup.rule
    if tests := tuple(test for test in step.tests if test not in case.pending):
        return NextStep("test", tests) if len(tests) > 1 else _get_result(case, tests[0])
    if step.tests:
        return NextStep("wait", step.tests)
    if case.setup.repairs:
        return end_of_repairs(current)
    action = step.node.decision or current.decision
    undecided = isinstance(rule, ThresholdRule) and rule.is_undecided(action)
    return NextStep("escalate" if undecided else "decide", action=action)


def end_of_repairs(current: CurrentDecision) -> NextStep:
    """For a repair job that has no further step: it is fixed, or given up."""
    return NextStep("decide", action=current.decision) if current.case.fixed_by else NextStep("escalate")


def value_in_doubt(case: Case) -> tuple[Finding, str] | None:
    """A measured value, and the variable to ask for because its cut-off could make the next test needless."""
    if (unsettled := unsettled_value(case.setup.network, case.findings_by_name)) is None:
        return None
    finding, enough = unsettled
    try:
        steps = guideline_step(case), guideline_step(case.enter(enough))
    except ImpossibleFindings:
        return None
    same = all(step and not step.left for step in steps) and steps[0] == steps[1]
    return None if same else (finding, enough.variable)


def _found_and_covered(current: CurrentDecision) -> Alert | None:
    """A test's result that must not be missed, and that calls for the highest action by itself."""
    case = current.case
    entered = case.resulted.intersection(case.setup.tests_by_name)
    found = {one for one in case.setup.covered if one.variable in entered}
    return next((one for one in alerts(current) if one.condition in found), None) if found else None


def _recommended(assessment: Assessment) -> str | None:
    """A free question ranks first, also when it is too late for the tests that it was meant to spare."""
    first = assessment.recommended_test
    if first is None or first not in (needless := needless_questions(assessment.case)):
        return first
    return next(
        (one.name for one in assessment.tests if one.can_come_next and one.name not in needless), first
    )


def _get_result(case: Case, test: str) -> NextStep:
    if test in case.pending:
        return NextStep("wait", (test,))
    return NextStep("repair" if case.setup.network[test].repair else "test", (test,))


def _safe_repair(assessment: Assessment) -> str | None:
    """The best of those that can be tried now, and that no warning stands against."""
    usable = (test.name for test in assessment.tests if test.repair and test.can_come_next)
    return next((name for name in usable if not alerts_against(assessment.current, name)), None)


def _missing_finding(assessment: Assessment) -> str | None:
    """A finding that a useful test needs first, and that is pending or is not a ranked test."""
    case, ranked = assessment.case, {test.name for test in assessment.tests}
    blocked = (test for test in assessment.tests if test.has_bearing and test.affordable)
    needed = (need.variable for test in blocked for need in test.waits_for)
    missing = (name for name in needed if name not in ranked and not case.waits_for(name))
    return None if assessment.stop else next(missing, None)


def _is_settled(assessment: Assessment) -> bool:
    """Whether testing has ended with a decision that can be acted on."""
    current, stopping, rule = assessment.current, assessment.stopping, assessment.case.setup.stop_rule
    if rule == "fixed":
        return stopping.reason is StopReason.FIXED
    if not assessment.stop or current.undecided or assessment.lacks_a_test or current.tied:
        return False
    if stopping.reason is StopReason.BUDGET_SPENT:
        return rule == "value"  # which has no level to fall short of
    if stopping.reason is StopReason.NO_TESTS_LEFT and rule == "posterior":
        return assessment.case.setup.has_middle_zone or bool(stopping.posterior_past_level)
    return stopping.reason is not StopReason.UNLIKELY_TO_SETTLE
