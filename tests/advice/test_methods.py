"""Cases too large for brute force, whose answers have a closed form."""

import math
from dataclasses import replace

import numpy as np
import pytest

from random_cases import random_case
from small_cases import binary, case_of, sign, signs, threshold, with_results
from workup import TooLarge, WorkupError, assess, open_case
from workup.advice.decision import decide
from workup.advice.limits import LIMITS
from workup.advice.method import Method, partition_blocks
from workup.advice.preposterior import Preposterior
from workup.advice.sdp.compute import compute_sdp, sdp_estimates
from workup.casework.case import Case
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup


def limited(case, **limits):
    return Preposterior(decide(case), replace(LIMITS, **limits))


def by(method, preposterior, futures=20_000, seed=0):
    return compute_sdp(preposterior, futures, seed, method)


def chance_of_yes(prior, count, if_sick, if_well, level=0.5):
    """For tests that are all alike, only the number of positives matters."""
    total = 0.0
    for k in range(count + 1):
        sick = prior * if_sick**k * (1 - if_sick) ** (count - k)
        well = (1 - prior) * if_well**k * (1 - if_well) ** (count - k)
        total += math.comb(count, k) * (sick + well) * (sick >= (level - 1e-9) * (sick + well))
    return total


def pairs(count):
    """Blocks of two tests, of which the second depends on the first."""
    seconds = [binary(f"U{i}", [[0.8, 0.5], [0.4, 0.1]], ["D", f"T{i}"]) for i in range(count)]
    return [*signs(count, 0.7, 0.4), *seconds]


def hypothesis_table(hypotheses, tests):
    rng = np.random.default_rng(0)
    target = Variable("H", tuple(map(str, range(hypotheses))), (), np.full(hypotheses, 1 / hypotheses))
    answers = [binary(f"T{i}", rng.integers(2, size=hypotheses), ["H"]) for i in range(tests)]
    tests = tuple(Test(answer.name) for answer in answers)
    return Case(Setup(Network([target, *answers]), MostProbableRule("H"), tests))


@pytest.mark.parametrize(("count", "method"), [(10, Method.ENUMERATED), (30, Method.MEET_IN_THE_MIDDLE)])
def test_futures_on_the_threshold_go_to_the_higher_zone(count, method):
    got = assess(case_of(0.5, signs(count, 0.6, 0.4)))
    assert (got.method, got.sdp.exact) == (method, True)
    assert got.sdp.value == pytest.approx(chance_of_yes(0.5, count, 0.6, 0.4), abs=1e-12)


def test_many_tests_are_sampled_and_marked_so():
    got = assess(case_of(0.5, signs(80, 0.6, 0.4)))
    assert (got.method, got.futures, got.sdp.exact) == (Method.SAMPLED, 20_000, False)
    assert got.sdp.low < chance_of_yes(0.5, 80, 0.6, 0.4) < got.sdp.high < got.sdp.low + 0.015


def test_the_two_exact_methods_agree_on_blocks_with_perfect_tests_and_two_thresholds():
    case = case_of(0.3, [*pairs(7), sign("in", 0.2, 0), sign("out", 0, 0.3)], threshold(0.1, 0.9))
    met, listed = assess(case), by(Method.ENUMERATED, Preposterior(decide(case)))
    assert met.method is Method.MEET_IN_THE_MIDDLE
    assert list(met.final_decisions.values()) == pytest.approx(listed.p_final_decision, abs=1e-12)


@pytest.mark.parametrize("prior", [1e-3, 1 - 1e-3])
def test_a_flip_too_rare_for_a_running_sum_is_not_lost(prior):
    rare = (0.014, 0.01) if prior < 0.5 else (0.01, 0.014)
    got = assess(case_of(prior, signs(22, *rare)))
    assert got.method is Method.MEET_IN_THE_MIDDLE
    assert 0 < min(got.final_decisions.values()) < 1e-30
    assert got.sdp.value < 1


