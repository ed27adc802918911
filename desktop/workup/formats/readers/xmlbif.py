"""XMLBIF 0.2 and 0.3, as JavaBayes, Weka, aGrUM and pgmpy write it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from workup.formats.readers.bif import HIDDEN
from workup.formats.readers.intervals import ranges_named
from workup.formats.readers.xml_tree import (
    Declarations,
    by_name,
    checked_states,
    numbers_in,
    only_child,
    parse_xml,
    point,
    text_of,
)
from workup.model.arrays import Floats
from workup.model.errors import InvalidNetwork, suggestion
from workup.model.labels import remark_on, tidy
from workup.model.network import Network, Utility, Variable

_KINDS = {
    "nature": "chance",
    "chance": "chance",
    "discrete": "chance",
    "decision": "decision",
    "utility": "utility",
}
_CONTENTS = {
    "NETWORK": {"NAME", "PROPERTY", "VARIABLE", "DEFINITION", "PROBABILITY"},
    "DEFINITION": {"FOR", "GIVEN", "TABLE", "PROPERTY"},
    "PROBABILITY": {"FOR", "GIVEN", "TABLE", "PROPERTY", "ENTRY", "DEFAULT"},
}
_POSITION = re.compile(r"position\s*=\s*\(([^,()]*),([^,()]*)\)")
_SETTING = re.compile(r"(position|fast|weight|workup)\s*=|observed\b")
_DESCRIPTION = re.compile(r"^description\s*=\s*")
_WEKA_QUOTES = re.compile(r"'\\'(.+)\\''")


def read_xmlbif(content: bytes) -> Network:
    network = _network(parse_xml(content, "BIF"))
    elements = network.findall("VARIABLE")
    declared = by_name(elements, [text_of(element, "NAME", "A variable") for element in elements])
    kinds = {name: _kind(name, element) for name, element in declared.items()}
    states = {
        name: checked_states(name, _texts(element, "OUTCOME", "VALUE"))
        for name, element in declared.items()
        if kinds[name] != "utility"
    }
    definitions = _definitions(network, declared)
    declarations = Declarations(declared, states)
    variables, utilities, observed, policies = [], [], [], []
    for name, element in declared.items():
        if name not in definitions and kinds[name] != "decision":
            raise InvalidNetwork(f"{name} has no table.")
        definition = definitions.get(name, Element("DEFINITION"))
        parents = tuple(_texts(definition, "GIVEN"))
        properties = _texts(element, "PROPERTY")
        if kinds[name] == "utility":
            table = numbers_in(definition, "TABLE", name, declarations.claim(name, parents))
            utilities.append(Utility(name, parents, table, position=_position(properties)))
            continue
        if kinds[name] == "decision":
            variable = declarations.decision(name, parents)
            if any(_texts(definition, "TABLE")):
                policies.append(name)
        else:
            variable = Variable(name, states[name], parents, _table(name, definition, parents, declarations))
        if any(text.split()[:1] == ["observed"] for text in properties):
            observed.append(name)
        variables.append(_described(variable, properties))
    remarks = remark_on("The finding saved for {} is not entered.", observed)
    remarks += remark_on("The policy saved for the decision {} is left out.", policies)
    title, comment = network.findtext("NAME", "").strip(), "\n".join(_texts(network, "PROPERTY"))
    return Network(variables, title, utilities, remarks=remarks, comment=comment)


def _network(root: Element) -> Element:
    for element in root.iter():
        element.tag = element.tag.upper()
        element.attrib = {key.upper(): value for key, value in element.items()}
    if (version := root.get("VERSION", "0.3").strip()) not in ("0.2", "0.3"):
        raise InvalidNetwork(f"XMLBIF {version} is not supported, only 0.2 and 0.3.")
    network = only_child(root, "NETWORK")
    _check_contents(network, "The network")
    return network


def _check_contents(element: Element, owner: str) -> None:
    for part in element:
        if part.tag not in _CONTENTS[element.tag]:
            raise InvalidNetwork(f"{owner} has <{part.tag}> in its <{element.tag}>, which is not supported.")


def _texts(element: Element, *tags: str) -> list[str]:
    return [(part.text or "").strip() for part in element if part.tag in tags]


def _kind(name: str, element: Element) -> str:
    """The variable's type, which is an attribute in XMLBIF 0.3 and an element in 0.2."""
    kind = (element.get("TYPE") or text_of(element, "TYPE", name) or "nature").lower()
    if kind not in _KINDS:
        raise InvalidNetwork(f"{name} is a variable of the type “{kind}”, which is not supported.")
    return _KINDS[kind]


