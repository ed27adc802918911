"""`validate` and `simulate --table` read, follow and score a table in one way."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import workup
from small_cases import case_of, sign, signs
from workup.evaluation.cohort import Cohort
from workup.evaluation.forecasts import auc
from workup.evaluation.seen_rows import recognise
from workup.evaluation.weighting import Weights
from workup.launch import main
from workup.model.conditions import Condition
from workup.model.roles import Test
from workup.model.rules import ThresholdRule
from workup.model.setup import StopRules
from workup.tables.frames import frame_table
from workup.wording.citation import citation


def clinic(seed, cases=90, missing=0.15):
    rng = np.random.default_rng(seed)
    kind = rng.choice(["well", "flu", "pneumonia"], cases, p=[0.5, 0.3, 0.2])
    ill = kind != "well"
    frame = pd.DataFrame(
        {
            "fever": np.where(rng.random(cases) < np.where(ill, 0.8, 0.2), "yes", "no"),
            "cough": np.where(rng.random(cases) < np.where(ill, 0.7, 0.3), "yes", "no"),
            "crp": rng.normal(np.where(ill, 40, 25), 8).round(1),
        }
    )
    return frame.mask(rng.random(frame.shape) < missing).assign(diagnosis=kind)


def build(table, **keys):
    return workup.build(table, target="diagnosis", structure="naive", bins=3, **keys).case


@pytest.fixture(scope="module")
def grouped():
    return build(clinic(0), present=["flu", "pneumonia"])


def with_faulty_rows(frame):
    frame = frame.astype(object)
    frame.loc[0, "diagnosis"], frame.loc[1, "diagnosis"], frame.loc[2, "fever"] = None, "unknown", "maybe"
    return frame


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        (clinic(1), {}),
        (clinic(0), {}),
        (with_faulty_rows(clinic(1)), {}),
        (clinic(1).drop(columns="cough"), {}),
        (clinic(1).assign(n=[1, 2, 3] * 30), {"count": "n"}),
        (clinic(1).query("diagnosis != 'well' or index < 8"), {}),
        (clinic(1).rename(columns={"diagnosis": "outcome"}), {"target": "outcome", "present": ["flu"]}),
        (clinic(1).assign(who=np.arange(90) // 3), {"group": "who"}),
    ],
    ids=["new", "seen", "faulty", "no column", "counted", "case-control", "regrouped", "repeated"],
)
def test_validate_and_simulate_give_the_same_figures(grouped, table, keys):
    validated = workup.validate(grouped, table, criterion="infogain", **keys)
    compared = workup.simulate(grouped, ["infogain", "voi"], table=table, **keys)
    policy = compared.policies["infogain"]
    assert compared.cases == validated.cases
    assert policy.agreement == validated.agreement.observed
    for figure in ("accuracy", "cost", "tests", "loss"):
        assert getattr(policy, figure) == getattr(validated.at_stop, figure)
    assert policy.uses == pytest.approx({use.test: use.share.value for use in validated.uses})
    assert set(validated.to_dict()["remarks"][1:]) <= set(compared.remarks)


def test_an_unknown_diagnosis_is_not_the_absence_of_the_condition(grouped):
    assert [row for row, _ in workup.validate(grouped, with_faulty_rows(clinic(1))).left_out] == [2, 3]


def test_a_table_without_diagnoses_still_shows_the_cost(grouped):
    table = clinic(1)
    cost = workup.simulate(grouped, "voi", table=table).policies["voi"].cost
    for without in (table.drop(columns="diagnosis"), table.assign(diagnosis="unknown")):
        blind = workup.simulate(grouped, "voi", table=without).policies["voi"]
        assert (blind.accuracy, blind.cost) == (None, cost)
    with pytest.raises(workup.WorkupError, match="No row has a diagnosis in “diagnosis”"):
        workup.validate(grouped, table.assign(diagnosis="unknown"))


def test_cases_that_start_with_a_finding_are_not_weighted_to_the_prior():
    case = case_of(0.1, [sign("A", 0.9, 0.1), sign("B", 0.8, 0.2)])
    rows = pd.DataFrame({"A": "+", "B": ["+", "-"] * 50, "D": ["+"] * 50 + ["-"] * 50})
    assert not workup.simulate(case, "voi", table=rows, observe={"A": "+"}).remarks
    assert "weighted" in workup.simulate(case, "voi", table=rows).remarks[0]


def test_a_diagnosis_that_the_model_calls_unknown_is_kept_in_its_folds():
    table, named = clinic(0), build(clinic(0), folds=0)
    edited = workup.edit(named).rename_state("diagnosis", "flu", "unknown").case
    renamed = workup.Case(replace(edited.setup, training=named.setup.training))
    found = workup.validate(renamed, table.replace("flu", "unknown"), folds=2).with_all
    assert found.log_loss.value == pytest.approx(
        workup.validate(named, table, folds=2).with_all.log_loss.value, abs=0.1
    )


def test_rows_that_were_noted_with_their_flags_are_recognised(monkeypatch):
    table = clinic(0, missing=0).assign(hb=[f"{100 + i * 0.37:.2f} H" for i in range(90)])
    with monkeypatch.context() as patch:  # as a filter that took the flag for a unit was written
        patch.setattr("workup.tables.table.unflagged", lambda heading, cells: {})
        case = build(table, folds=0)
    assert len(recognise(Cohort(case.setup, frame_table(table))).seen) == 90


def test_the_seen_rows_of_one_patient_are_refused(grouped):
    with pytest.raises(workup.WorkupError, match=r"would flatter it.*one patient"):
        workup.validate(grouped, clinic(0).assign(who="A1"), group="who")


def test_subgroups_may_go_by_the_column_of_diagnoses(grouped):
    result = workup.validate(grouped, clinic(1).rename(columns={"diagnosis": "dx"}), target="dx", by="dx")
    assert [one.label for one in result.subgroups] == ["flu", "pneumonia", "well"]


def test_outcomes_name_no_state_that_grouping_left_open():
    setup = build(clinic(0), folds=0).setup
    rule = ThresholdRule(Condition("diagnosis", ("flu", "pneumonia")), (0.5,), ("Home", "Treat"))
    named, merged = (
        workup.simulate(workup.Case(replace(setup, rule=rule)), "voi", table=clinic(1), present=present)
        for present in (None, ["flu", "pneumonia"])
    )
    assert named.policies["voi"].outcomes["Treat"]["pneumonia"] > 0
    assert merged.policies["voi"].outcomes is None
    assert merged.policies["voi"].accuracy == named.policies["voi"].accuracy


def test_a_test_with_no_column_is_never_advised(grouped):
    result = workup.validate(grouped, clinic(1).drop(columns="crp"))
    assert {use.test for use in result.uses if use.cases} == {"fever", "cough"}
    assert "crp" in result.case(2).unavailable


def test_a_missing_result_counts_against_the_budget():
    variables = [sign("A", 0.99, 0.01), sign("B", 0.98, 0.02)]
    case = case_of(0.5, variables, tests=[Test("A", 4), Test("B", 5)], stop=StopRules(budget=6))
    rows = pd.DataFrame({"A": ["+", None], "B": "+", "D": "+"})
    paths = workup.validate(case, rows).paths
    assert [(path.cost, path.stop_reason.value) for path in paths] == [(4, "settled"), (4, "budget-spent")]


def test_a_pathway_pays_for_a_missing_result_too(tmp_path):
    case = case_of(0.5, signs(1, 0.9, 0.1))
    (test,) = case.setup.tests_by_name
    tree = {"test": test, "results": {"+": {}, "-": {}}}
    (tmp_path / "ask.json").write_text(json.dumps({"workup_pathway": 1, "tree": tree}))
    rows = pd.DataFrame({test: ["+", None, "-", None], "D": ["+", "+", "-", "-"]})
    ask, voi = workup.simulate(case, "voi", pathway=tmp_path / "ask.json", table=rows).policies.values()
    assert (ask.cost.value, ask.shortfalls.missing_result) == (1, 0.5)
    assert (ask.cost, ask.accuracy) == (voi.cost, voi.accuracy)


def visits(patients=40, each=4):
    """The findings identify the patient and say nothing of the diagnosis."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice(list("ABCD"), (patients, 12)), columns=[f"t{i}" for i in range(12)])
    frame["diagnosis"] = ["ill", "well"] * (patients // 2)
    frame["Patient ID"] = [f"P{i:03}" for i in range(patients)]
    return frame.loc[frame.index.repeat(each)].reset_index(drop=True)


def test_a_patients_rows_share_a_fold():
    setup = build(visits(), folds=0).setup
    case = workup.Case(replace(setup, tests=setup.tests[:1]))
    by_patient, by_row = (workup.validate(case, visits(), folds=5, group=group) for group in (None, "none"))
    assert all(len({path.fold for path in by_patient.paths[i : i + 4]}) == 1 for i in range(0, 160, 4))
    assert (by_patient.patients, by_row.patients) == (40, None)
    assert by_patient.at_stop.accuracy.value < 0.7 < by_row.at_stop.accuracy.value


@pytest.mark.parametrize("copies", [1, 4])
def test_intervals_hold_the_truth_when_patients_repeat(copies):
    rng, held = np.random.default_rng(0), []
    patients = np.repeat(np.arange(40), copies)
    weights, has = Weights(np.ones(len(patients)), patients), (patients % 2).astype(np.intp)
    for _ in range(300):
        values = rng.normal(size=40)[patients] * 0.9 + rng.normal(size=len(patients)) * 0.19**0.5
        forecasts = values + 2 * has
        found = (
            weights.share(values > 0),
            weights.mean(values),
            auc(np.c_[-forecasts, forecasts], has, [1], weights),
        )
        # Normal forecasts two deviations apart have an area of Φ(√2).
        held.append([one.low <= true <= one.high for one, true in zip(found, (0.5, 0, 0.92135), strict=True)])
    assert np.mean(held, axis=0).min() >= 0.93


@pytest.mark.parametrize("present", [None, ["flu", "pneumonia"]])
def test_the_auc_is_scikit_learns(present):
    table = clinic(1).query("diagnosis != 'well' or index < 8")
    result = workup.validate(build(clinic(0), present=present), table)
    truth = np.array([path.truth for path in result.paths])
    weights = np.array(result.weighted_to)[truth] / np.bincount(truth)[truth]
    for stage in ("at_stop", "with_all"):
        beliefs = np.array([getattr(path, stage).probabilities for path in result.paths])
        expected = metrics.roc_auc_score(
            truth, beliefs[:, 1] if present else beliefs, multi_class="ovr", sample_weight=weights
        )
        found = getattr(result, stage).auc
        assert found.low < found.value == pytest.approx(expected)


def test_a_perfect_auc_on_few_cases_has_width():
    found = auc(
        np.array([[0.9, 0.1]] * 5 + [[0.2, 0.8]] * 5), np.repeat([0, 1], 5), [1], Weights(np.ones(10))
    )
    assert (found.value, found.high) == (1, 1)
    assert found.low < 0.7


def test_each_subgroup_has_the_figures_of_its_own_rows(grouped):
    table = clinic(1).assign(site=["North", "south", "South"] * 29 + ["West", None, None])
    result = workup.validate(grouped, table, by="site", own_mix=True)
    assert [(one.label.title(), one.cases) for one in result.subgroups] == [
        *(("North", 29), ("South", 58), ("West", 1), ("Not Recorded", 2))
    ]
    alone = workup.validate(grouped, table[table.site == "North"], own_mix=True)
    assert (result.subgroups[0].at_stop, result.subgroups[0].with_all) == (alone.at_stop, alone.with_all)
    assert result.to_dict()["subgroups"]["West"] == {"cases": 1, "at_stop": None, "all_findings": None}
    assert "North" in result._repr_html_()
    assert not any("site" in remark for remark in result.remarks)


def test_subgroups_of_a_measurement_are_its_ranges_or_quartiles(grouped):
    table = clinic(1, 80, missing=0).assign(age=np.arange(20, 100), note=[f"n{i}" for i in range(80)])
    labels = {
        by: [one.label for one in workup.validate(grouped, table, by=by).subgroups] for by in ("age", "crp")
    }
    assert labels["age"] == ["20 to 39", "40 to 59", "60 to 79", "80 to 99"]
    coded = workup.validate(grouped, table.assign(age=[*range(20, 97), -99, -99, -99]), by="age").subgroups
    assert (coded[0].label, coded[-1].label, coded[-1].cases) == ("20 to 39", "Not recorded", 3)
    assert labels["crp"] == list(grouped.setup.network["crp"].state_labels)
    with pytest.raises(workup.WorkupError, match="“note” has 80 different values"):
        workup.validate(grouped, table, by="note")


def dated(pattern="%Y-%m-%d"):
    return clinic(2).assign(seen_on=pd.date_range("2023-11-01", periods=90).strftime(pattern))


@pytest.mark.parametrize("pattern", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d %b %Y"])
def test_a_split_by_date_is_a_model_of_the_earlier_rows_tried_on_the_later(grouped, pattern):
    table = dated(pattern)
    result = workup.validate(grouped, table, since="2024-01-01", own_mix=True)
    by_hand = workup.validate(workup.build(table[:61], like=grouped).case, table[61:], own_mix=True)
    assert (result.cases, result.refitted_to, result.options.date) == (29, 61, "seen_on")
    assert (result.at_stop, result.with_all) == (by_hand.at_stop, by_hand.with_all)
    assert "refitted to the cases before 2024-01-01" in citation(result.new_case().setup).text


def test_a_patient_who_is_scored_later_is_not_learned_from(grouped):
    table = dated().assign(mrn=[f"A{i:05}" for i in (*range(85), *range(5))])
    assert workup.validate(grouped, table, since="2024-01-01").refitted_to == 56


def test_a_model_that_was_not_learned_is_tried_on_the_later_rows_as_it_stands():
    rows = pd.DataFrame(
        {"S1": "positive", "D": "present", "day": ["2023-05-01", "2024-05-01", "2024-06-01", None]}
    )
    result = workup.validate("example:slides-selection", rows, since="2024")
    assert ([path.row for path in result.paths], result.left_out) == ([3, 4], ((5, "No date is recorded."),))


@pytest.mark.parametrize(
    ("table", "keys", "cause"),
    [
        (dated("%d/%m/%Y").iloc[[0, 1, 2, 62, 63]], {"since": "2024-02-01"}, "day or the month first"),
        (dated().replace("2023-11-05", "soon"), {}, "Row 6, column “seen_on”: “soon”"),
        (dated().assign(left_on="2024-02-01"), {}, r"\(--date\) from: seen_on, left_on"),
        (dated(), {"since": "2025-01-01"}, "No case in “seen_on”"),
        (dated(), {"since": "2020-01-01"}, "before 2020-01-01"),
        (dated(), {"since": "1/2/2024"}, "not a date like"),
        (dated(), {"folds": 5}, "not both"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused_by_name(grouped, table, keys, cause):
    with pytest.raises(workup.WorkupError, match=cause):
        workup.validate(grouped, table, **{"since": "2024-01-01"} | keys)


def test_batch_gives_every_diagnosis_its_probability(tmp_path, capsys):
    built, table = workup.build(clinic(0), target="diagnosis", structure="naive", folds=0), clinic(1, 12)
    frame = workup.batch(built.case, table).to_frame()
    columns = [heading for heading in frame if heading.startswith("P(")]
    built.save(tmp_path / "m.toml")
    table.to_csv(tmp_path / "t.csv", index=False)
    assert main(["batch", str(tmp_path / "m.toml"), str(tmp_path / "t.csv"), "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["rows"]
    for (index, row), printed in zip(table.drop(columns="diagnosis").iterrows(), rows, strict=True):
        posterior = workup.assess(built.case.observe_all(row)).posterior["diagnosis"]
        assert frame.loc[index, columns].tolist() == pytest.approx(list(posterior.values()))
        assert printed["posterior"]["diagnosis"] == pytest.approx(posterior)
        assert list(printed["probabilities"].values()) == pytest.approx(list(posterior.values()))
