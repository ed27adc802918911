"""A model whose tests depend on one condition or list of diagnoses alone: finding that shape."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workup.editing.binary_tests import present_state
from workup.editing.checks import RefusedEdit
from workup.editing.replaced_variables import with_variables
from workup.editing.sheet_cells import heading_of
from workup.editing.tables import complement, sizes_of
from workup.learning.accuracies.building import CAVEATS
from workup.learning.knowledge.figures import FLOOR_HEADING
from workup.learning.knowledge.ratios import OTHER, other_among
from workup.learning.recipe import even_odds_rule, parse_stakes
from workup.model.arrays import Floats
from workup.model.network import Network, Variable
from workup.model.setup import Setup
from workup.model.stakes import priced
from workup.tables.spellings import is_no, is_yes
from workup.tables.table import key

PREVALENCE = "Prevalence"
"""What the source of the prevalence is listed under."""
UNNAMED = "Condition"
"""The name and title of a new model, until the user gives one."""


@dataclass(frozen=True)
class Shape:
    """The parts of a model whose tests depend on one variable alone: a condition, or several diagnoses."""

    condition: Variable
    present: int
    """The index of the state in which a case has the condition. 0 with several diagnoses."""
    tests: tuple[Variable, ...]
    """Those whose only parent is the condition. Repairs are not among them."""
    several: bool = False
    """Whether its states are competing diagnoses, rather than present and absent."""
    actions: Variable | None = None
    """The variable that sorts the diagnoses into actions or units, if the rule decides on one."""
    dependent: tuple[Variable, ...] = ()
    """The tests of one condition that have further parents, as when an accuracy is given by a score."""

    @cached_property
    def order(self) -> list[int]:
        """Row indices that put the condition's row first. Applied again, they restore the order."""
        return list(range(len(self.condition.states))) if self.several else [self.present, 1 - self.present]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The labels of the diagnoses, in `order`."""
        return self.condition.state_labels if self.several else (self.condition.label, OTHER)

    @cached_property
    def headings(self) -> dict[str, int]:
        """Each diagnosis's place in `order`, by the heading that its typed figures are kept under."""
        return {heading_of(self.condition.states[index]): place for place, index in enumerate(self.order)}

    @cached_property
    def other(self) -> int | None:
        """The place of the diagnosis that stands for all the rest, which likelihood ratios are against."""
        return other_among(self.labels) if self.several else 1

    def rows(self, test: Variable) -> tuple[Floats, Floats]:
        """Its CPT (diagnoses, results) and sample sizes (diagnoses,), in `order`."""
        return test.cpt[self.order], sizes_of(test)[self.order]

    def row(self, test: Variable, place: int) -> tuple[Floats, float]:
        """One of `rows`, and its sample size."""
        index = self.order[place]
        return test.cpt[index], np.inf if test.sample_sizes is None else float(test.sample_sizes[index])


def shape_of(setup: Setup) -> Shape | None:
    """None unless each test depends on the diagnoses alone.

    With one condition, a test may also be a risk factor of it, or have further parents beside it.
    """
    network, weighed = setup.network, setup.weighed
    if len({one.variable for one in weighed}) != 1:
        return None
    condition, actions = network[weighed[0].variable], None
    sorts = len(condition.parents) == 1 and set(network.children[condition.name]) <= set(setup.repairs)
    if sorts and np.isin(condition.cpt, (0, 1)).all() and condition.parents[0] not in setup.tests_by_name:
        condition, actions = network[condition.parents[0]], condition
    is_binary = len(condition.states) == 2 and not actions and FLOOR_HEADING not in condition.entered
    present = present_state(setup, condition.name) if is_binary else None
    if condition.decision or condition.auxiliary or (present is None and condition.parents):
        return None
    others = {*setup.repairs, *(variable.name for variable in network.ancestral([condition.name]))}
    tests = tuple(network[test.name] for test in setup.tests if test.name not in others)
    plain = tuple(test for test in tests if test.parents == (condition.name,))
    dependent = tuple(test for test in tests if test.parents != (condition.name,))
    if any(present is None or condition.name not in test.parents for test in dependent):
        return None
    if dependent and any(one.auxiliary or one.decision for one in network):
        return None
    if dependent and condition.parents and not plain:  # the form would have no figure to edit
        return None
    return Shape(condition, present or 0, plain, present is None, actions, dependent)


def required_shape(setup: Setup) -> Shape:
    if (shape := shape_of(setup)) is None:
        raise RefusedEdit("This model's tests do not depend on one condition or list of diagnoses alone.")
    return shape


def positive_result(test: Variable) -> int | None:
    """The index of the positive result, if the test's results are just positive and negative."""
    if len(test.states) != 2 or any(test.ranges):
        return None
    return next((i for i in (0, 1) if is_yes(test.states[i]) and is_no(test.states[1 - i])), None)


def state_indices(variable: Variable) -> dict[str, int]:
    """Each state's index, by the `key` of its name and of its label."""
    return {
        key(text): i for texts in (variable.states, variable.state_labels) for i, text in enumerate(texts)
    }


def blank_model(condition: str) -> Setup:
    """A model of one condition and no tests. The caller must replace its prevalence and threshold."""
    variable = Variable(condition, ("absent", "present"), (), np.full(2, 0.5), entered={PREVALENCE: ""})
    return Setup(
        Network([variable]),
        even_odds_rule(condition, "present"),
        (),
        title=condition,
        caveats=CAVEATS,
    )


def is_blank(setup: Setup) -> bool:
    """Whether it has neither tests nor a prevalence yet."""
    return not setup.tests and required_shape(setup).condition.entered.get(PREVALENCE) == ""


def with_prevalence(setup: Setup, prevalence: float, size: float) -> Setup:
    """Replaces the condition's table, and changes nothing else."""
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


def with_cost_of_a_mistake(setup: Setup, text: str) -> Setup:
    """Prices a wrong diagnosis, under a rule that names the most probable. Empty text removes the price."""
    if text:
        return with_costs_of_mistakes(setup, parse_stakes({"wrong": text}))
    if setup.stop.rule == "value":
        raise RefusedEdit("Give the cost of a mistake: testing stops when no test is worth its cost.")
    return replace(setup, stop=replace(setup.stop, loss_per_cost=None))
