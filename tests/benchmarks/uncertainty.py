"""The time of the model's uncertainty and of sensitivity on HEPAR II, as multiples of a plain assessment's.

uv run python tests/benchmarks/uncertainty.py

Every variable has a sample size. Findings are drawn from the model, and each time is the least of three.
"""

import time
from dataclasses import replace

import numpy as np

from workup.advice.assessment import assess
from workup.advice.decision import decide
from workup.advice.sensitivity.analysis import analyse
from workup.advice.uncertainty.ranges import model_uncertainty
from workup.casework.case import Case
from workup.formats.opening import open_case
from workup.model.findings import Finding


def seconds(work, case):
    times = []
    for _ in range(3):
        fresh, start = replace(case), time.perf_counter()
        work(fresh)
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    setup = open_case("example:liver-pbc").setup
    network = setup.network.with_variables(replace(one, sample_sizes=200) for one in setup.network)
    start, rng = Case(replace(setup, network=network)), np.random.default_rng(0)
    print("findings  assessment  uncertainty  ratio  sensitivity  ratio")
    for count in (0, 3, 5, 10, 20, 40):
        names = rng.permutation(start.remaining)[:count].tolist()
        states = start.inference.sample(names, 1, rng)[:, 0]
        likelihoods = (np.eye(network.sizes[name])[state] for name, state in zip(names, states, strict=True))
        case = start.enter(*map(Finding.weighted, map(network.__getitem__, names), likelihoods))
        plain, drawn = seconds(assess, case), seconds(lambda one: model_uncertainty(decide(one)), case)
        moved = seconds(lambda one: analyse(decide(one)), case)
        ratios = (f"{1000 * one:8.0f} ms  {one / plain:5.2f}" for one in (drawn, moved))
        print(f"{len(names):8}  {1000 * plain:7.0f} ms", *ratios, sep="  ")


if __name__ == "__main__":
    main()
