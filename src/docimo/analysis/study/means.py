"""Which rows of a table of course means would give away what a study's answers withhold.

A mean covers everyone who answered. Beside the shown results of the same run, it gives the
withheld ones by subtraction.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from docimo.analysis.adjust.ratings import Ratings
from docimo.analysis.study.courses import OFFERING, Courses
from docimo.analysis.study.keys import study_keys
from docimo.analysis.withholding import shown, shown_parts
from docimo.domain.arrays import Bools
from docimo.domain.errors import InputError
from docimo.domain.keys import clean, group_rows
from docimo.domain.text import counted

_RUN = ["course", "term"]


def revealing_means(
    courses: Courses, course: Sequence[str], term: Sequence[str], ratings: Ratings
) -> Bools:
    """For each row of `ratings`, whose columns `course` and `term` name its run."""
    revealing = np.zeros(ratings.rows.height, dtype=bool)
    runs = _runs(courses)
    guarded = runs.filter(pl.col("withholds") | pl.col("withholds_split"))
    if guarded.is_empty():
        return revealing
    rows = _keys(ratings, course, term) if course else runs.clear()
    if rows.join(runs, "course", "semi").is_empty():
        raise InputError(
            "In [adjust], set `course` to the columns that name courses as [answers] does. Some "
            "answers are withheld, and a mean that cannot be matched to its course could give "
            "them away. If the means are about other courses, put them in a study of their own."
        )
    revealing |= _maybe_misspelt(rows["course"], runs["course"], guarded["course"])
    if unmatched := int(revealing.sum()):
        ratings.reading.note(
            f"Withheld {counted(unmatched, 'mean')} whose course the answers do not know, because "
            "it could be one with withheld answers. Spell the courses alike in both files."
        )
    pairs = rows.with_row_index("row").with_columns(respondents=ratings.answers)
    pairs = pairs.join(guarded, "course", suffix="_of_run")
    same_term = (pl.col("term") == pl.col("term_of_run")).fill_null(False)
    # A run that has no row under its own term may be any row whose term the answers do not know.
    other_term = pl.col("term").is_in(runs["term"].drop_nulls().implode()).fill_null(False)
    maybe_same = ~other_term & (pl.col("term").is_null() | ~same_term.any().over("run"))
    is_part = pl.col("respondents") < pl.col("answers")
    found = pairs.filter(same_term | maybe_same, pl.col("withholds") | is_part)
    revealing[found["row"].to_numpy()] = True
    return revealing


def _maybe_misspelt(of_means: pl.Series, of_answers: pl.Series, guarded: pl.Series) -> Bools:
    """A mean of an unknown course may be that of a guarded one, as "BIO101-01" is of "BIO101"."""
    unknown = ~of_means.is_in(of_answers.implode()).fill_null(False)
    if guarded.is_in(of_means.implode()).all():
        unknown &= of_means.str.contains_any(guarded.unique().to_list()).fill_null(False)
    return np.asarray(unknown.to_numpy())


def _runs(courses: Courses) -> pl.DataFrame:
    """Each run, its most `answers` to a question, and whether it withholds any, or their split."""
    offerings, parts, least = courses.offerings, courses.parts, courses.policy.min_answers
    hidden = ~shown(offerings, least) & (offerings.answers() > 0)
    hidden_parts = ~shown_parts(parts, OFFERING, least) & (parts.answers() > 0)
    run, keys = group_rows(offerings.keys, _RUN)
    return keys.with_row_index("run").with_columns(
        _comparable(_RUN),
        answers=offerings.total_by(_RUN).people().max(axis=0),
        withholds=np.bincount(run, hidden.any(axis=0)) > 0,
        withholds_split=np.bincount(group_rows(parts.keys, _RUN)[0], hidden_parts.any(axis=0)) > 0,
    )


def _keys(ratings: Ratings, course: Sequence[str], term: Sequence[str]) -> pl.DataFrame:
    find = ratings.reading.tables[0].find
    cells = pl.DataFrame([clean(ratings.rows[find(name)]).alias(name) for name in (*course, *term)])
    return study_keys(cells, course, term=term).select(_comparable(_RUN))


def _comparable(names: Sequence[str]) -> pl.Expr:
    """Without case, spacing, punctuation or leading zeros, on which two exports often differ."""
    text = pl.col(names).str.normalize("NFKC").str.to_lowercase()
    return text.str.replace_all(r"[^\p{L}\p{N}]", "").str.strip_chars_start("0")
