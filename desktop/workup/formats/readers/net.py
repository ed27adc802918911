"""NET, the format of Hugin and SamIam."""

import math
import re

from workup.formats.files import decode
from workup.formats.net_text import EXACT, exact_text
from workup.formats.readers.brace_blocks import Block, read_blocks
from workup.formats.readers.brace_nodes import Assembly, Kind, NodeBlock, intervals, state_names
from workup.formats.readers.tokens import Syntax, Tokens, shown
from workup.model.arrays import Floats
from workup.model.labels import remark_on
from workup.model.network import Network
from workup.model.ranges import Range, just_above
from workup.model.roles import Roles, Test

_SYNTAX = Syntax(marks="{}(),;=|", line_comment="%", block_comments=False)
_KINDS: dict[str, Kind] = {"node": "chance", "decision": "decision", "utility": "utility"}
_UNSUPPORTED = {
    "continuous": "a continuous node",
    "function": "a function node",
    "instance": "an instance of another class",
    "temporal": "a temporal node",
}
SMILE = "DSLxEXTRA_DEFINITIONx"
UNIT, HIDDEN, STATE_LABELS = "workup_unit", "workup_hidden", "workup_labelled"
"""Attributes that an export adds. With the last, the descriptions of the states are their labels."""
OPEN_END = 1e38
"""Stands for infinity, whose negative only Hugin can read. It fits in single precision."""


def read_net(content: bytes) -> Network:
    tokens = Tokens(decode(content), _SYNTAX)
    title, comment, blocks = _flat(read_blocks(tokens))
    assembly = Assembly(tokens)
    for block in blocks:
        if block.keyword != "potential":
            assembly.declare(_node(block))
        if block.blocks:
            raise block.blocks[0].error("A block cannot start here. Is a “}” or “=” missing before it?")
    potentials = [(_add(assembly, block), block) for block in blocks if block.keyword == "potential"]
    for node in assembly.nodes.values():
        if not assembly.has(node.name):
            if node.kind != "decision":
                raise node.block.error(f"{node.name} has no potential.")
            assembly.add(node, (), None, node.block)
    policies = (n.name for n, block in potentials if n.kind == "decision" and block.items("data"))
    assembly.remarks += remark_on("Stored policies are left out: {}.", policies)
    modelled = (n.name for n, block in potentials if n.kind != "decision" and any(block.items("model_data")))
    assembly.remarks += remark_on(
        "Expressions are left out, and the tables stored with them are used: {}.", modelled
    )
    return assembly.finish(title, comment, _roles(assembly))


def _flat(blocks: list[Block]) -> tuple[str, str, list[Block]]:
    """The network's name and comment, and its nodes and potentials. A lone class is a network too."""
    classes = [block for block in blocks if block.keyword == "class"]
    title = comment = ""
    inner: list[Block] = []
    for block in blocks:
        if block.keyword in ("net", "class"):
            title = _text(block, "name") or " ".join(token.text for token in block.header[1:])
            comment = _comment(block)
            inner += block.blocks
        else:
            inner.append(block)
    # First of all, because these are why the rest would not make sense.
    for block in inner:
        words = [token.text for token in block.header]
        words = words[1:] if block.keyword == "discrete" else words
        if len(words) > 1 and (what := _UNSUPPORTED.get(words[0].lower())):
            name = words[-1] if block.keyword == "continuous" else words[1].partition(":")[0]
            raise block.error(f"{name} is {what}, which is not supported.")
    if len(classes) > 1:
        raise classes[1].error("A file with several classes is not supported. Save one class to a file.")
    return title, comment, inner


def _text(block: Block, key: str) -> str:
    return exact_text(block.text(key), block.text(EXACT + key)) or block.text(key)


def _comment(block: Block) -> str:
    spelt = block.text("HR_Desc")
    return exact_text(spelt, block.text(f"{EXACT}HR_Desc")) or spelt.replace("\\n", "\n")


def _opened(one: Range) -> Range:
    low, high = one
    return Range(-math.inf if low == -OPEN_END else low, math.inf if high == just_above(OPEN_END) else high)


