"""Tables whose columns already have types: Parquet files and data frames."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from docimo.domain.errors import InputError
from docimo.files.header import HEAD_ROWS
from docimo.files.memory import require_memory
from docimo.files.sheets import with_layout
from docimo.files.table import BATCH_ROWS, ROW, Table, column_names

_BYTES_A_ROW = 64
"""What an analysis keeps of each row, at the least."""
_BYTES_A_CELL = 32
"""For the batches that are being read."""


def open_frame(frame: Any, name: str = "the data frame", label: str = "data") -> Table:
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    elif not isinstance(frame, pl.DataFrame):
        frame = _from_pandas(frame)
    columns = column_names(frame.columns)
    numbered = frame.rename(dict(zip(frame.columns, columns, strict=True))).with_row_index(ROW, 1)
    return with_layout(Table(name, label, columns, lambda: numbered.iter_slices(BATCH_ROWS)), frame)


def open_parquet(path: Path) -> Table:
    damaged = InputError(f"{path} is not a whole Parquet file. Export or copy it again.")
    scan = pl.scan_parquet(path, glob=False)
    try:
        header = scan.collect_schema().names()
        columns = column_names(header)
        # A few kilobytes can stand for billions of rows.
        rows = scan.select(pl.len()).collect().item()
        batch = min(rows, BATCH_ROWS) * len(header)
        require_memory(rows * _BYTES_A_ROW + batch * _BYTES_A_CELL, path)
        first_rows = scan.head(HEAD_ROWS).collect()
    except (pl.exceptions.PolarsError, OSError) as error:
        raise damaged from error

    def batches() -> Iterator[pl.DataFrame]:
        named = scan.rename(dict(zip(header, columns, strict=True))).with_row_index(ROW, 1)
        try:
            yield from named.collect_batches(chunk_size=BATCH_ROWS)
        except (pl.exceptions.PolarsError, OSError) as error:
            raise damaged from error

    return with_layout(Table(str(path), path.stem, columns, batches), first_rows)


def _from_pandas(frame: Any) -> pl.DataFrame:
    """Column by column, because polars' own conversion needs pyarrow for text."""
    if not hasattr(frame, "iloc"):
        kind = type(frame).__name__
        raise InputError(f"Give a path, or a polars or pandas frame, not a {kind}.")
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    columns = []
    names = column_names([str(name) for name in frame.columns])
    for name, (_, cells) in zip(names, frame.items(), strict=True):
        if cells.dtype.kind in "iu" and not cells.hasnans:
            columns.append(pl.Series(name, cells.to_numpy("int64")))
        elif cells.dtype.kind == "f":
            values = cells.to_numpy("float64", na_value=float("nan"))
            columns.append(pl.Series(name, values, nan_to_null=True))
        else:
            codes, values = cells.factorize()
            texts = pl.Series(name, [*map(str, values), None], dtype=pl.String)
            columns.append(texts.gather(codes))
    return pl.DataFrame(columns)