def _definitions(network: Element, declared: dict[str, Element]) -> dict[str, Element]:
    definitions: dict[str, Element] = {}
    for element in network:
        if element.tag not in ("DEFINITION", "PROBABILITY"):
            continue
        if not (name := text_of(element, "FOR", f"A <{element.tag}>")):
            raise InvalidNetwork(f"<{element.tag}> number {len(definitions) + 1} has no <FOR>.")
        if name not in declared:
            raise InvalidNetwork(
                f"There is a table for “{name}”, which is no variable.{suggestion(name, declared)}"
            )
        if name in definitions:
            raise InvalidNetwork(f"{name} has a second <{element.tag}>.")
        _check_contents(element, name)
        definitions[name] = element
    return definitions


def _table(name: str, definition: Element, parents: tuple[str, ...], declarations: Declarations) -> Floats:
    """The child's state changes fastest in a <DEFINITION> (0.3), and slowest in a <PROBABILITY> (0.2)."""
    *sizes, size = declarations.claim(name, parents)
    if definition.tag == "DEFINITION":
        return numbers_in(definition, "TABLE", name, [*sizes, size])
    entries, defaults = definition.findall("ENTRY"), definition.findall("DEFAULT")
    if not entries and not defaults:
        return np.moveaxis(numbers_in(definition, "TABLE", name, [size, *sizes]), 0, -1)
    if definition.find("TABLE") is not None or len(defaults) > 1:
        raise InvalidNetwork(f"{name} must have either a <TABLE>, or entries with at most one <DEFAULT>.")
    table, states = np.full((*sizes, size), np.nan), declarations.states
    indices = [{state: place for place, state in enumerate(states[parent])} for parent in parents]
    for entry in entries:
        labels = _texts(entry, "VALUE")
        row = tuple(index[label] for index, label in zip(indices, labels, strict=False) if label in index)
        if not len(row) == len(labels) == len(parents):
            raise InvalidNetwork(f"The entry ({', '.join(labels)}) of {name} needs one state of each parent.")
        if not np.isnan(table[row][0]):
            raise InvalidNetwork(f"{name} has a second entry for ({', '.join(labels)}).")
        table[row] = numbers_in(entry, "TABLE", name, [size])
    missing = np.isnan(table[..., 0])
    if defaults:
        table[missing] = numbers_in(defaults[0], "TABLE", name, [size])
    elif missing.any():
        first = np.unravel_index(missing.argmax(), missing.shape)
        given = ", ".join(f"{p} = {states[p][i]}" for p, i in zip(parents, first, strict=True))
        raise InvalidNetwork(f"The table of {name} has no entry for {given}, and no <DEFAULT>.")
    return table


def _described(variable: Variable, properties: Sequence[str]) -> Variable:
    plain = [match[1] if (match := _WEKA_QUOTES.fullmatch(state)) else state for state in variable.states]
    notes = (_DESCRIPTION.sub("", text) for text in properties if not _SETTING.match(text))
    return replace(
        variable,
        state_labels=tuple(map(tidy, plain)),
        ranges=ranges_named(plain),
        comment="\n".join(filter(None, notes)),
        position=_position(properties),
        auxiliary=any(map(HIDDEN.fullmatch, properties)),
    )


def _position(properties: Sequence[str]) -> tuple[float, float] | None:
    match = next(filter(None, map(_POSITION.match, properties)), None)
    return point(match[1], match[2]) if match else None
