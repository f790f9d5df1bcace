"""Merged cells, which hold their value in their top left cell only.

The grid's columns are named by their number in the sheet.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from docimo.domain.arrays import Bools
from docimo.domain.errors import InputError
from docimo.files.header import HEAD_ROWS, Rows, header_place
from docimo.files.layouts import recognise_layout
from docimo.files.spreadsheets.outline import Merge

_MAX_HEADER_ROWS = 4


def head_of(grid: pl.DataFrame) -> Rows:
    return grid.head(HEAD_ROWS).fill_null("").rows()


def unmerged(grid: pl.DataFrame, merges: Sequence[Merge]) -> tuple[pl.DataFrame, dict[str, int]]:
    """Give each row the values that span it, and put a header's names in one row.

    Also returns, for each column with a value that was repeated, the first row that repeats one.
    """
    if not merges or grid.is_empty():
        return grid, {}
    merges = _within(grid, merges)
    grid = _without_hidden_values(grid, merges)
    head = head_of(grid)
    place = header_place(head)
    grid, repeated = _filled_down(grid, [merge for merge in merges if merge.top > place])
    tall = [
        m for m in merges if m.top <= place <= m.bottom and 0 < m.bottom - m.top < _MAX_HEADER_ROWS
    ]
    if tall and not recognise_layout(head)[1].tool:
        top, bottom = min(merge.top for merge in tall), max(merge.bottom for merge in tall)
        has_groups = any(top <= m.top <= m.bottom < bottom and m.left < m.right for m in merges)
        if has_groups or place == bottom:
            grid = _header_in_one_row(grid, top, bottom)
    return grid, repeated


def _within(grid: pl.DataFrame, merges: Sequence[Merge]) -> list[Merge]:
    last_row, last_column = grid.height - 1, int(grid.columns[-1])
    cut = [
        Merge(m.top, m.left, min(m.bottom, last_row), min(m.right, last_column))
        for m in set(merges)
    ]
    cut = [m for m in cut if 0 <= m.top <= m.bottom and 0 <= m.left <= m.right]
    area = sum((m.bottom - m.top + 1) * (m.right - m.left + 1) for m in cut)
    if area > 2 * grid.height * (last_column + 1):
        raise InputError("The sheet's merged cells overlap. Unmerge them, and save it again.")
    return sorted(cut)


def _without_hidden_values(grid: pl.DataFrame, merges: Sequence[Merge]) -> pl.DataFrame:
    """Some programs keep the values that merging covers, although nobody can see them."""
    covered: dict[str, Bools] = defaultdict(lambda: np.zeros(grid.height, bool))
    for merge in merges:
        for column in range(merge.left, merge.right + 1):
            first = merge.top + 1 if column == merge.left else merge.top
            covered[str(column)][first : merge.bottom + 1] = True
    return grid.with_columns(
        cells.set(pl.Series(covered[cells.name]), None) for cells in grid if cells.name in covered
    )


def _filled_down(
    grid: pl.DataFrame, merges: Sequence[Merge]
) -> tuple[pl.DataFrame, dict[str, int]]:
    """A row with no value of its own stays empty, so a record that is merged whole counts once."""
    by_column = defaultdict(list)
    for merge in merges:
        if merge.bottom > merge.top:
            by_column[str(merge.left)].append(merge)
    has_values = grid.select(pl.any_horizontal(pl.all().is_not_null())).to_series().to_numpy()
    filled, repeated = [], {}
    for cells in grid:
        if cells.name not in by_column:
            continue
        sources = np.arange(grid.height)
        for merge in by_column[cells.name]:
            sources[merge.top : merge.bottom + 1] = merge.top
        values = cells.gather(np.where(has_values, sources, np.arange(grid.height)))
        if len(copies := (values.is_not_null() & cells.is_null()).arg_true()):
            filled.append(values)
            repeated[cells.name] = copies[0] + 1
    return grid.with_columns(filled), repeated


def _header_in_one_row(grid: pl.DataFrame, top: int, bottom: int) -> pl.DataFrame:
    """Each column is named by its lowest cell in these rows."""
    names = grid[top : bottom + 1].select(pl.all().drop_nulls().last())
    return pl.concat([grid[:top], grid.clear(bottom - top), names, grid[bottom + 1 :]])
