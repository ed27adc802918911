"""Seeded random cases, small enough for brute force and full of what trips an engine."""

import itertools
import math
import random
from dataclasses import replace

import numpy as np

from brute_force import Truth, worlds
from workup.casework.case import Case
from workup.model.conditions import Condition
from workup.model.findings import Finding
from workup.model.network import Network, Variable
from workup.model.repairs import FAILED, FIXED, repair_variable, with_repairs
from workup.model.roles import Test
from workup.model.rules import FaultsRule, LossRule, MostProbableRule, ThresholdRule
from workup.model.setup import Setup, StopRules


def random_case(seed):
    """Any graph and any rule."""
    rng = random.Random(seed)
    network = random_network(rng)
    names = [variable.name for variable in network]
    varied = [variable.name for variable in network if len(variable.states) > 1]
    rule = _rule(rng, network, rng.choice(varied), rng.choice(["threshold", "probable", "loss", "faults"]))
    return _case(rng, network, rule, [name for name in names if rng.random() < 0.7])


def random_block_case(seed):
    """A two-state target D, with blocks of tests and hidden variables that only D connects."""
    rng = random.Random(seed)
    sizes, parents = {"D": 2}, {"D": []}
    if rng.random() < 0.4:
        sizes, parents = {"R": 2, "D": 2}, {"R": [], "D": ["R"]}
    for block in "abcd"[: rng.randint(2, 4)]:
        members = []
        for i in range(rng.choice([1, 1, 2, 3])):
            if math.prod(sizes.values()) <= 200:
                sizes[f"{block}{i}"] = rng.choice([1, 2, 2, 2, 2, 3])
                parents[f"{block}{i}"] = [name for name in ["D", *members] if rng.random() < 0.8]
                members.append(f"{block}{i}")
    network = _network(rng, sizes, parents)
    rule = _rule(rng, network, "D", rng.choice(["threshold", "threshold", "probable", "loss", "one fault"]))
    return _case(
        rng, network, rule, [name for name in sizes if rng.random() < (0.15 if name == "D" else 0.9)]
    )


def random_star_case(seed):
    """Tests below the diagnosis D, below patient types, or below both. The target may be a class of D."""
    rng = random.Random(seed)
    sizes = {"D": rng.randint(2, 5), "Class": 2, "Type": rng.randint(2, 3)}
    parents = {"D": [], "Class": ["D"], "Type": ["D"]}
    hub = rng.choice([["D"], ["D"], ["Type"], ["D", "Type"]])
    for i in range(rng.randint(2, 4)):
        sizes[f"T{i}"] = rng.choice([2, 2, 2, 3, 4])
        parents[f"T{i}"] = rng.sample(hub, len(hub) if i == 0 or rng.random() < 0.7 else len(hub) - 1)
    network = _network(rng, sizes, parents)
    kind = rng.choice(["threshold", "probable", "probable", "loss", "faults"])
    rule = _rule(rng, network, rng.choice(["D", "D", "Class"]), kind)
    return _case(rng, network, rule, [name for name in sizes if name.startswith("T") and name != "Type"])


def random_stopping_case(seed, stop_rule):
    """Up to five tests, with harms, needs and questions to ask first. Some variables stand apart from D."""
    rng = random.Random(f"{seed} {stop_rule}")
    sizes, parents = {"D": rng.choice([2, 2, 3])}, {"D": []}
    for name in "abcde"[: rng.randint(3, 5)]:
        parents[name] = [other for other in sizes if rng.random() < (0.8 if other == "D" else 0.12)]
        sizes[name] = rng.choice([2, 2, 2, 2, 3])
    network = _network(rng, sizes, parents)
    kind = rng.choice(["threshold", "threshold", "threshold", "probable", "loss", "faults"])
    names = [name for name in sizes if rng.random() < (0.1 if name == "D" else 0.9)]
    case = _case(rng, network, _rule(rng, network, "D", kind), names, findings=[0, 0, 0, 1, 1])
    order = rng.sample(list(sizes), len(sizes))
    tests = [
        replace(
            test,
            harm=rng.choice([0, 0, 0.5, 3]),
            takes=rng.choice([0, 10, 45]),
            ask_first=rng.random() < 0.15,
            needs=tuple(
                (name, _condition(rng, network[name]).states)
                for name in order[: order.index(test.name)]
                if rng.random() < (0.25 if name in names else 0.06)
            ),
        )
        for test in case.setup.tests
    ]
    rate = rng.choice([0.001, 0.005, 0.0125]) * (case.setup.losses.span or 1)
    budget, level = rng.choice([None, None, 2, 4, 7]), rng.choice([0.75, 0.9, 0.97])
    stop = StopRules(case.setup.stop.sdp, budget, level, rate, stop_rule)
    return case.with_setup(replace(case.setup, tests=tuple(tests), stop=stop))


