"""A score given by the risk at each total, in a model of one condition: shown as typed, and kept fitted."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from workup.editing.naive_bayes import required_shape
from workup.editing.prevalence import prior_of
from workup.editing.replaced_variables import with_variables
from workup.editing.tables import sizes_of
from workup.learning.accuracies.columns import scores_in
from workup.learning.accuracies.score_rows import typed_scores
from workup.learning.accuracies.scores import FittedScore, TypedScore, fitted, read_score
from workup.model.conditions import Condition
from workup.model.errors import WorkupError
from workup.model.network import Variable
from workup.model.published_risks import OVERALL, PATIENTS, RISK, SEPARATOR, published_risks
from workup.model.setup import Setup
from workup.tables.files import pasted_table


def score_text(test: Variable) -> TypedScore | None:
    """None unless the test was given by its risks, and its likelihood ratios still follow from them."""
    if (risks := published_risks(test)) is None or len(cells := _cells(test, RISK)) != len(risks):
        return None
    # Whatever the prevalence and the shares, one row times 1 − r is in proportion to the other times r.
    sides = ((ill * (1 - risks), well * risks) for ill, well in (test.cpt, test.cpt[::-1]))
    if not any(np.allclose(left * right.sum(), right * left.sum(), 1e-6, 0) for left, right in sides):
        return None
    patients = _cells(test, PATIENTS) if PATIENTS in test.entered else ("",) * len(cells)
    return TypedScore(test.state_labels, cells, patients, test.entered.get(OVERALL, ""))


def _cells(test: Variable, heading: str) -> tuple[str, ...]:
    return tuple(test.entered.get(heading, "").split(SEPARATOR))


def pasted_score(text: str) -> TypedScore | None:
    """The score in a copied table with headings, if it holds just one."""
    with suppress(WorkupError):
        if columns := scores_in(table := pasted_table(text)):
            scores = [typed for typed, _ in typed_scores(table, columns, []).values()]
            return scores[0] if len(scores) == 1 else None
    return None


def prevalence_in_form(setup: Setup) -> float:
    shape = required_shape(setup)
    return prior_of(setup.network, Condition(shape.condition.name, (shape.condition.states[shape.present],)))


def with_score(setup: Setup, name: str, fit: FittedScore) -> Setup:
    """Gives a test that has the score's results its table, and the prevalence the score's sample size."""
    shape = required_shape(setup)
    cpt, sizes = (part[shape.order] for part in fit.rows)
    score = replace(setup.network[name], cpt=cpt, sample_sizes=sizes, entered=fit.entered)
    condition = replace(
        shape.condition, sample_sizes=np.minimum(sizes_of(shape.condition), fit.prevalence_size)
    )
    setup = with_variables(setup, [score, condition])
    tests = (
        replace(one, ask_first=True) if one.name == name and fit.ask_first else one for one in setup.tests
    )
    return replace(setup, tests=tuple(tests))


def scores_with_fixed_risks(setup: Setup) -> list[str]:
    """The labels of the scores whose risks stay as the prevalence changes: they give no overall risk."""
    tests = required_shape(setup).tests
    return [test.label for test in tests if (typed := score_text(test)) and not typed.overall]


def with_scores_refitted(setup: Setup) -> Setup:
    """Fits each score to the prevalence again, so that a form can be filled in in any order."""
    tests = setup.tests
    for test in required_shape(setup).tests:
        if typed := score_text(test):
            setup = with_score(
                setup, test.name, fitted(read_score(test.label, typed), prevalence_in_form(setup))
            )
    return replace(setup, tests=tests)
