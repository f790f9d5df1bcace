"""Where Q's peaks lie, from hundreds of climbs at once on a smooth stand-in for it.

The stand-in takes each teacher's score as normal, and D's triangular window as a normal curve of
the same variance. D is then a sum over pairs of teachers, not over pairs of draws.
"""

import numpy as np

from docimo.domain.arrays import Floats
from docimo.stats.panel.pursuit import WINDOW

_STARTS = 400
_PAIRS = 100_000
"""The most starts × teachers². A panel with too many teachers for ten starts has no survey."""
_STEPS = np.geomspace(0.12, 0.004, 50)
_MOMENTUM = 0.6
_WINDOW_VARIANCE = WINDOW**2 / 6
_TINY = 1e-30


def likely_peaks(sample: Floats, random: np.random.Generator) -> Floats:
    """Directions, the highest first, for a sample that is draw × teacher × indicator."""
    _, teachers, indicators = sample.shape
    starts = min(_STARTS, _PAIRS // teachers**2)
    if starts < 10:
        return np.empty((0, indicators))
    means, variances = sample.mean(axis=0), sample.var(axis=0)
    means -= means.mean(axis=0)
    directions = _unit(random.exponential(size=(starts, indicators)))
    heading = np.zeros_like(directions)
    for step in _STEPS:
        _, slopes = log_index(means, variances, directions)
        slopes[(directions == 0) & (slopes < 0)] = 0
        heading = _MOMENTUM * heading + _unit(slopes)
        directions = _unit(np.maximum(directions + step * heading, 0))
    heights, _ = log_index(means, variances, directions)
    return directions[np.argsort(-heights, kind="stable")]


def log_index(means: Floats, variances: Floats, directions: Floats) -> tuple[Floats, Floats]:
    """The stand-in's log Q, up to a constant, and its gradient on the sphere, for each direction.

    `means`, which are centred, and `variances` are teacher × indicator.
    """
    teachers, weights = len(means), directions**2
    scores, noise = directions @ means.T, weights @ variances.T
    total = (scores**2 + noise).mean(axis=1, keepdims=True) + _TINY

    own = noise + _WINDOW_VARIANCE * total / 2
    precision = 1 / (own[:, :, None] + own[:, None, :])
    gaps = scores[:, :, None] - scores[:, None, :]
    pulls = gaps * precision
    distances = gaps * pulls
    nearness = np.exp(-np.minimum(distances, 100) / 2) * np.sqrt(precision)
    density = nearness.sum(axis=(1, 2))[:, None]

    logs = np.log(weights + _TINY)
    evenness = _TINY - (weights * logs).sum(axis=1, keepdims=True)
    heights = 1.5 * np.log(total) + np.log(density) + np.log(evenness)

    by_own = np.einsum("sij,sij->si", nearness, (distances - 1) * precision) / density
    by_total = 1.5 / total + _WINDOW_VARIANCE / 2 * by_own.sum(axis=1, keepdims=True)
    by_score = -2 * np.einsum("sij,sij->si", nearness, pulls) / density
    slopes = (by_score + 2 * by_total * scores / teachers) @ means
    slopes += 2 * directions * ((by_own + by_total / teachers) @ variances - logs / evenness)
    along = (slopes * directions).sum(axis=1, keepdims=True)
    return heights[:, 0], slopes - along * directions


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), _TINY))
