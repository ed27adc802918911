"""Times the plan at each step of one work-up, on a model built from past cases.

uv run python tests/benchmarks/plan_steps.py FOLDER TEST=RESULT... [--structure auto]

The folder is one for `real_cases.py`, with cases.csv and costs.csv.
"""

import argparse
import statistics
import time
from itertools import accumulate
from pathlib import Path

import workup
from workup.advice.assessment import plannings
from workup.tables.files import read_table

REPEATS = 3


def timed_plan(assessment):
    """CPU seconds until the order is final, and the plan."""
    began = time.process_time()
    plan = next(plannings(assessment)).plan
    return time.process_time() - began, plan


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("findings", nargs="+", metavar="TEST=RESULT")
    parser.add_argument("--structure", default="naive")
    options = parser.parse_args()
    table, costs = options.folder / "cases.csv", options.folder / "costs.csv"
    start = workup.build(
        table, target=read_table(table).headings[-1], structure=options.structure, costs=costs
    ).case
    cases = accumulate(options.findings, lambda case, text: case.observe(*text.split("=", 1)), initial=start)
    times = []
    for step, case in zip(["start", *options.findings], cases, strict=True):
        assessment = workup.assess(case, "ec2")
        seconds, plans = zip(*(timed_plan(assessment) for _ in range(REPEATS)), strict=True)
        times.append(min(seconds))
        print(f"{step}: {times[-1]:.2f} s" + ", optimal" * bool(plans[0] and plans[0].optimal))
    print(f"The slowest takes {max(times) / statistics.median(times):.1f} times the median.")


if __name__ == "__main__":
    main()
