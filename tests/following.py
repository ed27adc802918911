"""Follows the advice as a user would: assess, do the next round, enter its results, and assess again."""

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
    if advice.stop or not (tests := advice.wait_for[:1] or advice.order_now):
        return Counter(total=advice.loss_on_stopping, cost=0.0, harm=0.0)
    new = [test for test in tests if test not in case.pending]
    cost, harm = case.cost(*new), sum(setup.test(test).harm for test in new)
    assert setup.stop.budget is None or not new or case.spent + cost <= setup.stop.budget + 1e-9
    burden = cost + harm + setup.waiting_cost(setup.minutes(new))
    rate = setup.loss_per_cost if setup.stop_rule == "value" else 1
    figures = Counter(total=burden * rate, cost=cost, harm=harm)
    for chance, after in _results(case, tests):
        figures.update({name: chance * value for name, value in followed(after, criterion).items()})
    return figures


def _results(case, tests):
    """The chance of each joint result of these tests, and the case with it."""
    if not tests:
        return [(1.0, case)]
    test, *others = tests
    chances = zip(case.setup.network[test].states, case.inference.marginals([test])[test], strict=True)
    return [
        (chance * rest, after)
        for state, chance in chances
        if chance > 0
        for rest, after in _results(case.observe(test, state), others)
    ]
