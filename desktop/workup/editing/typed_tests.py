"""Puts what was typed or pasted about a condition and its tests into the model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from workup.editing.checks import RefusedEdit
from workup.editing.one_condition import (
    PREVALENCE,
    positive_result,
    required_shape,
    with_prevalence,
)
from workup.editing.replaced_variables import edit_remarks, with_changed_names, with_variables
from workup.editing.typed_figures import (
    Form,
    figures_text,
    read_figures,
    read_share,
    rows_of,
    with_entered,
)
from workup.editing.typed_results import TypedResults, read_results, results_text
from workup.editing.typed_scores import prevalence_of, with_score, with_scores_refitted
from workup.editing.variables import add_variable, rename_variable, set_label, set_test, with_source
from workup.learning.accuracies.building import read_tests
from workup.learning.accuracies.result_ranges import read_ranges
from workup.learning.accuracies.rows import kinship
from workup.learning.accuracies.scores import TypedScore, fitted, read_score
from workup.model.labels import remark_on, tidy
from workup.model.network import Variable
from workup.model.network_changes import NO_RENAMES, Renames
from workup.model.ranges import Scale
from workup.model.sample_sizes import Rows, smoothed, unsmoothed
from workup.model.setup import Setup
from workup.tables.columns import amount_at, find
from workup.tables.table import InvalidTable, Row, Table, key

NAME, COST, SOURCE = "Test", "Cost", "Source"


@dataclass(frozen=True)
class TypedEdit:
    setup: Setup
    renames: Renames = NO_RENAMES
    remarks: tuple[str, ...] = ()


def named(setup: Setup, name: str, text: str) -> TypedEdit:
    """Sets the label, and also the variable's name and the setup's title where they matched the old one."""
    variable, label = setup.network[name], _free_label(setup, text, name)
    new = label if variable.label in (name, tidy(name)) else name
    setup = set_label(rename_variable(setup, name, new), new, label)
    if setup.title == variable.label:
        setup = replace(setup, title=label)
    return TypedEdit(setup, Renames({name: new}) if new != name else NO_RENAMES)


def with_typed_prevalence(setup: Setup, text: str) -> Setup:
    setup = with_prevalence(setup, *read_share(text))
    setup = with_variables(setup, [with_entered(required_shape(setup).condition, {PREVALENCE: text})])
    return with_scores_refitted(setup)


def with_typed_test(setup: Setup, name: str | None, form: Form, typed: Mapping[str, str]) -> TypedEdit:
    """`typed` holds, by heading, only the cells that changed: a figure shown rounded is not read back.

    With no `name`, the test is new.
    """
    edited, remarks = TypedEdit(setup), tuple[str, ...]()
    changed = [heading in typed for heading in form.value]
    if name is None:
        setup, name = _added(setup, typed.get(NAME, ""))
        shown, changed = ("",) * len(changed), [True] * len(changed)
    else:
        if NAME in typed:
            _require_own_test(typed[NAME], (one for one in required_shape(setup).tests if one.name != name))
            edited = named(setup, name, typed[NAME])
            setup, name = edited.setup, str(edited.renames.variable(name))
        shown = figures_text(required_shape(setup), setup.network[name], form) if any(changed) else ()
    if any(changed):
        cells = {heading: typed.get(heading, old) for heading, old in zip(form.value, shown, strict=True)}
        (cpt, sizes), remarks = read_figures(setup.network[name].label, form, list(cells.values()))
        if form is Form.RATES:  # each figure has a row of its own
            old_cpt, old_sizes = unsmoothed(*rows_of(required_shape(setup), setup.network[name]))
            cpt, sizes = unsmoothed(cpt, sizes)
            cpt, sizes = smoothed(np.where(np.c_[changed], cpt, old_cpt), np.where(changed, sizes, old_sizes))
        setup = _with_figures(setup, name, (cpt, sizes), cells)
    if COST in typed:
        setup = set_test(setup, name, cost=_cost(typed[COST]))
    if SOURCE in typed:
        setup = with_source(setup, setup.network[name].label, typed[SOURCE])
    return TypedEdit(setup, edited.renames, remarks)


def with_pasted_tests(setup: Setup, table: Table) -> TypedEdit:
    """From a table of test accuracies. A test that the model has already gets the new figures."""
    table.require_sound_rows()
    shape = required_shape(setup)
    tests, remarks = read_tests(table, shape.condition.label, prevalence_of(setup))
    known, replaced = {key(test.label): test for test in shape.tests}, []
    for test in tests:
        old = known.get(key(test.name))
        if old and (test.ranges or test.score or positive_result(old) is not None):
            name = old.name
            replaced.append(old.label)
        else:
            setup, name = _added(setup, test.name, beside=shape.tests)
        if test.score:
            variable = test.variable(shape.condition.name, shape.order)
            setup = with_score(_with_results(setup, name, variable), name, test.score)
        elif test.ranges:
            setup = _with_results(setup, name, test.variable(shape.condition.name, shape.order))
        else:
            setup = _with_figures(setup, name, test.rows, test.entered)
        if test.cost is not None:
            setup = set_test(setup, name, cost=test.cost)
        if test.source:
            setup = with_source(setup, setup.network[name].label, test.source)
    unused = ["The table's prevalence is not used."] * (find(table, "prevalence") is not None)
    unused *= not all(test.score for test in tests)
    return TypedEdit(setup, remarks=(*remark_on("New figures for: {}.", replaced), *remarks, *unused))


def rows_of_one_test(names: Sequence[str]) -> bool:
    """Whether any two of these names read like cut-offs or studies of one test."""
    return any(kinship(*pair) for pair in combinations(names, 2))


def with_typed_results(
    setup: Setup, name: str | None, label: str, typed: TypedResults | TypedScore
) -> TypedEdit:
    """Replaces a test's results and table. A result whose text changed counts as a new state."""
    renames = NO_RENAMES
    if name is None:
        setup, name = _added(setup, label)
    elif label != setup.network[name].label:
        edited = named(setup, name, label)
        setup, renames, name = edited.setup, edited.renames, str(edited.renames.variable(name))
    shape, test = required_shape(setup), setup.network[name]
    if isinstance(typed, TypedScore):
        fit = fitted(read_score(test.label, typed), prevalence_of(setup))
        results = fit.variable(shape.condition.name, shape.order)
        results = replace(
            results, states=_states_for(typed.totals, test), unit=test.unit * bool(results.ranges)
        )
        after = with_score(_with_results(setup, name, results), name, fit)
        return TypedEdit(after, renames, (*fit.remarks, *edit_remarks(setup, after)))
    (cpt, sizes), remarks = read_results(typed)
    if (shown := results_text(shape, test)) == typed:
        return TypedEdit(setup, renames, remarks)
    if (typed.groups, typed.sizes) == (shown.groups, shown.sizes):  # which are rounded
        cpt, sizes = shape.rows(test)
    same_ranges = shown.measured and typed.results == shown.results
    results = replace(
        test,
        states=_states_for(typed.results, test),
        state_labels=typed.results,
        cpt=cpt[shape.order],
        sample_sizes=sizes[shape.order],
        ranges=() if not typed.measured else test.ranges if same_ranges else read_ranges(typed.results),
        unit=typed.unit * typed.measured,
    )
    after = _with_results(setup, name, results)
    return TypedEdit(after, renames, (*remarks, *edit_remarks(setup, after)))


