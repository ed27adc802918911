"""XDSL, for GeNIe and SMILE. pgmpy's writer has no labels, decisions, utilities or roles."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from workup.formats.readers.xdsl import HIDDEN, STATE_LABEL, UNIT
from workup.formats.writers.export import (
    Export,
    boundaries,
    has_state_labels,
    identifier,
    lost_from,
    lost_in_detail,
    numbers,
    positions,
    renamed,
)
from workup.model.labels import remark_on
from workup.model.network import Network, Utility, Variable
from workup.model.roles import Test

_KEPT = ("labels", "comments", "units", "numeric ranges", "diagnostic roles")
_UNFIT_FOR_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HALF_WIDTH, _HALF_HEIGHT = 60, 25


def write_xdsl(network: Network) -> Export:
    fitted, remarks = renamed(network, identifier, identifier)
    faults = dict(fitted.roles.faults)
    tests = {test.name: test for test in fitted.roles.tests if test.name not in faults}
    root = Element("smile", version="1.0", id=identifier(network.name or "Unnamed"), numsamples="10000")
    nodes = SubElement(root, "nodes")
    for name in fitted.parents_first:  # SMILE must know a parent before its child
        _add_variable(nodes, fitted[name], faults.get(name), tests.get(name))
    for utility in fitted.utilities:
        node = SubElement(nodes, "utility", id=utility.name)
        _add_text(node, "parents", " ".join(utility.parents))
        _add_text(node, "utilities", numbers(utility.table))
    if tests:
        costs = SubElement(root, "observationcost")
        for test in tests.values():
            _add_text(SubElement(costs, "node", id=test.name), "cost", numbers([test.cost]))
    _add_display(SubElement(root, "extensions"), fitted, tests)
    indent(root, "\t")
    text = _UNFIT_FOR_XML.sub(" ", tostring(root, "unicode"))
    constant = (variable.label for variable in network if len(variable.states) == 1)
    remarks += remark_on("GeNIe needs two states or more, so it may refuse: {}.", constant)
    remarks += [*lost_in_detail(network), *lost_from(network, _KEPT)]
    return Export(f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode(), fitted, remarks)


def _add_variable(
    nodes: Element, variable: Variable, faulty: tuple[str, ...] | None, test: Test | None
) -> None:
    node = SubElement(nodes, "decision" if variable.decision else "cpt", id=variable.name)
    if faulty is not None or test:
        node.attrib |= {"diagtype": "observation" if test else "target", "ranked": "true"}
    if test and test.ask_first:
        node.set("mandatory", "true")
    for state in variable.states:
        SubElement(node, "state", {"id": state} | ({"fault": "true"} if state in (faulty or ()) else {}))
    _add_text(node, "intervals", numbers(boundaries(variable)).replace("inf", "INF"))
    _add_text(node, "parents", " ".join((*variable.parents, *variable.informational_parents)))
    if not variable.decision:
        _add_text(node, "probabilities", numbers(variable.cpt))
    properties = {UNIT: variable.unit, HIDDEN: "true" * variable.auxiliary}
    properties |= {STATE_LABEL + state: label for state, label in _state_labels(variable).items()}
    for key, text in properties.items():
        _add_text(node, "property", text, id=key)


def _add_display(extensions: Element, network: Network, tests: dict[str, Test]) -> None:
    genie = SubElement(extensions, "genie", version="1.0", name=network.name or "Unnamed")
    _add_text(genie, "comment", network.comment)
    places = positions(network)
    nodes: list[Variable | Utility] = [*network, *network.utilities]
    for one in nodes:
        node, (x, y) = SubElement(genie, "node", id=one.name), places[one.name]
        SubElement(node, "name").text = one.label
        SubElement(node, "interior", color="e5f6f7")
        SubElement(node, "outline", color="000080")
        SubElement(node, "font", color="000000", name="Arial", size="8")
        edges = (x - _HALF_WIDTH, y - _HALF_HEIGHT, x + _HALF_WIDTH, y + _HALF_HEIGHT)
        _add_text(node, "position", " ".join(map(str, edges)))
        if isinstance(one, Variable):
            _add_text(node, "comment", one.comment)
            for state, label in _state_labels(one).items():
                _add_text(SubElement(node, "state", id=state), "comment", label)
            _add_text(node, "question", tests[one.name].question if one.name in tests else "")


def _state_labels(variable: Variable) -> dict[str, str]:
    return (
        dict(zip(variable.states, variable.state_labels, strict=True)) if has_state_labels(variable) else {}
    )


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    """Adds a child element, unless the text is empty."""
    if text:
        SubElement(parent, tag, attributes).text = "\\n".join(text.splitlines())
