"""Telling per cents from counts. A per cent that is taken for a count invents a sample size."""

import re
from collections.abc import Collection

from workup.tables.published_figures import CONFIDENCE
from workup.tables.table import key


def says_per_cent(heading: str) -> bool:
    """The per cent sign of "95% CI" does not count."""
    return bool(re.search("%|per ?cent|pct", re.sub(CONFIDENCE, "", key(heading))))


def heads_per_cents(heading: str) -> bool:
    """True for "Cases (%)", but not for "Cases, n (%)", whose cells begin with a count."""
    return says_per_cent(heading) and not re.search(r"\b(n|no|number)\b", key(heading))


def adds_up_to_100(numbers: Collection[float]) -> bool:
    """Allows for each number having been rounded to a whole per cent."""
    return abs(sum(numbers) - 100) <= len(numbers) / 2 - 1e-9
