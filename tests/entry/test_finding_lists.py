import numpy as np
import pytest

import workup
from workup.entry.finding_lists import read_list
from workup.model.network import Network, Variable
from workup.model.ranges import Range

LIVER = workup.open_case("example:liver-pbc").setup.network
EMBOLISM = workup.open_case("example:pulmonary-embolism").setup.network
FOUR = {"sex": "female", "age": 54, "itching": "present", "jaundice": "absent"}


def variable(label, states=("yes", "no"), **more):
    return Variable(label, states, (), np.ones(len(states)) / len(states), **more)


ODD = Network(
    [
        *map(variable, ["Pain, at night", "No appetite", "Appetite", "Smoker?", "CA 125", "Cough", "Rash"]),
        variable("Cough, rash"),
        variable("Sputum", ("none", "thick, green")),
        variable("CA", ("low", "high"), ranges=(Range(high=5), Range(5))),
    ]
)


def certain(text, network=LIVER):
    """What would be entered without a question."""
    found = [item.finding for item in read_list(network, text) if item.finding and not item.remark]
    return {
        f.variable: f.describe(network[f.variable].states) if f.measured is None else f.measured
        for f in found
    }


@pytest.mark.parametrize(
    "text",
    [
        "female, age 54, itching, no jaundice",
        "Female,Age 54,Itching,No jaundice.",
        "no jaundice; itching; age = 54 years; sex female",
        "Sex: Female\r\nAge: 54\r\n\r\nItching: yes\r\nJaundice: no\r\n",
        "Sex\tfemale\nAge\t54\tyears\nItching\t+\nJaundice\t-",
        "Sex\tAge\tItching\tJaundice\nfemale\t54\tyes\tno\n",
        "female\tage 54\titching\twithout jaundice",
        "sex,female\nage,54\nitching,yes\njaundice,no",
        "sex;female\nage;54\nitching;yes\njaundice;no",
        "• female\n• age - 54\n• itching is present\n• jaundice - absent",
        "female, age 54, jaundice, absent, itching, itching",
    ],
)
def test_ways_to_write_the_same_findings(text):
    assert certain(text) == FOUR
    assert not any(item.remark for item in read_list(LIVER, text))


@pytest.mark.parametrize(
    ("text", "network", "expected"),
    [
        ("bilirubin 0,8, ALT 40,5,AMA positive", LIVER, {"bilirubin": 0.8, "alt": 40.5, "ama": "present"}),
        ("ESR <5, age >65, ALT 35-99", LIVER, {"ESR": "a14_0", "age": "age65_100", "alt": "a99_35"}),
        ("age 18 months", LIVER, {"age": 1.5}),
        ("no cirrhosis, male", LIVER, {"Cirrhosis": "absent", "sex": "male"}),
        ("negative D-dimer, Wells high", EMBOLISM, {"d_dimer": "negative", "wells": "high"}),
        ("smoker? no, pain, at night", ODD, {"Pain, at night": "yes", "Smoker?": "no"}),
        ("no pain, at night, sputum thick, green", ODD, {"Pain, at night": "no", "Sputum": "thick, green"}),
        ("CA-125, CA = -3", ODD, {"CA 125": "yes", "CA": -3}),
        ("ALT 40 and AST 50", LIVER, {"alt": 40, "ast": 50}),
    ],
)
def test_numbers_results_and_labels_with_commas(text, network, expected):
    assert certain(text, network) == expected


@pytest.mark.parametrize(
    ("text", "network", "said"),
    [
        ("INR 1.0", LIVER, "not plausible"),
        ("INR <1.5", LIVER, "not plausible"),
        ("bilirubin 14", LIVER, "unusual"),
        ("bilirubin 2 µmol/L", LIVER, "cannot be converted"),
        ("bilirubin 1, 2", LIVER, "in its line"),
        ("age 54, months", LIVER, "in its line"),
        ("age 54 kg", LIVER, "not in years"),
        ("ALT 1,250", LIVER, "could mean"),
        ("ALT 40 yesterday", LIVER, "no result"),
        ("ALT 40 50", LIVER, "no result"),
        ("no fever, itching", LIVER, "in its line"),
        ("Denies:\nitching\nfatigue", LIVER, "heading"),
        ("Pending:\nAMA", LIVER, "heading"),
        ("not no jaundice", LIVER, "not clear"),
        ("jaundice?", LIVER, "no result"),
        ("jaundice:", LIVER, "no result"),
        ("jaundice\t", LIVER, "no result"),
        ("jaundice not excluded", LIVER, "no result"),
        ("jaundice, resolved", LIVER, "in its line"),
        ("possible jaundice", LIVER, "Nothing has"),
        ("- jaundice", LIVER, "dash"),
        ("jaundise", LIVER, "Did you mean “Jaundice”"),
        ("itching\tjaundice", LIVER, "headings"),
        ("itching, no itching", LIVER, "twice"),
        ("alcohol", LIVER, "Alcohol misuse or Alcohol intolerance"),
        ("no spleen", LIVER, "Enlarged spleen"),
        ("cirrhosis", LIVER, "Give the result"),
        ("no CTPA", EMBOLISM, "Give the result"),
        ("normal", EMBOLISM, "Say what"),
        ("no appetite", ODD, "more than one way"),
        ("cough, rash", ODD, "one finding or several"),
        ("Smoker?", ODD, "no result"),
    ],
)
def test_what_is_not_certain_is_said_and_not_entered(text, network, said):
    assert certain(text, network) == {}
    assert said in " ".join(item.remark for item in read_list(network, text))


def test_a_denial_is_not_taken_to_end_at_a_comma():
    assert certain("no jaundice, itching, fatigue, age 54") == {"jaundice": "absent", "age": 54}


def test_every_result_of_every_example_reads_back_from_its_labels():
    for key in ("liver-pbc", "printer-fault", "blue-baby", "chest-pain", "turbine-gearbox"):
        network = workup.open_case(f"example:{key}").setup.network
        for place in range(3):
            chosen = {v: v.states[place % len(v.states)] for v in network.visible}
            text = ", ".join(f"{v.label}: {v.label_of(state)}" for v, state in chosen.items())
            assert certain(text, network) == {v.name: state for v, state in chosen.items()}
