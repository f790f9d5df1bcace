"""Telling percentages from counts, and turning them back into the counts that they came from."""

import numpy as np

from docimo.domain.arrays import Bools, Floats

_STEPS = (1.0, 0.1, 0.01)


def as_percentages(values: Floats) -> Floats:
    """`values` is answer × row. Shares that add up to 1 become percentages."""
    fractions = values.max(initial=0) <= 1 and (values % 1 > 0).any()
    return np.round(100 * values, 6) if fractions else values


def add_up(percentages: Floats) -> Bools:
    """For each row, whether it comes to 100 as nearly as rounding allows."""
    slack = len(percentages) * _step(percentages) / 2
    return np.asarray(np.abs(percentages.sum(axis=0) - 100) <= slack + 1e-6)


def look_like_percentages(values: Floats, fewest_rows: int = 2) -> bool:
    """Whether the rows add up to 100. A few may fall short, as where "don't know" is omitted."""
    percentages = as_percentages(values[:, values.any(axis=0)])
    whole = add_up(percentages)
    short = percentages.sum(axis=0) < 100
    return bool(len(whole) >= fewest_rows and (whole | short).all() and whole.mean() >= 0.8)


def counts_of(percentages: Floats, people: Floats) -> tuple[Floats, Bools]:
    """The whole numbers nearest to these percentages, and whether they give them back.

    The counts of each row add up to its `people`.
    """
    exact = percentages / np.maximum(percentages.sum(axis=0), 1e-9) * people
    counts = np.floor(exact + 1e-9)
    largest_remainder = np.argsort(np.argsort(counts - exact, axis=0, kind="stable"), axis=0)
    counts += (largest_remainder < people - counts.sum(axis=0)) & (percentages > 0)
    # Programs may cut percentages off, or move one to reach 100, so the gap can near a step.
    gap = np.abs(100 * counts / np.maximum(people, 1) - percentages).max(axis=0)
    return counts, gap < _step(percentages) - 1e-9


def counts_with_skips(percentages: Floats, people: Floats) -> tuple[Floats, Bools]:
    """As `counts_of`, but where too few answers are possible, some people skipped the question.

    Such a row takes the largest number of people, up to its own, that gives its percentages.
    """
    people = people.copy()
    counts, fits = counts_of(percentages, people)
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
