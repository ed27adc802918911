import pytest

from small_cases import case_of, sign, signs, threshold
from workup import assess
from workup.advice.stopping import StopReason
from workup.model.setup import StopRules


def reason(case, **options):
    return assess(case, **options).stopping.reason


def perfect_test(prior, **stop):
    """The SDP is 1 - prior, and the test spares a loss of prior / 2."""
    return case_of(prior, [sign("T", 1, 0)], stop=StopRules(**stop))


def test_settled_from_the_level_on():
    assert reason(perfect_test(0.05)) is StopReason.SETTLED
    assert reason(perfect_test(0.0500001)) is None


def test_a_high_sdp_between_two_thresholds_is_not_settled():
    assert reason(case_of(0.5, signs(2, 0.6, 0.4), threshold(0.1, 0.9))) is StopReason.UNLIKELY_TO_SETTLE


def test_no_tests_left():
    case = perfect_test(0.3)
    for done in (case.observe("T", "+"), case.with_unavailable("T"), case.ranging_over([])):
        assert reason(done) is StopReason.NO_TESTS_LEFT


def test_the_budget_is_spent_when_no_test_fits_and_none_is_awaited():
    case = case_of(0.5, signs(4, 0.7, 0.3), stop=StopRules(budget=2)).observe("T0", "+")
    assert reason(case) is None
    assert reason(case.observe("T1", "-")) is StopReason.BUDGET_SPENT
    assert reason(case.with_pending("T1")) is None


def test_an_estimate_stops_only_when_its_low_end_reaches_the_level():
    case = case_of(0.01, signs(60, 0.55, 0.45))
    few = assess(case, futures=30)
    assert few.sdp.low < 0.95 < few.sdp.value
    assert not few.stop
    assert reason(case) is StopReason.SETTLED


@pytest.mark.parametrize(("prior", "past"), [(0.8, True), (0.79, False), (0.21, False), (0.2, True)])
def test_the_posterior_rule_informs_and_does_not_stop(prior, past):
    stopping = assess(perfect_test(prior, posterior=0.8)).stopping
    assert (stopping.posterior_past_level, stopping.reason) == (past, None)


@pytest.mark.parametrize(("rate", "below"), [(0.149, False), (0.151, True), (None, None)])
def test_the_value_of_information_rule_informs_and_does_not_stop(rate, below):
    stopping = assess(perfect_test(0.3, loss_per_cost=rate)).stopping
    assert (stopping.joint_voi, stopping.voi_below_cost, stopping.reason) == (
        pytest.approx(0.15),
        below,
        None,
    )


def test_tests_worth_nothing_alone_are_worth_something_together():
    got = assess(case_of(0.2, signs(2, 0.75, 0.25)))
    assert [test.scores["voi"] for test in got.tests] == [0, 0]
    assert got.stopping.joint_voi == pytest.approx((0.2 * 0.75**2 - 0.8 * 0.25**2) / 2)
