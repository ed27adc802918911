"""Reads a table of accuracies both by building a model and by pasting it into the editor."""

import numpy as np

from workup.editing.naive_bayes import blank_model
from workup.editing.typed_tests import with_pasted_tests, with_typed_tests
from workup.learning.from_table import build
from workup.learning.kinds import sole_kind
from workup.learning.recipe import Recipe
from workup.tables.files import pasted_table


def built(text, condition="D"):
    """The model, after checking that the editor reads the same tests."""
    table = pasted_table(text)
    result = build(table, Recipe(sole_kind(table), condition=condition, prevalence={"": 0.1}))
    pasted = with_pasted_tests(blank_model(condition), table).setup
    assert [(t.name, t.cost) for t in pasted.tests] == [(t.name, t.cost) for t in result.setup.tests]
    for test in pasted.tests:
        one, other = pasted.network[test.name], result.setup.network[test.name]
        assert (one.states, one.ranges, one.unit) == (other.states, other.ranges, other.unit)
        np.testing.assert_allclose(one.cpt, other.cpt)
        np.testing.assert_array_equal(one.sample_sizes, other.sample_sizes)
    return result


def variables_of(text, condition="D"):
    setup = built(text, condition).setup
    return [setup.network[test.name] for test in setup.tests]


def figures(test):
    """Sensitivity, specificity, and the sample sizes with and without the condition."""
    sizes = [np.inf] * 2 if test.sample_sizes is None else test.sample_sizes[::-1]
    return (test.cpt[1, 0], test.cpt[0, 1], *sizes)


def with_typed_test(setup, name, form, typed):
    """One row of the form, whose refusal is raised."""
    edited, (outcome,) = with_typed_tests(setup, form, [(name, typed)])
    if isinstance(outcome, Exception):
        raise outcome
    return edited
