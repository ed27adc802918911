"""What each criterion costs on the same simulated cases, and how `plan` compares.

uv run python tests/benchmarks/strategies.py SETUP[:CASES]... [--criterion NAME...]
"""

import argparse
import math
import time
from pathlib import Path

import numpy as np

import workup
from workup.advice.intervals import Z
from workup.advice.simulation.compare import comparison


def ratio(costs, baseline):
    """Of the means, with the half-width of its 95% interval. The cases are paired."""
    value = costs.mean() / baseline.mean()
    return value, Z * (costs - value * baseline).std(ddof=1) / baseline.mean() / math.sqrt(len(costs))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("setups", nargs="+", metavar="SETUP[:CASES]")
    parser.add_argument("--criterion", nargs="+", default=["effecxtive", "ec2", "voi", "esdp", "margin"])
    options = parser.parse_args()
    savings = []
    for given in options.setups:
        path, _, cases = given.partition(".toml:")
        path, started = Path(path).with_suffix(".toml"), time.perf_counter()
        *_, result = comparison(
            workup.open_case(path), ["plan", "infogain", *options.criterion], int(cases or 200)
        )
        plan = result.policies["plan"]
        print(f"\n{path.stem}, {result.cases} cases, {time.perf_counter() - started:.0f} s")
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
