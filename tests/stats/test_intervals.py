import math

import numpy as np
import pytest

from docimo.stats import indexes, intervals


@pytest.mark.parametrize("points", [2, 4, 5, 11])
def test_a_class_split_between_the_two_ends_is_covered_at_every_size(points):
    for n in range(5, 201):
        counts = np.zeros((points, n + 1), dtype=int)
        counts[0], counts[-1] = np.arange(n + 1), n - np.arange(n + 1)
        low, high = intervals.estimate(counts).around(indexes.sdi(counts), slice(None))
        covering = np.flatnonzero((low <= 50) & (high >= 50))
        assert 0.93 <= sum(math.comb(n, k) for k in covering) / 2**n < 1, n


def test_reversing_the_scale_mirrors_the_interval():
    counts = np.random.default_rng(0).integers(0, 4, (5, 500))
    one, other = intervals.estimate(counts), intervals.estimate(counts[::-1])
    assert one.low == pytest.approx(100 - other.high)
