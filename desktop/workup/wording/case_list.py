"""Cases in words, for the list of cases and the tabs."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workup.advice.assessment import Assessment, final_assessment
from workup.advice.decision import CurrentDecision, decide
from workup.casework.case import Case
from workup.casework.summary import AdviceSummary, CaseSummary, InstructionSummary
from workup.casework.timing import is_overdue
from workup.model.errors import TooLarge
from workup.wording.advice import advice_shown, decision_lines, focus_label
from workup.wording.alerts import alert_figures
from workup.wording.instruction import Instruction, instruction
from workup.wording.names import action_label
from workup.wording.numbers import counted, percent
from workup.wording.times import due_text

COLUMNS = {
    "name": "Case",
    "next": "Instruction",
    "pending": "Pending",
    "probability": "Probability",
    "model": "Model",
    "changed": "Last change",
    "outcome": "Outcome",
}
SORT_KEYS = (*COLUMNS, "decision")
WARNING, OVERDUE, FIXED = "⚠", "◷", "✓"
NO_OUTCOME = "None yet"
_OPEN_IT = "Open it to see"


def advice_summary(
    current: CurrentDecision, assessment: Assessment | None, said: Instruction | None
) -> AdviceSummary:
    """`said` is None while the instruction could still change."""
    setup = current.case.setup
    shown = advice_shown(assessment) if assessment and assessment.is_final else None
    return AdviceSummary(
        decision=action_label(setup, current.decision),
        condition=focus_label(current),
        probability=float(current.probabilities[current.query_condition]),
        thresholds=decision_lines(setup),
        stop=shown.stop if shown else None,
        next_test=shown.next_test if shown else None,
        warnings=alert_figures(current),
        instruction=_instruction_summary(said) if said else None,
    )


def _instruction_summary(said: Instruction) -> InstructionSummary:
    """Without its costs, so that a list never has to wait for a plan's figures."""
    said = replace(said, costs="")
    conflict = said.disagreement if said.conflict else ""
    return InstructionSummary(
        said.kind, said.order, said.brief, said.alerts, said.rest, conflict, said.to_dict()
    )


def advice_to_store(case: Case, assessment: Assessment | None = None) -> AdviceSummary | None:
    """With the instruction. It assesses the case, unless it is given the final `assessment`."""
    current = None
    with suppress(TooLarge):
        current = assessment.current if assessment else decide(case)
        assessment = assessment or final_assessment(current)
    return advice_summary(current, assessment, instruction(assessment or current)) if current else None


def cells(case: CaseSummary) -> list[str]:
    """In the order of `COLUMNS`. A cell can take several lines."""
    if case.problem:
        return [case.name, f"{WARNING} Cannot be read\n{case.problem}", "", "", "", "", ""]
    probability = _probability(case.advice) if case.advice else ""
    changed = f"{case.changed.astimezone():%Y-%m-%d %H:%M}" if case.changed else ""
    said, pending = "\n".join(_instruction_lines(case)), "\n".join(_pending_lines(case))
    model = "\n".join(
        filter(None, [case.model_title, case.model_version and f"version {case.model_version}"])
    )
    return [case.name, said, pending, probability, model, changed, _outcome(case)]


def _outcome(case: CaseSummary) -> str:
    if case.outcome:
        return f"{case.outcome.text}\n{case.outcome.day}"
    return NO_OUTCOME if case.lacks_outcome else "Fixed"


def _instruction_lines(case: CaseSummary) -> list[str]:
    if said := case.instruction:
        escalated = said.kind == "escalate"
        lead = [*said.alerts, said.order]
        lead[-1] = f"{FIXED} " * case.closed + lead[-1]
        lead[0] = f"{WARNING} " * bool(said.alerts or escalated) + lead[0]
        return [*lead, *filter(None, [said.conflict or said.rest * escalated])]
    warnings = [f"{WARNING} {warning}" for warning in (case.advice.warnings if case.advice else ())]
    if earlier := case.advice or case.earlier_advice:
        about = percent(earlier.probability, earlier.thresholds)
        about = about if earlier.condition == earlier.decision else _probability(earlier)
        return [*warnings, _OPEN_IT, f"Earlier: {earlier.decision} ({about})"]
    return [_OPEN_IT]


def _pending_lines(case: CaseSummary) -> list[str]:
    """The one that is due first leads. So does each time, since a narrow column cuts off the end."""
    if case.closed:
        return list(case.pending)
    awaited = zip(case.pending, case.due, strict=True)
    return [
        f"{OVERDUE} " * is_overdue(due) + ": ".join(filter(None, [due_text(due), label]))
        for label, due in sorted(awaited, key=lambda pair: pair[1].timestamp() if pair[1] else math.inf)
    ]


def _probability(advice: AdviceSummary) -> str:
    return f"{percent(advice.probability, advice.thresholds)} {advice.condition}"


def needs_attention(case: CaseSummary) -> bool:
    """Whether it has a condition that must not be missed, is to be escalated, or cannot be read."""
    escalated = case.instruction and case.instruction.kind == "escalate"
    return bool(case.problem or escalated or (case.advice and case.advice.warnings))


def tab_state(case: CaseSummary) -> str:
    """As in "CTPA next" or "result due 14:20". An ellipsis stands for an instruction that is on its way."""
    said = case.instruction
    state = "cannot be read" if case.problem else said.brief if said else "…"
    waiting = said is None or said.kind == "wait"
    if case.closed:
        state = f"{FIXED} {state}"
    elif is_overdue(case.first_due):
        state = f"{OVERDUE} result overdue" if waiting else f"{OVERDUE} overdue, {state}"
    elif said and waiting and case.first_due:
        state = f"result {due_text(case.first_due)}"
    return f"{WARNING} {state}" if needs_attention(case) else state


def sort_key(case: CaseSummary, column: str, texts: Sequence[str] = ()) -> Any:
    """Numbers and times go by value, and the digits in a name as numbers: bed 2 before bed 10.

    `texts` are the cells, if they are at hand.
    """
    if column == "probability":
        return case.advice.probability if case.advice else -1.0
    if column == "changed":
        return case.changed.timestamp() if case.changed else 0.0
    if column == "pending" and case.first_due:
        return False, "", case.first_due.timestamp()
    if column == "decision":
        text = case.advice.decision.casefold() if case.advice else ""
    else:
        text = (texts or cells(case))[list(COLUMNS).index(column)].casefold()
    return not text, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text)


def is_found(query: str, texts: Iterable[str]) -> bool:
    text = " ".join(texts).casefold()
    return all(word in text for word in query.casefold().split())


def overview(cases: Sequence[CaseSummary]) -> str:
    """Cases without an outcome are counted once outcomes are being recorded."""
    recording = any(case.outcome for case in cases)
    counts = {
        "with a warning": sum(bool(case.advice and case.advice.warnings) for case in cases),
        "awaiting results": sum(bool(case.pending) and not case.closed for case in cases),
        "overdue": sum(is_overdue(case.first_due) for case in cases),
        "closed": sum(case.closed for case in cases),
        "without an outcome": sum(case.lacks_outcome for case in cases) * recording,
        "that cannot be read": sum(bool(case.problem) for case in cases),
    }
    parts = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    return counted(len(cases), "case") + (f": {parts}." if parts else ".")
