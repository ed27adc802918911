"""The differential, the verdict on a doubtful diagnosis, and what separates the first two diagnoses."""

import itertools
import json
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

import workup
from diagnosis_tables import ACTIONS, alike_faults, from_matrix, triage
from workup.advice.decision import decide
from workup.advice.explaining.contrast import contrast
from workup.advice.sensitivity.analysis import analyse
from workup.model.errors import TooLarge
from workup.model.findings import Finding
from workup.model.network import Network, Variable
from workup.reports.details import details
from workup.reports.facts import gather, standing_of
from workup.reports.note import note
from workup.reports.patient_sheet import patient_sheet
from workup.wording.advice import advice_shown
from workup.wording.chance import more_tests_answer
from workup.wording.contrast import contrast_sentences
from workup.wording.differential import differential_text, leaders_after, short_list
from workup.wording.record import advice_sentence
from workup.wording.verdict import sdp_cell, verdict

WRONG = "more likely wrong than right"


def tangled(seed, faults):
    """Tests that depend on each other, under one variable of diagnoses or three faults. With its joint."""
    rng = np.random.default_rng(seed)
    sizes = {"A": 2, "B": 2, "C": 2} if faults else {"A": 4}
    roots = tuple(sizes)
    parents = dict.fromkeys(roots, ()) | {"W": roots, "X": (*roots, "W"), "Y": (*roots, "X"), "Z": roots}
    sizes |= {"W": 2, "X": 3, "Y": 2, "Z": 3}
    variables = [
        Variable(
            name,
            tuple(f"s{i}" for i in range(sizes[name])),
            above,
            rng.dirichlet(np.ones(sizes[name]), [sizes[one] for one in above]),
        )
        for name, above in parents.items()
    ]
    names = list(parents)
    operands = [(one.cpt, [names.index(name) for name in (*one.parents, one.name)]) for one in variables]
    joint = np.einsum(*itertools.chain(*operands), range(len(names)))
    rule = {"faults": {name: ["s0"] for name in roots}} if faults else {"target": "A"}
    case = workup.new_case(
        Network(variables), decision={"rule": "most-probable", **rule}, tests=dict.fromkeys("WXYZ", 1)
    )
    return case, names, joint