def _states_for(labels: Sequence[str], test: Variable) -> tuple[str, ...]:
    by_label = dict(zip(test.state_labels, test.states, strict=True))
    return tuple(by_label.get(label, label) for label in labels)


def _with_results(setup: Setup, name: str, new: Variable) -> Setup:
    """Gives the test the states, table, ranges and unit of `new`."""
    test = setup.network[name]
    if setup.network.children[name]:
        raise RefusedEdit(f"Other variables depend on {test.label}. Edit it under Graph and tables.")
    test = replace(
        with_entered(test, {}),
        states=new.states,
        state_labels=new.state_labels,
        cpt=new.cpt,
        sample_sizes=new.sample_sizes,
        ranges=new.ranges,
        unit=new.unit,
        scale=test.scale if new.ranges and test.unit in ("", new.unit) else Scale(),
        checklist=test.checklist if new.ranges else (),
    )
    return with_changed_names(setup, (test if one.name == name else one for one in setup.network))


def _added(setup: Setup, text: str, beside: Sequence[Variable] | None = None) -> tuple[Setup, str]:
    """Adds a test with a flat table. It must be no cut-off or study of one `beside` it, by default of any."""
    shape, name = required_shape(setup), _free_label(setup, text)
    _require_own_test(name, shape.tests if beside is None else beside)
    setup = add_variable(setup, name, ("positive", "negative"))
    test = Variable(name, ("positive", "negative"), (shape.condition.name,), np.full((2, 2), 0.5), label=name)
    return set_test(with_variables(setup, [test]), name), name


def _require_own_test(name: str, others: Iterable[Variable]) -> None:
    for other in others:
        if kind := kinship(name, other.label):
            raise RefusedEdit(
                f"“{name}” and “{other.label}” read like {kind} of one test, which would count twice. "
                f"Remove “{other.label}” and paste all the {kind} at once, or give each test its own name."
            )


def _with_figures(setup: Setup, name: str, rows: Rows, typed: Mapping[str, str]) -> Setup:
    order, test = required_shape(setup).order, setup.network[name]
    cpt = rows[0][:, ::-1] if positive_result(test) else rows[0]
    test = replace(with_entered(test, typed), cpt=cpt[order], sample_sizes=rows[1][order])
    return with_variables(setup, [test])


def _free_label(setup: Setup, text: str, renamed: str = "") -> str:
    if not (label := " ".join(text.split())):
        raise RefusedEdit("Give it a name.")
    taken = (text for one in setup.network if one.name != renamed for text in (one.name, one.label))
    if key(label) in map(key, (PREVALENCE, *taken)):
        raise RefusedEdit(f"The name “{label}” is taken.")
    return label


def _cost(text: str) -> float:
    table = Table("", (COST,), (Row(1, ("0" if key(text) == "free" else text or "1",)),))
    try:
        return amount_at(table, table.rows[0], 0)
    except InvalidTable:
        raise RefusedEdit(f"A cost is a number of 0 or more, such as 25 or 7.50; “{text}” is not.") from None
