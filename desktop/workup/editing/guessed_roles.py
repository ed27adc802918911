"""First guesses at the roles of a bare network's variables, for the user to confirm."""

import re

from workup.formats.role_specs import decision_for, specs_of_tests
from workup.formats.setup_schema import DecisionSpec, MostProbableSpec, SetupSpec, UtilitySpec
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.tables.polarity import condition_among

_TARGET_WORDS = re.compile(r"diagnos|disease|disorder|fault|illness|cancer|\bclass\b|hypothes|cause", re.I)
_PRESENT_WORDS = {"yes", "true", "present", "positive", "+", "1", "t", "y", "abnormal", "faulty", "broken"}


def guess_target(network: Network) -> str:
    """A variable named like a diagnosis; failing that, the one with the most direct signs."""
    chance = [variable for variable in network.visible if not variable.decision] or list(network)
    candidates = [variable for variable in chance if len(variable.states) > 1] or chance

    def rank(variable: Variable) -> tuple[bool, int, int]:
        children = network.children[variable.name]
        children = [
            c for one in children for c in (network.children[one] if one in network.latent else [one])
        ]
        signs = sum(not network.children[child] for child in children)
        return bool(children and _TARGET_WORDS.search(variable.label)), signs, len(children)

    return max(candidates, key=rank).name


def guess_present_state(variable: Variable) -> str:
    """The state that reads as having the condition; failing that, the rarest in its table."""
    for state in variable.states:
        if state.strip().casefold() in _PRESENT_WORDS:
            return state
    if len(variable.states) == 2 and (place := condition_among(variable.states)) is not None:
        return variable.states[place]
    return variable.states[int(variable.cpt.reshape(-1, len(variable.states)).sum(axis=0).argmin())]


def guess_decision(network: Network) -> DecisionSpec:
    decisions = [name for name in network.parents_first if network[name].decision]
    if decisions and network.utilities:
        return UtilitySpec(decisions[-1])
    faults = dict(network.roles.faults) or {guess_target(network): ()}
    if len(faults) == 1 and not any(faults.values()) and network.sizes[target := next(iter(faults))] != 2:
        return MostProbableSpec(target=target)
    return decision_for(
        {name: states or (guess_present_state(network[name]),) for name, states in faults.items()}
    )


def guess_tests(network: Network, decision: DecisionSpec) -> list[str]:
    """The tests that the file names, or else the variables that nothing depends on: usually the signs."""
    match decision:
        case UtilitySpec(node):
            left_out = network.downstream(node)
            left_out |= {parent for utility in network.utilities for parent in utility.parents}
            left_out -= set(network[node].informational_parents) - network.downstream(node)
        case MostProbableSpec(faults=dict(faults)):
            left_out = set(faults)
        case _:
            left_out = {decision.target or ""}
    others = [v.name for v in network.visible if v.name not in left_out and not v.decision]
    named = [test.name for test in network.roles.tests]
    return named or [name for name in others if not network.children[name]] or others


def guess_spec(network: Network, title: str, source: str) -> SetupSpec:
    decision = guess_decision(network)
    tests = network.roles.tests or map(Test, guess_tests(network, decision))
    return SetupSpec(title=title, network=source, decision=decision, tests=specs_of_tests(tests))
