"""A copy of a case on which to try "what if". It is no patient, so it has no outcome and is not counted."""

from dataclasses import replace

from workup.casework.case import Case
from workup.casework.record import OF_THE_OUTCOME

WHAT_IF = " (what if)"


def what_if_copy(case: Case, name: str) -> Case:
    record = tuple(entry for entry in case.record if entry.deed not in OF_THE_OUTCOME)
    return replace(case, name=name, outcome=None, record=record)


def is_what_if(case: Case) -> bool:
    return WHAT_IF in case.name
