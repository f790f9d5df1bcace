"""Reading the cells of a counted table, which hold people or percentages."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from docimo.analysis.grouping import Grouped
from docimo.analysis.questionnaire import AnswerSpec
from docimo.analysis.tallying.percentages import (
    add_up,
    as_percentages,
    counts_with_skips,
    exceed,
    look_like_percentages,
)
from docimo.domain.arrays import Floats, Ints
from docimo.domain.errors import InputError
from docimo.domain.text import counted
from docimo.files.numbers import read_counts, read_numbers, read_tallies
from docimo.files.reading import Reading
from docimo.stats.indexes import MAX_ANSWERS

_ROWS_TO_TELL = 1_000


def read_count_cells(
    reading: Reading, spec: AnswerSpec, rows: pl.DataFrame, columns: Sequence[str]
) -> Floats:
    """Answer × row, in people."""
    if spec.percent or spec.respondents:
        return _read_percentages(reading, spec, rows, columns)
    # Percentages that pass for counts would show a class of two as one of a hundred.
    if spec.percent is None and look_like_percentages(
        _read_shares(reading, rows.head(_ROWS_TO_TELL), columns)
    ):
        raise InputError(
            f"{reading.name}: the rows add up to 100%, so they seem to hold percentages. Name "
            "the column with the number of respondents (--respondents COL). If they do count "
            "people, say so (--no-percent)."
        )
    return read_tallies(reading, rows, columns)


def read_times(
    reading: Reading, spec: AnswerSpec, data: Grouped, questions: Sequence[Ints | slice]
) -> Floats:
    """How many gave each row's answer. `questions` holds the rows of each question."""
    times = read_tallies(reading, data.rows, [spec.times or ""])[0]
    if times.sum() > MAX_ANSWERS:
        raise InputError(f"{reading.name} counts over {MAX_ANSWERS:,} answers.")
    totals = np.concatenate([np.bincount(data.group[rows], times[rows]) for rows in questions])
    if spec.percent is None and look_like_percentages(np.array([totals], dtype=float), answers=5):
        raise InputError(
            f"{reading.name}: {spec.times!r} adds up to 100 for each question, so it seems to hold "
            "percentages. Name a column of people or, if it does count people, say so "
            "(--no-percent)."
        )
    return np.asarray(times)


def _read_shares(reading: Reading, rows: pl.DataFrame, columns: Sequence[str]) -> Floats:
    return as_percentages(np.nan_to_num(read_numbers(reading, rows, columns)))


def _read_percentages(
    reading: Reading, spec: AnswerSpec, rows: pl.DataFrame, columns: Sequence[str]
) -> Floats:
    """The counts that the percentages came from."""
    if not spec.respondents or spec.percent is False:
        raise InputError(
            "Percentages need the column with the number of respondents (--respondents COL), "
            "and counts of people need none."
        )
    percentages = _read_shares(reading, rows, columns)
    answered = percentages.any(axis=0)
    people = np.where(answered, read_counts(reading, rows, [spec.respondents])[0], 0)
    if (wrong := exceed(percentages) | (percentages < 0).any(axis=0)).any():
        problem = (
            f"the percentages add up to {percentages[:, wrong.argmax()].sum():g}, not to 100. List "
            "only the columns of one question's answers."
        )
        raise reading.fault(rows, int(wrong.argmax()), columns[0], problem)
    if (wrong := np.isnan(people) | (people > MAX_ANSWERS)).any():
        problem = "give the number of people who answered."
        raise reading.fault(rows, int(wrong.argmax()), spec.respondents, problem)
    counts, fits = counts_with_skips(percentages, people)
    if not fits.all():
        problem = (
            f"{people[fits.argmin()]:g} people, or fewer, cannot give this row's percentages. "
            "Name the column that says how many answered."
        )
        raise reading.fault(rows, int(fits.argmin()), spec.respondents, problem)
    reading.note(f"Percentages were turned back into counts, using {spec.respondents!r}.")
    short = answered & ~add_up(percentages)
    if short.any():
        reading.note(
            f"In {counted(int(short.sum()), 'row')}, the percentages add up to less than 100. The "
            "rest is taken to have given no answer on the scale. Check that no column is missing."
        )
    if fewer := int((~short & (counts.sum(axis=0) < people)).sum()):
        reading.note(
            f"In {counted(fewer, 'row')}, the percentages fit only fewer people than "
            f"{spec.respondents!r} gives, so some are taken to have skipped the question."
        )
    return counts
