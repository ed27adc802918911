"""The definitions, computed the slow and obvious way: by a loop over the full joint.

It reads the fields of a case, its setup and its network, and calls nothing of the engine.
"""

import math
from collections import defaultdict
from functools import cache, cached_property, cmp_to_key
from itertools import combinations, product

from workup.model.rules import FaultsRule, MostProbableRule, ThresholdRule


def worlds(network, findings):
    """Every possible joint state as (variable -> state, P(state, findings))."""
    variables = {variable.name: variable for variable in network}
    found = []
    for indices in product(*(range(len(variable.states)) for variable in variables.values())):
        at = dict(zip(variables, indices, strict=True))
        weight = math.prod(v.cpt.item(*(at[p] for p in v.parents), at[v.name]) for v in variables.values())
        weight *= math.prod(finding.likelihood[at[finding.variable]] for finding in findings)
        if weight > 0:
            found.append(({name: variables[name].states[i] for name, i in at.items()}, weight))
    return found


def mass(some):
    return math.fsum([weight for _, weight in some])


def grouped(some, names):
    groups = defaultdict(list)
    for world, weight in some:
        groups[tuple([world[name] for name in names])].append((world, weight))
    return groups


def distribution(some, name):
    return {state: mass(group) / mass(some) for (state,), group in grouped(some, [name]).items()}


def entropy(chances):
    return -sum(chance * math.log2(chance) for chance in chances if chance > 0)


def edge_weight(masses):
    return (sum(masses) ** 2 - sum(one**2 for one in masses)) / 2


def read_rule(rule, network):
    """Its targets, its actions, and loss(action, world)."""
    if isinstance(rule, ThresholdRule):

        def loss(action, world):
            has_it = world[rule.condition.variable] in rule.condition.states
            zone = rule.actions.index(action)
            return sum(1 - t for t in rule.thresholds[zone:]) if has_it else sum(rule.thresholds[:zone])

        return [rule.condition.variable], list(rule.actions), loss
    if isinstance(rule, MostProbableRule):
        return [rule.target], list(network[rule.target].states), lambda a, w: float(w[rule.target] != a)
    if isinstance(rule, FaultsRule):
        faulty = {fault.variable: fault.states for fault in rule.faults}
        actions = [*faulty, *([] if rule.floor is None else ["none of these is likely"])]
        return (
            list(faulty),
            actions,
            lambda a, w: float(w[a] not in faulty[a]) if a in faulty else 1 - rule.floor,
        )
    return [rule.target], list(rule.loss), lambda a, w: rule.loss[a][w[rule.target]]


