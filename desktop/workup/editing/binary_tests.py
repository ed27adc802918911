"""A variable of two states under one parent of two states, as sensitivity and specificity."""

from dataclasses import dataclass

from workup.editing.checks import RefusedEdit
from workup.editing.tables import set_entry
from workup.model.setup import Setup
from workup.tables.polarity import condition_among


@dataclass(frozen=True)
class BinaryTest:
    present: int
    """The index of the parent's state that is the condition."""
    positive: int
    """The index of the result that speaks for it."""
    sensitivity: float
    specificity: float


def present_state(setup: Setup, name: str) -> int | None:
    """The index of the state that means having the condition: the one that the setup weighs, if any.

    Otherwise it goes by the names of the two states, and is None if they do not tell.
    """
    variable = setup.network[name]
    weighed = {condition.states for condition in setup.conditions if condition.variable == name}
    if len(weighed) == 1:
        return variable.index_of(weighed.pop()[0])
    return condition_among(variable.states)


def binary_test(setup: Setup, name: str) -> BinaryTest | None:
    """The variable as a test of its parent, or None if it is not one.

    Where the results' names do not tell, the positive one is the likelier with the condition.
    """
    variable = setup.network[name]
    if variable.cpt.shape != (2, 2) or (parent := setup.network[variable.parents[0]]).auxiliary:
        return None
    if parent.decision or (present := present_state(setup, parent.name)) is None:
        return None
    table = variable.cpt
    if (positive := condition_among(variable.states)) is None:
        positive = int(table[present, 1] > table[1 - present, 1])
    return BinaryTest(
        present, positive, float(table[present, positive]), float(table[1 - present, 1 - positive])
    )


def set_accuracy(
    setup: Setup, name: str, sensitivity: float | None = None, specificity: float | None = None
) -> Setup:
    """Sets a test's sensitivity, its specificity, or both."""
    variable = setup.network[name]
    if (test := binary_test(setup, name)) is None:
        raise RefusedEdit(
            f"{variable.label} has no sensitivity and specificity: that takes two results, and one parent "
            "that is present or absent."
        )
    if sensitivity is not None:
        setup = set_entry(setup, name, (test.present,), variable.states[test.positive], sensitivity)
    if specificity is not None:
        setup = set_entry(setup, name, (1 - test.present,), variable.states[1 - test.positive], specificity)
    return setup
