"""The decision now. It needs no futures, so it is always exact and comes first."""

from dataclasses import dataclass

import numpy as np

from workup.cases.case import Case
from workup.inference.posterior import Posterior
from workup.model.arrays import Floats
from workup.model.conditions import Condition
from workup.model.influence import UtilityRule, require_decisions
from workup.model.rules import ThresholdRule


@dataclass(frozen=True, eq=False)
class Verdict:
    case: Case
    belief: Floats
    expected_losses: Floats
    action: int
    posterior: dict[str, dict[str, float]]
    """Of each target."""
    probabilities: dict[Condition, float]
    """Of each condition that the setup shows, in the setup's order."""
    focus: Condition
    """The condition that previews and plots follow: the rule's own, or the most probable one."""

    @property
    def decision(self) -> str:
        return self.case.setup.losses.actions[self.action]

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


def decide(case: Case) -> Verdict:
    setup = case.setup
    network, losses = setup.network, setup.losses
    shown = list(dict.fromkeys([*losses.targets, *(condition.variable for condition in setup.conditions)]))
    require_decisions(
        network, case.findings, [*shown, *case.remaining, *(n for scope in losses.scopes for n in scope)]
    )
    queries = [*losses.scopes, *((name,) for name in shown)]
    joints = [joint / joint.sum() for joint in Posterior(network, case.findings, queries).joints()]
    belief = np.concatenate([joint.reshape(-1) for joint in joints[: len(losses.scopes)]])
    marginals = dict(zip(shown, joints[len(losses.scopes) :], strict=True))
    expected = losses.expected(belief)
    probabilities = {c: float(c.probability(network, marginals[c.variable])) for c in setup.conditions}
    weighed = setup.weighed
    highest = max(probabilities[condition] for condition in weighed)
    return Verdict(
        case=case,
        belief=belief,
        expected_losses=expected,
        action=int(losses.choose(expected)),
        posterior={
            t: dict(zip(network[t].states, marginals[t].tolist(), strict=True)) for t in losses.targets
        },
        probabilities=probabilities,
        focus=next(condition for condition in weighed if probabilities[condition] >= highest - 1e-9),
    )
