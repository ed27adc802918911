"""The grammar of BIF: text to blocks, in the dialects of bnlearn, pgmpy, JavaBayes and aGrUM."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from workup.formats.readers.tokens import Syntax, Token, Tokens
from workup.inference.cancelling import checkpoint
from workup.model.arrays import Floats

SYNTAX = Syntax(marks="{}(),;|", line_comment="//", block_comments=True)

_DISCRETE = re.compile(r"discrete(?:\[(\d{1,9})\])?", re.IGNORECASE)
# Free text up to a semicolon. Old files can lack it, so a line that starts a statement also ends the text.
_PROPERTY = re.compile(
    r'((?:"[^"\n]*+"|"[^"]*+"(?=\s*+;)|[^;\n]|\n\s*+(?!(?:property|type|table|default)\b|[(}]))*+);?'
)
# Nearly all of a large file is rows without quotes or comments. Each is taken in one step.
_PLAIN_ROW = re.compile(r'\s*+\(((?:[^(){}";|/]++|/(?![/*]))*+)\)([-+0-9.eE,\s]*+);')
_PLAIN_ROWS = re.compile(f"(?:{_PLAIN_ROW.pattern})++")
_PLAIN_NUMBERS = re.compile(r"([-+0-9.eE,\s]*+);")


class ProbabilityRow(NamedTuple):
    labels: list[str]
    numbers: list[float]
    start: int


@dataclass
class VariableBlock:
    name: str
    start: int
    states: list[str] = field(default_factory=list)
    properties: list[str] = field(default_factory=list)


@dataclass
class ProbabilityBlock:
    before_bar: list[str]
    after_bar: list[str]
    start: int
    first_rows: re.Match[str] | None = None
    """The plain rows that open the block, unread: as objects, millions of rows would take gigabytes."""
    later_rows: list[ProbabilityRow] = field(default_factory=list)
    table: ProbabilityRow | None = None
    default: ProbabilityRow | None = None
    properties: list[str] = field(default_factory=list)

    def rows(self, tokens: Tokens) -> list[ProbabilityRow]:
        return [*_plain_rows(tokens, self.first_rows), *self.later_rows]

    def table_in_order(self, labels: list[str], size: int) -> Floats | None:
        """The table in one step, if the block is just one plain row of `size` numbers for each label."""
        if not self.first_rows or self.later_rows or self.table or self.default:
            return None
        given, numbers = zip(*_PLAIN_ROW.findall(self.first_rows[0].replace(",", " ")), strict=True)
        words = list(map(str.split, numbers))
        if list(map(str.strip, given)) == labels and set(map(len, words)) == {size}:
            with suppress(ValueError):
                return np.fromiter(map(float, chain.from_iterable(words)), float).reshape(-1, size)
        return None


@dataclass
class Blocks:
    name: str = ""
    properties: list[str] = field(default_factory=list)
    variables: list[VariableBlock] = field(default_factory=list)
    probabilities: list[ProbabilityBlock] = field(default_factory=list)


def read_blocks(tokens: Tokens) -> Blocks:
    blocks = Blocks()
    while (token := tokens.take()).kind != "end":
        if token.keyword == "network":
            _network(tokens, blocks)
        elif not token.is_mark(";"):
            _add_block(tokens, token, blocks, "“network”, “variable” or “probability”")
    return blocks


def as_one_name(words: list[str]) -> list[str]:
    """Without a comma, `very high` is read as two names. This rejoins them where only one can stand."""
    return [" ".join(words)] if words else []


def _network(tokens: Tokens, blocks: Blocks) -> None:
    """Reads the network block, and any blocks inside it: some writers close its brace only at the end."""
    blocks.name = " ".join(_names(tokens))
    tokens.expect("{")
    for token in _statements(tokens, blocks.properties):
        _add_block(tokens, token, blocks, "“property”, “variable”, “probability” or “}”")


def _add_block(tokens: Tokens, first: Token, blocks: Blocks, expected: str) -> None:
    checkpoint()
    if first.keyword == "variable":
        blocks.variables.append(_variable(tokens, first.start))
    elif first.keyword == "probability":
        blocks.probabilities.append(_probability(tokens, first.start))
    else:
        raise tokens.unexpected(first, expected)


def _variable(tokens: Tokens, start: int) -> VariableBlock:
    block = VariableBlock(" ".join(_names(tokens)), start)
    if not block.name:
        raise tokens.unexpected(tokens.peek(), "the name of a variable")
    tokens.expect("{")
    for token in _statements(tokens, block.properties):
        if token.keyword != "type":
            raise tokens.unexpected(token, "“type”, “property” or “}”")
        if block.states:
            raise tokens.error(f"{block.name} has a second type.", token.start)
        block.states = _states(tokens, block.name, token.start)
    if not block.states:
        raise tokens.error(f"{block.name} has no states.", start)
    return block


def _states(tokens: Tokens, name: str, start: int) -> list[str]:
    # Brackets are not marks, since bare states hold them: `discrete [ 2 ]` comes as one to four words.
    kind = _DISCRETE.fullmatch("".join(_names(tokens)))
    if not kind:
        raise tokens.error(f"{name} needs a type like “discrete [ 2 ]”. No other type is supported.", start)
    tokens.expect("{")
    states = _names(tokens)
    tokens.expect("}")
    count = int(kind[1] or len(states))
    if count != len(states):
        raise tokens.error(f"{name} declares {count} states and lists {len(states)}.", start)
    return states


def _probability(tokens: Tokens, start: int) -> ProbabilityBlock:
    tokens.expect("(")
    if not (before_bar := _names(tokens)):
        raise tokens.unexpected(tokens.peek(), "the name of a variable")
    block = ProbabilityBlock(before_bar, _names(tokens) if tokens.skip("|") else [], start)
    tokens.expect(")")
    tokens.expect("{")
    block.first_rows = tokens.scan(_PLAIN_ROWS)
    for token in _statements(tokens, block.properties):
        if token.is_mark("("):
            labels = _names(tokens)
            tokens.expect(")")
            block.later_rows.append(ProbabilityRow(labels, _numbers(tokens), token.start))
        elif token.keyword == "table" and block.table is None:
            block.table = ProbabilityRow([], _numbers(tokens), token.start)
        elif token.keyword == "default" and block.default is None:
            block.default = ProbabilityRow([], _numbers(tokens), token.start)
        elif token.keyword in ("table", "default"):
            raise tokens.error(f"{before_bar[0]} has a second “{token.keyword}”.", token.start)
        else:
            raise tokens.unexpected(token, "a row, “table”, “default” or “}”")
        block.later_rows += _plain_rows(tokens, tokens.scan(_PLAIN_ROWS))
    return block


def _statements(tokens: Tokens, properties: list[str]) -> Iterator[Token]:
    """The first token of each statement up to the closing brace. Properties go to `properties` instead."""
    while not (token := tokens.take()).is_mark("}"):
        if token.keyword == "property" and (text := tokens.scan(_PROPERTY)):
            properties.append(text[1].strip().strip('"'))
        elif not token.is_mark(";"):
            yield token


def _names(tokens: Tokens) -> list[str]:
    """Commas separate the names if there are any, and blanks do otherwise."""
    groups: list[list[Token]] = [[]]
    while (token := tokens.peek()).is_name or token.is_mark(","):
        tokens.take()
        if token.is_name:
            groups[-1].append(token)
        else:
            groups.append([])
    names: list[str] = []
    for group in groups:
        words = [token.text for token in group]
        bare = all(token.kind == "word" for token in group)
        names += as_one_name(words) if bare and len(groups) > 1 else words
    return names


def _plain_rows(tokens: Tokens, run: re.Match[str] | None) -> Iterator[ProbabilityRow]:
    for row in _PLAIN_ROW.finditer(run.string, *run.span()) if run else ():
        text = row[1]
        labels = [" ".join(label.split()) for label in text.split(",")] if "," in text else text.split()
        yield ProbabilityRow(labels, _plain_numbers(tokens, row[2], row.start(2)), row.start(1))


def _plain_numbers(tokens: Tokens, text: str, start: int) -> list[float]:
    with suppress(ValueError):
        return list(map(float, text.replace(",", " ").split()))
    # One of them is malformed. Go through them singly, to name it and its line.
    words = (Token("word", word[0], start + word.start()) for word in re.finditer(r"[^\s,]+", text))
    return [tokens.number(word) for word in words]


def _numbers(tokens: Tokens) -> list[float]:
    if plain := tokens.scan(_PLAIN_NUMBERS):
        return _plain_numbers(tokens, plain[1], plain.start())
    numbers = []
    while not (token := tokens.take()).is_mark(";"):
        if not token.is_mark(","):
            numbers.append(tokens.number(token, "a number or “;”"))
    return numbers
