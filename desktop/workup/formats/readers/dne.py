"""DNE, the text format of Netica."""

import re

import numpy as np

from workup.formats import limits
from workup.formats.readers.brace_blocks import Block, read_blocks
from workup.formats.readers.brace_nodes import Assembly, Kind, Node, intervals, state_names
from workup.formats.readers.tokens import NUMBER, Syntax, Tokens, shown
from workup.formats.text import decode
from workup.model.arrays import Floats
from workup.model.errors import InvalidNetwork, TooLarge
from workup.model.labels import tidy
from workup.model.network import Network

_ESCAPE = re.compile(r"\\(?:\n[ \t]*+|(.))")
_ESCAPED = {"n": "\n", "t": "\t", "r": "", "|": "", '"': '"', "\\": "\\", None: ""}
_KINDS: dict[str, Kind] = {"NATURE": "chance", "DECISION": "decision", "UTILITY": "utility"}
_INDEX = re.compile(r"#([0-9]{1,9})")
_IMPOSSIBLE = "@imposs"


def _unescape(text: str) -> str:
    """A string goes on after a backslash at the end of a line, without the next line's indent."""
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[0]), text)


_SYNTAX = Syntax(marks="{}(),;=", line_comment="//", block_comments=True, unescape=_unescape)


def read_dne(content: bytes) -> Network:
    tokens = Tokens(decode(content), _SYNTAX)
    net = _only_net(read_blocks(tokens))
    assembly = Assembly(tokens)
    constants: dict[str, Block] = {}
    unlisted = 0
    for block in net.blocks:
        if block.keyword == "define" or (block.keyword == "node" and len(block.header) > 2):
            raise block.error("Inheritance between nodes (“define node”) is not supported.")
        _refuse_stray_node(block)
        if block.keyword != "node":
            continue
        if block.text("kind").upper() == "CONSTANT":
            constants[_name(block)] = block
        else:
            count = _state_count(block)
            if (unlisted := unlisted + count) > limits.UNLISTED_STATES:
                raise TooLarge(
                    f"{_name(block)} takes the network past the limit of "
                    f"{limits.UNLISTED_STATES:,} unnamed states."
                )
            assembly.declare(_node(block, count))
    for node in assembly.nodes.values():
        parents = _parents(node, constants)
        shape = assembly.claim(node, parents, node.block)
        assembly.add(node, parents, None if node.kind == "decision" else _table(node, shape), node.block)
    # Constants without a value are the titles and notes on the drawing.
    valued = (name for name, block in constants.items() if block.items("value") or block.items("evidence"))
    assembly.remark("Constants are left out, as the tables already hold their effect", valued)
    _remark_on_nodes(assembly)
    return assembly.finish(
        net.text("title") or " ".join(token.text for token in net.header[1:]), net.text("comment")
    )


def _only_net(blocks: list[Block]) -> Block:
    if not blocks:
        raise InvalidNetwork("The file has no “bnet” block.")
    for block in blocks:
        if block.keyword == "define":
            raise block.error("Inheritance (“define”) is not supported.")
        if block.keyword != "bnet":
            raise block.error(f"Expected “bnet”, but found “{shown(block.header[0].text)}”.")
    if len(blocks) > 1:
        raise blocks[1].error("A file with several networks is not supported. Save one network to a file.")
    return blocks[0]


def _refuse_stray_node(block: Block) -> None:
    """Blocks for display are passed over, but a node must not vanish among them through a slip."""
    if block.keyword not in ("node", "user") and {"probs", "functable"} & block.values.keys():
        raise block.error(f"Expected “node”, but found “{shown(block.header[0].text)}”.")
    for inner in block.blocks:
        if inner.keyword == "node":
            raise inner.error("A node cannot start here. Is a “}” missing before it?")


def _name(block: Block) -> str:
    if len(block.header) != 2 or not block.header[1].is_name:
        raise block.error("This node has no name.")
    return block.header[1].text


def _state_count(block: Block) -> int:
    count = block.text("numstates") or "0"
    if not re.fullmatch(r"[0-9]{1,18}", count):
        raise block.error(f"“numstates” of {_name(block)} is “{shown(count)}”, not a count.", "numstates")
    return int(count)


def _node(block: Block, state_count: int) -> Node:
    name, kind = _name(block), block.text("kind").upper() or "NATURE"
    if kind not in _KINDS:
        raise block.error(f"{name} is of the kind {shown(kind)}, which is not supported.", "kind")
    if any(delay not in ("", "0") for delay in block.items("delays")):
        raise block.error(f"{name} has time delays. Temporal networks are not supported.", "delays")
    node = Node(name, _KINDS[kind], block, " ".join(block.text("title").split()), block.text("comment"))
    centres = (inner.point("center") for inner in block.blocks if inner.keyword == "visual")
    node.position = next(filter(None, centres), None)
    node.unit = block.text("units")
    if node.kind != "utility":
        _set_states(node, state_count)
    return node


