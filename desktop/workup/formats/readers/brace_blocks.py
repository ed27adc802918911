"""The grammar that NET and DNE share: blocks of `key = value;`, where a value may be a nested list."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from workup.formats import limits
from workup.formats.readers.tokens import NUMBER, Token, Tokens, shown
from workup.model.arrays import Floats
from workup.model.errors import InvalidNetwork, TooLarge

_ROWS = re.compile(r"(?:\([-+.\deE ]++\)\s*+)++")
"""Lists of plain numbers, which a large table has by the thousand."""


class Value(NamedTuple):
    items: list[str]
    """Flattened. An empty slot between commas keeps its place, as an empty text."""
    start: int


@dataclass
class Block:
    tokens: Tokens
    header: list[Token]
    """All that stands before the opening brace; at least one word."""
    values: dict[str, list[Value]] = field(default_factory=dict)
    blocks: list["Block"] = field(default_factory=list)

    @property
    def keyword(self) -> str:
        return self.header[0].keyword

    @property
    def start(self) -> int:
        return self.header[0].start

    def items(self, key: str) -> list[str]:
        """The key's values; empty if it is missing. Raises if it is given twice with different values."""
        first, *others = self.values.get(key) or [Value([], self.start)]
        for other in others:
            if other.items != first.items:
                raise self.tokens.error(f"“{key}” is given a second time.", other.start)
        return first.items

    def text(self, key: str) -> str:
        return " ".join(self.items(key)).strip()

    def point(self, key: str) -> tuple[float, float] | None:
        numbers = [float(item) if NUMBER.fullmatch(item) else math.nan for item in self.items(key)]
        return (numbers[0], numbers[1]) if len(numbers) == 2 and all(map(math.isfinite, numbers)) else None

    def counted(self, key: str, shape: Sequence[int], name: str) -> list[str]:
        items, count = self.items(key), math.prod(shape)
        if len(items) != count:
            raise self.error(f"“{key}” of {name} needs {count} entries and has {len(items)}.", key)
        return items

    def numbers(self, key: str, items: list[str], name: str) -> Floats:
        """`items` are those of the key, perhaps with its special words replaced."""
        if not all(map(NUMBER.fullmatch, set(items))):
            place, item = next((i, item) for i, item in enumerate(items, 1) if not NUMBER.fullmatch(item))
            raise self.error(f"Entry {place} in “{key}” of {name} is “{shown(item)}”, not a number.", key)
        return np.array(list(map(float, items)))

    def refuse_misspelt(self, key: str, name: str) -> None:
        """Raises on a near miss of an optional key, which would otherwise count as absent."""
        for given in self.values:
            if given != key and get_close_matches(given.lower(), [key], cutoff=0.75):
                raise self.error(f"{name} has “{shown(given)}” and no “{key}”. Write “{key}”.", given)

    def error(self, cause: str, key: str = "") -> InvalidNetwork:
        return self.tokens.error(cause, self.values[key][0].start if key in self.values else self.start)


def read_blocks(tokens: Tokens) -> list[Block]:
    blocks = []
    while (token := tokens.take()).kind != "end":
        if token.kind == "word":
            blocks.append(_block(tokens, token, 1))
        elif not token.is_mark(";"):
            raise tokens.unexpected(token, "the start of a block")
    return blocks


def _block(tokens: Tokens, first: Token, depth: int) -> Block:
    block = Block(tokens, [first])
    while not (token := tokens.take()).is_mark("{"):
        if token.kind == "end" or token.is_mark("};="):
            raise tokens.unexpected(token, f"“{{” after “{shown(first.text)}”")
        block.header.append(token)
    return _filled(block, depth)


def _filled(block: Block, depth: int) -> Block:
    tokens = block.tokens
    _check_depth(tokens, depth, block.start)
    while not (token := tokens.take()).is_mark("}"):
        if token.kind != "word":
            if not token.is_mark(";"):
                raise tokens.unexpected(token, "a key or “}”")
        elif tokens.skip("="):
            block.values.setdefault(token.text, []).append(Value(_items(tokens, token, depth), token.start))
        else:
            block.blocks.append(_block(tokens, token, depth + 1))
    return block


def _items(tokens: Tokens, key: Token, depth: int) -> list[str]:
    items: list[str] = []
    open_lists = 0
    last = "("  # "(", "," or "item": what came last tells whether a slot is empty
    while True:
        for word in tokens.plain_words():
            if word != "," or last != "item":
                items.append("" if word == "," else word)
            last = "," if word == "," else "item"
        if depth + open_lists < limits.BRACKET_DEPTH and (rows := tokens.scan(_ROWS)):
            items += rows[0].replace("(", " ").replace(")", " ").split()
            last = "item"
            continue
        token = tokens.take()
        if token.is_name or (open_lists and token.is_mark("=|")):  # Hugin's expressions hold these marks
            items.append(token.text)
            last = "item"
        elif token.is_mark(",)"):
            if last == "," or (last == "(" and token.text == ","):
                items.append("")
            # Real files close more lists than they open. That is harmless, since entries are counted.
            open_lists = max(open_lists - (token.text == ")"), 0)
            last = "," if token.text == "," else "item"
        elif token.is_mark("("):
            open_lists += 1
            last = "("
            _check_depth(tokens, depth + open_lists, token.start)
        elif token.is_mark("{"):  # a font, say
            _filled(Block(tokens, [key]), depth + open_lists + 1)
        elif token.is_mark(";") and not open_lists:
            return items
        else:
            raise tokens.unexpected(token, f"“{')' if open_lists else ';'}” to end “{shown(key.text)}”")


def _check_depth(tokens: Tokens, depth: int, start: int) -> None:
    if depth > limits.BRACKET_DEPTH:
        raise TooLarge(
            str(tokens.error(f"Brackets nest deeper than the limit of {limits.BRACKET_DEPTH}.", start))
        )