@pytest.mark.parametrize("faults", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_ratios_and_the_best_test_agree_with_the_full_joint(seed, faults):
    case, names, joint = tangled(seed, faults)
    case = case.observe("W", "s1").enter(Finding("Z", (1.0, 0.2, 0.5))).observe("Y", "s0")

    def given(condition, findings):
        table = joint
        held = Finding(condition.variable, tuple(condition.mask(case.setup.network) * 1.0))
        for one in (held, *findings):
            table = table * np.reshape(one.likelihood, [-1 if n == one.variable else 1 for n in names])
        return table

    found = contrast(decide(case))
    assert len(found.weights) == 3
    for weight in found.weights:
        others = [one for one in case.findings if one != weight.finding]
        first, second = (given(c, case.findings).sum() / given(c, others).sum() for c in found.pair)
        assert weight.ratio == pytest.approx(first / second)
    assert found.prior_odds == pytest.approx(given(found.pair[0], ()).sum() / given(found.pair[1], ()).sum())

    def results(test):
        axes = tuple(i for i, name in enumerate(names) if name != test)
        rows = np.array([given(c, case.findings).sum(axes) for c in found.pair])
        return rows / rows.sum(axis=1, keepdims=True)

    best = max("XZ", key=lambda test: (results(test) * np.log(results(test) / results(test).mean(0))).sum())
    assert found.test.name == best
    assert found.test.chances == pytest.approx(results(best)[:, int(found.test.state[1:])])


def said(case):
    advice = workup.assess(case)
    return contrast_sentences(advice, contrast(advice.current))


def test_the_sentences_name_the_test_and_the_findings_for_each():
    chances = {"Fever": [0.8, 0.2, 0.01], "Cough": [0.3, 0.6, 0.01], "Rash": [0.1, 0.7, 0.5]}
    case = from_matrix(["Flu", "Measles", "Gout"], chances, [2, 1, 1]).observe_all(
        {"Fever": "yes", "Cough": "yes"}
    )
    assert said(case) == [
        "The best test between the first two is “Rash”: “Yes” in 10% with “Flu”, 70% with “Measles”.",
        "For “Flu” over “Measles” — Fever: Yes (×4).",
        "For “Measles” over “Flu” — Cough: Yes (×2).",
        "Before any finding, the odds favoured “Flu” (×2).",
    ]
    assert "“Rash” would, but is unavailable" in said(case.with_unavailable("Rash"))[0]
    assert said(alike_faults([35, 33, 32]))[0] == "No test that is left tells “Fuse” from “Relay”."


def test_advise_explains_on_request():
    case = triage().observe("Sign 3", "yes")
    assert "contrast" not in workup.assess(case, futures=200).to_dict()
    advice = workup.assess(case, futures=200, explain=True)
    figures = json.loads(json.dumps(advice.to_dict(), allow_nan=False))
    assert [one["states"] for one in figures["contrast"]["diagnoses"]] == [["Illness 3"], ["Illness 2"]]
    assert figures["contrast"]["likelihood_ratios"] == {"Sign 3": pytest.approx(0.9 / 0.3)}
    lines = [block for block in advice.summary() if isinstance(block, str)]
    assert {f"  {sentence}" for sentence in figures["reasons"]} <= set(lines)
    assert any(line.startswith("  Differential: Illness 3 61% (Emergency)") for line in lines)


@pytest.mark.parametrize(
    "stop", [{}, {"rule": "value", "loss_per_cost": 0.01}, {"rule": "posterior", "posterior": 0.3}]
)
def test_no_verdict_reassures_about_a_diagnosis_that_is_more_likely_wrong(stop):
    case = alike_faults([35, 33, 32], stop=stop)
    for one in (case, case.observe("Noise", "no")):
        advice = workup.assess(one)
        found = verdict(advice)
        assert (found.tone, found.bar) == ("warning", None)
        assert WRONG in found.headline + found.caution
        assert "Fuse 35%, Relay 33% and Wire 32%" in found.caution
        assert WRONG in advice_sentence(advice_shown(advice)).lower()
        assert "100 of 100" not in " ".join(more_tests_answer(advice))
    advice = workup.assess(case)
    assert WRONG in verdict(advice).headline
    assert WRONG in sdp_cell(advice)
    assert "Fuse 100%" not in str(list(advice.summary()))
    assert WRONG in more_tests_answer(advice).lead


def test_a_likely_leader_of_a_group_is_not_plainly_settled():
    assert (
        verdict(workup.assess(alike_faults([70, 30, 0]))).headline
        == "Settled, but not the only one that fits"
    )
    assert verdict(workup.assess(alike_faults([70, 0, 0]))).headline == "Settled: testing can stop"


def test_the_short_list_sums_the_rest_and_suggests_no_order_among_equals():
    assert differential_text(decide(triage()), 5) == "none of the 30 stands out yet"
    current = decide(triage().observe("Sign 3", "yes"))
    assert (
        differential_text(current, 5)
        == "Illness 3 61% (Emergency) · Illness 2 20% (Self-care) · 28 others 19%"
    )
    assert leaders_after(triage(), "Sign 3", "yes", 2) == [("Illness 3", "61%"), ("Illness 2", "20%")]


def test_what_must_not_be_missed_is_listed_after_the_first_two():
    watched = [{"variable": "Diagnosis", "states": [f"Illness {i}"], "level": 0.001} for i in range(9, 20)]
    rows = short_list(decide(triage(must_not_miss=watched).observe("Sign 3", "yes")), 5).rows
    assert [row.alert for row in rows] == [False, False, True, True, True]


def test_a_warning_on_an_action_is_no_row_of_the_differential():
    case = triage(must_not_miss=[{"variable": "Action", "states": ["Emergency"], "level": 0.05}])
    rows = short_list(decide(case.observe("Sign 3", "yes")), 5).rows
    assert {row.condition.variable for row in rows} == {"Diagnosis"}


def test_the_patient_s_sheet_does_not_call_an_action_a_cause():
    case = triage(population="Cases with exactly one of the 30 diagnoses.")
    case = case.observe_all({f"Sign {i}": "yes" if i in (3, 4) else "no" for i in range(30)})
    sheet = repr(patient_sheet(standing_of(case), datetime.now().astimezone()))
    assert "The advice is: Emergency" in sheet
    assert "get help right away" in sheet


def test_a_report_on_a_large_table_makes_no_plan_and_lists_few_tests():
    chances = np.random.default_rng(0).uniform(0.05, 0.3, (330, 320))
    case = from_matrix([f"D{i}" for i in range(320)], {f"T{i}": r for i, r in enumerate(chances)}, [1] * 320)
    report = gather(replace(case, criterion="infogain", futures=200))
    assert report.planned.plan is None
    unknown = next(section for section in details(report) if section.heading == "Still unknown")
    listed = unknown.blocks[-1].rows[0][1]
    assert listed.startswith(f"{report.standing.assessment.tests[0].name}; ")
    assert listed.endswith("and 310 more")


def test_sensitivity_is_refused_where_its_slopes_would_fill_the_memory():
    chances = {f"T{i}": np.linspace(0.1, 0.9, 1000) for i in range(8)}
    case = from_matrix([f"D{i}" for i in range(1000)], chances, [1] * 1000)
    with pytest.raises(TooLarge, match="1,000 possible decisions"):
        analyse(decide(case.observe_all(dict.fromkeys(chances, "yes"))))


def test_the_figure_beside_an_action_is_that_action_s():
    current = decide(triage().observe("Sign 4", "yes"))
    assert current.posterior["Action"]["Emergency"] < 0.5
    assert (current.decision, current.query_condition.states) == (ACTIONS[0], (ACTIONS[0],))


def test_the_note_and_the_patient_s_sheet_name_diagnoses_and_not_their_actions():
    standing = standing_of(triage().observe("Sign 3", "yes"), plan_figures=False)
    assert "Differential: Illness 3 61% (Emergency); " in note(standing, datetime.now().astimezone())
    sheet = repr(patient_sheet(standing, datetime.now().astimezone()))
    assert "'Illness 3'" in sheet
    assert "27 other causes" in sheet
