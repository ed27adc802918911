"""Repair plans past 10 steps: their gap to the optimum, what they save, and their speed.

uv run python tests/benchmarks/repair_plans.py [gaps] [savings] [speed] [--cases 40]
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

import numpy as np
from setups import open_setup

import workup
from workup.advice.assessment import assessments
from workup.advice.decision import decide
from workup.casework.case import Case
from workup.model.repairs import without_repairs
from workup.model.setup import Setup, StopRules

sys.path.insert(0, str(Path(__file__).parents[1]))
from machines import least_cost_of_repair, machine, tables

LAST_RESORTS = (1000, 1000, 300, 100)
SETTLED = 0.95


def machines(count):
    """None of these seeds was used in developing the planner."""
    return [machine(1000 + seed, give_up=LAST_RESORTS[seed % 4]) for seed in range(count)]


def by_chance_per_cost(case, weights=None, likeliest_first=False):
    """No tests. The chances are updated after each failure, and it gives up where that is cheapest.

    With `likeliest_first`, it takes the likeliest cause that a repair can fix, and that cause's best repair.
    """
    prior, fails, _ = tables(case)
    weights, give_up = prior if weights is None else weights, case.setup.stop.give_up
    costs = np.array([case.setup.test(name).cost for name in case.setup.repairs])
    fixes, spent, least = 1 - fails, 0.0, give_up * weights.sum()
    while (fixes @ weights).any():
        chances = fixes[:, (weights * fixes.any(axis=0)).argmax()] if likeliest_first else fixes @ weights
        repair = (chances / costs).argmax()
        spent += costs[repair] * weights.sum()
        weights, fixes[repair] = weights * fails[repair], 0
        least = min(least, spent + give_up * weights.sum())
    return least


def by_naming_the_cause(case, likeliest_first):
    """The cheapest plan that settles the likeliest cause, with an SDP of 0.95; then repairs as above."""
    prior, _, shows = tables(case)
    network, tests = case.setup.network, case.remaining

    def total(branch, weights):
        if branch.test is None:
            return by_chance_per_cost(case, weights, likeliest_first)
        table, states = shows[tests.index(branch.test)], network[branch.test].states
        after = (total(below, weights * table[states.index(below.state)]) for below in branch.branches)
        return case.setup.test(branch.test).cost * weights.sum() + sum(after)

    plan = workup.assess(diagnosis_only(case), "plan").plan
    return total(plan.tree, prior)


def diagnosis_only(case):
    setup = case.setup
    tests = tuple(setup.test(name) for name in case.remaining)
    return Case(Setup(without_repairs(setup.network), setup.rule, tests, stop=StopRules(sdp=SETTLED)))


def gaps(count):
    found = []
    for case in machines(count):
        plan = workup.assess(case).plan
        assert plan.exact
        found.append(100 * (plan.value.value / least_cost_of_repair(case) - 1))
    print(f"Above the optimum, {count} cases: mean {np.mean(found):.3f}%, worst {max(found):.3f}%")


def savings(count):
    cases = machines(count)
    plans = np.array([workup.assess(case).plan.value.value for case in cases])
    print(f"The plan: mean cost {plans.mean():.1f}")
    for name, policy in (
        ("Repairs by chance per cost", by_chance_per_cost),
        ("Name the cause, repair the likeliest", lambda case: by_naming_the_cause(case, True)),
        ("Name the cause, repair by chance per cost", lambda case: by_naming_the_cause(case, False)),
    ):
        ratios = plans / (costs := np.array([policy(case) for case in cases]))
        print(
            f"{name}: mean cost {costs.mean():.1f}; the plan over it {ratios.mean():.2f} "
            f"({ratios.min():.2f} to {ratios.max():.2f})"
        )


def speed(_count):
    """The setups take turns, so that other load on the machine falls on all."""
    setups = {
        "A plan on HEPAR II": lambda _: open_setup("hepar-pbc"),
        "10 steps, optimal": lambda seed: machine(seed, 7, 7, 3),
        "15 causes, 16 repairs, 5 tests": machine,
        "30 causes, 30 repairs, 10 tests": lambda seed: machine(seed, 30, 30, 10),
        "100 causes, 100 repairs, 50 tests": lambda seed: machine(seed, 100, 100, 50),
    }
    firsts, times, plans = ({name: [] for name in setups} for _ in range(3))
    for seed in range(1000, 1011):
        for name, make in setups.items():
            case, began = make(seed), time.process_time()
            seconds = []
            for advice in assessments(decide(case), "plan", interim=False):
                seconds += [time.process_time() - began] * advice.is_final
            firsts[name].append(seconds[0])
            times[name].append(seconds[-1])
            plans[name].append(advice.plan.value)
    yardstick = statistics.median(times["A plan on HEPAR II"])
    for name, seconds in times.items():
        median, exact = statistics.median(seconds), sum(value.exact for value in plans[name])
        width = statistics.median(value.high / value.value - 1 for value in plans[name])
        print(
            f"{name}: first step {statistics.median(firsts[name]):.2f} s; "
            f"all {median:.2f} s, {median / yardstick:.2f} times, "
            f"slowest {max(seconds) / yardstick:.2f}; {exact} of {len(seconds)} exact, ± {width:.1%}"
        )


def main():
    parts = {part.__name__: part for part in (gaps, savings, speed)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="PART", help=", ".join(parts))
    parser.add_argument("--cases", type=int, default=40, help="machines for `gaps` and `savings`")
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options.cases)


if __name__ == "__main__":
    main()
