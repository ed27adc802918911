"""What Golovin, Krause and Ray (2010) prove, held against Workup's own rankings."""

import math
from itertools import combinations, product

import numpy as np
import pytest

from hypothesis_tables import greedy_cost, optimal_cost, random_problem, uniform_problem
from workup.advice.assessment import assess


def odd_one_out(count):
    """Section 3: each test confirms one hypothesis, and only the last is in a class of its own."""
    return uniform_problem([0] * (count - 1) + [1], np.eye(count))


def locked_search(bits):
    """Theorem 9: a binary search that says nothing until its key is known, beside a search one by one."""
    index, key = np.array(list(product(range(2**bits), range(2)))).T
    halvings = [(index >> bit) % 2 == key for bit in range(bits)]
    one_by_one = [index == guess for guess in range(2**bits)]
    return uniform_problem(index, [np.zeros_like(key), key, *halvings, *one_by_one])


def cost_one_by_one(count):
    """The paper's (count + 1) / 2, less the last test: by then only one candidate is left."""
    return (count + 1) / 2 - 1 / count


@pytest.mark.parametrize("count", [4, 8, 12])
def test_binary_search_can_pay_for_half_the_tests_where_one_would_do(count):
    case = odd_one_out(count).case()
    assert greedy_cost(case, "ec2") == pytest.approx(1)
    # Every test ties. Workup's tie-break finds the one that matters; the paper takes them as listed.
    assert greedy_cost(case, "gbs") == pytest.approx(1)
    paid, reached = 0.0, 1.0
    while not (assessment := assess(case, "gbs")).stop:
        first = min(assessment.tests, key=lambda test: int(test.name))
        assert first.scores["gbs"] == pytest.approx(assessment.tests[0].scores["gbs"])
        paid += reached
        reached *= first.outcomes[0].chance
        case = case.observe(first.name, "0")
    assert paid == pytest.approx(cost_one_by_one(count))


def test_binary_search_falls_for_it_once_a_slight_cost_breaks_the_tie():
    problem = odd_one_out(12)
    problem.costs[-1] = 1.001
    assert greedy_cost(problem.case(), "gbs") == pytest.approx(cost_one_by_one(12))
    assert greedy_cost(problem.case(), "ec2") == pytest.approx(1.001)


@pytest.mark.parametrize("criterion", ["infogain", "voi", "effecxtive"])
def test_criteria_that_see_only_the_posterior_search_one_by_one(criterion):
    assert greedy_cost(locked_search(3).case(), criterion) == pytest.approx(cost_one_by_one(8))
    # With 32 classes, twice the six tests that settle any case have ruled out only twelve.
    case = locked_search(5).case()
    for _ in range(12):
        case = case.observe(assess(case, criterion).tests[0].name, "0")
    assert np.count_nonzero(list(assess(case).posterior["class"].values())) == 32 - 12


@pytest.mark.parametrize("bits", [3, 5])
def test_edge_cutting_unlocks_the_binary_search(bits):
    assert greedy_cost(locked_search(bits).case(), "ec2") == pytest.approx(bits + 1)


def test_edge_cutting_is_within_theorem_3s_bound_of_the_optimum():
    ratios = []
    for problem in map(random_problem, range(40)):
        ratios.append(greedy_cost(problem.case(), "ec2") / optimal_cost(problem))
        assert 1 - 1e-9 <= ratios[-1] <= 2 * math.log(1 / problem.prior.min()) + 1
    # Both ends are met, so neither the recursion nor the instances are trivial.
    assert min(ratios) == pytest.approx(1)
    assert max(ratios) > 1.05


def expected_cut(problem, left, test):
    """Equation 3.1, edge by edge: a result cuts an edge unless both its ends predict that result."""
    prior, row = problem.prior, problem.results[test]
    edges = [(a, b) for a, b in combinations(left, 2) if problem.classes[a] != problem.classes[b]]
    return sum(
        prior[truth] / prior[left].sum() * prior[a] * prior[b]
        for truth in left
        for a, b in edges
        if not row[a] == row[b] == row[truth]
    )


@pytest.mark.parametrize("seed", range(10))
def test_the_fast_formula_gives_the_weight_of_the_edges_cut(seed):
    problem = random_problem(seed, hypotheses=14)
    case, left = problem.case(), list(range(14))
    for done, row in enumerate(problem.results[:3]):
        # The paper keeps the prior's weights. Workup's are the posterior's, which scales all tests alike.
        scale = problem.prior[left].sum() ** 2
        scores = {int(test.name): test.scores["ec2"] * scale for test in assess(case, "ec2").tests}
        assert scores == pytest.approx({test: expected_cut(problem, left, test) for test in range(done, 6)})
        case, left = case.observe(str(done), str(row[0])), [h for h in left if row[h] == row[0]]
