"""What the XML formats share: a tree that is safe to build, the numbers in it, and table shapes."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

import numpy as np
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from workup.formats import limits
from workup.formats.files import decode
from workup.model.arrays import Floats
from workup.model.errors import InvalidNetwork, TooLarge, suggestion
from workup.model.network import Variable, decision_node, repeated

States = Mapping[str, tuple[str, ...]]
"""Of each variable that can be a parent."""

_FORMATS = {
    "smile": "GeNIe XDSL (.xdsl)",
    "bif": "XMLBIF (.xml or .bifxml)",
    "probmodelxml": "OpenMarkov PGMX (.pgmx)",
}
_DECLARATION = re.compile(r"\s*<\?xml\s[^<>]*\?>", re.IGNORECASE)
_ENCODING = re.compile(rb"""\s*<\?xml\s[^<>]*?encoding\s*=\s*["']([\w.-]{1,40})["']""", re.IGNORECASE)
_NOT_NUMERIC = re.compile(r"[^0-9eE+\-.\s]")


class _BoundedBuilder(TreeBuilder):
    _depth = 0
    _elements = 0

    def start(self, tag: str, attrs: dict[Any, Any], /) -> Element:
        self._depth += 1
        self._elements += 1
        if self._depth > limits.XML_DEPTH:
            raise TooLarge(f"The XML is nested deeper than the limit of {limits.XML_DEPTH} levels.")
        if self._elements > limits.XML_ELEMENTS:
            raise TooLarge(f"The XML has more than the limit of {limits.XML_ELEMENTS:,} elements.")
        return super().start(tag.rpartition("}")[2], attrs)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag.rpartition("}")[2])


def parse_xml(content: bytes, root_tag: str) -> Element:
    """Tags come without their namespace."""
    text = _decoded(content)
    if not text.strip():
        raise InvalidNetwork("The file is empty.")
    # It has done its work, and that of XMLBIF 0.2 is ill-formed. Its line breaks stay, for the messages.
    if declaration := _DECLARATION.match(text):
        text = "\n" * declaration[0].count("\n") + text[declaration.end() :]
    parser = DefusedXMLParser(target=_BoundedBuilder())
    # A long default in the DOCTYPE would be copied into every element.
    parser.parser.specified_attributes = True
    try:
        parser.feed(text.encode(errors="replace"))
        root: Element = parser.close()
    except ParseError as error:
        cause = ErrorString(error.code).removeprefix("not well-formed (").removesuffix(")")
        cause = "the file ends too early" if cause == "no element found" else cause
        raise InvalidNetwork(f"Line {error.position[0]}: This is not well-formed XML: {cause}.") from None
    except DefusedXmlException:
        raise TooLarge(
            "The file defines XML entities, which can expand without limit. Write out their text instead."
        ) from None
    _check_root(root, root_tag.lower())
    return root


def _decoded(content: bytes) -> str:
    """Uses the declared encoding, unless that is Unicode or ASCII: editors leave such declarations stale."""
    declared = match[1].decode() if (match := _ENCODING.match(content)) else "utf"
    if declared.lower().startswith(("utf", "unicode", "us-ascii", "ascii")):
        return decode(content)
    try:
        return content.decode(declared)
    except LookupError:
        raise InvalidNetwork(f"Line 1: The encoding “{declared}” is unknown. Save it as UTF-8.") from None
    except ValueError:
        raise InvalidNetwork(f"The text is not in {declared}, as line 1 says. Save it as UTF-8.") from None


def _check_root(root: Element, expected: str) -> None:
    found = root.tag.lower()
    if found == "xmlbif":
        raise InvalidNetwork(
            f"This is UnBBayes XMLBIF {root.get('version', '0.5')}, which is not supported. "
            "Save it as Hugin NET instead."
        )
    if found != expected and found in _FORMATS:
        raise InvalidNetwork(f"This file holds {_FORMATS[found]}. Give its name that ending.")
    if found != expected:
        raise InvalidNetwork(f"This is not {_FORMATS[expected]}: its outermost element is <{root.tag}>.")


