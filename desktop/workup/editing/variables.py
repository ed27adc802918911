"""Adding, renaming, removing, labelling and moving variables, and setting their sources and checklists."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from workup.editing.arcs import add_arc, remove_arc
from workup.editing.auxiliary_parents import helpers, shown_parents
from workup.editing.checks import RefusedEdit, fresh_name, node_names, visible
from workup.editing.replaced_variables import check_rule_stays, rebuilt, with_changed_names, with_variables
from workup.model.checklist import Item, checklist_fault
from workup.model.guidance import replaced
from workup.model.labels import tidy
from workup.model.network import Variable
from workup.model.network_changes import NetworkChange, Renames
from workup.model.roles import Test
from workup.model.setup import Setup
from workup.model.validation_records import still_validated


def add_variable(
    setup: Setup, name: str, states: Sequence[str] = ("yes", "no"), parents: Sequence[str] = ()
) -> Setup:
    """Its states start equally likely, so no answer changes."""
    name, listed = fresh_name(name, node_names(setup.network), "variable"), list[str]()
    for state in states:
        listed.append(fresh_name(state, listed, "state"))
    if len(listed) < 2:
        raise RefusedEdit(f"{name} needs at least two states.")
    setup = with_variables(setup, [Variable(name, tuple(listed), (), np.full(len(listed), 1 / len(listed)))])
    for parent in parents:
        setup = add_arc(setup, parent, name)
    return setup


def rename_variable(setup: Setup, old: str, new: str) -> Setup:
    """A label that was made from the name follows it."""
    network = setup.network
    variable = visible(network, old)
    new = fresh_name(new, node_names(network) - {old}, "variable")

    def named(name: str) -> str:
        return new if name == old else name

    def renamed(one: Variable) -> Variable:
        if one is variable:
            label, short = ("" if text == tidy(old) else text for text in (one.label, one.short_label))
            one = replace(one, name=new, label=label, short_label=short)
        if (adjusted := one.scale.adjusted_cut_off) and adjusted.by == old:
            one = replace(one, scale=replace(one.scale, adjusted_cut_off=adjusted._replace(by=new)))
        known = tuple(map(named, one.informational_parents))
        return replace(one, parents=tuple(map(named, one.parents)), informational_parents=known)

    utilities = [replace(one, parents=tuple(map(named, one.parents))) for one in network.utilities]
    after = with_changed_names(setup, map(renamed, network), utilities, Renames({old: new}))
    tables = (replace(one, variables=tuple(map(named, one.variables))) for one in network.learned_from)
    after = replace(after, network=after.network.with_learned_from(tables))
    return still_validated(setup, _with_source_moved(after, variable.label, after.network[new].label))


def remove_variables(setup: Setup, names: Sequence[str]) -> Setup:
    """Like `remove_variable` for each, but in one step where nothing depends on them."""
    network = setup.network
    if network.utilities or len(network.visible) < len(network) or any(map(network.children.get, names)):
        return reduce(remove_variable, names, setup)
    setup, gone = with_sources(setup, {network[name].label: "" for name in names}), set(names)
    return with_changed_names(setup, (one for one in network if one.name not in gone))


def remove_variable(setup: Setup, name: str) -> Setup:
    """Its children's tables are averaged over it."""
    variable = visible(setup.network, name)
    # Refused before any table is averaged, which can fail for a reason that matters less.
    check_rule_stays(setup, NetworkChange(setup.network, setup.network, Renames({name: None})))
    for utility in setup.network.utilities:
        if name in utility.parents:
            raise RefusedEdit(f"{variable.label} cannot be removed: the utility {utility.label} rests on it.")
    for child in setup.network.visible:
        if name in shown_parents(setup.network, child.name):
            setup = remove_arc(setup, name, child.name)
    setup, network = with_source(setup, variable.label, ""), setup.network
    gone = {
        name,
        *helpers(network, name),
        *(one for one in network.latent if network.children[one] == [name]),
    }
    return with_changed_names(setup, (v for v in network if v.name not in gone))


def set_label(setup: Setup, name: str, label: str) -> Setup:
    """An empty label is made from the name. A short label that equalled the old label changes with it."""
    variable = visible(setup.network, name)
    short = "" if variable.short_label == variable.label else variable.short_label
    labelled = replace(variable, label=label.strip(), short_label=short)
    return _with_source_moved(with_variables(setup, [labelled]), variable.label, labelled.label)


def set_test(setup: Setup, name: str, is_test: bool = True, cost: float | None = None) -> Setup:
    """A new test costs 1 unless `cost` is given; one that exists keeps the rest of its settings."""
    if visible(setup.network, name).repair and not is_test:
        raise RefusedEdit(f"{setup.network[name].label} is a repair. To do without it, remove it.")
    tests = dict(setup.tests_by_name)
    test = tests.setdefault(name, Test(name))
    if not is_test:
        del tests[name]
    elif cost is not None:
        tests[name] = replace(test, cost=cost)
    return replaced(setup, tests=tuple(tests.values()))[0]


def set_positions(setup: Setup, positions: Mapping[str, tuple[float, float]]) -> Setup:
    """Moves variables and utilities. The graph uses positions only once every node has one."""
    network = setup.network
    variables = [replace(one, position=positions.get(one.name, one.position)) for one in network]
    utilities = [replace(one, position=positions.get(one.name, one.position)) for one in network.utilities]
    return replace(setup, network=rebuilt(network, variables, utilities), network_source="")


def set_checklist(setup: Setup, name: str, items: Iterable[Item]) -> Setup:
    """No items make it an ordinary variable again, with its ranges."""
    variable = replace(visible(setup.network, name), checklist=tuple(items))
    if fault := checklist_fault(variable.checklist, variable.ranges):
        raise RefusedEdit(f"Not yet a checklist: {fault}.")
    return with_variables(setup, [variable])


def source_of(setup: Setup, subject: str) -> str:
    """Where a variable's figures come from: the line "Subject: source" in `setup.sources`. Else empty."""
    start = f"{subject}: "
    return next((line.removeprefix(start) for line in setup.sources if line.startswith(start)), "")


def with_source(setup: Setup, subject: str, source: str) -> Setup:
    """Sets the source that is listed under `subject`. An empty one removes the line."""
    return with_sources(setup, {subject: source})


def with_sources(setup: Setup, by_subject: Mapping[str, str]) -> Setup:
    sources = list(setup.sources)
    for subject, source in by_subject.items():
        old = f"{subject}: {source_of(setup, subject)}"
        place = sources.index(old) if old in sources else len(sources)
        sources[place : place + 1] = [f"{subject}: {source}"] if source else []
    return replace(setup, sources=tuple(sources))


def _with_source_moved(setup: Setup, old: str, new: str) -> Setup:
    """Lists a variable's source under its new label."""
    line = f"{old}: {(source := source_of(setup, old))}"
    return replace(setup, sources=tuple(f"{new}: {source}" if one == line else one for one in setup.sources))
