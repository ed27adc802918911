"""Text in an exported NET file: a plain spelling that every program can read, and the exact text beside it.

SamIam rejects anything past Latin-1, and reads in the system's encoding, so only ASCII is safe.
"""

import re
import unicodedata
from urllib.parse import quote, unquote

EXACT = "workup_exact_"
"""Starts the name of the attribute that holds another's exact text, percent-encoded."""

_SIGNS = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys('"‘’“”„', "'")  # aGrUM has no escape for a quote
    | dict.fromkeys("µμ", "u")
    | {"\\": "/", "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "±": "+/-", "×": "x", "→": "->", "…": "..."}
    | {"°": "deg", "·": "*", "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "Æ": "Ae", "Ø": "O"}
    | {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "Δ": "Delta"}
    | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))
)
_POWER = re.compile("[⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
# pgmpy looks for these anywhere in the file, also between quotes.
_SYNTAX = re.compile(r"node(?= )|potential(?= *\()|(?:data|states)(?= *=)")


def plain(text: str) -> str:
    r"""Printable ASCII, with `\n` for a line break. A character that has no spelling is given by its code."""
    # With a caret, or 10⁹ would read as 109.
    text = _POWER.sub(lambda power: "^" + unicodedata.normalize("NFKC", power[0]), text).translate(_SIGNS)
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))
    text = re.sub(r"\s", " ", "\\n".join(text.splitlines())).strip()
    text = re.sub(r"[^ -~]", lambda one: f"<U+{ord(one[0]):04X}>", text)
    return _SYNTAX.sub(lambda word: word[0].title(), text).replace("/*", "/ *")


def needs_codes(text: str) -> bool:
    return "<U+" in plain(text)


def spellings(key: str, text: str) -> dict[str, str]:
    """The attributes that hold a text."""
    return {key: plain(text)} | ({} if plain(text) == text else {EXACT + key: quote(text, safe="")})


def exact_text(spelt: str, encoded: str) -> str:
    """Empty if the file has none, or if the plain spelling has since been edited in another program."""
    exact = unquote(encoded)
    return exact if plain(exact) == spelt else ""
