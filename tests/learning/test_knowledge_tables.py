"""Knowledge tables in each of their forms, and what is refused."""

import numpy as np
import pandas as pd
import pytest

import workup
from workup.learning.knowledge.figures import floored
from workup.model.errors import TooLarge, WorkupError

FEVER, COUGH = [0.9, 0.2, 0.75], [0.8, 0.6, 0]
WIDE = "Disease,Fever,Cough\nFlu,90%,80%\nCold,20%,60%\nMeningitis,75%,"
PAIRS = [("Flu", "Fever", 0.9), ("Flu", "Cough", 0.8), ("Cold", "Fever", 0.2), ("Cold", "Cough", 0.6)]
PAIRS += [("Meningitis", "Fever", 0.75)]


def long(headings, row):
    return "\n".join([headings, *(row.format(*pair) for pair in PAIRS)])


def chances(built, finding, result="yes"):
    variable = built.setup.network[finding]
    return variable.cpt[:, variable.index_of(result)].tolist()


@pytest.mark.parametrize(
    "text",
    [
        WIDE,
        "Disease,Fever,Cough\nFlu,0.9,0.8\nCold,0.2,0.6\nMeningitis,0.75,0",
        "Disease;Fever;Cough\nFlu;0,9;0,8\nCold;0,2;0,6\nMeningitis;0,75;-",
        "Disease,Fever,Cough\nFlu,0.9,0.8\nCold,0.2,0.6\nMeningitis,0.75,NaN",
        "Disease,Fever (%),Cough (%)\nFlu,90,80\nCold,20,60\nMeningitis,75,0",
        "Disease,Prior,Fever,Cough\nFlu,1,90,80\nCold,1,20,60\nMeningitis,1,75,0",
        "Disease,Fever,Cough\nFlu,9/10,8 of 10\nCold,2/10,6 in 10\nMeningitis,30/40,",
        "Fever,Cough,Disease,Notes\n90%,80%,Flu,winter\n20%,60%,Cold,\n75%,,Meningitis,rare",
        "Symptom,Flu,Cold,Meningitis\nFever,90%,20%,75%\nCough,80%,60%,",
        "Finding \\ Disease,Flu,Cold,Meningitis\nFever,0.9,0.2,0.75\nCough,0.8,0.6,0",
        "ID,Symptom,Flu,Cold,Meningitis\n1,Fever,90%,20%,75%\n2,Cough,80%,60%,",
        ",Fever,Cough\nFlu,90%,80%\nCold,20%,60%\nMeningitis,75%,",
        long("Disease,Finding,Probability", "{},{},{}"),
        long("Frequency,Symptom,Condition", "{2:.0%},{1},{0}"),
        long("Diagnosis,Test,Sensitivity", "{},{},{}"),
        long("Disease,Symptom,Seen in", "{},{},{}"),
        long("Disease,Finding,Result,Probability", "{},{},yes,{}"),
        long("Disease,Finding,Probability", "{},{},{}") + "\nflu,fever,90%",
    ],
)
def test_every_form_gives_the_same_model(build, text):
    built = build(text, floor=0)
    assert built.kind == "knowledge"
    assert built.setup.network[built.setup.diagnosis].states == ("Flu", "Cold", "Meningitis")
    assert [test.name for test in built.setup.tests] == ["Fever", "Cough"]
    assert chances(built, "Fever") == pytest.approx(FEVER)
    assert chances(built, "Cough") == pytest.approx(COUGH)


def test_a_data_frame_with_its_diagnoses_as_the_index():
    frame = pd.DataFrame({"Fever": FEVER, "Cough": [0.8, 0.6, None]}, index=["Flu", "Cold", "Meningitis"])
    built = workup.build(frame.rename_axis("Disease"))
    posterior = workup.assess(built.case, observe={"Cough": "yes"}).posterior["Disease"]
    assert posterior["Meningitis"] == pytest.approx(0.001 / 1.401)


@pytest.mark.parametrize(
    ("cell", "share"),
    [
        ("Obligate (100%)", 0.999),
        ("Very frequent (99-80%)", 0.895),
        ("very_frequent", 0.895),
        ("HP:0040282", 0.545),
        ("HP_0040283", 0.17),
        ("HP:0040283 (Occasional)", 0.17),
        ("Very rare (<4-1%)", 0.025),
        ("Excluded (0%)", 0.001),
    ],
)
def test_frequency_words(build, cell, share):
    built = build(f"Disease,Fever,Rash\nFlu,{cell},frequent\nCold,frequent,occasional")
    assert chances(built, "Fever")[0] == pytest.approx(share)


def test_counts_give_sample_sizes_and_a_zero_touches_only_its_own_row(build):
    fever = build("Disease,Fever\nFlu,12/40\nCold,0/9\nMumps,50%").setup.network["Fever"]
    assert fever.cpt[:, 0] == pytest.approx([0.3, 0.05, 0.5])
    assert fever.sample_sizes.tolist() == [40, 10, np.inf]


