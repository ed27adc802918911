import pickle
import subprocess
import sys
from datetime import date
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import workup
from workup import WorkupClassifier
from workup.entry.column_reader import ColumnReader
from workup.evaluation.cohort import Cohort
from workup.tables.frames import frame_table


def naive(**options):
    return WorkupClassifier(structure="naive", **options)


def patients(count=120, seed=0):
    """A column of each type, each with gaps, and three diagnoses."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=count)

    def noisy(states):
        return np.array(states, dtype=object)[np.where(rng.random(count) < 0.7, truth, rng.integers(3))]

    frame = pd.DataFrame(
        {
            "crp": rng.normal(10 + 3 * truth, 2),
            "temperature": rng.normal(37 + truth, 1).round(1).astype("float32"),
            "age": pd.array(rng.integers(20, 60, count) + 10 * truth, dtype="Int64"),
            "cough": pd.array(noisy(["dry", "wet", "barking"]), dtype="string"),
            "rash": pd.Categorical(noisy(["arms", "legs", "trunk"])),
            "smoker": pd.array(noisy([True, False, False]), dtype="boolean"),
            "stage": pd.Series(noisy([1, 2, 3]), dtype=object),
        }
    )
    labels = pd.Series(np.array(["cold", "flu", "measles"])[truth], name="diagnosis")
    return frame.mask(rng.random(frame.shape) < 0.15), labels


def posterior_of(case):
    (states,) = workup.assess(case, over=[]).posterior.values()
    return list(states.values())


def as_batch_reads(classifier, frame):
    rows = workup.batch(classifier.case_, frame)
    return np.array([posterior_of(rows.case(number)) for number in range(2, len(frame) + 2)])


@parametrize_with_checks([naive()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("structure", ["auto", "naive", "tan"])
def test_the_probabilities_are_those_of_build_batch_and_assess(structure):
    (X, y), new = patients(), patients(30, seed=1)[0]
    classifier = WorkupClassifier(structure=structure).fit(X, y)
    found = classifier.predict_proba(new)
    assert classifier.case_.remaining == tuple(X.columns)
    assert found == pytest.approx(as_batch_reads(classifier, new))
    built = workup.build(X.join(y), structure=structure, folds=0)
    for case in (classifier.case_, built.case):
        assert found[0] == pytest.approx(posterior_of(case.observe_all(new.iloc[0])))
    assert classifier.predict(new).tolist() == classifier.classes_[found.argmax(axis=1)].tolist()


@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "Float32"])
def test_values_at_the_end_of_a_range_are_placed_as_batch_places_them(dtype):
    values = np.arange(1, 41) / 10
    classifier = naive().fit(pd.DataFrame({"level": values}), values // 1.05)
    ends = np.array([span.low for span in classifier.case_.setup.network["level"].ranges[1:]])
    near = [*ends, *np.nextafter(ends, 0), *(ends - 1e-9), *(ends - 1e-4), *np.linspace(-1, 5, 60), np.inf]
    new = pd.DataFrame({"level": near}).astype(dtype)
    assert classifier.predict_proba(new) == pytest.approx(as_batch_reads(classifier, new))


def outcome(call):
    try:
        return call().round(9).tolist()
    except workup.WorkupError as error:
        return str(error)


def test_codes_among_measurements_are_judged_as_batch_judges_them():
    rng, found = np.random.default_rng(0), []
    levels = rng.integers(20, 120, 100)
    classifier = naive().fit(pd.DataFrame({"level": levels}), levels > 70)
    case, states = classifier.case_, classifier.case_.setup.network["level"].states
    posteriors = {(i,): posterior_of(case.observe("level", state)) for i, state in enumerate(states)}
    posteriors[()] = posterior_of(case)

    def by_rows(frame):
        rows = Cohort(case.setup, frame_table(frame)).rows
        return np.array([posteriors[tuple(state for _, state in row.results)] for row in rows])

    for _ in range(60):
        usual = rng.integers(rng.choice([0, 20]), rng.choice([60, 120, 1200]), rng.choice([5, 300]))
        odd = [rng.choice([-99, -1, 88, 99, 999])] * rng.choice([1, 3, 40])
        new = pd.DataFrame({"level": rng.permutation([*usual, *odd])})
        found.append(outcome(partial(classifier.predict_proba, new)))
        assert found[-1] == outcome(partial(by_rows, new))
    assert {type(one) for one in found} == {str, list}


def test_codes_of_the_training_table_hold_for_a_single_row():
    X = pd.DataFrame({"crp": [*range(10, 40), -99, -99], "fever": [1, 2] * 16})
    classifier = naive(code={"fever": {1: "yes", 2: "no"}}).fit(X, ["flu", "well"] * 16)
    expected = posterior_of(classifier.case_.observe("fever", "yes"))
    assert classifier.predict_proba(X[30:31])[0] == pytest.approx(expected)


@pytest.mark.filterwarnings("error:These columns")
def test_a_value_is_read_in_the_unit_of_its_row():
    X = pd.DataFrame({"crp": np.arange(30) + 0.5, "cough": ["dry", "wet"] * 15, "crp unit": "mg/L"})
    constant = {"dose": 5.5, "unit": "mg/kg"}
    classifier = naive().fit(X.assign(**constant), X["crp"] > 15)
    new = pd.DataFrame(
        {"crp": [2.0, 2, 25, 25], "cough": "dry", "crp unit": ["mg/L", "mg/dL", "ug/L", "mg/L"]}
    )
    assert classifier.predict(new.assign(**constant)).tolist() == [False, True, False, True]


def test_rows_that_would_be_joined_are_refused():
    X = pd.DataFrame({"record_id": np.arange(24) // 2, "redcap_event_name": ["start", "later"] * 12})
    with pytest.raises(ValueError, match="one row for each case"):
        naive().fit(X.assign(cough=["dry", None, "wet", None] * 6), ["flu", "flu", "well", "well"] * 6)


def test_the_cells_that_are_read_do_not_grow_with_the_rows(monkeypatch):
    classifier, new, tables = naive().fit(*patients()), patients(20_000, seed=1)[0], []
    start = ColumnReader.__init__

    def noting(self, table, *others, **options):
        tables.append(len(table.rows))
        start(self, table, *others, **options)

    monkeypatch.setattr(ColumnReader, "__init__", noting)
    found = classifier.predict_proba(new)
    assert 0 < max(tables) < 200
    for row in range(0, len(new), 2_500):
        assert classifier.predict_proba(new[row : row + 1])[0] == pytest.approx(found[row])


@pytest.mark.parametrize(
    "labels",
    [
        [False, True],
        [1, 2],
        [-1, 1],
        [2.0, 10.0, 999.0, -99.0],
        ["10", "9", "1.0", "1"],
        ["NA", "unknown", "None", "", "-"],
        ["C", "c", "Y", "yes", "a b", "a  b"],
        list(range(12)),
    ],
    ids=str,
)
def test_labels_come_back_exactly(labels):
    X = [[f"result {chr(97 + place)}"] for place in range(len(labels))] * 8
    classifier = naive().fit(X, labels * 8)
    assert classifier.classes_.tolist() == sorted(labels)
    assert list(map(repr, classifier.predict(X[: len(labels)]).tolist())) == list(map(repr, labels))
    assert "⟨" not in repr(classifier.remarks_) + classifier.case_._repr_html_()


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series([3, 1], dtype="Int64"),
        pd.Series([True, False], dtype="boolean"),
        pd.Series([3, 1], dtype=object),
        pd.Series(pd.Categorical(["mild", "bad"], ["mild", "bad", "unused"], ordered=True)),
        pd.Series([date(2021, 1, 1), date(2020, 1, 1)]),
    ],
    ids=lambda labels: str(labels.dtype),
)
def test_the_labels_of_a_series_keep_their_type(labels):
    classifier = naive().fit([["red"], ["blue"]] * 6, pd.concat([labels] * 6))
    assert repr(classifier.classes_.tolist()) == repr(labels.tolist()[::-1])
    assert repr(classifier.predict([["red"], ["blue"]]).tolist()) == repr(labels.tolist())


@pytest.mark.parametrize(
    ("labels", "name", "condition"),
    [(["sick", "well"], "state", "sick"), (["a", "b"], "group", "b"), ([0, 1], "healthy", "0")],
)
def test_of_two_classes_the_case_decides_on_the_illness_or_else_the_second(labels, name, condition):
    classifier = naive().fit([["red"], ["blue"]] * 6, pd.Series(labels * 6, name=name))
    assert classifier.case_.setup.rule.condition.variable == name
    assert classifier.case_.setup.rule.condition.states == (condition,)


def test_missing_and_unseen_results_count_as_not_tested(caplog):
    X = pd.DataFrame({"cough": ["dry", "wet", "wet"] * 5, "level": np.arange(15) / 2})
    classifier = naive().fit(X, ["flu", "cold", "cold"] * 5)
    new = pd.DataFrame({"cough": [None, np.nan, pd.NA, "barking"], "level": 1e6}, dtype=object)
    expected = posterior_of(classifier.case_.observe_value("level", 7))
    assert classifier.predict_proba(new) == pytest.approx(np.array([expected] * 4))
    assert "“barking” is none of its results" in caplog.text
    nothing = pd.DataFrame({"cough": [None], "level": [None]})
    assert classifier.predict_proba(nothing)[0] == pytest.approx([11 / 17, 6 / 17])


def test_arrays_lists_and_indexes_make_no_difference():
    X, y = patients()
    expected = naive().fit(X, y).predict_proba(X)
    cells = X.astype({"temperature": str}).replace("nan", None).to_numpy(dtype=object)
    for other in (X.set_axis([f"p{i % 9}" for i in X.index]), cells, cells.tolist()):
        assert naive().fit(other, y[::-1].set_axis(y.index[::-1])[::-1]).predict_proba(other) == (
            pytest.approx(expected)
        )


def test_columns_keep_apart_whatever_they_are_called():
    names = ["target", "Rash", "rash", " two  words ", "", "count", "sensitivity", "specificity"]
    rng = np.random.default_rng(0)
    X, y = rng.integers(3, size=(60, len(names))), rng.integers(2, size=60)
    X[:, 2] = X[:, 1]
    named = pd.DataFrame(X, columns=names)
    assert naive().fit(named, y).predict_proba(named) == pytest.approx(naive().fit(X, y).predict_proba(X))


def test_identifiers_are_left_out_with_a_warning_unless_added():
    X, y = patients()
    X = X.assign(patient_id=np.arange(len(X)) // 2 + 1000, seen=[date(2020, 1, 1 + i % 28) for i in X.index])
    with pytest.warns(UserWarning, match="not used: patient_id, seen"):
        classifier = naive().fit(X.assign(constant=1), y)
    assert classifier.case_.setup.training.cases == len(X)
    assert any("patient_id" in remark for remark in classifier.remarks_)
    assert "patient_id" in naive(add=["patient_id"]).fit(X.drop(columns="seen"), y).case_.remaining
    assert naive().fit(np.arange(40)[:, None], np.arange(40) > 20).case_.remaining == ("x0",)


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_missing_label_is_refused(missing):
    with pytest.raises(ValueError, match="cases with no label"):
        naive().fit([["dry"], ["wet"]] * 6, ["flu", "cold"] * 5 + ["flu", missing])


def test_the_fitted_model_can_be_pickled_and_saved(tmp_path):
    X, y = patients()
    classifier = naive().fit(X, y)
    expected = classifier.predict_proba(X)
    assert np.array_equal(pickle.loads(pickle.dumps(classifier)).predict_proba(X), expected)
    assert not hasattr(clone(classifier), "case_")
    workup.edit(classifier.case_).save(tmp_path / "model.toml")
    opened = workup.open_case(tmp_path / "model.toml")
    assert posterior_of(opened.observe_all(X.iloc[0])) == pytest.approx(expected[0])
    assert opened.setup.training.cross_validation is None


def test_a_refit_of_the_fitted_model_keeps_patients_together():
    X, y = patients()
    visits = X.join(y).assign(patient_id=np.arange(len(X)) + 1000).loc[X.index.repeat(2)]
    refitted = workup.build(visits, like=naive().fit(X, y).case_, folds=0)
    assert refitted.setup.training.group == "patient_id"


def test_it_works_in_pipelines_and_searches():
    X, y = patients()
    dropping = make_column_transformer(("drop", ["age"]), remainder="passthrough")
    pipeline = make_pipeline(dropping.set_output(transform="pandas"), naive())
    assert cross_val_score(pipeline, X, y, cv=2).min() > 0.7
    search = GridSearchCV(naive(), {"bins": np.array([2, 5])}, cv=2, scoring="neg_log_loss").fit(X, y)
    assert len(search.best_estimator_.case_.setup.network["crp"].states) == search.best_params_["bins"]


def test_scikit_learn_is_loaded_only_when_the_name_is_used():
    code = """
import sys, workup
assert "WorkupClassifier" in dir(workup) and not hasattr(workup, "Classifier")
assert not {"sklearn", "pandas"} & sys.modules.keys()
from workup import *
print(WorkupClassifier(bins=3))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "WorkupClassifier(bins=3)"
