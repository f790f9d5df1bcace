"""CSV and its relatives, read block by block so that memory does not grow with the file."""

import _csv
import csv
import io
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

import chardet
import numpy as np
import polars as pl

from docimo.domain.errors import InputError
from docimo.domain.text import counted
from docimo.files.header import HEAD_ROWS, filled
from docimo.files.sheets import Sheet, table_of
from docimo.files.table import MAX_COLUMNS, ROW, Table, check_width

MAX_LINE = 10_000_000
_LINES_A_CELL = 10_000
_SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma"}
_CUT_SHORT = "Restore the missing cells; the file may have been cut short."
_BLOCK = 1 << 22
_MAX_PADDING = 5 * _BLOCK
"""The cells that a block's empty or short lines may leave out."""
# Offered every encoding, a detector garbles short Western files.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "mac-roman"),
    *("cp1251", "cp1253", "gb18030", "cp932", "cp949"),
)


def open_delimited(path: Path, named_encoding: str | None) -> Table:
    encoding = named_encoding or _encoding_of(path)
    with _text(path, encoding) as file:
        lines = _first_lines(file)
    if any("\0\0" in line for line in lines):
        raise InputError(f"{path} is not a text file. Export the table again as CSV.")
    separator = max(_SEPARATORS, key=lambda candidate: _regularity(_head(lines, candidate)))
    head = _head(lines, separator)
    check_width(max((len(row) for _, row in head), default=0))

    def body(first: int, columns: Sequence[str], named: int) -> Iterator[pl.DataFrame]:
        return _batches(path, encoding, separator, head[first - 1][0], columns, named)

    guessed = not (named_encoding or encoding.lower().startswith(("utf", "ascii")))
    notes = [f"The text is not UTF-8, and was read as {encoding}."] * guessed
    return table_of(Sheet(str(path), path.stem, [row for _, row in head], body, separator, notes))


def quoting_advice(separator: str) -> str:
    example = ', as in "0,7" or "Logic, part 2"' * (separator == ",")
    return (
        f"A bare {_SEPARATORS[separator]} starts a new cell, so put quotes around any cell that "
        f"holds one{example}."
    )


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        blocks = iter(partial(file.read, 1 << 17), b"")
        telling = next((b for b in blocks if not b.isascii() or b"\0" in b[:2]), b"")
    return chardet.detect(telling, include_encodings=_ENCODINGS)["encoding"] or "utf-8"


@contextmanager
def _text(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding) as file:
            yield file
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{path} cannot be read as {encoding} text. Save it as CSV in UTF-8, or name its "
            "encoding (--encoding cp1252)."
        ) from error


def _first_lines(file: TextIO) -> list[str]:
    lines: list[str] = []
    characters = 0
    while len(lines) < 20 * HEAD_ROWS and characters < 2 * MAX_LINE and (line := _line(file)):
        lines.append(line)
        characters += len(line)
    return lines


def _records(lines: Iterable[str], separator: str) -> "_csv.Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _head(lines: Sequence[str], separator: str) -> list[tuple[int, list[str]]]:
    """The first rows, each with the line that it ends on."""
    records = _records(lines, separator)
    head, too_wide = [], 0
    try:
        for row in itertools.islice(records, HEAD_ROWS):
            head.append((records.line_num, row))
            too_wide += len(row) > MAX_COLUMNS
            if too_wide > 2:  # That is enough to settle the separator, and refuse the file.
                break
    except csv.Error:
        pass  # An overlong cell: the wrong separator, or a fault that the full read will name.
    return head


def _regularity(head: Sequence[tuple[int, Sequence[str]]]) -> int:
    """How many rows a separator cuts into the same number of cells, if that is most of them."""
    widths = Counter(len(row) for _, row in head if filled(row))
    regular = max((rows for width, rows in widths.items() if width > 1), default=0)
    return regular if regular >= widths[1] or regular > 2 else 0


def _batches(
    path: Path,
    encoding: str,
    separator: str,
    line: int,
    columns: Sequence[str],
    named: int,
) -> Iterator[pl.DataFrame]:
    schema = dict.fromkeys(columns, pl.String)
    with _text(path, encoding) as file:
        for _ in range(line):
            file.readline()
        while block := _next_block(file):
            text = block.encode()
            batch = _regular_rows(text, separator, schema, line)
            if batch is None:
                batch = _irregular_rows(block, separator, schema, named, line, path)
            line += int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))
            yield batch


def _line(file: TextIO) -> str:
    line = file.readline(MAX_LINE)
    if len(line) == MAX_LINE:
        raise InputError(f"{file.name} has a line past the limit of {MAX_LINE:,} characters.")
    return line


def _next_block(file: TextIO) -> str:
    """Whole lines, and never half of a quoted cell."""
    parts = [file.read(_BLOCK), _line(file)]
    quotes = sum(part.count('"') for part in parts if '"' in part)
    added = 0
    while quotes % 2 and parts[-1] and len(parts) < _LINES_A_CELL and added < MAX_LINE:
        parts.append(_line(file))
        added += len(parts[-1])
        quotes += parts[-1].count('"')
    block = "".join(parts)
    return block if block.endswith("\n") or not block else block + "\n"


def _regular_rows(
    text: bytes, separator: str, schema: dict[str, type[pl.String]], line: int
) -> pl.DataFrame | None:
    """The fast way, for a block whose every row has exactly the header's cells."""
    data = np.frombuffer(text, np.uint8)
    separators, ends = data == ord(separator), data == ord("\n")
    if b'"' in text:
        if f'{separator} "'.encode() in text:
            return None
        outside = ~np.logical_xor.accumulate(data == ord('"'))
        separators &= outside
        starts = np.r_[0, np.flatnonzero(outside[ends]) + 1][:-1]
    else:
        starts = np.arange(np.count_nonzero(ends))
    # Polars refuses long rows but pads short ones, which this count reveals beforehand.
    if np.count_nonzero(separators) != len(starts) * (len(schema) - 1):
        return None
    try:
        rows = pl.read_csv(text, has_header=False, separator=separator, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    if len(starts) != len(rows):
        return None
    return rows.insert_column(0, pl.Series(ROW, starts + line + 1, dtype=pl.UInt32))


def _irregular_rows(
    block: str,
    separator: str,
    schema: dict[str, type[pl.String]],
    named: int,
    line: int,
    path: Path,
) -> pl.DataFrame:
    """The careful way, which allows blank lines and stray quotes, and names a faulty row."""
    # A quote that is never closed swallows the extra empty line.
    records, width = _records(io.StringIO(block + "\n"), separator), len(schema)
    rows: list[list[int | str | None]] = []
    start, cells, padded = line + 1, [], 0
    try:
        for cells in records:
            if filled(cells) and (len(cells) < named or filled(cells[width:])):
                remedy = _CUT_SHORT if len(cells) < named else quoting_advice(separator)
                raise InputError(
                    f"{path}, row {start}: it has {counted(len(cells), 'cell')} and the header "
                    f"has {named}. {remedy}"
                )
            padding = [None] * (width - len(cells))
            padded += len(padding)
            if padded > _MAX_PADDING:
                raise InputError(
                    f"{path}, row {start}: too many lines are empty or short for a table of "
                    f"{width:,} columns. Delete the empty lines and the unused columns."
                )
            rows.append([start, *(cell.strip() or None for cell in cells[:width]), *padding])
            start = line + records.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {start}: a quote is opened and never closed.") from error
    if cells:
        raise InputError(f"{path}, row {rows[-1][0]}: a quote is opened and never closed.")
    return pl.DataFrame(rows[:-1], schema={ROW: pl.UInt32} | schema, orient="row")
