"""The diagnosis in a table of past cases: its column, its states, and which of two is the condition."""

from collections.abc import Sequence

import numpy as np

from workup.learning.features import MOST_CATEGORIES, Feature
from workup.learning.recipe import Recipe
from workup.model.network import Variable
from workup.model.ranges import Range
from workup.tables.code_numbers import MOST_CODES
from workup.tables.columns import diagnoses_in, diagnosis_labels, find, label_of
from workup.tables.counts import headed_like_counts
from workup.tables.identifiers import NAMES, identifier_kind, personal_data
from workup.tables.numbers import quantity_in
from workup.tables.polarity import condition_among, names_an_illness
from workup.tables.spellings import categories, codes, is_no, is_yes, result_named
from workup.tables.table import InvalidTable, Table, key, number_in

_HEADING = "(final |true )?diagnosis|dx|disease|class(ification)?|outcome|target|label|fault"


def diagnosis_column(table: Table, count: int | None = None, group: int | None = None) -> int | None:
    """The column headed like a diagnosis, or else the last before any counts and identifiers.

    None if that is a measurement.
    """
    column = find(table, _HEADING)
    # Diseases are often named after people.
    if column is None or personal_data(table, column) not in ("", NAMES):
        counts = count, *headed_like_counts(table)
        from_last = (
            i for i in reversed(range(len(table.headings))) if i != group and not identifier_kind(table, i)
        )
        column = next(from_last, None)
        if column is not None and column in counts:
            column = next(from_last, column)
    return None if column is None or _measured(table.cells(column)) else column


def target_of(table: Table, column: int, recipe: Recipe) -> Feature:
    name, cells, found = table.headings[column], table.cells(column), diagnoses_in(table, column, table.rows)
    label, places = recipe.condition or label_of(name), np.array(codes(cells, found))
    if not recipe.present:
        states = tuple(found.values())
        labels = diagnosis_labels(label, states)
        if states == ("0", "1"):
            labels = ("Absent", "Present")
        return Feature(name, label, places.astype(float), states, labels)
    named = {diagnosis: result_named(diagnosis, cells) for diagnosis in recipe.present}
    for diagnosis, result in named.items():
        if result is None:
            raise InvalidTable(f"No case has “{diagnosis}”. The diagnoses are: {', '.join(found.values())}.")
    present = np.array([result in named.values() for result in found])
    if present.all():
        raise InvalidTable("Every diagnosis counts as present. Leave at least one to count as absent.")
    # Where one cut parts the codes, ranges let a later table give its diagnoses in the same codes.
    ranges: tuple[Range, ...] = ()
    numbers = sorted({number for result in found if (number := number_in(result)) is not None})
    if len(numbers) == len(found) and len(changes := np.flatnonzero(np.diff(present))) == 1:
        cut = numbers[changes[0] + 1]
        ranges = (Range(high=cut), Range(low=cut))[:: -1 if present[0] else 1]
    return Feature(name, label, present[places].astype(float), recipe.grouped_states, ranges=ranges)


def condition_of(target: Feature, features: Sequence[Feature]) -> tuple[int, str]:
    """Of two diagnoses, the index of the condition, and a remark on the guess.

    Where their names do not tell it is the rarer, unless the findings point the other way.
    """
    place, reason = condition_among(target.states, target.name), ""
    if place is None:
        place, reason = int(np.bincount(target.values.astype(np.intp)).argmin()), ", as it is no commoner"
        if not names_an_illness(target.states[place]) and _seems_well(target.values == place, features):
            first, second = target.states
            raise InvalidTable(
                f"Nothing tells whether “{first}” or “{second}” in “{target.name}” means that the "
                "condition is present. Say which does (--present)."
            )
    advice = " If that is wrong, say which does (--present)." if reason else ""
    return place, f"“{target.states[place]}” is taken to mean that the condition is present{reason}.{advice}"


def diagnosis_named(target: Variable, name: str) -> str | None:
    """The state that a user means: by its exact name, or else by its name or label in any spelling."""
    names = zip((*target.state_labels, *target.states), 2 * target.states, strict=True)
    return name if name in target.states else {key(one): state for one, state in names}.get(key(name))


def _seems_well(cases: np.ndarray, features: Sequence[Feature]) -> bool:
    """Whether the share of positive findings in these cases is under half that in the others."""
    answers = [
        np.where(np.isnan(feature.values), np.nan, feature.values == place)
        for feature in features
        for place, state in enumerate(feature.states)
        if is_yes(state) and any(map(is_no, feature.states))
        if key(state) != "1" or len(feature.states) == 2
    ]
    if not answers:
        return False
    inside, others = (np.array(answers)[:, group] for group in (cases, ~cases))
    known, others_known = (~np.isnan(inside)).sum(), (~np.isnan(others)).sum()
    return bool(2 * np.nansum(inside) * others_known < np.nansum(others) * known)


def _measured(cells: Sequence[str]) -> bool:
    """Whether the cells are measurements. Diagnosis codes, by contrast, repeat and are few or consecutive."""
    found = categories(cells)
    values = [quantity.value for spelling in found.values() if (quantity := quantity_in(spelling))]
    if len(values) <= max(2, len(found) / 2):
        return False
    filled = sum(map(bool, cells))
    if len(values) <= MOST_CODES:
        return not all(value.is_integer() for value in values) and 3 * len(values) > filled
    numbered = (
        min(values) in (0, 1) and all(v.is_integer() for v in values) and max(values) <= 1.25 * len(values)
    )
    return 3 * len(values) > filled or not (
        numbered or (len(values) <= MOST_CATEGORIES and 10 * len(values) <= filled)
    )
