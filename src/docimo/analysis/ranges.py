"""The 95% ranges of a tally's scores, in which a student counts once, however many answers.

A student who rates several teachers gives several answers to one question. Where the ballots name
their respondents, they show how far those answers go together. Otherwise the worst is assumed:
that the same students rated every teacher of a class, and that their answers move together.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from docimo.domain.arrays import Bools, Floats, Ints
from docimo.domain.scales import Question
from docimo.domain.tally import MARKS, NOT_APPLICABLE, Ballots, Tally
from docimo.stats import intervals
from docimo.stats.intervals import Estimate, QuestionEstimate


@dataclass(frozen=True)
class Overlap:
    """How often one student may be counted in each group of a tally."""

    answers: Floats
    """Question × group: the answers of a student."""
    ballots: Floats
    """For each group: the ballots of a student."""


def overlap_of(answers: Ints, classes: Ints, totals: Ints) -> Overlap | None:
    """For the totals of some parts, or None if no two parts can share a student.

    `answers` is question × part. `classes` and `totals` number each part's class and total.
    A class lies within one total.
    """
    if np.bincount(classes).max(initial=0) < 2:
        return None
    rows = [_most_repeats(sizes, classes, totals) for sizes in (*answers, answers.max(axis=0))]
    return Overlap(answers=np.stack(rows[:-1]), ballots=rows[-1])


def _most_repeats(sizes: Ints, classes: Ints, totals: Ints) -> Floats:
    """Two parts of a class share at most the students of the smaller one."""
    parts = pl.DataFrame({"size": sizes, "class": classes})
    rank = parts.select(pl.col("size").rank("ordinal", descending=True).over("class")).to_series()
    pairs = np.bincount(totals, (2.0 * rank.to_numpy() - 1) * sizes)
    return _repeats(pairs, np.bincount(totals, sizes))


def _repeats(pairs: ArrayLike, answers: ArrayLike) -> Floats:
    """The number of answers that a typical answer's author gave, from the sum of their squares."""
    return np.asarray(np.maximum(pairs, 1) / np.maximum(answers, 1))


class Ranges:
    def __init__(self, tally: Tally, overlap: Overlap | None = None) -> None:
        self._tally, ballots = tally, tally.ballots
        self._overlap = None if ballots and ballots.person is not None else overlap
        if ballots:
            self._group = ballots.group.astype(np.intp)
            self._respondents = ballots.respondents()
        self._has_repeats = bool(ballots and len(self._respondents[1]) < len(ballots.group))
        self._in_step = [self._estimate(place) for place in range(len(tally.questions))]

    def of_question(self, place: int) -> Estimate:
        estimate, ballots = self._in_step[place], self._tally.ballots
        if not (ballots and self._has_repeats):
            return estimate
        scores = _ballot_scores(self._tally.questions[place], ballots.marks[place])
        weights = np.ones((1, self._tally.groups))
        return estimate.scaled(
            intervals.share_of_error([estimate], weights, [scores], self._group, self._respondents)
        )

    def of_mean(self, used: Bools) -> Estimate:
        """Of the `used` questions. With counts alone, they are taken to move together."""
        weights = used / np.maximum(used.sum(axis=0), 1)
        mean, ballots = intervals.mean_in_step(self._in_step, weights), self._tally.ballots
        if ballots is None:
            return mean
        scores = map(_ballot_scores, self._tally.questions, ballots.marks)
        unlinked = self._overlap.ballots if self._overlap else 1.0
        return mean.scaled(
            intervals.share_of_error(
                self._in_step, weights, scores, self._group, self._respondents, unlinked
            )
        )

    def _estimate(self, place: int) -> QuestionEstimate:
        counts, ballots = self._tally.counts[place], self._tally.ballots
        if ballots and self._has_repeats:
            return intervals.estimate(counts, self._known_repeats(ballots, place))
        return intervals.estimate(counts, self._overlap.answers[place] if self._overlap else 1.0)

    def _known_repeats(self, ballots: Ballots, place: int) -> Floats:
        (respondent, group), groups = self._respondents, self._tally.groups
        given = np.bincount(respondent, ballots.marks[place] < NOT_APPLICABLE)
        return _repeats(np.bincount(group, given**2, groups), np.bincount(group, given, groups))


def _ballot_scores(question: Question, marks: Ints) -> Floats:
    scores = np.full(MARKS, np.nan)
    scores[: question.scale.points] = intervals.answer_scores(question.scale.points)
    return scores.take(marks)
