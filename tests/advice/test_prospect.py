import math

import pytest

from brute_force import Truth, mass
from random_cases import random_case
from small_cases import binary, case_of, sign
from workup.advice.assessment import assess
from workup.advice.explaining.prospect import prospect
from workup.model.conditions import Condition
from workup.model.rules import FaultsRule


def first(case):
    assessment = assess(case)
    return prospect(assessment.verdict, assessment.tests[0])


@pytest.mark.parametrize("seed", range(60))
def test_counts_add_up_and_ratios_agree_with_brute_force(seed):
    case = random_case(seed)
    assessment, truth = assess(case), Truth(case)
    for test in assessment.tests:
        found = prospect(assessment.verdict, test)
        name, states = found.condition.variable, found.condition.states
        groups = [[w for w in truth.worlds if (w[0][name] in states) == has] for has in (True, False)]
        assert found.having.cases + found.lacking.cases == found.crowd
        assert sum(branch.having.cases for branch in found.branches) == found.having.cases
        assert sum(branch.lacking.cases for branch in found.branches) == found.lacking.cases
        for branch in found.branches:
            sick, well = (mass(w for w in own if w[0][test.name] == branch.outcome.state) for own in groups)
            assert branch.having.cases == pytest.approx(found.crowd * sick, abs=1.5)
            assert branch.lacking.cases == pytest.approx(found.crowd * well, abs=1.5)
            assert branch.after == pytest.approx(sick / (sick + well))
            if all(groups):
                ratio = sick / mass(groups[0]) / (well / mass(groups[1])) if well else math.inf
                assert branch.ratio == pytest.approx(ratio)
            else:
                assert branch.ratio is None


def test_the_crowd_grows_for_a_rare_condition():
    found = first(case_of(0.0002, [sign("T", 0.9, 0.1)]))
    assert (found.crowd, found.having.cases) == (100_000, 20)


def test_a_test_of_a_rival_fault_is_shown_against_that_fault():
    faults = (Condition("D", ("+",)), Condition("E", ("+",)))
    case = case_of(0.5, [binary("E", 0.2), binary("T", [0.9, 0.1], ["E"])], FaultsRule(faults))
    found = first(case.with_unavailable("E"))
    assert (found.verdict.focus, found.condition) == faults
    assert found.branches[0].ratio == pytest.approx(9)
