"""Which of a column's cells are ways to write one result, and which are different results."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from workup.tables.table import key, number_in

YES = {"yes", "y", "true", "present", "positive", "pos", "+", "+ve"}
NO = {"no", "n", "false", "absent", "negative", "neg", "-", "-ve"}
_YES_OR_NO = dict.fromkeys(YES | {"1"}, "yes") | dict.fromkeys(NO | {"0"}, "no")
_ALLELES = re.compile(r"(([a-z])/?\2)+")
_DOTTED_CODE = re.compile(r"[1-9]\d*\.\d+")
_MOST_OTHER_RESULTS = 2
_LETTER = re.compile(r"[^\W\d_] ?([+-]|pos|neg)?|(anti|rh)[ -]?[ceks]|[ceks][ -](antigen|positive|negative)")
_ANTIGEN = re.compile(r"((anti|rh)[ -]?)?([cde]+|[ks])\W*(pos\w*|neg\w*|antigen)?")
_ABO, _STAGES = {"a", "b", "ab", "o"}, {"0", "i", "ii", "iii", "iv", "v"}
_CASELESS = (*map(set, ("mfwdux", "ynu", "tf", "pn", "lrb", "hln")), _ABO, _STAGES)
"""Results whose case means nothing: initials such as M and F, the ABO groups, and Roman numerals."""


def is_yes(cell: str) -> bool:
    return _YES_OR_NO.get(key(cell)) == "yes"


def is_no(cell: str) -> bool:
    return _YES_OR_NO.get(key(cell)) == "no"


def categories(cells: Iterable[str]) -> dict[str, str]:
    """Each result's key, with its commonest spelling. Numbers ascend; words go by the alphabet."""
    counts = Counter(filter(None, cells))
    results = _results(counts.elements())
    merged = _yes_and_no(set(map(key, counts)))
    spellings: dict[str, str] = {}
    for cell, _ in counts.most_common():
        if key(cell) in _ABO | _STAGES and results.get(cell.upper()) == results[cell]:
            cell = cell.upper()  # "ii" would get the label "Ii"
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
    apart, by_case = [], {}
    for shared, group in groups.items():
        if len(group) < 2:
            continue
        differ = False
        if all(map(_DOTTED_CODE.fullmatch, group)):
            # A slip in typing a measurement is rare, and 1.0 is 1.00. Disease codes have three digits.
            differ = len(group[0].partition(".")[0]) == 3 or (
                "." in shared and all(counts[c] > 1 for c in group)
            )
        elif _ALLELES.fullmatch(shared) and shared not in ("ii", "iiii"):
            differ = len(groups) == 1 or any(not cell.islower() and not cell.isupper() for cell in group)
        elif len(groups) == 1 and len(shared) == 1:
            differ = shared.isalpha() and shared not in _YES_OR_NO
        elif len({cell.casefold() for cell in group}) < len(group):
            by_case[shared] = {cell: counts[cell] for cell in group}
        apart += group * differ
    if not any(groups.keys() <= results for results in _CASELESS):
        apart += _apart_by_case(by_case)
    return sorted(apart)


def _apart_by_case(groups: Mapping[str, Mapping[str, int]]) -> list[str]:
    """Letter case counts for all the letters of a column, or for none. `groups` counts each key's spellings.

    It counts where both cases of a letter are common. Any other result in two cases shows careless typing,
    which then explains the letters too, unless they are those of blood-group antigens.
    """
    common = [shared for shared, counts in groups.items() if _like_antigens(shared, _common(counts))]
    careless = len(common) < len(groups)
    if not common or (careless and not all(map(_ANTIGEN.fullmatch, common))):
        return []
    return [cell for shared, counts in groups.items() if _like_antigens(shared, counts) for cell in counts]


def _common(counts: Mapping[str, int]) -> list[str]:
    return [cell for cell, count in counts.items() if count > max(1, sum(counts.values()) / 20)]


def _like_antigens(shared: str, spellings: Collection[str]) -> bool:
    """Whether the spellings differ as C and c, anti-E and anti-e, or Ce and cE do."""
    if len(spellings) < 2 or len({cell.casefold() for cell in spellings}) > 1:
        return False
    if _LETTER.fullmatch(shared):  # "Anti-C" and "anti-C" differ elsewhere
        return len({re.sub(r"\w{2,}", "", cell) for cell in spellings}) > 1
    return bool(re.fullmatch("[cde]{2,6}", shared)) and any(
        cell != cell.capitalize() and not (cell.islower() or cell.isupper()) for cell in spellings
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
