"""The diagnoses that a rule tells apart, and the decisions that are right for each."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workup.evaluation.weighting import diagnosis_groups
from workup.model.arrays import Flags, Floats
from workup.model.errors import InvalidSetup
from workup.model.labels import first_few
from workup.model.losses import TIE
from workup.model.network import Variable
from workup.model.setup import Setup
from workup.tables.polarity import condition_among


@dataclass(frozen=True, eq=False)
class Diagnoses:
    target: Variable
    groups: tuple[tuple[str, ...], ...]
    """The target's states that make up each. A threshold rule sums several."""
    present: int | None
    """The index of the condition, where there are two."""
    losses: Floats
    """A row for each action, a column for each diagnosis."""
    right: Flags
    """Shaped like `losses`: whether no other action is better once the diagnosis is known."""

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(" or ".join(map(self.target.label_of, group)) for group in self.groups)

    def index_of(self, state: str) -> int:
        return next(index for index, group in enumerate(self.groups) if state in group)

    def probabilities(self, posterior: Mapping[str, float]) -> tuple[float, ...]:
        """A model that was refitted without any case of a diagnosis gives it 0."""
        return tuple(min(1.0, sum(posterior.get(state, 0.0) for state in group)) for group in self.groups)


def diagnoses_of(setup: Setup) -> Diagnoses:
    if (name := setup.losses.sole_target) is None:
        labels = [setup.network[target].label for target in setup.losses.targets]
        raise InvalidSetup(
            "Validation compares each decision with one recorded diagnosis, and this setup's decision "
            + (f"rests on {first_few(labels)}. " if labels else "rests on no diagnosis. ")
            + "Validate a setup whose rule has a single target."
        )
    target = setup.network[name]
    groups, present = diagnosis_groups(setup, target), None
    if len(setup.weighed) == 1:
        present = groups.index(setup.weighed[0].states)
    elif len(groups) == 2:
        # `most-probable` names no condition. Where the names do not tell either, both are scored.
        present = condition_among(target.states, target.name)
    losses = setup.losses.matrix[:, [target.index_of(group[0]) for group in groups]]
    right = np.asarray(losses <= losses.min(axis=0) + TIE * setup.losses.span)
    return Diagnoses(target, tuple(groups), present, losses, right)
