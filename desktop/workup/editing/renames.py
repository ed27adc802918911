"""Follows renames through a series of edits, undo included."""

from dataclasses import dataclass
from functools import reduce
from weakref import WeakKeyDictionary

from workup.model.network import Network
from workup.model.network_changes import NO_RENAMES, Renames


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
