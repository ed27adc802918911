"""What a network does not say: the decision rule, the tests and their costs, and when to stop."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Literal, get_args
from weakref import WeakKeyDictionary

import numpy as np

from workup.model.adjusted_cut_offs import check_adjusted_cut_offs
from workup.model.arrays import Floats, thin_product
from workup.model.conditions import Condition, probabilities_of
from workup.model.errors import InvalidSetup, UnknownName, WorkupError, suggestion
from workup.model.influence_diagram import UtilityRule
from workup.model.losses import Losses
from workup.model.must_not_miss import MustNotMiss, check_must_not_miss
from workup.model.network import Network, Variable, repeated
from workup.model.pathway import Guideline, InvalidPathway, Pathway
from workup.model.repairs import FAILED, FIXED, cause_of, check_repairs, without_repairs
from workup.model.roles import Test
from workup.model.rules import FaultsRule, LossRule, MostProbableRule, Rule, ThresholdRule
from workup.model.training import Training, ValidationRecord, network_fingerprint, policy_fingerprint

StopRuleName = Literal["sdp", "posterior", "value", "fixed"]
ViewName = Literal["guided", "details"]
VIEW_NAMES: tuple[ViewName, ...] = get_args(ViewName)

_MANY_DIAGNOSES = 10
"""With fewer, information gain and EffECXtive need about as many tests; with more, it can be half."""
_fingerprints: WeakKeyDictionary[Network, str] = WeakKeyDictionary()
"""Shared by the setups of one network, since a million entries take over half a second."""


@dataclass(frozen=True)
class StopRules:
    """`rule` and `budget` stop the testing. The levels of the other rules are information."""

    sdp: float = 0.95
    budget: float | None = None
    posterior: float | None = None
    loss_per_cost: float | None = None
    """How much loss one unit of cost is worth."""
    rule: StopRuleName = "sdp"
    give_up: float | None = None
    """Under `fixed`: what the last resort costs."""
    last_resort: str = ""
    """What to do on giving up, as in "Call the garage"."""
    cost_per_hour: float = 0.0
    """The price of waiting for results, in the unit of cost."""

    def __post_init__(self) -> None:
        for key, level in (("sdp", self.sdp), ("posterior", self.posterior)):
            if level is not None and not 0 < level <= 1:
                raise InvalidSetup(
                    f"The stop level `{key}` lies above 0 and up to 1 (0.95 for 95%), and {level:g} does not."
                )
        for key in ("budget", "loss_per_cost", "give_up", "cost_per_hour"):
            if (amount := getattr(self, key)) is not None:
                _check_amount(f"`{key}`", amount)


@dataclass(frozen=True, eq=False)
class Setup:
    """Checked when it is made, so `dataclasses.replace` is a safe way to edit one."""

    network: Network
    rule: Rule
    tests: tuple[Test, ...]
    """The repairs are among them. They are put last, as in a file, since the order breaks ties."""
    stop: StopRules = field(default_factory=StopRules)
    shared_costs: Mapping[str, float] = field(default_factory=dict)
    differential: tuple[Condition, ...] = ()
    """Further conditions to show beside those that the rule weighs."""
    title: str = ""
    description: str = ""
    population: str = ""
    caveats: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    cost_unit: str = ""
    network_source: str = ""
    """Where the network came from: an absolute path, `pgmpy:NAME`, or nothing."""
    original_rule: Rule | None = None
    """The rule to go back to, while the case decides on a working diagnosis instead."""
    training: Training | None = None
    """How the network was learned, if it was from past cases."""
    validation: ValidationRecord | None = None
    """The last validation that was kept. Its fingerprints tell whether it still holds."""
    must_not_miss: tuple[MustNotMiss, ...] = ()
    instructions: Mapping[str, str] = field(default_factory=dict)
    """A sentence of what to do, for any action of the model's own rule."""
    guideline: Guideline | None = None
    teaching: bool = False
    """Whether the model is for teaching only."""
    view: ViewName | None = None
    """The view that its cases open in."""
    not_for: str = ""
    """Whom it must not be used for."""
    review: str = ""
    """Who has reviewed it, or that nobody has."""
    complaint: str = ""
    """The heading that it is listed under."""
    keywords: tuple[str, ...] = ()
    """Further words that find it in a search."""
    version: str = ""
    """As its author names it."""
    issued: bool = False
    """Whether it has been handed out for use, so that only a copy may be edited."""
    losses: Losses = field(init=False, repr=False)
    model_actions: tuple[str, ...] = field(init=False, repr=False)
    """The actions of the model's own rule, even while a working diagnosis is pursued."""
    prerequisites: Mapping[str, tuple[Condition, ...]] = field(init=False, repr=False)
    """Of each test that has any. A test comes after the tests that it needs."""

    def __post_init__(self) -> None:
        if repairs := set(self.network.repairs):
            object.__setattr__(self, "tests", tuple(sorted(self.tests, key=lambda t: t.name in repairs)))
        object.__setattr__(self, "losses", self.rule.losses(self.network))
        own = self.original_rule.losses(self.network) if self.original_rule else self.losses
        object.__setattr__(self, "model_actions", tuple(own.actions))
        if (twice := repeated(test.name for test in self.tests)) is not None:
            raise InvalidSetup(f"The test {twice} is listed twice.")
        for test in self.tests:
            _check_amount(f"The cost of {self.network[test.name].name}", test.cost)
            if test.name in self.unobservable:
                raise InvalidSetup(f"{test.name} cannot be a test: {self.unobservable[test.name]}.")
            if self.network[test.name].decision:
                raise InvalidSetup(
                    f"{test.name} cannot be a test: it is a decision. Enter it like a finding."
                )
            if test.shares and test.shares not in self.shared_costs:
                raise InvalidSetup(
                    f"{test.name} shares the cost “{test.shares}”, which `shared_costs` does not list."
                    f"{suggestion(test.shares, self.shared_costs)}"
                )
            for key, amount in (("harm", test.harm), ("takes", test.takes)):
                _check_amount(f"`{key}` of {test.name}", amount)
        object.__setattr__(self, "prerequisites", _prerequisites(self.network, self.tests, self.unobservable))
        check_adjusted_cut_offs(self.network, self.tests_by_name)
        self._check_repairs()
        self._check_stop_rule()
        for name, cost in self.shared_costs.items():
            _check_amount(f"The shared cost “{name}”", cost)
        for condition in self.differential:
            condition.check(self.network)
        later = self.unobservable.keys() - set(self.network.latent)
        check_must_not_miss(self.must_not_miss, self.network, later)
        for action in self.instructions:
            if action not in self.model_actions:
                raise InvalidSetup(f"In [instructions]: {_unknown_action(action, self.model_actions)}")
        if self.view not in (None, *VIEW_NAMES):
            raise InvalidSetup(f"`view` is “guided” or “details”, and not “{self.view}”.")
        if self.guideline:
            try:
                self.check_pathway(self.guideline.pathway, self.model_actions)
            except InvalidPathway as error:
                raise InvalidSetup(f"In the guideline “{self.guideline.name}”: {error}") from None

    def __repr__(self) -> str:
        return f"Setup({self.title!r}, tests={len(self.tests)}, network={self.network!r})"

    def what_to_do(self, action: str | None) -> str:
        """Its sentence, if any. None holds for a working diagnosis, whose actions can have the same names."""
        return "" if self.original_rule else self.instructions.get(action or "", "")

    def check_pathway(self, pathway: Pathway, actions: Sequence[str] = ()) -> None:
        """Refuses an unknown name, a repeated test or a misplaced repair, even where it cannot occur.

        `actions` default to those of the rule in force.
        """
        actions = actions or self.losses.actions
        for steps, node in pathway.distinct_nodes:
            if node.decision is not None and node.decision not in actions:
                raise InvalidPathway.at(steps, _unknown_action(node.decision, actions))
            if node.test is None:
                continue
            try:
                variable = self.network[self.test(node.test).name]
                for state in node.results:
                    variable.index_of(state)
                repairs = [name for name in node.order if self.network[self.test(name).name].repair]
            except WorkupError as error:
                raise InvalidPathway.at(steps, str(error)) from None
            if repairs and len(set(node.order)) > 1:
                problem = f"{repairs[0]} is a repair, which is tried alone. Take it out of this `order`."
                raise InvalidPathway.at(steps, problem)
            if variable.repair and node.goes_on_once_fixed:
                problem = "The problem is fixed here, so no step can follow. End this branch with {}."
                raise InvalidPathway.at([*steps, (node.test, FIXED)], problem)
        if pathway.first_repeat:
            raise InvalidPathway.at(*pathway.first_repeat)

    def _check_repairs(self) -> None:
        if not self.network.repairs:
            if self.stop.rule == "fixed":
                raise InvalidSetup("The stop rule “fixed” needs at least one repair, in [repairs].")
            return
        check_repairs(self.network, self.cause)
        if unlisted := set(self.network.repairs) - self.tests_by_name.keys():
            raise InvalidSetup(f"The setup does not list the repair {min(unlisted)} of its network.")
        if self.stop.rule != "fixed" or self.stop.give_up is None:
            raise InvalidSetup(
                'Repairs need `rule = "fixed"` in [stop], and `give_up` there: what the last resort costs, '
                "such as a service call or a new unit."
            )
        for name, needs in self.prerequisites.items():
            for need in needs:
                if self.network[need.variable].repair and FAILED not in need.states:
                    raise InvalidSetup(
                        f"{name} can never be done: it needs {need.variable} to have fixed the problem, "
                        f"which ends the case. Did you mean “{FAILED}”?"
                    )

    def _check_stop_rule(self) -> None:
        if self.stop_rule == "value" and self.loss_per_cost is None:
            raise InvalidSetup(
                "The stop rule “value” needs `loss_per_cost` with this decision rule: the loss that one "
                "unit of cost is worth. If a wrong decision has a loss of 1 and costs 500, it is 0.002."
            )
        if self.stop.rule == "posterior" and self.stop.posterior is None and not self.has_middle_zone:
            raise InvalidSetup("The stop rule “posterior” needs two thresholds, or a level in `posterior`.")

    @property
    def loss_per_cost(self) -> float | None:
        """None if mistakes have no price. Losses and utilities are in the unit of cost by default."""
        if isinstance(self.original_rule, LossRule | UtilityRule):
            return None  # the rate is in the unit of those losses, not of a threshold's
        if self.stop.loss_per_cost is None and isinstance(self.rule, LossRule | UtilityRule):
            return 1.0
        if self.stop.loss_per_cost and isinstance(self.original_rule, MostProbableRule | FaultsRule):
            # At even odds a mistake has a loss of ½, and must cost as before.
            return self.stop.loss_per_cost / 2
        return self.stop.loss_per_cost

    @property
    def stop_rule(self) -> StopRuleName:
        """The stop rule in force. For a working diagnosis without a price, `value` becomes `sdp`."""
        unpriced = self.stop.rule == "value" and self.original_rule and self.loss_per_cost is None
        return "sdp" if unpriced else self.stop.rule

    @cached_property
    def repairs(self) -> tuple[str, ...]:
        """The names of the `tests` that are repairs."""
        return self.in_order(self.network.repairs)

    @property
    def cause(self) -> str:
        """The variable on which repairs depend. Raises `InvalidSetup` if the rule allows no repairs."""
        return cause_of(self.original_rule or self.rule)

    @cached_property
    def prices_waiting(self) -> bool:
        """Whether waiting for some test costs anything, so that plans order tests in rounds."""
        return bool(self.stop.cost_per_hour) and any(test.takes for test in self.tests)

    def minutes(self, tests: Iterable[str]) -> float:
        """Until the last result, if these are ordered together. A finding that is no test takes no time."""
        return max((self.test(name).takes for name in tests if name in self.tests_by_name), default=0.0)

    def waiting_cost(self, minutes: float) -> float:
        return minutes * (self.stop.cost_per_hour / 60)

    @property
    def has_middle_zone(self) -> bool:
        return isinstance(self.rule, ThresholdRule) and len(self.rule.thresholds) > 1

    @cached_property
    def leaders(self) -> Floats:
        """Rows that give, times a belief, each weighed condition's probability; for one, its absence too."""
        certain = np.eye(self.losses.matrix.shape[1])
        counted = {name: self.losses.counted(certain, name) for name in {c.variable for c in self.weighed}}
        rows = probabilities_of(self.weighed, self.network, counted)
        if len(rows) > 1:
            return rows
        everything = self.losses.marginal(certain, self.weighed[0].variable).sum(axis=0)
        return np.vstack([rows, everything - rows])

    def weighed_probabilities(self, beliefs: Floats) -> Floats:
        """`leaders` times beliefs. Where the rule weighs each state of its target, they are the beliefs."""
        each = isinstance(self.rule, MostProbableRule | LossRule) and len(self.weighed) > 1
        return beliefs if each else thin_product(self.leaders, beliefs)

    @cached_property
    def unobservable(self) -> Mapping[str, str]:
        """The variables that can have no finding, each with the reason."""
        rule = self.original_rule or self.rule
        hidden = dict.fromkeys(self.network.latent, "it stands for hidden patient types, which no test shows")
        if not isinstance(rule, UtilityRule):
            return hidden
        reason = f"it is downstream of the decision {rule.node}, so it is known only afterwards"
        later = dict.fromkeys(self.network.downstream(rule.node), reason)
        return hidden | later | {rule.node: "it is the decision to take"}

    @cached_property
    def weighed(self) -> tuple[Condition, ...]:
        """The conditions that the rule weighs."""
        return self.rule.conditions(self.network)

    @cached_property
    def covered(self) -> frozenset[Condition]:
        """Those that must not be missed, and that the highest action of the model's own thresholds meets."""
        if self.original_rule or not isinstance(self.rule, ThresholdRule):
            return frozenset()
        return frozenset(one.condition for one in self.must_not_miss if one.covered)

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """Every condition whose probability is shown: the rule's first."""
        before = self.original_rule.conditions(self.network) if self.original_rule else ()
        return tuple(dict.fromkeys((*self.weighed, *before, *self.differential)))

    @cached_property
    def diagnosis(self) -> str | None:
        """The variable whose states are the competing diagnoses, if the model's own rule has one.

        It is the rule's target, unless that only sorts the states of a root into classes or actions.
        """
        rule = self.original_rule or self.rule
        if not isinstance(rule, MostProbableRule | LossRule):
            return None
        target = self.network[rule.target]
        if len(target.parents) != 1 or not np.isin(target.cpt, (0, 1)).all():
            return target.name
        parent = self.network[target.parents[0]]
        # Older models have a root of numbered rows, even where each row is its own class.
        is_copy = set(parent.states) == set(target.states) or parent.states[0].startswith("Row ")
        says_more = len(parent.states) > len(target.states) or not is_copy
        is_root = not (parent.auxiliary or parent.decision or parent.parents)
        return parent.name if says_more and is_root else target.name

    @property
    def has_many_diagnoses(self) -> bool:
        return self.diagnosis is not None and self.network.sizes[self.diagnosis] >= _MANY_DIAGNOSES

    @cached_property
    def class_variable(self) -> Variable | None:
        """The target of the model's own rule, if it only sorts the diagnoses, as into actions or units."""
        rule = self.original_rule or self.rule
        if isinstance(rule, MostProbableRule | LossRule) and self.diagnosis != rule.target:
            return self.network[rule.target]
        return None

    @cached_property
    def classes(self) -> Mapping[str, str]:
        """Each diagnosis's state of `class_variable`. Empty if there is none."""
        if (target := self.class_variable) is None:
            return {}
        pairs = zip(self.network[target.parents[0]].states, target.cpt.argmax(axis=1).tolist(), strict=True)
        return {diagnosis: target.states[index] for diagnosis, index in pairs}

    @property
    def decides_on_classes(self) -> bool:
        """Whether the decision is a state of `class_variable`. It is not under a working diagnosis."""
        return bool(self.classes) and not self.original_rule

    @property
    def network_fingerprint(self) -> str:
        """Repairs are left out, since adding one changes nothing that was learned."""
        if self.network not in _fingerprints:
            _fingerprints[self.network] = network_fingerprint(without_repairs(self.network))
        return _fingerprints[self.network]

    @cached_property
    def policy_fingerprint(self) -> str:
        return policy_fingerprint(self.rule, self.stop, self.tests, self.shared_costs)

    @cached_property
    def tests_by_name(self) -> Mapping[str, Test]:
        return {test.name: test for test in self.tests}

    @cached_property
    def places(self) -> Mapping[str, int]:
        """Each test's index in `tests`, which is the last tie-break."""
        return {test.name: index for index, test in enumerate(self.tests)}

    def in_order(self, tests: Iterable[str]) -> tuple[str, ...]:
        """These tests, as the setup lists them."""
        return tuple(sorted(tests, key=self.places.__getitem__))

    def probability(self, condition: Condition, beliefs: Floats) -> Floats:
        """Of a condition that the rule weighs, under one belief or columns of them."""
        return condition.probability(self.network, self.losses.counted(beliefs, condition.variable))

    def test(self, name: str) -> Test:
        if name not in self.tests_by_name:
            raise UnknownName(f"“{name}” is not a test of this setup.{suggestion(name, self.tests_by_name)}")
        return self.tests_by_name[name]

    def cost(self, names: Iterable[str], paid: Collection[str] = ()) -> float:
        """What these tests cost together, when the shared costs named in `paid` are already paid."""
        tests = [self.test(name) for name in names]
        shared = {test.shares for test in tests if test.shares and test.shares not in paid}
        return math.fsum([*(test.cost for test in tests), *(self.shared_costs[name] for name in shared)])


