"""Counts of answers per group and question: what every index and model starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from docimo.domain.arrays import Bools, Ints
from docimo.domain.keys import group_rows
from docimo.domain.scales import MAX_POINTS, Question

# The marks that stand beside a scale's positions in a ballot.
NOT_APPLICABLE, SKIPPED = MAX_POINTS, MAX_POINTS + 1
MARKS = MAX_POINTS + 2


@dataclass(frozen=True)
class Ballots:
    """Individual questionnaires, which tell how one person's answers go together."""

    group: Ints
    marks: NDArray[np.uint8]
    """Question × ballot: the answer's position on its scale, NOT_APPLICABLE or SKIPPED."""
    person: Ints | None = None
    """Who filled each in, where one person may have filled in several."""

    def respondents(self) -> tuple[Ints, Ints]:
        """Each ballot's respondent, counted once per group, and each respondent's group."""
        if self.person is None:
            return np.arange(len(self.group)), self.group
        people = int(self.person.max()) + 1
        pairs, respondent = np.unique(
            self.group.astype(np.int64) * people + self.person, return_inverse=True
        )
        return respondent, pairs // people

    def take(self, groups: Ints) -> "Ballots":
        wanted = pl.DataFrame({"group": groups.astype(np.int64)}).with_row_index("place")
        held = pl.DataFrame({"group": self.group.astype(np.int64)}).with_row_index("ballot")
        pairs = held.join(wanted, on="group", maintain_order="left_right")
        kept = pairs["ballot"].to_numpy()
        person = None if self.person is None else self.person[kept]
        return Ballots(pairs["place"].to_numpy().astype(np.int32), self.marks[:, kept], person)

    def people(self, answered: Bools, groups: int) -> Ints:
        """How many different people of each group filled in the chosen ballots."""
        if self.person is None:
            return np.bincount(self.group[answered], minlength=groups)
        respondent, group = self.respondents()
        return np.bincount(group[np.unique(respondent[answered])], minlength=groups)


@dataclass(frozen=True)
class Tally:
    """A group is one combination of keys, such as a course in a term."""

    keys: pl.DataFrame
    """One row per group, as text, in natural order."""
    questions: tuple[Question, ...]
    counts: tuple[Ints, ...]
    """For each question, answer (best first) × group."""
    not_applicable: Ints
    """Question × group, like `skipped` and `asked`."""
    skipped: Ints
    asked: Bools
    ballots: Ballots | None = None
    unrated_withheld: Bools | None = None
    """Question × group: where `not_applicable` and `skipped` would give a withheld part away."""

    @property
    def groups(self) -> int:
        return int(self.asked.shape[1])

    def answers(self) -> Ints:
        """Question × group: the number of answers on the scale."""
        return np.stack([counts.sum(axis=0) for counts in self.counts])

    def reported(self) -> Bools:
        """Question × group: where a result is expected.

        On ballots, a question that everyone left empty was probably not put. In a table of
        counts it has a row, whose zeros may stand for answers that are held back.
        """
        return self.asked if self.ballots is None else self.answers() > 0

    def people(self) -> Ints:
        """Question × group: how many different people those answers come from."""
        if self.ballots is None or self.ballots.person is None:
            return self.answers()
        answered = self.ballots.marks < NOT_APPLICABLE
        return np.stack([self.ballots.people(row, self.groups) for row in answered])

    def with_keys(self, keys: pl.DataFrame) -> "Tally":
        """The same groups, described by other keys."""
        return replace(self, keys=keys)

    def take(self, groups: Ints) -> "Tally":
        """These groups, in this order. One may come several times."""
        withheld = self.unrated_withheld
        return Tally(
            self.keys[groups],
            self.questions,
            tuple(counts[:, groups] for counts in self.counts),
            self.not_applicable[:, groups],
            self.skipped[:, groups],
            self.asked[:, groups],
            self.ballots and self.ballots.take(groups),
            None if withheld is None else withheld[:, groups],
        )

    def only(self, kept: Bools) -> "Tally":
        """Without the answers outside `kept`, which is question × group or one per group."""
        kept = np.broadcast_to(kept, self.asked.shape)
        ballots, withheld = self.ballots, self.unrated_withheld
        if ballots is not None:
            marks = np.where(kept[:, ballots.group], ballots.marks, np.uint8(SKIPPED))
            ballots = replace(ballots, marks=marks)
        return replace(
            self,
            counts=tuple(counts * keep for counts, keep in zip(self.counts, kept, strict=True)),
            not_applicable=self.not_applicable * kept,
            skipped=self.skipped * kept,
            asked=self.asked & kept,
            ballots=ballots,
            unrated_withheld=None if withheld is None else withheld & kept,
        )

    def total_by(self, names: Sequence[str]) -> "Tally":
        """Add up the groups that share these keys."""
        into, keys = group_rows(self.keys, names)

        def added(table: NDArray[Any]) -> Ints:
            return sum_by(into, table, keys.height)

        ballots = self.ballots and replace(self.ballots, group=into[self.ballots.group])
        return Tally(
            keys,
            self.questions,
            tuple(added(counts) for counts in self.counts),
            added(self.not_applicable),
            added(self.skipped),
            added(self.asked) > 0,
            ballots,
            None if self.unrated_withheld is None else added(self.unrated_withheld) > 0,
        )


def sum_by(group: Ints, table: NDArray[Any], groups: int) -> Ints:
    """Add up the columns of a table of counts that belong to the same group."""
    return np.stack([np.bincount(group, row, groups) for row in table]).astype(np.int64)
