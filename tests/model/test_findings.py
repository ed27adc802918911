import numpy as np
import pytest

from workup.model.errors import InvalidFinding
from workup.model.findings import Finding
from workup.model.network import Variable

X = Variable("X", tuple("abcd"), (), np.full(4, 0.25))


def test_a_likelihood_that_allows_one_state_is_an_ordinary_result():
    assert Finding.weighted(X, [0, 0.3, 0, 0]) == Finding.result(X, "b")


@pytest.mark.parametrize("likelihood", [[1, 1], [0, 0, 0, 0], [1, -1, 1, 1], [1, np.inf, 1, 1], [np.nan] * 4])
def test_a_bad_likelihood_is_refused_by_name(likelihood):
    with pytest.raises(InvalidFinding, match="X"):
        Finding.weighted(X, likelihood)


@pytest.mark.parametrize(
    ("likelihood", "text"),
    [
        ([0, 1, 0, 0], "b"),
        ([1, 1, 0, 0], "a or b"),
        ([1, 1, 1, 0], "not d"),
        ([2, 1, 0, 0], "uncertain (likelihoods a 2, b 1, c 0, d 0)"),
    ],
)
def test_description(likelihood, text):
    assert Finding.weighted(X, likelihood).describe(X.states) == text
