import csv
import json
from dataclasses import replace

import pytest

import workup
from small_cases import case_of, sign, signs
from staked_cases import priced, with_prerequisite, zoned
from workup.advice.assessment import assess, assessments
from workup.advice.decision import decide
from workup.model.setup import StopRules
from workup.wording.advice import advice_shown
from workup.wording.burdens import prerequisite_sentence
from workup.wording.numbers import duration, rough_amount
from workup.wording.plan import plan_sentence, planned_cost, remark_on, worth_paying
from workup.wording.record import advice_sentence
from workup.wording.verdict import doubling_sentence, sdp_caption, verdict

WARNING = (
    "Deciding now is expected to cost 300; testing first, 10. Start with “Scan”. "
    "Losses are taken to be in the unit of cost."
)


@pytest.mark.parametrize(
    ("case", "headline", "sentence"),
    [
        (priced(harm=5, rule="value"), "Worth testing further", "cost 300; testing first, 15."),
        (priced(rule="value", loss_per_cost=2), "Worth testing further", "cost 150; testing first, 10."),
        (priced(rule="value", loss_per_cost=0), "Worth testing further", "loss of 300; testing first, 0."),
        (priced(cost=500, rule="value"), "More tests are not worth their cost", "300; testing first, 500."),
        (
            priced(rule="value", budget=5),
            "Budget spent",
            "300; no test within the budget would improve on that.",
        ),
        (priced(rule="value").with_pending("Scan"), "Worth waiting for Scan", "300; waiting first, 0."),
        (zoned(0.99, 0.01), "Not settled: keep testing", "At 30%, it is between 10% and 90%."),
        (zoned(0.99, 0.01, 0.05), "Threshold crossed: testing can stop", "At 5.0%, it is below 10%."),
        (zoned(0.99, 0.01, 0.95), "Threshold crossed: testing can stop", "it is at or above 90%."),
        (
            zoned(0.6, 0.4),
            "These tests cannot settle it",
            "No results would take it below 10% or as high as 90%.",
        ),
        (zoned(0.6, 0.4).observe("T", "+"), "No tests left: it cannot be settled", "It stays undecided."),
        (
            case_of(0.15, signs(1, 0.9, 0.1), stop=StopRules(rule="posterior", posterior=0.8)),
            "Certain enough: testing can stop",
            "The likeliest answer has 85%, which reaches 80%.",
        ),
    ],
)
def test_each_verdict_gives_its_grounds(case, headline, sentence):
    assessment = assess(case, "plan")
    said = verdict(assessment)
    assert said.headline == headline
    assert said.sentence.endswith(sentence)
    assert "Same-decision probability" in sdp_caption(assessment)
    assert "SDP" not in plan_sentence(assessment)


def test_a_verdict_against_the_stakes_does_not_reassure():
    assessment = assess(priced())
    said = verdict(assessment)
    assert (said.headline, said.tone, said.caution) == (
        "Settled, but worth testing further",
        "warning",
        WARNING,
    )
    assert advice_sentence(advice_shown(assessment)).endswith("settled, but Scan was worth its cost")
    dear = verdict(assess(priced(0.4, 100, 100, cost=5000, loss_per_cost=2)))
    assert dear.headline == "Not settled, but not worth testing"
    assert dear.caution == "Deciding now is expected to cost 20; testing first, 5,000."


def test_a_rare_condition_is_said():
    rare = verdict(assess(case_of(0.01, [sign("T", 0.9, 0.01)])))
    assert rare.caution == "“D” is unlikely, not excluded: “T: +” (1.9% of cases) would take it to 48%."


def test_a_test_says_what_it_waits_for_and_why_it_is_ruled_out():
    case = with_prerequisite()
    assessment = assess(case)
    assert [remark_on(assessment, test) for test in assessment.tests] == ["", "waits for Fit: +"]
    assert worth_paying(assessment, assessment.tests[0]) == "228"  # 0.8 × (300 − 15)
    assert "10 (harm 5 · 30 min)" in workup.assess(case)._repr_html_()
    reason = "needs “Fit: +”, and the finding is “Fit: -”."
    assert prerequisite_sentence(case.observe("Fit", "-"), "Scan") == f"Ruled out: it {reason}"
    assert reason in workup.assess(case.observe("Fit", "-"))._repr_html_()


def test_a_sampled_plan_gives_no_figure_before_it_has_its_interval():
    case = workup.open_case("example:liver-pbc")
    *_, early, final = assessments(decide(case), "plan", futures=1000)
    top = final.tests[0].name
    assert early.awaits_figures
    assert planned_cost(early, top) == "…"
    assert "being worked out" in plan_sentence(early)
    assert "cost" not in plan_sentence(early)
    assert planned_cost(final, top).startswith("≈")
    assert "(95% interval " in plan_sentence(final)
    tied = replace(final, plan=replace(final.plan, equals=(top, final.tests[1].name)))
    assert "is about equally good" in plan_sentence(tied)
    assert [remark_on(tied, test) for test in tied.tests[:2]] == ["about equally good"] * 2


def test_a_doubled_sample_is_said():
    case = workup.open_case("example:liver-pbc")
    clear = assess(case)
    assert doubling_sentence(clear) == ""
    close = assess(case.with_stop(sdp=clear.sdp.value))
    assert f"doubled, up to {close.futures:,} futures" in doubling_sentence(close)


@pytest.mark.parametrize("kind", ["txt", "csv", "json"])
def test_the_warning_reaches_reports(kind, tmp_path):
    path = tmp_path / f"report.{kind}"
    workup.report(priced(), path)
    text = path.read_text("utf-8-sig")
    assert "Next: Scan." in text
    assert "a mistake would cost more than testing" in text
    if kind == "json":
        assert WARNING in json.loads(text)["verdict"]["caution"]


def test_the_warning_reaches_a_batch(tmp_path):
    (tmp_path / "rows.csv").write_text("id,Scan\nAnn,\nBen,+\n")
    rows = csv.DictReader(workup.batch(priced(), tmp_path / "rows.csv").to_csv().splitlines())
    assert [(row["Next test"], row["Caution"]) for row in rows] == [("Scan", WARNING), ("", "")]


def test_figures_have_no_more_digits_than_they_deserve():
    assert [rough_amount(10_295.47, error) for error in (3, 30, 300)] == ["10,295", "10,300", "10,300"]
    assert [duration(minutes) for minutes in (30, 150, 4320)] == ["30 min", "2.5 h", "3 days"]
