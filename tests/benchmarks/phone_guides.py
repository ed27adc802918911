"""The size of each guide for phones, and its time against one `assess` for each of its steps.

uv run python tests/benchmarks/phone_guides.py [EXAMPLE ...]
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

import workup
from workup.bundled.catalog import CLINICAL

PATHS = 5


def seconds_per_step(start):
    """Along random paths, on which a third of the answers are unknown and every repair fails."""
    random, steps, began = Random(0), 0, time.perf_counter()
    for _ in range(PATHS):
        case = start
        while True:
            steps += 1
            if not (tests := workup.assess(case).to_dict()["instruction"]["tests"]):
                break
            variable = case.setup.network[tests[0]]
            if not variable.repair and random.random() < 1 / 3:
                case = case.with_unavailable(variable.name)
                continue
            try:
                case = case.observe(
                    variable.name, "failed" if variable.repair else random.choice(variable.states)
                )
            except workup.ImpossibleFindings:
                break
    return (time.perf_counter() - began) / steps


def main():
    print("| Model | Steps | KB | Seconds | Times faster than `assess` on each step |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or (*CLINICAL, "car-start"):
        case = replace(workup.open_case(f"example:{name}"), criterion="plan")
        with tempfile.TemporaryDirectory() as folder:
            began = time.perf_counter()
            guide = workup.share(case, Path(folder, "guide.html"))
            seconds = time.perf_counter() - began
        ratio = guide.steps * seconds_per_step(case) / seconds
        print(f"| `{name}` | {guide.steps:,} | {guide.size / 1000:,.0f} | {seconds:.1f} | {ratio:.1f} |")


if __name__ == "__main__":
    main()
