"""Tables as clinicians, papers and engineers lay them out: each gives the right posterior, or a way out."""

import numpy as np
import pandas as pd
import pytest

import workup
from workup.model.errors import WorkupError
from workup.tables.grids import check_size

EQUAL, PRIORS = [1, 1, 1], [6, 3, 1]
FEVER, COUGH = np.array([0.9, 0.2, 0.5]), np.array([0.8, 0.6, 0.1])
WIDE = "Disease,Fever,Cough\nFlu,90%,80%\nCold,20%,60%\nStrep,50%,10%"
NAMES = ["Flu", "Cold", "Strep"]


def with_column(heading, *cells):
    rows = zip(WIDE.split("\n"), (heading, *cells), strict=True)
    return "\n".join(row.replace(",", f",{cell},", 1) for row, cell in rows)


def long(headings, row):
    """`row` is formatted with the diagnosis, the finding, the per cent and the prior."""
    pairs = [
        (name, finding, round(100 * shares[i]), PRIORS[i] / 10)
        for i, name in enumerate(NAMES)
        for finding, shares in (("Fever", FEVER), ("Cough", COUGH))
    ]
    return "\n".join([headings, *(row.format(*pair) for pair in pairs)])


def check_posterior(built, priors):
    assert [test.name for test in built.setup.tests] == ["Fever", "Cough"]
    found = workup.assess(built.case, observe={"Fever": "yes", "Cough": "no"}).current.differential
    joint = priors * FEVER * (1 - COUGH)
    by_name = {name.split()[0]: p for name, p in found.items()}
    assert by_name == pytest.approx(dict(zip(NAMES, joint / joint.sum(), strict=True)))


@pytest.mark.parametrize(
    ("text", "priors"),
    [
        (with_column("Prévalence", "60%", "30%", "10%"), PRIORS),
        (with_column("Herd prevalence", "6%", "3%", "1%"), PRIORS),
        (with_column("% of cases", "60%", "30%", "10%"), PRIORS),
        (with_column("Prevalence", "1:100", "5 per 1000", "1 in 600"), PRIORS),
        (with_column("Mortality", "1%", "0%", "2%"), EQUAL),
        (with_column("Treatment", "Oseltamivir", "Fluids", "Penicillin"), EQUAL),
        (with_column("Prior", "60%", "30%", "10%") + "\nTotal,100%,,\nCost,,1,5", PRIORS),
        (WIDE + "\nAll patients,55%,50%\nSource: a textbook,,", EQUAL),
        ("Disease,Fever,Cough\nFlu,85-95%,>60%\nCold,10 to 30%,~60%\nStrep,50%,<20%", EQUAL),
        ("Disease,Fever (%),Cough (%)\nFlu,85–95,80\nCold,20,60\nStrep,50,<20", EQUAL),
        ("Disease,N,Fever (n),Cough (n)\nFlu,100,90,80\nCold,50,10,30\nStrep,20,10,2", EQUAL),
        ("Disease,N,Fever,Cough\nFlu,1000,900,800\nCold,50,10,30\nStrep,20,10,2", EQUAL),
        ("Disease,N,Fever,Cough\nFlu,100,90,80\nCold,50,20,60\nStrep,20,50,10", EQUAL),
        (
            "Symptom,All,Flu (n=100),Cold (n=50),Strep (n=20),P\n"
            "Fever,110 (65%),90 (90%),10 (20%),10 (50%),0.001\n"
            "Cough,112 (66%),80 (80%),30 (60%),2 (10%),0.02",
            EQUAL,
        ),
        (",Flu,Cold,Strep\nPrior,0.6,0.3,0.1\nFever,0.9,0.2,0.5\nCough,0.8,0.6,0.1", PRIORS),
        (long("Disease,Symptom,n,N", "{},{},{},100"), EQUAL),
        (long("Disease,Symptom,Prevalence,Source", "{},{},{}%,a textbook"), EQUAL),
        (long("Disease,Probability,Symptom,Frequency", "{0},{3},{1},{2}%"), PRIORS),
        (long("Fault,Failure rate,Test,Detection probability", "{0},{3},{1},{2}%"), PRIORS),
        (long("OrphaCode,Disorder,HPO ID,HPO Term,HPO Frequency", "1,{0},HP:1,{1},{2}%"), EQUAL),
        (
            "Disease,Prior,Symptom,Frequency\nFlu,6,Fever,90%\n,,Cough,80%\nCold,3,Fever,20%\n,,Cough,60%\n"
            "Strep,1,Fever,50%\n,,Cough,10%",
            PRIORS,
        ),
    ],
)
def test_the_posterior_is_that_of_the_table(build, text, priors):
    check_posterior(build(text), priors)


