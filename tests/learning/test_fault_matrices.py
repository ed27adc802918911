"""Fault matrices, and the actions and prices of tables of diagnoses."""

import pytest

import workup
from workup.advice.next_step import model_step
from workup.model.errors import WorkupError

TRIAGE = "Disease,Prior,Action,Fever\nCold,0.6,self-care,50%\nSepsis,0.4,emergency,50%\nOtitis,0,GP,10%"


def alarms(built, test):
    """The chance that the test detects each fault."""
    variable = built.setup.network[test]
    (alarm,) = {"1", "yes", "fail", "F", "Y"} & set(variable.states)
    return variable.cpt[:, variable.index_of(alarm)].tolist()


@pytest.mark.parametrize(
    ("hit", "miss"),
    [
        ("1", "0"),
        ("1", ""),
        ("X", ""),
        ("x", "-"),
        ("X", "0"),
        ("✓", ""),
        ("•", ""),
        ("fail", "pass"),
        ("F", ""),
        ("Y", ""),
    ],
)
def test_marks(build, hit, miss):
    text = "Failure mode,T1,T2,T3\nFuse,{0},{1},{1}\nWire,{0},{0},{1}\nBelt,{1},{1},{0}\nFan,{1},{1},{1}"
    built = build(text.format(hit, miss))
    assert built.kind == "hypotheses"
    assert [variable.name for variable in built.setup.network] == ["Failure mode", "T1", "T2", "T3"]
    assert built.setup.network["Failure mode"].states == ("Fuse", "Wire", "Belt", "Fan")
    assert [alarms(built, test) for test in ("T1", "T2", "T3")] == [[1, 1, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]


@pytest.mark.parametrize(
    "column",
    [
        ("Failure rate (FPMH)", 10, 30),
        ("FIT", 10, 30),
        ("FailureRate", 10, 30),
        ("Failures per million hours", 10, 30),
        ("Probability of failure", 0.01, 0.03),
        ("MTTF", "3000 h", "1000 h"),
        ("λ", "1e-6", "3e-6"),
        ("Lambda [1/h]", 1, 3),
        ("MTBF (h)", 3000, 1000),
    ],
)
def test_rates_are_the_priors(build, column):
    built = build("Fault,{},T1\nFuse,{},1\nWire,{},0".format(*column))
    assert built.setup.network["Fault"].cpt == pytest.approx([0.25, 0.75])
    assert [test.name for test in built.setup.tests] == ["T1"]


def test_replaceable_units_are_the_decision(build):
    text = "ID,LRU,Failure mode,Failure rate,MTTR,T1,T2\n1,PSU,open,1,2,X,\n2,PSU,short,1,2,X,X"
    setup = build(text + "\n3,Fan,open,2,1,,X\n,,Cost,,,2,5").setup
    assert (setup.rule.target, setup.diagnosis) == ("LRU", "Failure mode")
    assert setup.classes == {"PSU: open": "PSU", "PSU: short": "PSU", "Fan: open": "Fan"}
    assert [(test.name, test.cost) for test in setup.tests] == [("T1", 2), ("T2", 5)]


def test_the_target_of_a_fault_matrix_is_its_column_of_classes(build):
    text = "Fault,Board,Failure rate,T1\nA,main,1,1\nB,main,2,0\nC,aux,1,1\nD,aux,1,0"
    assert build(text, target="Board").setup.classes == {"A": "main", "B": "main", "C": "aux", "D": "aux"}


def test_tests_in_rows(build):
    built = build("Test,Fuse,Wire,Belt,Cost\nFailure rate,1,1,2,\nT1,1,1,0,3\nT2,0,1,1,4")
    assert built.setup.network["Fault"].cpt == pytest.approx([0.25, 0.25, 0.5])
    assert (alarms(built, "T2"), built.setup.test("T2").cost) == ([0, 1, 1], 4)


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ("Fuse,1,1,0\nWire,1,0,1", {"floor": "2%"}, [0.98, 0.02]),
        ("Fuse,1,0.9,0\nWire,1,,1", {}, [0.9, 0]),
        ("Fuse,1,90%,\nWire,1,X,X", {}, [0.9, 1]),
        ("Fuse,1,X,\nWire,1,,X\nDetection probability,,0.9,\nFalse alarm rate,,5%,", {}, [0.9, 0.05]),
        ("Fuse,1,1,0\nWire,1,0,1\nSensitivity,,0.9,1\nSpecificity,,0.8,1", {}, [0.9, 0.2]),
        ("Fuse,1,fail,pass\nWire,1,pass,fail\nDetection probability,,0.9,", {}, [0.9, 0]),
        ("Fuse,1,1,0\nWire,1,0,1\nError rate,,0.1,", {}, [0.9, 0.1]),
    ],
)
def test_tests_that_err(build, rows, options, expected):
    built = build(f"Failure mode,Failure rate,T1,T2\n{rows}", **options)
    assert alarms(built, "T1") == pytest.approx(expected)
    assert "never to err" not in built.setup.caveats[0]


def test_measured_results_are_no_probabilities(build):
    built = build("Fault,Supply (V),Ripple\nFuse,0,0.5\nDiode,0.7,12\nCap,1,0")
    assert built.setup.network["Supply (V)"].states == ("0", "0.7", "1")
    assert built.setup.network["Ripple"].states == ("0", "0.5", "12")


