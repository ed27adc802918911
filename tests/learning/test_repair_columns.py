"""Repairs from the columns of a fault matrix or a knowledge table."""

import pytest

import workup
from workup.model.errors import WorkupError
from workup.model.repairs import fixes_of
from workup.wording.patient_sheet import is_for_people

CONVEYOR = """Fault,Failure rate,Lamp off,Hums,Repair,Repair cost,Success,Time (min)
Fuse,30,X,,Replace the fuse,$8,95%,5
Cable,15,X,,Refit the cable,$25,,20
Bearing,12,,X,Replace the drive,"$1,600",,180
Motor,8,,,replace the drive.,,80%,
Cost,,1,2,,,,"""
TWO = "Fault,T1,{},{}\nFuse,1,New fuse,5\nBelt,0,New belt,40"
TWO_REPAIRS = {"New fuse": (5, {"Fuse": 1}), "New belt": (40, {"Belt": 1})}


def repairs(built):
    setup = built.setup
    return {name: (setup.test(name).cost, fixes_of(setup.network, name)) for name in setup.repairs}


def said(built):
    return " ".join(built.remarks)


def test_a_sheet_becomes_a_troubleshooter_that_can_be_saved(build, tmp_path):
    built = build(CONVEYOR, output=tmp_path / "conveyor.toml", give_up="$2500", last_resort="Call the maker")
    assert repairs(built) == {
        "Replace the fuse": (8, {"Fuse": 0.95}),
        "Refit the cable": (25, {"Cable": 1}),
        "Replace the drive": (1600, {"Bearing": 1, "Motor": 0.8}),
    }
    summary = built.to_dict()
    assert (summary["tests"], summary["repairs"]) == (["Lamp off", "Hums"], list(repairs(built)))
    setup = workup.open_case(tmp_path / "conveyor.toml").setup
    assert [test.takes for test in setup.tests] == [0, 0, 5, 20, 180]
    assert (setup.stop.rule, setup.stop.give_up, setup.stop.last_resort) == ("fixed", 2500, "Call the maker")
    assert (setup.cost_unit, setup.network_fingerprint) == ("$", built.setup.network_fingerprint)


@pytest.mark.parametrize(
    "headings",
    [
        ("Repair", "Repair cost"),
        ("Fix", "Cost"),
        ("Remedy", "Price"),
        ("Corrective action", "Cost (€)"),
        ("CORRECTIVE_ACTION", "Repair cost [EUR]"),
        ("Solution", "Cost of repair"),
        ("Recommended repair", "Est. cost in $"),
        ("How to fix", "Cost to fix"),
        ("RepairAction", "RepairCost"),
    ],
)
def test_headings(build, headings):
    built = build(TWO.format(*headings))
    assert (built.kind, repairs(built), built.to_dict()["tests"]) == ("hypotheses", TWO_REPAIRS, ["T1"])


@pytest.mark.parametrize(
    "column",
    [
        ("Chance of success", "90%", "50%"),
        ("Success rate (%)", "90", "50"),
        ("P(fix)", "0.9", "0.5"),
        ("Effectiveness", "9/10", "5/10"),
        ("Success %", "90", "50"),
        ("Fix %", "90", "50"),
        ("Fixes it", "90%", "50%"),
        ("First-time fix rate", "90%", "50%"),
        ("Works", "0.9", "0.5"),
    ],
)
def test_chances(build, column):
    built = build("Cause,Fix,Cost,{}\nFuse,New fuse,5,{}\nBelt,New belt,40,{}".format(*column))
    assert repairs(built) == {"New fuse": (5, {"Fuse": 0.9}), "New belt": (40, {"Belt": 0.5})}


@pytest.mark.parametrize(
    ("column", "remark"),
    [
        (("Time", 30, 120), "read as minutes"),
        (("MTTR", 0.5, 2), "read as hours"),
        (("MTTR (min)", 30, 120), None),
        (("Repair time [h]", 0.5, 2), None),
        (("Labour hours", 0.5, 2), None),
        (("Duration", "30 min", "2 h"), None),
        (("Repair time", "0:30", "02:00:00"), None),
        (("Time (h:mm)", "0:30", "2:00"), None),
        (("Time (min)", "30:00", "120:00"), None),
    ],
)
def test_times(build, column, remark):
    built = build("Fault,Fix,Cost,{}\nFuse,New fuse,5,{}\nBelt,New belt,40,{}".format(*column))
    assert [test.takes for test in built.setup.tests] == [30, 120]
    assert remark in said(built) if remark else "Times in" not in said(built)


