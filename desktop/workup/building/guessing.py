"""First guesses at the roles of a bare network's variables, for the user to confirm."""

import re

from workup.model.conditions import Condition
from workup.model.network import Network, Variable
from workup.model.pursuit import undecided_actions
from workup.model.rules import MostProbableRule, Rule, ThresholdRule

_TARGET_WORDS = re.compile(r"diagnos|disease|disorder|fault|illness|cancer|\bclass\b|hypothes|cause", re.I)
_PRESENT_WORDS = {"yes", "true", "present", "positive", "+", "1", "t", "y", "abnormal", "faulty", "broken"}


def guess_target(network: Network) -> str:
    """A variable named like a diagnosis; failing that, the one with the most direct signs."""
    candidates = [variable for variable in network if len(variable.states) > 1] or list(network)

    def promise(variable: Variable) -> tuple[bool, int, int]:
        children = network.children[variable.name]
        signs = sum(not network.children[child] for child in children)
        return bool(children and _TARGET_WORDS.search(variable.label)), signs, len(children)

    return max(candidates, key=promise).name


def guess_present_state(variable: Variable) -> str:
    """The state that reads as having the condition; failing that, the rarest in its table."""
    for state in variable.states:
        if state.strip().casefold() in _PRESENT_WORDS:
            return state
    return variable.states[int(variable.table.reshape(-1, len(variable.states)).sum(axis=0).argmin())]


def guess_rule(network: Network, target: str) -> Rule:
    variable = network[target]
    if len(variable.states) != 2:
        return MostProbableRule(target)
    return ThresholdRule(Condition(target, (guess_present_state(variable),)), (0.5,), default_actions(1))


def default_actions(thresholds: int) -> tuple[str, ...]:
    return ("Rule out", *undecided_actions(thresholds), "Diagnose")


def guess_tests(network: Network, targets: tuple[str, ...]) -> tuple[str, ...]:
    """The variables that nothing depends on, which are usually the signs. If there are none, all others."""
    others = [variable.name for variable in network if variable.name not in targets]
    return tuple([name for name in others if not network.children[name]] or others)
