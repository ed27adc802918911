"""What a sampled plan says that it costs, beside what following it does, planning again after each result.

uv run python tests/benchmarks/stated_cost.py [SETUP[:CASES]...] [--seeds N] [--cores N]

Work-ups vary so much that a plain mean would need thousands of cases. So the quick policy that follows
futures beyond a plan's tree works up the same cases and many more, and serves as a control variate.
"""

import argparse
import math
import re
from dataclasses import replace
from itertools import product

import numpy as np
from setups import open_setup

import workup
from workup.advice.decision import decide
from workup.advice.futures import sample_futures
from workup.advice.intervals import Z
from workup.advice.planning.continuation import Continuation
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.preposterior import Preposterior
from workup.evaluation.simulation.compare import comparison, drawn_episodes

SETUPS = [
    "hepar-pbc:300",
    "hepar-pbc-costs:200",
    "hepar-all-costs:60",
    "pathfinder-costs:120",
    "many-weak:16",
]
CONTROL_CASES = 10
"""Further cases for the quick policy, for each one that the plan works up."""


def regressed(values, controls, errors=()):
    """The mean of `values` and its variance, given controls with a mean of 0, some known only to `errors`."""
    design = np.column_stack([np.ones(len(values)), controls])
    fit = np.linalg.lstsq(design, values, rcond=None)[0]
    residual = ((values - design @ fit) ** 2).sum() / (len(values) - design.shape[1])
    variance = residual * np.linalg.pinv(design.T @ design)[0, 0]
    return fit[0], variance + sum(slope**2 * error for slope, error in zip(fit[1:], errors, strict=False))


def realised(case, count, cores):
    preposterior, rng = Preposterior(decide(case)), np.random.default_rng(99)
    objective, episodes = preposterior.objective, drawn_episodes(case, count)
    more = sample_futures(preposterior, max(CONTROL_CASES * count, 1000), rng)
    continuation = Continuation(ScenarioSet.of(preposterior, more), rng)

    def by_quick_policy(results):
        ends = continuation.run(np.repeat(objective.start, len(results), axis=0), results)
        return objective.totals(objective.ledgers(ends.states), 0.0), ends.surprises

    mean, error = regressed(*by_quick_policy(more.results.T))
    control, _ = by_quick_policy(
        np.array([[e.results[t].state_index for t in objective.tests] for e in episodes])
    )
    *_, result = comparison(case, ["plan"], episodes, cores)
    plan = result.policies["plan"]
    value, variance = regressed(plan.totals, control - mean, [error])
    return value, Z * math.sqrt(variance), plan, mean


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("setups", nargs="*", default=SETUPS, metavar="SETUP[:CASES]")
    parser.add_argument("--cores", type=int, default=-1)
    parser.add_argument("--seeds", type=int, default=1, help="repeat with this many seeds, from 0")
    options = parser.parse_args()
    print("| Setup | Seed | Cases | Stated | Realised | Ratio | Covered | Plain mean | Agreement | Control |")
    for given, seed in product(options.setups, range(options.seeds)):
        source, count = re.fullmatch(r"(.+?)(?::(\d+))?", given).groups()
        case = replace(open_setup(source), seed=seed)
        stated = workup.assess(case, "plan").plan.value
        value, spread, plan, control = realised(case, int(count or 100), options.cores)
        print(
            f"| {source} | {seed} | {len(plan.totals)} "
            f"| {stated.value:.4g} ({stated.low:.4g}–{stated.high:.4g}) "
            f"| {value:.4g} ± {spread:.3g} | {stated.value / value:.2f} "
            f"| {stated.low <= value <= stated.high} "
            f"| {plan.total.value:.4g} ± {plan.total.high - plan.total.value:.3g} "
            f"| {plan.agreement.value:.3f} | {control:.4g} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
