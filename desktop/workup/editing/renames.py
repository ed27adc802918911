"""What became of the names of variables and states in an edit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from weakref import WeakKeyDictionary

from workup.model.network import Network


@dataclass(frozen=True)
class Renames:
    """Old names to new ones. A name that is not listed stays, and None marks one that was removed.

    >>> first = Renames({"a": "b"}, {"a": {"yes": "present"}})
    >>> both = first.then(Renames({"b": "c"}))
    >>> both.variable("a"), both.state("a", "yes")
    ('c', 'present')
    """

    variables: Mapping[str, str | None] = field(default_factory=dict)
    states: Mapping[str, Mapping[str, str | None]] = field(default_factory=dict)
    """By the variable's old name."""

    def variable(self, name: str) -> str | None:
        return self.variables.get(name, name)

    def state(self, variable: str, state: str) -> str | None:
        """`variable` is the old name."""
        return self.states.get(variable, {}).get(state, state)

    def then(self, later: "Renames") -> "Renames":
        variables, states = {}, {}
        for old in {*self.variables, *self.states, *later.variables, *later.states}:
            middle = self.variable(old)
            if (new := None if middle is None else later.variable(middle)) != old:
                variables[old] = new
            if middle is not None and new is not None:
                first, second = self.states.get(old, {}), later.states.get(middle, {})
                both = Renames(first).then(Renames(second)).variables if first or second else {}
                if both:
                    states[old] = both
        return Renames(variables, states)

    def with_removals(self, before: Network, after: Network) -> "Renames":
        """With None for each name that `after` lacks, so that a later reuse of the name is not matched."""
        variables, states = dict(self.variables), dict(self.states)
        for old in before:
            new = self.variable(old.name)
            if new is None or new not in after:
                variables[old.name] = None
            elif gone := [s for s in old.states if self.state(old.name, s) not in after[new].states]:
                states[old.name] = {**states.get(old.name, {}), **dict.fromkeys(gone)}
        return Renames(variables, states)

    def undone(self, before: Network, after: Network) -> "Renames":
        """From the names of `after` back to those of `before`."""
        variables: dict[str, str | None] = dict.fromkeys(variable.name for variable in after)
        states = {}
        for old in before:
            if (new := self.variable(old.name)) is not None and new in after:
                variables[new] = old.name
                back = {self.state(old.name, state): state for state in old.states}
                states[new] = {state: back.get(state) for state in after[new].states}
        return Renames().then(Renames(variables, states))


NO_RENAMES = Renames()


@dataclass(frozen=True, eq=False)
class _Node:
    parent: "_Node | None" = None
    forward: Renames = NO_RENAMES
    back: Renames = NO_RENAMES

    def path(self) -> list["_Node"]:
        """From itself to the network that was opened."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes


class Lineage:
    def __init__(self) -> None:
        self._nodes: WeakKeyDictionary[Network, _Node] = WeakKeyDictionary()

    def note(self, before: Network, after: Network, renames: Renames) -> None:
        parent = self._nodes.setdefault(before, _Node())
        if after not in self._nodes:
            forward, back = renames.with_removals(before, after), renames.undone(before, after)
            self._nodes[after] = _Node(parent, forward, back)

    def between(self, source: Network, target: Network) -> Renames:
        """Unrelated networks are matched by name."""
        if source not in self._nodes or target not in self._nodes:
            return NO_RENAMES
        up, down = self._nodes[source].path(), self._nodes[target].path()
        if not (shared := set(up) & set(down)):
            return NO_RENAMES
        steps = [node.back for node in up if node not in shared]
        steps += [node.forward for node in reversed(down) if node not in shared]
        return reduce(Renames.then, steps, NO_RENAMES)
