"""Every index for each group and question of a tally, with the overall score."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from docimo.analysis.ranges import Overlap, Ranges, overlap_of
from docimo.analysis.withholding import shown, shown_parts, total_of_shown, total_of_split
from docimo.domain.arrays import Bools, Floats, Ints
from docimo.domain.keys import group_rows
from docimo.domain.scales import MAX_POINTS, OVERALL, Question, headline
from docimo.domain.tally import NOT_APPLICABLE, Tally
from docimo.stats import indexes
from docimo.stats.intervals import Estimate

ALL, NOT_STATED = "all", "not stated"
FIELDS: dict[str, Any] = {
    "question": pl.String,
    "n": pl.Int32,
    "withheld": pl.Boolean,
    "counts": pl.List(pl.Int32),
    "median": pl.Int8,
    "gini": pl.Float64,
    "letter": pl.String,
    "mbi": pl.Float64,
    "sdi": pl.Float64,
    "sdi_low": pl.Float64,
    "sdi_high": pl.Float64,
    "qbi": pl.Float64,
    "favourable": pl.Float64,
    "interpolated_median": pl.Float64,
    "dispersion": pl.Float64,
    "not_applicable": pl.Int32,
    "skipped": pl.Int32,
    "left_out": pl.Int16,
}
_LETTERS = pl.Series(indexes.letter_names(MAX_POINTS))
_CELLS_AT_ONCE = 50_000

Figures = dict[str, NDArray[Any]]
"""Some of the fields, each with one value per group."""


def scorecard(tally: Tally, visible: Bools, overlap: Overlap | None = None) -> pl.DataFrame:
    """One row per group and question that was asked. Cells outside `visible` keep only `n`."""
    return pl.concat(_slices(tally, visible, Ranges(tally, overlap)), rechunk=False)


def split_scorecard(parts: Tally, by: str, min_answers: int) -> pl.DataFrame:
    """Each unit's total, called "all", and then its parts."""
    unit = [name for name in parts.keys.columns if name != by]
    parts = parts.with_keys(parts.keys.with_columns(part_names(parts.keys.get_column(by))))
    whole = total_of_split(parts, unit, min_answers)
    whole = whole.with_keys(whole.keys.with_columns(pl.lit(ALL).alias(by)))
    rows = pl.concat(
        [
            scorecard(whole, shown(whole, min_answers)),
            scorecard(parts, shown_parts(parts, unit, min_answers)),
        ]
    )
    return rows[np.argsort(group_rows(rows, unit)[0], kind="stable")]


def pooled_scorecard(parts: Tally, visible: Bools, whole: Sequence[str]) -> pl.DataFrame:
    """Totals of a study's parts, with the number of `parts_left_out` as withheld.

    The parts of one course and term may come from the same students, as when each rates
    several teachers.
    """
    totals, shown_totals, left_out = total_of_shown(parts, visible, whole)
    classes = group_rows(parts.keys, list(dict.fromkeys([*whole, "course", "term"])))[0]
    overlap = overlap_of(parts.answers() * visible, classes, group_rows(parts.keys, whole)[0])
    rows, asked = scorecard(totals, shown_totals, overlap), totals.asked
    if headline(parts.questions) == OVERALL and len(parts.questions) > 1:
        left_out = np.vstack([left_out, left_out.max(axis=0)])
        asked = np.vstack([asked, asked.any(axis=0)])
    return rows.with_columns(parts_left_out=left_out.T[asked.T])


def part_names(values: pl.Series) -> pl.Series:
    """An empty cell is a part like any other, and no part may pass for the total."""
    return values.fill_null(NOT_STATED).replace(ALL, f"{ALL} (as stated)")


