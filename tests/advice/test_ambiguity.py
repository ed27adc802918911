import random
from dataclasses import replace

import numpy as np
import pytest

import workup
from brute_force import grouped, mass, worlds
from random_cases import random_case, random_stopping_case
from small_cases import binary
from workup.advice.ambiguity import isolation, leading_group
from workup.advice.decision import decide
from workup.model.conditions import Condition
from workup.model.must_not_miss import MustNotMiss
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import LossRule, MostProbableRule
from workup.model.setup import Setup
from workup.wording.ambiguity import isolation_sentences


def matrix(rates, signatures, units=None, error=0.0, costs=None):
    """A fault matrix. Each signature has a digit for each of the tests T1, T2 and so on."""
    priors = np.array(list(rates.values())) / sum(rates.values())
    variables = [Variable("Fault", tuple(rates), (), priors)]
    if units:
        names = tuple(dict.fromkeys(units))
        variables.append(Variable("Unit", names, ("Fault",), np.eye(len(names))[[*map(names.index, units)]]))
    columns = np.array([[int(digit) for digit in row] for row in signatures]).T
    tests = [
        Variable(f"T{i}", ("0", "1"), ("Fault",), np.abs(np.eye(2)[column] - error))
        for i, column in enumerate(columns, 1)
    ]
    priced = tuple(Test(test.name, (costs or {}).get(test.name, 1)) for test in tests)
    return Setup(Network([*variables, *tests]), MostProbableRule(variables[-1].name), priced)


THREE_ALIKE = matrix({"Fuse": 35, "Relay": 33, "Switch": 32, "Belt": 50}, ["10", "10", "10", "01"])


def advised(setup, **results):
    return workup.assess(workup.Case(setup).observe_all(results))


def joint_results(case, name):
    """For each possible diagnosis, the joint distribution of the remaining tests."""
    findings = [finding for finding in case.findings if finding.variable not in case.remaining]
    return {
        state: {key: mass(part) / mass(some) for key, part in grouped(some, case.remaining).items()}
        for (state,), some in grouped(worlds(case.setup.network, findings), [name]).items()
    }


def alike(one, other):
    return one.keys() == other.keys() and all(abs(one[key] - other[key]) < 1e-11 for key in one)


def with_competing_diagnoses(seed):
    case = random_case(seed) if seed % 2 else random_stopping_case(seed, "sdp")
    target = random.Random(seed).choice([v.name for v in case.setup.network if len(v.states) > 1])
    return case.with_setup(replace(case.setup, rule=MostProbableRule(target)))


def test_the_leading_group_is_that_of_the_full_joint():
    found = []
    for seed in range(300):
        current = decide(case := with_competing_diagnoses(seed))
        given, chances = joint_results(case, case.setup.diagnosis), current.differential
        leader = max(chances, key=chances.get)
        group = {name: p for name, p in chances.items() if p > 0 and alike(given[name], given[leader])}
        assert leading_group(current) == (group if len(group) > 1 else None), seed
        found.append(len(group) > 1 and bool(case.remaining))
    assert 20 < sum(found) < 280


def test_groups_and_redundant_tests_are_those_of_the_full_joint():
    dropped = 0
    for seed in range(150):
        setup = with_competing_diagnoses(seed).setup
        case, found = workup.Case(setup), isolation(setup)
        given = joint_results(case, setup.diagnosis)
        states = [state for state in setup.network[setup.diagnosis].states if state in given]
        groups = dict.fromkeys(tuple(b for b in states if alike(given[a], given[b])) for a in states)
        assert found.groups == tuple(group for group in groups if len(group) > 1), seed
        priors = decide(case).differential
        assert found.share == pytest.approx(sum(priors[group[0]] for group in groups if len(group) == 1))
        everything, kept = worlds(setup.network, []), [t for t in case.remaining if t not in found.redundant]
        coarse = grouped(everything, kept)
        for some in grouped(everything, case.remaining).values():
            fewer = coarse[tuple(some[0][0][test] for test in kept)]
            for (state,), part in grouped(some, [setup.diagnosis]).items():
                without = mass(grouped(fewer, [setup.diagnosis])[state,]) / mass(fewer)
                assert mass(part) / mass(some) == pytest.approx(without), seed
        dropped += bool(found.redundant)
    assert dropped > 20


def test_tests_that_work_only_together_tell_diagnoses_apart():
    parity = binary("B", [[1, 0], [0, 1]], ["D", "A"])
    network = Network([binary("D", 0.6), binary("A", 0.5), parity])
    setup = Setup(network, MostProbableRule("D"), (Test("A"), Test("B")))
    assert advised(setup).ambiguous is None
    assert (isolation(setup).groups, isolation(setup).redundant) == ((), ())
    assert workup.assess(workup.Case(setup).with_unavailable("A")).ambiguous.keys() == {"+", "-"}


def test_a_group_with_no_likely_member_is_the_headline():
    advice = advised(THREE_ALIKE, T1="1")
    assert advice.to_dict()["ambiguous"] == pytest.approx({"Fuse": 0.35, "Relay": 0.33, "Switch": 0.32})
    assert advice.instruction.text == (
        "Decision: Fuse, Relay or Switch. No test that is left tells these apart: Fuse 35%, Relay 33% and "
        "Switch 32%. “Fuse” is the likeliest answer, but more likely wrong than right."
    )
    assert advice.instruction.brief == "Fuse or 2 others"


