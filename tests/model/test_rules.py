import numpy as np
import pytest

from small_cases import SICK, binary, case_of, signs, threshold
from workup import WorkupError
from workup.model.conditions import Condition
from workup.model.network import Network
from workup.model.roles import Test
from workup.model.rules import NONE_LIKELY, FaultsRule, LossRule, MostProbableRule, ThresholdRule
from workup.model.setup import StopRules

NETWORK = Network([binary("D", 0.5), binary("E", 0.5)])
BOTH = (SICK, Condition("E", ("+",)))


def bets(scale):
    return LossRule("D", {"on -": {"+": scale, "-": 0}, "on +": {"+": 0, "-": scale}})


@pytest.mark.parametrize(
    ("rule", "chances", "action"),
    [
        (threshold(0.8), [0.8 - 1e-10], "yes"),
        (threshold(0.8), [0.8 - 1e-8], "no"),
        (threshold(0.2, 0.8), [0.2], "unsure"),
        (threshold(0.2, 0.8), [0.8], "yes"),
        (MostProbableRule("D"), [0.5 - 1e-10], "+"),
        (MostProbableRule("D"), [0.5 - 1e-8], "-"),
        (bets(1e9), [0.5 + 1e-10], "on -"),
        (bets(1e-9), [0.5 + 1e-8], "on +"),
        (FaultsRule(BOTH), [0.9, 0.9], "D"),
        (FaultsRule(BOTH), [0.01, 0.02], "E"),
        (FaultsRule(BOTH, 0.3), [0.1, 0.3], "E"),
        (FaultsRule(BOTH, 0.3), [0.29, 0.29], NONE_LIKELY),
    ],
)
def test_decisions_on_and_beside_a_tie(rule, chances, action):
    losses = rule.losses(NETWORK)
    belief = np.array([[p, 1 - p] for p in chances]).reshape(-1)
    assert losses.actions[losses.choose(losses.expected(belief))] == action


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (threshold(60), "between 0 and 1"),
        (threshold(0.8, 0.2), "ascend"),
        (ThresholdRule(SICK, (0.5,), ("only",)), "needs 2 names"),
        (ThresholdRule(Condition("D", ("+", "-")), (0.5,), ("a", "b")), "every state"),
        (MostProbableRule("Z"), "no variable “Z”"),
        (FaultsRule(()), "at least one fault"),
        (FaultsRule(BOTH, 1), "floor"),
        (LossRule("D", {"wait": {"+": 1}}), "“wait” when D is -"),
    ],
)
def test_a_bad_rule_is_refused(rule, message):
    with pytest.raises(WorkupError, match=message):
        rule.losses(NETWORK)


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        ([Test("T0"), Test("T0")], "listed twice"),
        ([Test("T0", -1)], "cost of T0"),
        ([Test("T0", float("nan"))], "cost of T0"),
        ([Test("T0", shares="draw")], "“draw”"),
        ([Test("T9")], "no variable “T9”"),
    ],
)
def test_bad_tests_are_refused(tests, message):
    with pytest.raises(WorkupError, match=message):
        case_of(0.5, signs(1, 0.9, 0.1), tests=tests)


@pytest.mark.parametrize("bad", [{"sdp": 95}, {"sdp": 0}, {"posterior": 2}, {"budget": -1}])
def test_bad_stop_rules_are_refused(bad):
    with pytest.raises(WorkupError, match=next(iter(bad))):
        StopRules(**bad)
