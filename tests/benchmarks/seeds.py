"""How often the verdict, and the plan's first test, change with the seed.

uv run python tests/benchmarks/seeds.py [SETUP]
"""

import sys
from itertools import combinations

import numpy as np
from setups import open_setup

import workup
from workup.advice.assessment import assessments
from workup.advice.decision import decide
from workup.casework.case import DEFAULT_FUTURES
from workup.evaluation.simulation.compare import drawn_episodes

SEEDS, WORKUPS, OPEN_CASES = range(5), 100, 60


def states_on_the_way(case):
    """Every distinct state of work-ups that follow EffECXtive, with its SDP."""
    found = {}
    for episode in drawn_episodes(case, WORKUPS):
        here = case
        while True:
            key = frozenset(here.findings)
            found[key] = advice = found.get(key) or workup.assess(here)
            if advice.stop:
                break
            here = here.enter(episode.results[advice.next_test.name])
    return list(found.values())


def first_tests(case, seed):
    """The plan's first test, and then those that it calls about equally good."""
    plan = next(one.plan for one in assessments(decide(case), "plan", seed=seed) if one.plan)
    return plan.equals or (plan.tree.test,)


def main():
    case = open_setup(sys.argv[1] if len(sys.argv) > 1 else "example:liver-pbc")
    states = states_on_the_way(case)
    # Two points are over six standard errors of the default sample.
    near = [one.case for one in states if abs(one.sdp.value - case.setup.stop.sdp) < 0.02]
    print(f"{len(states)} states in {WORKUPS} work-ups, {len(near)} of them within two points of the level.")
    for name, futures in ((f"{DEFAULT_FUTURES:,} futures", DEFAULT_FUTURES), ("doubling", None)):
        changes = sum(
            len({workup.assess(one, None, futures, seed).stop for seed in SEEDS}) > 1 for one in near
        )
        print(f"With {name}, the verdict changes over {len(SEEDS)} seeds in {changes}.", flush=True)
    still_open = [one.case for one in states if not one.stop]
    chosen = np.random.default_rng(0).choice(len(still_open), OPEN_CASES, replace=False)
    found = [[first_tests(still_open[i], seed) for seed in SEEDS] for i in chosen]
    changes = sum(len({tests[0] for tests in state}) > 1 for state in found)
    print(f"The plan's first test changes in {changes} of {OPEN_CASES} open states.")
    pairs = [pair for state in found for pair in combinations(state, 2)]
    differ = sum(one[0] != other[0] for one, other in pairs)
    clash = sum(one[0] not in other and other[0] not in one for one, other in pairs)
    print(
        f"Of {len(pairs)} pairs of seeds, {differ} differ on it, and in {clash} neither calls the two equal."
    )


if __name__ == "__main__":
    main()