def _set_states(node: Node, count: int) -> None:
    block = node.block
    names, levels, titles = block.items("states"), block.items("levels"), block.items("statetitles")
    discrete = block.text("discrete").upper()
    if levels and not names and discrete not in ("TRUE", "FALSE"):
        raise block.error(f"{node.name} needs “discrete = TRUE” or “FALSE”, to say what its levels mean.")
    if discrete == "FALSE":
        if levels:
            levels, node.ranges = intervals(block, "levels", node.name)
        elif not names:
            raise block.error(f"{node.name} is a continuous node without levels, which is not supported.")
    # Netica leaves out the titles after the last one that is set.
    titles = titles and titles + [""] * (max(len(names), len(levels), count) - len(titles))
    node.states = state_names(block, node.name, names, levels, titles, [""] * count)
    if titles:
        node.state_labels = tuple(
            t.strip() or tidy(state) for t, state in zip(titles, node.states, strict=True)
        )


def _parents(node: Node, constants: dict[str, Block]) -> list[str]:
    parents = node.block.items("parents")
    for parent in parents:
        if not parent or parent in constants:
            what = f"the constant {parent} as a parent" if parent else "a disconnected link"
            raise node.block.error(f"{node.name} has {what}, which is not supported.", "parents")
    return parents


def _table(node: Node, shape: tuple[int, ...]) -> Floats:
    block = node.block
    # A file can hold both tables; `chance` says which one counts.
    is_function = block.text("chance").upper() == "DETERMIN" and block.items("functable")
    if node.kind == "chance" and block.items("probs") and not is_function:
        return _probabilities(node, shape)
    if not block.items("functable"):
        if block.text("equation"):
            raise block.error(
                f"{node.name} has an equation and no table, which is not supported. "
                "Use “Equation to Table” in Netica, and save again."
            )
        raise block.error(f"{node.name} has no table.")
    return _numbers(node, "functable", shape) if node.kind == "utility" else _deterministic(node, shape)


def _numbers(node: Node, key: str, shape: tuple[int, ...]) -> Floats:
    items = ["0" if item == _IMPOSSIBLE else item for item in node.block.counted(key, shape, node.name)]
    return node.block.numbers(key, items, node.name).reshape(shape)


def _probabilities(node: Node, shape: tuple[int, ...]) -> Floats:
    table = _numbers(node, "probs", shape)
    marked = np.array([item == _IMPOSSIBLE for item in node.block.items("probs")]).reshape(shape)
    table[marked.any(axis=-1) & ~table.any(axis=-1)] = 1 / shape[-1]
    return table


def _deterministic(node: Node, shape: tuple[int, ...]) -> Floats:
    entries = node.block.counted("functable", shape[:-1], node.name)
    indices = {state: index for index, state in enumerate(node.states)}
    table = np.zeros((len(entries), shape[-1]))
    for row, entry in zip(table, entries, strict=True):
        if entry == _IMPOSSIBLE:
            row[:] = 1 / shape[-1]
            continue
        if entry not in indices:
            indices[entry] = _state_meant(node, entry)
        row[indices[entry]] = 1
    return table.reshape(shape)


def _state_meant(node: Node, entry: str) -> int:
    """By its index, or by a value in its range."""
    if (index := _INDEX.fullmatch(entry)) and int(index[1]) < len(node.states):
        return int(index[1])
    if node.ranges and NUMBER.fullmatch(entry):
        value, top = float(entry), max(one.high for one in node.ranges)
        for place, one in enumerate(node.ranges):
            if one.holds(value) or value == one.high == top:
                return place
    raise node.block.error(
        f"“functable” of {node.name} holds “{shown(entry)}”, but its states are: {', '.join(node.states)}.",
        "functable",
    )


def _remark_on_nodes(assembly: Assembly) -> None:
    def having(kinds: tuple[Kind, ...], *keys: str) -> list[Node]:
        return [n for n in assembly.nodes.values() if n.kind in kinds and any(map(n.block.items, keys))]

    def marked(kind: Kind) -> list[Node]:
        return [
            n
            for n in having((kind,), "probs", "functable")
            if _IMPOSSIBLE in n.block.items("probs") + n.block.items("functable")
        ]

    stale = [
        n for n in having(("chance", "utility"), "equation") if n.block.text("EqnDirty").upper() == "TRUE"
    ]
    for sentence, nodes in (
        (
            "Findings saved in the file are not entered",
            having(("chance", "decision"), "evidence", "likelihood", "value"),
        ),
        ("Stored policies are left out", having(("decision",), "functable", "probs")),
        ("In rows marked as impossible, all states are taken as equally likely", marked("chance")),
        ("Utilities marked as impossible are taken as 0", marked("utility")),
        ("The stored table is used, although the equation was changed after it was made", stale),
    ):
        assembly.remark(sentence, (node.name for node in nodes))
