"""Rows grouped into classes, and how another column's cells lie among those classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from docimo.analysis.proposal.columns import Column
from docimo.domain.arrays import Floats, Ints

# With fewer changes than this expected from row to row, an order proves nothing.
_FEWEST_CHANGES = 4
_SIGNIFICANT = 0.001


@dataclass(frozen=True)
class Classes:
    """The groups of rows that agree in some columns."""

    of_row: Ints

    @classmethod
    def whole_table(cls, rows: int) -> "Classes":
        return cls(np.zeros(rows, dtype=np.int64))

    def divided_by(self, *columns: Column) -> "Classes":
        of_row = self.of_row
        for column in columns:
            pairs = pl.Series(of_row * len(column.texts) + column.cells)
            levels = pairs.unique()
            of_row = pairs.replace_strict(levels, np.arange(len(levels))).to_numpy()
        return Classes(of_row)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.of_row)

    @property
    def count(self) -> int:
        return len(self.sizes)

    @property
    def one_row_each(self) -> bool:
        return self.count == len(self.of_row)

    def spread(self, column: Column) -> "Spread":
        filled = column.filled
        rows = pl.DataFrame({"class": self.of_row[filled], "value": column.cells[filled]})
        return Spread(rows, np.flatnonzero(filled))

    def determine(self, column: Column) -> bool:
        """Whether the column has at most one value in each class."""
        classes, cells = self.of_row[column.filled], column.cells[column.filled]
        one_value = np.zeros(self.count, dtype=cells.dtype)
        one_value[classes] = cells
        return bool((one_value[classes] == cells).all())

    def means(self, scores: Floats) -> Floats:
        known = ~np.isnan(scores)
        totals = np.bincount(self.of_row[known], scores[known], self.count)
        rows = np.bincount(self.of_row[known], minlength=self.count)
        return np.where(rows > 0, totals / np.maximum(rows, 1), np.nan)


@dataclass(frozen=True)
class Spread:
    """How one column's filled cells lie among the classes. A part is one value in one class."""

    rows: pl.DataFrame
    places: Ints
    """Where those rows stand in the table."""

    @cached_property
    def _parts(self) -> pl.DataFrame:
        return self.rows.group_by("class", "value").len().cast(pl.Int64)

    @cached_property
    def _classes(self) -> pl.DataFrame:
        size = pl.col("len")
        return self._parts.group_by("class").agg(
            parts=pl.len(), size=size.sum(), squares=(size * size).sum(), least=size.min()
        )

    @property
    def rows_per_part(self) -> float:
        return self.rows.height / max(self._parts.height, 1)

    @property
    def in_blocks(self) -> bool:
        """Within a class, it changes from row to row far less often than it would by chance."""
        value = pl.col("value")
        changes = self.rows.select((value != value.shift()).over("class").sum()).item()
        sizes = self._classes["size"]
        by_chance = (sizes - self._classes["squares"] / sizes).sum()
        return bool(by_chance >= _FEWEST_CHANGES and changes <= by_chance / 3)

    @property
    def nested(self) -> bool:
        """Its values keep to a few classes each, where chance would spread them over many."""
        uses, values = np.unique(self.rows["value"].unique_counts(), return_counts=True)
        sizes, classes = np.unique(self._classes["size"], return_counts=True)
        present = 1 - (1 - uses / self.rows.height) ** sizes[:, None]
        return bool(self._parts.height <= 0.7 * (classes @ present @ values))

    @property
    def balanced(self) -> bool:
        """Every class has each of its values equally often, as it has the questions of a form."""
        even = self._classes.select(pl.col("least") * pl.col("parts") == pl.col("size")).to_series()
        return bool(even.all()) and self._parts.height >= 2 * self._classes.height

    @property
    def consistent(self) -> bool:
        """Whether it sorts respondents into real groups, and does not just describe each one."""
        return self.rows_per_part >= 2 and (self.in_blocks or self.nested)

    def explains(self, scores: Floats) -> bool:
        """Whether the parts of a class answer differently, by an analysis of variance."""
        from scipy.special import fdtrc  # It is slow to import, and a clean file never needs it.

        rows = self.rows.with_columns(score=scores[self.places].astype(float)).drop_nans("score")

        def left_by(keys: Sequence[str]) -> tuple[float, int]:
            score = pl.col("score")
            groups = rows.group_by(keys).agg(score.var(ddof=0) * pl.len())
            return float(groups["score"].sum()), rows.height - groups.height

        (before, df_before), (after, df_after) = left_by(["class"]), left_by(["class", "value"])
        if df_after < 1 or df_before == df_after or before <= after:
            return False
        ratio = (before - after) / (df_before - df_after) / max(after / df_after, 1e-12)
        return bool(fdtrc(df_before - df_after, df_after, ratio) < _SIGNIFICANT)
