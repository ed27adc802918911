"""Naive Bayes and tree-augmented networks, learned by pgmpy, and what they say of many cases at once."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workup.building.features import Feature
from workup.formats.pgmpy_bridge import from_pgmpy
from workup.inference.cancelling import checkpoint
from workup.model.arrays import Floats, Indices
from workup.model.network import Network

_CHUNK = 256


def learn(target: Feature, features: Sequence[Feature], cases: Indices, tree: bool) -> Network:
    """Each table is counted from the `cases` in which its variables are known, plus one in every cell."""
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
        replace(
            learned[column.name],
            states=column.states,
            label=column.label,
            short_label="",
            state_labels=column.state_labels,
            ranges=column.ranges,
        )
        for column in columns
    )


def _tree(data: Any, target: str) -> list[tuple[str, str]]:
    """pgmpy's own TAN search takes no missing values. Chow-Liu with these weights finds the same tree."""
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
    """One row for each case. Missing findings are summed out, from the leaves of the tree upwards."""
    values = {feature.name: feature.values for feature in features}
    parts = []
    for start in range(0, len(cases), _CHUNK):
        checkpoint()
        chunk = cases[start : start + _CHUNK]
        logs = np.tile(network[target.name].log_table, (len(chunk), 1))
        below: dict[str, Floats] = {}
        for name in reversed(network.parents_first[1:]):
            variable, seen = network[name], values[name][chunk, None, None]
            weights = (np.isnan(seen) | (seen == np.arange(len(variable.states)))) * below.pop(name, 1.0)
            parent = next((one for one in variable.parents if one != target.name), None)
            table = np.moveaxis(variable.table, variable.parents.index(target.name), 0)
            message = (weights[:, :, None, :] * (table if parent else table[:, None, :])).sum(axis=-1)
            if parent:
                message = message * below.get(parent, 1.0)
            scale = message.max(axis=-1, keepdims=True)
            logs += np.log(scale[..., 0])
            if parent:
                below[parent] = message / scale
        shifted = np.exp(logs - logs.max(axis=1, keepdims=True))
        parts.append(shifted / shifted.sum(axis=1, keepdims=True))
    return np.vstack(parts)
