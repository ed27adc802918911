"""From features to a network, for each structure. Ranges are part of what is learned."""

from dataclasses import dataclass

import numpy as np

from workup.building.features import Feature
from workup.building.learning import learn, posteriors
from workup.building.recipe import Recipe, Structure
from workup.inference.cancelling import report_progress
from workup.model.arrays import Floats, Indices
from workup.model.errors import InvalidSetup, TooLarge
from workup.model.network import Network

_DEFAULT_BINS = {Structure.AUTO: 10, Structure.NAIVE: 4, Structure.TAN: 4}
_MOST_BINS = 20
MOST_IN_A_TREE = 200


@dataclass(frozen=True, eq=False)
class Learned:
    network: Network
    features: list[Feature]
    """In the network's ranges."""
    reason: str = ""
    """Why `auto` chose this."""


class Learner:
    def __init__(self, target: Feature, features: list[Feature], recipe: Recipe) -> None:
        self._target, self._features, self._recipe = target, features, recipe
        self._bins = _DEFAULT_BINS[recipe.structure] if recipe.bins is None else recipe.bins
        if not 2 <= self._bins <= _MOST_BINS:
            raise InvalidSetup(f"The number of bins must be from 2 to {_MOST_BINS}, and is {self._bins}.")
        if recipe.structure == Structure.TAN and len(features) > MOST_IN_A_TREE:
            raise TooLarge(f"A tree takes up to {MOST_IN_A_TREE} findings, and there are {len(features):,}.")

    def fit(self, cases: Indices) -> Learned:
        """Learns the ranges, structure and tables from these cases only."""
        if self._recipe.structure == Structure.AUTO:
            return self._chosen(cases)
        tree = self._recipe.structure == Structure.TAN
        binned = [feature.binned(self._bins, cases) for feature in self._features]
        return Learned(learn(self._target, binned, cases, tree), binned)

    def cross_validated(self, fold_of: Indices) -> Floats:
        """Out-of-fold posteriors, (cases, diagnoses). Ranges, structure and tables are refitted per fold."""
        beliefs, folds = np.zeros((len(fold_of), len(self._target.states))), np.unique(fold_of)
        for done, fold in enumerate(folds, 1):
            report_progress(done / (len(folds) + 1))  # the model itself was the first of the fits
            held_out, learned = np.flatnonzero(fold_of == fold), self.fit(np.flatnonzero(fold_of != fold))
            beliefs[held_out] = posteriors(learned.network, self._target, learned.features, held_out)
        report_progress(1.0)
        return beliefs

    def _chosen(self, cases: Indices) -> Learned:
        from workup.building.choosing import choose_network  # scikit-learn takes a second to import

        truth = self._target.values.astype(np.intp)
        binned = [feature.binned(self._bins, cases, truth) for feature in self._features]
        network, reason = choose_network(self._target, binned, cases, self._recipe.seed)
        return Learned(network, binned, reason)
