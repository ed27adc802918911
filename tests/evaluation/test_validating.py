from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import workup
from small_cases import binary, case_of, sign, signs, threshold
from workup.evaluation import runner
from workup.evaluation.past_cases import Options
from workup.evaluation.validation.validate import validating
from workup.inference.cancelling import checked_by
from workup.learning.held_out_models import refit_to
from workup.model.conditions import Condition
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import LossRule, MostProbableRule, ThresholdRule
from workup.model.setup import Setup, StopRules
from workup.tables.frames import frame_table


def drawn(network, count, seed=0, missing=0.0):
    """Rows from the network itself, whose variables come after their parents."""
    rng, rows = np.random.default_rng(seed), []
    for _ in range(count):
        row = {}
        for one in network:
            row[one.name] = rng.choice(len(one.states), p=one.cpt[tuple(row[name] for name in one.parents)])
        gone = {name for name in row if name != "D" and rng.random() < missing}
        rows.append({name: None if name in gone else network[name].states[i] for name, i in row.items()})
    return pd.DataFrame(rows)


def three_diagnoses(rule):
    rng = np.random.default_rng(1)
    tests = [Variable(f"T{i}", ("x", "y", "z"), ("D",), rng.dirichlet([0.7] * 3, 3)) for i in range(4)]
    network = Network([Variable("D", ("a", "b", "c"), (), np.array([0.5, 0.3, 0.2])), *tests])
    return workup.Case(Setup(network, rule, tuple(Test(one.name) for one in tests)))


def public(case):
    return workup.Case(case.setup)


def two_diagnoses(rule=None, **more):
    tests = [Test("A", 5), Test("B", 1), Test("C", 2), Test("E", 3)]
    variables = [sign("A", 0.9, 0.1), sign("B", 0.7, 0.3), sign("C", 0.8, 0.35), sign("E", 0.6, 0.1)]
    return public(case_of(0.35, variables, rule, tests, **more))


LOSS = LossRule("D", {"Reassure": {"+": 200, "-": 0}, "Treat": {"+": 0, "-": 60}})


@pytest.mark.parametrize(
    ("case", "criterion"),
    [
        (two_diagnoses(), "effecxtive"),
        (two_diagnoses(threshold(0.2, 0.8), stop=StopRules(rule="posterior")), "ec2"),
        (two_diagnoses(stop=StopRules(budget=6)), "plan"),
        (two_diagnoses(LOSS, stop=StopRules(rule="value")), "plan"),
        (three_diagnoses(MostProbableRule("D")), "infogain"),
    ],
)
def test_each_path_is_the_one_that_a_user_gets_by_following_the_advice(case, criterion):
    rows = drawn(case.setup.network, 12, missing=0.2)
    result = workup.validate(case, rows, criterion=criterion)
    for (_, row), path in zip(rows.iterrows(), result.paths, strict=True):
        now, done = case, []
        while not (advice := workup.assess(now, criterion)).stop:
            done.append(test := advice.next_test.name)
            now = now.with_unavailable(test) if pd.isna(row[test]) else now.observe(test, row[test])
            if pd.isna(row[test]) and (stop := now.setup.stop).budget:
                left = replace(stop, budget=stop.budget - case.setup.test(test).cost)
                now = now.with_setup(replace(now.setup, stop=left))
        actions, opened = case.setup.losses.actions, result.case(path.row)
        assert [step.test for step in path.steps] == done
        assert (actions[path.at_stop.action], path.sdp) == (advice.decision, advice.sdp)
        assert path.cost == sum(case.setup.test(test).cost for test in done)
        assert actions[path.with_all.action] == workup.assess(case.observe_all(row.drop("D"))).decision
        assert (opened.findings, opened.unavailable) == (now.findings, now.unavailable)


@pytest.mark.parametrize("case", [two_diagnoses(), three_diagnoses(MostProbableRule("D"))])
@pytest.mark.parametrize("stage", ["at_stop", "with_all"])
def test_the_figures_are_scikit_learns(case, stage):
    rows, states = drawn(case.setup.network, 150, missing=0.1), case.setup.network["D"].states
    result = workup.validate(case, rows)
    scores, truth = getattr(result, stage), rows.D.map(states.index).to_numpy()
    beliefs = np.array([getattr(path, stage).probabilities for path in result.paths])
    named = beliefs.argmax(axis=1)
    assert scores.accuracy.value == pytest.approx(metrics.accuracy_score(truth, named))
    assert scores.log_loss.value == pytest.approx(metrics.log_loss(truth, beliefs))
    assert scores.brier == pytest.approx(
        metrics.brier_score_loss(truth, beliefs[:, 1] if len(states) == 2 else beliefs)
    )
    assert len(scores.by_diagnosis) == (1 if len(states) == 2 else 3)
    for index, one in enumerate(scores.by_diagnosis):
        has = truth == index
        assert one.sensitivity.value == pytest.approx(metrics.recall_score(has, named == index))
        assert one.specificity.value == pytest.approx(metrics.recall_score(~has, named != index))
        for at in one.net_benefit:
            _, false, _, true = metrics.confusion_matrix(
                has, beliefs[:, index] >= at.threshold - 1e-9
            ).ravel()
            odds = at.threshold / (1 - at.threshold)
            assert at.benefit.low < at.benefit.value == pytest.approx((true - odds * false) / 150)
            assert at.treat_all == pytest.approx((has.sum() - odds * (~has).sum()) / 150)


