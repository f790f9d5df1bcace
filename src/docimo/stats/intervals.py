"""95% intervals for the SDI, which is the mean of answers scored from 100 down to 0.

The plain normal interval is too short in small classes and has no width when all agree. So
three quarters of a respondent is added at each end of the scale first, in the manner of
Agresti and Coull's interval for a proportion. A class that gives only the two end answers is a
proportion, which moves in coarse steps. The nearer a class is to that, the further its interval
reaches towards Wilson's with a continuity correction.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from docimo.domain.arrays import Floats, Ints

Z_95 = 1.959963984540054
_ADDED = 0.75
_ADDED_IN_STEP = 0.15
"""The added respondents answer all questions alike, so they weigh less in judging whether the
real ones do. At full weight, a class of five would have a range that is never wrong."""
_POLARITY_POWER = 4
"""Keeps the continuity correction away from classes that use the middle of the scale."""


@dataclass(frozen=True)
class Estimate:
    """A mean score in each group, with the added respondents."""

    centre: Floats
    error: Floats
    low: Floats
    high: Floats

    def scaled(self, factor: Floats) -> "Estimate":
        return replace(
            self,
            error=factor * self.error,
            low=self.centre - factor * (self.centre - self.low),
            high=self.centre + factor * (self.high - self.centre),
        )

    def around(self, score: Floats, groups: slice) -> tuple[Floats, Floats]:
        """These groups' intervals, kept within the scale and around the score itself."""
        return np.clip(self.low[groups], 0, score), np.clip(self.high[groups], score, 100)


@dataclass(frozen=True)
class QuestionEstimate(Estimate):
    size: Floats
    """The number of respondents, with the added ones."""
    repeats: Floats | float
    """The number of answers that count as one respondent."""


def answer_scores(points: int) -> Floats:
    return np.linspace(100, 0, points)


def estimate(counts: Ints, repeats: Floats | float = 1.0) -> QuestionEstimate:
    """Where each respondent gave `repeats` answers, they are taken to move together."""
    scores = answer_scores(len(counts))[:, None]
    people = counts / repeats
    n, total, squares = (((scores**power) * people).sum(axis=0) for power in (0, 1, 2))
    size = n + 2 * _ADDED
    centre = (total + 100 * _ADDED) / size
    error = np.sqrt(squares + 100**2 * _ADDED - size * centre**2) / size
    low, high = centre - Z_95 * error, centre + Z_95 * error

    # The variance as a share of the most that this mean allows, which is 1 with only end answers.
    mixed = (counts > 0).sum(axis=0) > 1
    n, total, squares = n[mixed], total[mixed], squares[mixed]
    polarity = ((n * squares - total**2) / (total * (100 * n - total))) ** _POLARITY_POWER
    share = total / (100 * n)
    low[mixed] -= polarity * np.maximum(low[mixed] - 100 * (1 - _wilson_high(1 - share, n)), 0)
    high[mixed] += polarity * np.maximum(100 * _wilson_high(share, n) - high[mixed], 0)
    return QuestionEstimate(centre, error, low, high, size, repeats)


def _wilson_high(share: Floats, n: Floats) -> Floats:
    """The upper end of Wilson's interval for a proportion, with a continuity correction."""
    share = np.minimum(share + 0.5 / n, 1)
    reach = Z_95 * np.sqrt(n * share * (1 - share) + Z_95**2 / 4)
    return np.asarray((n * share + Z_95**2 / 2 + reach) / (n + Z_95**2))


def mean_in_step(estimates: Sequence[Estimate], weights: Floats) -> Estimate:
    """The weighted mean of questions that all move together. `weights` is question × group."""

    def mean(values: Iterable[Floats]) -> Floats:
        return np.asarray(sum(w * value for w, value in zip(weights, values, strict=True)))

    return Estimate(
        centre=mean(each.centre for each in estimates),
        error=mean(each.error for each in estimates),
        low=mean(each.low for each in estimates),
        high=mean(each.high for each in estimates),
    )


def share_of_error(
    estimates: Sequence[QuestionEstimate],
    weights: Floats,
    scores: Iterable[Floats],
    group: Ints,
    respondents: tuple[Ints, Ints],
    unlinked: Floats | float = 1.0,
) -> Floats:
    """How much of the error of `mean_in_step` remains with respondents as the observations.

    `scores` gives each question's score on each ballot, NaN where there is none; `group` is
    each ballot's. `respondents` is each ballot's respondent and each respondent's group.
    `unlinked` is the number of those respondents who may be one person, for each group.
    """
    pull = np.zeros(len(group))
    top, bottom, in_step = np.zeros((3, weights.shape[1]))
    for question, weight, score in zip(estimates, weights, scores, strict=True):
        share = weight / question.size
        score -= question.centre.take(group)
        score *= (share / question.repeats).take(group)
        np.add(pull, score, out=pull, where=~np.isnan(score))
        top += share * (100 - question.centre)
        bottom += share * question.centre
        in_step += weight * question.error
    respondent, respondent_group = respondents
    squares = np.bincount(respondent_group, np.bincount(respondent, pull) ** 2, weights.shape[1])
    added = _ADDED * (top**2 + bottom**2)
    observed = unlinked * squares + _ADDED_IN_STEP * added
    if_in_step = in_step**2 - (1 - _ADDED_IN_STEP) * added
    share = np.sqrt(observed / np.where(in_step > 0, if_in_step, 1))
    return np.where(unlinked > 1, np.minimum(share, 1), share)
