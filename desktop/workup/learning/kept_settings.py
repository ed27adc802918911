"""Moves a setup to the network that a refit has learned, and says what is new or lost."""

import re
from collections.abc import Iterator
from dataclasses import replace

from workup.learning.recipe import OnDefaultCosts
from workup.model.errors import InvalidSetup
from workup.model.labels import first_few, remark_on
from workup.model.network import Network, Variable
from workup.model.network_changes import with_labels_of
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup
from workup.model.transfer import RuleMisfit, transfer_setup

_WORD = re.compile(r"(?!to\b)\b[^\W\d_]{2}")
"""Finds a word in a range's label. Only a user puts one there: generated labels read "5 to < 10"."""


def with_settings_kept(old: Setup, learned: Setup) -> tuple[Setup, list[str]]:
    """`old` with the network, new tests and training record of `learned`, and a remark on each change."""
    before, after = old.network, with_labels_of(old.network, learned.network)
    try:
        moved, misfits = transfer_setup(old, after)
    except RuleMisfit as error:
        raise InvalidSetup(
            f"The decision rests on {error.removed}, and no case in the table has that. If the table's "
            "values stand for it, say which (--present)."
            if error.removed
            else f"{error} Leave those rows out, or build a new model and set its losses."
        ) from None
    added = [test for test in learned.tests if test.name not in before]
    on_added = remark_on(
        "New tests, which cost 1 until that is set: {}.", (after[t.name].label for t in added)
    )
    remarks = [
        *_remarks_on_variables(before, moved.network),
        *map(OnDefaultCosts, on_added),
        *(one.remark for one in misfits if one.part != "test"),  # a test is named among the variables
        *_remarks_on_new_diagnoses(before, moved),
    ]
    if old.validation:
        remarks.append(f"The validation on {old.validation.table} was of the earlier model: repeat it.")
    old_table = old.training and old.training.table
    refitted = replace(
        moved,
        tests=(*moved.tests, *added),
        sources=tuple(dict.fromkeys([*learned.sources, *(s for s in old.sources if s != old_table)])),
        training=learned.training,
        validation=None,
        issued=False,
    )
    return refitted, remarks


def _remarks_on_variables(before: Network, after: Network) -> Iterator[str]:
    gone = (one.label for one in before.visible if one.name not in after)
    yield from remark_on("No longer in the model, as the table gives nothing to learn them from: {}.", gone)
    pairs = [(before[new.name], new) for new in after.visible if new.name in before]
    unscored = (old.label for old, new in pairs if old.checklist and not new.checklist)
    yield from remark_on("The checklist no longer fits the results of: {}.", unscored)
    recut = [(old, new) for old, new in pairs if _is_recut(old, new)]
    for old, new in (pair for pair in pairs if pair not in recut):
        for sentence, one, other in (("No case has", old, new), ("The table adds", new, old)):
            if only := [f"“{one.label_of(state)}”" for state in one.states if state not in other.states]:
                yield f"{sentence} {first_few(only)} in {new.label}."
    yield from remark_on("Cut into other ranges than before: {}.", (new.label for _, new in recut))
    yield from remark_on(
        "The labels that were given to the old ranges no longer apply in: {}.",
        (
            new.label
            for old, new in recut
            if any(map(_WORD.search, {*old.state_labels} - {*new.state_labels}))
        ),
    )


def _remarks_on_new_diagnoses(before: Network, setup: Setup) -> list[str]:
    if not isinstance(setup.rule, ThresholdRule):
        return []
    condition = setup.rule.condition
    target, known = setup.network[condition.variable], (*before[condition.variable].states, *condition.states)
    return remark_on(
        "The rule still decides on its one condition, and says nothing of {}. To name the most "
        "probable diagnosis instead, change the rule.",
        (target.label_of(state) for state in target.states if state not in known),
    )


def _is_recut(old: Variable, new: Variable) -> bool:
    return any((*old.ranges, *new.ranges)) and not set(new.states) <= set(old.states)
