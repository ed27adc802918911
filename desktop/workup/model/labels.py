"""Readable labels for names that come with none."""

import re

_WORD_BREAK = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")


def tidy(name: str) -> str:
    """`upper_pain` reads "Upper pain" and `LungCancer` "Lung Cancer"; `pH` and `<5` stay as they are."""
    words = " ".join(_WORD_BREAK.sub(" ", name).split()) or name
    return words[0].upper() + words[1:] if words[:2].islower() else words
