"""Reading the factors' columns as numbers or categories."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from docimo.analysis.factors.kinds import Categorical, Factor, Numeric, level_key
from docimo.domain.arrays import Bools, Floats
from docimo.domain.errors import InputError
from docimo.domain.keys import factorise
from docimo.domain.text import Names, suggestion
from docimo.files.numbers import PERCENT_SIGN, read_numbers
from docimo.files.reading import Reading

_LARGEST = 1e15
_NUMBER_LIKE = (
    rf"^\s*{PERCENT_SIGN}?\s*[+\-−]?[.,]?\d[\d.,\s'’]*([eE][+-]?\d+)?\s*{PERCENT_SIGN}?\s*$"
)
_SHEET_ERRORS = {"", "#n/a", "#nv", "#n/d"}
_NO_NUMBER = {"na", "n/a", "nan", "null"}


@dataclass(frozen=True)
class FactorCells:
    """The factors of every row, before any row is chosen."""

    names: tuple[str, ...]
    values: Floats
    """Factor × row: the number, or the level's place. NaN where the cell is empty."""
    levels: dict[str, tuple[str, ...]]
    """Of the categorical factors only."""
    logged: tuple[str, ...] = ()

    @property
    def complete(self) -> Bools:
        return np.asarray(~np.isnan(self.values).any(axis=0))


def factor_columns(
    reading: Reading, factors: Names | None, categorical: Names | None = None
) -> tuple[list[str], list[str]]:
    """All the factors' columns, and the categorical ones. Those need not be listed twice."""
    find = reading.tables[0].find
    categories = reading.names(categorical)
    names = {find(name): name for name in (*reading.names(factors), *categories)}
    return list(names.values()), categories


def read_factors(
    reading: Reading,
    rows: pl.DataFrame,
    names: Sequence[str],
    categorical: Sequence[str] = (),
    log: Sequence[str] = (),
) -> FactorCells:
    """A column without a single number is categorical, whether or not it is declared so."""
    worded = [name for name in names if name in categorical or _is_words(rows.get_column(name))]
    if both := [name for name in log if name in worded]:
        raise InputError(f"The factor {both[0]!r} names categories, so it cannot be under --log.")
    try:
        return _cells(reading, rows, names, worded, log)
    except InputError as error:
        if "is not a number" not in str(error):
            raise
        raise InputError(f"{error} If it names a category, use --categorical.") from None


def read_known(reading: Reading, rows: pl.DataFrame, factors: Sequence[Factor]) -> FactorCells:
    """New rows under stored descriptions. Refuses a category that is not in them."""
    worded = [factor for factor in factors if isinstance(factor, Categorical)]
    logged = [factor.name for factor in factors if isinstance(factor, Numeric) and factor.log]
    cells = _cells(reading, rows, [f.name for f in factors], [f.name for f in worded], logged)
    for factor in worded:
        known = set(map(level_key, factor.levels))
        for place, level in enumerate(cells.levels[factor.name]):
            if level_key(level) not in known:
                index = int((cells.values[cells.names.index(factor.name)] == place).argmax())
                problem = (
                    f"the model has not seen the category {level!r}. "
                    f"{suggestion(level, factor.levels)} Otherwise fit a new model."
                )
                raise reading.fault(rows, index, factor.name, problem)
    return cells


def _is_words(cells: pl.Series) -> bool:
    if cells.dtype.is_numeric():
        return False
    text = cells.cast(pl.String)
    return not (
        text.head(100).str.contains(_NUMBER_LIKE).any() or text.str.contains(_NUMBER_LIKE).any()
    )


def _cells(
    reading: Reading,
    rows: pl.DataFrame,
    names: Sequence[str],
    worded: Sequence[str],
    logged: Sequence[str],
) -> FactorCells:
    numeric = [name for name in names if name not in worded]
    values = read_numbers(reading, rows, numeric)
    for name, column in zip(numeric, values, strict=True):
        if (huge := np.abs(column) > _LARGEST).any():
            problem = f"{column[huge.argmax()]:g} is too large. Correct it or use a larger unit."
            raise reading.fault(rows, int(huge.argmax()), name, problem)
        if name in logged and (low := column <= 0).any():
            problem = f"{column[low.argmax()]:g} has no logarithm. Correct it, or leave out --log."
            raise reading.fault(rows, int(low.argmax()), name, problem)
    columns, levels = dict(zip(numeric, values, strict=True)), {}
    for name in worded:
        columns[name], levels[name] = _categories(rows.get_column(name))
    if worded:
        values = np.array([columns[name] for name in names])
    return FactorCells(tuple(names), values, levels, tuple(logged))


def _categories(cells: pl.Series) -> tuple[Floats, tuple[str, ...]]:
    """Each cell's place among the levels. A level is shown in its commonest spelling."""
    codes, texts = factorise(cells)
    keys = [level_key(text or "") for text in texts]
    # Among numbered categories NA is a gap. Among named ones it can be a department.
    numbered = all(key.isdigit() for key in set(keys) - _SHEET_ERRORS - _NO_NUMBER)
    gaps = _SHEET_ERRORS | _NO_NUMBER if numbered else _SHEET_ERRORS
    places = {key: n for n, key in enumerate(k for k in dict.fromkeys(keys) if k not in gaps)}
    spelling = {keys[code]: texts[int(code)] for code in np.bincount(codes).argsort(kind="stable")}
    place_of_code = np.array([places.get(key, np.nan) for key in keys], dtype=np.float64)
    return place_of_code[codes], tuple(spelling[key] for key in places)
