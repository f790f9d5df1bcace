"""From a grid of text cells, such as a CSV file or a worksheet, to a table."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import polars as pl
import polars.selectors as cs

from docimo.domain.errors import InputError
from docimo.domain.keys import clean
from docimo.files.header import HEAD_ROWS, Rows, filled
from docimo.files.layouts import recognise_layout, tool_layout
from docimo.files.layouts.layout import Attempts, Layout, text_at
from docimo.files.table import ROW, Table, column_names

# What this reader and pandas call a column without a header.
_UNNAMED = r"column \d+|Unnamed: \d+"


@dataclass(frozen=True)
class Sheet:
    name: str
    label: str
    head: Rows
    body: Callable[[int, Sequence[str], int], Iterator[pl.DataFrame]]
    """Given the first row's index, the columns' names, and how many cells a row must have."""
    separator: str | None = None
    notes: Sequence[str] = ()


def table_of(sheet: Sheet) -> Table:
    if not any(map(filled, sheet.head)):
        raise InputError(f"{sheet.name} is empty. Export the table again.")
    place, layout = recognise_layout(sheet.head)
    columns = column_names(layout.header)
    # Cells under a trailing separator in the header are optional.
    named = max(number for number, name in enumerate(layout.header, start=1) if name.strip())
    batches = partial(sheet.body, place + layout.header_rows, columns, named)
    table = Table(sheet.name, sheet.label, columns, batches, sheet.separator, sheet.notes)
    return _laid_out(table, layout)


def with_layout(table: Table, first_rows: pl.DataFrame) -> Table:
    """Apply a survey tool's layout to a table whose columns already have names and types."""
    if not table.columns:
        return table
    header = ["" if re.fullmatch(_UNNAMED, name) else name for name in table.columns]
    cells = [_as_text(column) for column in first_rows.head(HEAD_ROWS).get_columns()]
    layout = tool_layout([header, *zip(*cells, strict=True)])
    if layout is None:
        return table
    columns = column_names(layout.header)

    def batches() -> Iterator[pl.DataFrame]:
        # A frame that was read from an export has the further header rows among its own.
        for batch in table.batches():
            renamed = batch.rename(dict(zip(table.columns, columns, strict=True)))
            yield renamed.filter(pl.col(ROW) >= layout.header_rows)

    return _laid_out(replace(table, columns=columns, batches=batches), layout)


def _as_text(cells: pl.Series) -> list[str]:
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
    return ["" if cell is None else str(cell) for cell in cells.to_list()]


def _laid_out(table: Table, layout: Layout) -> Table:
    if not layout.tool:
        return table
    columns, wording = table.columns, clean(pl.Series(layout.wording, dtype=pl.String))
    notes = [*table.notes, f"Recognised as an export from {layout.tool}."]
    set_aside = dict(layout.set_aside)
    if layout.attempts:
        set_aside["repeated attempt"] = _repeated_attempts(table, layout.attempts)
        if layout.attempts.student is None:
            notes.append("The export does not say whose an attempt is, so first attempts count.")

    def batches() -> Iterator[pl.DataFrame]:
        text = cs.by_dtype(pl.String) | cs.categorical() | cs.enum()
        for batch in table.batches():
            yield batch.with_columns(layout.tidy(text.cast(pl.String))) if layout.tidy else batch

    def chosen(places: Collection[int]) -> frozenset[str]:
        return frozenset(columns[place] for place in places if place < len(columns))

    return replace(
        table,
        batches=batches,
        notes=notes,
        wording={
            name: text
            for name, text in zip(columns, wording, strict=False)
            if text not in (None, name)
        },
        private=chosen(layout.private),
        bookkeeping=chosen(layout.bookkeeping),
        set_aside=set_aside,
        not_applicable=layout.not_applicable,
    )


def _repeated_attempts(table: Table, attempts: Attempts) -> pl.Expr:
    """All but each student's last attempt. Of unknown students, all but the first attempts."""
    student = pl.lit(None, pl.String) if attempts.student is None else text_at(attempts.student)
    number = text_at(attempts.number).cast(pl.Float64, strict=False)
    parts = [
        batch.select(ROW, student=student.replace("", None), number=number)
        for batch in table.batches()
    ]
    rows = pl.concat(parts).sort("number", ROW)
    student, number = pl.col("student"), pl.col("number")
    repeated = pl.when(student.is_null()).then(number > 1).otherwise(~student.is_last_distinct())
    return pl.col(ROW).is_in(rows.filter(repeated).get_column(ROW).implode())
