"""The table of course means: its ratings, and which of its rows may be shown."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from docimo.analysis.adjust.model import RatingScale
from docimo.analysis.withholding import enough
from docimo.domain.arrays import Bools, Floats
from docimo.domain.errors import InputError
from docimo.domain.text import counted
from docimo.files.numbers import read_counts, read_numbers
from docimo.files.reading import Reading


@dataclass(frozen=True)
class Ratings:
    reading: Reading
    rows: pl.DataFrame
    """Every column of the input."""
    column: str
    values: Floats
    respondents: str | None
    answers: Floats | None
    withheld: Bools

    @property
    def usable(self) -> Bools:
        return ~np.isnan(self.values) & ~self.withheld


Rule = Callable[[Ratings], Bools]
"""Finds the rows that would give away answers which are withheld elsewhere."""


def read_ratings(
    reading: Reading,
    column: str,
    scale: RatingScale,
    respondents: str | None,
    min_answers: int,
    revealing: Rule | None,
) -> Ratings:
    find = reading.tables[0].find
    column, respondents = find(column), respondents and find(respondents)
    if column == respondents:
        raise InputError(f"{column!r} cannot be both the rating and the number of respondents.")
    rows = reading.collect(reading.columns)
    values = read_numbers(reading, rows, [column])[0]
    if (outside := scale.outside(values)).any():
        index = int(outside.argmax())
        problem = (
            f"the rating {values[index]:g} is outside the scale, from {scale.best:g} (best) to "
            f"{scale.worst:g} (worst). Correct the cell, or check --best and --worst."
        )
        raise reading.fault(rows, index, column, problem)
    if scale.width == 100 and (values % 1 > 0).any() and not (np.abs(values) > 1).any():
        raise InputError(
            f"{reading.name}, column {column!r}: no rating is above 1, on a scale to 100. A "
            "spreadsheet stores 97% as 0.97, so give the scale's ends as 1 and 0."
        )
    if not respondents:
        if not enough(np.array(1), min_answers):
            raise InputError(
                f"Ratings from fewer than {min_answers} students must be withheld, so name the "
                f"column of {reading.name} that counts the answers with --respondents. If every "
                "row may be shown, however few answered, set --min-answers 1."
            )
        return Ratings(reading, rows, column, values, None, None, np.zeros(len(values), bool))
    answers = read_counts(reading, rows, [respondents])[0]
    # An unknown number of answers may be a small one.
    withheld = ~enough(np.nan_to_num(answers).clip(max=2**62).astype(np.int64), min_answers)
    if withheld.any():
        unknown = " or an unknown number" if np.isnan(answers).any() else ""
        reading.note(
            f"Withheld, and left out of the model: {counted(int(withheld.sum()), 'row')} with "
            f"fewer than {counted(min_answers, 'answer')}{unknown}."
        )
    ratings = Ratings(reading, rows, column, values, respondents, answers, withheld)
    if revealing and (more := revealing(ratings) & ~withheld).any():
        reading.note(
            f"Withheld, and left out of the model: {counted(int(more.sum()), 'row')} whose mean "
            "would give away answers that this report withholds."
        )
        return replace(ratings, withheld=withheld | more)
    return ratings


def note_gaps(ratings: Ratings, used: Bools) -> None:
    unrated = ~ratings.usable & ~ratings.withheld
    gaps = ((unrated, "rating"), (ratings.usable & ~used, "factor"))
    parts = [f"{counted(int(g.sum()), 'row')} with an empty {what}" for g, what in gaps if g.any()]
    if parts:
        ratings.reading.note(f"Kept, but not adjusted: {' and '.join(parts)}.")
