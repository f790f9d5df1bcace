"""What is known of a sheet before its values are loaded. Rows and columns count from 0."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import polars as pl

from docimo.domain.errors import InputError
from docimo.files.memory import require_memory
from docimo.files.table import MAX_COLUMNS

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_SHEET_CELLS = 200_000_000
MAX_SPARSE_CELLS = 5_000_000
"""For a sheet in which fewer than one cell in a hundred holds a value."""
FORMATS = pl.Schema({"row": pl.Int64, "column": pl.Int64, "format": pl.String})
# The reader keeps every cell up to the farthest one, and several copies of each text.
_BYTES_A_CELL, _BYTES_A_VALUE, _BYTES_A_CHARACTER = 64, 64, 4


class Merge(NamedTuple):
    """Both ends are included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Outline:
    name: str
    height: int = 0
    """This and `width` reach to the last cell that holds a value, whatever the file declares."""
    width: int = 0
    values: int = 0
    characters: int = 0
    """A text that is stored once counts for every cell that shows it."""
    merges: list[Merge] = field(default_factory=list)
    formats: pl.LazyFrame = field(default_factory=lambda: pl.LazyFrame(schema=FORMATS))
    """The numbers whose format changes how they are read."""


def check_limits(path: Path, outlines: Sequence[Outline]) -> None:
    """Refuse sheets that could not be loaded together."""
    for sheet in outlines:
        cells = sheet.height * sheet.width
        if sheet.width > MAX_COLUMNS:
            problem = f"past the limit of {MAX_COLUMNS:,} columns"
        elif cells > MAX_SHEET_CELLS:
            problem = f"past the limit of {MAX_SHEET_CELLS:,} cells"
        elif cells > max(MAX_SPARSE_CELLS, 100 * sheet.values):
            problem = f"but only {sheet.values:,} of its cells hold a value"
        else:
            continue
        raise InputError(
            f"The sheet {sheet.name!r} of {path} reaches to the cell "
            f"{_letters(sheet.width)}{sheet.height}, {problem}. Delete the stray rows and "
            "columns, or copy the table to a new workbook."
        )
    characters = sum(sheet.characters for sheet in outlines)
    check_unpacked(path, characters)
    size = sum(s.height * s.width * _BYTES_A_CELL + s.values * _BYTES_A_VALUE for s in outlines)
    require_memory(size + characters * _BYTES_A_CHARACTER, path)


def check_unpacked(path: Path, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB. "
            "Save its sheet as CSV."
        )


def column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    return functools.reduce(
        lambda number, letter: 26 * number + ord(letter) - 64, letters.upper(), 0
    )


def _letters(column: int) -> str:
    letters = ""
    while column:
        column, place = divmod(column - 1, 26)
        letters = chr(ord("A") + place) + letters
    return letters
