"""The tokenizer for network formats that are written with braces, and the line numbers in their errors."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from workup.model.errors import InvalidNetwork
from workup.model.network import Network, Variable

NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")
_ESCAPE = re.compile(r'\\(["\\])')
_SHOWN_LENGTH = 40


class Token(NamedTuple):
    kind: Literal["word", "string", "mark", "end"]
    text: str
    """Without its quotes, if a string."""
    start: int

    def is_mark(self, marks: str) -> bool:
        return self.kind == "mark" and self.text in marks

    @property
    def is_name(self) -> bool:
        return self.kind in ("word", "string")

    @property
    def keyword(self) -> str:
        """A bare word in lower case; empty for any other token."""
        return self.text.lower() if self.kind == "word" else ""


def _unescape_quotes(text: str) -> str:
    return _ESCAPE.sub(r"\1", text)


def shown(text: str) -> str:
    """An excerpt of a file, shortened for a message."""
    text = text if len(text) <= _SHOWN_LENGTH else f"{text[:_SHOWN_LENGTH]}…"
    return text if text.isprintable() else ascii(text)[1:-1]


class Syntax:
    """`marks` are the characters that stand alone. A word is any run of others, such as `>=7.5/h`."""

    def __init__(
        self,
        marks: str,
        line_comment: str,
        block_comments: bool,
        unescape: Callable[[str], str] = _unescape_quotes,
    ) -> None:
        self.unescape = unescape
        opener = re.escape(line_comment) + (r"|/\*" if block_comments else "")
        comment = rf"{re.escape(line_comment)}[^\n]*+" + (r"|/\*.*?\*/" if block_comments else "")
        stops = re.escape(marks.replace(",", ""))
        self.plain = re.compile(rf'(?:[-+.\w\s]++|(?!{opener})[^"{stops}])*+')
        marks = re.escape(marks)
        self.pattern = re.compile(
            rf"(?:\s++|{comment})*+"
            rf'(?:(?P<mark>[{marks}])|"(?P<string>(?:[^"\\]++|\\.)*+)"|(?P<unclosed>"|{opener})'
            rf'|(?P<word>(?:(?!{opener})[^\s"{marks}])++)|(?P<end>\Z))',
            re.DOTALL,
        )


class Tokens:
    """A cursor in a text. Lines are counted only when there is an error to report."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        self._text = text
        self._syntax = syntax
        self._position = 0

    def take(self) -> Token:
        match = self._syntax.pattern.match(self._text, self._position)
        assert match is not None, "every character starts a token"
        self._position = match.end()
        match match.lastgroup:
            case "word" | "mark" | "end" as kind:
                return Token(kind, match[kind], match.start(kind))
            case "string":
                return Token("string", self._syntax.unescape(match["string"]), match.start("string"))
        opened = "quotation" if match["unclosed"] == '"' else "comment"
        raise self.error(f"The {opened} that starts here is never closed.", match.start("unclosed"))

    def peek(self) -> Token:
        position = self._position
        token = self.take()
        self._position = position
        return token

    def skip(self, mark: str) -> bool:
        """Takes this mark if it is next."""
        found = self.peek().is_mark(mark)
        if found:
            self.take()
        return found

    def expect(self, mark: str) -> None:
        if not (token := self.take()).is_mark(mark):
            raise self.unexpected(token, f"“{mark}”")

    def scan(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Takes raw text if it matches: for free text, and for runs too long to take token by token."""
        match = pattern.match(self._text, self._position)
        if match:
            self._position = match.end()
        return match

    def plain_words(self) -> list[str]:
        """Takes the words and commas up to the next other token or comment, all in one step."""
        run = self.scan(self._syntax.plain)
        return run[0].replace(",", " , ").split() if run else []

    def number(self, token: Token, expected: str = "a number") -> float:
        if token.kind != "word" or not NUMBER.fullmatch(token.text):
            raise self.unexpected(token, expected)
        return float(token.text)

    def unexpected(self, token: Token, expected: str) -> InvalidNetwork:
        found = "the file ends" if token.kind == "end" else f"found “{shown(token.text)}”"
        return self.error(f"Expected {expected}, but {found}.", token.start)

    def error(self, cause: str, start: int) -> InvalidNetwork:
        line = self._text.count("\n", 0, start) + 1
        return InvalidNetwork(f"Line {line}: {cause}")


@contextmanager
def naming_line(
    tokens: Tokens, variables: Mapping[str, Variable], starts: Mapping[str, int]
) -> Iterator[None]:
    """Adds the line number to an error that `Network` raises about a table, by checking each table alone."""
    try:
        yield
    except InvalidNetwork:
        for name, variable in variables.items():
            parents = [_as_root(variables[parent]) for parent in variable.parents]
            try:
                Network([replace(variable, informational_parents=()), *parents])
            except InvalidNetwork as error:
                raise tokens.error(str(error), starts[name]) from None
        raise


def _as_root(variable: Variable) -> Variable:
    return Variable(variable.name, variable.states, (), np.ones(len(variable.states)) / len(variable.states))
