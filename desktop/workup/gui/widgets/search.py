"""Finding a variable by typing part of its name."""

import unicodedata


def matches(query: str, *texts: str) -> bool:
    """Every word of the query occurs somewhere, whatever the letter case and accents."""
    if not query:
        return True
    haystack = _folded(" ".join(texts))
    return all(word in haystack for word in _folded(query).split())


def _folded(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
