"""What each criterion costs on the same simulated cases, and how `plan` compares.

uv run python tests/benchmarks/strategies.py [SETUP[:CASES]...] [--criterion NAME...]
"""

import argparse
import math
import re
import time

import numpy as np
from setups import open_setup

from workup.advice.intervals import Z
from workup.evaluation.simulation.compare import DEFAULT_CASES, comparison

SETUPS = ["hepar-pbc", "hepar-pbc-costs", "hepar-all-costs", "pathfinder-costs:60", "weak-tests:20"]


def ratio(costs, baseline):
    """Of the means, with the half-width of its 95% interval. The cases are paired."""
    value = costs.mean() / baseline.mean()
    return value, Z * (costs - value * baseline).std(ddof=1) / baseline.mean() / math.sqrt(len(costs))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "setups", nargs="*", default=SETUPS, metavar="SETUP[:CASES]", help="a name in setups/, or a file"
    )
    parser.add_argument("--criterion", nargs="+", default=["effecxtive", "ec2", "voi", "esdp", "margin"])
    options = parser.parse_args()
    savings = []
    for given in options.setups:
        source, cases = re.fullmatch(r"(.+?)(?::(\d+))?", given).groups()
        started = time.perf_counter()
        *_, result = comparison(
            open_setup(source), ["plan", "infogain", *options.criterion], int(cases or DEFAULT_CASES)
        )
        plan = result.policies["plan"]
        print(f"\n{source}, {result.cases} cases, {time.perf_counter() - started:.0f} s")
        for name, own in result.policies.items():
            value, spread = ratio(plan.costs, own.costs)
            cost, agreement = own.cost, own.agreement
            print(
                f"| {name} | {cost.value:.2f} ± {cost.high - cost.value:.2f} | {own.tests.value:.1f} "
                f"| {agreement.value:.3f} ({agreement.low:.2f}–{agreement.high:.2f}) "
                f"| {value:.2f} ± {spread:.2f} |",
                flush=True,
            )
        savings.append(ratio(plan.costs, result.policies["infogain"].costs))
    values, spreads = np.array(savings).T
    mean = math.exp(np.log(values).mean())
    spread = mean * math.hypot(*spreads / values) / len(values)
    print(f"\nplan / infogain, geometric mean: {mean:.3f} ± {spread:.3f}")


if __name__ == "__main__":
    main()
