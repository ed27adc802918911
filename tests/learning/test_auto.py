"""`--structure auto`, on tables drawn from distributions whose true posterior is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

import workup
from workup.inference.cancelling import checked_by
from workup.learning.cuts import separating_cuts
from workup.learning.features import Feature
from workup.learning.mixture.fitting import _Parameters
from workup.learning.mixture.layout import FindingLayout


def correlated(count, seed):
    """Twelve noisy readings of one quantity, and the true chance of the illness given them."""
    rng = np.random.default_rng(seed)
    ill = rng.random(count) < 0.5
    readings = (1.5 * ill + rng.normal(size=count))[:, None] + 0.3 * rng.normal(size=(count, 12))
    frame = pd.DataFrame(readings.round(2), columns=[f"m{i}" for i in range(12)])
    true = expit(1.5 * (readings.mean(axis=1) - 0.75) / (1 + 0.09 / 12))
    return frame.assign(dx=np.where(ill, "ill", "well")), true


def auto(frame, folds=0, **options):
    return workup.build(frame, target="dx", folds=folds, **options)


def chance(case, findings):
    return workup.marginals(case.observe_all(findings), variables=["dx"]).to_dict()["posterior"]["dx"]["ill"]


@pytest.fixture(scope="module")
def built():
    return auto(correlated(400, 0)[0], folds=2)


def test_related_measurements_do_not_count_twelve_times(built):
    fresh, true = correlated(60, 1)
    naive = workup.build(correlated(400, 0)[0], target="dx", structure="naive")
    rows = fresh.drop(columns="dx").to_dict("records")
    errors = [np.abs([chance(one.case, row) for row in rows] - true).mean() for one in (built, naive)]
    assert errors[0] < 0.06 < 0.15 < errors[1]
    assert built.remarks[0].startswith("Chose a mixture of 24 hidden patient types")
    assert not any("--structure" in remark for remark in built.remarks)


def test_one_finding_says_what_it_should_of_the_diagnosis_and_of_the_other_tests(built):
    assert chance(built.case, {"m3": 2.0}) == pytest.approx(expit(1.5 * 1.25 / 1.09), abs=0.08)
    other = workup.marginals(built.case.observe_all({"m3": 2.5}), variables=["m7"]).to_dict()["posterior"][
        "m7"
    ]
    variable = built.setup.network["m7"]
    assert (
        sum(other[s] for s, span in zip(variable.states, variable.ranges, strict=True) if span.high > 1) > 0.9
    )


def test_the_prior_is_the_tables_and_a_prevalence_moves_the_odds_alone(built):
    frame = correlated(400, 0)[0]
    prior = chance(built.case, {})
    assert prior == pytest.approx(((frame.dx == "ill").sum() + 1) / 402)
    before, after = (chance(one.case, {"m0": 2.0}) for one in (built, auto(frame, prevalence={"ill": 0.1})))
    assert (after / (1 - after)) / (before / (1 - before)) == pytest.approx((1 / 9) / (prior / (1 - prior)))


def test_findings_that_tell_only_together_are_learned_despite_gaps_and_a_clashing_name():
    rng = np.random.default_rng(2)
    first, second = rng.integers(2, size=(2, 400))
    frame = pd.DataFrame({"patient_type": np.array(["a", "b"])[first], "b": np.array(["u", "v"])[second]})
    frame = frame.mask(rng.random(frame.shape) < 0.1).assign(dx=np.where(first == second, "ill", "well"))
    case = auto(frame).case
    assert (
        chance(case, {"patient_type": "a", "b": "u"})
        > 0.9
        > 0.1
        > chance(case, {"patient_type": "a", "b": "v"})
    )
    assert chance(case, {"b": "u"}) == pytest.approx(0.5, abs=0.12)


def test_naive_bayes_is_kept_where_it_is_the_truth_or_cases_are_few():
    rng = np.random.default_rng(3)
    ill = rng.random(1200) < 0.4
    signs = rng.random((1200, 4)) < np.where(ill, 0.7, 0.3)[:, None]
    frame = pd.DataFrame(np.where(signs, "yes", "no"), columns=list("abcd")).assign(
        dx=np.where(ill, "ill", "well")
    )
    assert "was not clearly better" in auto(frame).remarks[0]
    assert "too few cases" in auto(frame[:20]).remarks[0]


def test_a_diagnosis_seen_once_is_no_obstacle_and_bins_are_an_upper_limit():
    frame = correlated(90, 4)[0].iloc[:, 9:]
    frame.loc[0, "dx"] = "rare"
    network = auto(frame, folds=2, bins=3).setup.network
    assert network["dx"].states == ("ill", "rare", "well")
    assert max(len(network[name].states) for name in ("m9", "m10", "m11")) == 3


def test_it_reports_progress_and_can_be_cancelled_at_many_points():
    frame, shares, checks = correlated(60, 5)[0].iloc[:, 9:], [], []
    with checked_by(lambda: checks.append(1)):
        auto(frame, folds=2, progress=shares.append)
    assert shares == pytest.approx([1 / 3, 2 / 3, 1])
    assert len(checks) > 50


def test_a_cut_finds_a_rare_abnormal_range_at_a_round_number():
    values = np.r_[np.linspace(0, 5.93, 970), np.linspace(6.04, 80, 30)]
    assert separating_cuts(values, (values > 6).astype(int), 2) == [6.0]


@pytest.mark.parametrize("seed", range(20))
def test_no_range_is_empty(seed):
    rng = np.random.default_rng(seed)
    values = (rng.lognormal(size=rng.integers(2, 200)) * 10.0 ** rng.integers(-8, 200)).round(seed % 3 * 6)
    cuts = separating_cuts(values, rng.integers(3, size=len(values)), bins := int(rng.integers(2, 12)))
    assert 1 <= len(cuts) < bins
    assert (
        len(np.unique(values)) == 1
        or np.bincount(np.searchsorted(cuts, values, "right"), minlength=len(cuts) + 1).all()
    )


def test_the_gradients_are_those_of_the_objective():
    rng = np.random.default_rng(6)
    features = [
        Feature("a", "", np.zeros(0), tuple("xyz"), levels=(0, 1, 5)),
        Feature("b", "", np.zeros(0), tuple("uvw")),
    ]
    rows, beliefs, joint = rng.integers(-1, 3, (40, 2)), rng.dirichlet([1, 1], 40), rng.random(40)
    layout = FindingLayout(features, rows)
    model = _Parameters(layout, rows, np.array([0.3, 0.7]))
    model.weights, model.diagnoses = (
        rng.normal(size=one.shape) / 2 for one in (model.weights, model.diagnoses)
    )

    def objective():
        tables, log_shares = model.tables_and_log_shares()
        masses = (
            np.exp(layout.one_hot(rows) @ np.log(tables)) * softmax(log_shares) @ softmax(model.diagnoses, 1)
        )
        return (beliefs * np.log(masses)).sum() - (1 - joint) @ np.log(masses.sum(axis=1))

    for values, slopes in zip(
        (model.weights, model.diagnoses), model.gradients(rows, beliefs, joint), strict=True
    ):
        step, before = 1e-6 * rng.normal(size=values.shape), objective()
        values += step
        assert objective() - before == pytest.approx((slopes * step).sum(), rel=1e-3)


def test_a_mixtures_rows_share_the_cases_that_have_a_result():
    frame = correlated(80, 7)[0].iloc[:, 8:]
    frame.loc[:29, "m8"] = np.nan
    network = auto(frame).setup.network
    assert network["dx"].sample_sizes == 82
    assert [(network[name].sample_sizes - 2).sum() for name in ("m8", "m9")] == pytest.approx([50, 80])
