"""An update keeps what `auto` has learned, and learns what it lacks."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import workup
from workup.evaluation.cohort import Cohort
from workup.evaluation.new_cases import new_cases, usable
from workup.inference.engine import Inference
from workup.learning.from_table import build
from workup.learning.recipe import Recipe, TableKind
from workup.tables.frames import frame_table

NOISE = 0.004
"""About three standard errors of a difference in log loss, on the fresh cases."""


def patients(population, count, seed):
    rng = np.random.default_rng(seed)
    dx = rng.integers(3 if population == "three diagnoses" else 2, size=count)
    shared, own = rng.normal(size=(count, 1)), rng.normal(size=(count, 6))
    if population == "independent":
        values = (own + 0.8 * dx[:, None] > 0.4).astype(int)
    elif population in ("contrast", "reversed"):
        values, sign = shared + own, 1 if population == "contrast" else -1
        dx = (rng.random(count) < expit(sign * (values[:, 0] - values[:, 1]))).astype(int)
    else:
        values = shared + dx[:, None] + 0.4 * own
    return pd.DataFrame(values.round(2)).add_prefix("m").assign(dx=np.array(["well", "ill", "worse"])[dx])


@cache
def model(population, count):
    recipe = Recipe(TableKind.CASES, target="dx", folds=0)
    return workup.Case(build(frame_table(patients(population, count, 1)), recipe).setup)


@cache
def fresh_table(population):
    return frame_table(patients(population, 4000, 3))


def log_loss(case, population, fresh=None):
    fresh = fresh or usable(new_cases(Cohort(case.setup, fresh_table(population))))
    engine = Inference(case.setup.network).over_partial_results([("dx",)], fresh.names[:-1])
    beliefs = engine.solve(fresh.results[:, :-1])[0]
    return np.average(-np.log(beliefs[fresh.results[:, -1], range(len(fresh.times))]), weights=fresh.times)


def gain(case, table, population):
    fresh = usable(new_cases(Cohort(case.setup, fresh_table(population))))  # an update keeps the variables
    return log_loss(case, population, fresh) - log_loss(workup.update(case, table).case, population, fresh)


@pytest.mark.parametrize("population", ["related", "contrast", "three diagnoses", "independent"])
@pytest.mark.parametrize("count", [20, 2000])
def test_more_of_the_same_cases_do_no_harm(population, count):
    case = model(population, 800)
    assert bool(case.setup.network.latent) == (population != "independent")
    assert gain(case, patients(population, count, 2), population) > -NOISE


@pytest.mark.parametrize("left_out", [["dx"], ["m2", "m3", "m4", "m5"]])
def test_nor_do_cases_without_a_diagnosis_or_without_most_tests(left_out):
    table = patients("contrast", 1000, 2).drop(columns=left_out)
    assert gain(model("contrast", 800), table, "contrast") > -NOISE


def test_naive_bayes_from_a_few_cases_does_not_grow_surer_of_related_findings():
    case = model("related", 25)
    assert not case.setup.network.latent
    assert gain(case, patients("related", 25, 2), "related") > 0


@pytest.mark.parametrize("count", [25, 40])
def test_a_weak_model_becomes_nearly_as_good_as_a_strong_one(count):
    weak = model("contrast", count)
    updated = workup.update(weak, patients("contrast", 800, 2)).case
    strong = log_loss(model("contrast", 800), "contrast")
    assert log_loss(updated, "contrast") < strong + 0.03 < log_loss(weak, "contrast")


def test_another_population_is_learned_in_proportion_to_its_cases():
    case = model("contrast", 800)
    few, many = (gain(case, patients("reversed", count, 2), "reversed") for count in (80, 2000))
    assert 0 < 2 * few < many > 0.4


def test_where_naive_bayes_holds_its_tables_stay_counts():
    case, table = model("independent", 800), patients("independent", 2000, 2)
    counted = workup.Case(replace(case.setup, training=replace(case.setup.training, structure="naive")))
    ours, theirs = (workup.update(one, table).setup.network["m0"].cpt for one in (case, counted))
    np.testing.assert_allclose(ours, theirs)


def test_a_mixture_gains_its_cases_and_keeps_the_tables_that_are_left():
    case, table = model("related", 800), patients("related", 100, 2)
    old = case.setup.network
    new = workup.update(case, table.drop(columns="m1"), leave=["m0"]).setup.network
    for name, cases in {"m0": 0, "m1": 0, "m2": 100, "patient_type": 100, "dx": 100}.items():
        assert (new[name].sample_sizes - old[name].sample_sizes).sum() == pytest.approx(cases)
        assert np.array_equal(new[name].cpt, old[name].cpt) == (not cases)
