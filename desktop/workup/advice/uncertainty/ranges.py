"""The range of the posterior, and the chance of the same decision, were the true figures known."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from workup.advice.decision import CurrentDecision
from workup.advice.limits import LIMITS
from workup.inference.factors import Scope, expand, sum_to
from workup.model.arrays import Floats
from workup.model.conditions import Condition
from workup.model.errors import TooLarge
from workup.model.influence_diagram import UtilityRule
from workup.model.network import Network
from workup.model.sample_sizes import TAILS
from workup.model.setup import Setup

DRAWS = 4000
THIN = 0.9
"""A decision that would hold less often than this rests on thin data."""


class Span(NamedTuple):
    """The central 95%."""

    low: float
    high: float


@dataclass(frozen=True, eq=False)
class ModelUncertainty:
    """It has figures, or else a `problem` that says why not."""

    posterior: dict[str, dict[str, Span]] = field(default_factory=dict)
    """Of each target."""
    probabilities: dict[Condition, Span] = field(default_factory=dict)
    """Of each condition that the rule weighs."""
    same_decision: float | None = None
    draws: int = 0
    """0 if no figure with a sample size has a bearing on the case."""
    taken_as_exact: tuple[str, ...] = ()
    """The variables that have a bearing, but lack a sample size."""
    problem: str = ""

    @property
    def thin(self) -> bool:
        return self.same_decision is not None and self.same_decision < THIN

    def to_dict(self) -> dict[str, Any]:
        if self.problem:
            return {"posterior": None, "same_decision": None, "problem": self.problem}
        return {
            "posterior": {
                target: {state: span._asdict() for state, span in spans.items()}
                for target, spans in self.posterior.items()
            },
            "same_decision": self.same_decision,
            "thin": self.thin,
            "draws": self.draws,
            "taken_as_exact": list(self.taken_as_exact),
        }


def has_sample_sizes(network: Network) -> bool:
    return any(variable.sample_sizes is not None for variable in network)


def model_uncertainty(
    current: CurrentDecision, seed: int | None = None, draws: int = DRAWS
) -> ModelUncertainty | None:
    """None if the model has no sample sizes. The seed defaults to the case's."""
    if not has_sample_sizes(current.case.setup.network):
        return None
    try:
        return _drawn(current, current.case.seed if seed is None else seed, draws)
    except TooLarge:
        return ModelUncertainty(problem="The network is too wide to work out how uncertain its figures are.")


def _drawn(current: CurrentDecision, seed: int, draws: int) -> ModelUncertainty:
    case, setup = current.case, current.case.setup
    network, losses = setup.network, setup.losses
    outcomes = _outcome_scopes(setup)
    tables = case.inference.over_drawn_tables([*losses.scopes, *outcomes])
    if tables.uncertain and tables.ops * draws > LIMITS.drawn_table_ops:
        raise TooLarge
    beliefs, same = [], 0
    counted: dict[str, list[Floats]] = {name: [] for name in losses.conditional}
    for joints in tables.joints(draws, np.random.default_rng(seed)) if tables.uncertain else ():
        of_loss, further = joints[: len(losses.scopes)], joints[len(losses.scopes) :]
        belief = np.vstack([joint.reshape(-1, joint.shape[-1]) for joint in of_loss])
        expected = _expected_losses(setup, outcomes, further) if outcomes else losses.expected(belief)
        same += int((losses.choose(expected) == current.action).sum())
        beliefs.append({target: losses.marginal(belief, target) for target in losses.targets})
        for name, parts in counted.items():
            parts.append(losses.counted(belief, name))
    marginals = {
        target: np.hstack([one[target] for one in beliefs] or [np.c_[list(given.values())]])
        for target, given in current.posterior.items()
    }
    weighed = marginals | {
        name: np.hstack(parts or [losses.counted(current.belief[:, None], name)])
        for name, parts in counted.items()
    }
    return ModelUncertainty(
        posterior={
            target: dict(zip(network[target].states, map(_span, marginal), strict=True))
            for target, marginal in marginals.items()
        },
        probabilities={
            condition: _span(condition.probability(network, weighed[condition.variable]))
            for condition in setup.weighed
            if condition.variable in marginals
        },
        same_decision=same / draws if beliefs else 1.0,
        draws=draws if beliefs else 0,
        taken_as_exact=tuple(name for name in tables.exact if not network[name].auxiliary),
    )


def _span(values: Floats) -> Span:
    return Span(*np.quantile(values, TAILS).clip(0, 1).tolist())


def _outcome_scopes(setup: Setup) -> list[Scope]:
    """The action with each utility's parents. `Setup.losses` has summed out what the action influences."""
    if not isinstance(rule := setup.rule, UtilityRule) or not setup.network.children[rule.node]:
        return []
    return [tuple(dict.fromkeys((rule.node, *utility.parents))) for utility in setup.network.utilities]


def _expected_losses(setup: Setup, scopes: list[Scope], joints: list[Floats]) -> Floats:
    """The action has a flat table, so a joint holds each action's posterior divided by their number."""
    total = np.zeros((len(setup.losses.actions), joints[0].shape[-1]))
    for utility, scope, joint in zip(setup.network.utilities, scopes, joints, strict=True):
        table = expand(utility.table, utility.parents, scope)[..., np.newaxis]
        total -= len(total) * sum_to(joint * table, scope, scope[:1])
    return total
