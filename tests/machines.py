"""Seeded troubleshooting cases of any size, and their optimum by a search that shares no code with Workup."""

from itertools import product

import numpy as np

from workup.api.case import Case
from workup.formats.setup_specs import parse_spec, setup_from_spec
from workup.model.network import Network, Variable


def machine(seed, causes=15, repairs=16, tests=5, give_up=1000, linked=False, more=None, **stop):
    """Each cause has a repair of its own, and half of the repairs can fix two more causes.

    With `linked`, each test also depends on the one before it. `more` adds keys to tests and repairs by name.
    """
    rng, more = np.random.default_rng(seed), more or {}
    states = tuple(f"c{i}" for i in range(causes))
    variables = [Variable("cause", states, (), rng.dirichlet(np.ones(causes)))]
    for i in range(tests):
        parents = ("cause", f"T{i - 1}") if linked and i else ("cause",)
        shape = (causes, 2)[: len(parents)]
        error = rng.uniform(0.01, 0.15, shape)
        bad = np.where(rng.random(shape) < 0.5, error, 1 - error)
        variables.append(Variable(f"T{i}", ("bad", "good"), parents, np.stack([bad, 1 - bad], axis=-1)))
    listed = {}
    for i in range(repairs):
        others = rng.choice(causes, 2 * (rng.random() < 0.5 or i >= causes), replace=False)
        fixes = {states[other]: float(rng.choice([0.5, 0.8, 1])) for other in others}
        fixes[states[i % causes]] = float(rng.choice([0.5, 0.7, 0.8, 0.9, 1, 1]))
        listed[f"R{i}"] = {"cost": int(rng.choice([5, 12, 30, 60, 150])), "fixes": fixes}
    checks = {f"T{i}": {"cost": int(rng.choice([1, 3, 8]))} for i in range(tests)}
    spec = {
        "network": "",
        "decision": {"rule": "most-probable", "target": "cause"},
        "stop": {"rule": "fixed", "give_up": give_up} | stop,
        "tests": {name: keys | more.get(name, {}) for name, keys in checks.items()},
        "repairs": {name: keys | more.get(name, {}) for name, keys in listed.items()},
        "shared_costs": {keys["shares"]: 20 for keys in more.values() if "shares" in keys},
    }
    return Case(setup_from_spec(parse_spec(spec), Network(variables)))


def tables(case):
    """The prior, the chances that repairs fail (repairs, causes), and the tests' (tests, results, causes)."""
    network, setup = case.setup.network, case.setup
    fails = np.array([network[name].cpt[:, 1] for name in setup.repairs])
    return network[setup.cause].cpt, fails, np.array([network[name].cpt.T for name in case.remaining])


def least_cost_of_repair(case):
    """The optimum with costs alone, for tests with two results that are independent given the cause.

    It holds a value for every set of failed repairs, a number in binary, under every set of test results.
    """
    prior, fails, shows = tables(case)
    setup, repairs = case.setup, len(fails)
    unfixed = np.ones((1, len(prior)))
    for row in fails:
        unfixed = np.vstack([unfixed, unfixed * row])
    sets = np.arange(len(unfixed))
    sizes = sum(sets >> repair & 1 for repair in range(repairs))
    moves = [
        (np.flatnonzero((sizes == size) & (sets >> repair & 1 == 0)), 1 << repair, setup.test(name).cost)
        for size in reversed(range(repairs))
        for repair, name in enumerate(setup.repairs)
    ]
    values = {}
    for results in product((0, 1, None), repeat=len(shows)):
        seen = [shows[test, result] for test, result in enumerate(results) if result is not None]
        mass = unfixed @ np.prod([prior, *seen], axis=0)
        value = setup.stop.give_up * mass
        for test, name in enumerate(case.remaining):
            if results[test] is None:
                after = sum(values[(*results[:test], result, *results[test + 1 :])] for result in (0, 1))
                value = np.minimum(value, setup.test(name).cost * mass + after)
        for before, bit, cost in moves:
            value[before] = np.minimum(value[before], cost * mass[before] + value[before + bit])
        values[results] = value
    return float(value[0])
