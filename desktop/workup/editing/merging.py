"""Merges a pasted knowledge table or fault matrix into a model, as `build` reads it."""

from dataclasses import replace

import numpy as np

from workup.editing import diagnosis_rows as rows
from workup.editing.checks import RefusedEdit
from workup.editing.diagnoses import with_diagnoses_added
from workup.editing.naive_bayes import Shape, is_blank, positive_result, required_shape, state_indices
from workup.editing.repairs import set_repairs
from workup.editing.replaced_variables import with_variables
from workup.editing.several_results import empty_row
from workup.editing.sheet_cells import Unfinished
from workup.editing.tables import sizes_of
from workup.editing.typed_shares import floor_of
from workup.editing.typed_tests import TypedEdit, taken_names
from workup.learning.from_table import build
from workup.learning.kinds import possible_kinds
from workup.learning.knowledge.layout import as_read, knowledge_columns, long_columns
from workup.learning.recipe import (
    ALL_COST_1,
    KINDS_OF_DIAGNOSES,
    Built,
    OnUnpricedMistakes,
    Recipe,
    TableKind,
)
from workup.learning.repairs.giving_up import OnDefaultGiveUp
from workup.model.labels import first_few, remark_on
from workup.model.network import Variable
from workup.model.repairs import repair_variable
from workup.model.setup import Setup
from workup.tables.table import InvalidTable, OnReading, Table, key, number_in


def with_table_of_diagnoses(setup: Setup, table: Table) -> TypedEdit:
    """A blank model becomes the table's. Any other keeps all that the table does not speak of."""
    kinds = [kind for kind in possible_kinds(table) if kind in KINDS_OF_DIAGNOSES]
    if not kinds:
        raise InvalidTable(
            "This is no table of diagnoses by findings. Head its first column Diagnosis or Finding, to say "
            "what its rows are. For past cases, build a model from a table."
        )
    shape = required_shape(setup)
    built = build(table, Recipe(kinds[0], floor=None if is_blank(setup) else floor_of(shape)))
    if is_blank(setup):
        remarks = (
            one for one in built.remarks if not isinstance(one, OnUnpricedMistakes) and one != ALL_COST_1
        )
        unit = setup.cost_unit or built.setup.cost_unit
        after = replace(built.setup, title=setup.title, sources=setup.sources, cost_unit=unit)
        return TypedEdit(after, remarks=tuple(remarks))
    pasted = replace(required_shape(built.setup), several=True)
    known = set(map(key, shape.labels))
    new = [label for label in pasted.labels if key(label) not in known]
    edited = with_diagnoses_added(setup, new) if new else TypedEdit(setup)
    shape = required_shape(edited.setup)
    place_of = {key(label): place for place, label in enumerate(shape.labels)}
    places = [place_of[key(label)] for label in pasted.labels]
    after = _with_findings(edited.setup, shape, built.setup, pasted, places, _listed_pairs(table))
    shares = _prior_shares(table) if kinds[0] is TableKind.KNOWLEDGE else {}
    after, left_out = _with_diagnosis_rows(after, shape, built.setup, pasted, places, shares)
    added = len(after.tests) - len(setup.tests)
    if built.setup.repairs:
        after, on_repairs = _with_repairs(after, shape, built, pasted, places)
        left_out += on_repairs
    unlisted = [label for place, label in enumerate(shape.labels) if added and place not in places]
    left_out += remark_on(
        "Fill in the new findings under {}: an empty cell all but rules them out.", unlisted
    )
    counts = f"Pasted. New findings: {added:,}. New diagnoses: {len(new):,}."
    read_as = (one for one in built.remarks if isinstance(one, OnReading))
    return edited.then(TypedEdit(after, remarks=(counts, *read_as, *left_out)))


def _listed_pairs(table: Table) -> set[tuple[str, str]] | None:
    """The diagnosis and finding in each row of a long table. None for a wide one, which has every pair."""
    if (long := long_columns(table)) is None:
        return None
    return {(key(row.as_written(long.diagnosis)), key(row.as_written(long.finding))) for row in table.rows}


def _prior_shares(table: Table) -> dict[str, str]:
    """Each diagnosis's prior as it is written. Empty unless they are shares, rather than weights."""
    read = as_read(table)
    columns = knowledge_columns(read, Recipe(TableKind.KNOWLEDGE))
    if (prior := columns.prior) is None:
        return {}
    cells = {
        key(row.as_written(columns.diagnosis)): row.cells[prior] for row in read.rows if row.cells[prior]
    }
    if "%" in read.headings[prior]:
        return {name: text if number_in(text) is None else f"{text}%" for name, text in cells.items()}
    are_shares = all("%" in text or "/" in text or 0 < (number_in(text) or 0) < 1 for text in cells.values())
    return cells if are_shares else {}


