"""What a network does not say: the decision rule, the tests and their costs, and when to stop."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from workup.model.conditions import Condition
from workup.model.errors import InvalidSetup, UnknownName, suggestion
from workup.model.influence import UtilityRule
from workup.model.losses import Losses
from workup.model.network import Network, repeated
from workup.model.roles import Test
from workup.model.rules import Rule


@dataclass(frozen=True)
class StopRules:
    """`sdp` and `budget` stop the testing. The other two are shown beside them, as information."""

    sdp: float = 0.95
    budget: float | None = None
    posterior: float | None = None
    loss_per_cost: float | None = None
    """How much loss one unit of cost is worth, for comparing the joint value of information with its cost."""

    def __post_init__(self) -> None:
        for key, level in (("sdp", self.sdp), ("posterior", self.posterior)):
            if level is not None and not 0 < level <= 1:
                raise InvalidSetup(
                    f"The stop level `{key}` lies above 0 and up to 1 (0.95 for 95%), and {level:g} does not."
                )
        for key, amount in (("budget", self.budget), ("loss_per_cost", self.loss_per_cost)):
            if amount is not None:
                _check_amount(f"`{key}`", amount)


@dataclass(frozen=True, eq=False)
class Setup:
    """Checked when it is made, so `dataclasses.replace` is a safe way to edit one."""

    network: Network
    rule: Rule
    tests: tuple[Test, ...]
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
    before_pursuit: Rule | None = None
    """The rule to go back to, while one diagnosis of the differential is pursued."""
    losses: Losses = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "losses", self.rule.losses(self.network))
        if self.before_pursuit:
            self.before_pursuit.losses(self.network)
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
        for name, cost in self.shared_costs.items():
            _check_amount(f"The shared cost “{name}”", cost)
        for condition in self.differential:
            condition.check(self.network)

    @cached_property
    def unobservable(self) -> Mapping[str, str]:
        """The variables that can have no finding, each with the reason."""
        rule = self.before_pursuit or self.rule
        if not isinstance(rule, UtilityRule):
            return {}
        reason = f"it is downstream of the decision {rule.node}, so it is known only afterwards"
        return dict.fromkeys(self.network.downstream(rule.node), reason) | {
            rule.node: "it is the decision to take"
        }

    @cached_property
    def weighed(self) -> tuple[Condition, ...]:
        """The conditions that the rule weighs."""
        return self.rule.conditions(self.network)

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """Every condition whose probability is shown: the rule's first."""
        before = self.before_pursuit.conditions(self.network) if self.before_pursuit else ()
        return tuple(dict.fromkeys((*self.weighed, *before, *self.differential)))

    @cached_property
    def tests_by_name(self) -> Mapping[str, Test]:
        return {test.name: test for test in self.tests}

    def test(self, name: str) -> Test:
        if name not in self.tests_by_name:
            raise UnknownName(f"“{name}” is not a test of this setup.{suggestion(name, self.tests_by_name)}")
        return self.tests_by_name[name]

    def cost(self, names: Iterable[str], paid: Collection[str] = ()) -> float:
        """What these tests cost together, when the shared costs named in `paid` are already paid."""
        tests = [self.test(name) for name in names]
        shared = {test.shares for test in tests if test.shares and test.shares not in paid}
        return math.fsum([*(test.cost for test in tests), *(self.shared_costs[name] for name in shared)])


def _check_amount(what: str, amount: float) -> None:
    if not (math.isfinite(amount) and amount >= 0):
        raise InvalidSetup(f"{what} must be a number of 0 or more, and is {amount:g}.")
