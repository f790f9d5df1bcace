"""The outlines of an .xlsb workbook. Its records are specified in [MS-XLSB], section 2.4."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import polars as pl

from docimo.domain.errors import InputError
from docimo.files.spreadsheets.archive import Archive, beside
from docimo.files.spreadsheets.formats import telling_formats
from docimo.files.spreadsheets.outline import FORMATS, Merge, Outline

_ROW, _SHARED_CELL, _SHARED_STRING, _FORMAT, _STYLE = 0, 7, 19, 44, 47
_SHEET, _MERGE, _CELL_STYLES_BEGIN = 156, 176, 617
_VALUES, _NUMBERS = range(2, 12), (2, 5, 9)
_SHORT_VALUES = range(13, 19)
"""Cells without a column, which some libraries write and the reader would leave out."""
_STYLE_BITS = 0xFFFFFF
_BLOCK, _MAX_RECORD = 1 << 22, 1 << 20

Records = Iterator[tuple[int, bytes]]


def outlines(path: Path) -> list[Outline]:
    with Archive(path) as archive:
        book = archive.main_part("xl/workbook.bin")
        parts = archive.links(book)
        formats = _formats(_records(archive, beside(book, "styles.bin")))
        strings = _records(archive, beside(book, "sharedStrings.bin"))
        lengths = [len(data) // 2 for kind, data in strings if kind == _SHARED_STRING]
        sheets = []
        for kind, data in _records(archive, book):
            if kind == _SHEET and (link := _text(data, 8)) in parts:
                name = _text(data, 12 + 2 * len(link))
                sheets.append(_outline(name, _records(archive, parts[link]), formats, lengths))
        return sheets


def _records(archive: Archive, part: str) -> Records:
    """Each record's kind and contents, if the part exists."""
    if not archive.has(part):
        return
    with archive.part(part) as file:
        data, place = b"", 0
        while (block := file.read(_BLOCK)) or place < len(data):
            data, place = data[place:] + block, 0
            # A record that may run on into the next block waits for it.
            end = len(data) - _MAX_RECORD if block else len(data)
            while place < end:
                kind, place = _number(data, place)
                size, place = _number(data, place)
                if place + size > len(data):
                    raise ValueError("a record is cut short")
                yield kind, data[place : place + size]
                place += size


def _number(data: bytes, place: int) -> tuple[int, int]:
    """A number of up to four bytes, with seven bits in each, and the place after it."""
    number = 0
    for shift in (0, 7, 14, 21):
        byte = data[place]
        number, place = number | (byte & 0x7F) << shift, place + 1
        if byte < 0x80:
            break
    return number, place


def _text(data: bytes, place: int) -> str:
    (length,) = struct.unpack_from("<I", data, place)
    return data[place + 4 : place + 4 + 2 * length].decode("utf-16-le", "replace")


def _formats(records: Records) -> dict[int, str]:
    custom: dict[int, str] = {}
    styles: list[int] = []
    for kind, data in records:
        if kind == _FORMAT:
            custom[struct.unpack_from("<H", data)[0]] = _text(data, 2)
        elif kind == _CELL_STYLES_BEGIN:
            styles.clear()  # Those so far were the named styles.
        elif kind == _STYLE:
            styles.append(struct.unpack_from("<H", data, 2)[0])
    return telling_formats(styles, custom)


def _outline(
    name: str, records: Records, formats: Mapping[int, str], lengths: Sequence[int]
) -> Outline:
    sheet, row, numbers = Outline(name), 0, []
    for kind, data in records:
        if kind in _VALUES:
            column, style = struct.unpack_from("<II", data)
            sheet.height, sheet.width = max(sheet.height, row + 1), max(sheet.width, column + 1)
            sheet.values += 1
            if kind == _SHARED_CELL:
                sheet.characters += lengths[struct.unpack_from("<I", data, 8)[0]]
            elif kind not in _NUMBERS:
                sheet.characters += len(data) // 2
            elif format := formats.get(style & _STYLE_BITS):
                numbers.append((row, column, format))
        elif kind == _ROW:
            (row,) = struct.unpack_from("<I", data)
        elif kind in _SHORT_VALUES:
            raise InputError(
                f"The sheet {name!r} stores cells in a form that cannot be read. "
                "Save the workbook as .xlsx."
            )
        elif kind == _MERGE:
            top, bottom, left, right = struct.unpack_from("<4I", data)
            sheet.merges.append(Merge(top, left, bottom, right))
    sheet.formats = pl.LazyFrame(numbers, FORMATS, orient="row")
    return sheet
