"""What the picture of a network holds: nodes, arrows, and the marks that a case puts on them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from workup.casework.case import Case
from workup.gui.graph.layout import NODE_HEIGHT, NODE_WIDTH, Edge, Position, place
from workup.model.arrays import Floats
from workup.model.network import Network
from workup.model.setup import Setup
from workup.wording.names import finding_label

HALF_NODE = np.array([NODE_WIDTH, NODE_HEIGHT]) / 2
_MOST_TESTS, _MOST_OTHERS = 40, 12


@dataclass(frozen=True)
class DrawnVariable:
    name: str
    label: str
    kind: str
    position: Position | None


def nodes_and_edges(network: Network) -> tuple[list[DrawnVariable], list[tuple[str, str]]]:
    """All that the picture knows of the network. An edge runs from parent to child."""
    nodes = [
        DrawnVariable(v.name, v.label, "decision" if v.decision else "chance", v.position)
        for v in network.visible
    ]
    nodes += [DrawnVariable(one.name, one.label, "utility", one.position) for one in network.utilities]
    parents = {
        variable.name: (*variable.parents, *variable.informational_parents) for variable in network.visible
    }
    parents |= {utility.name: utility.parents for utility in network.utilities}
    return nodes, [
        (parent, name) for name, names in parents.items() for parent in _shown_parents(network, names)
    ]


def _shown_parents(network: Network, parents: tuple[str, ...]) -> list[str]:
    """Arrows pass through the hidden helpers of a decomposed table."""
    reached = list(parents)
    seen = set(reached)
    for parent in reached:
        if network[parent].auxiliary:
            fresh = [above for above in network[parent].parents if above not in seen]
            seen.update(fresh)
            reached.extend(fresh)
    return [parent for parent in reached if not network[parent].auxiliary]


def crowding_tests(setup: Setup) -> frozenset[str]:
    """The tests with no children, if they are too many to read and the rest of the network is not."""
    nodes, edges = nodes_and_edges(setup.network)
    tests = frozenset(setup.tests_by_name) - {parent for parent, _ in edges} - set(setup.losses.targets)
    return tests if len(tests) > _MOST_TESTS and len(nodes) - len(tests) <= _MOST_OTHERS else frozenset()


class Drawing:
    """Making one without `centres` lays the network out, so do it on the worker."""

    def __init__(
        self, network: Network, centres: Floats | None = None, left_out: Collection[str] = ()
    ) -> None:
        """The variables that are `left_out` must have no children."""
        self.network, self.left_out = network, left_out
        self.nodes, named = nodes_and_edges(network)
        if left_out:
            self.nodes = [replace(node, position=None) for node in self.nodes if node.name not in left_out]
            named = [(parent, child) for parent, child in named if child not in left_out]
        self.index = {node.name: index for index, node in enumerate(self.nodes)}
        edges: list[Edge] = [(self.index[parent], self.index[child]) for parent, child in named]
        self.centres = place([node.position for node in self.nodes], edges) if centres is None else centres
        self.low, self.high = self.centres.min(axis=0) - HALF_NODE, self.centres.max(axis=0) + HALF_NODE
        self.edges = np.array(edges, dtype=np.intp).reshape(-1, 2)
        starts, ends = self.centres[self.edges[:, 0]], self.centres[self.edges[:, 1]]
        span = ends - starts
        inside = span / np.abs(span / (HALF_NODE + 1)).max(axis=1, keepdims=True)
        self.arrows = np.stack([starts + inside, ends - inside], axis=1)
        """The tail and tip of each edge, on the borders of its nodes."""

    def beside(self, name: str, direction: tuple[int, int]) -> str:
        """The nearest node that way, preferring those straight ahead; `name` itself if there is none."""
        offsets = self.centres - self.centres[self.index[name]]
        ahead, aside = offsets @ direction, np.abs(offsets @ direction[::-1])
        distances = np.where(ahead > 1, ahead + 2 * aside, np.inf)
        return self.nodes[int(distances.argmin())].name if np.isfinite(distances.min()) else name


class Role(Enum):
    """Each has a sign and a word besides its colour."""

    TARGET = "◆", "Target"
    NEXT = "★", "Best next test"
    FINDING = "✓", "Finding"

    def __init__(self, sign: str, word: str) -> None:
        self.sign, self.word = sign, word


@dataclass(frozen=True)
class Mark:
    role: Role
    note: str


def marks_of(case: Case, next_tests: Collection[str]) -> dict[str, Mark]:
    """The most important first. A target that is also a finding or the next test says both."""
    notes = dict.fromkeys(next_tests, (Role.NEXT, Role.NEXT.word))
    notes |= {f.variable: (Role.FINDING, finding_label(case.setup, f)) for f in case.findings}
    others = {name: Mark(role, f"{role.sign} {text}") for name, (role, text) in notes.items()}
    target = Role.TARGET
    return {
        name: Mark(target, f"{target.sign} {others.pop(name).note if name in others else target.word}")
        for name in case.setup.losses.targets
    } | others
