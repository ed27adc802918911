"""XDSL, the format of GeNIe and SMILE."""

from dataclasses import replace
from itertools import pairwise
from math import prod
from xml.etree.ElementTree import Element

import numpy as np

from workup.formats.limits import TableAllowance
from workup.formats.readers.noisy_max import noisy_max
from workup.formats.readers.utility_sums import Combination, folded, outermost
from workup.formats.readers.xdsl_roles import read_roles
from workup.formats.readers.xml_tree import (
    States,
    by_name,
    checked_states,
    numbers_in,
    parent_sizes,
    parse_xml,
    point,
    text_of,
)
from workup.model.arrays import Floats
from workup.model.errors import InvalidNetwork
from workup.model.labels import first_few
from workup.model.network import Network, Utility, Variable, decision_node
from workup.model.ranges import Range, fault_in

_BODIES = {
    "cpt": {"state", "intervals", "probabilities"},
    "deterministic": {"state", "intervals", "resultingstates"},
    "noisymax": {"state", "intervals", "strengths", "parameters"},
    "decision": {"state", "intervals"},
    "utility": {"utilities"},
    "mau": {"weights", "expression"},
}
_ANYWHERE = {"parents", "property"}
_SECTIONS = {"nodes", "properties", "observationcost", "extensions"}
_UNSUPPORTED = {
    "noisyadder": "a noisy-adder node (<noisyadder>)",
    "equation": "a continuous node (<equation>)",
    "demorgan": "a DeMorgan node (<demorgan>)",
}


def read_xdsl(content: bytes) -> Network:
    root = parse_xml(content, "smile")
    elements = root.findall("nodes/*")
    nodes = by_name(elements, [node.get("id") for node in elements])
    _refuse_unsupported(root, nodes)
    remarks = _left_out(root, nodes)
    # Submodels nest, but only for display.
    displays = {node.get("id", ""): node for node in root.iterfind("extensions/genie//node")}
    states = {
        name: checked_states(name, [state.get("id", "") for state in node.iterfind("state")])
        for name, node in nodes.items()
        if "state" in _BODIES[node.tag]
    }
    allowance, taken = TableAllowance(), set(nodes)
    variables: list[Variable] = []
    utilities: list[Utility | Combination] = []
    for name, node in nodes.items():
        parents = _parents(name, node, states)
        display = displays.get(name, Element("node"))
        label, position = " ".join(display.findtext("name", "").split()), _centre(display)
        if name not in states:
            utility = _utility(name, node, parents, states, allowance)
            utilities.append(replace(utility, label=label, position=position))
            continue
        *helpers, variable = _variables(name, node, parents, states, allowance, taken)
        comment = _comment(display, "comment")
        ranges = _ranges(name, node, len(states[name]), remarks)
        variables += [
            *helpers,
            replace(variable, label=label, short_label="", comment=comment, position=position, ranges=ranges),
        ]
    if len(totals := outermost(utilities)) > 1:
        remarks.append(f"The utilities {first_few(totals)} are added up, as no node combines them.")
    roles = read_roles(root, nodes, displays, remarks)
    genie = root.find("extensions/genie")
    title = (genie is not None and genie.get("name")) or root.get("id", "")
    about = _comment(root, "extensions/genie/comment")
    return Network(
        variables, title if title != "Unnamed" else "", folded(utilities, allowance), roles, remarks, about
    )


def _refuse_unsupported(root: Element, nodes: dict[str, Element]) -> None:
    for name, node in nodes.items():
        if node.tag not in _BODIES:
            kind = _UNSUPPORTED.get(node.tag, f"a node of the kind <{node.tag}>")
            raise InvalidNetwork(f"{name} is {kind}, which is not supported.")
        if node.get("dynamic", "normal") != "normal":
            raise InvalidNetwork(
                f"{name} is a temporal node of a dynamic network, which is not supported. Unroll it in GeNIe."
            )
    if root.find("dynamic/*") is not None:
        raise InvalidNetwork(
            "This is a dynamic network, and temporal arcs are not supported. Unroll it in GeNIe."
        )


def _left_out(root: Element, nodes: dict[str, Element]) -> list[str]:
    remarks = [
        "The cases saved in the file are not entered."
        if tag == "cases"
        else f"The file's <{tag}> section is left out."
        for tag in dict.fromkeys(section.tag for section in root)
        if tag not in _SECTIONS
    ]
    owners: dict[str, list[str]] = {}
    for name, node in nodes.items():
        for tag in sorted({part.tag for part in node} - _BODIES[node.tag] - _ANYWHERE):
            owners.setdefault(tag, []).append(name)
    return remarks + [f"The <{tag}> of {first_few(names)} is left out." for tag, names in owners.items()]