@pytest.mark.parametrize(
    "text",
    [
        "Disease,Prior,Fever\nFlu,1,90%\nCold,3,20%\nCost,,7",
        "Disease,Prevalence,Fever\nFlu,1 in 300,90%\nCold,1/100,20%\nCost,,$7",
        "Disease,Frequency,Fever\nFlu,0.25,90%\nCold,0.75,20%\nCost,,7\nHarm,,0.5",
        "Disease,Finding,Cases,Total,Prior,Cost\nFlu,Fever,9,10,1,7\nCold,Fever,2,10,3,7",
        "Finding,Flu,Cold,Cost\nPrior,25%,75%,\nFever,90%,20%,7",
        "Disease,Finding,Probability,Prior,Cost\nFlu,Fever,0.9,0.25,7\nCold,Fever,0.2,0.75,",
        "Disease,Finding,Probability,Cost\nFlu,Prior,0.25,\nCold,Prior,0.75,\nFlu,Fever,0.9,7\nCold,Fever,0.2,7",
    ],
)
def test_priors_and_costs(build, text):
    setup = build(text).setup
    assert setup.network[setup.diagnosis].cpt == pytest.approx([0.25, 0.75])
    assert [(test.name, test.cost) for test in setup.tests] == [("Fever", 7)]


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Disease,Cough: dry,Cough: wet\nFlu,60%,30%\nCold,,50%\nMumps,,", "none of these"),
        ("Disease,Cough=dry,Cough=wet,Cough=no\nFlu,60%,30%,10%\nCold,,50%,\nMumps,,,", "no"),
        ("Disease,Cough (dry),Cough (wet),Cough (no)\nFlu,.6,.3,.1\nCold,0,.5,.5\nMumps,0,0,1", "no"),
        (
            "Disease,Finding,Result,Probability\nFlu,Cough,dry,0.6\nFlu,Cough,wet,0.3\nCold,Cough,wet,0.5\n"
            "Mumps,Cough,none,1",
            "none",
        ),
    ],
)
def test_several_results(build, text, rest):
    cough = build(text, floor=0).setup.network["Cough"]
    assert cough.states == ("dry", "wet", rest)
    assert cough.cpt == pytest.approx(np.array([[0.6, 0.3, 0.1], [0, 0.5, 0.5], [0, 0, 1]]))


def test_headings_that_only_share_a_word_are_separate_findings(build):
    built = build("Disease,Pain (chest),Pain (back)\nFlu,60%,70%\nCold,10%,5%")
    assert [test.name for test in built.setup.tests] == ["Pain (chest)", "Pain (back)"]


def test_a_listed_no_leaves_the_rest_to_yes(build):
    text = "Disease,Finding,Result,Probability\nFlu,Fever,no,0.1\nCold,Fever,yes,0.2\nMumps,Rash,yes,1"
    assert chances(build(text, floor=0), "Fever") == pytest.approx([0.9, 0.2, 0])


@pytest.mark.parametrize("seed", range(20))
def test_the_floor_bounds_every_result_and_leaves_other_rows_alone(seed):
    rng = np.random.default_rng(seed)
    results, floor = rng.integers(2, 8), rng.uniform(0, 0.45)
    shares = np.vstack([rng.dirichlet(np.full(results, 0.4), 30), np.eye(results)[:1]])
    raised, least = floored(shares, floor), floor / (results - 1)
    assert raised.sum(axis=1) == pytest.approx(1)
    assert raised.min() >= least - 1e-12
    assert raised[-1, 0] == pytest.approx(1 - floor)
    assert raised[(shares >= least).all(axis=1)] == pytest.approx(shares[(shares >= least).all(axis=1)])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (long("Disease,Finding,Probability", "{},{},{}") + "\nFlu,Cough,0.7", "Rows 3 and 7 .*Cough.*Flu"),
        (long("Disease,Finding,Probability", "{},{},{}") + "\nFlu,Rash,140%", "more than 100%.*Rash"),
        (WIDE + "frequnt", "Row 4, column “Cough”: “frequnt” is no probability"),
        ("Disease,Fever,Fever\nFlu,90%,80%\nCold,20%,60%", "different figures for “Fever”"),
        (WIDE + "?", "Row 4, column “Cough”"),
        (WIDE + "0.1-0.2", "is a range"),
        (WIDE + "1", "1% or 100%"),
        (WIDE + "\nFlu,1%,2%", "“Flu” is also in row 2"),
        ("Disease,Fever,Cough\nFlu,0.9,0.8\nCold,0.2,60", "“60” is above 1"),
        ("Disease,Prior,Fever,Cough\nFlu,1,5,3\nCold,2,2,4", "--kind|could be a grade"),
        ("Disease,Prior,A,B,C\nFlu,1,50,30,0.5\nCold,2,20,40,0.2", "could be a share or per cent"),
        ("Disease,N,Prior,Fever,Cough\nFlu,40,1,12,30\nCold,50,1,20,40", "counts or per cent"),
        ("Symptom,Flu,Cold\nFever,90%,20%\nRash,5%,120%\nCough,9%,8%", "Row 3, column “Cold”"),
        ("Disease,Cough: dry,Cough: wet\nFlu,60%,70%\nCold,5%,5%", "Flu.*Cough.*130%"),
        ("Disease,Rash: mild,Rash: severe\nFlu,40%,60%\nCold,30%,", "Cold.*where the rest belongs"),
        (
            "Disease,Finding,Probability,Prior\nFlu,A,0.9,0.2\nFlu,B,0.1,0.3\nCold,A,0.2,0.7",
            "“Flu” has “0.3”",
        ),
    ],
)
def test_what_could_be_misread_is_refused_with_its_cause(build, text, cause):
    with pytest.raises(WorkupError, match=cause):
        build(text)


