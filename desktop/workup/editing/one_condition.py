"""A model of one condition and tests that depend on it alone: finding that shape, and editing it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from workup.editing.binary_tests import present_state
from workup.editing.checks import RefusedEdit
from workup.editing.replaced_variables import with_variables
from workup.editing.tables import complement, sizes_of
from workup.learning.accuracies.building import CAVEATS
from workup.learning.recipe import even_odds_rule
from workup.model.arrays import Floats
from workup.model.network import Network, Variable
from workup.model.setup import Setup
from workup.model.stakes import priced
from workup.tables.spellings import NO, YES
from workup.tables.table import key

PREVALENCE = "Prevalence"
"""What the source of the prevalence is listed under."""


@dataclass(frozen=True)
class Shape:
    """The parts of a model whose tests depend on one condition alone."""

    condition: Variable
    present: int
    """The index of the state in which a case has the condition."""
    tests: tuple[Variable, ...]
    """Those whose only parent is the condition."""

    @property
    def order(self) -> list[int]:
        """Row indices that put the condition's row first. Applied again, they restore the order."""
        return [self.present, 1 - self.present]

    def rows(self, test: Variable) -> tuple[Floats, Floats]:
        """Its CPT (2, results) and sample sizes (2,), with the condition first."""
        return test.cpt[self.order], sizes_of(test)[self.order]


def shape_of(setup: Setup) -> Shape | None:
    """None unless each test depends on the one condition alone, or is a risk factor of it."""
    network, weighed = setup.network, setup.weighed
    if len({one.variable for one in weighed}) != 1:
        return None
    condition = network[weighed[0].variable]
    if len(condition.states) != 2 or condition.decision:
        return None
    if (present := present_state(setup, condition.name)) is None:
        return None
    causes = {variable.name for variable in network.ancestral([condition.name])}
    tests = tuple(network[test.name] for test in setup.tests if test.name not in causes)
    if any(test.parents != (condition.name,) for test in tests):
        return None
    return Shape(condition, present, tests)


def required_shape(setup: Setup) -> Shape:
    if (shape := shape_of(setup)) is None:
        raise RefusedEdit("This model is not one condition with tests that depend on it alone.")
    return shape


def positive_result(test: Variable) -> int | None:
    """The index of the positive result, if the test's results are just positive and negative."""
    if len(test.states) != 2 or any(test.ranges):
        return None
    keys = [key(state) for state in test.states]
    return next((i for i in (0, 1) if keys[i] in YES | {"1"} and keys[1 - i] in NO | {"0"}), None)


def blank_model(condition: str) -> Setup:
    """A model of one condition and no tests. The caller must replace its prevalence and threshold."""
    return Setup(
        Network([Variable(condition, ("absent", "present"), (), np.full(2, 0.5))]),
        even_odds_rule(condition, "present"),
        (),
        title=condition,
        caveats=CAVEATS,
    )


def with_prevalence(setup: Setup, prevalence: float, size: float) -> Setup:
    shape = required_shape(setup)
    if not 0 < prevalence < 1:
        raise RefusedEdit("A prevalence lies between 0% and 100%, as in 10%.")
    table = np.array([prevalence, complement(prevalence)])[shape.order]
    condition = replace(shape.condition, cpt=table, sample_sizes=np.array(size))
    return with_variables(setup, [condition])


def with_costs_of_mistakes(setup: Setup, costs: Mapping[str, float]) -> Setup:
    """Sets the threshold and `loss_per_cost`. Unlike `with_stakes`, it keeps the stop rule."""
    rule, rate = priced(setup.rule, costs)
    return replace(setup, rule=rule, stop=replace(setup.stop, loss_per_cost=rate))
