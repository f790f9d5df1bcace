"""Kaplan–Meier estimates of the share of students who pass within a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from docimo.domain.arrays import Bools, Floats, Ints

ROUNDING = 1e-8
"""A weight may exceed its limit by this part, so that exactly a fifth stays a fifth."""


@dataclass(frozen=True)
class PassedWithin:
    """All are cut × group."""

    share: Floats
    """Where it is not known, the share reached when observation ends: a lower bound."""
    known: Bools
    weight: Floats
    """The most by which one student's outcome would move a known share."""


def passed_within(
    group: Ints, days: Ints, passed: Bools, cuts: Sequence[float], threshold: int = 1
) -> PassedWithin:
    """The share of each group that passes in under each cut, in days.

    A student who has not passed is censored at `days`, and is still at risk on that day.
    Groups are numbered from 0 without gaps.

    Each student starts with a weight of 1/n, and a censored one hands theirs on to those still at
    risk. A pass adds its student's weight to the share. So observation ends where that weight
    exceeds 1/`threshold`.
    """
    span = int(days.max()) + 1
    moments, moment, leaving = np.unique(
        group.astype(np.int64) * span + days, return_inverse=True, return_counts=True
    )
    owner, day = np.divmod(moments, span)
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    sizes = np.bincount(group)
    at_risk = np.cumsum(sizes)[owner] - (np.cumsum(leaving) - leaving)
    passes = np.bincount(moment, passed)

    staying = at_risk - leaving
    growth = np.log(np.where(staying > 0, (at_risk - passes) / np.maximum(staying, 1), 1))
    grown = np.cumsum(growth) - growth
    weight = np.exp(grown - grown[starts][owner]) / sizes[owner]
    observed = weight * threshold <= 1 + ROUNDING

    limit = np.asarray(cuts)[:, None]
    surviving = np.where(observed & (day < limit), 1 - passes / at_risk, 1)
    survival = np.multiply.reduceat(surviving, starts, axis=1)
    # A moment's weight holds on the days since the moment before, and the last day on which a
    # pass counts is the one before the cut.
    day_before = np.roll(day, 1)
    day_before[starts] = -1
    heaviest = np.maximum.reduceat(np.where(day_before < limit - 1, weight, 0), starts, axis=1)
    heaviest = np.maximum(heaviest, 1 / sizes)
    followed = np.maximum.reduceat(day, starts) >= limit
    known = (followed | (survival == 0)) & (heaviest * threshold <= 1 + ROUNDING)
    return PassedWithin(1 - survival, known, heaviest)
