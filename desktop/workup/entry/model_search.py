"""Finds models in the library by what a user types, such as "leg swelling" or "PE"."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache

from workup.formats.examples import Example
from workup.formats.library import Shelf
from workup.model.labels import without_accents

_FILLERS = frozenset({"a", "an", "and", "for", "in", "of", "on", "or", "the", "to", "with", "suspected"})
_ABBREVIATION, _SHORTEST_MISSPELT, _ALIKE = 3, 5, 0.84

_Match = Callable[[str, Sequence[str]], bool]


def search_shelves(shelves: Iterable[Shelf], query: str) -> list[Shelf]:
    """The shelves with only the models that hold every word of the query, the best first.

    Looser matches count only where stricter ones find nothing, so that "PE" does not find "people".
    """
    shelves, words = list(shelves), _words(query)
    if not words:
        return shelves
    for matches in (_whole_if_short, _start, _misspelt):
        found = [replace(shelf, models=_found(shelf.models, words, matches)) for shelf in shelves]
        if kept := [shelf for shelf in found if shelf.models]:
            return kept
    return []


def _found(models: Iterable[Example], words: Sequence[str], matches: _Match) -> tuple[Example, ...]:
    """A match in the title ranks first, and then one in the complaint, a keyword, or any mix of texts."""
    ranks = {}
    for model in models:
        names = [_words(text) for text in (model.title, model.complaint, *model.keywords)]
        texts = [*names, [word for text in (*names, _words(model.summary)) for word in text]]
        if fits := [at for at, text in enumerate(texts) if all(matches(word, text) for word in words)]:
            ranks[model] = fits[0] == len(names), fits[0]
    return tuple(sorted(ranks, key=ranks.__getitem__))


@lru_cache(maxsize=1 << 16)
def _words(text: str) -> Sequence[str]:
    """The words without accents, apostrophes and plurals. "Anaemia" and "anemia" come out alike."""
    plain = re.sub("['’]", "", without_accents(text.casefold()))
    words = re.findall(r"\w+", re.sub(r"[ao]e(?=\w)", "e", plain))
    words = [word for word in words if word not in _FILLERS] or words
    return [word.removesuffix("s") if len(word) > _ABBREVIATION else word for word in words]


def _whole_if_short(word: str, text: Sequence[str]) -> bool:
    return word in text if len(word) <= _ABBREVIATION else _start(word, text)


def _start(word: str, text: Sequence[str]) -> bool:
    return any(one.startswith(word) for one in text)


def _misspelt(word: str, text: Sequence[str]) -> bool:
    return _start(word, text) or (
        len(word) >= _SHORTEST_MISSPELT and any(get_close_matches(word, text, 1, _ALIKE))
    )