@pytest.mark.parametrize("result", "+-")
def test_meet_in_the_middle_after_overwhelming_findings(result):
    earlier = signs(400, 0.9, 0.1, "E")
    case = with_results(case_of(0.5, [*earlier, *pairs(8)]), [(test.name, result) for test in earlier])
    got = assess(case)
    assert got.sdp.value == pytest.approx(1)
    assert np.isfinite([score for test in got.tests for score in test.scores.values()]).all()


def test_meet_in_the_middle_is_priced_before_its_blocks_are_solved():
    case = case_of(0.5, pairs(8))
    assert partition_blocks(limited(case))
    assert partition_blocks(limited(case, enumeration_ops=10)) is None


def test_tests_with_one_state_change_nothing():
    constants = [Variable(f"C{i}", ("only",), ("D",), np.ones((2, 1))) for i in range(80)]
    got = assess(case_of(0.5, [*constants, sign("T", 0.8, 0.2)]))
    assert got.sdp.value == pytest.approx(0.5)
    assert got.tests[0].name == "T"


@pytest.mark.parametrize("batch_ops", [2e8, 2e4], ids=["one batch", "many batches"])
def test_a_noise_free_table_comes_out_exact(batch_ops):
    got = by(None, limited(hypothesis_table(50, 40), batch_ops=batch_ops))
    assert (got.sdp.exact, got.futures) == (True, 50)
    assert got.p_final_decision == pytest.approx([1 / 50] * 50)


def test_a_sample_that_misses_a_hypothesis_stays_an_estimate():
    assert not by(Method.SAMPLED, limited(hypothesis_table(50, 40)), futures=45).sdp.exact


def test_a_wide_network_gives_answers_that_sharpen():
    steps = list(sdp_estimates(limited(case_of(0.5, signs(60, 0.6, 0.4)), batch_ops=5e4), 20_000, 0))
    widths = [step.sdp.high - step.sdp.low for step, _ in steps]
    assert len(steps) > 2
    assert widths == sorted(widths, reverse=True)
    assert [last for _, last in steps] == [False] * (len(steps) - 1) + [True]


def test_work_past_the_limit_is_refused():
    with pytest.raises(TooLarge, match="fewer tests"):
        by(None, limited(case_of(0.5, signs(60, 0.6, 0.4)), sampling_ops=100))


def test_sampling_agrees_with_enumeration_on_the_liver_network():
    case = open_case("example:liver-differential").observe("itching", "present")
    preposterior = Preposterior(decide(case.ranging_over(case.remaining[-30::3])))
    sampled = by(Method.SAMPLED, preposterior, 20_000, seed=0)
    assert sampled.method is Method.SAMPLED
    assert sampled.p_decision_and_result == pytest.approx(
        by(Method.ENUMERATED, preposterior).p_decision_and_result, abs=0.015
    )


def test_the_seed_decides_the_sample():
    case = case_of(0.5, signs(60, 0.6, 0.4))
    assert assess(case, seed=1).sdp == assess(case, seed=1).sdp != assess(case, seed=2).sdp


@pytest.mark.parametrize("bad", [{"futures": 0}, {"futures": 10**9}, {"seed": -1}, {"criterion": "best"}])
def test_bad_arguments_are_refused(bad):
    with pytest.raises(WorkupError, match=next(iter(bad))):
        assess(case_of(0.5, signs(2, 0.6, 0.4)), **bad)


@pytest.mark.parametrize("seed", range(40))
def test_a_target_too_wide_to_keep_is_taken_state_by_state_with_the_same_answers(seed):
    case = random_case(seed)
    usual = Preposterior(decide(case))
    narrow = limited(case, joint_entries=0, selector_entries=-1)
    assert narrow.joint == pytest.approx(usual.joint, abs=1e-12)
    if usual.relevant_tests:
        sampled = by(Method.SAMPLED, narrow, 4000, seed)
        assert sampled.sdp.value == pytest.approx(by(Method.ENUMERATED, usual).sdp.value, abs=0.04)
