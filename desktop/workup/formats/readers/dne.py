"""DNE, the text format of Netica."""

import re
from collections.abc import Collection

import numpy as np

from workup.formats.files import decode
from workup.formats.limits import TableAllowance
from workup.formats.readers.brace_blocks import Block, read_blocks
from workup.formats.readers.brace_nodes import Assembly, Kind, NodeBlock, intervals, state_names
from workup.formats.readers.tokens import NUMBER, Syntax, Tokens, shown
from workup.model.arrays import Floats
from workup.model.errors import InvalidNetwork
from workup.model.labels import remark_on, tidy
from workup.model.network import Network

_ESCAPE = re.compile(r"\\(?:\n[ \t]*+|(.))")
_ESCAPED = {"n": "\n", "t": "\t", "r": "", "|": "", '"': '"', "\\": "\\", None: ""}
_KINDS: dict[str, Kind] = {"NATURE": "chance", "DECISION": "decision", "UTILITY": "utility"}
_INDEX = re.compile(r"#([0-9]{1,9})")
_IMPOSSIBLE = "@imposs"
_UNDEFINED = "@undef"
_TABLES = ("probs", "functable")


def _unescape(text: str) -> str:
    """A string goes on after a backslash at the end of a line, without the next line's indent."""
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[0]), text)


_SYNTAX = Syntax(marks="{}(),;=", line_comment="//", block_comments=True, unescape=_unescape)


def read_dne(content: bytes) -> Network:
    tokens = Tokens(decode(content), _SYNTAX)
    net = _only_net(read_blocks(tokens))
    assembly = Assembly(tokens)
    constants: dict[str, Block] = {}
    for block in net.blocks:
        if block.keyword == "define" or (block.keyword == "node" and len(block.header) > 2):
            raise block.error("Inheritance between nodes (“define node”) is not supported.")
        _refuse_stray_node(block)
        if block.keyword != "node":
            continue
        if block.text("kind").upper() == "CONSTANT":
            constants[_name(block)] = block
        else:
            assembly.declare(_node(block, assembly.allowance))
    for node in assembly.nodes.values():
        parents = _parents(node, constants)
        shape = assembly.claim(node, parents, node.block)
        table = None if node.kind == "decision" else _table(assembly, node, shape)
        assembly.add(node, parents, table, node.block)
    # Constants without a value are the titles and notes on the drawing.
    valued = (name for name, block in constants.items() if block.items("value") or block.items("evidence"))
    assembly.remarks += remark_on(
        "Constants are left out, as the tables already hold their effect: {}.", valued
    )
    assembly.remarks += _remarks(assembly.nodes.values())
    title = net.text("title") or " ".join(token.text for token in net.header[1:])
    return assembly.finish(title, net.text("comment"))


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
    """Raises on a node among the display blocks, which are skipped."""
    if block.keyword not in ("node", "user") and block.values.keys() & _TABLES:
        raise block.error(f"Expected “node”, but found “{shown(block.header[0].text)}”.")
    for inner in block.blocks:
        if inner.keyword == "node":
            raise inner.error("A node cannot start here. Is a “}” missing before it?")


def _name(block: Block) -> str:
    if len(block.header) != 2 or not block.header[1].is_name:
        raise block.error("This node has no name.")
    return block.header[1].text


def _node(block: Block, allowance: TableAllowance) -> NodeBlock:
    name, kind = _name(block), block.text("kind").upper() or "NATURE"
    if not re.fullmatch(r"[0-9]{1,18}", count := block.text("numstates") or "0"):
        raise block.error(f"“numstates” of {name} is “{shown(count)}”, not a count.", "numstates")
    allowance.claim_states(name, int(count))
    if kind not in _KINDS:
        raise block.error(f"{name} is of the kind {shown(kind)}, which is not supported.", "kind")
    if any(delay not in ("", "0") for delay in block.items("delays")):
        raise block.error(f"{name} has time delays. Temporal networks are not supported.", "delays")
    node = NodeBlock(name, _KINDS[kind], block, " ".join(block.text("title").split()), block.text("comment"))
    centres = (inner.point("center") for inner in block.blocks if inner.keyword == "visual")
    node.position = next(filter(None, centres), None)
    node.unit = block.text("units")
    if node.kind != "utility":
        _set_states(node, int(count))
    return node


def _set_states(node: NodeBlock, count: int) -> None:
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


def _parents(node: NodeBlock, constants: dict[str, Block]) -> list[str]:
    parents = node.block.items("parents")
    for parent in parents:
        if not parent or parent in constants:
            what = f"the constant {parent} as a parent" if parent else "a disconnected link"
            raise node.block.error(f"{node.name} has {what}, which is not supported.", "parents")
    return parents


