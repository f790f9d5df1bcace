"""Which columns say what course a row is, where the user has not named them."""

from collections.abc import Sequence

import polars as pl

from docimo.analysis.adjust.ratings import Ratings

_FIGURE = r"^\s*[+\-−]?\d*[.,]\d*[1-9]\d*\s*%?\s*$|\d\s*%\s*$"
_SENTENCE = r"[!?。！？؟]|\p{Ll}{4}\.\s*$|(\S+\s+){12}"


def likely_name(ratings: Ratings, others: Sequence[str | None]) -> str | None:
    """The first column that looks like a course's name or code, apart from `others`."""
    head, used = ratings.rows.head(1000), {ratings.column, ratings.respondents, *others}
    candidates = (name for name in ratings.reading.columns if name not in used)
    return next((name for name in candidates if _names_courses(head.get_column(name))), None)


def is_safe_key(ratings: Ratings, name: str) -> bool:
    """Whether a guessed name may stay in a withheld row.

    A remark or a count can pass for a name. But a key stands before the figures, is filled in
    every row and holds no sentences, and a key of bare numbers opens the table.
    """
    columns, text = ratings.reading.columns, ratings.rows.get_column(name).cast(pl.String)
    if not text.str.contains(r"\p{L}").any():
        return name == columns[0]
    figures = [columns.index(column) for column in (ratings.column, ratings.respondents) if column]
    return (
        columns.index(name) < min(figures)
        and text.str.contains(r"\S").fill_null(False).all()
        and text.str.contains(_SENTENCE).sum() <= len(text) / 10
    )


def _names_courses(cells: pl.Series) -> bool:
    """A name can recur from term to term. A number that recurs is more likely an age or a year."""
    text = cells.cast(pl.String, strict=False)
    if text.str.contains(r"\p{L}").any():
        return text.n_unique() > max(len(text) / 8, min(len(text) - 1, 2))
    return not text.has_nulls() and text.is_unique().all() and not text.str.contains(_FIGURE).any()
