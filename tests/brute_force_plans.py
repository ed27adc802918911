"""The four stop rules and their plans, by recursion over every order of tests and every result.

Like `brute_force`, it calls nothing of the engine. `known` is a frozenset of (test, result) pairs. A *round*
is a tuple of tests, and holds one unless waiting has a price.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import combinations

from brute_force import Truth, distribution, grouped, mass
from workup.model.findings import Finding
from workup.model.rules import FaultsRule, LossRule, MostProbableRule, ThresholdRule

NOTHING = frozenset()


def _lowest(options):
    """Of (chance of falling short, total): the least total among those with the least chance."""
    least = min(chance for chance, _ in options)
    return min((option for option in options if option[0] <= least + 1e-9), key=lambda option: option[1])


class PlanTruth(Truth):
    def __init__(self, case, one_at_a_time=False):
        super().__init__(case)
        self.priced = any(self.waiting(test.takes) for test in self.setup.tests)
        self.in_rounds = self.priced and not one_at_a_time
        self.rule = self.setup.stop.rule
        self.rate = self.setup.stop.loss_per_cost if self.rule == "value" else 1
        self.optional = self.rule in ("value", "fixed")
        self.tie = 1e-9 * (self.setup.stop.give_up if self.rule == "fixed" else self.span or 1)
        for name in ("given", "holds", "best", "bearing_after"):
            setattr(self, name, cache(getattr(self, name)))

    def leading(self, some):
        """Of one condition, its absence counts too."""
        rule = self.setup.rule
        if isinstance(rule, MostProbableRule | LossRule):
            return max(distribution(some, rule.target).values())
        conditions = rule.faults if isinstance(rule, FaultsRule) else [rule.condition]
        chances = [
            mass([(w, p) for w, p in some if w[c.variable] in c.states]) / mass(some) for c in conditions
        ]
        return max(chances) if len(chances) > 1 else max(chances[0], 1 - chances[0])

    def crossed(self, some):
        if isinstance(self.setup.rule, ThresholdRule) and len(self.actions) > 2:
            return self.decide(some) in (self.actions[0], self.actions[-1])
        return self.leading(some) >= self.setup.stop.posterior - 1e-9

    def holds(self, known):
        """Whether a branch must end. A test whose need has failed is no part of its futures."""
        if self.rule == "fixed":
            return self.fixed(known)
        some = self.given(known)
        futures = grouped(some, self.left_after(known)).values()
        if self.rule == "posterior":
            return self.crossed(some) or not any(map(self.crossed, futures))
        same = sum(mass(future) for future in futures if self.decide(future) == self.decide(some))
        return self.rule == "sdp" and same / mass(some) >= self.setup.stop.sdp - 1e-9

    def can_be_done(self, test, known):
        fits = test in self.case.pending or self.affordable(*dict(known), test)
        return test not in dict(known) and not self.waits_for(test, known) and fits

    def useful(self, known):
        """One that can tell nothing is left out, unless it is a repair, is needed or is to be asked first."""
        needed = {name for test in self.bearing for name in self.waits_for(test)}
        needed |= {test for test in self.bearing if self.tests[test].ask_first} - self.case.pending
        needed |= self.repairs
        return [
            test
            for test in self.bearing_after(known)
            if not self.waits_for(test, known)
            and (test in needed or len(distribution(self.worlds, test)) > 1)
        ]

    def choices(self, known, never=None):
        """Pending tests, else ask-first ones, else any."""
        useful = [test for test in self.useful(known) if test != never and self.can_be_done(test, known)]
        pending = [test for test in useful if test in self.case.pending]
        return pending or [test for test in useful if self.tests[test].ask_first] or useful

    def rounds(self, known, never=None):
        """Any of the choices that fit the budget together. A repair is alone; pending tests are not."""
        choices = self.choices(known, never)
        if not self.in_rounds:
            return [(test,) for test in choices]
        alone = [(test,) for test in choices if test in self.repairs]
        tests = [test for test in choices if test not in self.repairs]
        if self.case.pending.intersection(tests):
            return [*alone, tuple(tests)]
        subsets = (some for size in range(len(tests)) for some in combinations(tests, size + 1))
        return alone + [some for some in subsets if self.affordable(*dict(known), *some)]

    def step(self, tests, known):
        """The cost, the harm and the minutes that a round adds, and what they add to the total."""
        done, new = dict(known), [self.tests[test] for test in tests if test not in self.case.pending]
        cost, harm = self.cost(*done, *tests) - self.cost(*done), sum(test.harm for test in new)
        takes = max((test.takes for test in (new if self.priced else map(self.tests.get, tests))), default=0)
        return cost, harm, takes, self.rate * (cost + harm + self.waiting(takes))

    def results_of(self, tests, known):
        """Each joint result of a round: its chance, and what is known after it."""
        some = self.given(known)
        groups = grouped(some, tests).items()
        return [
            (mass(one) / mass(some), known.union(zip(tests, states, strict=True))) for states, one in groups
        ]

    def loss_on_stopping(self, known):
        if self.rule == "fixed":
            return 0.0 if self.fixed(known) else self.setup.stop.give_up
        return min(self.expected_losses(self.given(known))) if self.rule == "value" else 0.0

    def after(self, tests, known=NOTHING, never=None):
        """`best`, with this round next."""
        onward = [(chance, self.best(more, never)) for chance, more in self.results_of(tests, known)]
        short, total = (sum(chance * best[i] for chance, best in onward) for i in (0, 1))
        return short, self.step(tests, known)[-1] + total

    def best(self, known=NOTHING, never=None):
        """The least chance of ending short of the rule with tests still to do, and then the least total."""
        rounds = [] if self.holds(known) else self.rounds(known, never)
        short = not self.optional and not self.holds(known) and bool(self.useful(known))
        options = [self.after(tests, known, never) for tests in rounds]
        if self.optional or not any(map(self.case.pending.intersection, rounds)):
            options.append((float(short), self.loss_on_stopping(known)))
        return _lowest(options)

    def through(self, test, never=None):
        """The total with this test next, in the best round that can hold it."""
        holding = [tests for tests in self.rounds(NOTHING, never) if test in tests] or [(test,)]
        return _lowest([self.after(tests, never=never) for tests in holding])[1]

    def least(self, known=NOTHING, never=None):
        return self.best(known, never)[1]

    def worth_testing(self, known=NOTHING):
        if self.optional:
            return self.least(known) < self.loss_on_stopping(known) - self.tie
        return self.best(known)[0] < 1 - 1e-9 or bool(self.case.pending.intersection(self.choices(known)))

    def worth(self, test):
        """The price at which doing it now ties with never doing it."""
        return max(0.0, self.cost(test) + (self.least(never=test) - self.through(test)) / self.rate)

    def stop_reason(self):
        if self.rule == "fixed":
            return "fixed" if self.fixed() else None if self.worth_testing() else "give-up"
        if not self.remaining:
            return "no-tests-left"
        if self.rule == "posterior" and self.holds(NOTHING):
            return "threshold-crossed" if self.crossed(self.worlds) else "unlikely-to-settle"
        if self.holds(NOTHING):
            between = isinstance(self.setup.rule, ThresholdRule) and self.decision in self.actions[1:-1]
            return "unlikely-to-settle" if between else "settled"
        ready = [test for test in self.bearing if not self.waits_for(test)]
        if ready and not any(test in self.case.pending or self.affordable(test) for test in ready):
            return "budget-spent"
        if (self.rule != "value" and self.affordable(*self.bearing)) or self.worth_testing():
            return None
        return "not-worth-it" if self.rule == "value" else "budget-spent"

    def top_ranked(self, criterion, known):
        """What the advice would say after these results; None to stop."""
        if self.holds(known) or not self.worth_testing(known):
            return None
        done = dict(known)
        results = [Finding(t, tuple(float(s == done[t]) for s in self.network[t].states)) for t in done]
        findings = (*(f for f in self.case.findings if f.variable not in done), *results)
        after = Truth(replace(self.case, findings=findings, pending=self.case.pending - set(done)))
        order = [*sorted(after.case.pending), *after.ranking(criterion)]
        return next((t for t in order if t in after.bearing and self.can_be_done(t, known)), None)

    def follow(self, policy):
        """The figures of `simulate` for a policy, which maps `known` to the next test, round or None."""
        figures = dict.fromkeys(["cost", "harm", "takes", "total"], 0.0)
        uses, outcomes = dict.fromkeys(self.steps, 0.0), defaultdict(float)

        def visit(known):
            some = self.given(known)
            if step := policy(known):
                tests = (step,) if isinstance(step, str) else step
                for name, amount in zip(figures, self.step(tests, known), strict=True):
                    figures[name] += mass(some) * amount
                for test in tests:
                    uses[test] += mass(some)
                for _, more in self.results_of(tests, known):
                    visit(more)
            else:
                figures["total"] += mass(some) * self.loss_on_stopping(known)
                for (state,), group in grouped(some, self.targets[:1]).items():
                    outcomes[self.decide(some), state] += mass(group)

        visit(NOTHING)
        return figures, uses, outcomes