def random_rounds_case(seed, stop_rule):
    """A `random_stopping_case` in which waiting has a price, and several tests can be ordered at once."""
    for attempt in itertools.count():
        case = random_stopping_case(f"{seed} {attempt}", stop_rule)
        ready = [test for test in case.relevant_tests() if not case.waits_for(test)]
        if len(ready) >= 3 and max(Truth(case).scores(test)["esdp"] for test in ready[:2]) < 0.95:
            break
    rng, stop = random.Random(f"{seed} rounds"), case.setup.stop
    tests = tuple(replace(test, takes=rng.choice([0, 30, 45, 45, 60, 60])) for test in case.setup.tests)
    budget = stop.budget and stop.budget + rng.choice([0, 3])
    prices = {"cost_per_hour": rng.choice([2, 10, 20, 60]), "loss_per_cost": stop.loss_per_cost / 10}
    stop = replace(stop, sdp=max(stop.sdp, 0.9), budget=budget, **prices)
    return case.with_setup(replace(case.setup, tests=tests, stop=stop))


def random_repair_case(seed):
    """Up to six steps, with needs, shared costs, harms, budgets and waiting. Tests may be dependent."""
    rng = random.Random(f"{seed} repairs")
    sizes, parents = {"D": rng.randint(2, 4)}, {"D": []}
    for name in "abc"[: rng.randint(0, 3)]:
        parents[name] = [other for other in sizes if rng.random() < (0.85 if other == "D" else 0.2)]
        sizes[name] = rng.choice([2, 2, 2, 3])
    network = _network(rng, sizes, parents)
    chances = [0, 0, 0, 0.5, 0.9, 1, 1]
    repairs = [
        repair_variable(name, network["D"], {cause: rng.choice(chances) for cause in network["D"].states})
        for name in "RST"[: rng.choice([1, 2, 3, 3, 3])]
    ]
    network = with_repairs(network, repairs)
    names = [variable.name for variable in network if variable.name != "D" or rng.random() < 0.1]
    order = rng.sample(names, len(names))
    tests = tuple(
        Test(
            name,
            rng.choice([0, 2, 5, 9, 20] if network[name].repair else [0, 0.5, 1, 1, 3]),
            shares=rng.choice(["", "", "", "open"]),
            harm=rng.choice([0, 0, 0.5, 3]),
            takes=rng.choice([0, 10, 45]),
            ask_first=rng.random() < 0.1,
            needs=tuple(
                (other, (FAILED,) if network[other].repair else _condition(rng, network[other]).states)
                for other in order[: order.index(name)]
                if rng.random() < 0.12
            ),
        )
        for name in rng.sample(names, len(names))
    )
    stop = StopRules(
        rule="fixed",
        give_up=rng.choice([6, 25, 25, 80, 80]),
        budget=rng.choice([None, None, 8, 20]),
        cost_per_hour=rng.choice([0, 0, 1, 6]),
    )
    rule = _rule(rng, network, "D", rng.choice(["probable", "probable", "threshold", "loss"]))
    case, (world, _) = Case(Setup(network, rule, tests, stop, {"open": 2})), rng.choice(worlds(network, []))
    for name in rng.sample(names, min(len(names), rng.choice([0, 0, 0, 1, 1, 2]))):
        if not (world[name] == FIXED and case.fixed_by):
            case = case.observe(name, world[name])
    for name in case.steps_left:
        if rng.random() < 0.1 and name in case.steps_left:
            case = rng.choice([case.with_pending, case.with_unavailable])(name)
    return case


