"""A finding's figure for each diagnosis: read from its cells as `build` reads them, and written back."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from workup.editing.naive_bayes import Shape, positive_result
from workup.editing.several_results import read_results_cell, refusal_under, results_cell
from workup.editing.sheet_cells import Unfinished, heading_of
from workup.editing.typed_figures import share_text, whole_counts
from workup.learning.knowledge.cells import Notation, read_cell, read_shares
from workup.learning.knowledge.figures import FLOOR, FLOOR_HEADING, table_rows
from workup.learning.knowledge.ratios import (
    NoBase,
    RefusedRatio,
    Share,
    base_of,
    is_ratio,
    read_ratios,
    shares_of_ratios,
)
from workup.learning.knowledge.shorthand import as_figure
from workup.model.errors import WorkupError
from workup.model.network import Variable
from workup.model.sample_sizes import unsmoothed
from workup.tables.table import number_in

_KEPT_AS_TYPED = (Notation.PER_CENT, Notation.WORD)


def floor_of(shape: Shape) -> float:
    """What an empty cell counts as: as the model was built, or 0 if it is a matrix of certain results."""
    if (floor := number_in(shape.condition.entered.get(FLOOR_HEADING, ""))) is not None and 0 <= floor < 0.5:
        return floor
    return 0.0 if shape.several and any(test.has_zeros for test in shape.tests) else FLOOR


def share_cell(shape: Shape, test: Variable, place: int, floor: float) -> str:
    """The cell as it was typed, while that still gives the test's table. Otherwise made from the table."""
    row, size = shape.row(test, place)
    if (positive := positive_result(test)) is None:
        return results_cell(test, row, size, floor)
    if typed := _still_true(shape, test, place, floor):
        return typed
    value, size = _derived(row[positive], size, floor)
    if (counts := whole_counts(np.array([value, 1 - value]), size)) is not None:
        return f"{counts[0]:.0f}/{size:.0f}"
    return share_text(value, size) if value else ""


def with_typed_shares(shape: Shape, test: Variable, typed: Mapping[str, str], floor: float) -> Variable:
    """`typed` holds only the cells that changed, by `Shape.headings`. Ratios follow a change in Other."""
    texts = {place: typed[heading] for heading, place in shape.headings.items() if heading in typed}
    cpt, sizes = shape.rows(test)
    headings, entered = list(shape.headings), dict(test.entered)
    if (positive := positive_result(test)) is None:
        for place, text in texts.items():
            cpt[place], sizes[place] = read_results_cell(shape, test, place, text, floor)
    else:
        shares = _read_shares(shape, test, texts, floor)
        values, counts = np.array(list(shares.values())).T
        rows, sizes[list(shares)] = table_rows(np.column_stack([values, 1 - values]), counts, floor)
        cpt[list(shares)] = rows[:, ::-1] if positive else rows
        for place, text in texts.items():
            entered.pop(headings[place], None)
            # A bare 0.91 is shown as it was understood, and so are a tick and a range.
            if is_ratio(figure := as_figure(text)) or read_cell(figure).form in _KEPT_AS_TYPED:
                entered[headings[place]] = figure
    return replace(test, cpt=cpt[shape.order], sample_sizes=sizes[shape.order], entered=entered)


def _derived(value: float, size: float, floor: float) -> Share:
    """The share before the floor and the smoothing of zero counts."""
    if math.isinf(size):
        return Share(0.0 if math.isclose(value, floor) else 1.0 if math.isclose(1 - value, floor) else value)
    cpt, sizes = unsmoothed(np.array([[value, 1 - value]]), np.array([size]))
    return Share(float(cpt[0, 0]), float(sizes[0]))


def _in_other(shape: Shape, test: Variable, floor: float) -> Share | None:
    """None if its cell is empty."""
    if shape.other is None:
        return None
    if (typed := _still_true(shape, test, shape.other, floor)) and not is_ratio(typed):
        return Share(*read_cell(typed)[::2])
    row, size = shape.row(test, shape.other)
    share = _derived(row[positive_result(test) or 0], size, floor)
    return None if share == Share(0) else share


def _still_true(shape: Shape, test: Variable, place: int, floor: float) -> str:
    """What was typed in the cell, if it gives the figure that the model has."""
    if not (typed := test.entered.get(heading_of(shape.condition.states[shape.order[place]]))):
        return ""
    row, size = shape.row(test, place)
    with suppress(WorkupError):
        if not is_ratio(typed):
            value, cases = read_cell(typed)[::2]
        elif place != shape.other:
            value, cases = shares_of_ratios({place: typed}, _in_other(shape, test, floor))[0][place]
        else:
            return ""
        rows, sizes = table_rows(np.array([[value, 1 - value]]), np.array([cases]), floor)
        if math.isclose(rows[0, 0], row[positive_result(test) or 0]) and (
            is_ratio(typed) or math.isclose(sizes[0], size)
        ):
            return typed
    return ""


def _read_shares(shape: Shape, test: Variable, texts: Mapping[int, str], floor: float) -> dict[int, Share]:
    """The shares in `texts`, and any that change with them, by the place of their diagnosis."""
    plain = [place for place, text in texts.items() if not is_ratio(text)]
    read = read_shares([[texts[p] for p in plain]], lambda _, i, cause: refusal_under(shape, plain[i], cause))
    shares = dict(zip(plain, map(Share, np.nan_to_num(read.values[0]), read.sizes[0]), strict=True))
    try:
        return shares | _read_ratios(shape, test, texts, shares, floor)
    except RefusedRatio as error:
        refusal = refusal_under(shape, error.place, str(error))
        is_waiting = isinstance(error, NoBase) and shape.other not in texts
        raise (Unfinished(str(refusal)) if is_waiting else refusal) from None


def _read_ratios(
    shape: Shape, test: Variable, texts: Mapping[int, str], shares: Mapping[int, Share], floor: float
) -> dict[int, Share]:
    ratios, other = {place: text for place, text in texts.items() if is_ratio(text)}, shape.other
    for place in ratios:
        base_of(place, other)
    if other is None or not (ratios or other in texts):
        return {}
    typed = ((place, _still_true(shape, test, place, floor)) for place in shape.headings.values())
    earlier = {place: text for place, text in typed if is_ratio(text)}
    # A new pair in the place of the one that gave the share in Other gives it anew.
    replaces_pair = any(_is_pair(text) and _is_pair(earlier.get(place, "")) for place, text in ratios.items())
    if other in texts:
        base = shares[other] if texts[other] else None
    elif replaces_pair and not _still_true(shape, test, other, floor):
        base = None
    else:
        base = _in_other(shape, test, floor)
    if other in texts or base is None:
        ratios |= {place: text for place, text in earlier.items() if place not in texts}
    if not ratios:
        return {}
    found, given = shares_of_ratios(ratios, base)
    return found | ({other: given} if base is None else {})


def _is_pair(text: str) -> bool:
    with suppress(WorkupError):
        return all(read_ratios(text))
    return False
