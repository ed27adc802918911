"""Which of two diagnoses is the condition, by their names."""

import re
from collections.abc import Sequence

from workup.model.labels import tidy
from workup.tables.spellings import NO, YES
from workup.tables.table import key

_WELL = re.compile(
    r"healthy|normal|norm(o\w+)?|benign|controls?|ctrl|hc|ok|okay|well|good|fine|pass(ed)?|alive|lived?|living"
    r"|surviv\w+|clear|clean|intact|working|works|functional|operational|safe|stable|success\w*|cured"
    r"|recovered|remission|accept\w*|conforming|legit\w*|genuine|edible|nominal|low risk"
    r"|sufficient|adequate|gesund|sain|sano"
)
_ILL = re.compile(
    r"ill|sick|diseased?|disorder|cases?|patients?|affected|infect\w+|malignant|cancer|tumou?r|\w+(itis|osis|oma)"
    r"|abnormal|patholog\w+|fail\w*|fault[ys]?|defect\w*|broken|damaged|bad|dead|died?|death|deceased"
    r"|reject\w*|nok|ng|anomal\w+|fraud\w*|poisonous|confirmed|detected|reactive|high risk|flu|cold|viral"
    r"|bacterial|poor|pneumonia|sepsis|malfunction\w*|krank|malade|enfermo"
)
_PRESENT = YES - {"y", "+"} | {"presence", "with", "ja", "oui", "sí"}
_DENIALS = {"no", "not", "non", "none", "without", "negative", "neg", "absent", "absence", "free", "nil"}
_DENIALS |= {"excluded", "ruled", "never", "false", "nein", "kein", "keine", "nicht"}
_DENYING_PREFIX = re.compile(r"(not?|non|un|in|ab|a|dys|n)")


def condition_among(states: Sequence[str], heading: str = "") -> int | None:
    """The index of the diagnosis that reads as having the condition. None where the names do not tell.

    Under a heading such as "Healthy", it is "no".
    """
    first, second = (_illness_score(state, other, heading) for state, other in (states, states[::-1]))
    return None if first == second else int(second > first)


def names_an_illness(state: str) -> bool:
    return any(map(_ILL.fullmatch, _words(state)))


def _illness_score(state: str, other: str, heading: str) -> int:
    """Above 0 for ill, below 0 for well."""
    if answer := (key(state) in YES | {"1", "t"}) - (key(state) in NO | {"0", "f"}):
        # As codes, 1 and 2 or F and M say nothing.
        if key(state) in ("t", "f") and key(other) not in ("t", "f"):
            return 0
        if key(state) == "1" and key(other) != "0" and not key(other).startswith("-"):
            return 0 if key(other).isdigit() else 1
        return -answer if _WELL.fullmatch(re.sub(r"^is |\?$", "", " ".join(_words(heading)))) else answer
    words = _words(state)
    letters, others = "".join(words), "".join(_words(other))
    prefixed = letters.endswith(others) and _DENYING_PREFIX.fullmatch(letters.removesuffix(others))
    denied = bool(prefixed or _DENIALS.intersection(words) or re.search(r"(?<=\w) ?[-−]$", state))
    words = _words(other) if prefixed else words
    if any(map(_WELL.fullmatch, (" ".join(words), *words))) and not any(map(_ILL.fullmatch, words)):
        return 2 if denied else -2
    if denied and words[0] == "non" and not prefixed and len(words) > 2:
        return 0  # "non-small cell carcinoma" names a disease
    if denied:
        return -2
    return int(any(map(_ILL.fullmatch, (" ".join(words), *words))) or bool(_PRESENT.intersection(words)))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", key(tidy(text))) or [text]
