"""Passing over subtotals and a last row of averages, in a table that is read in batches."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import polars as pl
import polars.selectors as cs

from docimo.domain.arrays import Bools
from docimo.domain.errors import InputError
from docimo.domain.text import fold, joined
from docimo.files.rollups import rollup_rows
from docimo.files.subtotals import AVERAGES, TOTALS, Grid, is_total, subtotal_rows
from docimo.files.table import ROW

SUMMARY_LABELS = TOTALS | AVERAGES
_SAMPLE_ROWS = 1_000
_SAMPLE_COLUMNS = 60
_LABEL_COLUMNS = 6
# No real course is larger than this many others together.
_MANY_ROWS = 5

Marked = tuple[pl.DataFrame, pl.Series]
"""Some rows, and which of them sum up others."""


def mark_summaries(
    batches: Iterator[pl.DataFrame], again: Callable[[], Iterable[pl.DataFrame]], name: str
) -> Iterator[Marked]:
    """No batch may be empty. `again` reads them once more, which is seldom needed.

    A table whose first rows show subtotals is held whole. Any other is passed on, so that a
    large file of answers costs no more than a look at its two ends.
    """
    batches = _at_least(_SAMPLE_ROWS, batches)
    rows = next(batches, None)
    if rows is None:
        return
    sample = _sample(rows, 0)
    has_summaries = subtotal_rows(sample).any() or _average_rows(sample).sum() > 1
    has_summaries = has_summaries or rollup_rows(rows).any()
    if has_summaries or (len(sample) == _SAMPLE_ROWS and Grid.of(sample).dwarfs(0)):
        yield _marked(_joined([rows, *batches]))
        return
    passed_on = 0
    for batch in batches:
        yield rows, pl.repeat(False, len(rows), eager=True)
        passed_on += len(rows)
        rows = batch
    if passed_on + len(rows) > len(sample):
        end = Grid.of(_sample(rows, -_SAMPLE_ROWS))
        if end.dwarfs(-1) and not (passed_on and end.repeats_keys):
            whole, marks = _marked(_joined(again()) if passed_on else rows)
            if marks.head(passed_on).any():
                raise InputError(
                    f"{name}, row {whole[ROW].filter(marks)[0]}: it adds up the rows above it. "
                    "Remove the subtotals from this table, or they would be counted twice."
                )
            yield rows, marks.slice(passed_on)
            return
    yield _with_last_rows(rows, np.zeros(len(rows), dtype=bool))


def summary_note(rows: pl.DataFrame) -> str:
    """Which rows were set aside, so that a real one among them is noticed."""
    numbers = joined(map(str, rows.get_column(ROW)), most=12)
    return f"Rows set aside as sums or averages: {numbers}. If one is real, use --keep-totals."


def doubtful_total(rows: pl.DataFrame) -> int | None:
    """The number of an early row that is called a total, among counts that it does not add up."""
    sample = _sample(rows, 0)
    named = pl.any_horizontal(False, cs.string().str.to_lowercase().is_in(list(TOTALS)))
    numbers = sample.filter(named).get_column(ROW)
    if numbers.is_empty():
        return None
    grid = Grid.of(sample)
    return numbers[0] if grid.counts.size and not grid.repeats_keys else None


def _at_least(size: int, batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The same rows, with each short batch joined to its neighbour."""
    held = None
    for batch in batches:
        if held is not None and min(len(held), len(batch)) >= size:
            yield held
            held = None
        held = batch if held is None else _joined([held, batch])
    if held is not None:
        yield held


def _joined(batches: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(batches, how="vertical_relaxed")


def _sample(rows: pl.DataFrame, start: int) -> pl.DataFrame:
    return rows.slice(max(start, -len(rows)), _SAMPLE_ROWS)[:, :_SAMPLE_COLUMNS]


def _marked(rows: pl.DataFrame) -> Marked:
    marks = subtotal_rows(rows) | _average_rows(rows)
    marks[~marks] = rollup_rows(rows.filter(~marks))
    return _with_last_rows(rows, marks)


def _average_rows(rows: pl.DataFrame) -> Bools:
    """Rows that are called an average, and hold fractions in columns that are otherwise whole."""
    columns = [column for column in rows.drop(ROW).get_columns() if column.dtype == pl.String]
    for labels in columns[:_LABEL_COLUMNS]:
        names = [text for text in labels.drop_nulls().unique() if _names_an_average(text)]
        if not names:
            continue
        called = labels.is_in(names).fill_null(False)
        for cells in columns:
            fraction = cells.str.contains(r"^\s*\d+[.,]\d*[1-9]").fill_null(False)
            if 2 * fraction.sum() > called.sum() and not (fraction & ~called).any():
                return called.to_numpy()
    return np.zeros(len(rows), dtype=bool)


def _names_an_average(label: str) -> bool:
    return len(label) < 60 and any(fold(word).strip(":") in AVERAGES for word in label.split())


def _with_last_rows(rows: pl.DataFrame, marks: Bools) -> Marked:
    """Mark a last row of totals or averages too, or one of each."""
    for _ in range(2):
        left = np.flatnonzero(~marks)
        if len(left) and _ends_in_summary(rows.filter(~marks) if marks.any() else rows):
            marks[left[-1]] = True
    return rows, pl.Series(marks)


def _ends_in_summary(rows: pl.DataFrame) -> bool:
    """Whether the last row alone is called so, and does not hold counts of its own."""
    cells = next(column for column in rows.drop(ROW).get_columns() if column[-1] is not None)
    label = str(cells[-1])
    if fold(label).rstrip(":") not in SUMMARY_LABELS or (cells == cells[-1]).sum() > 1:
        return False
    grid = Grid.of(_sample(rows, -_SAMPLE_ROWS))
    others = grid.take(np.arange(len(grid.counts) - 1))
    has_counts = grid.counts.shape[1] > 1 and not np.isnan(grid.counts[-1]).all()
    if is_total(label) and has_counts and not (others.repeats_keys or others.are_ratings):
        # A total may also count rows that the table leaves out.
        return len(others.counts) >= _MANY_ROWS and grid.dwarfs(-1)
    return True