@pytest.mark.parametrize("heading", ["Time", "Time (h)", "Time [h]"])
def test_a_row_of_units_may_repeat_that_of_the_heading(build, heading):
    built = build(f"Fault,Fix,Cost,{heading}\n,,$,h\nFuse,New fuse,5,0.5\nBelt,New belt,40,2")
    assert [test.takes for test in built.setup.tests] == [30, 120]


@pytest.mark.parametrize("prior", ["Frequency", "Likelihood", "Probability", "Calls per year"])
def test_repairs_need_no_tests(build, prior):
    built = build(f"Cause,{prior},Fix,Cost\nFuse,1,New fuse,5\nBelt,3,New belt,40")
    assert (repairs(built), built.to_dict()["tests"]) == (TWO_REPAIRS, [])
    assert built.setup.network["Cause"].cpt.tolist() == [0.25, 0.75]


@pytest.mark.parametrize(
    "text",
    [
        "Fault,Rate,T1,Fix,Cost,Success\nFuse,1,X,Reset,1,30%\nFuse,1,X,New fuse,5,\nBelt,3,,New belt,40,",
        "Fault,Rate,T1,Fix,Cost,Success\nFuse,1,X,Reset,1,30%\n,,,New fuse,5,\nBelt,3,,New belt,40,",
        "Fault,Rate,T1,Fix,Cost,Success\nFuse,1,X,Reset,1,30%\nBelt,3,,New belt,40,\nFuse,,,New fuse,5,",
        "Fault,Rate,T1,Repair 1,Cost 1,Success,Repair 2,Cost 2\nFuse,1,X,Reset,1,30%,New fuse,5\n"
        "Belt,3,,New belt,40,,,",
    ],
)
def test_several_repairs_for_one_fault(build, text):
    built = build(text)
    assert repairs(built) == {"Reset": (1, {"Fuse": 0.3}), **TWO_REPAIRS}
    assert built.setup.network["Fault"].cpt.tolist() == [0.25, 0.75]


@pytest.mark.parametrize("headings", ["Symptom,Possible cause", "Fault,Cause", "Problem,Probable cause"])
def test_a_troubleshooting_chart(build, headings):
    rows = "Dead,Fuse,New fuse,5\n,Cable,Refit,9\nNoisy,Belt,New belt,40\n,Fan,ditto,"
    setup = build(f"{headings},Remedy,Cost\n{rows}").setup
    symptom, cause = (setup.network[name] for name in headings.split(","))
    assert (setup.cause, set(cause.states)) == (cause.name, {"Fuse", "Cable", "Belt", "Fan"})
    shown = {
        state: symptom.states[row.argmax()] for state, row in zip(cause.states, symptom.cpt, strict=True)
    }
    assert shown == {"Fuse": "Dead", "Cable": "Dead", "Belt": "Noisy", "Fan": "Noisy"}
    assert fixes_of(setup.network, "New belt") == {"Belt": 1, "Fan": 1}


def test_a_cause_under_two_symptoms_keeps_one_repair(build):
    built = build("Problem,Cause,Fix,Cost\nDead,Fuse,New fuse,5\n,Belt,New belt,40\nNoisy,Belt,New belt,40")
    assert repairs(built)["New belt"] == (40, {"Belt (Dead)": 1, "Belt (Noisy)": 1})


def test_a_fault_cannot_have_two_rows_of_results(build):
    rows = "".join(f"F{i},0,Swap card {i},9\n" for i in range(8))
    with pytest.raises(WorkupError, match="Row 11, column “Cause”: “Fuse” is also in row 10"):
        build(f"Cause,T1,Fix,Cost\n{rows}Fuse,1,Reset,1\nFuse,0,New fuse,5")


UNITS = (
    "LRU,Failure mode,T1,Repair,Cost\nPSU,open,1,Replace,90\nPSU,short,1,Replace,90\nFan,open,0,Replace,20"
)


@pytest.mark.parametrize("options", [{}, {"repair": "LRU", "leave_out": ["Repair"]}])
def test_repairs_depend_on_the_failure_mode_and_not_on_its_unit(build, options):
    built = build(UNITS, **options)
    assert repairs(built) == {
        "Replace PSU": (90, {"PSU: open": 1, "PSU: short": 1}),
        "Replace Fan": (20, {"Fan: open": 1}),
    }
    assert (built.setup.rule.target, built.setup.classes) == ("Failure mode", {})


