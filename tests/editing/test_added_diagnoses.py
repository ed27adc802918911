"""A model of one condition gains another diagnosis."""

from dataclasses import replace

import pytest

import workup
from small_cases import case_of, sign
from workup.advice.alerts import alerts
from workup.advice.decision import decide
from workup.editing.added_diagnoses import add_diagnosis
from workup.editing.checks import RefusedEdit
from workup.editing.tables import set_table
from workup.model.conditions import Condition
from workup.model.rules import LossRule
from workup.model.stakes import stakes
from workup.wording.names import action_label

EMBOLISM = workup.open_case("example:pulmonary-embolism")


def with_pneumonia(rule, shares=(0.01, 0.19, 0.8)):
    setup = add_diagnosis(EMBOLISM.setup, "embolism", "Pneumonia", rule=rule)
    return decide(type(EMBOLISM)(set_table(setup, "embolism", [shares] * 3)))


def headline(current):
    return action_label(current.case.setup, current.decision)


def test_rule_out_names_its_condition_beside_other_diagnoses():
    assert action_label(EMBOLISM.setup, "Rule out") == "Rule out"
    assert headline(with_pneumonia("keep")) == "Rule out Pulmonary embolism"
    beside = workup.edit(EMBOLISM).add_variable("Pneumonia").setup
    assert action_label(beside, "Rule out") == "Rule out Pulmonary embolism"
    rival = replace(EMBOLISM.setup, differential=(Condition("wells", ("high",)),))
    assert action_label(rival, "Rule out") == "Rule out Pulmonary embolism"


def test_a_state_that_counts_as_the_condition_is_not_ruled_out():
    assert with_pneumonia("include").decision == "Undecided"


def test_naming_the_most_probable_keeps_a_warning_from_the_old_threshold():
    assert headline(with_pneumonia("most-probable")) == "Pneumonia"
    current = with_pneumonia("most-probable", (0.21, 0.7, 0.09))
    assert headline(current) == "None of these"
    assert [(alert.condition.states, alert.level) for alert in alerts(current)] == [(("present",), 0.02)]


def test_a_wrong_diagnosis_costs_what_a_miss_did():
    setup = workup.open_case("example:chest-pain").setup
    after = add_diagnosis(setup, setup.weighed[0].variable, "Reflux", rule="most-probable")
    assert stakes(after.rule, after.loss_per_cost) == {"wrong": 20_000}


def test_a_loss_rule_is_settled_in_the_same_ways():
    loss = {"Rule out": {"+": 90, "-": 0}, "Diagnose": {"+": 0, "-": 10}}
    setup = case_of(0.1, [sign("T", 0.9, 0.1)], LossRule("D", loss)).setup
    kept, included, named = (
        add_diagnosis(setup, "D", "Flu", "+", r) for r in ("keep", "include", "most-probable")
    )
    assert (kept.rule.loss["Rule out"]["Flu"], included.rule.loss["Rule out"]["Flu"]) == (0, 90)
    assert action_label(kept, "Rule out") == "Rule out D"
    assert named.must_not_miss[0].level == pytest.approx(0.1)


def test_python_says_what_became_of_the_rule(caplog):
    workup.edit(EMBOLISM).add_state("embolism", "Pneumonia")
    assert "still decides on Pulmonary embolism alone" in caplog.text
    assert 'rule="most-probable"' in caplog.text
    edited = workup.edit(EMBOLISM).add_state("embolism", "Pneumonia", rule="most-probable")
    assert "Pneumonia" in edited.setup.losses.actions


@pytest.mark.parametrize(("name", "rule"), [("embolism", "likeliest"), ("ctpa", "include")])
def test_a_rule_that_cannot_be_meant_is_refused(name, rule):
    with pytest.raises(RefusedEdit, match="`rule`"):
        add_diagnosis(EMBOLISM.setup, name, "new", rule=rule)
