"""Counting one questionnaire of someone who sent several."""

from collections.abc import Sequence

import polars as pl

from docimo.analysis.grouping import Grouped
from docimo.analysis.questionnaire import AnswerSpec
from docimo.domain.errors import InputError
from docimo.domain.keys import clean, group_rows, plain_spelling
from docimo.files.reading import Reading


def one_attempt_each(
    reading: Reading, data: Grouped, spec: AnswerSpec, split: Sequence[str] = ()
) -> Grouped:
    """Keep each respondent's first or last row about a unit, in the file's order.

    The `split` columns do not count, because they hold what the respondent said.
    """
    if spec.repeats == "all":
        return data
    if spec.repeats not in ("first", "last") or not spec.respondent:
        raise InputError(
            "To count one questionnaire of each person, name the column that says who answered "
            "(--respondent), and which one counts (--repeats first or last)."
        )
    about = [name for name in data.keys.columns if name not in split]
    person = plain_spelling(clean(data.rows.get_column(spec.respondent)))
    question = clean(data.rows.get_column(spec.question)) if spec.question else None
    rows = pl.DataFrame({"unit": group_rows(data.keys, about)[0][data.group], "person": person})
    attempt = pl.struct(pl.all(), question=pl.lit(question))
    counts = attempt.is_first_distinct() if spec.repeats == "first" else attempt.is_last_distinct()
    kept = rows.select(counts | pl.col("person").is_null()).to_series()
    group, keys = group_rows(data.keys[data.group[kept.to_numpy()]], data.keys.columns)
    return Grouped(reading.keep(data.rows, kept, "repeated attempt"), group, keys)