def only_child(root: Element, tag: str) -> Element:
    if len(found := root.findall(tag)) != 1:
        raise InvalidNetwork(f"The file must hold one <{tag}>, and holds {len(found)}.")
    return found[0]


def text_of(element: Element, tag: str, owner: str) -> str | None:
    """The text of the child with this tag, or None. Raises if there are several, or it holds elements."""
    found = element.findall(tag)
    if len(found) > 1:
        raise InvalidNetwork(f"{owner} has more than one <{tag}>.")
    if found and len(found[0]):
        raise InvalidNetwork(f"{owner} has <{found[0][0].tag}> inside <{tag}>, where only text belongs.")
    return (found[0].text or "").strip() if found else None


def numbers_in(element: Element, tag: str, owner: str, shape: Sequence[int]) -> Floats:
    """The numbers in a child element, with the last axis fastest."""
    if (text := text_of(element, tag, owner)) is None:
        raise InvalidNetwork(f"{owner} has no <{tag}>.")
    words = text.split()
    try:
        values = np.array(words, dtype=float)
    except ValueError:
        values = np.array([math.nan])
    if _NOT_NUMERIC.search(text) or not np.isfinite(values).all():
        word = next(word for word in words if number(word) is None)
        hint = " Write decimal points, and blanks between the numbers." if "," in word else ""
        raise InvalidNetwork(f"{owner} has “{word[:40]}” in <{tag}>, which is not a number.{hint}")
    if len(values) != math.prod(shape):
        raise InvalidNetwork(f"{owner} needs {math.prod(shape)} numbers in <{tag}> and has {len(values)}.")
    return values.reshape(shape)


def number(word: str) -> float | None:
    """None unless it is a plain, finite number."""
    try:
        value = float(word)
    except ValueError:
        return None
    return value if math.isfinite(value) and not _NOT_NUMERIC.search(word) else None


def point(x: str, y: str) -> tuple[float, float] | None:
    """None if a coordinate is unusable. That is no error, since the network can be laid out again."""
    across, down = number(x), number(y)
    if across is None or down is None or max(abs(across), abs(down)) > 1e9:
        return None
    return across, down


def checked_states(name: str, states: Sequence[str]) -> tuple[str, ...]:
    if not states:
        raise InvalidNetwork(f"{name} has no states.")
    if not all(states):
        raise InvalidNetwork(f"{name} has a state without a name.")
    if (twice := repeated(states)) is not None:
        raise InvalidNetwork(f"{name} lists the state “{twice}” twice.")
    return tuple(states)


def by_name(elements: Sequence[Element], names: Sequence[str | None]) -> dict[str, Element]:
    named: dict[str, Element] = {}
    for place, (element, name) in enumerate(zip(elements, names, strict=True), start=1):
        if not name:
            raise InvalidNetwork(f"Variable number {place}, a <{element.tag}>, has no name.")
        if name in named:
            raise InvalidNetwork(f"The variable {name} is defined twice.")
        named[name] = element
    return named


class Declarations:
    """The nodes of one network, before its tables are read. A name that has no `states` is a utility's."""

    def __init__(self, names: Iterable[str], states: States) -> None:
        self.taken, self.states = set(names), states
        self.allowance = limits.TableAllowance()

    def parent_sizes(self, name: str, parents: Sequence[str]) -> list[int]:
        for parent in parents:
            if parent not in self.states:
                raise InvalidNetwork(
                    f"{name} has the parent “{parent}”, which is not a chance or decision variable "
                    f"of the network.{suggestion(parent, self.states)}"
                )
        if (twice := repeated(parents)) is not None:
            raise InvalidNetwork(f"{name} lists the parent “{twice}” twice.")
        return [len(self.states[parent]) for parent in parents]

    def claim(self, name: str, parents: Sequence[str]) -> list[int]:
        """Checks the parents, and gives the shape of the node's table if that is within the limits."""
        sizes, count = self.parent_sizes(name, parents), len(self.states.get(name, ()))
        self.allowance.claim(name, [*sizes, count or 1])
        return [*sizes, count] if count else sizes

    def decision(self, name: str, known: Sequence[str]) -> Variable:
        self.parent_sizes(name, known)
        return decision_node(name, self.states[name], tuple(known))
