"""Which of a table's actions is the more urgent, and what keeps the advice safe until mistakes are priced."""

from collections.abc import Sequence
from dataclasses import replace

from workup.model.conditions import Condition
from workup.model.errors import InvalidSetup
from workup.model.must_not_miss import MustNotMiss
from workup.model.setup import Setup, StopRules
from workup.model.urgency import urgency_by_name
from workup.tables.table import key

WARNING_LEVEL = 0.05
"""Above this probability, what must not be missed keeps a case from being settled."""

GUARD = f"is settled while a more urgent one has over {WARNING_LEVEL:.0%}"
UNORDERED = (
    f"Any action could be the most urgent, so one is settled only at {1 - WARNING_LEVEL:.0%} or more. "
    "Say which actions are the more urgent (--urgency), or what each mistake costs (--mistake)."
)


def by_urgency(actions: Sequence[str], given: Sequence[str] = ()) -> tuple[str, ...]:
    """The actions, most urgent first: as `given`, or as their names tell. Empty if they do not."""
    if given:
        named = {key(action): action for action in actions}
        if sorted(map(key, given)) != sorted(named):
            raise InvalidSetup(
                f"List each action once, the most urgent first. They are: {', '.join(actions)}."
            )
        return tuple(named[key(name)] for name in given)
    return urgency_by_name(actions)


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
    """Removes the guard on urgent actions, once prices weigh them. Warnings on diagnoses stay."""
    actions = [name for name in setup.losses.targets if setup.network[name].parents]
    kept = tuple(one for one in setup.must_not_miss if one.condition.variable not in actions)
    return replace(setup, must_not_miss=kept, stop=replace(setup.stop, posterior=None))


def guard_sentence(urgency: Sequence[str]) -> str:
    if not urgency:
        return UNORDERED
    return (
        f"From most to least urgent, the actions are: {', '.join(urgency)}. Mistakes have no price, so none "
        f"{GUARD}. To weigh them instead, say what they cost (--miss and --false-alarm, or --mistake)."
    )
