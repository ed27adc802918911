"""Follows renames through a series of edits, undo included, and into pathways."""

from dataclasses import dataclass, replace
from functools import reduce
from weakref import WeakKeyDictionary

from workup.model.influence_diagram import UtilityRule
from workup.model.network import Network
from workup.model.network_changes import NO_RENAMES, Renames
from workup.model.pathway import Pathway
from workup.model.rules import FaultsRule, MostProbableRule, Rule


@dataclass(frozen=True, eq=False)
class _Version:
    parent: "_Version | None" = None
    forward: Renames = NO_RENAMES
    back: Renames = NO_RENAMES

    def path(self) -> list["_Version"]:
        """From itself to the network that was opened."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes


class Lineage:
    """The versions of a network that edits have made, as a tree, with the renames between them."""

    def __init__(self) -> None:
        self._nodes: WeakKeyDictionary[Network, _Version] = WeakKeyDictionary()

    def note(self, before: Network, after: Network, renames: Renames) -> None:
        parent = self._nodes.setdefault(before, _Version())
        if after not in self._nodes:
            forward, back = renames.with_removals(before, after), renames.undone(before, after)
            self._nodes[after] = _Version(parent, forward, back)

    def between(self, source: Network, target: Network) -> Renames:
        """The renames from one version to another. There are none between unrelated networks."""
        if source not in self._nodes or target not in self._nodes:
            return NO_RENAMES
        up, down = self._nodes[source].path(), self._nodes[target].path()
        if not (shared := set(up) & set(down)):
            return NO_RENAMES
        steps = [node.back for node in up if node not in shared]
        steps += [node.forward for node in reversed(down) if node not in shared]
        return reduce(Renames.then, steps, NO_RENAMES)


def renamed_pathway(pathway: Pathway, rule: Rule, renames: Renames) -> Pathway:
    """`rule` has the old names. What was removed keeps its name, so that the pathway's check reports it."""
    if (test := pathway.test) is None:
        return replace(pathway, decision=pathway.decision and _action(pathway.decision, rule, renames))
    kept = {new: node for state, node in pathway.results.items() if (new := renames.state(test, state))}
    removed = {state: node for state, node in pathway.results.items() if not renames.state(test, state)}
    results = {state: renamed_pathway(node, rule, renames) for state, node in (removed | kept).items()}
    return replace(pathway, test=renames.variable(test) or test, results=results)


def _action(action: str, rule: Rule, renames: Renames) -> str:
    match rule:
        case MostProbableRule(variable) | UtilityRule(variable):
            return renames.state(variable, action) or action
        case FaultsRule():
            return renames.variable(action) or action
    return action