def _slices(tally: Tally, visible: Bools, ranges: Ranges) -> Iterator[pl.DataFrame]:
    """A few thousand groups at a time, which keeps the working arrays small."""
    with_overall = len(tally.questions) > 1 and headline(tally.questions) is not None
    names = [question.name for question in tally.questions] + [OVERALL] * with_overall
    if with_overall:
        scored = np.array([question.scored for question in tally.questions])[:, None]
        used = visible & scored
        overall, respondents = ranges.of_mean(used), _respondents(tally, used)
        left_out = (tally.reported() & scored & ~visible).sum(axis=0)
    estimates = [ranges.of_question(place) for place in range(len(tally.questions))]
    step = max(1, _CELLS_AT_ONCE // len(names))
    for start in range(0, tally.groups, step):
        groups = slice(start, start + step)
        cells = [_figures(tally, place, groups, each) for place, each in enumerate(estimates)]
        asked, seen = tally.asked[:, groups], visible[:, groups]
        if with_overall:
            means = _overall(tally.questions, cells, used[:, groups])
            means["sdi_low"], means["sdi_high"] = overall.around(means["sdi"], groups)
            cells.append(means | {"n": respondents[groups], "left_out": left_out[groups]})
            asked = np.vstack([asked, asked.any(axis=0)])
            seen = np.vstack([seen, used[:, groups].any(axis=0)])
        yield _rows(tally.keys[groups], names, cells, asked, seen)


def _figures(tally: Tally, place: int, groups: slice, estimate: Estimate) -> Figures:
    question, counts = tally.questions[place], tally.counts[place][:, groups]
    n = counts.sum(axis=0)
    figures: Figures = {
        "n": n,
        "counts": counts,
        "not_applicable": tally.not_applicable[place, groups],
        "skipped": tally.skipped[place, groups],
    }
    if tally.unrated_withheld is not None:
        for field in ("not_applicable", "skipped"):
            figures[field] = np.where(tally.unrated_withheld[place, groups], np.nan, figures[field])
    counts = np.where(n > 0, counts, 1)  # An empty cell is withheld; this only avoids 0/0.
    figures |= {
        "median": indexes.median(counts),
        "gini": indexes.gini(counts),
        "interpolated_median": indexes.interpolated_median(counts),
        "dispersion": indexes.dispersion(counts),
    }
    if not question.scored:
        return figures
    sdi = indexes.sdi(counts)
    low, high = estimate.around(sdi, groups)
    return figures | {
        "letter": indexes.letter(counts),
        "mbi": indexes.mbi(counts, question.scale.mbi_values),
        "sdi": sdi,
        "sdi_low": low,
        "sdi_high": high,
        "qbi": indexes.qbi(counts),
        "favourable": indexes.favourable(counts),
    }


def _respondents(tally: Tally, used: Bools) -> Ints:
    """The people behind the `used` questions. Where none is used, those who answered at all."""
    counted = used | ~used.any(axis=0)
    ballots = tally.ballots
    if ballots is None:
        return np.asarray((tally.answers() * counted).max(axis=0))
    group = ballots.group.astype(np.intp)
    answered = np.zeros(len(group), dtype=bool)
    for marks, counts_here in zip(ballots.marks, counted, strict=True):
        answered |= (marks < NOT_APPLICABLE) & counts_here.take(group)
    return ballots.people(answered, tally.groups)


def _overall(questions: Sequence[Question], cells: Sequence[Figures], used: Bools) -> Figures:
    def mean(field: str) -> Floats:
        total = sum(c[field] * use for c, use in zip(cells, used, strict=True) if field in c)
        return np.asarray(total / np.maximum(used.sum(axis=0), 1))

    points = np.array([question.scale.points for question in questions])[:, None]
    one_scale = (used <= (points == (points * used).max(axis=0))).all(axis=0)
    return {
        "sdi": mean("sdi"),
        **{field: np.where(one_scale, mean(field), np.nan) for field in ("mbi", "qbi")},
    }


def _rows(
    keys: pl.DataFrame, names: list[str], cells: Sequence[Figures], asked: Bools, seen: Bools
) -> pl.DataFrame:
    """Lay question × group arrays out as rows, and blank what is withheld."""
    group, question = np.nonzero(asked.T)
    groups = asked.shape[1]
    cell = question * groups + group
    withheld = ~seen.take(cell)
    absent = np.full(groups, np.nan)

    def column(field: str) -> pl.Series:
        values = np.stack([figures.get(field, absent) for figures in cells]).take(cell)
        if field != "n":
            values = np.where(withheld, np.nan, values)
        series = pl.Series(field, values, nan_to_null=True)
        if field == "letter":
            return _LETTERS.gather(series.cast(pl.UInt32)).alias(field)
        return series.cast(FIELDS[field])

    lists = [
        pl.Series(np.ascontiguousarray(figures["counts"].T, dtype=np.int32)).arr.to_list()
        if "counts" in figures
        else pl.Series(dtype=FIELDS["counts"]).extend_constant(None, groups)
        for figures in cells
    ]
    shown_cell = pl.Series(cell).set(pl.Series(withheld), None)
    special = {
        "question": pl.Series(names).gather(question),
        "withheld": pl.Series(withheld),
        "counts": pl.concat(lists, rechunk=True).gather(shown_cell),
    }
    fields = [special[name].alias(name) if name in special else column(name) for name in FIELDS]
    return pl.DataFrame([*(key.gather(group) for key in keys.get_columns()), *fields])
