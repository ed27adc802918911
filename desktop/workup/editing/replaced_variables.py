"""The last step of every edit: a setup in which some or all of the variables are replaced."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from workup.editing.checks import RefusedEdit
from workup.learning.diagnosis import diagnosis_named
from workup.model.conditions import Condition
from workup.model.guidance import with_guidance_of
from workup.model.labels import remark_on
from workup.model.network import Network, Utility, Variable
from workup.model.network_changes import NO_RENAMES, NetworkChange, Renames
from workup.model.roles import Roles
from workup.model.setup import Setup
from workup.model.training import Training
from workup.model.transfer import RuleMisfit, condition_misfits, transfer_rule, transfer_setup, transfer_tests


def rebuilt(
    network: Network,
    variables: Iterable[Variable],
    utilities: Iterable[Utility] | None = None,
    roles: Roles | None = None,
) -> Network:
    """A copy of the network with exactly these variables. Repairs come last, as when it is read again."""
    kept = network.utilities if utilities is None else utilities
    return Network(
        sorted(variables, key=lambda one: one.repair),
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
    """The setup with exactly these variables, for an edit that adds, renames or removes one or a state.

    It is refused if the decision or a test would lose what it needs. `like` is as in `transfer_setup`.
    """
    before, listed = setup.network, list(variables)
    check_rule_stays(setup, change := NetworkChange(before, listed, renames), like)
    network = rebuilt(before, listed, utilities, _transfer_roles(before.roles, change))
    removed = {name: None for name in setup.repairs if change.variable(name) is None}
    renames = replace(renames, variables={**renames.variables, **removed})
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
    """A sentence on each condition or piece of guidance that an edit took away or changed."""
    conditions = condition_misfits(before, change := NetworkChange(before.network, after.network, renames))
    remarks = [one.remark for one in (*conditions, *with_guidance_of(before, after, renames)[1])]
    if before.repairs and after.repairs:
        new, cause = change.added_states(before.cause), after.network[after.cause]
        remarks += remark_on("No repair fixes {} yet.", map(cause.label_of, new))
    return remarks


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
