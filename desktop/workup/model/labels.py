"""Readable labels from identifiers, and short lists of them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

_WORD_BREAK = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")


@lru_cache(maxsize=65_536)  # every copy of a variable checks its labels
def tidy(name: str) -> str:
    """`upper_pain` reads "Upper pain" and `LungCancer` "Lung Cancer"; `pH` and `<5` stay as they are."""
    words = " ".join(_WORD_BREAK.sub(" ", name).split()) or name
    return words[0].upper() + words[1:] if words[:2].islower() else words


def case_matters(names: Sequence[str]) -> bool:
    """Whether two names differ only in case or in how their words are parted, as C and c do."""
    return len({tidy(name).casefold() for name in names}) < len(names)


def labels_of_states(states: Sequence[str], given: Sequence[str] = ()) -> tuple[str, ...]:
    """The `given` labels, or else the tidied names. Names stay as they are if tidying would confuse two."""
    labels = tuple(given or map(tidy, states))
    made = [state for state, label in zip(states, labels, strict=False) if label in (state, tidy(state))]
    if len(labels) != len(states) or not case_matters(made):
        return labels
    return tuple(state if state in made else label for state, label in zip(states, labels, strict=True))


def with_full_stop(text: str) -> str:
    """On one line, and ended unless it is empty or has an end already."""
    text = " ".join(text.split())
    return text + "." * bool(text and text[-1] not in ".!?…。")


def first_few(names: Sequence[str], most: int = 8, separator: str = ", ") -> str:
    """As in "a, b and 7 more", to keep a message short. Use "; " between names that hold commas."""
    more = f"{separator.removeprefix(',')}and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(names[:most]) + more


def remark_on(sentence: str, names: Iterable[str]) -> list[str]:
    """The sentence with the first few names in place of its `{}`. No names, no remark."""
    return [sentence.format(first_few(listed))] if (listed := list(names)) else []


def without_accents(text: str) -> str:
    """The text with "é" as "e", and with ligatures and wide letters as plain ones."""
    if text.isascii():
        return text
    return "".join(one for one in unicodedata.normalize("NFKD", text) if not unicodedata.combining(one))