def test_a_bare_verb_is_another_repair_for_each_fault(build):
    built = build("Fault,Fix,Cost\nFuse,Replace,5\nBelt,Replace,5")
    assert repairs(built) == {"Replace (Fuse)": (5, {"Fuse": 1}), "Replace (Belt)": (5, {"Belt": 1})}


@pytest.mark.parametrize(
    ("heading", "unit"),
    [("Cost (AUD)", "AUD"), ("Cost [k€]", "k€"), ("Cost (min)", "min"), ("Cost (EUR)", "€")],
)
def test_the_unit_of_cost_in_a_heading(build, heading, unit):
    built = build(TWO.format("Fix", heading))
    assert (repairs(built), built.setup.cost_unit) == (TWO_REPAIRS, unit)


def test_columns_that_describe_a_repair_are_no_tests(build):
    built = build(
        "Fault,Shift,Risk,Fix,Cost,Tools\nFuse,Day,Low,New fuse,5,Pliers\nBelt,Night,High,New belt,40,Key"
    )
    assert built.to_dict()["tests"] == ["Shift"]
    assert "do not pass or fail: Shift." in said(built)


def test_actions_with_costs_can_be_chosen_as_repairs(build):
    text = TWO.format("Action", "Cost")
    assert "choose the column that names them" in said(build(text))
    assert repairs(build(text, repair="Action")) == TWO_REPAIRS


def test_repairs_need_the_names_of_the_faults(build):
    with pytest.raises(WorkupError, match="a column that names the faults"):
        build("Failure rate,T1,Fix,Cost\n3,X,New fuse,5\n1,,New belt,40")


@pytest.mark.parametrize("headings", ["Parts cost,Labour cost", "Parts,Labour"])
def test_parts_and_labour_are_added_up(build, headings):
    built = build(f"Fault,Fix,{headings}\nFuse,New fuse,$1,$4\nBelt,New belt,,$40")
    assert repairs(built) == TWO_REPAIRS


def test_tests_in_rows(build):
    text = "Test,Fuse,Belt\nFailure rate,1,3\nRepair,New fuse,New belt\nRepair cost,5,40\nT1,1,{}"
    assert repairs(build(text.format(0))) == TWO_REPAIRS
    with pytest.raises(WorkupError, match="Row 5, column “Belt”"):
        build(text.format("140%"))


@pytest.mark.parametrize(
    "text",
    [
        "Disease,Fever,Treatment,Cost,Response rate\nFlu,90%,Rest,5,60%\nStrep,70%,Penicillin,40,100%",
        "Disease,Finding,Probability,Treatment,Cost,Response rate\n"
        "Flu,Fever,0.9,Rest,5,60%\nFlu,Cough,0.8,,,\n"
        "Strep,Fever,0.7,Penicillin,40,100%\nStrep,Cough,0.1,Penicillin,40,100%",
    ],
)
def test_treatments_can_be_chosen_as_repairs(build, text):
    built = build(text, repair="Treatment")
    assert built.kind == "knowledge"
    assert repairs(built) == {"Rest": (5, {"Flu": 0.6}), "Penicillin": (40, {"Strep": 0.999})}


@pytest.mark.parametrize(
    ("text", "tests"),
    [
        ("Fault,Remedy,T1\nFuse,New fuse,1\nBelt,New belt,0", ["T1"]),
        ("Fault,LRU,Repair cost,T1\nFuse,Power,5,1\nBelt,Drive,40,0", ["T1"]),
        ("Fault,Fix,Cost,T1\nAntenna,no,5,1\nClock,yes,40,0", ["Fix", "T1"]),
        ("Disease,Treatment,Cost,Fever\nFlu,Rest,5,90%\nStrep,Penicillin,40,20%", ["Fever"]),
        ("Disease,Remedy,Cost,Spots\nRust,Spray,5,90%\nBlight,Prune,40,20%", ["Spots"]),
        ("Failure mode,RPN,Remedy,Cost,T1\nFuse,80,Derate it,5,1\nBelt,20,Add a guard,40,0", ["T1"]),
    ],
)
def test_tables_that_only_resemble_a_troubleshooter(build, text, tests):
    setup = build(text).setup
    assert (setup.repairs, list(setup.tests_by_name)) == ((), tests)


