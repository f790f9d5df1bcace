"""The default solver: quasi-Newton climbs from many starts.

Q has a peak for each way of bunching the teachers. A few draws show where the peaks are, so
scouts climb on those until enough of them agree on the highest. Only the best peaks are then
climbed on the whole sample. Scouts can all miss a narrow peak, so a survey adds its own.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice

import numpy as np
from scipy.optimize import Bounds, minimize

from docimo.domain.arrays import Floats
from docimo.stats.panel.pursuit import WINDOW, Projection, index, index_and_gradient, points_of
from docimo.stats.panel.survey import likely_peaks

_SCOUTING_DRAWS = 40
_SCOUTING_POINTS = (400, 2_000)
_SCOUTS = (12, 20)
_ROUGH_ROUNDS = 42
"""The most rounds of slower search, for when the scouts do not agree."""
_AGREEMENT = 5
_SURVEYED = 6
_FINALISTS = 3
_CONTENDER = 0.9
"""A peak below this share of the highest is not worth climbing on the whole sample."""
_SAME_PEAK = 0.05


def solve(sample: Floats, seed: int) -> Projection:
    """The best direction for a sample that is draw × teacher × indicator."""
    size = int(np.clip(_SCOUTING_DRAWS * sample.shape[1], *_SCOUTING_POINTS))
    random, few = np.random.default_rng(seed), points_of(sample, size)
    scouts = _scout(few, random)
    surveyed = _distinct(likely_peaks(sample, random), _SURVEYED)
    scouts += [_climb(few, peak, 1e-5) for peak in surveyed]
    scouts.sort(key=lambda scout: -scout.q)
    points = points_of(sample)
    peaks = _distinct([scout.direction for scout in scouts], _SCOUTS[0])
    heights = np.array([index(points, peak) for peak in peaks])
    finalists = [
        _climb(points, peaks[peak], 1e-11)
        for peak in np.argsort(-heights, kind="stable")[:_FINALISTS]
        if heights[peak] >= _CONTENDER * heights.max()
    ]
    best = max(finalists, key=lambda finalist: finalist.q)
    evaluations = len(peaks) + sum(climb.evaluations for climb in scouts + finalists)
    return Projection(best.direction, best.q, evaluations)


def _scout(points: Floats, random: np.random.Generator) -> list[Projection]:
    """The peaks that the scouts reach, highest first."""
    fewest, most = _SCOUTS
    fresh: list[Projection] = []
    for start in _starts(points, most, random):
        fresh.append(_climb(points, start, 1e-4))
        scouts = sorted(fresh, key=lambda scout: -scout.q)
        if len(fresh) >= fewest and _agree(fresh, scouts[0]):
            return scouts
    indicators = points.shape[1]
    for widening in islice(cycle((2, 4, 8)), _ROUGH_ROUNDS):
        fresh.append(_home_in(points, random.exponential(size=(indicators,)), widening))
        # The highest peak often lies beside a high one.
        high = scouts[random.integers(_FINALISTS)].direction
        beside = np.abs(high + random.normal(0, 0.5 / np.sqrt(indicators), indicators))
        scouts += [fresh[-1], _home_in(points, beside, widening)]
        scouts.sort(key=lambda scout: -scout.q)
        if _agree(fresh, scouts[0]):
            break
    return scouts


def _agree(scouts: Sequence[Projection], best: Projection) -> bool:
    return sum(_same(scout.direction, best.direction) for scout in scouts) >= _AGREEMENT


def _starts(points: Floats, count: int, random: np.random.Generator) -> Iterator[Floats]:
    """Equal weights, each side of the two main axes, and then anywhere."""
    _, axes = np.linalg.eigh(np.cov(points, rowvar=False))
    yield np.ones(len(axes))
    yield from (np.maximum(sign * axis, 0) + 0.05 for axis in axes.T[-2:] for sign in (1, -1))
    yield from random.exponential(size=(count - 5, len(axes)))


def _home_in(points: Floats, start: Floats, widening: float) -> Projection:
    """Narrow intervals make narrow peaks. A wider window draws a scout towards them first."""
    wide = _climb(points, start, 1e-3, widening * WINDOW)
    narrow = _climb(points, wide.direction, 1e-5)
    return Projection(narrow.direction, narrow.q, wide.evaluations + narrow.evaluations)


def _same(one: Floats, other: Floats) -> bool:
    return bool(np.linalg.norm(one - other) < _SAME_PEAK)


def _distinct(directions: Iterable[Floats], most: int) -> list[Floats]:
    peaks: list[Floats] = []
    for direction in directions:
        if len(peaks) < most and not any(_same(direction, peak) for peak in peaks):
            peaks.append(direction)
    return peaks


def _climb(points: Floats, start: Floats, tolerance: float, window: float = WINDOW) -> Projection:
    """Minimise −log Q over vectors with no negative part. Only their direction matters."""

    def loss(vector: Floats) -> tuple[float, Floats]:
        length = float(vector @ vector) ** 0.5
        q, gradient = index_and_gradient(points, vector / length, window) if length else (0, vector)
        # 1,000 is above −log of any positive float.
        return (-np.log(q), gradient / (-q * length)) if q > 0 else (1e3, 0 * vector)

    found = minimize(
        loss,
        start / np.linalg.norm(start),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(0, np.inf),
        options={"ftol": tolerance, "gtol": 1e-7, "maxfun": 300},
    )
    direction = found.x / np.linalg.norm(found.x)
    return Projection(direction, index(points, direction), found.nfev + 1)
