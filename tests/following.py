"""Follows the advice as a user would: assess, do the top test, enter its result, and assess again."""

from collections import Counter

from workup.advice.assessment import assessments
from workup.advice.decision import decide


def advised(case, criterion=None):
    """`assess` without its warnings, which change no step and take a third of the time."""
    *_, last = assessments(decide(case), criterion, interim=False, warnings=False)
    return last


def followed(case, criterion=None):
    """The exact figures of that, by the names that `simulate` gives them."""
    setup, advice = case.setup, advised(case, criterion)
    by_value = setup.stop_rule == "value"
    top = advice.next_test and advice.next_test.name
    if advice.stop or not (test := next(iter(advice.wait_for), top)):
        return Counter(total=advice.current.expected_loss * by_value, cost=0.0, harm=0.0)
    cost, harm = case.cost(test), 0 if test in case.pending else setup.test(test).harm
    assert setup.stop.budget is None or test in case.pending or case.spent + cost <= setup.stop.budget + 1e-9
    figures = Counter(total=(cost + harm) * (setup.loss_per_cost if by_value else 1), cost=cost, harm=harm)
    for state, chance in zip(setup.network[test].states, case.inference.marginals([test])[test], strict=True):
        if chance > 0:
            onward = followed(case.observe(test, state), criterion)
            figures.update({name: chance * value for name, value in onward.items()})
    return figures
