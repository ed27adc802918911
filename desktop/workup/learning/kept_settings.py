"""Carries what a user set in a setup over to the model that was learned again, and names what is lost."""

import re
from dataclasses import replace

from workup.casework.network_changes import with_labels_of
from workup.learning.recipe import OnDefaultCosts
from workup.model.conditions import Condition
from workup.model.errors import InvalidSetup
from workup.model.labels import first_few, remark_on
from workup.model.must_not_miss import carried_over
from workup.model.network import Variable
from workup.model.ranges import Range, just_above
from workup.model.roles import Test
from workup.model.rules import FaultsRule, LossRule, Rule, ThresholdRule
from workup.model.setup import Setup
from workup.tables.table import number_in

_WORD = re.compile(r"(?!to\b)\b[^\W\d_]{2}")


def carried(old: Setup, learned: Setup) -> tuple[Setup, list[str]]:
    """`old` on the network of `learned`, and a sentence on each thing that had to change."""
    carrier = _Carrier(old, learned)
    return carrier.setup(), carrier.remarks


class _Carrier:
    def __init__(self, old: Setup, learned: Setup) -> None:
        self._old, self._learned = old, learned
        self._before, self._after = old.network, with_labels_of(old.network, learned.network)
        self.remarks: list[str] = []

    def setup(self) -> Setup:
        old, learned = self._old, self._learned
        self._compare_variables()
        kept = [self._test(test) for test in old.tests if test.name in self._after]
        added = [test for test in learned.tests if test.name not in self._before]
        new = remark_on(
            "New tests, which cost 1 until that is set: {}.", (self._after[t.name].label for t in added)
        )
        self.remarks += map(OnDefaultCosts, new)
        differential = (self._condition(one, "The differential") for one in old.differential)
        if old.validation:
            self.remarks.append(
                f"The validation on {old.validation.table} was of the earlier model: repeat it."
            )
        old_table = old.training and old.training.table
        return replace(
            old,
            network=self._after,
            network_source="",
            rule=self._rule(old.rule),
            original_rule=old.original_rule and self._rule(old.original_rule),
            tests=(*kept, *added),
            differential=tuple(filter(None, differential)),
            must_not_miss=carried_over(
                old.must_not_miss, lambda one: self._condition(one, "What must not be missed")
            ),
            sources=tuple(dict.fromkeys([*learned.sources, *(s for s in old.sources if s != old_table)])),
            training=learned.training,
            validation=None,
        )

    def _remark(self, sentence: str, variables: list[Variable]) -> None:
        self.remarks += remark_on(sentence, (variable.label for variable in variables))

    def _compare_variables(self) -> None:
        gone = [one for one in self._before.visible if one.name not in self._after]
        self._remark("No longer in the model, as the table gives nothing to learn them from: {}.", gone)
        unscored = [v for v in self._before if v.name in self._after and not self._after[v.name].checklist]
        self._remark("The checklist no longer fits the results of: {}.", [v for v in unscored if v.checklist])
        recut, renamed = [], []
        for new in (one for one in self._after.visible if one.name in self._before):
            old = self._before[new.name]
            if _recut(old, new):
                recut.append(new)
                renamed += [new] * any(_WORD.search(s) for s in set(old.state_labels) - set(new.state_labels))
                continue
            for sentence, one, other in (("No case has", old, new), ("The table adds", new, old)):
                if only := [f"“{one.label_of(state)}”" for state in one.states if state not in other.states]:
                    self.remarks.append(f"{sentence} {first_few(only)} in {new.label}.")
        self._remark("Cut into other ranges than before: {}.", recut)
        self._remark("The labels that were given to the old ranges no longer apply in: {}.", renamed)

    def _test(self, test: Test) -> Test:
        owner = f"What {self._before[test.name].label} needs first"
        needs = (self._condition(Condition(*need), owner) for need in test.needs)
        return replace(test, needs=tuple((need.variable, need.states) for need in needs if need))

    def _condition(self, condition: Condition, owner: str) -> Condition | None:
        """The condition in the new network: by state name or, if the ranges changed, by overlap."""
        old = self._before[condition.variable]
        was = f"{old.label}: {' or '.join(map(old.label_of, condition.states))}"
        gone = old.name not in self._after
        if gone or not (states := _same_states(old, new := self._after[old.name], condition.states)):
            self.remarks.append(f"{owner} no longer includes “{was}”, which the model does not have now.")
            return None
        if set(states) != set(condition.states):
            self.remarks.append(
                f"{owner} was “{was}”, and is now “{' or '.join(map(new.label_of, states))}”."
            )
        return Condition(old.name, states)

    def _rule(self, rule: Rule) -> Rule:
        if isinstance(rule, ThresholdRule):
            condition, was = self._weighed(rule.condition), self._before[rule.condition.variable]
            target = self._after[was.name]
            self.remarks += remark_on(
                "The rule still decides on its one condition, and says nothing of {}. To name the most "
                "probable diagnosis instead, change the rule.",
                (target.label_of(s) for s in target.states if s not in (*was.states, *condition.states)),
            )
            return replace(rule, condition=condition)
        if isinstance(rule, FaultsRule):
            return replace(rule, faults=tuple(map(self._weighed, rule.faults)))
        return self._losses(rule) if isinstance(rule, LossRule) else rule

    def _weighed(self, condition: Condition) -> Condition:
        now = self._condition(condition, "The condition to decide on")
        if now is None or now.mask(self._after).all():
            old = self._before[condition.variable]
            raise InvalidSetup(
                f"The decision is about “{' or '.join(map(old.label_of, condition.states))}” in {old.label}, "
                f"and {'no' if now is None else 'every'} case in the table has that. If the table's values "
                "stand for it, say which (--present)."
            )
        return now

    def _losses(self, rule: LossRule) -> LossRule:
        target = self._after[rule.target]
        added = [state for state in target.states if state not in self._before[rule.target].states]
        wrong = {loss for said, row in rule.loss.items() for state, loss in row.items() if state != said}
        names_it = set(rule.loss) == set(self._before[rule.target].states) and len(wrong) == 1
        if added and names_it and not any(row[said] for said, row in rule.loss.items()):
            (loss,) = wrong
            self.remarks.append(f"A mistake about {first_few(added)} has a loss of {loss:g}, like any other.")
            states = target.states
            return replace(rule, loss={said: {s: loss * (s != said) for s in states} for said in states})
        if added:
            raise InvalidSetup(
                f"The setup's losses say nothing of {first_few(added)}, which the table has in "
                f"“{target.name}”. Leave those rows out, or build a new model and set its losses."
            )
        return replace(rule, loss={act: {s: row[s] for s in target.states} for act, row in rule.loss.items()})


def _recut(old: Variable, new: Variable) -> bool:
    return any((*old.ranges, *new.ranges)) and not set(new.states) <= set(old.states)


def _spans(variable: Variable) -> list[Range | None]:
    """Each state's range. A state that is a plain number stands for just that value."""
    if any(variable.ranges):
        return list(variable.ranges)
    return [None if n is None else Range(n, just_above(n)) for n in map(number_in, variable.states)]


def _same_states(old: Variable, new: Variable, states: tuple[str, ...]) -> tuple[str, ...]:
    if not _recut(old, new):
        return tuple(state for state in states if state in new.states)
    spans = [span for state in states if (span := _spans(old)[old.index_of(state)])]
    return tuple(
        state
        for state, now in zip(new.states, _spans(new), strict=True)
        if now and any(now.low < span.high and span.low < now.high for span in spans)
    )
