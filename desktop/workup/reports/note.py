"""The note for the health record: the instruction, the findings, the user's own note, and a signature."""

from dataclasses import replace
from datetime import datetime
from itertools import groupby

from workup.casework.case import Case
from workup.model import about
from workup.model.conditions import Condition
from workup.model.findings import Finding
from workup.reports.facts import Standing
from workup.reports.summary import open_tests, timed_label
from workup.wording.adjustments import THIS_CASE_ONLY, adjustment_text
from workup.wording.advice import SHORT_DISCLAIMER, chance_phrase, decision_lines
from workup.wording.differential import differential_text
from workup.wording.names import condition_label, finding_text
from workup.wording.numbers import amount, percent
from workup.wording.record import outcome_sentence
from workup.wording.repair_figures import causes_heading
from workup.wording.repair_job import cause_sentence
from workup.wording.times import time_text
from workup.wording.tried import spent_sentence, tried
from workup.wording.uncertainty import span_text

_MOST_DIAGNOSES = 3


def note(standing: Standing, made: datetime) -> str:
    case = standing.case
    lines = [
        [standing.instruction.text, _chances(standing)],
        [*(_tried if case.setup.repairs else _findings)(case), *open_tests(case), _adjustments(case)],
        [outcome_sentence(case)],
        [_own_note(case)],
        [_signature(case, made), SHORT_DISCLAIMER],
    ]
    return "".join(f"{line}\n" for parts in lines if (line := " ".join(filter(None, parts))))


def _chances(standing: Standing) -> str:
    """The condition's probability, or those of the likeliest diagnoses, each with its range."""
    current, setup, spans = standing.current, standing.case.setup, standing.ranges

    if setup.repairs and not spans and cause_sentence(current) in standing.instruction.text:
        return ""

    def chance(condition: Condition) -> str:
        return percent(current.probabilities[condition], decision_lines(setup))

    def figure(condition: Condition) -> str:
        span = f" (range {span_text(setup, spans[condition])})" if condition in spans else ""
        return f"{condition_label(setup, condition)} {chance(condition)}{span}"

    if not setup.original_rule and (setup.classes or (setup.has_many_diagnoses and not spans)):
        return f"{causes_heading(standing.case)}: {differential_text(current, _MOST_DIAGNOSES, '; ')}."
    focus = current.query_condition
    possible = (one for one in setup.weighed if one != focus and current.probabilities[one] > 0)
    rivals = sorted(possible, key=lambda one: -current.probabilities[one])[: _MOST_DIAGNOSES - 1]
    if chance_phrase(current) not in standing.instruction.text:
        return f"{'Likeliest' if rivals else 'Probability'}: {'; '.join(map(figure, [focus, *rivals]))}."
    # The instruction has given the figure.
    span = f"Range of that chance: {span_text(setup, spans[focus])}." if focus in spans else ""
    return f"{span} Next likeliest: {'; '.join(map(figure, rivals))}.".lstrip() if rivals else span


def _findings(case: Case) -> list[str]:
    """In order of time. Findings of the same minute share one sentence."""

    def minute(finding: Finding) -> float:
        time = case.found_at.get(finding.variable)
        return time.timestamp() // 60 if time else 0

    sentences: list[str] = []
    for _, (first, *others) in groupby(sorted(case.findings, key=minute), minute):
        time = time_text(case.found_at.get(first.variable))
        lead = f"At {time}" if sentences else f"Findings at {time}" if time else "Findings"
        sentences.append(f"{lead}: {'; '.join(_result(case, one) for one in (first, *others))}.")
    return sentences or ["No findings yet."]


def _tried(case: Case) -> list[str]:
    """In the order of entry, each step with its cost."""
    unit = case.setup.cost_unit
    steps = [
        _result(case, one) + (f" (cost {amount(cost, unit)})" if cost else "") for one, cost in tried(case)
    ]
    return (
        [f"Tried, in order: {'; '.join(steps)}.", spent_sentence(case)] if steps else ["Nothing tried yet."]
    )


def _result(case: Case, finding: Finding) -> str:
    variable = case.setup.network[finding.variable]
    ticked = [item.label for item in variable.checklist if item.name in (finding.ticked or ())]
    items = "" if finding.ticked is None else f" [{'; '.join(ticked) or 'no item applies'}]"
    earlier = [timed_label(case, one) for one in case.earlier_results if one.variable == variable.name]
    return finding_text(case.setup, finding) + items + f" [earlier: {'; '.join(earlier)}]" * bool(earlier)


def _adjustments(case: Case) -> str:
    texts = [adjustment_text(case, one) for one in case.adjustments]
    return f"{THIS_CASE_ONLY}: {'; '.join(texts)}." if texts else ""


def _own_note(case: Case) -> str:
    lines = [line.rstrip() for line in case.notes.strip().splitlines() if line.strip()]
    return "Note: " + "\n".join(lines) if lines else ""


def _signature(case: Case, made: datetime) -> str:
    setup = case.setup
    source = ["Workup", setup.title and f"model “{setup.title}”", f"version {about.version(case.model)}"]
    source += [f"guideline “{setup.guideline.name}”"] if setup.guideline else []
    parts = (case.name, case.author, time_text(made, dated=True), ", ".join(filter(None, source)))
    # In a health record, a list of whom the model is not for would read like findings.
    whom = about.meant_for(replace(case.model, not_for=""))
    return " ".join(f"{' · '.join(part for part in parts if part.strip())}. {whom}".split())
