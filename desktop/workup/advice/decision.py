"""The Bayes decision now. It needs no futures, so it is always exact and comes first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workup.casework.case import Case
from workup.model.arrays import Floats
from workup.model.conditions import Condition, probabilities_of
from workup.model.influence_diagram import UtilityRule, require_decisions
from workup.model.must_not_miss import MustNotMiss
from workup.model.rules import MostProbableRule, ThresholdRule
from workup.model.setup import Setup


@dataclass(frozen=True, eq=False)
class CurrentDecision:
    case: Case
    belief: Floats
    expected_losses: Floats
    action: int
    posterior: dict[str, dict[str, float]]
    """Of each target."""
    probabilities: dict[Condition, float]
    """Of each condition that the setup shows, in the setup's order."""
    query_condition: Condition
    """The condition that previews and plots follow: the rule's, the action's, or the most probable one."""
    must_not_miss: dict[MustNotMiss, float]
    """The probability of each, whether or not it is above its level."""
    differential: dict[str, float]
    """The posterior of `Setup.diagnosis`, in the order of its states. Empty if there is none."""

    @property
    def decision(self) -> str:
        return self.case.setup.losses.actions[self.action]

    @cached_property
    def diagnoses(self) -> dict[Condition, float]:
        """The likeliest first: the conditions that the rule weighs, or the diagnoses above its classes."""
        setup = self.case.setup
        pairs = [(one, self.probabilities[one]) for one in setup.weighed]
        if setup.diagnosis and setup.classes:
            pairs = [(Condition(setup.diagnosis, (state,)), p) for state, p in self.differential.items()]
        return dict(sorted(pairs, key=lambda pair: -float(f"{pair[1]:.11e}")))  # rounding breaks no tie

    @property
    def expected_utilities(self) -> dict[str, float]:
        """Of each action; empty unless the rule is `utility`."""
        setup = self.case.setup
        if not isinstance(setup.rule, UtilityRule):
            return {}
        return dict(zip(setup.losses.actions, (0.0 - self.expected_losses).tolist(), strict=True))

    @property
    def undecided(self) -> bool:
        """Whether the probability lies between two thresholds."""
        rule = self.case.setup.rule
        return isinstance(rule, ThresholdRule) and rule.is_undecided(self.decision)

    @property
    def tied(self) -> bool:
        """Whether several states of the target are the most probable."""
        rule, losses = self.case.setup.rule, self.case.setup.losses
        return isinstance(rule, MostProbableRule) and int(losses.tied(self.expected_losses).sum()) > 1

    @property
    def expected_loss(self) -> float:
        return float(self.expected_losses[self.action])


def decide(case: Case) -> CurrentDecision:
    scopes, shown = case.setup.losses.scopes, shown_variables(case.setup)
    require_earlier_decisions(case)
    queries = [*scopes, *((name,) for name in shown)]
    joints = [(joint / joint.sum()).reshape(-1, 1) for joint in case.inference.joints(queries)]
    marginals = dict(zip(shown, joints[len(scopes) :], strict=True))
    return decisions([case], np.vstack(joints[: len(scopes)]), marginals)[0]


def require_earlier_decisions(case: Case) -> None:
    """Raises `MissingDecision` if the advice depends on a decision that is not entered."""
    setup = case.setup
    in_losses = (name for scope in setup.losses.scopes for name in scope)
    require_decisions(setup.network, case.findings, [*shown_variables(setup), *case.remaining, *in_losses])


def shown_variables(setup: Setup) -> list[str]:
    """Those whose posterior a decision needs from the network."""
    conditions = [*setup.conditions, *(one.condition for one in setup.must_not_miss)]
    named = dict.fromkeys([*setup.losses.targets, *(one.variable for one in conditions), setup.diagnosis])
    return [name for name in named if name and name not in _foregone(setup)]


def _foregone(setup: Setup) -> list[str]:
    """The variable that needs no inference, if the loss has no target.

    The conditions that the rule weighs are then its own actions.
    """
    return [] if setup.losses.targets else [setup.weighed[0].variable]


def decisions(cases: Sequence[Case], beliefs: Floats, shown: Mapping[str, Floats]) -> list[CurrentDecision]:
    """The decisions of several cases of one setup. `beliefs` and `shown` have a column for each case."""
    setup = cases[0].setup
    network, losses = setup.network, setup.losses
    marginals = {**shown, **{name: losses.marginal(beliefs, name) for name in _foregone(setup)}}
    counted = marginals | {name: losses.counted(beliefs, name) for name in losses.conditional}

    def by_case(conditions: Sequence[Condition], among: Mapping[str, Floats] = marginals) -> Floats:
        rows = probabilities_of(conditions, network, among)
        return np.reshape(rows, (len(conditions), len(cases))).T

    def posterior(name: str, column: int) -> dict[str, float]:
        return dict(zip(network[name].states, marginals[name][:, column].tolist(), strict=True))

    expected, probabilities = losses.expected(beliefs), by_case(setup.conditions, counted)
    weighed = probabilities[:, : len(setup.weighed)]
    leading = (weighed >= weighed.max(axis=1, keepdims=True) - 1e-9).argmax(axis=1).tolist()
    actions, watched = losses.choose(expected).tolist(), by_case([m.condition for m in setup.must_not_miss])
    if setup.decides_on_classes:
        # Under a loss, the action to take need not be the one that most of the probability calls for.
        places = {one.states[0]: place for place, one in enumerate(setup.weighed)}
        leading = [places.get(losses.actions[a], first) for a, first in zip(actions, leading, strict=True)]
    return [
        CurrentDecision(
            case=case,
            belief=beliefs[:, i],
            expected_losses=expected[:, i],
            action=actions[i],
            posterior={target: posterior(target, i) for target in losses.targets},
            probabilities=dict(zip(setup.conditions, probabilities[i].tolist(), strict=True)),
            query_condition=setup.weighed[leading[i]],
            must_not_miss=dict(zip(setup.must_not_miss, watched[i].tolist(), strict=True)),
            differential=posterior(setup.diagnosis, i) if setup.diagnosis else {},
        )
        for i, case in enumerate(cases)
    ]