def random_network(rng):
    sizes, parents = {}, {}
    for i in range(rng.randint(3, 9)):
        if math.prod(sizes.values()) <= 160:
            parents[f"V{i}"] = rng.sample(list(sizes), min(len(sizes), rng.choice([0, 1, 1, 2, 2, 3])))
            sizes[f"V{i}"] = rng.choice([1, 2, 2, 2, 2, 2, 3, 3, 4]) if i else 2
    return _network(rng, sizes, parents)


def random_finding(rng, variable, state):
    """One that allows `state`: mostly an ordinary result."""
    if rng.random() < 0.7:
        return Finding.result(variable, state)
    weights = [rng.choice([0.5, 1, 3] if own == state else [0, 0.25, 1, 2]) for own in variable.states]
    return Finding.weighted(variable, weights)


def _network(rng, sizes, parents):
    # Coarse tables put posteriors exactly on thresholds, and make scores tie exactly.
    styles = rng.choice([["smooth"], ["coarse"], ["smooth", "coarse", "zeros", "deterministic"]])
    variables = []
    for name, size in sizes.items():
        shape, style = [sizes[parent] for parent in parents[name]], rng.choice(styles)
        table = np.reshape([_row(rng, size, style) for _ in range(math.prod(shape))], [*shape, size])
        variables.append(Variable(name, tuple(f"s{i}" for i in range(size)), tuple(parents[name]), table))
    rng.shuffle(variables)
    return Network(variables)


def _row(rng, size, style):
    if style == "deterministic":
        return np.eye(size)[rng.randrange(size)]
    if style == "coarse":
        parts = rng.choice([4, 5])
        return np.bincount(rng.choices(range(size), k=parts), minlength=size) / parts
    row = np.array(
        [0.0 if style == "zeros" and rng.random() < 0.4 else rng.random() ** 2 for _ in range(size)]
    )
    row[rng.randrange(size)] += 0.1
    return row / row.sum()


def _condition(rng, variable):
    size = rng.randint(1, max(1, len(variable.states) - 1))
    return Condition(variable.name, tuple(rng.sample(variable.states, size)))


def _rule(rng, network, target, kind):
    levels = [0.1, 0.2, 0.25, 0.4, 0.5, 0.5, 0.6, 0.75, 0.8]
    if kind == "threshold":
        thresholds = tuple(sorted(set(rng.sample(levels, rng.randint(1, 3)))))
        actions = tuple(f"zone {i}" for i in range(len(thresholds) + 1))
        return ThresholdRule(_condition(rng, network[target]), thresholds, actions)
    if kind == "probable":
        return MostProbableRule(target)
    if kind == "loss":
        scale, states = rng.choice([1, 1, 0.001, 1000]), network[target].states
        count = rng.choice([1, 2, 2, 3, 3, 4])
        return LossRule(
            target, {f"a{i}": {s: scale * rng.randint(-2, 5) for s in states} for i in range(count)}
        )
    faults = [network[target]] if kind == "one fault" else rng.sample(list(network), rng.randint(1, 3))
    return FaultsRule(tuple(_condition(rng, fault) for fault in faults), rng.choice([None, *levels[2:6]]))


def _case(rng, network, rule, names, findings=(0, 1, 1, 2, 3)):
    rng.shuffle(names)
    tests = tuple(Test(n, rng.choice([0, 1, 1, 1, 2, 5]), shares=rng.choice(["", "", "draw"])) for n in names)
    stop = StopRules(rng.choice([0.6, 0.8, 0.95, 1]), rng.choice([None, None, 1, 4]), 0.8, 0.013)
    case = Case(Setup(network, rule, tests, stop, {"draw": 2}))
    world, _ = rng.choice(worlds(network, []))
    for variable in rng.sample(list(network), rng.choice(findings)):
        case = case.enter(random_finding(rng, variable, world[variable.name]))
    for name in case.remaining:
        if rng.random() < 0.15:
            case = rng.choice([case.with_pending, case.with_unavailable])(name)
    if rng.random() < 0.15:
        case = case.ranging_over([name for name in names if rng.random() < 0.7])
    return case
