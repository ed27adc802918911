"""Carries new names, and removals, to everything in a setup that names a variable or a state."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from workup.editing.rebuilding import RefusedEdit, rebuilt
from workup.learning.diagnosis import diagnosis_named
from workup.model.conditions import Condition
from workup.model.influence_diagram import UtilityRule
from workup.model.must_not_miss import carried_over
from workup.model.network import Network, Utility, Variable
from workup.model.roles import Roles, Test
from workup.model.rules import FaultsRule, LossRule, MostProbableRule, Rule, ThresholdRule
from workup.model.setup import Setup
from workup.model.training import Training, ValidationRecord


@dataclass(frozen=True)
class References:
    """Each function takes the names as they were."""

    before: Network
    variable: Callable[[str], str | None] = lambda name: name
    """None for one that is removed."""
    states: Callable[[str, str], Sequence[str]] = lambda name, state: (state,)
    """What a state becomes: none if it is removed, and two if it is copied."""

    def carried(
        self, setup: Setup, variables: Iterable[Variable], utilities: Iterable[Utility] | None = None
    ) -> Setup:
        """`setup` with these as its variables."""
        rule, pursued = self.rule(setup.rule), setup.original_rule and self.rule(setup.original_rule)
        tests, roles = self._tests(setup.tests), self.before.roles
        faults = (
            (str(self.variable(name)), self._states(name, states))
            for name, states in roles.faults
            if self.variable(name) and (self._states(name, states) or not states)
        )
        network = rebuilt(self.before, variables, utilities, Roles(tuple(faults), self._tests(roles.tests)))
        return replace(
            setup,
            network=network,
            network_source="",
            rule=rule,
            original_rule=pursued,
            tests=tests,
            differential=tuple(filter(None, map(self._condition, setup.differential))),
            must_not_miss=carried_over(setup.must_not_miss, self._condition),
            training=setup.training and self._training(setup.training),
        )

    def rule(self, rule: Rule) -> Rule:
        match rule:
            case ThresholdRule():
                return replace(rule, condition=self._weighed(rule.condition))
            case FaultsRule():
                only_if = {
                    self._target(name): tuple(tuple(map(self._weighed, one)) for one in situations)
                    for name, situations in rule.only_if.items()
                }
                return replace(rule, faults=tuple(map(self._weighed, rule.faults)), only_if=only_if)
            case MostProbableRule():
                return MostProbableRule(self._target(rule.target))
            case UtilityRule():
                return UtilityRule(self._target(rule.node))
            case LossRule():
                loss = {
                    action: {new: row[state] for state in row for new in self.states(rule.target, state)}
                    for action, row in rule.loss.items()
                }
                return LossRule(self._target(rule.target), loss)

    def _target(self, name: str) -> str:
        if (new := self.variable(name)) is None:
            raise RefusedEdit(f"{self.before[name].label} cannot be removed: the decision rests on it.")
        return new

    def _weighed(self, condition: Condition) -> Condition:
        self._target(condition.variable)
        variable, new = self.before[condition.variable], self._condition(condition)
        others = [state for state in variable.states if state not in condition.states]
        if new is None or (others and not self._states(variable.name, others)):
            state = variable.label_of(others[0] if new else condition.states[0])
            raise RefusedEdit(f"“{state}” of {variable.label} cannot be removed: the decision rests on it.")
        return new

    def _states(self, name: str, states: Iterable[str]) -> tuple[str, ...]:
        """The new names of these states. A state's copy is left out, so that it joins no condition."""
        return tuple(new for state in states for new in self.states(name, state)[:1])

    def _condition(self, condition: Condition) -> Condition | None:
        name, states = self.variable(condition.variable), self._states(condition.variable, condition.states)
        return Condition(name, states) if name and states else None

    def _tests(self, tests: Iterable[Test]) -> tuple[Test, ...]:
        kept = []
        for test in tests:
            if (name := self.variable(test.name)) is None:
                continue
            needs = [self._condition(Condition(*need)) for need in test.needs]
            if None in needs:
                needed = self.before[test.needs[needs.index(None)][0]]
                raise RefusedEdit(
                    f"The test {self.before[test.name].label} needs this result of {needed.label} before it "
                    "can be done. Change what it needs first, in the setup."
                )
            kept.append(replace(test, name=name, needs=tuple((n.variable, n.states) for n in needs if n)))
        return tuple(kept)

    def _training(self, training: Training) -> Training:
        shares = dict(training.prevalence)
        if training.target in self.before:
            shares = {diagnosis_named(self.before[training.target], n) or n: p for n, p in shares.items()}
        return replace(
            training,
            target=self.variable(training.target) or training.target,
            add=tuple(filter(None, map(self.variable, training.add))),
            prevalence={new: p for old, p in shares.items() for new in self._states(training.target, [old])},
        )


def still_validated(before: Setup, after: Setup) -> Setup:
    """Updates the validations' fingerprints after a rename, which changes them but no result."""

    def current(record: ValidationRecord | None) -> ValidationRecord | None:
        if record and record.network == before.network_fingerprint:
            record = replace(record, network=after.network_fingerprint)
        if record and record.policy == before.policy_fingerprint:
            record = replace(record, policy=after.policy_fingerprint)
        return record

    if training := after.training:
        training = replace(training, cross_validation=current(training.cross_validation))
    return replace(after, validation=current(before.validation), training=training)