class Truth:
    """What an assessment of the case should say."""

    def __init__(self, case):
        self.case, self.setup, self.network = case, case.setup, case.setup.network
        self.targets, self.actions, self.loss = read_rule(self.setup.rule, self.network)
        entries = [
            self.loss(action, dict(zip(self.targets, states, strict=True)))
            for action in self.actions
            for states in product(*(self.network[target].states for target in self.targets))
        ]
        self.span = max(entries) - min(entries)
        possible = worlds(self.network, case.findings)
        total = mass(possible)
        self.worlds = [(world, weight / total) for world, weight in possible]
        self.known = {f.variable for f in case.findings if sum(w > 0 for w in f.likelihood) == 1}
        self.tests = {test.name: test for test in self.setup.tests}
        self.results = {name: self.worlds[0][0][name] for name in self.known}
        self.repairs = {name for name in self.tests if self.network[name].repair}
        self.steps = [
            test.name
            for test in self.setup.tests
            if test.name not in self.known | case.unavailable
            and not self.ruled_out(test.name)
            and (
                not self.fixed() if test.name in self.repairs else case.over is None or test.name in case.over
            )
        ]
        self.remaining = [name for name in self.steps if name not in self.repairs]
        self.futures = grouped(self.worlds, self.remaining)
        self.decision = self.decide(self.worlds)
        self.beta = dict.fromkeys(self.actions, 0.0)
        self.alpha = defaultdict(float)
        for results, group in self.futures.items():
            final = self.decide(group)
            self.beta[final] += mass(group)
            for test, state in zip(self.remaining, results, strict=True):
                self.alpha[final, test, state] += mass(group)
        self.sdp = self.beta[self.decision]

    def fixed(self, more=()):
        return any((self.results | dict(more)).get(name) == "fixed" for name in self.repairs)

    def waits_for(self, test, more=()):
        """The variables that lack the result it needs, after `more` results. An ordered test has none."""
        results = self.results | dict(more)
        if test not in self.tests or test in results or test in self.case.pending:
            return []
        return [name for name, states in self.tests[test].needs if results.get(name) not in states]

    def ruled_out(self, test, more=()):
        results = self.results | dict(more)
        closed = {*results, *self.case.unavailable}
        return any(name in closed or self.ruled_out(name, more) for name in self.waits_for(test, more))

    def expected_losses(self, some):
        total = mass(some)
        return [sum(self.loss(a, world) * weight for world, weight in some) / total for a in self.actions]

    def decide(self, some):
        losses = self.expected_losses(some)
        slack = 1e-9 * self.span if self.span else math.inf
        tied = [a for a, loss in zip(self.actions, losses, strict=True) if loss - min(losses) <= slack]
        return tied[-1] if isinstance(self.setup.rule, ThresholdRule) else tied[0]

    def posterior(self, name):
        return dict.fromkeys(self.network[name].states, 0.0) | distribution(self.worlds, name)

    def rise(self, tests, measure):
        """The expected rise in a measure of the posterior, on learning the results of these tests."""
        after = sum(mass(group) * measure(group) for group in grouped(self.worlds, tests).values())
        return after - measure(self.worlds)

    def voi(self, tests):
        return self.rise(tests, lambda some: -min(self.expected_losses(some)))

    def scores(self, test):
        def gap(some):
            losses = sorted(self.expected_losses(some))
            return losses[1] - losses[0] if len(losses) > 1 else 0.0

        def over_targets(measure):
            return self.rise(
                [test], lambda s: sum(measure(distribution(s, t).values()) for t in self.targets)
            )

        outcomes = {state: group for (state,), group in grouped(self.worlds, [test]).items()}
        chances = distribution(self.worlds, test)
        left = sum(
            p * edge_weight([self.alpha[d, test, x] for d in self.actions]) for x, p in chances.items()
        )
        return {
            "ec2": edge_weight(self.beta.values()) - left,
            "esdp": sum(self.alpha[self.decide(group), test, x] for x, group in outcomes.items()),
            "voi": self.voi([test]),
            "effecxtive": over_targets(lambda ps: sum(p**2 for p in ps)),
            "infogain": over_targets(lambda ps: -entropy(ps)),
            "margin": self.rise([test], gap),
            "gbs": 1 - sum(p**2 for p in chances.values()),
            "uncertainty": entropy(chances.values()),
        }

    @cached_property
    def all_scores(self):
        return {test: self.scores(test) for test in self.remaining if test not in self.case.pending}

    @cached_property
    def bearing(self):
        return self.bearing_after(())

    def left_after(self, more):
        return [test for test in self.steps if test not in dict(more) and not self.ruled_out(test, more)]

    def bearing_after(self, more):
        """Tests with a path to a target in the moral ancestral graph less the results, and their needs."""
        left, known = self.left_after(more), self.known | set(dict(more))
        nodes = {*self.targets, *left, *known, *(finding.variable for finding in self.case.findings)}
        for _ in self.network:
            nodes |= {parent for name in nodes for parent in self.network[name].parents}
        edges = [{a, b} for name in nodes for a, b in combinations([name, *self.network[name].parents], 2)]
        reached = set(self.targets) - known
        for _ in self.network:
            reached |= {name for edge in edges if edge & reached for name in edge} - known
        reached |= self.repairs
        for _ in left:
            reached |= {name for test in left if test in reached for name in self.waits_for(test, more)}
        return [test for test in left if test in reached]

    def bill(self, more=()):
        names = {*self.known, *self.case.pending, *more}
        tests = [test for test in self.setup.tests if test.name in names]
        shared = {test.shares for test in tests} - {""}
        return sum(test.cost for test in tests) + sum(self.setup.shared_costs[name] for name in shared)

    def cost(self, *tests):
        return self.bill(tests) - self.bill()

    def waiting(self, minutes):
        return self.setup.stop.cost_per_hour * minutes / 60

    def affordable(self, *tests):
        return self.setup.stop.budget is None or self.bill(tests) <= self.setup.stop.budget

    @cached_property
    def variances(self):
        """Of the posteriors after each test. This equals `effecxtive`, and keeps tiny gains from rounding."""
        now = {target: self.posterior(target) for target in self.targets}
        return {
            test: sum(
                mass(group) * (distribution(group, target).get(state, 0) - p) ** 2
                for group in grouped(self.worlds, [test]).values()
                for target in self.targets
                for state, p in now[target].items()
            )
            for test in self.remaining
        }

    def ranking(self, criterion):
        def rate(test, name):
            gain = self.all_scores[test][name] - (self.sdp if name == "esdp" else 0)
            rounding = 1e-13 * (self.span or math.inf if name in ("voi", "margin") else 1)
            if name == "effecxtive":
                gain, rounding = self.variances[test], 1e-26
            gain = gain if gain > rounding else 0.0
            burden = self.cost(test) + self.tests[test].harm + self.waiting(self.tests[test].takes)
            return [gain > 0 and burden == 0, gain / (burden or 1)]

        def merits(test):
            first = [not self.waits_for(test), test in self.bearing, self.affordable(test)]
            return [*first, self.tests[test].ask_first, *rate(test, criterion), *rate(test, "effecxtive")]

        def compare(one, other):
            pairs = zip(merits(one), merits(other), strict=True)
            return next((b - a for a, b in pairs if not math.isclose(a, b, rel_tol=1e-9)), 0)

        return sorted(self.all_scores, key=cmp_to_key(compare))

    def given(self, known):
        """The worlds that show these (test, result) pairs."""
        pairs = dict(known).items()
        return [(world, weight) for world, weight in self.worlds if pairs <= world.items()]

    @cached_property
    def finals(self):
        return {results: self.decide(group) for results, group in self.futures.items()}

    def final(self, world):
        return self.finals[tuple(world[test] for test in self.remaining)]

    def settled(self, some):
        now = self.decide(some)
        same = mass([(w, p) for w, p in some if self.final(w) == now])
        return same / mass(some) >= self.setup.stop.sdp - 1e-9

    def may_come_next(self, done=()):
        """Pending tests, else ask-first ones, else any. One that could never tell anything holds up none."""
        left = [test for test in self.remaining if test not in done]
        telling = [t for t in left if t in self.bearing and len(distribution(self.worlds, t)) > 1]
        first = [test.name for test in self.setup.tests if test.ask_first and test.name in telling]
        return [test for test in telling if test in self.case.pending] or first or left

    def least_costs(self):
        """The least expected cost of settling the case with each test first, and with a free choice."""
        given, may_come_next = cache(self.given), cache(self.may_come_next)

        def after(known, test):
            some, done = given(known), dict(known)
            onward = sum(p * least(known | {(test, x)}) for x, p in distribution(some, test).items())
            return self.cost(*done, test) - self.cost(*done) + onward

        @cache
        def least(known):
            if self.settled(given(known)):
                return 0.0
            return min(after(known, test) for test in may_come_next(frozenset(dict(known))))

        return {test: after(frozenset(), test) for test in self.remaining}, least(frozenset())
