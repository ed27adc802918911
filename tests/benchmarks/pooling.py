"""How often a pooled sensitivity's 95% range holds the true sensitivity in a new setting.

uv run python tests/benchmarks/pooling.py
"""

import numpy as np
from scipy.special import expit, logit

from workup.learning.accuracies.figures import Rates
from workup.learning.accuracies.pooling import random_effects
from workup.model.sample_sizes import interval_of

CASES, RUNS = 60, 1000


def covers(rng, studies, spread):
    *truths, new = expit(rng.normal(logit(0.85), spread, studies + 1))
    found = rng.binomial(CASES, truths) / CASES
    pooled = random_effects([Rates((share, 0.5), (CASES, CASES)) for share in found])
    low, high = interval_of(pooled.values[0], pooled.sizes[0])
    return low <= new <= high


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for spread in (0, 0.5, 1):
        shares = (
            np.mean([covers(rng, studies, spread) for _ in range(RUNS)]) for studies in (2, 3, 5, 10, 20)
        )
        print(spread, *(f"{share:.0%}" for share in shares), sep=" | ")