@pytest.mark.parametrize(
    "text",
    [
        "Disease,Fever,Cough\nFlu,1,1\nCold,0,1\nMumps,1,0",
        "Diagnosis,Fever,Cough\nFlu,yes,yes\nCold,no,yes\nMumps,yes,no",
        "Disease,Fever,Cough\nFlu,X,X\nCold,,X\nMumps,X,",
        "Disease,Fever,Cough\nFlu,90,80\nCold,20,60\nMumps,75,0",
        "Disease,Fever,Cough\nFlu,high,dry\nCold,none,wet\nMumps,high,none",
        "Krankheit,Fieber,Husten\nGrippe,1,1\nSchnupfen,0,1\nMumps,1,0",
        "Name,Fever,Cough\nFlu,0.9,0.8\nCold,0.2,0.6\nMumps,0.7,0.1",
        "Hypothesis,Prior,Fever\nFlu,0.5,0.9\nCold,0.5,0.2",
        long("Krankheit,Befund,Anteil", "{},{},{}"),
        long("Disease,Symptom", "{},{}"),
    ],
)
def test_a_table_of_several_possible_kinds_is_refused_with_the_choice(build, text):
    with pytest.raises(WorkupError, match=r"more than one way.*--kind"):
        build(text)
    kind = "hypotheses" if "dry" in text else "knowledge"
    assert build(text, kind=kind).setup.tests


@pytest.mark.parametrize("cells", [("90%,80%", "20%,60%", "50%,10%"), ("0.9,0.8", "0.2,0.6", "0.5,0.1")])
@pytest.mark.parametrize(("heading", "name"), [("", ""), ("Disease,", ","), ("Disease,", "Flu,")])
def test_shares_are_not_taken_for_results_where_the_names_are_missing(build, cells, heading, name):
    rows = zip((6, 3, 1), ("GP", "Self-care", "GP"), cells, strict=True)
    text = "\n".join([f"{heading}Prior,Action,Fever,Cough", *(f"{name}{p},{a},{c}" for p, a, c in rows)])
    with pytest.raises(WorkupError, match="more than one way"):
        build(text)
    with pytest.raises(WorkupError, match=r"No column names the diagnoses|is missing|two or more diagnoses"):
        build(text, kind="knowledge")


def test_one_row_for_each_diagnosis_is_never_learned_from_as_past_cases(build):
    with pytest.raises(WorkupError, match=r"has one row.*--kind knowledge"):
        build(WIDE, kind="cases")


@pytest.mark.parametrize(("heading", "prefix"), [("Sample", "P"), ("Observation", ""), ("Observation", "P")])
def test_past_cases_with_shares_and_names_stay_past_cases(build, heading, prefix):
    rows = [f"{prefix}{i},0.{i + 10},0.{90 - i},{i % 2}" for i in range(30)]
    assert build("\n".join([f"{heading},a,b,sick", *rows]), folds=0, structure="naive").kind == "cases"


def test_more_than_a_thousand_findings_are_saved_and_opened(build, tmp_path):
    rows = [",".join([name, *[share] * 2000]) for name, share in (("Flu", "0.25"), ("Cold", "0.5"))]
    headings = ",".join(["Disease", *(f"Sign {i}" for i in range(2000))])
    build("\n".join([headings, *rows]), output=tmp_path / "wide.toml")
    assert len(workup.open_case(tmp_path / "wide.toml").setup.tests) == 2000


def test_too_many_diagnoses_are_refused(build):
    with pytest.raises(TooLarge, match="2,001 diagnoses"):
        build("\n".join(["Disease,Fever", *(f"Disease {i},5%" for i in range(2001))]))