def test_a_likely_leader_is_the_headline_and_a_rare_twin_is_named():
    setup = matrix({"Fuse": 98, "Relay": 2, "Belt": 50}, ["10", "10", "01"])
    said = advised(setup, T1="1").instruction
    assert said.headline == "Fuse"
    assert "Fuse 98% and Relay 2.0%" in said.text
    assert "wrong" not in said.text


def test_a_tied_group_is_escalated_by_name():
    said = advised(matrix({"Fuse": 1, "Relay": 1, "Belt": 1}, ["10", "10", "01"]), T1="1").instruction
    assert said.kind == "escalate"
    assert "Fuse 50% and Relay 50%" in said.text


def test_what_the_findings_speak_against_is_not_named():
    advice = advised(
        matrix({"Fuse": 5, "Relay": 4, "Belt": 3}, ["10", "11", "01"], error=0.001), T1="1", T2="0"
    )
    assert advice.ambiguous.keys() == {"Fuse", "Relay", "Belt"}
    assert "Relay" not in advice.instruction.text


def test_a_doubtful_diagnosis_without_a_group_has_its_chance_in_the_headline():
    setup = matrix({"Fuse": 40, "Relay": 31, "Belt": 29}, ["10", "01", "00"], error=0.49)
    said = advised(setup).instruction
    assert (said.kind, said.headline, said.brief) == ("decide", *["Fuse (only 40% likely)"] * 2)


def test_units_are_isolated_where_a_whole_group_lies_in_one():
    rates = {"Fuse": 1, "Relay": 1, "Wire": 2, "Motor": 2, "Belt": 4}
    setup = matrix(rates, ["10", "10", "11", "11", "01"], ["Supply", "Supply", "Supply", "Drive", "Drive"])
    assert (setup.diagnosis, setup.classes["Motor"]) == ("Fault", "Drive")
    assert isolation(setup).to_dict() == {
        "groups": [["Fuse", "Relay"], ["Wire", "Motor"]],
        "isolation": pytest.approx(0.4),
        "class_isolation": pytest.approx(0.6),
        "redundant_tests": [],
    }
    assert "For “Unit” alone, it is 60%" in isolation_sentences(setup, isolation(setup))[0]
    assert advised(setup, T2="0").to_dict()["differential"]["Relay"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("options", "redundant"),
    [({}, ("T3", "T4")), ({"costs": {"T1": 5}}, ("T1", "T4")), ({"error": 0.02}, ("T4",))],
)
def test_the_dearer_of_two_equal_tests_adds_nothing_unless_they_can_err(options, redundant):
    rates = {"Fuse": 1, "Wire": 1, "Motor": 1, "Belt": 1}
    assert isolation(matrix(rates, ["1001", "1101", "0111", "0011"], **options)).redundant == redundant


def test_a_model_has_a_report_without_past_cases(tmp_path):
    workup.report(workup.Case(THREE_ALIKE), tmp_path / "model.html", of_model=True)
    text = (tmp_path / "model.html").read_text(encoding="utf-8")
    for said in (
        "has not been validated",
        "33% of cases are isolated",
        "Fuse, Relay, Switch",
        "without it: T2",
    ):
        assert said in text
    with pytest.raises(workup.WorkupError, match="a model report must end in"):
        workup.report(workup.Case(THREE_ALIKE), tmp_path / "model.txt", of_model=True)


def test_a_group_across_units_is_headlined_by_its_units():
    rates, units = {"Fuse": 35, "Relay": 33, "Switch": 32, "Belt": 50}, ["Supply", "Board", "Panel", "Panel"]
    said = advised(matrix(rates, ["10", "10", "10", "01"], units), T1="1").instruction
    assert said.headline == "Supply, Board or Panel"
    assert "Fuse 35%, Relay 33% and Switch 32%" in said.text


def test_a_diagnosis_that_is_chosen_for_its_stakes_is_headlined_with_its_chance():
    names = ["Fuse", "Relay", "Belt"]
    loss = {a: {s: (a != s) * (50 if s == "Relay" else 1) for s in names} for a in names}
    setup = matrix(dict(zip(names, [70, 20, 10], strict=True)), ["10", "01", "00"], error=0.49)
    said = advised(replace(setup, rule=LossRule("Fault", loss))).instruction
    assert said.headline == "Relay (only 20% likely)"
    assert "costs least on average, but is more likely wrong than right" in said.text


def test_a_warning_on_actions_names_the_narrowest_one_and_its_likeliest_diagnosis():
    rates, actions = {"Cold": 60, "Flu": 20, "Sepsis": 8, "Stroke": 12}, ["Home", "GP", "999", "999"]
    setup = matrix(rates, ["00", "01", "10", "11"], actions, error=0.1)
    watched = tuple(MustNotMiss(Condition("Unit", states), 0.05) for states in [("999",), ("999", "GP")])
    said = advised(replace(setup, must_not_miss=watched)).instruction
    assert said.alerts == ("Must not be missed: 999 20% (above 5%), most likely Stroke.",)


def test_a_dangerous_member_of_a_tied_group_is_named_with_the_group():
    setup = matrix({"Fuse": 1, "Relay": 1, "Belt": 1}, ["10", "10", "01"])
    watched = MustNotMiss(Condition("Fault", ("Relay",)), 0.05)
    said = advised(replace(setup, must_not_miss=(watched,)), T1="1").instruction
    assert said.kind == "escalate"
    assert said.grounds.startswith("“Relay” is not ruled out.")
    assert said.grounds.endswith("tells these apart: Fuse 50% and Relay 50%.")
