"""The instruction where diagnoses have actions of different urgency, and some must not be missed."""

import pytest

import workup
from diagnosis_tables import from_matrix
from workup.casework.case import Case
from workup.model.urgency import urgency_of
from workup.wording.tones import action_tone
from workup.wording.verdict import verdict

TABLE = """Disease,Prior,Triage,Not to be missed,Stiff neck,Crackles,Sore throat,Chest pain
Cold,70%,Self-care,,1%,1%,10%,1%
Tonsillitis,23%,GP,,1%,1%,95%,1%
Pneumonia,4%,GP,yes,1%,95%,5%,20%
Meningitis,2%,Emergency,yes,95%,30%,5%,1%
Heart attack,1%,Emergency,,1%,1%,1%,99%"""
SIGNS = "Stiff neck", "Crackles", "Sore throat", "Chest pain"
PRICES = pytest.mark.parametrize("prices", [{}, {"miss": 500, "false_alarm": 40}], ids=["guarded", "priced"])


@pytest.fixture
def built(tmp_path):
    def build(table=TABLE, **options):
        (tmp_path / "table.csv").write_text(table)
        return workup.build(tmp_path / "table.csv", **options).setup

    return build


def after_all(setup, *present):
    return workup.assess(Case(setup), observe={sign: "yes" if sign in present else "no" for sign in SIGNS})


@PRICES
@pytest.mark.parametrize(
    ("signs", "warned_of", "action"),
    [
        (["Stiff neck"], "Meningitis", "Emergency"),
        (["Crackles"], "Pneumonia", "GP"),
        (["Stiff neck", "Crackles"], "Pneumonia", "Emergency"),
    ],
)
def test_the_action_of_a_dangerous_diagnosis_or_a_more_urgent_one_is_decided(
    built, prices, signs, warned_of, action
):
    setup = built(TABLE.replace("95%,30%", "95%,30%" if signs[1:] else "95%,5%"), **prices)
    advice = after_all(setup, *signs)
    said = advice.instruction
    assert (said.kind, said.action) == ("decide", action)
    assert said.text.startswith("Must not be missed: ")
    assert said.alerts[0].count(warned_of) == 1


def test_a_less_urgent_action_is_neither_decided_nor_leaned_to(built):
    setup = built(TABLE.replace("Cold,70%,Self-care,,1%", "Cold,70%,Self-care,,10%"))
    first, last = workup.assess(Case(setup), observe={"Stiff neck": "yes"}), after_all(setup, "Stiff neck")
    assert (first.decision, last.decision) == ("Self-care", "Self-care")
    assert (first.instruction.kind, last.instruction.kind) == ("test", "escalate")
    assert "Self-care" not in first.instruction.text + last.instruction.text


def test_a_warning_on_actions_heads_neither_an_empty_case_nor_its_own_decision(built):
    assert workup.assess(Case(built())).instruction.alerts == ()
    said = after_all(built(), "Sore throat").instruction
    assert (said.order, said.alerts) == ("Decision: GP", ())
    assert "Emergency" in after_all(built(), "Chest pain").instruction.alerts[0]


def test_the_verdict_counts_no_warning_twice(built):
    said = verdict(workup.assess(Case(built()), observe={"Stiff neck": "yes", "Crackles": "yes"}))
    assert [one.split()[4] for one in said.alerts] == ["Meningitis", "Pneumonia"]
    assert (said.headline, said.remarks) == ("Settled, but do not miss 2 conditions", "")


def test_a_level_that_all_warnings_share_is_given_once(built):
    (warning,) = workup.assess(Case(built()), observe={"Crackles": "yes"}).instruction.alerts
    assert warning == "Must not be missed: Pneumonia 71%; Meningitis 11% (each above 5%)."


def test_a_given_order_of_urgency_is_read_back_and_colours_the_actions(built):
    table = TABLE.replace("Self-care", "Mild").replace("GP", "Moderate").replace("Emergency", "Severe")
    order = "Severe", "Moderate", "Mild"
    setup = built(table, urgency=order)
    assert urgency_of(setup) == order
    assert [action_tone(setup, action) for action in order] == ["high", "choice1", "low"]
    assert urgency_of(built(table)) == ()


def test_a_slight_lead_among_many_is_no_leaning():
    count = 20
    chances = {f"Sign {i}": [0.9 if i == j else 0.05 for j in range(count)] for i in range(count)}
    case = from_matrix([f"Illness {i}" for i in range(count)], chances, [2] + [1] * (count - 1))
    assert workup.assess(case).instruction.grounds == "No answer stands out yet."
    assert "leans to “Illness 3”" in workup.assess(case.observe("Sign 3", "yes")).instruction.grounds
