from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import workup
from workup.model import about
from workup.model.conditions import Condition
from workup.model.roles import Test
from workup.model.rules import LossRule, MostProbableRule, ThresholdRule
from workup.model.setup import StopRules


def cases(seed, diagnoses=("flu", "cold"), rows=90):
    rng = np.random.default_rng(seed)
    truth = rng.integers(len(diagnoses), size=rows)
    return pd.DataFrame(
        {
            "crp": (rng.normal(20, 5, rows) + 6 * truth).round(1),
            "fever": np.where(rng.random(rows) < 0.8 - 0.3 * truth, "yes", "no"),
            "swab": np.where(rng.random(rows) < 0.9 - 0.4 * truth, "pos", "neg"),
            "ward": rng.choice(["east", "west"], rows),
            "diagnosis": np.array(diagnoses)[truth],
        }
    )


def like(setup, table, **keys):
    return workup.build(table, like=workup.Case(setup), **keys)


def said(built):
    return " ".join(built.remarks)


@pytest.fixture(scope="module")
def edited():
    setup = workup.build(cases(0), present=None, bins=3, leave_out=["ward"], structure="naive").setup
    fever = replace(setup.network["fever"], label="High temperature", state_labels=("Cool", "Hot"))
    return replace(
        setup,
        network=setup.network.with_variables([fever]),
        rule=ThresholdRule(Condition("diagnosis", ("flu",)), (0.1, 0.7), ("Home", "Watch", "Treat")),
        tests=(
            Test("crp", 5, "Blood", "draw", harm=2, takes=30),
            Test("fever", 0, ask_first=True),
            Test("swab", 20, needs=(("crp", setup.network["crp"].states[-1:]), ("fever", ("yes",)))),
        ),
        shared_costs={"draw": 3},
        stop=StopRules(sdp=0.9, budget=50),
        title="Our clinic",
        description="Approved in May.",
        caveats=("Adults only.",),
    )


def test_the_tables_are_those_of_a_new_build_and_the_rest_is_kept(edited):
    new = like(edited, cases(1, rows=120)).setup
    fresh = workup.build(cases(1, rows=120), bins=3, leave_out=["ward"], structure="naive").setup
    assert new.network_fingerprint == fresh.network_fingerprint != edited.network_fingerprint
    for kept in ("rule", "stop", "shared_costs", "title"):
        assert getattr(new, kept) == getattr(edited, kept)
    assert new.tests[:2] == edited.tests[:2]
    assert (new.network["fever"].label, new.network["fever"].state_labels[1]) == ("High temperature", "Hot")
    assert about.description(new) == about.description(fresh) + " Approved in May."
    assert about.caveats(new) == (*about.caveats(fresh), "Adults only.")
    assert (new.population, new.training) == (fresh.population, fresh.training)


def test_the_same_table_changes_nothing(edited):
    built = like(edited, cases(0))
    assert built.setup.network_fingerprint == edited.network_fingerprint
    assert built.setup.policy_fingerprint == edited.policy_fingerprint
    assert not [words for words in ("50%", "costs 1", "ward") if words in said(built)]


def test_other_spellings_keep_the_models_names(edited):
    table = cases(1).replace({"yes": "Y", "no": "N", "flu": "FLU"})
    table = table.rename(columns={"fever": "High temperature", "crp": "CRP", "diagnosis": "Diagnosis"})
    assert like(edited, table).setup.network_fingerprint == like(edited, cases(1)).setup.network_fingerprint


def test_a_need_follows_its_range_and_says_so(edited):
    built = like(edited, cases(1))
    crp, cut = built.setup.network["crp"], edited.network["crp"].ranges[-1].low
    overlapping = tuple(s for s, span in zip(crp.states, crp.ranges, strict=True) if span.high > cut)
    assert dict(built.setup.test("swab").needs) == {"crp": overlapping, "fever": ("yes",)}
    assert "which Swab needs first (now “Crp: " in said(built)


def test_a_need_on_codes_follows_them_into_ranges():
    setup = workup.build(cases(0).assign(crp=[0, 1, 2] * 30), structure="naive").setup
    setup = replace(setup, tests=(Test("crp"), Test("swab", needs=(("crp", ("0",)),))))
    new = like(setup, cases(1).assign(crp=list(range(10)) * 9)).setup
    assert new.test("swab").needs == (("crp", ("<2",)),)


def test_a_test_gone_and_a_new_column_are_named(edited):
    table = cases(1).drop(columns="fever").assign(cough=["yes", "no", "no"] * 30)
    built = like(edited, table)
    assert [test.name for test in built.setup.tests] == ["crp", "swab"]
    for words in ("from: High temperature.", "no such test: cough", "Left out: “High temperature: Hot”"):
        assert words in said(built)
    assert like(edited, table, add="cough").setup.tests[-1] == Test("cough")