def test_a_data_frame_either_way_round():
    frame = pd.DataFrame({"Fever": FEVER, "Cough": COUGH}, index=NAMES)
    check_posterior(workup.build(frame), EQUAL)
    check_posterior(workup.build(frame.rename_axis("Disease").T), EQUAL)


@pytest.mark.parametrize(
    ("text", "cause", "way_out", "priors"),
    [
        (WIDE.replace("10%", "n/a"), r'--code "\*:n/a=', {"code": ["*:n/a=10%"]}, EQUAL),
        (
            WIDE.replace("90%", "+++").replace("60%", "often"),
            r"--kind knowledge|\+\+\+=…%,often=…%",
            {"code": ["*:+++=90%,often=60%"]},
            EQUAL,
        ),
        (with_column("Frequency", "6%", "3%", "1%"), '--prior "Frequency"', {"prior": "Frequency"}, PRIORS),
        (with_column("Hint", "aches", "nose", "throat"), '--leave-out "Hint"', {"leave_out": "Hint"}, EQUAL),
        (with_column("Prior", "high", "high", "low"), "--prior none", {"prior": "none"}, EQUAL),
    ],
)
def test_a_refusal_names_a_way_out_that_works(build, text, cause, way_out, priors):
    with pytest.raises(WorkupError, match=cause):
        build(text)
    check_posterior(build(text, **way_out), priors)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Disease,Fever (%),Cough (%)\nFlu,0.9,0.8\nCold,0.2,0.6", "share or per cent"),
        ("Disease,Fever,Cough,Rash\nFlu,90%,80%,1\nCold,20%,60%,0.5", "1% or 100%"),
        (with_column("Prior", "60%", "39.5%", "0.5"), "has no % sign"),
        ("Disease,Fever,Cough\nFlu (n=100),90,80\nCold (n=50),10,30", r"\(n\) or \(%\)"),
        ("Disease,Fever,Cough\nViral,,\nFlu,90%,80%\nBacterial,,\nStrep,50%,10%", "subheading"),
        (long("Disease,Symptom,P(disease|symptom)", "{},{},{}%"), "not how often"),
        ("disease_name,hpo_id,evidence,frequency\nA,HP:1,PCS,3/4\nA,HP:2,PCS,\nB,HP:1,TAS,1/4", "unknown"),
    ],
)
def test_what_could_be_misread_is_refused(build, text, cause):
    with pytest.raises(WorkupError, match=cause):
        build(text, kind="knowledge")


@pytest.mark.parametrize("names", ["Disease", "Diagnosis", "Fault"])
def test_words_for_how_often_do_not_become_results(build, names):
    with pytest.raises(WorkupError, match="--kind knowledge"):
        build(f"{names},Prior,Fever,Cough\nFlu,1,usually,often\nCold,2,rarely,sometimes")


def test_a_long_table_can_have_a_row_for_every_pair():
    check_size(2_000 * 2_000 + 1, 3)
    with pytest.raises(WorkupError, match="past the limit"):
        check_size(2_000 * 2_000 + 1, 4)


