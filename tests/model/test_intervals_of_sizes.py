import math

import numpy as np
import pytest
from scipy.special import betainc

from workup.model.sample_sizes import TAILS, interval_of, size_from_interval


@pytest.mark.parametrize("n", [1e3, 1e7, 1.01e7, 1e9, 1e10, 1e12])
def test_an_interval_holds_the_central_95_per_cent_at_any_size(n):
    for value in [*np.arange(1, 100) / 100, 1000 / n / 2, 1 - 500 / n, 5 / n]:
        assert betainc(n * value, n * (1 - value), interval_of(value, n)) == pytest.approx(TAILS, abs=1e-4)


@pytest.mark.parametrize("n", [1e9, 1e10, 1e11])
def test_a_thousand_cases_among_very_many(n):
    assert np.multiply(interval_of(1000 / n, n), n) == pytest.approx([938.97, 1062.92], abs=0.01)


def test_a_published_interval_gives_its_size():
    assert size_from_interval(0.94, 0.89, 0.97) == pytest.approx(131, abs=1)
    assert size_from_interval(0.94, 0.94 - 1e-9, 0.94 + 1e-9) == math.inf
