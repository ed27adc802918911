"""What all edits share: a setup around changed variables, and the checks that they have in common."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from math import prod

from workup.formats.limits import TableAllowance
from workup.inference.engine import Inference
from workup.learning.diagnosis import diagnosis_named
from workup.model.arrays import Floats
from workup.model.conditions import Condition
from workup.model.errors import TooLarge, UnknownName, WorkupError
from workup.model.network import Network, Utility, Variable
from workup.model.network_changes import NO_RENAMES, NetworkChange, Renames
from workup.model.roles import Roles
from workup.model.setup import Setup
from workup.model.training import Training
from workup.model.transfer import RuleMisfit, condition_misfits, transfer_rule, transfer_setup, transfer_tests

MOST_ENTRIES = 1_048_576
"""For a table that an edit enlarges: 19 parents of two states."""


class RefusedEdit(WorkupError):
    """An edit that cannot be made. The model stays as it was."""


def rebuilt(
    network: Network,
    variables: Iterable[Variable],
    utilities: Iterable[Utility] | None = None,
    roles: Roles | None = None,
) -> Network:
    """A copy of the network with exactly these variables."""
    kept = network.utilities if utilities is None else utilities
    return Network(
        variables,
        network.name,
        kept,
        roles or network.roles,
        network.remarks,
        network.comment,
        network.learned_from,
    )


def with_variables(setup: Setup, changed: Iterable[Variable], without: Collection[str] = ()) -> Setup:
    """Replaces or adds these. The network is no longer that of its file, so its source is forgotten."""
    variables = {one.name: one for one in setup.network if one.name not in without}
    variables |= {one.name: one for one in changed}
    return replace(setup, network=rebuilt(setup.network, variables.values()), network_source="")


def with_changed_names(
    setup: Setup,
    variables: Iterable[Variable],
    utilities: Iterable[Utility] | None = None,
    renames: Renames = NO_RENAMES,
    like: str | None = None,
) -> Setup:
    """With exactly these variables, for an edit that adds, renames or removes a variable or a state.

    It is refused if the decision or a test would lose what it needs. `like` is as in `transfer_setup`.
    """
    before, listed = setup.network, list(variables)
    check_rule_stays(setup, change := NetworkChange(before, listed, renames), like)
    network = rebuilt(before, listed, utilities, _transfer_roles(before.roles, change))
    after, misfits = transfer_setup(setup, network, renames, like)
    for one in misfits:
        if one.part == "need" and one.left_out:
            raise RefusedEdit(f"{one.what}, cannot be removed. Change what that test needs, in the setup.")
    return replace(after, training=setup.training and _transfer_training(setup.training, change))


def check_rule_stays(setup: Setup, change: NetworkChange, like: str | None = None) -> None:
    """Refuses a change that the decision rule cannot follow. It needs only names, and no valid tables."""
    try:
        for rule in filter(None, (setup.rule, setup.original_rule)):
            transfer_rule(rule, change, like)
    except RuleMisfit as error:
        cause = f"{error.removed} cannot be removed: the decision rests on it."
        raise RefusedEdit(cause if error.removed else str(error)) from None


def edit_remarks(before: Setup, after: Setup, renames: Renames = NO_RENAMES) -> list[str]:
    """A sentence on each condition of the setup that an edit of its network took away or changed."""
    return [
        one.remark for one in condition_misfits(before, NetworkChange(before.network, after.network, renames))
    ]


def _transfer_roles(roles: Roles, change: NetworkChange) -> Roles:
    faults = []
    for name, states in roles.faults:
        variable, now = change.variable(name), change.condition(Condition(name, states))
        if variable and (now or not states):
            faults.append((variable.name, now.states if now else ()))
    return Roles(tuple(faults), transfer_tests(roles.tests, change))


def _transfer_training(training: Training, change: NetworkChange) -> Training:
    """The stored choices name columns, some of which may never have become variables."""

    def column(name: str) -> str | None:
        if name not in change.before:
            return name
        return variable.name if (variable := change.variable(name)) else None

    shares = dict(training.prevalence)
    if (target := change.before.get(training.target)) and change.variable(target.name):
        shares = {}
        for name, share in training.prevalence.items():
            state = diagnosis_named(target, name)
            if (new := name if state is None else change.state(target.name, state)) is not None:
                shares[new] = share
    add = tuple(filter(None, map(column, training.add)))
    return replace(training, target=column(training.target) or training.target, add=add, prevalence=shares)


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
    """As in "Cough if Flu is Yes", for messages."""
    given = [
        f"{network[parent].label} is {network[parent].state_labels[state]}"
        for parent, state in zip(variable.parents, row, strict=True)
    ]
    return f"{variable.label} if {' and '.join(given)}" if given else variable.label


def node_label(network: Network, name: str) -> str:
    """The label of a variable or a utility."""
    return next((one.label for one in network.utilities if one.name == name), None) or network[name].label
