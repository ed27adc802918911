"""The laboratory flags in a column. `H` and `L` are hours and litres only for a duration or a volume."""

import re
from collections import Counter
from collections.abc import Collection

from workup.tables.numbers import QUANTITY
from workup.tables.unit_clues import letter_unit
from workup.tables.units import is_unit, split_flag, split_unit

_MAY_BE_FLAGGED = re.compile(r"\d.*([HL*!↑↓⬆⬇▲▼⇑⇓)\]]|(?i:hi|lo|abn|crit))|^[HL*!↑↓⬆⬇▲▼⇑⇓].*\d")
_NORMAL_OR_NOT = re.compile(r"\S*\d( \S+)? [NA]")
"""These are flags only in a column that has others."""


def unflagged(heading: str, cells: Collection[str]) -> dict[str, str]:
    """Maps each flagged one of a column's distinct cells to its value: "60.5 H" to "60.5"."""
    splits = {cell: split_flag(cell) for cell in cells if _MAY_BE_FLAGGED.search(cell)}
    splits = {cell: split for cell, split in splits.items() if split[1] and QUANTITY.fullmatch(split[0])}
    if not splits:
        return {}
    splits |= {cell: (cell[:-2], cell[-1]) for cell in cells if _NORMAL_OR_NOT.fullmatch(cell)}
    plain = [match for cell in cells if cell not in splits and (match := QUANTITY.fullmatch(cell))]
    if 2 * (len(plain) + len(splits)) < sum(map(bool, cells)):
        return {}
    units = Counter(match["unit"] for match in plain if match["unit"])
    if any(len(unit) == 1 and unit in "BCDEFG" and not is_unit(unit) for unit in units):
        return {}  # beside 14A and 14B, 14L is a name
    unit = split_unit(heading)[1] or max(units, key=lambda one: (units[one], one), default="")
    if (
        not unit and len({flag for _, flag in splits.values()}) == 1
    ):  # beside other flags, a letter is one too
        unit = letter_unit(heading)
    return {
        cell: value for cell, (value, _) in splits.items() if cell[-1] in "NA" or split_flag(cell, unit)[1]
    }