def test_diagnoses_that_come_and_go(edited):
    on_covid = said(like(edited, cases(1, ("flu", "cold", "covid"))))
    assert "The table adds “Covid” in Diagnosis" in on_covid
    assert "says nothing of Covid" in on_covid
    with pytest.raises(workup.WorkupError, match=r"“Diagnosis: Flu”.*no case"):
        like(edited, cases(1, ("covid", "cold")))
    naming = LossRule("diagnosis", {"cold": {"cold": 0, "flu": 9}, "flu": {"cold": 9, "flu": 0}})
    built = like(replace(edited, rule=naming), cases(1, ("flu", "covid")))
    assert built.setup.rule.loss == {"covid": {"covid": 0, "flu": 9}, "flu": {"covid": 9, "flu": 0}}
    assert "No case has “Cold”" in said(built)
    uneven = LossRule("diagnosis", {"wait": {"cold": 0, "flu": 9}, "treat": {"cold": 2, "flu": 0}})
    with pytest.raises(workup.WorkupError, match="say nothing of covid"):
        like(replace(edited, rule=uneven), cases(1, ("flu", "cold", "covid")))


@pytest.mark.parametrize(
    "text",
    [
        "Not checked for this patient type.",
        "Ours was learned from 12 past cases. Elsewhere it may do worse.",
        "Updated with 3 cases of our own. Present stands for nothing here.",
        "A 10-fold cross-validation named in the paper gave less.",
        "Signs are assumed independent given age.",
    ],
)
def test_an_authors_text_outlasts_refits_updates_edits_and_files(edited, text, tmp_path):
    setup = replace(edited, description=text, population=text, caveats=(text,))
    updated = workup.update(like(setup, cases(1)).case, cases(2))
    workup.edit(updated.setup, set={"fever=yes | diagnosis=flu": 0.5}, output=tmp_path / "m.toml")
    last = workup.build(cases(3, rows=60), like=tmp_path / "m.toml").setup
    assert (last.description, last.population, last.caveats) == (text, text, (text,))
    assert about.description(last) == f"Naive Bayes, learned from 60 past cases. {text}"


def test_a_remark_that_names_a_column_like_a_default_cost_stays():
    table = cases(0).rename(columns={"crp": "cost 1"})
    built = workup.build(table, structure="naive", costs=pd.DataFrame({"test": ["fever"], "cost": [3]}))
    assert "numbers of cases: cost 1." in said(built).lower()
    assert "Every test costs 1" not in said(built)


def test_a_tally_is_not_taken_for_single_cases(edited):
    tally = cases(1).groupby(["fever", "swab", "ward", "diagnosis"]).size().reset_index(name="count")
    with pytest.raises(workup.WorkupError, match="--count"):
        like(edited, tally)
    assert like(edited, tally, count="count").setup.training.cases == 90


def test_a_model_that_was_not_learned_is_refused():
    accuracies = pd.DataFrame({"test": ["fever"], "sensitivity": [0.8], "specificity": [0.7]})
    with pytest.raises(workup.WorkupError, match="no record of being learned"):
        workup.build(cases(0), like=workup.build(accuracies, prevalence=0.1))


def with_few(diagnosis, table):
    return table[(table.diagnosis != diagnosis) | (table.index < 30)]


def prior(built):
    target = built.setup.network["diagnosis"]
    return dict(zip(target.states, target.cpt, strict=True))


@pytest.fixture(scope="module")
def rare_viral():
    built = workup.build(
        with_few("viral", cases(0, ("viral", "bacterial"))), prevalence=0.1, structure="naive"
    )
    assert prior(built) == pytest.approx({"viral": 0.1, "bacterial": 0.9})
    return built.setup


@pytest.fixture(scope="module")
def mostly_viral():
    return with_few("bacterial", cases(1, ("viral", "bacterial")))


@pytest.mark.parametrize(
    "rule",
    [
        ThresholdRule(Condition("diagnosis", ("viral",)), (0.5,), ("No", "Yes")),
        ThresholdRule(Condition("diagnosis", ("bacterial",)), (0.5,), ("No", "Yes")),
        LossRule("diagnosis", {"wait": {"viral": 0, "bacterial": 9}, "treat": {"viral": 2, "bacterial": 0}}),
    ],
    ids=["as built", "the other condition", "losses"],
)
def test_a_bare_prevalence_stays_with_its_diagnosis_when_the_other_is_the_rarer(
    rare_viral, mostly_viral, rule
):
    refitted = like(replace(rare_viral, rule=rule), mostly_viral)
    assert prior(refitted) == pytest.approx({"viral": 0.1, "bacterial": 0.9})
    assert prior(like(refitted.setup, mostly_viral)) == pytest.approx(prior(refitted))


def test_a_new_bare_prevalence_is_that_of_the_models_condition(rare_viral, mostly_viral):
    refitted = like(rare_viral, mostly_viral, prevalence=0.2)
    assert prior(refitted) == pytest.approx({"viral": 0.2, "bacterial": 0.8})
    assert "is taken to mean" not in said(refitted)


def test_a_refit_names_its_guess_where_the_model_has_no_condition(rare_viral, mostly_viral):
    refitted = like(replace(rare_viral, rule=MostProbableRule("diagnosis")), mostly_viral, prevalence=0.2)
    assert prior(refitted) == pytest.approx({"viral": 0.8, "bacterial": 0.2})
    assert "“bacterial” is taken to mean that the condition is present" in said(refitted)


def test_a_bare_prevalence_outlasts_a_new_diagnosis(rare_viral):
    refitted = like(rare_viral, cases(1, ("viral", "bacterial", "fungal")))
    assert prior(refitted)["viral"] == pytest.approx(0.1)
