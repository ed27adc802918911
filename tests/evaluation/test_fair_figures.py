"""By default, figures come from unseen rows and are for the model's prevalence."""

import numpy as np
import pandas as pd
import pytest

import workup
from workup.advice.intervals import weighted_share, weighted_share_among
from workup.evaluation.weighting import case_weights


def study(seed, ill=60, well=60):
    rng, has = np.random.default_rng(seed), np.repeat([True, False], [ill, well])
    columns = {name: (rng.normal(100, 20, len(has)) + 35 * has).round(1) for name in ("a", "b", "c", "d")}
    return pd.DataFrame(columns | {"diagnosis": np.where(has, "yes", "no")})


def build(table, **keys):
    return workup.build(table, target="diagnosis", structure="naive", bins=3, **keys)


def joined(*tables):
    return pd.concat(tables, ignore_index=True)


@pytest.fixture(scope="module")
def built():
    return build(study(0))


@pytest.fixture(scope="module")
def rare():
    return build(study(0), prevalence=0.05, miss=400, false_alarm=20)


@pytest.mark.parametrize(
    ("table", "seen"),
    [
        (study(0), 120),
        (study(0)[::2], 60),
        (joined(study(1), study(0)[::4]), 30),
        (study(0).iloc[:, 1:], 120),
    ],
    ids=["whole", "part", "overlap", "a column less"],
)
def test_seen_rows_are_validated_in_folds(built, table, seen):
    result = workup.validate(built.case, table)
    assert (result.options.folds, result.recognised, result.seen) == (5, seen, 0)
    assert result.at_stop == workup.validate(built.case, table, folds=5).at_stop
    assert result.to_dict()["warning"] is None


def test_without_folds_seen_rows_are_left_out_or_refused(built):
    edited = workup.edit(built.setup).set("diagnosis=yes", 0.45).case
    result = workup.validate(edited, joined(study(1), study(0)))
    assert (result.cases, result.recognised, len(result.left_out)) == (120, 120, 120)
    assert result.at_stop == workup.validate(edited, study(1)).at_stop
    for case, table in ((edited, study(0)), (built.case, study(0)[::20])):
        with pytest.raises(workup.WorkupError, match="would flatter it"):
            workup.validate(case, table)


def test_on_another_computer_rows_are_never_called_unseen(built, move_computer):
    move_computer()
    assert workup.validate(built.case, study(0)).options.folds == 5
    result = workup.validate(built.case, study(0)[::2])
    assert result.seen is None
    assert "cannot be told" in next(iter(result.summary()))


def values(scores):
    (condition,) = scores.by_diagnosis
    means = scores.accuracy, scores.log_loss, scores.loss, scores.tests, scores.cost, condition.specificity
    return [
        *(one.value for one in means),
        scores.brier,
        *(figure for band in scores.calibration for figure in (band.predicted, band.observed)),
        *(figure for at in condition.net_benefit for figure in (at.benefit.value, at.treat_all)),
    ]


def test_a_case_control_table_gives_the_figures_of_the_cohort_that_it_stands_for(rare):
    table = study(1, 30, 30)
    weighted = workup.validate(rare.case, table)
    cohort = table.assign(count=np.where(table.diagnosis == "yes", 1, 19))
    counted = workup.validate(rare.case, cohort, count="count", own_mix=True)
    assert weighted.to_dict()["weighted_to"] == pytest.approx({"No": 0.95, "Yes": 0.05})
    assert values(weighted.at_stop) == pytest.approx(values(counted.at_stop))
    assert values(weighted.with_all) == pytest.approx(values(counted.with_all))
    assert weighted.baseline == pytest.approx(0.95)
    assert weighted.at_stop.cost.value > 0
    assert max(at.benefit.high for at in weighted.at_stop.by_diagnosis[0].net_benefit) < 0.06
    assert weighted.agreement.promised == pytest.approx(counted.agreement.promised)
    assert [use.share.value for use in weighted.uses] == pytest.approx([u.share.value for u in counted.uses])
    assert weighted.at_stop.cost.high > counted.at_stop.cost.high  # copies are no more evidence


def test_a_comparison_on_a_case_control_table_is_at_the_models_prevalence(rare):
    table = study(1, 30, 30)
    cohort = table.assign(count=np.where(table.diagnosis == "yes", 1, 19))
    weighted, counted, own = (
        workup.simulate(rare.case, "voi", **keys).policies["voi"]
        for keys in (
            {"table": table},
            {"table": cohort, "count": "count", "own_mix": True},
            {"table": table, "own_mix": True},
        )
    )
    for name, figure in weighted.per_1000().items():
        assert (figure and figure.value) == pytest.approx((one := counted.per_1000()[name]) and one.value)
    assert weighted.uses == pytest.approx(counted.uses)
    assert own.mistakes.missed.value == pytest.approx(10 * weighted.mistakes.missed.value)
    assert own.mistakes.missed.value > 0


def treating_all_at_5_percent(result):
    return next(at.treat_all for at in result.at_stop.by_diagnosis[0].net_benefit if at.threshold == 0.05)


def test_builds_own_validation_is_at_the_prevalence_given():
    rare = build(study(0), prevalence=0.05)
    in_folds = workup.validate(rare.case, study(0))
    assert treating_all_at_5_percent(in_folds) == pytest.approx(0, abs=1e-9)
    assert rare.validation.baseline == pytest.approx(0.95)
    assert rare.validation.accuracy.value == pytest.approx(in_folds.with_all.accuracy.value)
    assert rare.validation.brier == pytest.approx(in_folds.with_all.brier)


def test_a_prevalence_from_accuracies_or_a_cohort_counts_too():
    accuracies = pd.DataFrame({"test": ["swab"], "sensitivity": [0.9], "specificity": [0.8]})
    case = workup.build(accuracies, prevalence=0.05, condition="flu").case
    table = pd.DataFrame({"swab": ["positive", "negative"] * 20, "flu": ["present"] * 20 + ["absent"] * 20})
    assert treating_all_at_5_percent(workup.validate(case, table)) == pytest.approx(0, abs=1e-9)
    assert workup.validate(case, table, own_mix=True).weighted_to is None
    cohort = build(study(0, 19, 379))
    assert workup.validate(cohort.case, study(1, 8, 92)).weighted_to is None
    for table in (study(1), study(0, 19, 379)[:38]):
        result = workup.validate(cohort.case, table)
        assert treating_all_at_5_percent(result) == pytest.approx(0, abs=1e-9)
        assert result.paths[0].setup.network["diagnosis"].cpt == pytest.approx([0.95, 0.05])


@pytest.mark.parametrize(("sensitivity", "specificity"), [(0.9, 0.8), (0.6, 0.99), (0.99, 0.5)])
def test_weighted_intervals_hold_the_truth(sensitivity, specificity):
    rng, has = np.random.default_rng(0), np.repeat([True, False], 60)
    weights, true, false = (
        case_weights(has.astype(int), (0.95, 0.05)),
        0.05 * sensitivity,
        0.95 * (1 - specificity),
    )
    held = []
    for _ in range(300):
        positive = rng.random(120) < np.where(has, sensitivity, 1 - specificity)
        right, predictive = (
            weighted_share(positive == has, weights),
            weighted_share_among(has, weights, positive),
        )
        held.append(
            (
                right.low <= true + 0.95 - false <= right.high,
                predictive.low <= true / (true + false) <= predictive.high,
            )
        )
    assert np.mean(held, axis=0).min() >= 0.94
