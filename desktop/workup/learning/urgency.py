"""Which of a table's actions is the more urgent, and what keeps the advice safe until mistakes are priced."""

import re
from collections.abc import Sequence
from dataclasses import replace

from workup.model.conditions import Condition
from workup.model.errors import InvalidSetup
from workup.model.must_not_miss import MustNotMiss
from workup.model.setup import Setup, StopRules
from workup.tables.table import key

WARNING_LEVEL = 0.05
"""Above this probability, what must not be missed keeps a case from being settled."""

GUARD = f"is settled while a more urgent one has over {WARNING_LEVEL:.0%}"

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


def by_urgency(actions: Sequence[str], given: Sequence[str] = ()) -> tuple[str, ...]:
    """The actions, most urgent first: as `given`, or as their names tell. Empty if they do not."""
    if given:
        named = {key(action): action for action in actions}
        if sorted(map(key, given)) != sorted(named):
            raise InvalidSetup(
                f"List each action once, the most urgent first. They are: {', '.join(actions)}."
            )
        return tuple(named[key(name)] for name in given)
    graded = {
        grade: action
        for action in actions
        for grade, pattern in enumerate(_GRADES)
        if re.fullmatch(f"{_VERB}({pattern})", key(action))
    }
    return tuple(graded[grade] for grade in sorted(graded)) if len(graded) == len(actions) else ()


def guarded(setup: Setup, urgency: Sequence[str]) -> Setup:
    """Keeps the most probable action from being settled while a more urgent one may well be needed.

    Where their order is not known, any other could be the more urgent.
    """
    if not urgency:
        return replace(setup, stop=StopRules(rule="posterior", posterior=1 - WARNING_LEVEL))
    (target,) = setup.losses.targets
    at_least = (Condition(target, tuple(urgency[:end])) for end in range(1, len(urgency)))
    guards = (MustNotMiss(condition, WARNING_LEVEL) for condition in at_least)
    return replace(setup, must_not_miss=(*guards, *setup.must_not_miss))


def unguarded(setup: Setup) -> Setup:
    """For a setup whose prices now weigh the actions. Diagnoses that must not be missed stay."""
    actions = [name for name in setup.losses.targets if setup.network[name].parents]
    kept = tuple(one for one in setup.must_not_miss if one.condition.variable not in actions)
    return replace(setup, must_not_miss=kept, stop=replace(setup.stop, posterior=None))


def guard_sentence(urgency: Sequence[str]) -> str:
    if not urgency:
        return (
            f"Mistakes have no price, so an action is settled only at {1 - WARNING_LEVEL:.0%} or more. "
            "Say which actions are the more urgent (--urgency), or what mistakes cost (--mistake)."
        )
    return (
        f"From most to least urgent, the actions are: {', '.join(urgency)}. Mistakes have no price, so none "
        f"{GUARD}. To weigh them instead, say what they cost (--miss and --false-alarm, or --mistake)."
    )
