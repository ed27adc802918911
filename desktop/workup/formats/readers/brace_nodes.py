"""What the NET and DNE readers share once the blocks are read: states, parents and the finished network."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from workup.formats.limits import TableAllowance
from workup.formats.readers.brace_blocks import Block
from workup.formats.readers.intervals import names_between, ranges_between
from workup.formats.readers.tokens import NUMBER, Tokens, naming_line, shown
from workup.model.arrays import Floats
from workup.model.errors import suggestion
from workup.model.labels import remark_on
from workup.model.network import Network, Utility, Variable, decision_node, repeated
from workup.model.ranges import Range
from workup.model.roles import Roles

Kind = Literal["chance", "decision", "utility"]

_INFINITIES = ("infinity", "+infinity", "-infinity", "inf", "-inf")


@dataclass
class NodeBlock:
    """As declared, before its parents and table are known."""

    name: str
    kind: Kind
    block: Block
    label: str = ""
    comment: str = ""
    position: tuple[float, float] | None = None
    unit: str = ""
    states: tuple[str, ...] = ()
    state_labels: tuple[str, ...] = ()
    ranges: tuple[Range, ...] = ()
    auxiliary: bool = False


class Assembly:
    """Collects one network: `declare` every node, `add` each with its table, then `finish`."""

    def __init__(self, tokens: Tokens) -> None:
        self.nodes: dict[str, NodeBlock] = {}
        self.remarks: list[str] = []
        self._tokens = tokens
        self.allowance = TableAllowance()
        self._variables: dict[str, Variable] = {}
        self._utilities: list[Utility] = []
        self._starts: dict[str, int] = {}
        self._assumed: list[NodeBlock] = []

    def declare(self, node: NodeBlock) -> None:
        if node.name in self.nodes:
            raise node.block.error(f"The node {node.name} is defined twice.")
        if node.kind != "utility" and not node.states:
            raise node.block.error(f"{node.name} has no states.")
        if (twice := repeated(node.states)) is not None:
            raise node.block.error(f"{node.name} lists the state “{twice}” twice.")
        self.nodes[node.name] = node

    def find(self, name: str, block: Block) -> NodeBlock:
        if name not in self.nodes:
            raise block.error(f"No node “{shown(name)}” is defined.{suggestion(name, self.nodes)}", "parents")
        return self.nodes[name]

    def claim(self, node: NodeBlock, parents: Sequence[str], block: Block) -> tuple[int, ...]:
        """Checks the parents, and gives the shape of the node's table if that is within the limits."""
        if (twice := repeated([node.name, *parents])) is not None:
            raise block.error(f"{node.name} and its parents name {twice} twice.", "parents")
        for parent in parents:
            if self.find(parent, block).kind == "utility":
                raise block.error(
                    f"{node.name} has the utility {parent} as a parent, which is not supported."
                )
        if node.kind == "decision":
            return ()
        sizes = tuple(len(self.nodes[parent].states) for parent in parents)
        self.allowance.claim(node.name, (*sizes, len(node.states) or 1))
        return sizes if node.kind == "utility" else (*sizes, len(node.states))

    def add(self, node: NodeBlock, parents: Sequence[str], table: Floats | None, block: Block) -> None:
        """Only a decision has no table."""
        self._starts[node.name] = block.start
        if table is None:
            variable = decision_node(node.name, node.states, tuple(parents))
        elif node.kind == "utility":
            if not np.isfinite(table).all():
                raise block.error(f"The table of {node.name} holds an entry that is not a finite number.")
            self._utilities.append(Utility(node.name, tuple(parents), table, node.label, node.position))
            return
        else:
            variable = Variable(node.name, node.states, tuple(parents), table)
        self._variables[node.name] = replace(
            variable,
            label=node.label,
            short_label="",
            state_labels=node.state_labels,
            comment=node.comment,
            position=node.position,
            unit=node.unit,
            ranges=node.ranges,
            auxiliary=node.auxiliary,
        )

    def assumed_table(self, node: NodeBlock, shape: tuple[int, ...]) -> Floats:
        """For a node that the file gives no numbers for. `finish` says so."""
        self._assumed.append(node)
        return np.zeros(shape) if node.kind == "utility" else np.full(shape, 1 / shape[-1])

    def has(self, name: str) -> bool:
        return name in self._starts

    def finish(self, title: str, comment: str, roles: Roles | None = None) -> Network:
        for kind, sentence in (
            ("chance", "Where the file gives no probabilities, all states are taken as equally likely: {}."),
            ("utility", "Where the file gives no utilities, they are taken as 0: {}."),
        ):
            self.remarks += remark_on(sentence, (node.name for node in self._assumed if node.kind == kind))
        variables = (self._variables[name] for name in self.nodes if name in self._variables)
        with naming_line(self._tokens, self._variables, self._starts):
            return Network(variables, title, self._utilities, roles, self.remarks, comment)


def state_names(block: Block, name: str, *sources: Sequence[str]) -> tuple[str, ...]:
    """Each state is named by the first source that has a name for it, or else by its index."""
    given = [source for source in sources if source]
    if len(counts := {len(source) for source in given}) > 1:
        raise block.error(
            f"{name} gives its states in ways that disagree: {min(counts)} or {max(counts)} of them."
        )
    return tuple(next(filter(None, names), str(i)) for i, names in enumerate(zip(*given, strict=True)))


def intervals(block: Block, key: str, name: str) -> tuple[list[str], tuple[Range, ...]]:
    """The names and ranges of the states between these boundaries, which may rise or fall."""
    words = block.items(key)
    if len(words) < 2 or not all(NUMBER.fullmatch(word) or word.lower() in _INFINITIES for word in words):
        raise block.error(f"“{key}” of {name} needs two numbers or more, as the ends of its intervals.", key)
    if not (ranges := ranges_between(list(map(float, words)))):
        raise block.error(f"“{key}” of {name} must rise or fall steadily.", key)
    return names_between(words), ranges
