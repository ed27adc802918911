"""Naive Bayes and tree-augmented naive Bayes (TAN), learned by pgmpy, and their posteriors for many cases."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from workup.building.features import Feature
from workup.formats.pgmpy_bridge import from_pgmpy
from workup.inference.cancelling import checkpoint
from workup.inference.engine import Inference
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Floats, Indices
from workup.model.network import Network, Variable


def learn(target: Feature, features: Sequence[Feature], cases: Indices, tree: bool) -> Network:
    """Available-case estimates with Laplace smoothing: each CPT uses the `cases` that show its family."""
    import pandas as pd
    from pgmpy.models import DiscreteBayesianNetwork
    from pgmpy.parameter_estimator import DiscreteBayesianEstimator

    columns = (target, *features)
    data = pd.DataFrame({column.name: column.values[cases] for column in columns})
    model = DiscreteBayesianNetwork([(target.name, feature.name) for feature in features])
    if tree and len(features) > 1:
        model.add_edges_from(_tree(data, target.name))
    checkpoint()
    places = {column.name: list(map(float, range(len(column.states)))) for column in columns}
    model.add_cpds(*DiscreteBayesianEstimator(places, prior_type="K2").fit(model, data).parameters_)
    learned = from_pgmpy(model)
    return Network(
        c.variable(learned[c.name].parents, learned[c.name].cpt, _row_counts(learned[c.name], data))
        for c in columns
    )


def _row_counts(variable: Variable, data: Any) -> Floats:
    """The sample size of each row of the CPT: its cases, plus one for each of its entries."""
    family = data[[*variable.parents, variable.name]].dropna().to_numpy().astype(np.intp)
    counts = np.ones(variable.cpt.shape)
    np.add.at(counts, tuple(family.T), 1)
    return np.asarray(counts.sum(axis=-1))


def _tree(data: Any, target: str) -> list[tuple[str, str]]:
    """The arcs of TAN: a Chow-Liu tree under conditional mutual information given the diagnosis.

    pgmpy's own TAN search takes no missing values.
    """
    diagnoses = data[target].to_numpy()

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

    findings = data.drop(columns=target)
    search = TreeSearch(findings, root_node=findings.count().idxmax(), n_jobs=1)
    return list(search.estimate(edge_weights_fn=information_given_the_diagnosis, show_progress=False).edges)


def posteriors(network: Network, target: Feature, features: Sequence[Feature], cases: Indices) -> Floats:
    """Shaped (cases, diagnoses). Missing findings are summed out."""
    values = np.array([feature.values[cases] for feature in features]).T
    solver = Inference(network).over_partial_results([(target.name,)], [feature.name for feature in features])
    return solver.solve(np.nan_to_num(values, nan=NOT_DONE).astype(np.intp))[0].T