def test_a_log_of_past_repairs_stays_past_cases(build):
    rows = "Fuse,yes,New fuse,5\nBelt,no,New belt,40\nFan,no,New fan,9\n" * 10
    assert build(f"Diagnosis,Dark,Repair,Cost\n{rows}", folds=0, structure="naive").kind == "cases"
    jobs = "".join(f"J{i},{row}\n" for i, row in enumerate(rows.splitlines()))
    assert build(f"Job,Outcome,Dark,Repair,Cost\n{jobs}", folds=0, structure="naive").kind == "cases"


def test_repairs_without_costs_are_no_test_and_can_be_asked_for(build):
    text = "Fault,T1,Repair\nFuse,1,New fuse\nBelt,0,New belt"
    built = build(text)
    assert list(built.setup.tests_by_name) == ["T1"]
    assert "add a column headed Repair cost" in said(built)
    assert [cost for cost, _ in repairs(build(text, repair="Repair")).values()] == [1, 1]
    with pytest.raises(WorkupError, match="add a column headed Repair cost"):
        build("Fault,Repair\nFuse,New fuse\nBelt,New belt")


@pytest.mark.parametrize("options", [{"repair": "none"}, {"leave_out": ["Repair"]}])
def test_repairs_can_be_declined(build, options):
    setup = build(CONVEYOR, **options).setup
    assert (list(setup.tests_by_name), setup.stop.rule) == (["Lamp off", "Hums"], "sdp")


@pytest.mark.parametrize("nothing", ["", "-", "none", "n/a"])
def test_a_fault_without_a_repair_is_named(build, nothing):
    built = build(f"Fault,Fix,Cost\nFuse,New fuse,5\nBelt,New belt,40\nFrame,{nothing},{nothing}")
    assert repairs(built) == TWO_REPAIRS
    assert "so they end in giving up: Frame." in said(built)


def test_what_giving_up_costs(build, tmp_path):
    text = TWO.format("Fix", "Cost")
    assert (built := build(text)).setup.stop.give_up == 400
    assert "Giving up is taken to cost 400" in said(built)
    many = "".join(f"\nF{i},Swap card {i},10" for i in range(30))
    assert build(f"Fault,Fix,Cost{many}").setup.stop.give_up == 600
    (costs := tmp_path / "costs.csv").write_text("Test,Cost\nNew belt,70")
    assert (built := build(text, costs=costs)).setup.stop.give_up == 700
    assert said(built).count("Giving up") == 1
    built = build(own := f"{text}\nLast resort,,Buy a new one,250")
    assert (built.setup.stop.give_up, built.setup.stop.last_resort) == (250, "Buy a new one")
    assert "Giving up" not in said(built)
    assert build(own, give_up=90).setup.stop.give_up == 90


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (
            "Swap,5,\nBelt,Swap it,5,\nFan,swap it,6,",
            {},
            "Row 4, column “Cost”: .* 6 here, and of 5 in row 3",
        ),
        ("New fuse,5,\nBelt,New belt,,", {}, "Row 3, column “Cost”: “New belt” has no cost"),
        ("New fuse,5,\nBelt,New belt,?,", {}, "Row 3, column “Cost”: “New belt” has no cost"),
        ("New fuse,5,\nBelt,,40,", {}, "Row 3, column “Fix”: This row has a cost"),
        ("New fuse,-5,\nBelt,New belt,40,", {}, "Row 2, column “Cost”.*0 or more"),
        ("New fuse,5-10,\nBelt,New belt,40,", {}, "Row 2, column “Cost”.*not a number"),
        ("New fuse,$5,\nBelt,New belt,40 €,", {}, r"mix \$ and €"),
        ("New fuse,5,140%\nBelt,New belt,40,", {}, "Row 2, column “Success”.*more than 100%"),
        ("New fuse,5,90%\nBelt,New belt,40,?", {}, "Row 3, column “Success”.*no probability"),
        ("New fuse,5,\nBelt,New belt,40,", {"give_up": -1}, "giving up must be a number above 0"),
        ("New fuse,5,\nBelt,New belt,40,", {"wrong": 100}, "needs no price"),
    ],
)
def test_refusals(build, rows, options, message):
    with pytest.raises(WorkupError, match=message):
        build(f"Fault,Fix,Cost,Success\nFuse,{rows}", **options)


