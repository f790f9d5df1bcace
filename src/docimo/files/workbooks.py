"""Workbooks. Cells are read as text, so that they go the same way as a CSV file's."""

import struct
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from xml.parsers.expat import ExpatError

import fastexcel
import polars as pl

from docimo.domain.errors import InputError
from docimo.domain.text import Names, quoted
from docimo.files.sheets import Sheet, table_of
from docimo.files.spreadsheets import ods, xls, xlsb, xlsx
from docimo.files.spreadsheets.formats import as_displayed
from docimo.files.spreadsheets.merges import head_of, unmerged
from docimo.files.spreadsheets.outline import Outline, check_limits
from docimo.files.table import BATCH_ROWS, ROW, Table, find, select

_OUTLINES = {".ods": ods.outlines, ".xls": xls.outlines, ".xlsb": xlsb.outlines}
_LOADED_WHOLE = (".ods", ".xls")
"""In these formats, opening the workbook loads every sheet."""
_DAMAGE = (
    *(fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, ExpatError, struct.error),
    *(EOFError, LookupError, ValueError, OverflowError, RuntimeError),
)


def open_workbook(path: Path, sheets: Names | None) -> list[Table]:
    """The named sheets, or else the only one that holds a table."""
    try:
        loaded, several = _load(path, sheets)
    except BaseException as error:
        if not _is_damage(error):
            raise
        raise InputError(
            f"{path} is not a whole workbook, or it is locked with a password. Save it again."
        ) from error
    return [
        _table(
            name=f"{path} (sheet {outline.name})" if several else str(path),
            label=outline.name if loaded[1:] else path.stem,
            grid=grid,
            outline=outline,
        )
        for outline, grid in loaded
    ]


def _is_damage(error: BaseException) -> bool:
    # Some damage makes the native reader panic, and that exception cannot be imported.
    panic = type(error).__name__ == "PanicException"
    return panic or (isinstance(error, _DAMAGE) and not isinstance(error, InputError))


def _load(path: Path, sheets: Names | None) -> tuple[list[tuple[Outline, pl.DataFrame]], bool]:
    """The sheets to read, and whether the workbook has several."""
    ending = path.suffix.lower()
    outlines = {sheet.name: sheet for sheet in _OUTLINES.get(ending, xlsx.outlines)(path)}
    if ending in _LOADED_WHOLE:
        check_limits(path, list(outlines.values()))
    book = fastexcel.read_excel(path)
    lacks = f"{path} has no sheet"
    names = [find(n, book.sheet_names, lacks) for n in select(sheets, book.sheet_names, lacks)]
    # A sheet that holds only a chart may have no outline.
    wanted = [outlines.get(name, Outline(name)) for name in names or book.sheet_names]
    if ending not in _LOADED_WHOLE:
        check_limits(path, wanted)
    grids = {}
    for outline in wanted:
        sheet = book.load_sheet(outline.name, header_row=None, skip_rows=0, dtypes="string")
        if names or sheet.visible == "visible":
            grid = sheet.to_polars().cast(pl.String)
            grid.columns = [str(column.absolute_index) for column in sheet.selected_columns]
            grids[outline.name] = grid
        del sheet
    chosen = names or [_only_table(path, grids)]
    loaded = [(outline, grids[outline.name]) for outline in wanted if outline.name in chosen]
    return loaded, len(book.sheet_names) > 1


def _only_table(path: Path, grids: dict[str, pl.DataFrame]) -> str:
    sizes = {name: sum(column.count() for column in grid) for name, grid in grids.items()}
    if not any(sizes.values()):
        raise InputError(f"{path} is empty. Export the table again.")
    largest = max(sizes, key=sizes.__getitem__)
    tables = [
        name
        for name, grid in grids.items()
        if (min(grid.shape) > 1 and 10 * sizes[name] > sizes[largest]) or name == largest
    ]
    if tables[1:]:
        raise InputError(
            f"{path} has tables on the sheets {quoted(tables)}. Name the one or ones to read "
            f'(--sheet "{tables[0]}").'
        )
    return largest


def _table(name: str, label: str, grid: pl.DataFrame, outline: Outline) -> Table:
    grid, repeated = unmerged(as_displayed(grid, outline.formats.collect()), outline.merges)

    def body(first: int, columns: Sequence[str], named: int) -> Iterator[pl.DataFrame]:
        rows = grid.rename(dict(zip(grid.columns, columns, strict=True))).with_row_index(ROW, 1)
        return rows.slice(first).iter_slices(BATCH_ROWS)

    table = table_of(Sheet(name, label, head_of(grid), body))
    merged = {table.columns[grid.get_column_index(n)]: row for n, row in repeated.items()}
    if not merged:
        return table
    note = (
        f"A merged cell was read as the value of each row that it spans, in {quoted(list(merged))}."
    )
    return replace(table, merged=merged, notes=[*table.notes, note])
