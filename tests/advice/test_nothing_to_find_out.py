"""An influence diagram whose utility depends on the decisions alone."""

import numpy as np
import pytest

import workup
from workup.advice.explaining.explanation import explain
from workup.casework.case import Case
from workup.model.errors import MissingDecision
from workup.model.influence_diagram import UtilityRule
from workup.model.network import Network, Utility, Variable, decision_node
from workup.model.roles import Test
from workup.model.setup import Setup
from workup.wording.names import condition_label

VARIABLES = [
    decision_node("Diet", ("usual", "strict")),
    decision_node("Cure", ("rest", "spray")),
    Variable("Crop", ("good", "poor"), ("Cure",), np.array([[0.5, 0.5], [0.9, 0.1]])),
    Variable("Wind", ("calm", "gale"), (), np.array([0.7, 0.3])),
]
INCOME = Utility("Income", ("Crop",), np.array([50.0, 10]))


def case_with(*utilities, tests=()):
    return Case(Setup(Network(VARIABLES, utilities=utilities), UtilityRule("Cure"), tests))


@pytest.mark.parametrize("tests", [(), (Test("Wind"),)])
@pytest.mark.parametrize("criterion", ["ec2", "plan"])
def test_the_best_action_is_given_and_testing_stops(tests, criterion):
    case = case_with(INCOME, tests=tests)
    advice = workup.assess(case, criterion)
    assert advice.current.expected_utilities == pytest.approx({"rest": 30, "spray": 46})
    assert (advice.decision, advice.sdp.value, advice.stop, advice.next_test) == ("spray", 1, True, None)
    assert condition_label(case.setup, advice.current.query_condition) == "Spray as best on average"
    assert explain(advice).now == pytest.approx(16)


def test_an_earlier_decision_still_counts():
    case = case_with(INCOME, Utility("Bill", ("Diet", "Cure"), np.array([[0.0, 0], [0, -20]])))
    with pytest.raises(MissingDecision):
        workup.assess(case)
    for diet, best in (("usual", "spray"), ("strict", "rest")):
        advice = workup.assess(case.observe("Diet", diet))
        assert (advice.decision, advice.current.query_condition.states) == (best, (best,))
