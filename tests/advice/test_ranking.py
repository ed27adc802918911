import numpy as np
import pytest

from small_cases import binary, case_of, sign, signs
from workup import assess
from workup.advice.criteria import CRITERIA
from workup.advice.ranking import order_by_rate
from workup.model.roles import Test
from workup.model.setup import StopRules


def names(assessment):
    return [test.name for test in assessment.tests]


@pytest.mark.parametrize(
    ("gains", "tie_breaks", "costs", "order"),
    [
        pytest.param([4, 3], [0, 0], [2, 1], [1, 0], id="gain per cost"),
        pytest.param([9, 1e-6], [9, 0], [1, 0], [1, 0], id="a free test with a gain first"),
        pytest.param([0, 1e-6], [9, 0], [0, 50], [1, 0], id="a free test without one later"),
        pytest.param([0, -1], [1, 2], [1, 1], [1, 0], id="no gain ties with a negative one"),
        pytest.param([0, 0], [3, 2], [2, 1], [1, 0], id="the tie-break is per cost"),
        pytest.param([0.3, 0.1 + 0.2], [1, 1], [1, 1], [0, 1], id="rounding decides nothing"),
    ],
)
def test_order(gains, tie_breaks, costs, order):
    assert order_by_rate(*np.array([gains, tie_breaks, costs], dtype=float)).tolist() == order


@pytest.mark.parametrize("criterion", CRITERIA)
def test_equal_tests_keep_the_order_of_the_setup(criterion):
    case = case_of(0.3, signs(3, 0.8, 0.3), tests=[Test("T2"), Test("T0"), Test("T1")])
    assert names(assess(case, criterion)) == ["T2", "T0", "T1"]


def test_a_coin_cuts_three_quarters_of_the_edges_and_still_ranks_last():
    variables = [binary("coin", 0.5), sign("T", 0.9, 0.1)]
    got = assess(case_of(0.5, variables, tests=[Test("coin", 0), Test("T", 100)]), "ec2")
    assert [(test.name, test.has_bearing) for test in got.tests] == [("T", True), ("coin", False)]
    assert got.tests[1].scores["ec2"] == pytest.approx(0.75 * 0.25)


def test_one_test_can_open_a_path_for_another():
    case = case_of(0.3, [binary("key", 0.5), binary("xor", [[0, 1], [1, 0]], ["D", "key"])])
    both = assess(case)
    assert both.sdp.value == pytest.approx(0.7)
    assert all(test.has_bearing for test in both.tests)
    assert not both.one_test_can_change_it
    alone = assess(case.with_unavailable("xor"))
    assert (alone.sdp.value, alone.tests[0].has_bearing, alone.next_test) == (1, False, None)


def test_only_an_ordinary_result_blocks_a_path():
    case = case_of(0.5, [sign("near", 0.9, 0.1), binary("far", [0.9, 0.1], ["near"])], tests=[Test("far")])
    assert not assess(case.observe("near", "+")).tests[0].has_bearing
    assert assess(case.observe_likelihood("near", [0.9, 0.1])).tests[0].has_bearing


def test_a_question_to_ask_first_leads_and_a_test_over_budget_trails():
    variables = [sign("dear", 1, 0), sign("fair", 0.6, 0.4), sign("weak", 0.51, 0.49)]
    tests = [Test("dear", 3), Test("fair"), Test("weak", ask_first=True)]
    assert names(assess(case_of(0.5, variables, tests=tests))) == ["weak", "dear", "fair"]
    assert names(assess(case_of(0.5, variables, tests=tests, stop=StopRules(budget=2)))) == [
        "weak",
        "fair",
        "dear",
    ]


def test_a_result_that_is_all_but_certain_is_not_called_certain():
    (test,) = assess(case_of(0.5, [sign("T", 1e-20, 1e-22)])).tests
    assert [0 < outcome.chance < 1 for outcome in test.outcomes] == [True, True]