def test_an_unknown_column_of_numbers_is_not_taken_for_a_test(build):
    with pytest.raises(WorkupError, match="“Stock” holds numbers"):
        build("Fault,Stock,Fix,Cost\nFuse,7,New fuse,5\nBelt,2,New belt,40\nFan,4,New fan,9")


def test_giving_up_needs_repairs(build):
    with pytest.raises(WorkupError, match="Giving up needs repairs"):
        build("Fault,T1\nFuse,1\nBelt,0", give_up=100)


CHART = "Symptom,Cause,{},Fix,Cost\nCold,Fuse,{},New fuse,5\nCold,Coil,{},New coil,60\nHot,{},{},Clean,9"


@pytest.mark.parametrize("heading", ["Likelihood", "Frequency", "Probability", "Chance", "%"])
def test_per_cent_in_a_chart_are_the_priors_alone(build, heading):
    built = build(CHART.format(heading, "5%", "15%", "Vent", "80%"))
    network = built.setup.network
    assert (built.kind, built.to_dict()["tests"]) == ("hypotheses", ["Symptom"])
    assert network["Cause"].cpt.tolist() == pytest.approx([0.05, 0.15, 0.8])
    assert network["Symptom"].cpt[:, network["Symptom"].states.index("Cold")].tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("figures", "kind"),
    [
        (("5%", "15%", "80%"), "hypotheses"),
        (("40%", "60%", "100%"), "hypotheses"),
        (("90%", "70%", "20%"), "knowledge"),
    ],
)
def test_a_cause_under_two_symptoms_goes_by_the_sum_of_the_figures(build, figures, kind):
    assert build(CHART.format("Likelihood", *figures[:2], "Fuse", figures[2])).kind == kind


@pytest.mark.parametrize("heading", ["Likelihood", "Frequency", "Probability"])
def test_the_figures_of_a_long_table_are_not_its_priors(build, heading):
    text = f"Cause,Symptom,{heading},Fix,Cost\nFuse,Cold,90%,New fuse,5\nBelt,Cold,20%,New belt,40"
    with pytest.raises(WorkupError, match="more than one way"):
        build(text)
    for built in (build(text, kind="knowledge"), build(f"{text}\nBelt,Noise,70%,,")):
        assert built.setup.network["Cause"].cpt.tolist() == [0.5, 0.5]
        assert built.setup.network["Cold"].cpt.max(axis=1).tolist() == pytest.approx([0.9, 0.8], abs=0.002)


@pytest.mark.parametrize(
    ("text", "tests"),
    [
        ("Fault,Fix,Cost,Stock\nFuse,New fuse,5,7\nBelt,New belt,40,2", []),
        ("Fault,Fix,Cost,Outage (h)\nFuse,New fuse,5,0.5\nBelt,New belt,40,12", []),
        ("Fault,Fix,Cost,Who\nFuse,New fuse,5,Operator\nBelt,New belt,40,Fitter", []),
        ("Fault,T1,Fix,Cost,Permit\nFuse,1,New fuse,5,no\nBelt,0,New belt,40,yes", ["T1"]),
        ("Fault,Fix,Cost,T1,Who\nFuse,New fuse,5,X,Operator\nBelt,New belt,40,,Fitter", ["T1"]),
        ("Disease,Fever,Fix,Cost,Visits\nFuse,90%,New fuse,5,1\nBelt,20%,New belt,40,3", ["Fever"]),
    ],
)
def test_an_unknown_column_after_the_repairs_is_left_out(build, text, tests):
    built, last = build(text), text.partition("\n")[0].rpartition(",")[2]
    assert (built.to_dict()["tests"], list(repairs(built))) == (tests, list(TWO_REPAIRS))
    assert f"describe them: {last}. Name any that is a test (--add)" in said(built)
    assert "not used" not in said(built)
    assert built.kind == "knowledge" or build(text, add=[last]).to_dict()["tests"] == [*tests, last]


@pytest.mark.parametrize(
    "text",
    [
        "Fault,Fix,Cost,T1,T2\nFuse,New fuse,5,pass,X\nBelt,New belt,40,fail,",
        "Fault,Fix,Cost,T1,T2\nFuse,New fuse,5,90%,10%\nBelt,New belt,40,20%,70%",
        "Fault,T1,Fix,Cost,T2\nFuse,1,New fuse,5,red\nBelt,0,New belt,40,green\nCost,1,,,2",
    ],
)
def test_tests_can_stand_after_the_repairs(build, text):
    assert build(text).to_dict()["tests"] == ["T1", "T2"]


