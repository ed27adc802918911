"""XDSL, the format of GeNIe and SMILE."""

from dataclasses import replace
from math import prod
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from workup.formats.readers.intervals import names_between, ranges_between, ranges_named
from workup.formats.readers.noisy_max import noisy_max
from workup.formats.readers.utility_sums import Combination, additive_terms, outermost
from workup.formats.readers.xdsl_roles import read_roles
from workup.formats.readers.xml_tree import (
    Declarations,
    States,
    by_name,
    checked_states,
    numbers_in,
    parse_xml,
    point,
    text_of,
)
from workup.model.arrays import Floats
from workup.model.errors import InvalidNetwork
from workup.model.labels import first_few
from workup.model.network import Network, Utility, Variable
from workup.model.ranges import Range

UNIT, HIDDEN, STATE_LABEL = "workup_unit", "workup_hidden", "workup_label_"
"""Properties that an export adds. The last is followed by the state's id."""

_BODIES = {
    "cpt": {"state", "intervals", "probabilities"},
    "deterministic": {"state", "intervals", "resultingstates"},
    "noisymax": {"state", "intervals", "strengths", "parameters"},
    "decision": {"state", "intervals"},
    "utility": {"utilities"},
    "mau": {"weights", "expression"},
}
_LISTED_BY_PARENTS = {"cpt", "deterministic", "utility"}
"""These have an entry for each combination of their parents' states."""
_ANYWHERE = {"parents", "property"}
_SECTIONS = {"nodes", "properties", "observationcost", "extensions"}
_UNSUPPORTED = {
    "noisyadder": "a noisy-adder node (<noisyadder>)",
    "equation": "a continuous node (<equation>)",
    "demorgan": "a DeMorgan node (<demorgan>)",
}
_AGRUM_REMARK = (
    "aGrUM wrote this file, so its tables are read as aGrUM reads them, with the first parent changing "
    "fastest. GeNIe reads them the other way round, and would give other probabilities."
)


class _Outcomes(NamedTuple):
    """The states of a node, which GeNIe gives as ids, as intervals, or as both."""

    names: tuple[str, ...]
    ranges: tuple[Range, ...]


def read_xdsl(content: bytes) -> Network:
    root = parse_xml(content, "smile")
    elements = root.findall("nodes/*")
    nodes = by_name(elements, [node.get("id") for node in elements])
    _refuse_unsupported(root, nodes)
    remarks = _left_out(root, nodes)
    # Submodels nest, but only for display.
    displays = {node.get("id", ""): node for node in root.iterfind("extensions/genie//node")}
    outcomes = {
        name: _read_outcomes(name, node, remarks)
        for name, node in nodes.items()
        if "state" in _BODIES[node.tag]
    }
    states = {name: one.names for name, one in outcomes.items()}
    genie = root.find("extensions/genie")
    by_agrum = _written_by_agrum(genie, content)
    declared = Declarations(nodes, states)
    variables: list[Variable] = []
    utilities: list[Utility | Combination] = []
    for name, node in nodes.items():
        parents = _parents(name, node, states)
        display = displays.get(name, Element("node"))
        label, position = " ".join(display.findtext("name", "").split()), _centre(display)
        if by_agrum and len(parents) > 1 and node.tag in _LISTED_BY_PARENTS and _AGRUM_REMARK not in remarks:
            remarks.insert(0, _AGRUM_REMARK)
        if name not in states:
            utility = _utility(name, node, parents, declared)
            if by_agrum and isinstance(utility, Utility):
                utility = replace(utility, table=_first_parent_fastest(utility.table, len(parents)))
            utilities.append(replace(utility, label=label, position=position))
            continue
        *helpers, variable = _variables(name, node, parents, declared)
        if by_agrum and node.tag in _LISTED_BY_PARENTS:
            variable = replace(variable, cpt=_first_parent_fastest(variable.cpt, len(parents)))
        variable = _with_properties(variable, node)
        comment, ranges = _comment(display, "comment"), outcomes[name].ranges
        variables += [
            *helpers,
            replace(variable, label=label, short_label="", comment=comment, position=position, ranges=ranges),
        ]
    if len(totals := outermost(utilities)) > 1:
        remarks.append(f"The utilities {first_few(totals)} are added up, as no node combines them.")
    roles = read_roles(root, nodes, states, displays, remarks)
    title = (genie is not None and genie.get("name")) or root.get("id", "")
    about = _comment(root, "extensions/genie/comment")
    summands = additive_terms(utilities, declared.allowance)
    return Network(variables, title if title != "Unnamed" else "", summands, roles, remarks, about)


