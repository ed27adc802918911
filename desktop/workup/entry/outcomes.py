"""An outcome from the words that name it."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import TypeVar

from workup.casework.case import Case
from workup.casework.outcome import (
    LAST_RESORT,
    NO_FAULT,
    SOMETHING_ELSE,
    CaseOutcome,
    InvalidOutcome,
    can_be_something_else,
    confirmable,
    diagnosis_text,
    new_outcome,
)
from workup.entry.column_reader import fitting
from workup.model.errors import suggestion
from workup.model.labels import first_few
from workup.model.rules import FaultsRule
from workup.model.setup import Setup
from workup.tables.dates import day_from
from workup.tables.frames import cell_text
from workup.tables.table import key

_Case = TypeVar("_Case", bound=Case)


def with_outcome_named(case: _Case, given: object, day: object = None) -> _Case:
    """`given` is one text or several. With none, or only empty ones, the case has no outcome."""
    values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not (texts := [text for value in values if (text := cell_text(value).strip())]):
        if day:
            raise InvalidOutcome("A date was given without an outcome. Give the outcome too.")
        return replace(case, outcome=None)
    outcome = _outcome_named(case.model, texts, day_from(day) if day else None)
    if case.fixed_by and (outcome.last_resort or outcome.fixed_by not in ("", case.fixed_by)):
        raise InvalidOutcome(
            f"The case says that {case.fixed_by} fixed it. If not, correct that result first."
        )
    if outcome.fixed_by in case.resulted - {case.fixed_by}:
        raise InvalidOutcome(
            f"The case says that {outcome.fixed_by} failed. If not, correct that result first."
        )
    return replace(case, outcome=outcome)


def _outcome_named(model: Setup, texts: Iterable[str], day: date | None) -> CaseOutcome:
    """Each text names a diagnosis, a fault or what fixed it. The model's own names come before our words."""
    diagnoses, repairs = (
        _diagnoses(model),
        {name: [name, model.network[name].label] for name in model.repairs},
    )
    confirmed: list[tuple[str, str]] = []
    fixes: set[str] = set()
    other, last_resort, no_fault = None, False, False
    for text in texts:
        word, _, rest = text.partition(":")
        if found := fitting(text, list(diagnoses.values())):
            if found[1:]:
                names = first_few(
                    [spellings[0] for i, spellings in enumerate(diagnoses.values()) if i in found]
                )
                raise InvalidOutcome(f"The outcome “{text}” could be any of {names}. Give one of those.")
            confirmed.append(list(diagnoses)[found[0]])
        elif found := fitting(text, list(repairs.values())):
            fixes.update(list(repairs)[index] for index in found)
        elif key(word) == key(SOMETHING_ELSE) and can_be_something_else(model):
            other = rest
        elif repairs and fitting(text, [[LAST_RESORT, "last resort", model.stop.last_resort]]):
            last_resort = True
        elif key(text) == key(NO_FAULT) and _are_faults(model):
            no_fault = True
        else:
            raise _unknown(model, text, [spellings[0] for spellings in diagnoses.values()])
    if len(fixes) > 1:
        raise InvalidOutcome(f"A problem is fixed once: give one of {first_few(sorted(fixes))}.")
    if no_fault and confirmed:
        raise InvalidOutcome("The outcome cannot be both a fault and no fault.")
    fix = min(fixes, default="")
    return new_outcome(model, confirmed, other=other, fixed_by=fix, last_resort=last_resort, day=day)


def _diagnoses(model: Setup) -> dict[tuple[str, str], list[str]]:
    """The spellings of each variable and state. The first is the one that messages offer."""
    choices, spellings = confirmable(model), {}
    for name, states in choices.items():
        variable = model.network[name]
        for state in states:
            label = variable.label_of(state)
            short = [name, variable.label] if len(states) == 1 else [state, label] * (len(choices) == 1)
            in_full = [f"{name}={state}", f"{variable.label}={label}", diagnosis_text(model, name, state)]
            spellings[name, state] = [*short, *in_full, *[name, variable.label] * _are_faults(model)]
    return spellings


def _are_faults(model: Setup) -> bool:
    return isinstance(model.rule, FaultsRule)


def _unknown(model: Setup, text: str, diagnoses: list[str]) -> InvalidOutcome:
    words = [NO_FAULT] * _are_faults(model) + [SOMETHING_ELSE] * can_be_something_else(model)
    offered = ", ".join([first_few(diagnoses, most=20), *(f"“{word.lower()}”" for word in words)])
    fixes = (
        f" Or say what fixed it: {first_few(model.repairs, most=20)}, “last resort”." if model.repairs else ""
    )
    return InvalidOutcome(
        f"“{text}” is no outcome of this model.{suggestion(text, [*diagnoses, *model.repairs])} "
        f"The outcomes are: {offered}.{fixes}"
    )
