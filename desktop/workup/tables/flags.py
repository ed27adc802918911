"""The laboratory flags in a column. `H` and `L` may also be hours and litres, which the column settles."""

import re
from collections import Counter
from collections.abc import Collection
from statistics import median

from workup.tables.numbers import QUANTITY, quantity_in
from workup.tables.units import is_unit, split_flag, split_unit

_MAY_BE_FLAGGED = re.compile(r"\d.*([HL*!↑↓⬆⬇▲▼⇑⇓)\]]|(?i:hi|lo|abn|crit))|^[HL*!↑↓⬆⬇▲▼⇑⇓].*\d")
_DURATION = re.compile(r"time|onset|duration|hour|since|stay|delay|interval|wait|sleep|\b(age|los)\b", re.I)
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
    if unit := split_unit(heading)[1] or max(units, key=lambda one: (units[one], one), default=""):
        return {
            cell: value
            for cell, (value, _) in splits.items()
            if cell[-1] in "NA" or split_flag(cell, unit)[1]
        }
    letters = {
        cell: flag for cell, (value, flag) in splits.items() if flag in ("H", "L") and value[-1].isdigit()
    }
    low, high = ([splits[cell][0] for cell, flag in letters.items() if flag == own] for own in "LH")
    are_flags = _ascend(low, [match[0] for match in plain], high) or (
        not plain and any(flag not in ("H", "L") for _, flag in splits.values())
    )
    are_flags |= not (plain or low or _DURATION.search(heading))
    return {cell: value for cell, (value, _) in splits.items() if are_flags or cell not in letters}


def _ascend(*groups: list[str]) -> bool:
    """Whether two groups or more have rising medians, as low, usual and high values do."""
    numbers = ([quantity.value for quantity in map(quantity_in, group) if quantity] for group in groups)
    medians = [median(values) for values in numbers if values]
    return len(medians) > 1 and medians == sorted(set(medians))
