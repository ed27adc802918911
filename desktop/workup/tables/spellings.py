"""Which of a column's cells are ways to write one result, and which are different results."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from workup.tables.table import key, number_in

YES = {"yes", "y", "true", "present", "positive", "pos", "+", "+ve"}
NO = {"no", "n", "false", "absent", "negative", "neg", "-", "-ve"}
_YES_OR_NO = dict.fromkeys(YES | {"1"}, "yes") | dict.fromkeys(NO | {"0"}, "no")
_ALLELES = re.compile(r"(([a-z])/?\2)+")
_DOTTED_CODE = re.compile(r"[1-9]\d*\.\d+")
_MOST_OTHER_RESULTS = 2
_LETTER = re.compile(r"[^\W\d_] ?([+-]|pos|neg)?|(anti|rh)[ -]?[ceks]|[ceks][ -](antigen|positive|negative)")
_INITIALS = ("mfwdux", "ynu", "tf", "pn", "lrb", "hln")
"""Sets of letters that stand for words, such as male and female, whose case means nothing."""


def categories(cells: Iterable[str]) -> dict[str, str]:
    """Each result's key, with its commonest spelling. Numbers ascend; words go by the alphabet."""
    counts = Counter(filter(None, cells))
    results = _results(counts.elements())
    merged = _yes_and_no(set(map(key, counts)))
    spellings: dict[str, str] = {}
    for cell, _ in counts.most_common():
        plain = number_in(cell) is not None or key(cell) in merged
        spellings.setdefault(results[cell], results[cell] if plain else cell)
    order = sorted(
        spellings, key=lambda result: (number_in(result) is None, number_in(result) or 0, key(result), result)
    )
    return {str(result): str(spellings[result]) for result in order}  # no subclass can be saved


def codes(cells: Sequence[str], known: Iterable[str]) -> list[int]:
    """Each cell's index among the keys that `categories` gave for these cells; −1 for a missing value."""
    places, results = {result: place for place, result in enumerate(known)}, _results(cells)
    return [places[results[cell]] if cell else -1 for cell in cells]


def result_named(name: str, cells: Iterable[str]) -> str | None:
    """The key of the result that a user means by this name, if it is one and only one."""
    results = _results(cells)
    if name in results:
        return results[name]
    fitting = {result for cell, result in results.items() if key(name) in (key(cell), result)}
    return fitting.pop() if len(fitting) == 1 else None


def taken_as_one(cells: Iterable[str]) -> list[str]:
    """Such as "Y = yes", for each result that the column writes with more than one word or case."""
    groups = defaultdict(list)
    for cell, result in _results(cells).items():
        groups[result].append(cell)
    return [
        " = ".join(group) for group in groups.values() if len(group) > 1 and None in map(number_in, group)
    ]


def kept_apart(cells: Iterable[str]) -> list[str]:
    """Spellings that only look like one result: AA and Aa, C and c, or the codes 250.1 and 250.10."""
    counts = Counter(filter(None, cells))
    groups = defaultdict(list)
    for cell in counts:
        groups[key(cell)].append(cell)
    apart = []
    for shared, group in groups.items():
        if len(group) < 2:
            continue
        if all(map(_DOTTED_CODE.fullmatch, group)):
            # A slip in typing a measurement is rare, and 1.0 is 1.00. Disease codes have three digits.
            differ = len(group[0].partition(".")[0]) == 3 or (
                "." in shared and all(counts[c] > 1 for c in group)
            )
        elif _ALLELES.fullmatch(shared) and shared not in ("ii", "iiii"):
            differ = len(groups) == 1 or any(not cell.islower() and not cell.isupper() for cell in group)
        elif len(groups) == 1 and len(shared) == 1:
            differ = shared.isalpha() and shared not in _YES_OR_NO
        elif any(groups.keys() <= set(initials) for initials in _INITIALS):
            differ = False
        else:
            differ = _case_matters(shared, {cell: counts[cell] for cell in group})
        apart += group * differ
    return sorted(apart)


def _case_matters(shared: str, counts: dict[str, int]) -> bool:
    """Whether spellings are antigens, such as C and c or Ce and cE. A rare spelling is a slip of the hand."""
    common = [cell for cell, count in counts.items() if count > max(1, sum(counts.values()) / 20)]
    if len(common) < 2 or len({cell.casefold() for cell in common}) > 1:
        return False
    if _LETTER.fullmatch(shared):  # "Anti-C" and "anti-C" differ elsewhere
        return len({re.sub(r"\w{2,}", "", cell) for cell in common}) > 1
    return bool(re.fullmatch("[cde]{2,6}", shared)) and any(
        cell != cell.capitalize() and not (cell.islower() or cell.isupper()) for cell in common
    )


def _results(cells: Iterable[str]) -> dict[str, str]:
    """Each different cell's result, as a key."""
    counts = Counter(filter(None, cells))
    apart, merged = set(kept_apart(counts.elements())), _yes_and_no(set(map(key, counts)))
    return {cell: cell if cell in apart else merged.get(key(cell), key(cell)) for cell in counts}


def _yes_and_no(found: set[str]) -> dict[str, str]:
    """Maps synonyms to "yes" and "no", if the column uses more than one for either.

    Among many other results or beside grades, "N" and "+" may mean something else.
    """
    others = found - set(_YES_OR_NO)
    answers = {word: _YES_OR_NO[word] for word in found - others}
    graded = any("+" in word or number_in(word) is not None for word in others)
    if graded or len(others) > _MOST_OTHER_RESULTS or len(answers) == len(set(answers.values())):
        return {}
    return answers