def _table(assembly: Assembly, node: NodeBlock, shape: tuple[int, ...]) -> Floats:
    block = node.block
    # A file can hold both tables; `chance` says which one counts.
    is_function = block.text("chance").upper() == "DETERMIN" and _filled_in(block, "functable")
    if node.kind == "chance" and _filled_in(block, "probs") and not is_function:
        return _probabilities(node, shape)
    if not _filled_in(block, "functable"):
        if block.text("equation"):
            raise block.error(
                f"{node.name} has an equation and no table, which is not supported. "
                "Use “Equation to Table” in Netica, and save again."
            )
        if _filled_in(block, "probs"):
            raise block.error(f"The utility {node.name} has “probs”, and needs “functable”.", "probs")
        for key in _TABLES:
            block.refuse_misspelt(key, node.name)
        return assembly.assumed_table(node, shape)
    return _numbers(node, "functable", shape) if node.kind == "utility" else _deterministic(node, shape)


def _filled_in(block: Block, key: str) -> bool:
    return any(item != _UNDEFINED for item in block.items(key))


def _numbers(
    node: NodeBlock, key: str, shape: tuple[int, ...], blanks: Collection[str] = (_IMPOSSIBLE,)
) -> Floats:
    items = ["0" if item in blanks else item for item in node.block.counted(key, shape, node.name)]
    return node.block.numbers(key, items, node.name).reshape(shape)


def _probabilities(node: NodeBlock, shape: tuple[int, ...]) -> Floats:
    items = node.block.counted("probs", shape, node.name)
    impossible, undefined = (
        np.array([item == mark for item in items]).reshape(shape) for mark in (_IMPOSSIBLE, _UNDEFINED)
    )
    # A row that is only partly filled in has no one reading.
    whole = np.array_equal(undefined.any(axis=-1), undefined.all(axis=-1))
    table = _numbers(node, "probs", shape, (_IMPOSSIBLE, _UNDEFINED) if whole else (_IMPOSSIBLE,))
    table[(impossible | undefined).any(axis=-1) & ~table.any(axis=-1)] = 1 / shape[-1]
    return table


def _deterministic(node: NodeBlock, shape: tuple[int, ...]) -> Floats:
    entries = node.block.counted("functable", shape[:-1], node.name)
    indices = {state: index for index, state in enumerate(node.states)}
    table = np.zeros((len(entries), shape[-1]))
    for row, entry in zip(table, entries, strict=True):
        if entry in (_IMPOSSIBLE, _UNDEFINED):
            row[:] = 1 / shape[-1]
            continue
        if entry not in indices:
            indices[entry] = _state_meant(node, entry)
        row[indices[entry]] = 1
    return table.reshape(shape)


def _state_meant(node: NodeBlock, entry: str) -> int:
    """By its index, or by a value in its range."""
    if (index := _INDEX.fullmatch(entry)) and int(index[1]) < len(node.states):
        return int(index[1])
    if node.ranges and NUMBER.fullmatch(entry):
        for place, one in enumerate(node.ranges):
            if one.holds(float(entry)):
                return place
    raise node.block.error(
        f"“functable” of {node.name} holds “{shown(entry)}”, but its states are: {', '.join(node.states)}.",
        "functable",
    )


def _remarks(nodes: Collection[NodeBlock]) -> list[str]:
    def having(kinds: tuple[Kind, ...], *keys: str) -> list[NodeBlock]:
        return [node for node in nodes if node.kind in kinds and any(map(node.block.items, keys))]

    def marked(kind: Kind, mark: str) -> list[NodeBlock]:
        return [
            n
            for n in having((kind,), *_TABLES)
            if any(mark in n.block.items(key) and _filled_in(n.block, key) for key in _TABLES)
        ]

    observed = having(("chance", "decision"), "evidence", "likelihood", "value")
    impossible, undefined = marked("chance", _IMPOSSIBLE), marked("chance", _UNDEFINED)
    with_equation = having(("chance", "utility"), "equation")
    stale = [node for node in with_equation if node.block.text("EqnDirty").upper() == "TRUE"]
    concerned = {
        "Findings saved in the file are not entered: {}.": observed,
        "Stored policies are left out: {}.": having(("decision",), *_TABLES),
        "In rows marked as impossible, all states are taken as equally likely: {}.": impossible,
        "In rows that are not filled in, all states are taken as equally likely: {}.": undefined,
        "Utilities marked as impossible are taken as 0: {}.": marked("utility", _IMPOSSIBLE),
        "The stored table is used, although the equation was changed after it was made: {}.": stale,
    }
    return [one for text, found in concerned.items() for one in remark_on(text, (n.name for n in found))]
