"""The three stop rules and their plans, by recursion over every order of tests and every result.

Like `brute_force`, it calls nothing of the engine. `known` is a frozenset of (test, result) pairs.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache

from brute_force import Truth, distribution, grouped, mass
from workup.model.findings import Finding
from workup.model.rules import FaultsRule, LossRule, MostProbableRule, ThresholdRule

NOTHING = frozenset()


class PlanTruth(Truth):
    def __init__(self, case):
        super().__init__(case)
        self.rule = self.setup.stop.rule
        self.rate = self.setup.stop.loss_per_cost if self.rule == "value" else 1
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
        """One that can tell nothing is left out, unless another needs it or it is to be asked first."""
        needed = {name for test in self.bearing for name in self.waits_for(test)}
        needed |= {test for test in self.bearing if self.tests[test].ask_first} - self.case.pending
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

    def step(self, test, known):
        """The cost and the harm that it adds."""
        done = dict(known)
        harm = 0 if test in self.case.pending else self.tests[test].harm
        return self.cost(*done, test) - self.cost(*done), harm

    def loss_on_stopping(self, known):
        return min(self.expected_losses(self.given(known))) if self.rule == "value" else 0.0

    def after(self, test, known=NOTHING, never=None):
        """`best`, with this test next."""
        results = distribution(self.given(known), test).items()
        onward = [(chance, self.best(known | {(test, state)}, never)) for state, chance in results]
        short, total = (sum(chance * best[i] for chance, best in onward) for i in (0, 1))
        return short, self.rate * sum(self.step(test, known)) + total

    def best(self, known=NOTHING, never=None):
        """The least chance of ending short of the rule with tests still to do, and then the least total."""
        tests = [] if self.holds(known) else self.choices(known, never)
        short = self.rule != "value" and not self.holds(known) and bool(self.useful(known))
        options = [self.after(test, known, never) for test in tests]
        if self.rule == "value" or not self.case.pending.intersection(tests):
            options.append((float(short), self.loss_on_stopping(known)))
        least = min(chance for chance, _ in options)
        return min((option for option in options if option[0] <= least + 1e-9), key=lambda option: option[1])

    def through(self, test, never=None):
        return self.after(test, never=never)[1]

    def least(self, known=NOTHING, never=None):
        return self.best(known, never)[1]

    def worth_testing(self, known=NOTHING):
        if self.rule == "value":
            return self.least(known) < self.loss_on_stopping(known) - 1e-9 * (self.span or 1)
        return self.best(known)[0] < 1 - 1e-9 or bool(self.case.pending.intersection(self.choices(known)))

    def worth(self, test):
        """The price at which doing it now ties with never doing it."""
        return max(0.0, self.cost(test) + (self.least(never=test) - self.through(test)) / self.rate)

    def stop_reason(self):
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
        """The figures of `simulate` for a policy, which maps `known` to the next test or None."""
        figures = dict.fromkeys(["cost", "harm", "takes", "total"], 0.0)
        uses, outcomes = dict.fromkeys(self.remaining, 0.0), defaultdict(float)

        def visit(known):
            some = self.given(known)
            if test := policy(known):
                cost, harm = self.step(test, known)
                added = cost, harm, self.tests[test].takes, self.rate * (cost + harm)
                for name, amount in zip(figures, added, strict=True):
                    figures[name] += mass(some) * amount
                uses[test] += mass(some)
                for state in distribution(some, test):
                    visit(known | {(test, state)})
            else:
                figures["total"] += mass(some) * self.loss_on_stopping(known)
                for (state,), group in grouped(some, self.targets[:1]).items():
                    outcomes[self.decide(some), state] += mass(group)

        visit(NOTHING)
        return figures, uses, outcomes
