"""Telling percentages from counts, and turning them back into the counts that they came from."""

import numpy as np

from docimo.analysis.withholding import MIN_ANSWERS
from docimo.domain.arrays import Bools, Floats

_STEPS = (1.0, 0.1, 0.01)


def as_percentages(values: Floats) -> Floats:
    """`values` is answer × row. Shares that add up to 1 become percentages."""
    fractions = values.max(initial=0) <= 1 and (values % 1 > 0).any()
    return np.round(100 * values, 6) if fractions else values


def add_up(percentages: Floats, answers: int | None = None) -> Bools:
    """For each row, whether it comes to 100 as nearly as the rounding of its `answers` allows."""
    slack = (answers or len(percentages)) * _step(percentages) / 2
    return np.asarray(np.abs(percentages.sum(axis=0) - 100) <= slack + 1e-6)


def exceed(percentages: Floats, answers: int | None = None) -> Bools:
    return np.asarray((percentages.sum(axis=0) > 100) & ~add_up(percentages, answers))


def look_like_percentages(values: Floats, fewest_rows: int = 2, answers: int | None = None) -> bool:
    """Whether the rows add up to 100, or fall a little short, as where "don't know" is omitted."""
    percentages = as_percentages(values[:, values.any(axis=0)])
    sums = percentages.sum(axis=0)
    if len(sums) < fewest_rows or exceed(percentages, answers).any():
        return False
    if add_up(percentages, answers).mean() >= 0.8:
        return True
    if (percentages % 1 > 0).any():
        return bool(np.median(sums) >= 60)
    # Real classes are not all this close to a hundred, with none above it.
    return bool(len(sums) >= 4 and np.median(sums) >= 75 and sums.max() >= 95)


def counts_of(percentages: Floats, people: Floats) -> tuple[Floats, Bools]:
    """The counts nearest to these percentages of `people`, and whether they give them back."""
    rest = np.where(add_up(percentages), 0, 100 - percentages.sum(axis=0)).clip(0)
    parts = np.vstack([percentages, rest])
    exact = parts / np.maximum(parts.sum(axis=0), 1e-9) * people
    counts = np.floor(exact + 1e-9)
    largest_remainder = np.argsort(np.argsort(counts - exact, axis=0, kind="stable"), axis=0)
    counts += (largest_remainder < people - counts.sum(axis=0)) & (parts > 0)
    # Programs may cut percentages off, or move one to reach 100, so the gap can near a step.
    gap = np.abs(100 * counts[:-1] / np.maximum(people, 1) - percentages).max(axis=0)
    return counts[:-1], gap < _step(percentages) - 1e-9


def counts_with_skips(percentages: Floats, people: Floats) -> tuple[Floats, Bools]:
    """As `counts_of`, but where that many people cannot give a row, some skipped the question.

    If too few to be shown could have given it, it takes that number. Otherwise it takes the
    largest that fits.
    """
    people = people.copy()
    counts, fits = counts_of(percentages, people)
    for few in range(1, MIN_ANSWERS):
        rows = ~fits & (people > few)
        counts[:, rows], fits[rows] = counts_of(
            percentages[:, rows], np.full(rows.sum(), few, float)
        )
    while (rows := ~fits & (people > 1)).any():
        people[rows] -= 1
        counts[:, rows], fits[rows] = counts_of(percentages[:, rows], people[rows])
    return counts, fits


def _step(percentages: Floats) -> float:
    """The last digit that the percentages were rounded to."""
    for step in _STEPS:
        if np.allclose(percentages / step, np.round(percentages / step), rtol=0, atol=1e-6):
            return step
    return _STEPS[-1]
