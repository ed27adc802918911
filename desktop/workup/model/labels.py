"""Names made fit to read."""

import re
from collections.abc import Sequence

_WORD_BREAK = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")


def tidy(name: str) -> str:
    """`upper_pain` reads "Upper pain" and `LungCancer` "Lung Cancer"; `pH` and `<5` stay as they are."""
    words = " ".join(_WORD_BREAK.sub(" ", name).split()) or name
    return words[0].upper() + words[1:] if words[:2].islower() else words


def first_few(names: Sequence[str], most: int = 8) -> str:
    """For a message, which must stay one readable sentence however many names it concerns."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
