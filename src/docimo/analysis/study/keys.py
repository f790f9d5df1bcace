"""A study's own keys. Whatever the files call them, they are course, term and teacher."""

import re
from collections.abc import Sequence

import polars as pl

from docimo.domain.keys import respelt


def study_keys(
    keys: pl.DataFrame, course: Sequence[str], **others: str | Sequence[str] | None
) -> pl.DataFrame:
    """Several columns make one name, as in "BIO · 101", "2024 Spring" or "Ada Lovelace".

    A key that has no column is null.
    """
    return keys.select(
        course=pl.concat_str([keys.get_column(name) for name in course], separator=" · "),
        **{key: _joined(keys, names) for key, names in others.items()},
    )


def _joined(keys: pl.DataFrame, names: str | Sequence[str] | None) -> pl.Expr:
    if not names:
        return pl.lit(None, pl.String)
    parts = [keys.get_column(name) for name in ([names] if isinstance(names, str) else names)]
    return pl.concat_str(parts, separator=" ", ignore_nulls=True).replace("", None)


def respelt_terms(terms: pl.Series, usual: pl.Series) -> pl.Series:
    """Terms as another table spells them, whatever the case and the order of their words."""

    def parts(term: str) -> tuple[str, ...]:
        return tuple(sorted(re.findall(r"\d+|[^\W\d_]+", term.casefold())))

    known = usual.drop_nulls().unique().to_list()
    by_parts = {parts(term): term for term in known}
    if len(by_parts) < len(known):  # As with "1-2" and "2-1", the order matters here.
        return respelt(terms, usual)
    own = terms.drop_nulls().unique()
    return terms.replace({term: by_parts.get(parts(term), term) for term in own})


def term_number(terms: Sequence[str]) -> pl.Expr:
    """The term's place in the calendar, and -1 where there is no term."""
    return pl.col("term").replace_strict(
        terms, range(len(terms)), default=-1, return_dtype=pl.Int32
    )
