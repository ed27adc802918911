"""Plans are optimal up to ten steps with repairs, and up to eight tests in rounds."""

import numpy as np
import pytest

import workup
from workup.model.network import Network, Variable


def _network(causes, tests, results):
    rng = np.random.default_rng(tests)
    prior = Variable("cause", tuple(f"c{i}" for i in range(causes)), (), rng.dirichlet([3] * causes))
    states = tuple(f"r{i}" for i in range(results))
    below = (
        Variable(f"T{i}", states, ("cause",), rng.dirichlet([1] * results, causes)) for i in range(tests)
    )
    return Network([prior, *below])


@pytest.mark.parametrize(("tests", "results"), [(0, 2), (4, 3), (8, 3)])
def test_ten_steps(tests, results):
    case = workup.new_case(
        _network(10, tests, results),
        decision={"rule": "most-probable", "target": "cause"},
        stop={"rule": "fixed", "give_up": 300},
        tests={f"T{i}": {"cost": 1} for i in range(tests)},
        repairs={f"R{i}": {"cost": 10 + i, "fixes": {f"c{i}": 0.9}} for i in range(10 - tests)},
    )
    plan = workup.assess(case).plan
    assert (plan.optimal, plan.exact, len(plan.costs)) == (True, True, 10)


@pytest.mark.parametrize("results", [2, 3])
def test_eight_tests_in_rounds(results):
    case = workup.new_case(
        _network(3, 8, results),
        decision={"rule": "most-probable", "target": "cause"},
        stop={"sdp": 0.95, "cost_per_hour": 10},
        tests={f"T{i}": {"cost": 1 + i, "takes": 60} for i in range(8)},
    )
    plan = workup.assess(case).plan
    assert plan.optimal
    assert len(plan.order_now) > 1
    assert plan.value.value < min(plan.one_at_a_time.value.value, case.cost(*case.remaining) + 10)
