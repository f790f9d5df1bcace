"""Grades as one row per cell, each with its place in the file. Both layouts end in this."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from docimo.domain.arrays import Bools, Floats
from docimo.domain.errors import InputError
from docimo.domain.keys import clean
from docimo.domain.panel import Grade
from docimo.files.numbers import PERCENT_SIGN, read_numbers
from docimo.files.panel.notation import BLANK, Notation, flaw
from docimo.files.reading import Reading
from docimo.files.table import FILE, ROW

COLUMN = " column"
PERCENT = " percent"
KEYS = ("teacher", "indicator", "expert")
LABELS = (*KEYS, "group", "description")


@dataclass(frozen=True)
class Cells:
    reading: Reading
    rows: pl.DataFrame
    """FILE, ROW, COLUMN, PERCENT (whether the grade is a percentage) and those of LABELS that
    the file has."""
    grades: Floats
    """Cell × (low, high, mode), with NaN for a blank."""

    def fault(self, index: int, problem: str) -> InputError:
        row = self.rows.row(int(index), named=True)
        whose = ", ".join(f"{label} {row[label]!r}" for label in KEYS if row.get(label) is not None)
        problem = f"for {whose}, {problem}" if whose else problem
        return self.reading.fault(self.rows, index, row[COLUMN], problem)

    def only(self, kept: Bools) -> "Cells":
        return Cells(self.reading, self.rows.filter(kept), self.grades[kept])

    def checked(self) -> "Cells":
        for index, grade in enumerate(self.grades.tolist()):
            if problem := flaw(Grade(*grade)):
                raise self.fault(index, problem)
        return self


def labelled(reading: Reading, rows: pl.DataFrame, columns: Mapping[str, str]) -> pl.DataFrame:
    """FILE, ROW and a clean column for each label. A teacher, indicator or expert needs a name."""
    labels = [clean(rows[columns[label]]).alias(label) for label in LABELS if label in columns]
    for names in labels:
        if names.name in KEYS and names.has_nulls():
            problem = f"the {names.name} has no name. Fill in the cell, or delete the row."
            raise reading.fault(rows, names.is_null().arg_true()[0], columns[names.name], problem)
    return pl.DataFrame([rows[FILE], rows[ROW], *labels])


def typed(reading: Reading, rows: pl.DataFrame, texts: pl.Series, notation: Notation) -> Cells:
    """Read each distinct text once."""
    texts = clean(texts).fill_null("")
    distinct, grades = texts.unique(maintain_order=True), []
    for text in distinct:
        try:
            grades.append(notation.read(text))
        except InputError as error:
            place = Cells(reading, rows, np.empty(0))
            raise place.fault((texts == text).arg_true()[0], str(error)) from None
    codes = texts.replace_strict(distinct, range(len(distinct))).to_numpy()
    rows = rows.with_columns(_is_percent(texts))
    return Cells(reading, rows, np.array(grades)[codes])


def _is_percent(cells: pl.Series) -> pl.Series:
    return cells.cast(pl.String).str.contains(PERCENT_SIGN).fill_null(False).alias(PERCENT)


def long_cells(reading: Reading, columns: Mapping[str, str], notation: Notation) -> Cells:
    """One row per grade. Where a row has both, its numbers stand before its word."""
    ends = [end for end in ("low", "high") if "low" in columns and "high" in columns]
    if not ends and "grade" not in columns:
        raise InputError(
            f"{reading.name} needs the columns 'low' and 'high', or 'grade'. Add or rename them."
        )
    rows = reading.collect(list(columns.values()))
    place = pl.lit(columns["low" if ends else "grade"]).alias(COLUMN)
    labels = labelled(reading, rows, columns).with_columns(place)
    grades = np.tile(BLANK, (rows.height, 1))
    numbered = [*ends, *(["mode"] if "mode" in columns else [])]
    numbers = read_numbers(reading, rows, [columns[name] for name in numbered])
    signs = np.array([_is_percent(rows[columns[name]]) for name in numbered], dtype=bool)
    signs = signs.reshape(numbers.shape)
    percent = np.asarray(signs.any(axis=0))
    if (mixed := percent & (~signs & ~np.isnan(numbers)).any(axis=0)).any():
        problem = "only part of the interval is a percentage. Give each end its percent sign."
        raise reading.fault(rows, int(mixed.argmax()), columns[numbered[0]], problem)
    numbers[signs] = numbers[signs] * notation.best / 100
    grades[:, [Grade._fields.index(name) for name in numbered]] = numbers.T
    worded = np.isnan(grades[:, :2]).all(axis=1)
    if "grade" in columns and worded.any():
        at = labels.filter(worded).with_columns(pl.lit(columns["grade"]).alias(COLUMN))
        read = typed(reading, at, rows[columns["grade"]].filter(worded), notation).grades
        grades[worded] = np.where(np.isnan(grades[worded]), read, grades[worded])
        percent |= worded & _is_percent(rows[columns["grade"]]).to_numpy()
    return Cells(reading, labels.with_columns(pl.Series(PERCENT, percent)), grades).checked()
