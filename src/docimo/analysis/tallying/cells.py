"""Which rows answer which question, and how many cells a tally may have."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from docimo.analysis.grouping import Grouped, grouped
from docimo.analysis.questionnaire import AnswerSpec
from docimo.domain.arrays import Ints
from docimo.domain.errors import InputError
from docimo.domain.keys import clean
from docimo.domain.text import fold, listed
from docimo.files.reading import Reading

MAX_CELLS = 50_000_000
MAX_QUESTIONS = 2_000


def rows_of_questions(
    reading: Reading, data: Grouped, question: str | None, only: str
) -> dict[str, Ints | slice]:
    """Each question's rows, in the order in which the questions first appear."""
    if question is None:
        return {only: slice(None)}
    named = grouped(reading, data.rows, [question])
    if named.rows.height < data.rows.height:
        index = clean(data.rows.get_column(question)).is_null().arg_max() or 0
        raise reading.fault(data.rows, index, question, "it is empty. Name the question.")
    check_size(data, named.keys.height)
    order = np.argsort(named.group, kind="stable")
    rows = np.split(order, np.cumsum(np.bincount(named.group))[:-1])
    first_to_last = np.argsort([own[0] for own in rows])
    return {named.keys.item(int(place), 0): rows[place] for place in first_to_last}


def check_size(data: Grouped, questions: int) -> None:
    if data.keys.height * questions > MAX_CELLS or questions > MAX_QUESTIONS:
        raise InputError(
            f"{data.keys.height:,} groups × {questions:,} questions is past the limit of "
            f"{MAX_CELLS:,} cells or {MAX_QUESTIONS:,} questions. "
            "Check the unit and question columns."
        )


def scored_batches(
    reading: Reading, spec: AnswerSpec, names: Sequence[str]
) -> Iterator[pl.DataFrame]:
    """The rows, without those of the questions that are not to be scored."""
    unscored = {fold(name) for name in listed(spec.unscored)}
    if unscored and not spec.question:
        raise InputError("To set questions aside, name the column of questions (--question).")
    for batch in reading.batches(names):
        if spec.question and unscored:
            asked = batch.get_column(spec.question).cast(pl.String)
            aside = [name for name in asked.drop_nulls().unique() if fold(name) in unscored]
            batch = reading.keep(
                batch, ~asked.is_in(aside).fill_null(False), "of unscored questions"
            )
        yield batch