def _with_findings(
    setup: Setup,
    shape: Shape,
    source: Setup,
    pasted: Shape,
    places: list[int],
    listed: set[tuple[str, str]] | None,
) -> Setup:
    """A cell of the model that a long table does not list stays as it is."""
    own, tests = {key(test.label): test for test in shape.tests}, dict(setup.tests_by_name)
    taken, floor, changed = taken_names(setup), floor_of(shape), []
    headings, names = list(shape.headings), list(map(key, pasted.condition.states))
    for new in pasted.tests:
        if (old := own.get(key(new.label))) is None:
            if key(new.name) in taken or key(new.label) in taken:
                raise RefusedEdit(f"The name “{new.label}” is taken.")
            cpt = np.tile(empty_row(new, floor), (len(shape.labels), 1))
            old = replace(new, parents=(shape.condition.name,), cpt=cpt, sample_sizes=None)
            tests[new.name] = source.test(new.name)
        elif (cost := source.test(new.name).cost) != 1:
            tests[old.name] = replace(tests[old.name], cost=cost)
        cpt, sizes = old.cpt.copy(), sizes_of(old)
        given = [i for i, name in enumerate(names) if listed is None or (name, key(new.name)) in listed]
        given = given if key(new.label) in own else list(range(len(names)))
        at, replaced = [shape.order[places[i]] for i in given], {headings[places[i]] for i in given}
        cpt[at], sizes[at] = 0, sizes_of(new)[given]
        cpt[np.ix_(at, _matching_results(old, new))] = new.cpt[given]
        entered = {heading: text for heading, text in old.entered.items() if heading not in replaced}
        changed.append(replace(old, cpt=cpt, sample_sizes=sizes, entered=entered))
    return replace(with_variables(setup, changed), tests=tuple(tests.values()))


def _with_repairs(
    setup: Setup, shape: Shape, built: Built, pasted: Shape, places: list[int]
) -> tuple[Setup, list[str]]:
    """A repair that the model has keeps its chances under the causes that the table does not list."""
    source = built.setup
    if (setup.cause, source.cause) != (shape.condition.name, pasted.condition.name):
        return setup, ["The table's repairs are not used, since the decision is not about the diagnoses."]
    own, taken = {key(setup.network[name].label): name for name in setup.repairs}, taken_names(setup)
    at, repairs = [shape.order[place] for place in places], []
    for new in map(source.network.__getitem__, source.repairs):
        test = source.test(new.name)
        if name := own.get(key(new.label)):
            old, test = setup.network[name], replace(setup.test(name), cost=test.cost)
        elif key(new.name) in taken or key(new.label) in taken:
            raise RefusedEdit(f"The name “{new.label}” is taken.")
        else:
            old = replace(repair_variable(new.name, shape.condition, {}), label=new.label, short_label="")
        cpt, sizes = old.cpt.copy(), sizes_of(old)
        cpt[at], sizes[at] = new.cpt, sizes_of(new)
        repairs.append((replace(old, cpt=cpt, sample_sizes=sizes), test))
    remarks = [f"New repairs: {sum(test.name not in setup.repairs for _, test in repairs):,}."]
    if setup.stop.give_up is None:
        stop = replace(setup.stop, give_up=source.stop.give_up, last_resort=source.stop.last_resort)
        setup = replace(setup, stop=stop)
        remarks += [one for one in built.remarks if isinstance(one, OnDefaultGiveUp)]
    return set_repairs(setup, repairs), remarks


def _matching_results(old: Variable, new: Variable) -> list[int]:
    """For each result of `new`, its index in `old`."""
    if None not in (positives := (positive_result(old), positive_result(new))):
        return [0, 1] if positives[0] == positives[1] else [1, 0]
    named = state_indices(old)
    if unknown := [state for state in new.states if key(state) not in named]:
        raise RefusedEdit(
            f"{old.label} has no result “{unknown[0]}” in the model, only: {first_few(old.state_labels)}."
        )
    return [named[key(state)] for state in new.states]


def _with_diagnosis_rows(
    setup: Setup, shape: Shape, source: Setup, pasted: Shape, places: list[int], shares: dict[str, str]
) -> tuple[Setup, list[str]]:
    """The setup with the table's priors, actions and warnings, and remarks on any that were not taken."""
    headings, priors, left_out = list(shape.headings), pasted.condition.cpt, []
    at, names = [headings[place] for place in places], list(map(key, pasted.condition.states))
    if np.ptp(priors) and shape.several and len(places) == len(headings):
        setup = rows.with_typed_priors(setup, dict(zip(at, map(str, priors), strict=True)))
    elif shape.several and len(places) < len(headings) and shares.keys() >= set(names):
        setup = rows.with_typed_priors(setup, {h: shares[name] for h, name in zip(at, names, strict=True)})
    elif np.ptp(priors):
        left_out.append("The table's priors are not used: it lacks some diagnoses, so give them as shares.")
    levels = rows.warning_levels(source, pasted)
    typed = {
        h: f"{100 * levels[s]:.12f}%" for h, s in zip(at, pasted.condition.states, strict=True) if s in levels
    }
    if shape.several:
        setup = rows.with_typed_warnings(setup, typed)
    if pasted.actions and shape.several:
        try:
            setup = rows.with_typed_actions(setup, {h: rows.action_text(pasted, i) for i, h in enumerate(at)})
        except Unfinished:
            left_out.append("The table's actions are not used, since other diagnoses have none.")
    return setup, left_out
