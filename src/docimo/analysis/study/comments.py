"""Free-text answers, for a study that asks for them."""

import polars as pl

from docimo.analysis.grouping import grouped
from docimo.analysis.identity import ADDRESS
from docimo.analysis.questionnaire import AnswerSpec
from docimo.analysis.study.courses import OFFERING
from docimo.analysis.study.keys import study_keys
from docimo.analysis.study.sections import AnswersSection
from docimo.analysis.tallying.attempts import one_attempt_each
from docimo.analysis.withholding import enough
from docimo.domain.keys import clean, respelt
from docimo.domain.text import counted
from docimo.files.reading import FILE_NAME, Reading


def shown_comments(
    section: AnswersSection, offerings: pl.DataFrame, min_answers: int, answers: Reading
) -> pl.DataFrame:
    """Course, term, teacher, question and comment, where enough people wrote one.

    They are in alphabetical order, so nothing ties one to its row or to its author's others.
    """
    reading = section.reading()
    columns, course = reading.names(section.comments), reading.names(section.course or [FILE_NAME])
    term, teacher = reading.names(section.term), reading.names(section.teacher)
    who = [section.respondent] if section.respondent else []
    asked = [section.question] if section.question else []
    rows = reading.collect([*course, *term, *teacher, *who, *asked, *columns])
    spec = AnswerSpec(**section.model_dump(include={"question", "respondent", "repeats"}))
    data = one_attempt_each(reading, grouped(reading, rows, course, [*term, *teacher]), spec)
    keys = study_keys(data.keys, course, term=term, teacher=teacher)
    keys = keys.with_columns(respelt(keys[name], offerings[name]) for name in OFFERING)[data.group]

    # A long table repeats each person's comment on all their rows.
    author = pl.col("comment") if section.question else pl.int_range(pl.len())
    written = pl.concat(
        keys.with_columns(
            question=pl.lit(reading.wording(name) or name), comment=clean(data.rows[name])
        )
        .with_columns(author=clean(data.rows[who[0]]) if who else author)
        .drop_nulls("comment")
        .unique([*OFFERING, "author", "comment"])
        .sort(*OFFERING, "comment")
        for name in columns
    )
    authors = written.select(pl.col("author").n_unique().over(*OFFERING, "question")).to_series()
    shown = written.filter(enough(authors.to_numpy(), min_answers)).drop("author")
    answers.note(
        f"{counted(shown.height, 'comment')} shown, and {written.height - shown.height:,} withheld."
    )
    return shown.with_columns(pl.col("comment").str.replace_all(ADDRESS, "[address removed]"))