def _prerequisites(
    network: Network, tests: Sequence[Test], unobservable: Mapping[str, str]
) -> dict[str, tuple[Condition, ...]]:
    """The conditions that each test needs first, checked. A test comes after the tests that it needs."""
    needs = {test.name: tuple(Condition(*need) for need in test.needs) for test in tests if test.needs}
    for name, conditions in needs.items():
        for condition in conditions:
            try:
                condition.check(network)
            except WorkupError as error:
                raise InvalidSetup(f"In `needs` of {name}: {error}") from None
            if reason := unobservable.get(condition.variable):
                raise InvalidSetup(f"{name} cannot need {condition.variable}: {reason}.")
    graph = {name: [need.variable for need in conditions] for name, conditions in needs.items()}
    try:
        return {name: needs[name] for name in TopologicalSorter(graph).static_order() if name in needs}
    except CycleError as error:
        circle = " needs ".join(reversed(error.args[1]))
        raise InvalidSetup(
            f"These tests can never be done, since `needs` goes in a circle: {circle}."
        ) from None


def _unknown_action(action: str, actions: Sequence[str]) -> str:
    advice = suggestion(action, actions) or f" The decisions are: {', '.join(actions)}."
    return f"“{action}” is not a decision of this setup.{advice}"


def _check_amount(what: str, amount: float) -> None:
    if not (math.isfinite(amount) and amount >= 0):
        raise InvalidSetup(f"{what} must be a number of 0 or more, and is {amount:g}.")
