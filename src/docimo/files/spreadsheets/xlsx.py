"""The outlines of an .xlsx or .xlsm workbook.

Sheets are searched in blocks by polars, because an XML parser would call Python for every cell.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import polars as pl

from docimo.files.spreadsheets.archive import Archive, beside
from docimo.files.spreadsheets.formats import telling_formats
from docimo.files.spreadsheets.outline import FORMATS, Merge, Outline, column_number

_BLOCK, _MAX_BLOCK = 1 << 22, 1 << 26
_MAX_STRINGS = 50_000_000
_LONG_TEXT = 100
"""Shorter texts fit into the memory that is allowed for any value."""
_PREFIX = r"(?:[A-Za-z0-9_.-]+:)?"
_ROW_OR_CELL = rf"<{_PREFIX}(?:row(?:\s[^>]*)?>|c(?:\s[^>]*)?/>|c(?:\s[^>]*)?>\s*<?)"
"""A row's tag or a cell's. The tag of a cell that holds something is followed by "<"."""
_USUAL_CELL, _LONGEST_REFERENCE = b'<c r="', len("XFD1048576")
_SHARED_CELL = rf"""\st\s*=\s*["']s["'][^>]*>\s*<{_PREFIX}v>[0-9]+"""
_SHARED_STRING = rf"(?s)<{_PREFIX}si(?:\s*/>|[\s>].*?</{_PREFIX}si>)"
_MERGE = rf"<{_PREFIX}mergeCell\s[^>]*>"
_RANGE = re.compile(r"([A-Za-z]{1,3})\$?([0-9]+):\$?([A-Za-z]{1,3})\$?([0-9]+)")


def outlines(path: Path) -> list[Outline]:
    with Archive(path) as archive:
        book = archive.main_part("xl/workbook.xml")
        parts = archive.links(book)
        formats = _formats(archive, beside(book, "styles.xml"))
        lengths = _string_lengths(archive, beside(book, "sharedStrings.xml"))
        return [
            _outline(
                sheet["name"],
                _blocks(archive, parts.get(sheet.get("id", ""), ""), "row"),
                formats,
                lengths,
            )
            for _, tag, sheet in archive.elements(book)
            if tag == "sheet"
        ]


def _formats(archive: Archive, part: str) -> dict[int, str]:
    custom, styles = {}, []
    for parent, tag, attributes in archive.elements(part):
        if (parent, tag) == ("numFmts", "numFmt"):
            custom[int(attributes["numFmtId"])] = attributes.get("formatCode", "")
        elif (parent, tag) == ("cellXfs", "xf"):
            styles.append(int(attributes.get("numFmtId", 0)))
    return telling_formats(styles, custom)


def _string_lengths(archive: Archive, part: str) -> pl.Series:
    # The reader sets memory aside for as many strings as the part declares.
    declared = re.search(
        _attribute("uniqueCount", "([0-9]+)"), next(_blocks(archive, part, "si"), "")
    )
    if declared and int(declared[1]) > _MAX_STRINGS:
        raise ValueError("too many strings are declared")
    lengths = [
        _found(block, _SHARED_STRING).str.len_bytes() for block in _blocks(archive, part, "si")
    ]
    return pl.concat([pl.Series(dtype=pl.UInt32), *lengths]).cast(pl.Int64)


def _blocks(archive: Archive, part: str, tag: str) -> Iterator[str]:
    """The part's text, if it exists, cut only after the end of such an element."""
    if not archive.has(part):
        return
    end, rest = re.compile(rf"(?s).*</{_PREFIX}{tag}>".encode()), b""
    with archive.part(part) as file:
        while block := file.read(_BLOCK):
            whole = end.match(block)
            if whole:
                yield (rest + whole[0]).decode(errors="replace")
                rest = block[whole.end() :]
            else:
                rest += block
            if len(rest) > _MAX_BLOCK:
                raise ValueError(f"a {tag} element is too large")
    yield rest.decode(errors="replace")


def _found(block: str, pattern: str) -> pl.Series:
    return pl.Series("tag", [block]).str.extract_all(pattern).explode(empty_as_null=False)


def _outline(
    name: str, blocks: Iterator[str], formats: Mapping[int, str], lengths: pl.Series
) -> Outline:
    sheet, last_row, numbers = Outline(name), 0, [pl.DataFrame(schema=FORMATS)]
    has_long_texts = (lengths > _LONG_TEXT).any()
    for block in blocks:
        if "mergeCell" in block:
            sheet.merges += _merges(block)
        extent = None if 0 in formats else _usual_extent(block)
        if extent is None:
            tags = _placed(_found(block, _ROW_OR_CELL), last_row)
            last_row = tags["row"][-1] if tags.height else last_row
            cells = tags.filter(pl.col("tag").str.ends_with("<"))
            height, width = cells.select(pl.col("row", "column").max().fill_null(0)).row(0)
            extent = height, width, cells.height
            numbers.append(_formatted_numbers(cells, formats))
        elif formats:
            styled = _found(block, rf'<c r="[^>]* s="(?:{"|".join(map(str, formats))})"[^>]*>')
            numbers.append(_formatted_numbers(_placed(styled, last_row), formats))
        height, width, values = extent
        sheet.height, sheet.width = max(sheet.height, height), max(sheet.width, width)
        sheet.values += values
        # This is for long texts that stand in the cells themselves.
        sheet.characters += max(len(block) - _LONG_TEXT * values, 0)
        if has_long_texts:
            sheet.characters += _shared_characters(block, lengths)
    sheet.formats = pl.concat(numbers).lazy()
    return sheet


def _usual_extent(block: str) -> tuple[int, int, int] | None:
    """The height, width and number of values, if every cell is written as Excel writes it.

    That is `<c r="B7" ...>`, and nearly every program does so. This is the fast way.
    """
    padding = bytes(len(_USUAL_CELL) + _LONGEST_REFERENCE + 1)
    data = np.frombuffer(block.encode() + padding, np.uint8)
    letters = np.flatnonzero(data == ord("c"))
    names = letters[data[letters + 1] < ord("A")]  # Each "c" that ends a word.
    before = data[names - 1]
    starts, ends = names[before == ord("<")] - 1, names[before == ord("/")]
    usual = all((data[starts + k] == byte).all() for k, byte in enumerate(_USUAL_CELL))
    if not usual or not len(starts) or (before == ord(":")).any():
        return None
    # Only a cell that holds something has an end tag.
    places = starts[np.searchsorted(starts, ends[data[ends - 2] == ord("<")]) - 1] + len(
        _USUAL_CELL
    )
    rows, columns = np.zeros((2, len(places)), np.int64)
    within = np.ones(len(places), bool)
    for step in range(_LONGEST_REFERENCE + 1):
        byte = data[places + step]
        within &= byte != ord('"')
        if not within.any():
            return int(rows.max(initial=0)), int(columns.max(initial=0)), len(places)
        # The last five bits are a letter's place in the alphabet, and the last four a digit.
        columns = np.where(within & (byte >= ord("A")), 26 * columns + (byte & 31), columns)
        rows = np.where(within & (byte < ord("A")), 10 * rows + (byte & 15), rows)
    return None


def _attribute(name: str, value: str) -> str:
    return rf"""\s{name}\s*=\s*["']{value}["']"""


def _placed(tags: pl.Series, last_row: int) -> pl.DataFrame:
    """Each tag's row and column, from 1. One that does not name its place follows the last."""
    reference = tags.str.extract(_attribute("r", "([A-Za-z0-9]+)")).str.to_uppercase()
    letters = reference.str.strip_chars_end("0123456789")
    numbers = {text: column_number(text[:9]) for text in letters.drop_nulls().unique()}
    placed = tags.to_frame().with_columns(
        row=reference.str.strip_chars_start("ABCDEFGHIJKLMNOPQRSTUVWXYZ").cast(
            pl.Int64, strict=False
        ),
        column=letters.replace_strict(numbers, default=None, return_dtype=pl.Int64),
    )
    if not placed["row"].has_nulls():
        return placed
    is_row = pl.col("tag").str.contains(rf"^<{_PREFIX}row")
    rows_so_far, tags_so_far = is_row.cum_sum().cast(pl.Int64), pl.int_range(pl.len())
    column = pl.when(is_row).then(0).otherwise(pl.col("column"))
    return placed.with_columns(
        row=(pl.col("row") - rows_so_far).forward_fill().fill_null(last_row) + rows_so_far,
        column=(column - tags_so_far).forward_fill().fill_null(1) + tags_so_far,
    )


def _shared_characters(block: str, lengths: pl.Series) -> int:
    index = _found(block, _SHARED_CELL).str.split(">").list.last().cast(pl.Int64, strict=False)
    return int(lengths.gather(index.filter(index < len(lengths))).sum())


def _formatted_numbers(cells: pl.DataFrame, formats: Mapping[int, str]) -> pl.DataFrame:
    tag = pl.col("tag")
    style = tag.str.extract(_attribute("s", "([0-9]+)")).cast(pl.Int64, strict=False).fill_null(0)
    return (
        cells.filter(~tag.str.contains(_attribute("t", "[^n][A-Za-z]*")))
        .select(
            pl.col("row", "column") - 1,
            format=style.replace_strict(formats, default=None, return_dtype=pl.String),
        )
        .drop_nulls()
        .filter(pl.col("row") >= 0)
    )


def _merges(block: str) -> Iterator[Merge]:
    for tag in _found(block, _MERGE):
        if corners := _RANGE.search(tag):
            left, top, right, bottom = corners.groups()
            yield Merge(
                int(top) - 1, column_number(left) - 1, int(bottom) - 1, column_number(right) - 1
            )
