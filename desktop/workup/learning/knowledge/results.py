"""A finding with several results, of which a table need not list all for every diagnosis."""

from collections.abc import Sequence

import numpy as np

from workup.learning.knowledge.figures import MOST_RESULTS, YES_NO, FindingFigures
from workup.model.arrays import Floats
from workup.model.labels import first_few
from workup.tables.spellings import NO
from workup.tables.table import InvalidTable, key, number_in

NONE_OF_THESE = "none of these"

_NOTHING_FOUND = ("none", *sorted(NO), "normal", "nil", "nowhere", "not detected", "pass", "ok", "0")
_PAIRS = (
    YES_NO,
    ("present", "absent"),
    ("positive", "negative"),
    ("abnormal", "normal"),
    ("fail", "pass"),
    ("true", "false"),
    ("1", "0"),
    ("+", "-"),
    ("y", "n"),
    ("pos", "neg"),
)
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_ROUNDING = 0.005
"""Of one figure that is given in whole per cent."""


def opposite(result: str) -> str | None:
    return _OPPOSITES.get(key(result))


def completed(
    name: str, results: Sequence[str], shares: Floats, sizes: Floats, diagnoses: Sequence[str], cost: float
) -> FindingFigures:
    """`shares` and `sizes` are shaped (diagnoses, results). A share that is not listed is NaN.

    What a diagnosis's figures leave of 100% goes to the result that means nothing was found. Where there is
    no such result one is added, unless the rest could as well belong to a result that is not listed.
    """
    if len(results) > MOST_RESULTS:
        raise InvalidTable(f"“{name}” has {len(results):,} results, and a finding can have {MOST_RESULTS}.")
    unlisted, shares = np.isnan(shares), np.nan_to_num(shares)
    rest, listed = 1 - shares.sum(axis=1), (~unlisted).sum(axis=1)
    slack = np.where(listed > 1, np.minimum(_ROUNDING * listed, 0.03), 0) + 1e-9

    def refusal(row: int, advice: str) -> InvalidTable:
        given = first_few([result for result, out in zip(results, unlisted[row], strict=True) if not out])
        return InvalidTable(
            f"For “{diagnoses[row]}”, the results of “{name}” ({given}) add up to "
            f"{100 * (1 - rest[row]):.4g}%. {advice}"
        )

    if (over := rest < -slack).any():
        advice = "Results exclude each other. If these can occur together, make each a finding of its own."
        raise refusal(int(over.argmax()), advice)
    keys, short = [key(result) for result in results], rest > slack
    normal = next((keys.index(word) for word in _NOTHING_FOUND if word in keys), None)
    is_pair = len(results) == 2 and opposite(results[0]) == keys[1]
    if len(results) == 1 or (normal is None and short.any()):
        shows_another = (short & ((listed == 0) | (listed == len(results)))).any() or short.all()
        if len(results) > 1 and not shows_another:
            advice = "List the others, or a result “none”, to say where the rest belongs."
            raise refusal(int(short.argmax()), advice)
        results = [*results, (len(results) == 1 and opposite(results[0])) or NONE_OF_THESE]
        shares = np.column_stack([shares, np.zeros(len(shares))])
        unlisted = np.column_stack([unlisted, np.ones(len(shares), dtype=bool)])
        normal = len(results) - 1 if normal is None else normal
    if normal is not None:
        takes = unlisted & (np.arange(len(results)) == normal)
        alone = (short | is_pair) & (unlisted.sum(axis=1) == 1)
        takes[alone] = unlisted[alone]
        if (stuck := short & ~takes.any(axis=1)).any():
            raise refusal(int(stuck.argmax()), "List the other results, so that they add up to 100%.")
        shares = shares + takes * rest.clip(0)[:, None]
    if all(number_in(result) is not None for result in results) and not is_pair:
        order = np.argsort([number_in(result) or 0.0 for result in results])
        results, shares = [results[place] for place in order], shares[:, order]
    smallest = sizes.min(axis=1)
    shares = shares / shares.sum(axis=1, keepdims=True)
    return FindingFigures(name, tuple(results), shares, None if np.isinf(smallest).all() else smallest, cost)
