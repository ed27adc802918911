"""A figure as users know it: a sensitivity, a specificity, a prevalence, or a chance given something."""

from collections.abc import Mapping

from workup.evaluation.diagnoses import diagnoses_of
from workup.model.network import Variable
from workup.model.setup import Setup
from workup.tables.polarity import condition_among


def named(setup: Setup, variable: Variable, state: int, given: Mapping[str, int]) -> tuple[str, int]:
    """The name, and the state that it is the chance of. Of two states that may be the other one."""
    network, target = setup.network, setup.losses.sole_target or ""
    present = _present(setup)
    positive = condition_among(variable.states) if len(variable.states) == 2 else None
    others = dict(given)
    if variable.name == target and present is not None:
        name, state = f"prevalence of {variable.label}", present
    elif variable.name in (target, setup.diagnosis):
        name = f"prevalence of {_quoted(variable, state)}"
    elif (
        variable.name in setup.tests_by_name
        and not variable.repair
        and target in given
        and present is not None
        and positive is not None
    ):
        has = others.pop(target) == present
        name = f"{'sensitivity' if has else 'specificity'} of {variable.label}"
        state = positive if has else 1 - positive
    else:
        state = state if positive is None else positive
        name = f"chance of {_quoted(variable, state)}"
    conditions = " and ".join(_quoted(network[parent], index) for parent, index in others.items())
    return name + f" given {conditions}" * bool(others), state


def _present(setup: Setup) -> int | None:
    """The state that is the condition, where the rule's one target has two."""
    if setup.losses.sole_target is None or len((diagnoses := diagnoses_of(setup)).target.states) != 2:
        return None
    return diagnoses.present


def _quoted(variable: Variable, state: int) -> str:
    return f"“{variable.label}: {variable.state_labels[state]}”"
