import pytest

from small_cases import case_of, signs, threshold
from workup import ImpossibleFindings, assess, open_case
from workup.advice.stopping import StopReason
from workup.formats.examples import examples
from workup.model.rules import FaultsRule
from workup.wording import advice
from workup.wording.errors import refusal
from workup.wording.names import action_label, condition_label
from workup.wording.verdict import STOP_HEADLINES


def test_each_reason_to_stop_reads_differently():
    reasons = {None, *StopReason} - {StopReason.FIXED, StopReason.GIVE_UP}  # a repair job has its own verdict
    assert len({STOP_HEADLINES[reason] for reason in reasons}) == len(reasons)


def test_a_high_sdp_between_two_thresholds_does_not_reassure():
    got = assess(case_of(0.5, signs(2, 0.6, 0.4), threshold(0.1, 0.9)))
    assert "".join(advice.sdp_sentence(got)).startswith("It would stay undecided")
    assert advice.final_posteriors(got) == [("No", "0%"), ("Unsure", "100%"), ("Yes", "0%")]


def test_the_question_says_which_tests_it_ranges_over():
    case = case_of(0.5, signs(3, 0.6, 0.4))
    assert "3 remaining tests" in advice.sdp_question(case)
    assert "2 chosen tests" in advice.sdp_question(case.ranging_over(["T0", "T1"]))
    assert "3 tests left out" in "".join(advice.sdp_sentence(assess(case.ranging_over([]))))


def test_it_is_said_when_no_single_test_would_change_the_decision():
    assert "No single test" in advice.ranking_note(assess(case_of(0.2, signs(2, 0.75, 0.25))))
    assert not advice.ranking_note(assess(case_of(0.4, signs(2, 0.75, 0.25))))


def test_a_refusal_uses_labels():
    case = open_case("example:chest-clinic").observe("lung", "yes")
    with pytest.raises(ImpossibleFindings) as error:
        case.observe("either", "no")
    assert "impossible together: Lung cancer: Present and " in refusal(error.value, case.setup)


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.key)
@pytest.mark.parametrize("short", [False, True])
def test_the_examples_name_each_condition_once(example, short):
    setup = example.open().setup
    labels = [condition_label(setup, condition, short) for condition in setup.conditions]
    assert len(set(labels)) == len(labels)
    assert not [label for label in labels if ":" in label]
    if isinstance(setup.rule, FaultsRule):
        assert [action_label(setup, action, short) for action in setup.losses.actions[:-1]] == labels