def test_a_further_repair_can_have_its_own_description(build):
    built = build("Fault,Fix,Cost,Who\nFuse,Reset,1,Operator\n,New fuse,5,Fitter\nBelt,New belt,40,Fitter")
    assert repairs(built) == {"Reset": (1, {"Fuse": 1}), **TWO_REPAIRS}


@pytest.mark.parametrize(
    "text",
    [
        "Fault,Fix,Cost,{0}\nFuse,New fuse,5,90%\nBelt,New belt,40,50%",
        "Fault,T1,Fix,Cost,{0}\nFuse,1,New fuse,5,0.9\nBelt,0,New belt,40,0.5",
        "Fault,{0},Fix,Cost\nFuse,90%,New fuse,5\nBelt,50%,New belt,40",
    ],
)
def test_shares_that_may_be_the_chances_of_a_fix_are_refused(build, text):
    heading = "Hit rate" if "Cost,{0}" in text else "Solved at once"
    with pytest.raises(WorkupError, match=f"“{heading}” may say how often each repair works"):
        build(text := text.format(heading))
    assert heading in build(text, add=[heading]).to_dict()["tests"]
    assert heading not in build(text, leave_out=[heading]).to_dict()["tests"]


@pytest.mark.parametrize(
    ("headings", "words"),
    [
        ("Diagnosis,Treatment", "diagnoses and their treatments"),
        ("Cause,Drug", "diagnoses and their treatments"),
        ("Diagnosis,Repair", "faults and their repairs"),
        ("Fault,Treatment", "faults and their repairs"),
    ],
)
def test_a_trial_of_treatment_is_for_people(build, headings, words):
    setup = build(f"{headings},Cost\nA,Rest,5\nB,Wait,9", repair=headings.split(",")[1]).setup
    assert setup.description == f"Built from a table of 2 {words}."
    assert is_for_people(setup) == ("diagnoses" in words)


@pytest.mark.parametrize(
    "row", ["Last resort:,Call us", "LAST RESORT.,Call us", "If nothing works,Call us", "Give up: Call us,"]
)
def test_names_for_the_last_resort(build, row):
    built = build(f"Fault,Fix,Cost\nFuse,New fuse,5\nBelt,New belt,40\n{row},900")
    stop = built.setup.stop
    assert (repairs(built), stop.give_up, stop.last_resort) == (TWO_REPAIRS, 900, "Call us")


PRICED = "Fault,T1,Fix,{}\nFuse,X,New fuse,{}\nBelt,,New belt,{}\nCost,{},,"


@pytest.mark.parametrize(
    ("cells", "unit", "costs"),
    [
        (("Cost [k€]", 0.1, 4, "€50"), "k€", [0.05, 0.1, 4]),
        (("Cost [k€]", "€70", 4, "0.2 k€"), "k€", [0.2, 0.07, 4]),
        (("Cost", "45 kr", "1.200 kr", "kr 5"), "kr", [5, 45, 1200]),
        (("Cost", "US$45", '"US$1,200"', "$5"), "US$", [5, 45, 1200]),
        (("Cost", "45 CHF", "CHF 1'200", 5), "CHF", [5, 45, 1200]),
        (("Cost", "45 AUD", "free", 5), "AUD", [5, 45, 0]),
        (("Cost", "5 min", "2 h", "1 min"), "min", [1, 5, 120]),
    ],
)
def test_costs_are_brought_to_one_unit(build, cells, unit, costs):
    setup = build(PRICED.format(*cells)).setup
    assert (setup.cost_unit, [test.cost for test in setup.tests]) == (unit, costs)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (("Cost (AUD)", 5, 40, "€2"), "Row 4, column “T1”: The costs mix AUD and €"),
        (("Cost (min)", 5, 40, "$2"), r"mix min and \$"),
        (("Cost", "5 kr", "40 zł", 1), "mix kr and zł"),
        (("Cost [k€]", "€70", 4, 2), "Give “2” its own"),
    ],
)
def test_costs_that_cannot_be_brought_to_one_unit(build, cells, message):
    with pytest.raises(WorkupError, match=message):
        build(PRICED.format(*cells))
