"""Which of the actions that a model gives its diagnoses is the more urgent."""

import re
import unicodedata
from collections.abc import Sequence

from workup.model.setup import Setup

_GRADES = (
    r"emergency( care| department| room)?|emergent|ambulance|999|911|112|a&e|ed|er|immediate(ly)?|red",
    r"urgent( care| referral| gp)?|same[ -]day( gp)?|hospital|admit|amber|orange",
    r"refer(ral)?|specialist|yellow",
    r"gp|doctor|physician|primary care|general practi(ce|tioner)|routine( gp| care)?"
    r"|non[ -]?(urgent|emergent)",
    r"pharmac(y|ist)",
    r"self[ -]?care|(stay )?home( care)?|rest|reassur(e|ance)|watch and wait|none|no action|discharge|green",
)
"""Whole names only: "no emergency" holds the word too."""
_VERB = r"((call|see|go to|visit|seek|send to) )?((an?|the|your) )?"


def urgency_by_name(actions: Sequence[str]) -> tuple[str, ...]:
    """The actions, most urgent first. Empty unless their names tell the order."""
    graded = {}
    for action in actions:
        name = " ".join(re.sub(r"[_()–−]|\.$", " ", unicodedata.normalize("NFKC", action).casefold()).split())
        grades = (i for i, pattern in enumerate(_GRADES) if re.fullmatch(f"{_VERB}({pattern})", name))
        if (grade := next(grades, None)) is None or grade in graded:
            return ()
        graded[grade] = action
    return tuple(graded[grade] for grade in sorted(graded))


def urgency_of(setup: Setup) -> tuple[str, ...]:
    """The diagnoses' actions, most urgent first. Empty if their order is not known.

    Warnings on the first action, on the first two and so on state an order, whatever the names are.
    """
    target = setup.losses.sole_target
    if not (setup.decides_on_classes and target):
        return ()
    actions = setup.network[target].states
    watched = [set(one.condition.states) for one in setup.must_not_miss if one.condition.variable == target]
    order = tuple(sorted(actions, key=lambda action: -sum(action in states for states in watched)))
    stated = all(set(order[:end]) in watched for end in range(1, len(order)))
    return order if stated else urgency_by_name(actions)