def _node(block: Block) -> NodeBlock:
    header = block.header[1:] if block.keyword == "discrete" else block.header
    if len(header) != 2 or header[0].keyword not in _KINDS or not header[1].is_name:
        found = shown(" ".join(token.text for token in block.header))
        raise block.error(
            f"Expected “node”, “decision”, “utility” or “potential” and a name, but found “{found}”."
        )
    node = NodeBlock(header[1].text, _KINDS[header[0].keyword], block, _text(block, "label"))
    node.comment = _comment(block)
    if point := block.point("position"):
        node.position = (point[0], 0 - point[1])  # Hugin's y points up; a bare minus would make -0.0
    if node.kind != "utility":
        subtype, values = block.text("subtype").lower(), block.items("state_values")
        if subtype == "interval":
            values, ranges = intervals(block, "state_values", node.name)
            node.ranges = tuple(map(_opened, ranges))
        elif subtype == "boolean":
            values = ["false", "true"]
        node.states = state_names(block, node.name, block.items("states"), values)
        node.unit, node.auxiliary = _text(block, UNIT), block.text(HIDDEN) == "true"
        if block.text(STATE_LABELS) == "true":
            node.state_labels = tuple(_text(block, f"HR_State_{i}") or s for i, s in enumerate(node.states))
    return node


def _add(assembly: Assembly, block: Block) -> NodeBlock:
    name, *parents = _family(block)
    node = assembly.find(name, block)
    if assembly.has(name):
        raise block.error(f"{name} has a second potential.")
    shape = assembly.claim(node, parents, block)
    table = None if node.kind == "decision" else _table(assembly, node, shape, block)
    assembly.add(node, parents, table, block)
    return node


def _family(block: Block) -> list[str]:
    """The child, then its parents."""
    header = [token for token in block.header[1:] if not token.is_mark(",")]
    outline = "".join("n" if token.is_name else token.text for token in header)
    names = [token.text for token in header if token.is_name]
    if outline not in ("(n)", f"(n|{'n' * (len(names) - 1)})") or not names:
        raise block.error("A potential must be for one node, as in “potential (X | A B)”.")
    return names


def _table(assembly: Assembly, node: NodeBlock, shape: tuple[int, ...], block: Block) -> Floats:
    if "data" in block.values:
        return block.numbers("data", block.counted("data", shape, node.name), node.name).reshape(shape)
    if any(block.items("model_data")):
        raise block.error(
            f"{node.name} is given by expressions (“model_data”), which are not supported. "
            "Turn them into a table in Hugin, and save again."
        )
    block.refuse_misspelt("data", f"The potential of {node.name}")
    return assembly.assumed_table(node, shape)


def _roles(assembly: Assembly) -> Roles:
    """From SamIam's `diagnosistype`, or else from the key it copies from GeNIe, which can be stale."""
    faults: list[tuple[str, tuple[str, ...]]] = []
    tests = []
    for node in assembly.nodes.values():
        if node.kind != "chance":
            continue
        text = node.block.text
        role = (text("diagnosistype") or text(f"{SMILE}DIAGNOSIS_TYPE")).lower()
        # SamIam's "decision variable" is the one that a same-decision probability is about.
        if role == "target" or text("isdecisionvariable").lower() == "true":
            faults.append((node.name, _fault_states(assembly, node)))
        if role == "observation":
            tests.append(Test(node.name, ask_first=text(f"{SMILE}MANDATORY").lower() == "true"))
    return Roles(tuple(faults), tuple(tests))


def _fault_states(assembly: Assembly, node: NodeBlock) -> tuple[str, ...]:
    """From SamIam's FAULT_STATES, which holds a 1 or a 0 for each state."""
    flags = re.findall(r"[^\s,\[\]()]+", node.block.text(f"{SMILE}FAULT_STATES"))
    if len(flags) == len(node.states) and set(flags) <= {"0", "1"}:
        return tuple(state for state, flag in zip(node.states, flags, strict=True) if flag == "1")
    if flags:
        assembly.remarks.append(
            f"FAULT_STATES is left out, as it is not a 1 or a 0 for each state: {node.name}."
        )
    return ()
