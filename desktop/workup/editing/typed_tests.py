"""Puts what was typed or pasted about a condition and its tests into the model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from workup.editing.checks import RefusedEdit
from workup.editing.naive_bayes import (
    PREVALENCE,
    Shape,
    positive_result,
    required_shape,
    with_prevalence,
)
from workup.editing.replaced_variables import edit_remarks, with_changed_names, with_variables
from workup.editing.several_results import read_result_shares, result_shares_text
from workup.editing.sheet_cells import COST, NAME, SOURCE, RefusedCell, Unfinished
from workup.editing.typed_figures import (
    Form,
    figure_headings,
    figures_text,
    read_figures,
    read_share,
    rows_of,
    with_entered,
)
from workup.editing.typed_results import TypedResults, read_results, results_text
from workup.editing.typed_scores import prevalence_in_form, with_score, with_scores_refitted
from workup.editing.typed_shares import floor_of, with_typed_shares
from workup.editing.variables import rename_variable, set_label, set_test, with_source, with_sources
from workup.learning.accuracies.building import read_tests
from workup.learning.accuracies.result_ranges import read_ranges
from workup.learning.accuracies.rows import kinship
from workup.learning.accuracies.scores import TypedScore, fitted, read_score
from workup.learning.knowledge.columns import cost_at
from workup.learning.knowledge.figures import YES_NO
from workup.model.errors import WorkupError
from workup.model.labels import remark_on, tidy
from workup.model.network import Utility, Variable
from workup.model.network_changes import NO_RENAMES, Renames
from workup.model.ranges import Scale
from workup.model.roles import Test
from workup.model.sample_sizes import Rows, smoothed, unsmoothed
from workup.model.setup import Setup
from workup.tables.columns import find
from workup.tables.table import InvalidTable, Row, Table, key


@dataclass(frozen=True)
class TypedEdit:
    setup: Setup
    renames: Renames = NO_RENAMES
    remarks: tuple[str, ...] = ()

    def then(self, later: "TypedEdit") -> "TypedEdit":
        """This edit followed by one that was made on its setup."""
        renames = replace(self.renames.then(later.renames), actions=self.renames.actions)
        return TypedEdit(later.setup, renames, (*self.remarks, *later.remarks))


def named(setup: Setup, name: str, text: str) -> TypedEdit:
    """Sets the label, and also the variable's name and the setup's title where they matched the old one."""
    variable, label = setup.network[name], _free_label(taken_names(setup), text, name)
    new = label if variable.label in (name, tidy(name)) else name
    setup = set_label(rename_variable(setup, name, new), new, label)
    if setup.title == variable.label:
        setup = replace(setup, title=label)
    return TypedEdit(setup, Renames({name: new}) if new != name else NO_RENAMES)


def with_typed_prevalence(setup: Setup, text: str) -> Setup:
    """Sets the prevalence in the form, where a score keeps the risks that were typed for it.

    The author is describing one population, and may fill in the form in any order. `set_prevalence` moves a
    finished model to another population, so there a score keeps its likelihood ratios and its risks move.
    A score whose study's overall risk was typed keeps its likelihood ratios here too.
    """
    setup = with_prevalence(setup, *read_share(text))
    setup = with_variables(setup, [with_entered(required_shape(setup).condition, {PREVALENCE: text})])
    return with_scores_refitted(setup)


def with_typed_tests(
    setup: Setup, form: Form, rows: Sequence[tuple[str | None, Mapping[str, str]]]
) -> tuple[TypedEdit, list[str | WorkupError]]:
    """One edit for all the rows that can be read, and for each row its test's name or why it was refused.

    A row is a test's name, or None for a new one, and by heading only the cells that changed: a figure
    that is shown rounded is not read back.
    """
    shape, tests = required_shape(setup), dict(setup.tests_by_name)
    taken, floor = taken_names(setup), floor_of(shape)
    labels = {test.name: test.label for test in shape.tests}
    changed, sources, renamed = dict[str, Variable](), dict[str, str](), dict[str, str]()
    outcomes, remarks = list[str | WorkupError](), list[str]()
    for name, typed in rows:
        try:
            label = (
                _free_label(taken, typed.get(NAME, ""), name) if NAME in typed or not name else labels[name]
            )
            if NAME in typed and not shape.several:
                _require_own_test(label, (text for one, text in labels.items() if one != name))
            old = setup.network[name] if name else _new_test(shape, label, floor)
            test, said = _with_typed_figures(shape, old, form, typed, floor, is_new=not name)
            cost = _cost(typed[COST]) if COST in typed else tests.get(old.name, Test(label)).cost
        except WorkupError as error:
            outcomes.append(error)
            continue
        tests[old.name] = replace(tests.get(old.name, Test(label)), cost=cost)
        taken[key(label)], labels[old.name] = old.name, label
        changed |= {old.name: test} if test is not old else {}
        sources |= {old.label: typed[SOURCE]} if SOURCE in typed else {}
        renamed |= {old.name: label} if label != old.label else {}
        outcomes.append(old.name)
        remarks += said
    setup = with_variables(setup, changed.values()) if changed else setup
    setup = replace(setup, tests=tuple(tests.values())) if tests != setup.tests_by_name else setup
    edited = TypedEdit(with_sources(setup, sources) if sources else setup, remarks=tuple(remarks))
    for name, label in renamed.items():
        edited = edited.then(named(edited.setup, name, label))
    return edited, [str(edited.renames.variable(one)) if isinstance(one, str) else one for one in outcomes]


def _with_typed_figures(
    shape: Shape, test: Variable, form: Form, typed: Mapping[str, str], floor: float, is_new: bool
) -> tuple[Variable, tuple[str, ...]]:
    changed = [heading in typed for heading in figure_headings(shape, form)]
    if not (is_new or any(changed)):
        return test, ()
    if form is Form.SHARES:
        if not any(changed):
            raise Unfinished("Still to give: how often it is seen.")
        return with_typed_shares(shape, test, typed, floor), ()
    shown = ("",) * len(changed) if is_new else figures_text(shape, test, form)
    cells = {heading: typed.get(heading, old) for heading, old in zip(form.value, shown, strict=True)}
    (cpt, sizes), remarks = read_figures(test.label, form, list(cells.values()))
    if form is Form.RATES:  # each figure has a row of its own
        old_cpt, old_sizes = unsmoothed(*rows_of(shape, test))
        cpt, sizes = unsmoothed(cpt, sizes)
        cpt, sizes = smoothed(np.where(np.c_[changed], cpt, old_cpt), np.where(changed, sizes, old_sizes))
    return _with_figures(shape, test, (cpt, sizes), cells), remarks


def with_pasted_tests(setup: Setup, table: Table) -> TypedEdit:
    """From a table of test accuracies. A test that the model has already gets the new figures."""
    table.require_sound_rows()
    shape = required_shape(setup)
    tests, remarks = read_tests(table, shape.condition.label, prevalence_in_form(setup))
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
            setup = with_variables(
                setup, [_with_figures(shape, setup.network[name], test.rows, test.entered)]
            )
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
        fit = fitted(read_score(test.label, typed), prevalence_in_form(setup))
        results = fit.variable(shape.condition.name, shape.order)
        results = replace(
            results, states=_states_for(typed.totals, test), unit=test.unit * bool(results.ranges)
        )
        after = with_score(_with_results(setup, name, results), name, fit)
        return TypedEdit(after, renames, (*fit.remarks, *edit_remarks(setup, after)))
    shown, remarks = results_shown(shape, test), tuple[str, ...]()
    if shape.several:
        cpt, sizes = read_result_shares(shape, test, typed, floor_of(shape))
    else:
        (cpt, sizes), remarks = read_results(typed)
    if shown == typed:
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


def results_shown(shape: Shape, test: Variable) -> TypedResults:
    return result_shares_text(shape, test, floor_of(shape)) if shape.several else results_text(shape, test)


def _states_for(labels: Sequence[str], test: Variable) -> tuple[str, ...]:
    by_label = dict(zip(test.state_labels, test.states, strict=True))
    return tuple(by_label.get(label, label) for label in labels)


def _with_results(setup: Setup, name: str, new: Variable) -> Setup:
    """Gives the test the states, table, ranges and unit of `new`."""
    test = setup.network[name]
    if setup.network.children[name] and new.states != test.states:
        raise RefusedEdit(
            f"Other variables depend on {test.label}. Change its results under Graph and tables."
        )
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
    """The setup with a new test, and that test's name.

    In a model of one condition, it refuses another cut-off or study of a test `beside` it. By default that
    means of any test.
    """
    shape, name = required_shape(setup), _free_label(taken_names(setup), text)
    if not shape.several:
        _require_own_test(name, (one.label for one in (shape.tests if beside is None else beside)))
    return set_test(with_variables(setup, [_new_test(shape, name, floor_of(shape))]), name), name


def _new_test(shape: Shape, name: str, floor: float) -> Variable:
    """A test with the table that a row of empty cells stands for."""
    results = YES_NO if shape.several else ("positive", "negative")
    cpt = np.tile([floor, 1 - floor], (len(shape.labels), 1))
    return Variable(name, results, (shape.condition.name,), cpt, label=name)


def _require_own_test(name: str, others: Iterable[str]) -> None:
    for other in others:
        if kind := kinship(name, other):
            raise RefusedCell(
                NAME,
                f"“{name}” and “{other}” read like {kind} of one test, which would count twice. "
                f"Remove “{other}” and paste all the {kind} at once, or give each test its own name.",
            )


def _with_figures(shape: Shape, test: Variable, rows: Rows, typed: Mapping[str, str]) -> Variable:
    cpt = rows[0][:, ::-1] if positive_result(test) else rows[0]
    return replace(with_entered(test, typed), cpt=cpt[shape.order], sample_sizes=rows[1][shape.order])


def taken_names(setup: Setup) -> dict[str, str]:
    """The name of the node that has each name or label, by its `key`."""
    nodes: list[Variable | Utility] = [*setup.network, *setup.network.utilities]
    return {key(PREVALENCE): ""} | {key(text): one.name for one in nodes for text in (one.name, one.label)}


def _free_label(taken: Mapping[str, str], text: str, renamed: str | None = None) -> str:
    if not (label := " ".join(text.split())):
        raise RefusedCell(NAME, "Give it a name.") if renamed else Unfinished("Give it a name.")
    if taken.get(key(label), renamed) != renamed:
        raise RefusedCell(NAME, f"The name “{label}” is taken.")
    return label


def _cost(text: str) -> float:
    table = Table("", (COST,), (Row(1, (text,)),))
    try:
        return cost_at(table, table.rows[0], 0)
    except InvalidTable:
        raise RefusedCell(
            COST, f"A cost is a number of 0 or more, such as 25 or 7.50; “{text}” is not."
        ) from None
