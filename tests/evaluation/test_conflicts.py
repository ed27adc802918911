import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import betabinom, binom

import field_cases as field
import workup
from workup.cli.main import parse, run
from workup.evaluation.significance import holm, smaller_tail
from workup.formats.setup_file import read_setup
from workup.model import about
from workup.model.network import Variable
from workup.reports.model_report import model_document
from workup.wording.citation import citation

FALLEN = "the sensitivity of A was 72 of 120 (60%), against the model's 85% (80% to 89%)"


def tally(*rows, columns=("D", "A")):
    return pd.DataFrame(rows, columns=[*columns, "Count"])


def fallen():
    counts = [("present", "positive", 72), ("present", "negative", 48)]
    return tally(*counts, ("absent", "positive", 112), ("absent", "negative", 168))


def drawn(case, count, recorded=field.complete, truth=None):
    rng, network = np.random.default_rng(1), case.setup.network
    return field.as_frame(network, recorded(field.drawn(truth or network, count, rng), rng))


def report_text(setup):
    return str(model_document(setup, None, "a4"))


def test_tails_and_holms_correction_are_the_textbooks():
    assert smaller_tail(72, 120, 0.85, 240) == pytest.approx(betabinom.cdf(72, 120, 204, 36))
    assert smaller_tail(9, 20, 0.1, np.inf) == pytest.approx(binom.sf(8, 20, 0.1))
    assert holm(np.array([0.04, 0.01, 0.03, 0.5])) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_an_update_leads_with_the_conflict_and_its_model_keeps_it(tmp_path):
    result = workup.update(field.small_model(), fallen(), tmp_path / "new.toml")
    (conflict,) = result.conflicts
    assert (conflict.variable, conflict.state, conflict.given) == ("A", "positive", {"D": "present"})
    assert conflict.after == pytest.approx((0.85 * 240 + 72) / 360)
    assert conflict.p_value == pytest.approx(3 * 2 * betabinom.cdf(72, 120, 204, 36))
    first, advice, *_ = result.summary(flags=True)
    assert first == f"The cases conflict with the model: {FALLEN}, and the update made it 77%."
    assert "--leave A." in advice
    data = json.loads(json.dumps(result.to_dict()))
    assert (data["warnings"], data["figures_tested"], data["conflicts"][0]["count"]) == ([first], 3, 72)
    assert data["not_tested"] == ["Not tested, as no case records them: B, C."]
    assert FALLEN in report_text(read_setup(tmp_path / "new.toml"))
    left = workup.update(field.small_model(), fallen(), leave=["A"])
    assert left.setup.caveats[0].endswith(f"{FALLEN}, and the update left it as it was.")


def test_a_kept_validation_names_its_conflicts_later(tmp_path, capsys):
    agreeing = tally(("present", "", 3), ("absent", "", 7))
    path = tmp_path / "m.toml"
    assert not workup.update(field.small_model(), agreeing, path).setup.caveats
    pd.concat([fallen(), tally(("", "negative", 2))]).to_csv(table := tmp_path / "field.csv", index=False)
    run(parse(["validate", str(path), str(table), "--keep"]))
    assert FALLEN in capsys.readouterr().out
    setup = read_setup(path)
    assert setup.validation.conflicts == workup.validate(path, table).conflicts
    assert citation(setup).headline.endswith("the cases conflicted with it.")
    for said in (FALLEN, "No diagnosis was recorded in 2 cases", about.version(setup)):
        assert said in report_text(setup)
    edited = replace(setup, network=field.with_sensitivity(field.small_model(), 0.8))
    assert f"the model as it was then: {FALLEN}" in report_text(edited)


@pytest.mark.parametrize(
    "arguments",
    [
        lambda: (field.small_model(), 400, 1000),
        lambda: (field.small_model(None), 30, 300),
        lambda: (workup.open_case("example:liver-pbc"), 500, 60),
        lambda: (field.many_diagnoses(20, 60), 600, 60),
        lambda: (field.small_model(), 1000, 60, field.follow_up_of_positives),
        lambda: (field.small_model(), 1000, 60, field.outcomes_of_the_ill),
        lambda: (field.model_of_types(), 1000, 60, field.second_test_after_a_positive),
        lambda: (field.small_model(None), 200, 300, field.complete, 5),
    ],
)
def test_cases_that_follow_the_model_raise_a_false_alarm_in_at_most_one_table_of_twenty(arguments):
    assert field.share_with_a_conflict(*arguments()) <= 0.05


def test_a_fallen_sensitivity_is_nearly_always_found():
    truth = field.with_sensitivity(case := field.small_model(), 0.6)
    assert field.share_with_a_conflict(case, 400, 100, truth=truth) >= 0.95


def test_what_the_follow_up_explains_is_said_and_hides_no_real_conflict():
    case = field.small_model()
    result = workup.validate(case, drawn(case, 1500, field.follow_up_of_positives))
    assert not result.conflicts
    assert "the specificity of A" in result.check.untested[-1]
    network = field.with_sensitivity(case, 0.85)
    truth = network.with_variables([replace(network["B"], cpt=np.array([[0.55, 0.45], [0.05, 0.95]]))])
    result = workup.validate(case, drawn(case, 1500, field.follow_up_of_positives, truth))
    assert [one.figure for one in result.conflicts] == ["sensitivity of B"]


def test_a_result_that_cannot_be_read_makes_no_conflict():
    rows = drawn(case := field.small_model(), 600)
    rows.loc[(rows["B"] == "negative") & (rows.index % 4 > 0), "B"] = "fine by me"
    check = workup.validate(case, rows).check
    assert not check.conflicts
    assert "the specificity of B" in check.untested[-1]