def test_numbers_among_tests_that_pass_or_fail_need_a_role(build):
    text = "Fault,Ausfallrate,T1,T2\nFuse,2,1,0\nWire,3,0,1\nBelt,5,1,1"
    with pytest.raises(WorkupError, match="“Ausfallrate” holds numbers"):
        build(text)
    assert build(text, prior="Ausfallrate").setup.network["Fault"].cpt == pytest.approx([0.2, 0.3, 0.5])


def test_a_hypothesis_may_be_called_false_alarm(build):
    network = build("Hypothesis,Class,Prior,Urgent\nFire,act,1,yes\nFalse alarm,wait,3,no").setup.network
    assert [variable.name for variable in network] == ["Hypothesis", "Class", "Urgent"]
    assert network["Hypothesis"].states == ("Fire", "False alarm")


@pytest.mark.parametrize("cells", [("90%", "20%", "50%"), ("1", "0", "1")])
def test_diagnoses_are_shown_even_if_each_has_its_own_action(build, cells):
    text = "Disease,Prior,Action,Fever\nFlu,2,GP,{}\nCold,7,home,{}\nSepsis,1,ER,{}".format(*cells)
    assert build(text).setup.classes == {"Flu": "GP", "Cold": "home", "Sepsis": "ER"}


def test_a_cross_beside_ones_and_zeros_is_refused(build):
    with pytest.raises(WorkupError, match="Row 4, column “T1”: Beside other marks"):
        build("Fault,T1\nFuse,1\nWire,0\nBelt,X")


@pytest.mark.parametrize("text", [TRIAGE, TRIAGE.replace("emergency", "blue light")])
def test_an_unpriced_chance_of_an_emergency_is_never_settled_as_self_care(build, text):
    case = build(text).case
    assert model_step(workup.assess(case, observe={"Fever": "yes"})).kind == "escalate"


def test_a_likely_emergency_is_settled_although_a_doctor_might_do(build):
    case = build(TRIAGE.replace("0.6", "0").replace("Otitis,0", "Otitis,0.4")).case
    step = model_step(workup.assess(case, observe={"Fever": "yes"}))
    assert (step.kind, step.action) == ("decide", "emergency")


def test_misses_and_false_alarms_are_priced_by_the_step(build, tmp_path):
    build(TRIAGE, miss=1000, false_alarm=50, mistake=["emergency as GP=300"], output=tmp_path / "m.toml")
    case = workup.open_case(tmp_path / "m.toml")
    assert case.setup.rule.loss == {
        "emergency": {"emergency": 0, "GP": 50, "self-care": 100},
        "GP": {"emergency": 300, "GP": 0, "self-care": 50},
        "self-care": {"emergency": 2000, "GP": 1000, "self-care": 0},
    }
    assert (case.setup.stop.rule, case.setup.must_not_miss) == ("value", ())
    assert workup.assess(case).decision == "emergency"


def test_one_price_for_all_mistakes_keeps_urgent_actions_guarded(build):
    case = build(TRIAGE, wrong=100).case
    assert case.setup.loss_per_cost == pytest.approx(0.01)
    assert model_step(workup.assess(case, observe={"Fever": "yes"})).kind == "escalate"


def test_a_wrong_diagnosis_has_a_price_without_actions(build):
    setup = build(TRIAGE, action="none", wrong=40, mistake={"sepsis": 900}).setup
    assert setup.rule.loss["Cold"] == {"Cold": 0, "Sepsis": 900, "Otitis": 40}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"miss": 100}, "Give the cost of “emergency” where “GP” is right"),
        ({"wrong": 5, "mistake": ["ER=5"]}, "“ER” is not one of"),
        ({"mistake": ["emergency"]}, "Write a mistake as"),
        ({"wrong": -1}, "above 0"),
        ({"urgency": "GP,emergency"}, "List each action once"),
        ({"floor": 2}, "below 50%"),
    ],
)
def test_bad_options_are_refused(build, options, cause):
    with pytest.raises(WorkupError, match=cause):
        build(TRIAGE, **options)


def test_diagnoses_that_must_not_be_missed(build):
    text = "Disease,Must not miss,Fever\nCold,,20%\nSepsis,yes,90%\nMeningitis,1%,80%"
    listed = build(text, wrong=100).setup.must_not_miss
    assert [(one.condition.states, one.level) for one in listed] == [
        (("Sepsis",), 0.05),
        (("Meningitis",), 0.01),
    ]


@pytest.mark.parametrize(("action", "target"), [("LRU", "LRU"), ("none", "Meaning")])
def test_beside_an_action_the_target_names_the_faults(build, action, target):
    text = "Fault,Meaning,LRU,T1,T2\nF1,Open,Board,1,0\nF2,Short,Board,1,1\nF3,Worn,Motor,0,1"
    setup = build(text, target="Meaning", action=action).setup
    assert setup.network[setup.diagnosis].states == ("Open", "Short", "Worn")
    assert (setup.losses.targets, list(setup.tests_by_name)) == ((target,), ["T1", "T2"])
