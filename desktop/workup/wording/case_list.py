"""A list of cases in words."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision, decide
from workup.casework.case import Case
from workup.casework.summary import AdviceSummary, CaseSummary
from workup.model.errors import TooLarge
from workup.wording.advice import advice_shown, decision_lines
from workup.wording.alerts import alert_figures
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import counted, percent
from workup.wording.record import next_step

COLUMNS = {
    "name": "Case",
    "model": "Model",
    "decision": "Decision",
    "probability": "Probability",
    "pending": "Pending",
    "next": "Next",
    "changed": "Last change",
}
_OPEN_IT = "Open it to see"


def advice_summary(current: CurrentDecision, assessment: Assessment | None) -> AdviceSummary:
    """The next step is left out while more futures or a plan could still change it."""
    setup = current.case.setup
    shown = (
        advice_shown(assessment)
        if assessment and assessment.finished and not assessment.awaits_plan
        else None
    )
    return AdviceSummary(
        decision=action_label(setup, current.decision),
        condition=condition_label(setup, current.query_condition, short=True),
        probability=float(current.probabilities[current.query_condition]),
        thresholds=decision_lines(setup),
        stop=shown.stop if shown else None,
        next_test=shown.next_test if shown else None,
        warnings=alert_figures(current),
        unsettled=shown.unsettled if shown else "",
    )


def advice_to_store(case: Case, assessment: Assessment | None = None) -> AdviceSummary | None:
    """`assessment` is that of `case`. Without one, only the decision is worked out, which is quick."""
    try:
        return advice_summary(assessment.current if assessment else decide(case), assessment)
    except TooLarge:
        return None


def cells(case: CaseSummary) -> list[str]:
    """In the order of `COLUMNS`. Warnings and earlier advice take further lines of the decision."""
    if case.problem:
        return [case.name, "", f"⚠ Cannot be read\n{case.problem}", "", "", "", ""]
    decision, probability, following = _OPEN_IT, "", ""
    if advice := case.advice:
        decision = "\n".join([advice.decision, *(f"⚠ {warning}" for warning in advice.warnings)])
        probability = _probability(advice)
        following = next_step(advice.stop, advice.next_test, advice.unsettled) or _OPEN_IT
        following += ", with a warning" * bool(advice.warnings and advice.stop and not advice.next_test)
    elif earlier := case.earlier_advice:
        decision += f"\nEarlier: {earlier.decision} ({_probability(earlier)})"
    changed = f"{case.changed.astimezone():%Y-%m-%d %H:%M}" if case.changed else ""
    return [case.name, case.model_title, decision, probability, ", ".join(case.pending), following, changed]


def _probability(advice: AdviceSummary) -> str:
    about = "" if advice.condition == advice.decision else f" {advice.condition}"
    return percent(advice.probability, advice.thresholds) + about


def sort_key(case: CaseSummary, column: str, texts: Sequence[str] = ()) -> Any:
    """Numbers and times go by value, and the digits in a name as numbers: bed 2 before bed 10.

    `texts` are the cells, if they are at hand.
    """
    if column == "probability":
        return case.advice.probability if case.advice else -1.0
    if column == "changed":
        return case.changed.timestamp() if case.changed else 0.0
    text = (texts or cells(case))[list(COLUMNS).index(column)].casefold()
    return not text, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text)


def is_found(query: str, texts: Iterable[str]) -> bool:
    text = " ".join(texts).casefold()
    return all(word in text for word in query.casefold().split())


def overview(cases: Sequence[CaseSummary]) -> str:
    counts = {
        "with a warning": sum(bool(case.advice and case.advice.warnings) for case in cases),
        "awaiting results": sum(bool(case.pending) for case in cases),
        "that cannot be read": sum(bool(case.problem) for case in cases),
    }
    parts = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    return counted(len(cases), "case") + (f": {parts}." if parts else ".")
