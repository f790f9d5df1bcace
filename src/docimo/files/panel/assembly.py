"""From cells to a panel in which every sheet is whole and every grade is on one scale."""

import numpy as np
import polars as pl

from docimo.domain.arrays import Ints
from docimo.domain.errors import InputError
from docimo.domain.keys import factorise
from docimo.domain.panel import Panel
from docimo.domain.text import quoted
from docimo.files.panel.cells import PERCENT, Cells
from docimo.files.table import FILE, ROW

_STRAY = 5
"""A grade this many times the median is taken for a slip, such as 8 for 0.8."""
_OUT_OF_100 = 30
"""With a median above this, a grade between 0 and 1 is a slip too, such as 0.8 for 80."""
_SURELY_OUT_OF_100 = 60
"""A scale is taken to end at 100 if its highest grade lies from above this to 100."""


def assemble(cells: Cells) -> Panel:
    cells = _graded(_with_experts(cells))
    teacher, teachers = factorise(cells.rows["teacher"])
    indicator, indicators = factorise(cells.rows["indicator"])
    expert, experts = factorise(cells.rows["expert"])
    pairs, sheet = np.unique(teacher.astype(np.int64) * len(experts) + expert, return_inverse=True)
    _check_whole(cells, sheet, indicator, indicators)
    grades = np.empty((3, len(pairs), len(indicators)))
    grades[:, sheet, indicator] = cells.grades.T
    low, high, mode = grades
    names = tuple(teachers), tuple(indicators), tuple(experts.fill_null(""))
    whose, by_whom = np.divmod(pairs, len(experts))
    groups, descriptions = (per_indicator(cells, label) for label in ("group", "description"))
    panel = Panel(*names, whose, by_whom, low, high, mode, groups, descriptions)
    return panel.reordered(pl.Series(indicator).unique(maintain_order=True).to_numpy())


def per_indicator(cells: Cells, label: str) -> dict[str, str]:
    """Each indicator's group or description. Of two descriptions, the first serves."""
    if label not in cells.rows.columns:
        return {}
    given = cells.rows.with_row_index().drop_nulls(label)
    found: dict[str, str] = {}
    distinct = given.unique(["indicator", label], keep="first", maintain_order=True)
    for index, name, value in distinct.select("index", "indicator", label).iter_rows():
        if found.setdefault(name, value) != value and label == "group":
            problem = (
                f"the indicator's group is {value!r} here and {found[name]!r} above. Give it one."
            )
            raise cells.fault(index, problem)
    return found


def with_percentages_placed(cells: Cells, assumed_best: float) -> Cells:
    """Percentages on the scale of the other grades, where nobody has said where that ends."""
    percent = cells.rows[PERCENT].to_numpy()
    highest = np.nanmax(cells.grades[~percent], initial=-np.inf)
    if not percent.any() or highest <= assumed_best:
        return cells
    if not _SURELY_OUT_OF_100 < highest <= 100:
        raise cells.fault(
            int(percent.argmax()),
            f"a percentage stands among grades of up to {highest:g}. Give the top of the scale "
            "with --best, or write the grade as a number.",
        )
    cells.reading.note("Percentages were read as grades out of 100, like the others.")
    out_of_100 = np.round(cells.grades * 100 / assumed_best, 9)
    return Cells(cells.reading, cells.rows, np.where(percent[:, None], out_of_100, cells.grades))


def check_scale(cells: Cells, worst: float | None, best: float | None, why: str) -> None:
    """Keep to the scale's ends where they are known, and otherwise catch slips of the point."""
    low, high, _ = cells.grades.T
    sizes = np.fmax(np.abs(low), np.abs(high))
    if not (sizes > 0).any():
        return
    # Where half the grades are on another scale, the mean of the middle two would hide both.
    usual = float(np.quantile(sizes[sizes > 0], 0.5, method="lower"))
    far, fraction = _STRAY * usual, (sizes > 0) & (sizes < 1) & (usual > _OUT_OF_100)
    for end, sign, ends, side in ((best, 1, high, "above"), (worst, -1, low, "below")):
        outside = sign * ends > (far if end is None else sign * end)
        if end is None and side == "below":
            outside |= fraction
        if outside.any():
            index = int(outside.argmax())
            limit = "is far from the other grades" if end is None else f"is {side} {end:g}, {why}"
            remedy = "Correct the cell, or give the scale's ends with --worst and --best."
            raise cells.fault(index, f"{ends[index]:g} {limit}. {remedy}")
    if fraction.any():
        cells.reading.note(
            f"Grades under 1 stand among grades around {usual:g}, first in row "
            f"{cells.rows[ROW][int(fraction.argmax())]}, and count as they are. Check them: a "
            "spreadsheet stores 95% as 0.95."
        )


def _with_experts(cells: Cells) -> Cells:
    """Files that grade the same cells, and name no experts, are one expert each."""
    rows = cells.rows
    if "expert" in rows.columns:
        return cells
    expert = pl.lit(None, pl.String)
    in_file = rows.select(FILE, "teacher", "indicator").unique()
    if in_file.drop(FILE).is_duplicated().any():
        names = [table.name for table in cells.reading.tables]
        if len(set(names)) < len(names):
            names = [f"{name} {place}" for place, name in enumerate(names, start=1)]
        expert = pl.lit(pl.Series(names).gather(rows[FILE]))
        cells.reading.note("Each file was taken as one expert's grades.")
    return Cells(cells.reading, rows.with_columns(expert=expert), cells.grades)


def _graded(cells: Cells) -> Cells:
    """An expert may leave out a whole teacher whom another has graded, but no single cell."""
    blank = pl.col("blank")
    rows = cells.rows.with_columns(blank=np.isnan(cells.grades[:, 0]))
    skipped = blank.all().over("teacher", "expert") & ~blank.all().over("teacher")
    cells = cells.only(~rows.select(skipped).to_series().to_numpy())
    if (missing := np.isnan(cells.grades[:, 0])).any():
        raise cells.fault(int(missing.argmax()), "the grade is missing. Fill in the cell.")
    return cells


def _check_whole(cells: Cells, sheet: Ints, indicator: Ints, indicators: pl.Series) -> None:
    slot = pl.Series(sheet * len(indicators) + indicator)
    if not (first := slot.is_first_distinct()).all():
        again = (~first).arg_true()[0]
        earlier = cells.rows[ROW][(slot == slot[again]).arg_true()[0]]
        raise cells.fault(
            again,
            f"the grade is repeated from row {earlier}. Delete one; or, if they are different "
            "experts' grades, name each in a column 'expert'.",
        )
    filled, graded = np.bincount(sheet), np.bincount(indicator)
    if filled.min() == len(indicators):
        return
    if graded.min() == 1 and len(filled) > 2 and filled.min() > 1:
        raise cells.fault(
            int((indicator == graded.argmin()).argmax()),
            "the indicator is missing for everybody else. Correct its name, or add their grades.",
        )
    own = sheet == filled.argmin()
    row = cells.rows.row(int(own.argmax()), named=True)
    lacking = indicators.gather(np.setdiff1d(np.arange(len(indicators)), indicator[own]))
    by = f" from expert {row['expert']!r}" if row["expert"] else ""
    raise InputError(
        f"{cells.reading.tables[row[FILE]].name}: teacher {row['teacher']!r} (from row {row[ROW]}) "
        f"has no grade{by} on {quoted(lacking)}. Add what is missing, or correct the name."
    )