def test_hpo_annotations(build):
    text = "database_id,disease_name,qualifier,hpo_id,evidence,frequency\n"
    text += "OMIM:1,A,,HP:1,PCS,3/4\nOMIM:1,A,NOT,HP:2,PCS,\nORPHA:2,B,,HP:1,TAS,HP:0040283\n"
    network = build(text + "ORPHA:2,B,,HP:2,TAS,HP:0040281").setup.network
    assert network["HP:1"].cpt[:, 0] == pytest.approx([0.75, 0.17])
    assert network["HP:2"].cpt[:, 0] == pytest.approx([0.001, 0.895])


@pytest.mark.parametrize(
    ("cells", "kind"), [(("80%", "5%"), "knowledge"), (("1", "0"), "knowledge"), (("1", "0"), "hypotheses")]
)
def test_symptoms_that_are_named_like_an_action_or_a_failure_rate(build, cells, kind):
    text = "Disease,Urgency,Fits\nCystitis,{0},{1}\nEpilepsy,{1},{0}".format(*cells)
    assert [test.name for test in build(text, kind=kind).setup.tests] == ["Urgency", "Fits"]


def test_the_sums_of_the_rows_are_no_sample_sizes(build):
    network = build("Disease,Fever,Cough,Total\nFlu,0.9,0.8,1.7\nCold,0.2,0.6,0.8").setup.network
    assert network["Fever"].sample_sizes is None


@pytest.mark.parametrize(
    "text",
    [
        "Item,Function,Failure Mode,Severity,RPN,Recommended action,Failure Rate,T1,T2\n"
        "Pump,Move,Leak,8,48,New seal,6,1,0\nValve,Stop,Leak,4,60,None,3,0,1\nValve,Stop,Stuck,9,9,Oil,1,1,1",
        "Component,Failure mode,Part failure rate,Mode ratio,Detected,T1,T2\n"
        "Pump,Leak,6,100%,1,1,0\nValve,Leak,4,75%,1,0,1\nValve,Stuck,4,25%,0,1,1",
        "Component,Failure mode,Part failure rate,Mode ratio,Mode failure rate,T1,T2\n"
        "Pump,Leak,6,1,6,1,0\nValve,Leak,4,0.75,3,0,1\nValve,Stuck,4,0.25,1,1,1",
    ],
)
def test_an_fmea_export(build, text):
    built = build(text)
    assert [test.name for test in built.setup.tests] == ["T1", "T2"]
    found = workup.assess(built.case).current.differential
    assert found == pytest.approx({"Pump: Leak": 0.6, "Valve: Leak": 0.3, "Valve: Stuck": 0.1})


def test_a_column_of_words_among_tests_that_pass_or_fail_is_pointed_out(build):
    built = build("Fault,Failure rate,Supplier,Bay,T1,T2\nOpen,6,Acme,left,1,0\nShort,3,Bolt,right,0,1")
    assert [test.name for test in built.setup.tests] == ["Bay", "T1", "T2"]
    assert any("do not pass or fail: Bay." in remark for remark in built.to_dict()["remarks"])


def test_a_table_of_hypotheses_keeps_all_its_tests_and_measured_results(build):
    text = "Fault,Class,Prior,Code,Effect\nFuse,x,1,E1,hum\nCoil,x,1,E2,smoke\nBelt,y,1,E1,hum"
    assert [test.name for test in build(text).setup.tests] == ["Code", "Effect"]
    text = "Hypothesis,Class,Prior,Volts,Lamp\nFuse,x,1,0.5,0\nCoil,x,1,12,1\nBelt,y,1,0.2,1"
    assert build(text).setup.network["Volts"].states == ("0.2", "0.5", "12")


def test_one_price_for_all_mistakes_does_not_settle_on_an_action_of_unknown_urgency(build):
    text = "Disease,Prior,Action,Fever\nCold,0.6,wait,20%\nSepsis,0.4,blue light,25%"
    assert workup.assess(build(text, wrong=10).case).to_dict()["instruction"]["kind"] != "decide"
    units = build(text.replace("Action", "LRU"), wrong=10, kind="knowledge")
    assert units.setup.stop.rule == "value"
