"""The checks that edits share, and the labels and priors that they look up in a network."""

from collections.abc import Collection, Sequence
from math import prod

from workup.formats.limits import TableAllowance
from workup.inference.engine import Inference
from workup.model.arrays import Floats
from workup.model.errors import TooLarge, UnknownName, WorkupError
from workup.model.network import Network, Variable

MOST_ENTRIES = 1_048_576
"""For a table that an edit enlarges: 19 parents of two states."""


class RefusedEdit(WorkupError):
    """An edit that cannot be made. The model stays as it was."""


def visible(network: Network, name: str) -> Variable:
    """The variable. An edit of a hidden variable or a utility is refused."""
    if name not in network and any(utility.name == name for utility in network.utilities):
        raise RefusedEdit(f"{name} is a utility node, whose table and arcs cannot be edited here.")
    if network[name].auxiliary:
        raise UnknownName(f"“{name}” is a hidden variable, which cannot be edited.")
    return network[name]


def fresh_name(name: str, taken: Collection[str], kind: str) -> str:
    if not (name := " ".join(name.split())):
        raise RefusedEdit(f"A {kind} needs a name.")
    if name in taken:
        raise RefusedEdit(f"There is already a {kind} called “{name}”.")
    return name


def node_names(network: Network) -> set[str]:
    return {*network.sizes, *(utility.name for utility in network.utilities)}


def check_size(network: Network, variable: Variable, shape: Sequence[int]) -> None:
    """Refuses a table of this shape if it would be too large. Call it before making the table."""
    if prod(shape) > max(MOST_ENTRIES, variable.cpt.size):
        raise TooLarge(
            f"The table of {variable.label} would have {prod(shape):,} entries, and the limit is "
            f"{MOST_ENTRIES:,}. A noisy-OR can have more parents."
        )
    allowance = TableAllowance()
    for other in network:
        if other.name != variable.name:
            allowance.claim(other.label, other.cpt.shape)
    allowance.claim(variable.label, shape)


def prior(network: Network, name: str) -> Floats:
    """The variable's distribution before any finding. The options of a decision count as equally likely."""
    (joint,) = Inference(network).joints([(name,)])
    shares: Floats = joint / joint.sum()
    return shares


def row_text(network: Network, variable: Variable, row: Sequence[int]) -> str:
    """Names a row of a table in a message, as in "Cough if Flu is Yes"."""
    given = [
        f"{network[parent].label} is {network[parent].state_labels[state]}"
        for parent, state in zip(variable.parents, row, strict=True)
    ]
    return f"{variable.label} if {' and '.join(given)}" if given else variable.label


def node_label(network: Network, name: str) -> str:
    """The label of a variable or a utility."""
    return next((one.label for one in network.utilities if one.name == name), None) or network[name].label