def _read_outcomes(name: str, node: Element, remarks: list[str]) -> _Outcomes:
    """A state without an id is named by its interval. What had to be assumed is added to `remarks`."""
    ids = [state.get("id", "") for state in node.iterfind("state")]
    if (text := text_of(node, "intervals", name)) is None:
        return _Outcomes(checked_states(name, ids), ranges_named(ids))
    ends = text.split()
    try:
        ranges = ranges_between(list(map(float, ends)))
    except ValueError:
        ranges = ()
    if ranges and len(ids) in (0, len(ranges)):
        given = ids or [""] * len(ranges)
        names = [given_name or spelt for given_name, spelt in zip(given, names_between(ends), strict=True)]
        return _Outcomes(checked_states(name, names), ranges)
    fault = f"not {len(ids) + 1} rising boundaries"
    if not all(ids):
        raise InvalidNetwork(f"{name} has a state without a name, and its intervals are {fault}.")
    remarks.append(f"The intervals of {name} are left out, as they are {fault}.")
    return _Outcomes(checked_states(name, ids), ())


def _with_properties(variable: Variable, node: Element) -> Variable:
    given = {one.get("id"): one.text or "" for one in node.iterfind("property")}
    pairs = zip(variable.states, variable.state_labels, strict=True)
    labels = tuple(given.get(STATE_LABEL + state) or label for state, label in pairs)
    return replace(
        variable, state_labels=labels, unit=given.get(UNIT, ""), auxiliary=given.get(HIDDEN) == "true"
    )


def _written_by_agrum(genie: Element | None, content: bytes) -> bool:
    """By the display section's `app` or, without one, by aGrUM's opening comment."""
    if genie is not None and (app := genie.get("app")):
        return "agrum" in app.lower()
    return b"created by pyagrum" in content.partition(b"<smile")[0].lower()


def _first_parent_fastest(table: Floats, count: int) -> Floats:
    """Rearranges a table that was filled as if the last of its `count` parents changed fastest."""
    listed = table.reshape(table.shape[:count][::-1] + table.shape[count:])
    return listed.transpose(*reversed(range(count)), *range(count, table.ndim))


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


def _variables(name: str, node: Element, parents: tuple[str, ...], declared: Declarations) -> list[Variable]:
    """Any hidden helpers, and then the node's variable."""
    child_states = declared.states[name]
    if node.tag == "decision":
        return [declared.decision(name, parents)]
    if node.tag == "noisymax":
        sizes = dict(zip(parents, declared.parent_sizes(name, parents), strict=True))
        *causes, leak = _noisy_rows(name, node, sizes, child_states)
        child = Variable(name, child_states, parents, leak)
        return noisy_max(
            child, causes, strongest_first=True, taken=declared.taken, allowance=declared.allowance
        )
    shape = declared.claim(name, parents)
    if node.tag == "deterministic":
        cpt = _certain_rows(name, node, prod(shape[:-1]), child_states).reshape(shape)
    else:
        cpt = numbers_in(node, "probabilities", name, shape)
    return [Variable(name, child_states, parents, cpt)]


def _certain_rows(name: str, node: Element, count: int, child_states: tuple[str, ...]) -> Floats:
    results = (text_of(node, "resultingstates", name) or "").split()
    if len(results) != count:
        raise InvalidNetwork(f"{name} needs {count} states in <resultingstates> and has {len(results)}.")
    index = {state: place for place, state in enumerate(child_states)}
    for result in results:
        if result not in index:
            raise InvalidNetwork(
                f"{name} results in “{result}”, but its states are: {', '.join(child_states)}."
            )
    rows = np.zeros((count, len(child_states)))
    rows[np.arange(count), [index[result] for result in results]] = 1
    return rows


def _noisy_rows(
    name: str, node: Element, sizes: dict[str, int], child_states: tuple[str, ...]
) -> list[Floats]:
    """Each parent's rows in the order of its states, and then the leak."""
    total = sum(sizes.values())
    rows = numbers_in(node, "parameters", name, [total + 1, len(child_states)])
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
                f"In the noisy-MAX node {name}, the last row for {parent} "
                f"must give “{child_states[-1]}” for certain."
            )
        causes.append(block[np.argsort(order)])
    return [*causes, rows[-1]]


def _utility(
    name: str, node: Element, parents: tuple[str, ...], declared: Declarations
) -> Utility | Combination:
    if node.tag == "utility":
        return Utility(name, parents, numbers_in(node, "utilities", name, declared.claim(name, parents)))
    if node.find("expression") is not None:
        raise InvalidNetwork(
            f"The MAU node {name} is given by an expression, which is not supported. Give it weights instead."
        )
    for parent in parents:
        if parent in declared.states:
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
