import numpy as np

from workup.advice.assessment import assess
from workup.advice.decision import decide
from workup.advice.explaining.explanation import explain
from workup.advice.intervals import Estimate
from workup.casework.case import Case
from workup.evaluation.policy_results import PolicyResult
from workup.model import roles
from workup.model.conditions import Condition
from workup.model.influence_diagram import UtilityRule
from workup.model.network import Network, Utility, Variable, decision_node
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup
from workup.wording.advice import rule_caption
from workup.wording.comparison import policy_row
from workup.wording.explanation import closeness_caption, reasons
from workup.wording.names import condition_label, finding_text


def umbrella():
    rain = Variable("Rain", ("yes", "no"), (), np.array([0.5, 0.5]), label="Rain?")
    clouds = Variable("Clouds", ("yes", "no"), ("Rain",), np.array([[0.8, 0.2], [0.2, 0.8]]), label="Clouds?")
    comfort = Utility("Comfort", ("Plan", "Rain"), np.array([[70.0, 70.0], [0.0, 100.0]]))
    network = Network([rain, clouds, decision_node("Plan", ("indoors", "outdoors"), ())], utilities=[comfort])
    return Case(Setup(network, UtilityRule("Plan"), (roles.Test("Clouds"),))).observe("Clouds", "yes")


def test_a_label_that_asks_loses_its_question_mark_before_an_answer():
    case = umbrella()
    assert condition_label(case.setup, Condition("Rain", ("yes",))) == "Rain"
    assert finding_text(case.setup, *case.findings) == "Clouds: Yes"


def test_the_utility_rule_is_explained_in_utilities():
    assessment = assess(umbrella())
    explanation = explain(assessment)
    text = " ".join([*reasons(assessment, explanation), closeness_caption(explanation)])
    assert "an expected utility of 70 for “Indoors”, against an expected utility of 20" in text
    assert "loss" not in text


def test_a_tie_is_called_one():
    case = Case(Setup(umbrella().setup.network, MostProbableRule("Rain"), (roles.Test("Clouds"),)))
    assert rule_caption(decide(case)) == "Tied for the most probable"
    assert rule_caption(decide(case.observe("Clouds", "yes"))) == "The most probable"


def test_a_sampled_share_never_reads_as_certain():
    def shares(agreement, accuracy):
        result = PolicyResult(*[agreement] * 7, accuracy, {}, None, (), np.ones(1), np.ones(1))
        case = Case(Setup(umbrella().setup.network, MostProbableRule("Rain"), (roles.Test("Clouds"),)))
        return policy_row("ec2", result, case)[3:]

    everyone, nobody = Estimate(1, 0.981, 1, exact=False), Estimate(0, 0, 0.019, exact=False)
    assert shares(everyone, nobody) == ["at least 98%", "at most 2%"]
    assert shares(Estimate(1, 1, 1, exact=True), Estimate(0, 0, 0, exact=True)) == ["100%", "0%"]
