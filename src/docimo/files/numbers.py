"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5 or 97.3%."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from docimo.domain.arrays import Bools, Floats
from docimo.domain.keys import clean
from docimo.files.reading import Reading

_MISSING = ["na", "n/a", "nan", "null", "none", "-", "–", ".", "#n/a", "#nv", "#n/d"]
_EITHER_WAY = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
PERCENT_SIGN = "[%％٪]"
_PERCENTAGE = rf"^{PERCENT_SIGN} ?(.*[0-9].*)$|^(.*[0-9].*?) ?{PERCENT_SIGN}$"


@dataclass(frozen=True)
class _Column:
    """One column, read with each decimal mark; NaN where a cell makes no sense that way."""

    by_mark: dict[str, Floats]
    present: Bools
    percent: Bools
    """Which cells have a percent sign."""

    @property
    def doubtful(self) -> Bools:
        point, comma = self.by_mark["."], self.by_mark[","]
        return np.asarray((point < comma) | (point > comma))

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves."""
        point, comma = np.isnan(self.by_mark["."]), np.isnan(self.by_mark[","])
        proved = {".": (comma & ~point).any(), ",": (point & ~comma).any()}
        return {mark for mark, seen in proved.items() if seen}


def read_numbers(reading: Reading, rows: pl.DataFrame, names: Sequence[str]) -> Floats:
    """Column × row, with NaN for a cell that is empty or says so ("NA"). 97.3% is 97.3."""
    return _read(reading, rows, names, _MISSING, counts=False)


def read_counts(reading: Reading, rows: pl.DataFrame, names: Sequence[str]) -> Floats:
    """Column × row of whole numbers from 0, with NaN for a cell that is empty or says so."""
    return _counts(reading, rows, names, _MISSING)


def read_tallies(reading: Reading, rows: pl.DataFrame, names: Sequence[str]) -> Floats:
    """Counts in which an empty cell is 0, as a pivot table leaves it. "NA" is not 0."""
    for table in reading.tables:
        table.refuse_merged(names)
    values = _counts(reading, rows, names, missing=[])
    if empty := int(np.isnan(values).sum()):
        reading.note(f"Empty counts were read as 0: {empty:,} of them.")
    return np.nan_to_num(values)


def _counts(
    reading: Reading, rows: pl.DataFrame, names: Sequence[str], missing: Sequence[str]
) -> Floats:
    values = _read(reading, rows, names, missing, counts=True)
    for name, column in zip(names, values, strict=True):
        wrong = (column < 0) | (column % 1 > 0)
        if wrong.any():
            index = int(wrong.argmax())
            kind = "is negative" if column[index] < 0 else "is not a whole number"
            problem = f"the count {column[index]:g} {kind}. Give the number of people."
            raise reading.fault(rows, index, name, problem)
    return values


def _read(
    reading: Reading, rows: pl.DataFrame, names: Sequence[str], missing: Sequence[str], counts: bool
) -> Floats:
    columns = [_parse(rows.get_column(name), missing) for name in names]
    values = np.empty((len(names), rows.height))
    for name, column, numbers in zip(names, columns, values, strict=True):
        if counts and column.percent.any():
            index = int(column.percent.argmax())
            problem = (
                f"{rows.get_column(name)[index]!r} is a percentage, and this column must count "
                "people. Give the number of people."
            )
            raise reading.fault(rows, index, name, problem)
        numbers[:] = np.fmax(column.by_mark["."], column.by_mark[","])
        if (doubtful := column.doubtful).any():
            index = int(doubtful.argmax())
            cell = rows.get_column(name)[index].strip()
            mark = _decimal_mark(reading, column, columns, cell, counts)
            if mark is None:
                problem = (
                    f"{cell!r} could have a decimal mark or a thousands mark. "
                    "Name the decimal mark (--decimal . or --decimal ,)."
                )
                raise reading.fault(rows, index, name, problem)
            numbers[doubtful] = column.by_mark[mark][doubtful]
        if (wrong := column.present & ~np.isfinite(numbers)).any():
            index = int(wrong.argmax())
            problem = (
                f"{rows.get_column(name)[index]!r} is not a number. Correct or empty the cell."
            )
            raise reading.fault(rows, index, name, problem)
        if column.percent.any():
            _check_no_fractions(reading, rows, name, numbers, column.percent)
    return values


def _check_no_fractions(
    reading: Reading, rows: pl.DataFrame, name: str, numbers: Floats, percent: Bools
) -> None:
    """Among percentages, a bare 0.62 may be a cell that lost its format and means 62%."""
    if (unclear := ~percent & (numbers > 0) & (numbers <= 1)).any():
        index = int(unclear.argmax())
        problem = (
            f"{numbers[index]:g} stands among percentages, and could mean {numbers[index]:g}% or "
            f"{100 * numbers[index]:g}%. Write it with its percent sign."
        )
        raise reading.fault(rows, index, name, problem)


def _decimal_mark(
    reading: Reading, column: _Column, table: Sequence[_Column], cell: str, counts: bool
) -> str | None:
    """The mark for cells such as 1.234, from the nearest evidence."""
    if reading.source.decimal:
        return reading.source.decimal
    for marks in (column.marks, set().union(*(other.marks for other in table))):
        if len(marks) == 1:
            return marks.pop()
    written, other = (".", ",") if "." in cell else (",", ".")
    if counts:
        whole = not (column.by_mark[written][column.doubtful] % 1).any()
        return written if whole and column.doubtful[column.present].all() else other
    if column.percent[column.doubtful].all():
        return written  # 97.125% is not ninety-seven thousand percent.
    return "." if reading.tables[0].separator in (",", None) else None


def _parse(cells: pl.Series, missing: Sequence[str]) -> _Column:
    percent = np.zeros(len(cells), dtype=bool)
    if cells.dtype.is_numeric():
        values = cells.cast(pl.Float64).to_numpy()
        return _Column({".": values, ",": values}, ~np.isnan(values), percent)
    text = cells.cast(pl.String)
    plain = text.cast(pl.Float64, strict=False).fill_nan(None)
    odd = (text.is_not_null() & (plain.is_null() | text.str.contains(_EITHER_WAY))).arg_true()
    point = plain.to_numpy(writable=True)
    comma = np.where(text.str.contains(".", literal=True).fill_null(False), np.nan, point)
    present = text.is_not_null().to_numpy(writable=True)
    if len(odd):
        tidy = clean(text.gather(odd).str.normalize("NFKC")).str.replace("−", "-")
        percent[odd] = tidy.str.contains(_PERCENTAGE).fill_null(False)
        tidy = tidy.str.replace(_PERCENTAGE, "${1}${2}")
        point[odd], comma[odd] = _with_marks(tidy, ".", ","), _with_marks(tidy, ",", ".")
        present[odd] = (~tidy.str.to_lowercase().is_in(list(missing))).fill_null(False)
    return _Column({".": point, ",": comma}, present, percent)


def _with_marks(text: pl.Series, decimal: str, thousands: str) -> Floats:
    grouping = f"[{thousands} '’]"
    whole = f"([1-9][0-9]{{0,2}}({grouping}[0-9]{{3}})+|[0-9]*)"
    valid = text.str.contains(f"^[+-]?{whole}([{decimal}][0-9]*)?([eE][+-]?[0-9]+)?$")
    plain = text.str.replace_all(grouping, "").str.replace(",", ".", literal=True)
    return np.where(valid.fill_null(False), plain.cast(pl.Float64, strict=False), np.nan)