def test_another_prevalence_is_named_unless_it_is_set_apart():
    case = field.small_model()
    study = tally(("present", "positive", 255), ("present", "negative", 45), ("absent", "", 100))
    assert [one.figure for one in workup.update(case, study).conflicts] == ["prevalence of D"]
    assert not workup.update(case, study, leave=["D"]).conflicts
    built = workup.build(drawn(case, 400), target="D", structure="naive", prevalence=0.02).case
    result = workup.validate(built, drawn(case, 700).tail(300))
    assert all(one.variable != "D" for one in result.conflicts)
    assert any("set apart" in sentence for sentence in result.check.untested)


def test_rows_that_the_model_learned_from_do_not_test_it():
    rows = drawn(field.small_model(), 300)
    built = workup.build(rows, target="D", structure="naive").case
    check = workup.validate(built, rows).check
    assert (check.tested, check.untested[0].endswith("300 of 300.")) == (0, True)
    more = pd.concat([rows, drawn(field.small_model(), 100)])
    assert not workup.update(built, more).conflicts


def test_a_result_that_the_model_holds_impossible_is_a_conflict():
    case = field.small_model(None)
    perfect = case.with_network(field.with_sensitivity(case, 1.0))
    rows = tally(("present", "positive", 29), ("present", "negative", 1), ("absent", "negative", 0))
    rows = pd.concat([rows, tally(("absent", "", 70))])
    for result in (workup.validate(perfect, rows), workup.update(perfect, rows, weight=50)):
        assert [(one.figure, one.count, one.cases) for one in result.conflicts] == [
            ("sensitivity of A", 29, 30)
        ]


def test_equal_rows_are_one_figure_even_where_the_other_parent_is_not_recorded():
    network = field.small_model().setup.network
    table = np.array([[[0.85, 0.15]] * 2, [[0.4, 0.6], [0.7, 0.3]]])
    age = Variable("Age", ("young", "old"), (), np.array([0.5, 0.5]))
    network = network.with_only(
        [network["D"], age, replace(network["A"], parents=("D", "Age"), cpt=table, sample_sizes=240.0)]
    )
    case = workup.new_case(network, decision={"rule": "most-probable", "target": "D"}, tests={"A": {}})
    rows = pd.concat([fallen(), tally(("absent", "positive", "old", 60), columns=("D", "A", "Age"))])
    found = {one.figure: one for one in workup.update(case, rows, weight=np.inf, count="Count").conflicts}
    assert found["sensitivity of A"].cases == 120
    assert 0.77 < found["sensitivity of A"].after < 0.85


def test_a_folder_of_cases_is_tested_and_said_to_be_a_sample(tmp_path):
    case = field.small_model()
    for number, outcome in enumerate(["present"] * 12 + [None] * 4):
        entered = case.observe("B", "negative")
        workup.save_case(entered.with_outcome(outcome) if outcome else entered, tmp_path / f"{number}.workup")
    validated = workup.validate(case, tmp_path)
    assert "sensitivity of B" in [one.figure for one in validated.conflicts]
    for shown in (
        list(validated.summary()),
        list(workup.update(case, tmp_path).summary()),
        model_document(case.setup, validated, "a4"),
    ):
        assert "4 of 16 (25%). Confirmed cases may be a biased sample" in str(shown)


def dated(late_truth):
    case = field.small_model()
    rows = pd.concat([drawn(case, 362), drawn(case, 368, truth=late_truth)], ignore_index=True)
    return rows.assign(Date=pd.date_range("2025-01-01", periods=365).repeat(2))


def test_a_drift_is_found_dated_and_drawn(tmp_path, qapp):
    network = (case := field.small_model()).setup.network
    worse = replace(network["B"], cpt=np.array([[0.9, 0.1], [0.5, 0.5]]))
    result = workup.validate(case, dated(network.with_variables([worse])), tmp_path / "report.html")
    data = json.loads(json.dumps(result.to_dict()))["over_time"]
    assert [one["cases"] for one in data["periods"][:3]] == [62, 56, 62]
    first = [path for path in result.paths if path.row < 64]
    assert data["periods"][0]["expected"] == pytest.approx(
        np.mean([p.with_all.probabilities[0] for p in first])
    )
    assert data["periods"][0]["observed"]["value"] == np.mean([path.truth == 0 for path in first])
    assert data["drift"]["after"]["first"] == "2025-07-01"
    page = (tmp_path / "report.html").read_text()
    assert "drifted from about Jul 2025 on" in page
    assert "Jan 2025: expected" in page
    assert "2025-07-01" in citation(result.new_case().setup).text
    assert workup.validate(case, dated(None)).over_time.drift is None


@pytest.mark.parametrize("keys", [{}, {"shape": (0.1, 5)}, {"odds": (3, 3)}, {"copies": 5}])
def test_a_steady_calibration_is_seldom_called_a_drift(keys):
    assert field.share_with_a_drift(300, 200, **keys) <= 0.05


def test_periods_are_joined_until_they_are_full_and_bad_dates_lose_no_validation():
    case, rows = field.small_model(), dated(None).iloc[::7].copy()
    periods = workup.validate(case, rows).over_time.periods
    assert min(one.cases for one in periods) >= 30
    assert sum(one.cases for one in periods) == len(rows)
    assert "needs two periods" in workup.validate(case, rows.head(40)).remarks[-1]
    for dates, cause in (
        (["01/02/2025", "03/04/2025"], "day or the month"),
        (["2025-01-01", "soon"], "soon"),
    ):
        rows["Date"] = np.resize(dates, len(rows))
        result = workup.validate(case, rows)
        assert result.over_time is None
        assert cause in result.remarks[-1]
        with pytest.raises(workup.WorkupError, match=cause):
            workup.validate(case, rows, date="Date")
