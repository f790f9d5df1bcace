"""One formatted workbook with every table of a report."""

import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import polars as pl
import xlsxwriter

from docimo.domain.progress import progress
from docimo.files.scratch import scratch_folder

MAX_CELLS = 2_000_000
"""Per table. A larger one is slow to write and to open, and stays in its CSV file."""
_MAX_ROWS, _MAX_TEXT = 1_048_575, 32_767


def write_workbook(path: Path, title: str, tables: Mapping[str, tuple[pl.DataFrame, str]]) -> None:
    """`tables` holds each sheet's rows and description. Text is always written as text."""
    try:
        with (
            scratch_folder() as scratch,
            xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch}) as book,
        ):
            # A fixed date, so that the same input gives the same file.
            book.set_properties({"title": title, "created": datetime(2000, 1, 1)})
            contents = book.add_worksheet("Contents")
            contents.set_column(0, 0, 24)
            contents.set_column(1, 1, 90)
            contents.write_string(0, 0, title, book.add_format({"bold": True, "font_size": 14}))
            for line, (name, (rows, about)) in enumerate(tables.items(), start=2):
                if rows.height > _MAX_ROWS or rows.height * rows.width > MAX_CELLS:
                    contents.write_string(line, 0, name)
                    about += f". Too large for this workbook: see data/{name}.csv."
                else:
                    progress(f"Writing the workbook's sheet {name}")
                    contents.write_url(line, 0, f"internal:'{name}'!A1", string=name)
                    _write_sheet(book, book.add_worksheet(name), _flat(rows))
                contents.write_string(line, 1, about)
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from error


def _flat(rows: pl.DataFrame) -> pl.DataFrame:
    """A list of numbers takes a column for each place, and a list of texts is joined."""
    columns = []
    for column in rows.get_columns():
        if not isinstance(column.dtype, pl.List):
            columns.append(column)
        elif column.dtype.inner.is_numeric():
            longest = column.list.len().max()
            columns += [
                column.list.get(place, null_on_oob=True).alias(f"{column.name} {place + 1}")
                for place in range(longest if isinstance(longest, int) else 0)
            ]
        else:
            columns.append(column.cast(pl.List(pl.String)).list.join("; "))
    return pl.DataFrame(columns)


def _write_sheet(book: Any, sheet: Any, rows: pl.DataFrame) -> None:
    heading = book.add_format({"bold": True, "font_color": "white", "bg_color": "#1f5f99"})
    writers, cells = [], []
    for place, column in enumerate(rows.get_columns()):
        style, width = None, len(column.name)
        if column.dtype == pl.Boolean:
            writers.append(sheet.write_boolean)
        elif column.dtype.is_numeric():
            writers.append(sheet.write_number)
            if column.dtype.is_float():
                column = column.set(~column.is_finite().fill_null(False), None)
                style = "0.0" if (column.abs() > 11).any() else "0.000"
        else:
            writers.append(sheet.write_string)
            column, style = column.cast(pl.String).str.head(_MAX_TEXT), "@"
            # The library takes text between these tags for its own markup.
            column = column.str.replace(r"(?s)^(<r>.*</r>)$", "${1} ")
            width = max(width, *column.str.len_chars().fill_null(0).top_k(1), 0)
        cells.append(column)
        sheet.set_column(
            place, place, min(width, 60) + 3, book.add_format({"num_format": style or 0})
        )
        sheet.write_string(0, place, re.sub(r"</r>$", "</r> ", column.name), heading)
    for line, values in enumerate(pl.DataFrame(cells).iter_rows(), start=1):
        for place, value in enumerate(values):
            if value is not None:
                writers[place](line, place, value)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, rows.height, rows.width - 1)
