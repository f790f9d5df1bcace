"""The one reader: any source in, named columns out, and an account of every row."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from docimo.domain.errors import InputError
from docimo.domain.keys import clean
from docimo.domain.progress import progress
from docimo.domain.provenance import InputFile, Provenance
from docimo.domain.text import Names, counted, fold, listed, quoted, suggestion
from docimo.files.frames import open_frame
from docimo.files.opening import open_file
from docimo.files.recoding import Recoding
from docimo.files.source import Data, Single, Source
from docimo.files.summaries import doubtful_total, mark_summaries, summary_note
from docimo.files.table import FILE, ROW, Table, matches, select

Where = Mapping[str, object]
"""The value, or list of values, that each named column must have."""

FILE_NAME = "file name"
"""Stands in for a column, where each file holds one course or one term."""


class Reading:
    """One pass over a source. Several files are read as one table, matched by column name."""

    def __init__(
        self, data: Data, where: Where | None = None, recoding: Recoding | None = None
    ) -> None:
        self._recoding = recoding
        self.source = data if isinstance(data, Source) else Source(data)
        given = self.source.data
        parts: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
        if not parts:
            raise InputError("No file was given.")
        self.inputs: list[InputFile] = []
        self._opened: set[Path] = set()
        self.tables = [table for part in parts for table in self._open(part)]
        self._where = {
            name: [str(one) for one in (value if isinstance(value, list | tuple) else [value])]
            for name, value in (where or {}).items()
        }
        self._read = 0
        self._set_aside: Counter[str] = Counter()
        self._remarks = list(dict.fromkeys(note for table in self.tables for note in table.notes))

    @property
    def name(self) -> str:
        """Without its folder, because notes go into reports."""
        first, more = Path(self.tables[0].name).name, len(self.tables) - 1
        return f"{first} and {counted(more, 'other file')}" if more else first

    @property
    def columns(self) -> Sequence[str]:
        """Without those that say who answered, which are never results or keys."""
        table = self.tables[0]
        return [name for name in table.columns if name not in table.private]

    def names(self, names: Names | None) -> list[str]:
        """Check and expand a list of columns and ranges."""
        table = self.tables[0]
        known = [*self.columns, *([] if FILE_NAME not in listed(names) else [FILE_NAME])]
        for name in listed(names):
            if not matches(name, known) and matches(name, list(table.private)):
                raise InputError(
                    f"{table.name}: the column {name!r} tells who answered or when, so it is "
                    "kept out of every result."
                )
        return select(names, list(dict.fromkeys(known)), f"{table.name} has no column")

    def batches(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        """The rows that are not empty and that match `where`, with FILE and ROW."""
        names = list(dict.fromkeys(names))
        used, seen = 0, {name: set[str]() for name in self._where}
        for number, table in enumerate(self.tables):
            by_label = FILE_NAME in names and not matches(FILE_NAME, table.columns)
            columns = {n: table.find(n) for n in names if not (by_label and n == FILE_NAME)}
            constants = [pl.lit(number, pl.UInt32).alias(FILE)]
            constants += [pl.lit(table.label).alias(FILE_NAME)] * by_label
            for whole in self._data_rows(table):
                batch = self._matching(table, whole, seen)
                used += batch.height
                cells = [batch.get_column(column).alias(name) for name, column in columns.items()]
                rows = pl.DataFrame([batch.get_column(ROW), *cells]).with_columns(constants)
                yield self._recoding.apply(rows) if self._recoding else rows
                progress(f"Read {counted(self._read, 'row')} of {self.name}")
        if not used:
            raise InputError(self._why_no_rows(seen))

    def collect(self, names: Sequence[str]) -> pl.DataFrame:
        return stack(list(self.batches(names)))

    def fault(self, rows: pl.DataFrame, index: int, column: str, problem: str) -> InputError:
        """An error that names the file, row and column of one of the collected rows."""
        table, row = self.tables[rows[FILE][int(index)]], rows[ROW][int(index)]
        return InputError(f"{table.name}, row {row}, column {column!r}: {problem}")

    def keep(self, rows: pl.DataFrame, kept: pl.Series, reason: str) -> pl.DataFrame:
        """Set the other rows aside. The reason follows their number: "3 with no course"."""
        dropped = rows.height - int(kept.sum())
        self._set_aside[reason] += dropped
        return rows.filter(kept) if dropped else rows

    def wording(self, name: str) -> str:
        """A column's question as the file words it, if it does."""
        table = self.tables[0]
        return next((table.wording.get(n, "") for n in matches(name, table.columns)), "")

    def codes(self, name: str) -> Mapping[str, str]:
        """The code of each label that the file declares for a column."""
        table = self.tables[0]
        return next((table.codes.get(n, {}) for n in matches(name, table.columns)), {})

    def note(self, remark: str) -> None:
        if remark not in self._remarks:
            self._remarks.append(remark)

    def account(self) -> str:
        aside = +self._set_aside
        text = f"{self.name}: read {counted(self._read, 'row')}"
        text += f", used {self._read - aside.total():,}, set aside {aside.total():,}"
        reasons = ", ".join(f"{rows:,} {reason}" for reason, rows in aside.items())
        return f"{text} ({reasons})." if reasons else f"{text}."

    def provenance(self, settings: Mapping[str, object], notes: Sequence[str] = ()) -> Provenance:
        # Columns may be named by a pandas index or an array.
        given = {k: v.tolist() if hasattr(v, "tolist") else v for k, v in settings.items()}
        given["where"] = self._where
        kept = {name: value for name, value in given.items() if value not in (None, (), [], {})}
        return Provenance(kept, tuple(self.inputs), (self.account(), *self._remarks, *notes))

    def _open(self, part: Single) -> list[Table]:
        if not isinstance(part, str | PathLike):
            return [open_frame(part)]
        path = Path(part)
        tables = open_file(path, self.source)
        if path.resolve() in self._opened:
            raise InputError(f"{path} is given twice, which would count its rows twice.")
        self._opened.add(path.resolve())
        self.inputs.append(InputFile.at(path))
        return tables

    def _data_rows(self, table: Table) -> Iterator[pl.DataFrame]:
        """Without empty rows, those that the layout marks as no answers, and rows of totals."""

        def counted_once() -> Iterator[pl.DataFrame]:
            for whole in table.batches():
                self._read += whole.height
                if (batch := _answers(table, whole, self._set_aside)).height:
                    yield batch

        def again() -> Iterator[pl.DataFrame]:
            return (_answers(table, whole, Counter()) for whole in table.batches())

        if self.source.keep_totals:
            yield from counted_once()
            return
        marked = mark_summaries(counted_once(), again, table.name)
        for place, (batch, is_summary) in enumerate(marked):
            kept = self.keep(batch, ~is_summary, "summary row")
            if is_summary.any():
                self.note(summary_note(batch.filter(is_summary)))
            if place == 0 and (row := doubtful_total(kept)):
                self.note(
                    f"Row {row} is called a total, but is not the sum of others, so it counts."
                )
            yield kept

    def _matching(
        self, table: Table, batch: pl.DataFrame, seen: Mapping[str, set[str]]
    ) -> pl.DataFrame:
        for name, wanted in self._where.items():
            cells = batch.get_column(table.find(name))
            distinct = cells.unique()
            texts, folded = clean(distinct).fill_null(""), set(map(fold, wanted))
            seen[name].update(texts)
            chosen = distinct.filter(
                pl.Series([fold(t) in folded for t in texts], dtype=pl.Boolean)
            )
            kept = cells.is_in(chosen.implode(), nulls_equal=True)
            batch = self.keep(batch, kept, f"with another {name}")
        return batch

    def _why_no_rows(self, seen: Mapping[str, set[str]]) -> str:
        for name, wanted in reversed(self._where.items()):
            if seen[name]:
                hint = suggestion(wanted[0], sorted(seen[name]))
                return f"No row of {self.name} is left with {name} = {quoted(wanted)}. {hint}"
        reasons = [reason for reason in +self._set_aside if reason != "empty"]
        if reasons:
            return (
                f"No rows are left to use: every row is a {' or '.join(reasons)}. {self.account()}"
            )
        return f"{self.name} has a header but no rows."


def _answers(table: Table, batch: pl.DataFrame, set_aside: Counter[str]) -> pl.DataFrame:
    """The rows that are neither empty nor marked by the layout. The others are counted."""
    rules = dict(table.set_aside)
    if all(column.has_nulls() for column in batch.get_columns()[1:]):
        rules = {"empty": pl.all_horizontal(pl.exclude(ROW).is_null())} | rules
    for reason, rule in rules.items():
        marked = batch.with_columns(rule.alias(FILE))[FILE].fill_null(False)
        set_aside[reason] += int(marked.sum())
        batch = batch.filter(~marked) if marked.any() else batch
    return batch


def stack(batches: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Join batches. A column whose type differs between files becomes text."""
    mixed = [name for name in batches[0].columns if len({b.schema[name] for b in batches}) > 1]
    return pl.concat(b.with_columns(clean(b.get_column(name)) for name in mixed) for b in batches)
