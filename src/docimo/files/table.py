"""One file's table: a header, and rows that are read in batches."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from docimo.domain.errors import InputError
from docimo.domain.keys import clean
from docimo.domain.text import Names, fold, listed, quoted, suggestion

# Clean column names never start with a space, so these cannot clash with one.
FILE, ROW = " file", " row"
BATCH_ROWS = 100_000
MAX_COLUMNS = 5_000


@dataclass(frozen=True)
class Table:
    name: str
    """For messages."""
    label: str
    """The file's name without folder or ending."""
    columns: Sequence[str]
    batches: Callable[[], Iterator[pl.DataFrame]]
    """Each has ROW, the number by which a person finds the row, and then the columns."""
    separator: str | None = None
    notes: Sequence[str] = ()
    wording: Mapping[str, str] = field(default_factory=dict)
    codes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each column whose file declares its labels: every label's code."""
    private: Collection[str] = ()
    """This and the rest are as in `Layout`."""
    bookkeeping: Collection[str] = ()
    set_aside: Mapping[str, pl.Expr] = field(default_factory=dict)
    not_applicable: str | None = None
    merged: Mapping[str, int] = field(default_factory=dict)
    """For each column with a value that is merged over rows: the first row to repeat one."""

    def find(self, name: str) -> str:
        return find(name, self.columns, f"{self.name} has no column")

    def refuse_merged(self, names: Sequence[str]) -> None:
        """For columns of answers or counts, where a merged cell may mean one value or several."""
        for column in map(self.find, names):
            if column in self.merged:
                raise InputError(
                    f"{self.name}, row {self.merged[column]}, column {column!r}: the cell is "
                    "merged with the one above, so it is not clear how often it counts. Unmerge "
                    "the cells, and give each row its own value."
                )


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")


def column_names(header: Sequence[str | None]) -> list[str]:
    """Clean, distinct names. Repeats are numbered, so that neither is picked by accident."""
    check_width(len(header))
    cleaned = clean(pl.Series(header, dtype=pl.String))
    names = [name or f"column {place}" for place, name in enumerate(cleaned, start=1)]
    totals, so_far = Counter(names), Counter[str]()
    distinct = []
    for name in names:
        numbered = name
        while (totals[name] > 1 and numbered == name) or (numbered != name and totals[numbered]):
            so_far[name] += 1
            numbered = f"{name} ({so_far[name]})"
        distinct.append(numbered)
    return distinct


def matches(name: str, known: Sequence[str]) -> list[str]:
    """The exact name if it is known, or else those that differ only in case and spacing."""
    if name in known:
        return [name]
    folded = fold(name)
    return [other for other in known if fold(other) == folded]


def find(name: str, known: Sequence[str], lacks: str) -> str:
    found = matches(name, known)
    if not found:
        raise InputError(f"{lacks} {name!r}. {suggestion(name, known)}")
    if len(found) > 1:
        raise InputError(f"{lacks} {name!r}, but has {quoted(found)}. Name one of them exactly.")
    return found[0]


def select(names: Names | None, known: Sequence[str], lacks: str) -> list[str]:
    """Expand a list of names and ranges ("Q1..Q28"). Names keep the caller's spelling."""
    whole = isinstance(names, str) and matches(names, known)
    selected: list[str] = []
    for name in listed([names] if whole else names):
        first, dots, last = name.partition("..")
        if matches(name, known) or not dots:
            _refuse_dashed_range(name, known, lacks)
            find(name, known, lacks)
            selected.append(name)
            continue
        start, stop = (known.index(find(end.strip(), known, lacks)) for end in (first, last))
        selected += known[start : stop + 1] or known[stop : start + 1][::-1]
    return list({find(name, known, lacks): name for name in selected}.values())


def _refuse_dashed_range(name: str, known: Sequence[str], lacks: str) -> None:
    ends = [end.strip() for end in re.split("[-–:]", name)]
    if len(ends) == 2 and not matches(name, known) and all(matches(end, known) for end in ends):
        raise InputError(f"{lacks} {name!r}. Write a range with two dots: {'..'.join(ends)}.")
