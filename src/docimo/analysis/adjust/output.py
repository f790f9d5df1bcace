"""The rows that users get: the input's columns, and each course's figures beside them."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from docimo.analysis.adjust.model import Model
from docimo.analysis.adjust.ratings import Ratings
from docimo.analysis.factors.design import Design
from docimo.analysis.factors.kinds import Numeric, spans
from docimo.domain.arrays import Bools
from docimo.domain.text import counted
from docimo.files.numbers import read_numbers
from docimo.stats.rating_regression import Regression
from docimo.stats.wald import critical_value

FIELDS = ("withheld", "expected", "adjusted", "outlier", "residual", "capped", "extrapolated")
FAR = 0.2
"""A factor is far outside the fitted range when it passes it by this share of its width."""


def output_name(column: str, columns: Sequence[str]) -> str:
    """An input column gives way to a field of the same name."""
    name = column
    while name in FIELDS or (name != column and name in columns):
        name += " (input)"
    return name


def figures(
    ratings: Ratings, design: Design, model: Model, regression: Regression | None
) -> list[pl.Series]:
    """The FIELDS. Without a regression, the rows are new to the model."""
    formula = model.formula
    y, mu = (
        formula.transformed(ratings.values[design.used]),
        formula.mu(model.predictor(design.matrix)),
    )
    adjusted, capped = formula.compensated(y, mu)
    if regression:
        residual, outlier = regression.studentized, regression.outlier
    else:
        residual = (y - mu) / np.sqrt(formula.sigma2)
        outlier = np.abs(residual) > critical_value(model.n - len(model.coefficients))
    far = _extrapolated(design) | (mu >= formula.top)
    for flagged, remark in (
        (far, "Far outside the range that the model was fitted on, and marked as extrapolated"),
        (capped, "Stopped at the end of the scale, and marked as capped"),
        (mu < formula.floor, "Expected to be perfect, so measured against the best end"),
    ):
        if flagged.any():
            ratings.reading.note(f"{remark}: {counted(int(flagged.sum()), 'row')}.")
    places = pl.Series(design.used.cumsum() - 1).set(pl.Series(~design.used), None)
    columns = (formula.expected(mu), adjusted, outlier, residual, capped, far)
    spread = (pl.Series(values).gather(places) for values in columns)
    return [s.alias(n) for n, s in zip(FIELDS, (pl.Series(ratings.withheld), *spread), strict=True)]


def input_columns(ratings: Ratings, design: Design, kept: Sequence[str | None]) -> list[pl.Series]:
    """As they came, but with numbers as numbers. A withheld row has only the columns `kept`."""
    reading, rows = ratings.reading, ratings.rows
    numeric = [f.name for f in design.factors if isinstance(f, Numeric)]
    parsed = [name for name in numeric if not rows.schema[name].is_numeric()]
    numbers = dict(zip(parsed, read_numbers(reading, rows, parsed), strict=True))
    if ratings.respondents and ratings.answers is not None:
        numbers[ratings.respondents] = ratings.answers
    columns = {name: rows.get_column(name) for name in reading.columns}
    columns |= {name: _whole(pl.Series(name, v, nan_to_null=True)) for name, v in numbers.items()}
    columns[ratings.column] = pl.Series(ratings.column, ratings.values, nan_to_null=True)
    if ratings.withheld.any():
        for name in set(columns) - set(kept):
            emptied = pl.when(~pl.Series(ratings.withheld)).then(columns[name])
            columns[name] = pl.select(emptied).to_series()
    for name in set(FIELDS) & set(columns):
        reading.note(f"The input column {name!r} is now {output_name(name, reading.columns)!r}.")
    return [cells.alias(output_name(name, reading.columns)) for name, cells in columns.items()]


def _whole(numbers: pl.Series) -> pl.Series:
    return numbers.cast(pl.Int64) if (numbers % 1 == 0).all() else numbers


def _extrapolated(design: Design) -> Bools:
    far = np.zeros(len(design.matrix), dtype=bool)
    for factor, span in zip(design.factors, spans(design.factors), strict=True):
        if isinstance(factor, Numeric):
            low, high = factor.entered(np.array([factor.low, factor.high]))
            values, margin = design.matrix[:, span.start], FAR * (high - low)
            far |= (values < low - margin) | (values > high + margin)
    return far
