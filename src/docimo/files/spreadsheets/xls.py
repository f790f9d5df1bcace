"""The outlines of an .xls workbook, the format of Excel until 2003."""

import io
from collections.abc import Mapping
from pathlib import Path

import polars as pl
import xlrd

from docimo.files.spreadsheets.formats import telling_formats
from docimo.files.spreadsheets.outline import FORMATS, Merge, Outline


def outlines(path: Path) -> list[Outline]:
    try:
        with xlrd.open_workbook(
            path,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        ) as book:
            custom = {number: format.format_str for number, format in book.format_map.items()}
            formats = telling_formats((style.format_key for style in book.xf_list), custom)
            return [_outline(sheet, formats) for sheet in book]
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError) as error:
        raise ValueError(error) from error


def _outline(cells: xlrd.sheet.Sheet, formats: Mapping[int, str]) -> Outline:
    sheet, numbers = Outline(cells.name), []
    for row in range(cells.nrows):
        for column, kind in enumerate(cells.row_types(row)):
            if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                continue
            sheet.height, sheet.width = row + 1, max(sheet.width, column + 1)
            sheet.values += 1
            if kind == xlrd.XL_CELL_TEXT:
                sheet.characters += len(cells.cell_value(row, column))
            elif formats and (format := formats.get(cells.cell_xf_index(row, column))):
                numbers.append((row, column, format))
    sheet.merges = [
        Merge(top, left, below - 1, after - 1) for top, below, left, after in cells.merged_cells
    ]
    sheet.formats = pl.LazyFrame(numbers, FORMATS, orient="row")
    return sheet
