"""Adding, changing, renaming and removing repairs. The network's own file is not affected."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from workup.editing.checks import RefusedEdit
from workup.editing.replaced_variables import edit_remarks
from workup.editing.typed_tests import TypedEdit, named
from workup.editing.variables import remove_variables
from workup.model.network import Variable
from workup.model.roles import Test
from workup.model.setup import Setup


def set_repairs(setup: Setup, repairs: Iterable[tuple[Variable, Test]]) -> Setup:
    """Adds or replaces these. The first repair brings the stop rule `fixed`, which needs `give_up`."""
    if not (listed := list(repairs)):
        return setup
    tests = {**setup.tests_by_name, **{test.name: test for _, test in listed}}
    network = setup.network.with_variables(variable for variable, _ in listed)
    return replace(
        setup, network=network, tests=tuple(tests.values()), stop=replace(setup.stop, rule="fixed")
    )


def rename_repair(setup: Setup, name: str, text: str) -> TypedEdit:
    edited = named(setup, name, text)
    return replace(edited, setup=replace(edited.setup, network_source=setup.network_source))


def remove_repairs(setup: Setup, names: Collection[str]) -> TypedEdit:
    """Removing the last repair also removes the stop rule `fixed` and the last resort."""
    if others := [name for name in names if name not in setup.repairs]:
        raise RefusedEdit(f"{setup.network[others[0]].label} is not a repair.")
    after = replace(remove_variables(setup, list(names)), network_source=setup.network_source)
    return TypedEdit(after, remarks=tuple(edit_remarks(setup, after)))
