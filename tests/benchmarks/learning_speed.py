"""How building and updating grow with the rows, and how long they run without a chance to cancel.

uv run python tests/benchmarks/learning_speed.py [--rows 1000 10000 100000] [--structures naive tan auto]

Times are CPU seconds, from reading the file to the finished model. The exit code is 1 if a time grows over
one and a half times as fast as the rows, or if a second passes between two checkpoints.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import workup
from workup.inference.cancelling import checked_by

MOST_GROWTH, LONGEST_GAP = 1.5, 1.0


def write_cases(path, rows, seed, rows_each=1):
    """An identifier, six measurements and six signs, with 5% missing. Findings share a hidden severity."""
    rng = np.random.default_rng(seed)
    ill, severity = rng.random(rows) < 0.3, rng.normal(size=rows)
    levels = rng.normal(size=(12, rows)) + severity + ill * rng.random((12, 1)) * 2
    columns = {f"Level {i}": (50 + 10 * levels[i]).round(1) for i in range(6)}
    columns |= {f"Sign {i}": np.where(levels[i] > 0.5, "yes", "no") for i in range(6, 12)}
    frame = pd.DataFrame(columns).mask(rng.random((rows, 12)) < 0.05)
    frame.insert(0, "Patient ID", [f"P{row // rows_each:06}" for row in range(rows)])
    frame.assign(Diagnosis=np.where(ill, "ill", "well")).to_csv(path, index=False)
    return path


def measured(work):
    """The CPU time, the longest gap between checkpoints, and the function whose checkpoint ended it."""
    start = last = time.process_time()
    longest = 0.0, ""

    def check():
        nonlocal last, longest
        if (gap := (now := time.process_time()) - last) > longest[0]:
            longest = gap, sys._getframe(2).f_code.co_qualname
        last = now

    with checked_by(check):
        work()
        check()
    return last - start, *longest


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--structures", nargs="+", default=["naive", "tan", "auto"])
    parser.add_argument("--rows-each", type=int, default=1, help="rows for each patient")
    options, failed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as scratch:
        first = write_cases(Path(scratch, "first.csv"), 1000, 0)
        tables = {n: write_cases(Path(scratch, f"{n}.csv"), n, 1, options.rows_each) for n in options.rows}
        for structure in options.structures:
            model = workup.build(first, structure=structure, folds=0)
            jobs = {
                "build": lambda table, one=structure: workup.build(table, structure=one),
                "refit": lambda table, one=model: workup.build(table, like=one, folds=0),
                "update": lambda table, one=model: workup.update(one.case, table),
            }
            for name, job in jobs.items():
                earlier = None
                for rows, table in tables.items():
                    seconds, gap, place = measured(lambda job=job, table=table: job(table))
                    ratio = f" (×{seconds / earlier[1]:.1f})" if earlier else ""
                    print(
                        f"{structure} {name}, {rows:,} rows: {seconds:.2f} s{ratio}; gap {gap:.2f} s, {place}"
                    )
                    failed |= gap > LONGEST_GAP
                    failed |= bool(earlier) and seconds / earlier[1] > MOST_GROWTH * rows / earlier[0]
                    earlier = rows, seconds
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
