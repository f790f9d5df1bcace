"""Sorting a file's rows into the units that are scored."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from docimo.domain.arrays import Ints
from docimo.domain.errors import InputError
from docimo.domain.keys import group_rows, plain_spelling
from docimo.domain.text import quoted
from docimo.files.reading import Reading
from docimo.files.table import FILE

FILE_UNIT = "file"


@dataclass(frozen=True)
class Grouped:
    rows: pl.DataFrame
    group: Ints
    """Each row's place in `keys`."""
    keys: pl.DataFrame


def grouped(
    reading: Reading, rows: pl.DataFrame, unit: Sequence[str], also: Sequence[str] = ()
) -> Grouped:
    """Group by the `unit` columns, or else by file, and then by `also`, which may be empty.

    Rows without a unit are set aside. Keys that differ only in case or a full stop are one.
    """
    if not unit:
        unit = [FILE_UNIT]
        rows = rows.with_columns(_file_names(reading).gather(rows[FILE]))
    names = list(dict.fromkeys([*unit, *also]))
    group, keys = group_rows(rows, names)
    for name in unit:
        if keys.get_column(name).has_nulls():
            named = keys.get_column(name).is_not_null().gather(group)
            if not named.any():
                raise InputError(f"{reading.name}: the column {name!r} is empty in every row.")
            refuse_outline(reading, name, keys.get_column(name).gather(group))
            rows = reading.keep(rows, named, f"with no {name}")
            group, keys = group_rows(rows, names)
    sizes = np.bincount(group)
    usual = pl.DataFrame(_usual_spelling(reading, key, sizes) for key in keys.get_columns())
    if not usual.equals(keys):
        into, keys = group_rows(usual, names)
        group = into[group]
    return Grouped(rows, group, keys)


def refuse_outline(reading: Reading, name: str, cells: pl.Series) -> None:
    """A pivot table names a course only in its first row, and its other rows would be lost."""
    repeated = (cells == cells.shift()).any()
    if cells[0] is not None and not repeated and cells.null_count() >= max(cells.count(), 2):
        raise InputError(
            f"{reading.name}: {name!r} seems to be written only in the first row of each block. "
            'Fill it down; in a pivot table, choose "Repeat All Item Labels".'
        )


def check_free(names: Collection[str], fields: Collection[str]) -> None:
    """Key columns stand beside the result's own fields, so their names must differ."""
    if taken := [name for name in names if name in fields]:
        raise InputError(
            f"The column {taken[0]!r} has the name of a field of the result. Rename it, or "
            f"write it in another letter case, such as {taken[0].upper()!r}."
        )


def _file_names(reading: Reading) -> pl.Series:
    short = [Path(table.name).name for table in reading.tables]
    distinct = len(set(short)) == len(short)
    return pl.Series(FILE_UNIT, short if distinct else [table.name for table in reading.tables])


def _usual_spelling(reading: Reading, key: pl.Series, sizes: Ints) -> pl.Series:
    plain = plain_spelling(key)
    if plain.n_unique() == key.n_unique():
        return key
    text = pl.col("text")
    most_used = text.sort_by("rows", text, descending=[True, False]).first().over("plain")
    spellings = pl.DataFrame({"text": key, "plain": plain, "rows": sizes})
    usual = spellings.with_columns(pl.col("rows").sum().over(text)).select(most_used).to_series()
    merged = quoted(key.filter(key != usual).unique().sort())
    reading.note(f"In {key.name!r}, {merged} counted under the more usual spelling.")
    return usual.alias(key.name)
