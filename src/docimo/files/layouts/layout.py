"""What the reader has to know about one tool's export."""

import html
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

TAG = r"</?[A-Za-z][^<>]*>"


@dataclass(frozen=True)
class Attempts:
    """The columns that tell a student's attempts apart. An anonymous export has no student."""

    student: int | None
    number: int


@dataclass(frozen=True)
class Layout:
    """Columns are given by their place, from 0."""

    header: Sequence[str]
    tool: str = ""
    header_rows: int = 1
    wording: Sequence[str] = ()
    private: Collection[int] = ()
    """The columns that say who answered, when or from where."""
    bookkeeping: Collection[int] = ()
    """The other columns that the tool adds, and that are no questions."""
    set_aside: Mapping[str, pl.Expr] = field(default_factory=dict)
    """Rows that are no answers, by reason."""
    tidy: Callable[[pl.Expr], pl.Expr] | None = None
    not_applicable: str | None = None
    """A pattern for the codes that mean so, where they are not on the scale."""
    attempts: Attempts | None = None


def text_at(place: int) -> pl.Expr:
    """A column as text, in a batch that starts with the rows' numbers."""
    return pl.nth(1 + place).cast(pl.String).str.strip_chars()


def without_html(text: str) -> str:
    return html.unescape(re.sub(TAG, " ", text)).strip()
