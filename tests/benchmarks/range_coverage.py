"""How often a learned model's 95% range holds the posterior of the network that its table was drawn from.

uv run python tests/benchmarks/range_coverage.py [--tables N] [--structures NAME...]

Each table's model is asked about fresh cases, with one, three or all of their findings.
"""

import argparse
from itertools import product

import numpy as np
import pandas as pd
from setups import independent_tests, open_setup

import workup
from workup.advice.decision import decide
from workup.advice.uncertainty.ranges import model_uncertainty
from workup.learning.from_table import build
from workup.learning.recipe import Recipe, Structure, TableKind
from workup.tables.frames import frame_table

ROWS, CASES, DRAWS = (40, 300, 3000), 8, 1000
LIVER = ["sex", "age", "ama", "ESR", "ggtp", "bilirubin", "itching", "skin", "jaundice", "cholesterol"]


def truths():
    """Each with its tests. In the first they are independent given the diagnosis, and in the others not."""
    yield "independent", (case := independent_tests(8)), case.remaining
    yield "HEPAR II", open_setup("hepar-pbc"), LIVER
    yield "blue baby", (case := open_setup("example:blue-baby")), case.remaining


def drawn(case, names, count, rng):
    results, network = case.inference.sample(names, count, rng), case.setup.network
    return pd.DataFrame(
        {
            name: np.array([f"s{i}" for i in range(network.sizes[name])])[row]
            for name, row in zip(names, results, strict=True)
        }
    )


def checks(case, tests, rows, structure, rng):
    """For each fresh case and diagnosis: whether the range holds the truth, and its width."""
    case, network = workup.Case(case.setup), case.setup.network
    (target,) = case.setup.losses.targets
    table = frame_table(drawn(case, [*tests, target], rows, rng))
    setup = build(table, Recipe(TableKind.CASES, target=target, structure=structure, folds=0)).setup
    for row, count in product(drawn(case, tests, CASES, rng).to_dict("records"), (1, 3, len(tests))):
        chosen = (str(name) for name in rng.permutation(tests)[:count])
        known = {
            name: row[name]
            for name in chosen
            if name in setup.network and row[name] in setup.network[name].states
        }
        true = decide(case.observe_all({name: network[name].states[int(s[1:])] for name, s in known.items()}))
        spans = model_uncertainty(decide(workup.Case(setup).observe_all(known)), draws=DRAWS).posterior[
            target
        ]
        for state, (low, high) in spans.items():
            yield low <= true.posterior[target][network[target].states[int(state[1:])]] <= high, high - low


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=10)
    parser.add_argument("--structures", nargs="+", type=Structure, default=list(Structure))
    options = parser.parse_args()
    print("| Truth | Structure |", " | ".join(f"{rows:,} rows" for rows in ROWS), "|")
    for (name, case, tests), structure in product(truths(), options.structures):
        cells = []
        for rows in ROWS:
            rng = np.random.default_rng(rows)
            found = [one for _ in range(options.tables) for one in checks(case, tests, rows, structure, rng)]
            held, width = np.mean(found, axis=0)
            cells.append(f"{held:.0%} ({100 * width:.0f})")
        print(f"| {name} | `{structure}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
