"""The CPU time of `batch` on 10,000 rows, with the rows solved together and one by one.

Fails unless both give the same advice.

uv run python tests/benchmarks/batch_speed.py
"""

import csv
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

import workup
from workup.advice.many_cases import Assessor
from workup.casework.case import Case
from workup.model.conditions import Condition
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup

ROWS = 10_000
STATES = 4, 2, 4, 4, 4, 2, 3, 4, 2, 4, 3, 4, 3
"""Of each test, as in the model that `build` makes of the Cleveland heart data."""
EMPTY_SHARES = 0, 0.1, 0.3


def model(rng):
    tests = [
        Variable(f"T{i}", tuple("abcd"[:size]), ("D",), rng.dirichlet([3] * size, 2))
        for i, size in enumerate(STATES)
    ]
    network = Network([Variable("D", ("yes", "no"), (), np.array([0.45, 0.55])), *tests])
    rule = ThresholdRule(Condition("D", ("yes",)), (0.5,), ("no", "yes"))
    return Case(Setup(network, rule, tuple(Test(test.name) for test in tests)))


def write_table(case, empty_share, rng, path):
    results = np.array(list("abcd"))[case.inference.sample(case.remaining, ROWS, rng).T]
    results[rng.random(results.shape) < empty_share] = ""
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([case.remaining, *results.tolist()])


def timed(case, path):
    start = time.process_time()
    rows = workup.batch(case, path).rows
    return time.process_time() - start, rows


def main():
    case = model(rng := np.random.default_rng(0))
    with tempfile.TemporaryDirectory() as folder:
        for empty_share in EMPTY_SHARES:
            write_table(case, empty_share, rng, path := Path(folder) / "rows.csv")
            workup.batch(case, path, row=2)  # the imports
            together, found = timed(case, path)
            with patch.object(Assessor, "assess", lambda *_: ()):
                alone, expected = timed(case, path)
            for one, other in zip(found, expected, strict=True):
                for field in ("decision", "status", "next_test", "grounds", "caution"):
                    assert getattr(one, field) == getattr(other, field), (one, other)
                assert abs(one.probability - other.probability) + abs(one.sdp.value - other.sdp.value) < 1e-12
            print(
                f"| {empty_share:.0%} | {alone:.1f} s | {together:.1f} s | {alone / together:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
