"""Refusing a factor whose effect rests on too few people."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from docimo.analysis.factors.kinds import Factor
from docimo.domain.arrays import Ints
from docimo.domain.errors import FitError
from docimo.stats.leverage import Leverage
from docimo.stats.multilevel.answers import Answers

_NOISE = np.pi**2 / 3
"""The variance of the logistic distribution."""


def check_support(
    answers: Answers,
    person: Ints | None,
    factors: Sequence[Factor],
    min_answers: int,
    variances: Mapping[str, float],
) -> None:
    """Nobody may weigh as much in an effect as a member of a group that would be withheld.

    That covers a rare value, a far-out one, and two factors that differ for only a few people.
    With a fit's `variances`, it also covers a value that is rare within its unit or offering.
    """
    if not factors or min_answers < 2:
        return
    limit = 1 / (min_answers - 1) - 1e-9
    owners = [factor.name for factor in factors for _ in factor.terms]
    for leverage in _leverages(answers, variances):
        # The sum over a person's rows is quick to find, and is at least their joint leverage.
        sums = leverage.of_rows() if person is None else np.bincount(person, leverage.of_rows())
        for suspect in np.flatnonzero(sums > limit):
            rows = np.array([suspect]) if person is None else np.flatnonzero(person == suspect)
            weight, term = leverage.jointly(rows)
            if weight > limit:
                raise FitError(
                    f"The effect of the factor {owners[term]!r} rests on fewer than {min_answers} "
                    "people, so it would give their answers away. Merge its rare or extreme "
                    "values with others, or leave the factor out."
                )


def _leverages(answers: Answers, variances: Mapping[str, float]) -> Iterator[Leverage]:
    if not variances:
        yield Leverage.of(answers.factors, answers.count)
    for kind, group in (("unit", answers.unit), ("offering", answers.offering)):
        if variance := variances.get(kind):
            yield Leverage.of(answers.factors, answers.count, group, variance / _NOISE)
