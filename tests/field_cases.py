"""Cases that follow a model, recorded in the ways that mislead a plain count."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import cache

import numpy as np
import pandas as pd

import workup
from workup.evaluation.cohort import Cohort
from workup.evaluation.conflicts.check import check_figures
from workup.evaluation.new_cases import new_cases
from workup.evaluation.seen_rows import Recognition
from workup.evaluation.validation.over_time import over_time
from workup.inference.partial_results import NOT_DONE
from workup.model.network import Network, Variable
from workup.tables.frames import frame_table

RESULTS, DIAGNOSES = ("positive", "negative"), ("present", "absent")


def small_model(size=240.0, **keys):
    """With `size`, the sensitivity of A is 85% (80% to 89%). With None, every figure is exact."""
    accuracies = {"A": (0.85, 0.6), "B": (0.9, 0.95), "C": (0.6, 0.8)}
    tests = [
        Variable(name, RESULTS, ("D",), np.array([[se, 1 - se], [1 - sp, sp]]), sample_sizes=size)
        for name, (se, sp) in accuracies.items()
    ]
    network = Network([Variable("D", DIAGNOSES, (), np.array([0.3, 0.7]), sample_sizes=size), *tests])
    decision = {"rule": "most-probable", "target": "D"}
    return workup.new_case(network, decision=decision, tests={name: {} for name in accuracies}, **keys)


def drawn(network, count, rng):
    """Draws each row that has a sample size from its Dirichlet, and then the cases' states by name."""
    states = {}
    for variable in map(network.__getitem__, network.parents_first):
        table = variable.cpt
        if variable.sample_sizes is not None:
            sizes = variable.sample_sizes[..., None]
            gammas = rng.gamma(np.where(np.isfinite(sizes), sizes, 1) * table) + 1e-300 * table
            table = np.where(np.isfinite(sizes), gammas / gammas.sum(axis=-1, keepdims=True), table)
        rows = table[tuple(states[parent] for parent in variable.parents)]
        passed = rng.random((count, 1)) > rows.cumsum(axis=-1)[..., :-1]
        states[variable.name] = passed.sum(axis=1)
    return {variable.name: states[variable.name] for variable in network.visible}


def as_frame(network, states):
    return pd.DataFrame({name: np.array([*network[name].states, ""])[row] for name, row in states.items()})


def complete(states, rng):
    return states


def follow_up_of_positives(states, rng):
    """The later tests are done, and the diagnosis is mostly confirmed, only after a positive A."""
    positive = states["A"] == 0
    confirmed = rng.random(len(positive)) < np.where(positive, 0.9, 0.15)
    shown = {"B": positive, "C": positive, "D": confirmed}
    return {name: np.where(shown.get(name, True), row, NOT_DONE) for name, row in states.items()}


def outcomes_of_the_ill(states, rng):
    confirmed = rng.random(len(states["D"])) < np.where(states["D"] == 0, 0.9, 0.3)
    return states | {"D": np.where(confirmed, states["D"], NOT_DONE)}


def return_of_the_ill(states, rng):
    """As `follow_up_of_positives`, but after a negative A it is mostly the ill who come back."""
    chance = np.where(states["A"] == 0, 0.9, np.where(states["D"] == 0, 0.6, 0.1))
    confirmed = rng.random(len(chance)) < chance
    return follow_up_of_positives(states, rng) | {"D": np.where(confirmed, states["D"], NOT_DONE)}


def updates_with(case, recorded: Callable, sensitivity, runs):
    """Each with 2,000 cases in which A has this sensitivity."""
    truth, rng = with_sensitivity(case, sensitivity), np.random.default_rng(0)
    return [workup.update(case, as_frame(truth, recorded(drawn(truth, 2000, rng), rng))) for _ in range(runs)]


def second_test_after_a_positive(states, rng):
    return states | {"B": np.where(states["A"] == 0, states["B"], NOT_DONE)}


def half_missing(states, rng):
    return {name: np.where(rng.random(len(row)) < 0.5, row, NOT_DONE) for name, row in states.items()}


@cache
def model_of_types():
    """A and B nearly always agree, through a hidden type."""
    types = np.array([[0.7, 0.3], [0.2, 0.8]])
    hidden = Variable("type", ("1", "2"), ("D",), types, auxiliary=True, sample_sizes=300.0)
    table = np.array([[0.95, 0.05], [0.05, 0.95]])
    tests = [Variable(name, RESULTS, ("type",), table, sample_sizes=300.0) for name in "AB"]
    network = Network([small_model().setup.network["D"], hidden, *tests])
    return workup.new_case(
        network, decision={"rule": "most-probable", "target": "D"}, tests={"A": {}, "B": {}}
    )


@cache
def many_diagnoses(diagnoses=49, findings=218):
    rng, names = np.random.default_rng(0), tuple(f"d{i}" for i in range(diagnoses))
    tests = [
        Variable(f"f{i}", ("yes", "no"), ("D",), rng.dirichlet([1, 3], diagnoses), sample_sizes=100.0)
        for i in range(findings)
    ]
    network = Network([Variable("D", names, (), np.ones(diagnoses) / diagnoses), *tests])
    decision = {"rule": "most-probable", "target": "D"}
    return workup.new_case(network, decision=decision, tests={test.name: {} for test in tests})


def share_with_a_conflict(case, count, runs, recorded: Callable = complete, copies=1, truth=None):
    """Of `runs` tables of `count` patients with `copies` equal rows each, from `truth` or the model."""
    setup, rng, found = case.setup, np.random.default_rng(0), 0
    # The table is read once, since reading would take most of the time.
    read = new_cases(Cohort(setup, frame_table(as_frame(setup.network, drawn(setup.network, 50, rng)))))
    patients = np.arange(count).repeat(copies)
    for _ in range(runs):
        states = recorded(drawn(truth or setup.network, count, rng), rng)
        rows = np.array([states[name] for name in read.names]).T[patients]
        results, each, times = np.unique(rows, axis=0, return_inverse=True, return_counts=True)
        cases = replace(
            read, results=results, times=1.0 * times, each=each.ravel(), patients=patients, numbers=patients
        )
        found += bool(check_figures(setup, cases, Recognition()).conflicts)
    return found / runs


def with_sensitivity(case, sensitivity):
    """The model's network, with that of A changed and every figure exact."""
    network = case.setup.network
    table = np.array([[sensitivity, 1 - sensitivity], network["A"].cpt[1]])
    return network.with_only(
        replace(v, cpt=table if v.name == "A" else v.cpt, sample_sizes=None) for v in network
    )


def share_with_a_drift(count, runs, shape=(1, 3), odds=(1, 1), copies=1):
    """Forecasts follow a Beta of this `shape`. Their odds are wrong by `odds` in each half of a year."""
    rng, found, patients = np.random.default_rng(0), 0, np.arange(count).repeat(copies)
    for _ in range(runs):
        days, expected = rng.integers(0, 365, count), rng.beta(*shape, count)
        factor = np.where(days < 181, *odds)
        came_true = rng.random(count) < factor * expected / (1 - expected + factor * expected)
        dates = [date(2025, 1, 1) + timedelta(day) for day in days[patients].tolist()]
        found += bool(over_time(dates, expected[patients], came_true[patients], patients).drift)
    return found / runs
