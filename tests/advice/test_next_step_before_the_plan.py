"""Work that is skipped to give the instruction sooner never changes it."""

from dataclasses import replace

import numpy as np
import pytest

import workup
from random_cases import random_case, random_stopping_case
from workup.advice import futures
from workup.advice.assessment import assess, assessments, final_assessment
from workup.advice.decision import decide
from workup.advice.planning.belief_states import BeliefStateBatch
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.preposterior import Preposterior
from workup.wording.instruction import instruction


def test_a_step_that_is_known_before_the_plan_is_the_plans_too():
    cases = [random_case(seed) for seed in range(60)]
    cases += [random_stopping_case(seed, rule) for seed in range(80) for rule in ("sdp", "posterior")]
    kinds = set()
    for case in cases:
        first, *_, last = 2 * list(assessments(decide(case), "plan", interim=False))
        assert last.knows_next_step
        if first.knows_next_step and first.awaits_plan:
            assert instruction(first) == instruction(last)
            kinds.add(instruction(first).kind)
    assert kinds >= {"test", "decide", "escalate"}


def test_a_choice_of_tests_waits_for_the_plan():
    first = next(assessments(decide(workup.open_case("example:slides-selection")), "plan"))
    assert first.finished
    assert not first.knows_next_step


def test_the_final_assessment_has_the_ranking_without_the_plans_figures():
    case = replace(workup.open_case("example:liver-pbc"), criterion="plan", futures=600)
    early, whole = final_assessment(decide(case)), assess(case)
    assert early.awaits_figures
    assert instruction(early) == instruction(whole)
    assert [test.name for test in early.tests] == [test.name for test in whole.tests]


def test_futures_that_repeat_are_solved_once(monkeypatch):
    preposterior = Preposterior(decide(workup.open_case("example:printer-fault")))
    solved, solve = [], futures.solve

    def counting(preposterior, results, weights):
        solved.append(results.shape[1])
        return solve(preposterior, results, weights)

    monkeypatch.setattr(futures, "solve", counting)
    sample = futures.sample_futures(preposterior, 2000, np.random.default_rng(0))
    assert solved == [np.unique(sample.results, axis=1).shape[1]]
    each = solve(preposterior, sample.results)
    assert sample.beliefs == pytest.approx(each.beliefs, rel=1e-3, abs=1e-9)
    assert sample.probabilities == pytest.approx(each.probabilities, rel=1e-3)
    assert (sample.actions == each.actions).all()
    assert sample.weights == pytest.approx(np.ones(2000))


def test_the_means_of_many_rows_are_those_of_each():
    preposterior = Preposterior(decide(workup.open_case("example:printer-fault")))
    sample = futures.sample_futures(preposterior, 2000, np.random.default_rng(0))
    nodes = BeliefStateBatch.at_root(ScenarioSet.of(preposterior, sample), copies=3)
    nodes, _ = nodes.children(np.array([0, -1, 1]))
    nodes, _ = nodes.children(np.full(len(nodes), 2))
    losses = sample.expected_losses
    assert nodes.means(losses) == pytest.approx(np.array([nodes.mean(row) for row in losses]))
