"""Repairs. Each is a test whose variable is a child of the cause, and whose result `fixed` ends the case.

One cause is at work, and a repair that fails changes nothing, as in SACSO (Jensen and others 2001).
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from workup.model.errors import InvalidSetup, UnknownName
from workup.model.influence_diagram import UtilityRule
from workup.model.network import Network, Variable
from workup.model.rules import FaultsRule, Rule, ThresholdRule

FIXED, FAILED = RESULTS = ("fixed", "failed")
RESULT_LABELS = ("Fixed", "Still faulty")


def cause_of(rule: Rule) -> str:
    """The variable whose states are the causes. Refuses a rule that has no such variable."""
    if isinstance(rule, FaultsRule):
        raise InvalidSetup(
            "Repairs cannot go with `faults`. Faults can coexist, so a repair could mend one and leave the "
            "problem as it was. Repairs need one cause at work: make the causes the states of one `target`."
        )
    if isinstance(rule, UtilityRule):
        raise InvalidSetup("Repairs cannot go with the rule “utility”, which has no `target` of causes.")
    return rule.condition.variable if isinstance(rule, ThresholdRule) else rule.target


def repair_variable(name: str, cause: Variable, fixes: Mapping[str, float]) -> Variable:
    """`fixes` gives the chance that it ends the problem under each cause; 0 under those not listed."""
    chances = np.zeros(len(cause.states))
    for state, chance in fixes.items():
        if not 0 <= chance <= 1:
            raise InvalidSetup(
                f"The chance that {name} fixes “{state}” lies from 0 to 1 (0.8 for 80%), "
                f"and {chance:g} does not."
            )
        try:
            chances[cause.index_of(state)] = chance
        except UnknownName as error:
            raise InvalidSetup(f"In `fixes` of {name}: {error}") from None
    table = np.column_stack([chances, 1 - chances])
    return Variable(name, RESULTS, (cause.name,), table, state_labels=RESULT_LABELS, repair=True)


def fixes_of(network: Network, name: str) -> dict[str, float]:
    """The causes that a repair can fix, each with the chance that it does."""
    repair = network[name]
    chances = zip(network[repair.parents[0]].states, repair.cpt[:, 0].tolist(), strict=True)
    return {cause: chance for cause, chance in chances if chance}


def unfixed_causes(network: Network) -> list[str]:
    """The causes that no repair can fix. Empty if there are no repairs."""
    if not (repairs := [network[name] for name in network.repairs]):
        return []
    fixable = np.any([repair.cpt[:, 0] for repair in repairs], axis=0)
    return [
        cause for cause, can in zip(network[repairs[0].parents[0]].states, fixable, strict=True) if not can
    ]


def with_repairs(network: Network, repairs: Iterable[Variable]) -> Network:
    """The network with these repairs and no others. One that it has already keeps its labels."""
    listed = []
    for repair in repairs:
        if repair.name in network and not network[repair.name].repair:
            raise InvalidSetup(
                f"The repair {repair.name} has the name of a variable of the network. Give it another."
            )
        if repair.name in network:
            old = network[repair.name]
            sizes = old.sample_sizes if old.cpt.shape == repair.cpt.shape else None
            repair = replace(old, parents=repair.parents, cpt=repair.cpt, sample_sizes=sizes)
        listed.append(repair)
    if not (listed or network.repairs):
        return network
    return network.with_only([*(variable for variable in network if not variable.repair), *listed])


def without_repairs(network: Network) -> Network:
    """The network as its file holds it."""
    return with_repairs(network, ())


def check_repairs(network: Network, cause: str) -> None:
    for repair in map(network.__getitem__, network.repairs):
        if len(repair.parents) == 1 and repair.parents != (cause,):
            raise InvalidSetup(
                f"The repairs fix states of {network[repair.parents[0]].label}, so the decision must stay "
                "about that. To decide on something else, remove the repairs first."
            )
        if repair.parents != (cause,) or repair.states != RESULTS or network.children[repair.name]:
            raise InvalidSetup(
                f"{repair.label} is a repair. It depends on {network[cause].label} alone, nothing depends "
                f"on it, and its results are “{FIXED}” and “{FAILED}”."
            )
