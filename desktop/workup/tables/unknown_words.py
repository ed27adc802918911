"""Words that say that a result or a diagnosis is not known, such as "unknown" or "pending"."""

import re
from functools import lru_cache

from workup.tables.numbers import Stated
from workup.tables.table import key

_REASON = re.compile(r"(?<=\w)( ?[(\[,;:]| [-–—] | due to | because ).*")
"""What follows the word in "Unknown (transferred)"."""
_FILLER = re.compile(
    r"\b(diagnosis|dx|results?|outcome|status|data|values?|info(rmation)?|final|still|is)\b:?"
)
_UNKNOWN = re.compile(
    r"unk(nown|n|own)?|not (known|stated|specified|given|determined|documented|reported|established)"
    r"|(no|none|not)( \w+)? yet( \w+)?|do(n['’]?t| not) know|[dn]/?k|missing|refused|declined|\?+"
    r"|(\w+ )?(pending|awaited)|(pending|awaiting)( .+)?|tb[ad]|to be (confirmed|determined)"
    r"|unbekannt|inconnue?|desconocid[oa]"
)
_UNDIAGNOSED = re.compile(
    r"uncertain|unclear|unsure|not (sure|clear|verified)|undetermined|indeterminate|inconclusive|equivocal"
    r"|undiagnosed|unverified|unconfirmed|unclassified|unspecified|unlabell?ed|unavailable|unrecorded"
    r"|not (available|recorded)|under (investigation|review)|lost( to)? follow[ -]?up|ltfu|unklar"
)
_ABBREVIATIONS = {"tbc", "t.b.c", "u"}
_UNKNOWN_OR_HEALTHY = {"no diagnosis", "no dx", "not diagnosed"}


def is_unknown(cell: str) -> bool:
    """Whether the cell says that there is no result."""
    return not isinstance(cell, Stated) and bool(_UNKNOWN.fullmatch(_gist(cell)))


def is_no_diagnosis(cell: str) -> bool:
    """Whether the cell says that the diagnosis is not known. "None" says that there is no disease."""
    return is_unknown(cell) or (not isinstance(cell, Stated) and bool(_UNDIAGNOSED.fullmatch(_gist(cell))))


def may_abbreviate_unknown(cell: str) -> bool:
    """TBC is "to be confirmed" or tuberculosis, and U is "unknown" or a class."""
    return key(cell) in _ABBREVIATIONS


def may_mean_healthy(cell: str) -> bool:
    """A patient with "no diagnosis" may have no disease, or may not have been worked up."""
    return key(cell) in _UNKNOWN_OR_HEALTHY


@lru_cache(maxsize=4096)
def _gist(cell: str) -> str:
    """The cell's key without words such as "diagnosis" and "data", and without a reason after it."""
    text = re.sub(r"^(diagnosis|dx|result) ?[:-] ?", "", cell, flags=re.IGNORECASE)
    return " ".join(_FILLER.sub("", key(_REASON.sub("", text))).split())
