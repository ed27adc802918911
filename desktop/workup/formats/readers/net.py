"""NET, the format of Hugin and SamIam."""

from collections.abc import Iterable

import numpy as np

from workup.formats.readers.brace_blocks import Block, read_blocks
from workup.formats.readers.brace_nodes import Assembly, Kind, Node, intervals, state_names
from workup.formats.readers.tokens import Syntax, Tokens, shown
from workup.formats.text import decode
from workup.model.arrays import Floats
from workup.model.network import Network
from workup.model.roles import Roles, Test

_SYNTAX = Syntax(marks="{}(),;=|", line_comment="%", block_comments=False)
_KINDS: dict[str, Kind] = {"node": "chance", "decision": "decision", "utility": "utility"}
_UNSUPPORTED = {
    "continuous": "a continuous node",
    "function": "a function node",
    "instance": "an instance of another class",
    "temporal": "a temporal node",
}
_SMILE = "DSLxEXTRA_DEFINITIONx"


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
    assembly.remark(
        "Where the file gives no probabilities, all states are taken as equally likely",
        (node.name for node, block in potentials if node.kind == "chance" and "data" not in block.values),
    )
    assembly.remark(
        "Stored policies are left out",
        (node.name for node, block in potentials if node.kind == "decision" and block.items("data")),
    )
    assembly.remark(
        "Expressions are left out, and the tables stored with them are used",
        (
            node.name
            for node, block in potentials
            if node.kind != "decision" and any(block.items("model_data"))
        ),
    )
    return assembly.finish(title, comment, _roles(assembly.nodes.values()))


def _flat(blocks: list[Block]) -> tuple[str, str, list[Block]]:
    """The network's name and comment, and its nodes and potentials. A lone class is a network too."""
    classes = [block for block in blocks if block.keyword == "class"]
    title = comment = ""
    inner: list[Block] = []
    for block in blocks:
        if block.keyword in ("net", "class"):
            title = block.text("name") or " ".join(token.text for token in block.header[1:])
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


def _comment(block: Block) -> str:
    return block.text("HR_Desc").replace("\\n", "\n")


def _node(block: Block) -> Node:
    header = block.header[1:] if block.keyword == "discrete" else block.header
    if len(header) != 2 or header[0].keyword not in _KINDS or not header[1].is_name:
        found = shown(" ".join(token.text for token in block.header))
        raise block.error(
            f"Expected “node”, “decision”, “utility” or “potential” and a name, but found “{found}”."
        )
    node = Node(header[1].text, _KINDS[header[0].keyword], block, block.text("label"))
    node.comment = _comment(block)
    if point := block.point("position"):
        node.position = (point[0], 0 - point[1])  # Hugin's y points up; a bare minus would make -0.0
    if node.kind != "utility":
        subtype, values = block.text("subtype").lower(), block.items("state_values")
        if subtype == "interval":
            values, node.ranges = intervals(block, "state_values", node.name)
        elif subtype == "boolean":
            values = ["false", "true"]
        node.states = state_names(block, node.name, block.items("states"), values)
    return node


def _add(assembly: Assembly, block: Block) -> Node:
    name, *parents = _family(block)
    node = assembly.find(name, block)
    if assembly.has(name):
        raise block.error(f"{name} has a second potential.")
    shape = assembly.claim(node, parents, block)
    assembly.add(node, parents, None if node.kind == "decision" else _table(node, shape, block), block)
    return node


def _family(block: Block) -> list[str]:
    """The child, then its parents."""
    header = [token for token in block.header[1:] if not token.is_mark(",")]
    outline = "".join("n" if token.is_name else token.text for token in header)
    names = [token.text for token in header if token.is_name]
    if outline not in ("(n)", f"(n|{'n' * (len(names) - 1)})") or not names:
        raise block.error("A potential must be for one node, as in “potential (X | A B)”.")
    return names


def _table(node: Node, shape: tuple[int, ...], block: Block) -> Floats:
    if "data" in block.values:
        return block.numbers("data", block.counted("data", shape, node.name), node.name).reshape(shape)
    if any(block.items("model_data")):
        raise block.error(
            f"{node.name} is given by expressions (“model_data”), which are not supported. "
            "Turn them into a table in Hugin, and save again."
        )
    if node.kind == "utility":
        raise block.error(f"The utility {node.name} has no “data”.")
    if unknown := [key for key in block.values if key.lower() == "data"]:
        raise block.error(f"Write “data” in lower case, in the potential of {node.name}.", unknown[0])
    return np.full(shape, 1 / shape[-1])


def _roles(nodes: Iterable[Node]) -> Roles:
    """SamIam's own key comes first: the one that it carries over from GeNIe can be out of date."""
    faults: list[tuple[str, tuple[str, ...]]] = []
    tests = []
    for node in nodes:
        if node.kind != "chance":
            continue
        text = node.block.text
        role = (text("diagnosistype") or text(f"{_SMILE}DIAGNOSIS_TYPE")).lower()
        # SamIam's "decision variable" is the one that a same-decision probability is about.
        if role == "target" or text("isdecisionvariable").lower() == "true":
            faults.append((node.name, ()))
        if role == "observation":
            tests.append(Test(node.name, ask_first=text(f"{_SMILE}MANDATORY").lower() == "true"))
    return Roles(tuple(faults), tuple(tests))