def test_an_undecided_case_is_never_right():
    case = public(case_of(0.5, [sign("T", 0.9, 0.1)], threshold(0.2, 0.8)))
    rows = pd.DataFrame({"T": ["+", None, "-", "-", None, "-"], "D": ["+", "+", "+", "-", "-", "-"]})
    scores = workup.validate(case, rows).at_stop
    (sick,) = scores.by_diagnosis
    assert scores.confusion == ((1, 1, 1), (2, 1, 0))
    figures = scores.accuracy, scores.undecided, sick.sensitivity, sick.specificity
    assert [one.value for one in figures] == [3 / 6, 2 / 6, 1 / 3, 2 / 3]


def test_a_threshold_on_several_states_scores_them_as_one_condition():
    case = three_diagnoses(ThresholdRule(Condition("D", ("b", "c")), (0.5,), ("No", "Yes")))
    rows = drawn(case.setup.network, 40)
    result = workup.validate(case, rows)
    assert (result.diagnoses, result.present) == (("A", "B or C"), 1)
    assert result.at_stop.by_diagnosis[0].cases == (rows.D != "a").sum()


def test_one_action_may_be_right_for_two_diagnoses():
    loss = {"Wait": {"a": 0, "b": 9, "c": 9}, "Treat": {"a": 0.001, "b": 0, "c": 0}}
    case = three_diagnoses(LossRule("D", loss))
    rows = drawn(case.setup.network, 40).assign(T0=None, T1=None, T2=None, T3=None)
    scores = workup.validate(case, rows).at_stop
    a, b, c = (int((state == rows.D).sum()) for state in "abc")
    assert scores.accuracy.value == (b + c) / 40
    assert [one.specificity.value for one in scores.by_diagnosis] == [1, c / (a + c), b / (a + b)]


def test_a_missing_or_unknown_result_is_paid_for_and_a_shared_cost_once():
    tests = [Test("A", 1, shares="draw"), Test("B", 2, shares="draw")]
    case = case_of(0.5, [sign("A", 0.99, 0.01), sign("B", 0.8, 0.2)], tests=tests, shared_costs={"draw": 10})
    rows = pd.DataFrame({"A": ["+", None, "haemolysed"], "B": "+", "D": "+"})
    result = workup.validate(case, rows)
    assert [path.cost for path in result.paths] == [11, 13, 13]
    assert [(use.test, use.cases, use.missing) for use in result.uses] == [("A", 3, 2), ("B", 2, 0)]
    assert [row for row, _ in result.skipped] == [4]
    assert result.at_stop.by_diagnosis[0].specificity is None


def test_a_finding_that_is_no_test_is_known_from_the_start():
    case = case_of(0.5, [sign("Age", 0.999, 0.001), sign("T", 0.7, 0.3)], tests=[Test("T")])
    result = workup.validate(case, pd.DataFrame({"Age": ["+", None], "T": "-", "D": "+"}))
    assert [(len(path.steps), path.at_stop.right) for path in result.paths] == [(0, True), (1, False)]


def test_the_promise_is_kept_on_the_models_own_cases_and_broken_on_others():
    case = case_of(0.5, signs(7, 0.8, 0.2), stop=StopRules(sdp=0.9))
    own = workup.validate(case, drawn(case.setup.network, 300)).agreement
    noise = workup.validate(case, drawn(case_of(0.5, signs(7, 0.5, 0.5)).setup.network, 300)).agreement
    assert own.observed.low < own.promised < own.observed.high
    assert (own.falls_short, noise.falls_short) == (False, True)


def test_rows_on_one_path_share_its_assessments(monkeypatch):
    case, made, assessments = two_diagnoses(), [], runner.assessments
    monkeypatch.setattr(runner, "assessments", lambda *a, **k: made.append(1) or assessments(*a, **k))
    result = workup.validate(case, drawn(case.setup.network, 100))
    assert len(made) == len({path.steps[:i] for path in result.paths for i in range(len(path.steps) + 1)})


def test_rows_that_cannot_be_scored_are_named():
    case = case_of(0.5, [sign("A", 0.9, 0.0), binary("B", [1.0, 0.0], ["A"])])
    rows = pd.DataFrame(
        {"A": ["+", "-", "+", "+", "+"], "B": ["+", "-", "-", "+", "+"], "D": [*"---", None, "flu"]}
    )
    result = workup.validate(case, rows)
    assert [row for row, _ in result.left_out] == [4, 5, 6]
    assert result.with_all.log_loss.value == pytest.approx(
        metrics.log_loss([1, 1], [[1, 0], [1 / 11, 10 / 11]], labels=[0, 1])
    )
    assert any("held impossible" in remark and remark.endswith("2.") for remark in result.remarks)
    with pytest.raises(workup.WorkupError, match=r"Row 4 was left out.*impossible together"):
        result.case(4)


def test_progress_rises_to_the_end_and_can_be_cancelled():
    setup = two_diagnoses().setup
    table = frame_table(drawn(setup.network, 20))
    *shares, _ = validating(setup, table, Options(), refit_to)
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)

    def cancel():
        raise KeyboardInterrupt

    with checked_by(cancel), pytest.raises(KeyboardInterrupt):
        list(validating(setup, table, Options(), refit_to))
