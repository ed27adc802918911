"""From features to a network: naive Bayes, tree-augmented naive Bayes (TAN), or what `auto` chooses."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workup.inference.cancelling import checked, checkpoint, report_progress
from workup.inference.engine import Inference
from workup.inference.partial_results import NOT_DONE
from workup.learning.features import Feature
from workup.learning.recipe import Recipe, Structure
from workup.model.arrays import Floats, Indices
from workup.model.errors import InvalidSetup, TooLarge
from workup.model.network import Network, Variable
from workup.tables.patients import effective_cases

_DEFAULT_BINS = {Structure.AUTO: 10, Structure.NAIVE: 4, Structure.TAN: 4}
_MOST_BINS = 20
MOST_IN_A_TREE = 200


def learn(
    target: Feature, features: Sequence[Feature], cases: Indices, patients: Indices, tree: bool
) -> Network:
    """Available-case estimates with Laplace smoothing: each CPT uses the `cases` that show its family.

    `patients` numbers the patient of each of those cases.
    """
    data = {column.name: column.values[cases] for column in (target, *features)}
    sizes = {column.name: len(column.states) for column in (target, *features)}
    parents: dict[str, tuple[str, ...]] = {feature.name: (target.name,) for feature in features}
    for parent, child in _tree(data, target.name) if tree and len(features) > 1 else ():
        parents[child] = tuple(sorted((target.name, parent)))

    def variable(column: Feature) -> Variable:
        family = (*parents.get(column.name, ()), column.name)
        values, shape = np.array([data[name] for name in family]), tuple(sizes[name] for name in family)
        known, rows, states = ~np.isnan(values).any(axis=0), shape[:-1], shape[-1]
        entries = np.ravel_multi_index(tuple(values[:, known].astype(np.intp)), shape)
        counts = np.bincount(entries, minlength=math.prod(shape)).reshape(shape) + 1
        # A row's sample size is its effective number of cases, and the one that each entry was given.
        evidence = effective_cases(patients[known], entries // states, math.prod(rows)).reshape(rows)
        return column.variable(family[:-1], counts / counts.sum(axis=-1, keepdims=True), evidence + states)

    return Network(map(variable, checked((target, *features))))


def _tree(data: Mapping[str, Floats], target: str) -> list[tuple[str, str]]:
    """The arcs of TAN: a Chow-Liu tree under conditional mutual information given the diagnosis.

    pgmpy's own TAN search takes no missing values.
    """
    import pandas as pd

    diagnoses = data[target]

    def information_given_the_diagnosis(first: Any, second: Any) -> float:
        checkpoint()
        triples = np.array([diagnoses, first.to_numpy(), second.to_numpy()])
        known = triples[:, ~np.isnan(triples).any(axis=0)].astype(int)
        counts = np.zeros(known.max(axis=1, initial=0) + 1)
        np.add.at(counts, tuple(known), 1)
        apart = counts.sum(1, keepdims=True) * counts.sum(2, keepdims=True)
        seen = counts > 0
        ratios = (counts * counts.sum((1, 2), keepdims=True))[seen] / apart[seen]
        # Over all cases, so that a pair seldom known together weighs little. A weight of 0 would be no edge.
        return float(counts[seen] @ np.log(ratios)) / len(diagnoses) + 1e-9

    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # about its other estimators
        from pgmpy.estimators import TreeSearch

    findings = pd.DataFrame(data).drop(columns=target)
    search = TreeSearch(findings, root_node=findings.count().idxmax(), n_jobs=1)
    return list(search.estimate(edge_weights_fn=information_given_the_diagnosis, show_progress=False).edges)


def posteriors(network: Network, target: Feature, features: Sequence[Feature], cases: Indices) -> Floats:
    """Shaped (cases, diagnoses). Missing findings are summed out."""
    values = np.array([feature.values[cases] for feature in features]).T
    solver = Inference(network).over_partial_results([(target.name,)], [feature.name for feature in features])
    return solver.solve(np.nan_to_num(values, nan=NOT_DONE).astype(np.intp))[0].T


@dataclass(frozen=True, eq=False)
class Learned:
    network: Network
    features: list[Feature]
    """In the network's ranges."""
    reason: str = ""
    """Why `auto` chose this."""


class Learner:
    def __init__(
        self, target: Feature, features: list[Feature], recipe: Recipe, patients: Indices | None = None
    ) -> None:
        """`patients` numbers each case's patient. By default each case is another."""
        self._target, self._features, self._recipe = target, features, recipe
        self._patients = np.arange(len(target.values)) if patients is None else patients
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
        binned = [feature.binned(self._bins, cases) for feature in checked(self._features)]
        return Learned(learn(self._target, binned, cases, self._patients[cases], tree), binned)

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
        from workup.learning.auto_structure import choose_network  # scikit-learn takes a second to import

        truth = self._target.values.astype(np.intp)
        binned = [feature.binned(self._bins, cases, truth) for feature in checked(self._features)]
        network, reason = choose_network(self._target, binned, cases, self._patients, self._recipe.seed)
        return Learned(network, binned, reason)