def _parents(name: str, node: Element, states: States) -> tuple[str, ...]:
    text = text_of(node, "parents", name) or ""
    parents = tuple(text.split())
    if len(parents) > 1 and text in states:
        raise InvalidNetwork(
            f"{name} has the parent “{text}”, but blanks separate the parents in XDSL. Rename it without any."
        )
    return parents


def _variables(
    name: str,
    node: Element,
    parents: tuple[str, ...],
    states: States,
    allowance: TableAllowance,
    taken: set[str],
) -> list[Variable]:
    """The node's own variable comes last."""
    own, sizes = states[name], parent_sizes(name, parents, states)
    if node.tag == "decision":
        return [decision_node(name, own, parents)]
    if node.tag == "noisymax":
        *causes, leak = _noisy_rows(name, node, dict(zip(parents, sizes, strict=True)), own)
        child = Variable(name, own, parents, leak)
        return noisy_max(child, causes, strongest_first=True, taken=taken, allowance=allowance)
    allowance.claim(name, shape := [*sizes, len(own)])
    if node.tag == "deterministic":
        return [Variable(name, own, parents, _certain_rows(name, node, prod(sizes), own).reshape(shape))]
    return [Variable(name, own, parents, numbers_in(node, "probabilities", name, shape))]


def _certain_rows(name: str, node: Element, count: int, own: tuple[str, ...]) -> Floats:
    results = (text_of(node, "resultingstates", name) or "").split()
    if len(results) != count:
        raise InvalidNetwork(f"{name} needs {count} states in <resultingstates> and has {len(results)}.")
    index = {state: place for place, state in enumerate(own)}
    for result in results:
        if result not in index:
            raise InvalidNetwork(f"{name} results in “{result}”, but its states are: {', '.join(own)}.")
    rows = np.zeros((count, len(own)))
    rows[np.arange(count), [index[result] for result in results]] = 1
    return rows


def _noisy_rows(name: str, node: Element, sizes: dict[str, int], own: tuple[str, ...]) -> list[Floats]:
    """Each parent's rows in the order of its states, and then the leak."""
    total = sum(sizes.values())
    rows = numbers_in(node, "parameters", name, [total + 1, len(own)])
    strengths = numbers_in(node, "strengths", name, [total]) if node.find("strengths") is not None else None
    causes, start = [], 0
    for parent, size in sizes.items():
        order = np.arange(size) if strengths is None else strengths[start : start + size]
        block = rows[start : start + size]
        start += size
        if sorted(order) != list(range(size)):
            raise InvalidNetwork(
                f"The <strengths> of {name} must list each of 0 to {size - 1} once for its parent {parent}."
            )
        # GeNIe always writes it so. Anything else is another layout, which would be misread.
        if np.abs(block[-1, :-1]).max(initial=0) > 1e-9:
            raise InvalidNetwork(
                f"In the noisy-MAX node {name}, the last row for {parent} must give “{own[-1]}” for certain."
            )
        causes.append(block[np.argsort(order)])
    return [*causes, rows[-1]]


def _utility(
    name: str, node: Element, parents: tuple[str, ...], states: States, allowance: TableAllowance
) -> Utility | Combination:
    if node.tag == "utility":
        sizes = parent_sizes(name, parents, states)
        allowance.claim(name, [*sizes, 1])
        return Utility(name, parents, numbers_in(node, "utilities", name, sizes))
    if node.find("expression") is not None:
        raise InvalidNetwork(
            f"The MAU node {name} is given by an expression, which is not supported. Give it weights instead."
        )
    for parent in parents:
        if parent in states:
            raise InvalidNetwork(
                f"The weights of the MAU node {name} depend on {parent}, which is not supported."
            )
    return Combination(name, parents, tuple(numbers_in(node, "weights", name, [len(parents)]).tolist()))


def _comment(element: Element, path: str) -> str:
    return element.findtext(path, "").replace("\\n", "\n").strip()


def _centre(display: Element) -> tuple[float, float] | None:
    edges = display.findtext("position", "").split()
    if len(edges) == 4 and (top_left := point(*edges[:2])) and (bottom_right := point(*edges[2:])):
        return (top_left[0] + bottom_right[0]) / 2, (top_left[1] + bottom_right[1]) / 2
    return None


def _ranges(name: str, node: Element, size: int, remarks: list[str]) -> tuple[Range, ...]:
    if (text := text_of(node, "intervals", name)) is None:
        return ()
    try:
        ranges = tuple(Range(*ends) for ends in pairwise(map(float, text.split())))
    except ValueError:
        ranges = ()
    if len(ranges) == size and not fault_in(ranges):
        return ranges
    remarks.append(f"The intervals of {name} are left out, as they are not {size + 1} rising boundaries.")
    return ()
