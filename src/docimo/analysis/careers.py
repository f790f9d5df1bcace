"""Indexes of exam careers: how soon students pass, or simply whether they do."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from docimo.analysis.career_dates import PASSED, STARTED, Attempts, from_log, from_passes
from docimo.analysis.exam_results import Results
from docimo.analysis.grouping import check_free, grouped
from docimo.analysis.withholding import enough
from docimo.domain.arrays import Bools, Floats, Ints
from docimo.domain.errors import InputError
from docimo.domain.keys import clean
from docimo.domain.scales import MAX_POINTS, default_values
from docimo.domain.tally import sum_by
from docimo.domain.text import Names, counted, listed
from docimo.files.dates import given_date
from docimo.files.numbers import read_tallies
from docimo.files.reading import Reading
from docimo.stats import indexes
from docimo.stats.survival import ROUNDING, passed_within

FIELDS = ("n", "withheld", "passed_within", "letter", "mbi", "sdi", "qbi", "sdi_min", "sdi_max")
SUPPORT = " support"
"""For each cut, the highest threshold under which its share is sure to stay known."""
_MONTH = 31
_YEAR = 12 * _MONTH


@dataclass(frozen=True)
class CareerSpec:
    """Dates of passes, an exam log or, with `not_passed`, counts. See `docimo.careers`."""

    passed: str | None = None
    student: str | None = None
    started: str | None = None
    as_of: date | str | None = None
    years: str | Sequence[float] = (1, 2, 3)
    not_passed: Names | None = None
    attempted: str | None = None
    result: str | None = None
    passing: Results | None = None
    failing: Results | None = None

    @property
    def is_log(self) -> bool:
        settings = (self.attempted, self.result, self.passing, self.failing)
        return any(setting is not None for setting in settings)

    def cuts(self) -> list[float]:
        """In years; none for counted outcomes."""
        if self.not_passed is not None:
            return []
        try:
            cuts = [float(cut) for cut in listed(self.years)]
        except ValueError:
            cuts = []
        rising = cuts == sorted(set(cuts)) and all(0 < cut < 100 for cut in cuts)
        if not rising or not 0 < len(cuts) < MAX_POINTS:
            raise InputError(f"Give 1 to {MAX_POINTS - 1} rising numbers of years (--years 1,2,3).")
        return cuts


def career_rows(
    reading: Reading, spec: CareerSpec, unit: Sequence[str], min_answers: int
) -> pl.DataFrame:
    """A row for each unit, with its keys and FIELDS."""
    return supported_rows(reading, spec, unit, min_answers).drop(SUPPORT)


def supported_rows(
    reading: Reading, spec: CareerSpec, unit: Sequence[str], min_answers: int
) -> pl.DataFrame:
    """The same with SUPPORT, for figures that are kept and may meet a higher threshold later."""
    check_free(unit, FIELDS)
    _check_one_kind(spec)
    if spec.not_passed is not None:
        rows = _outcomes(reading, spec, unit, min_answers)
        return rows.with_columns(pl.concat_list("n").alias(SUPPORT))
    careers = read_student_careers(reading, spec, unit)
    return estimated_rows(reading, careers, spec.cuts(), min_answers)


@dataclass(frozen=True)
class StudentCareers:
    keys: pl.DataFrame
    rows: pl.DataFrame
    """For each student in each unit: its `group`, the `year` of the start, and the days
    `followed` and `to_pass`. A pass after the as-of date has not happened."""
    notes: Sequence[str]
    """What to say about the attempts, unless every unit is withheld."""


def read_student_careers(reading: Reading, spec: CareerSpec, unit: Sequence[str]) -> StudentCareers:
    _check_one_kind(spec)
    if not (spec.student and spec.as_of):
        raise InputError(
            "Careers need the student and the date up to which the file is complete "
            "(--student, --as-of). For counted outcomes, name --passed and --not-passed instead."
        )
    as_of = given_date(spec.as_of, "The as-of date")
    attempts = _attempts(reading, spec, [*unit, spec.student], as_of)
    data = grouped(reading, attempts.rows, unit)
    student = clean(data.rows.get_column(spec.student))
    if student.has_nulls():
        index = student.is_null().arg_max() or 0
        raise reading.fault(data.rows, index, spec.student, "name the student.")

    careers = (
        data.rows.select(STARTED, PASSED, group=data.group, student=student)
        .group_by("group", "student")
        .min()
    )
    if repeats := data.rows.height - careers.height:
        reading.note(f"{counted(repeats, 'further attempt')} joined the same student's first.")
    start = _calendar_day(pl.col(STARTED))
    rows = careers.select(
        "group",
        year=pl.col(STARTED).dt.year(),
        followed=_calendar_day(pl.lit(as_of)) - start,
        to_pass=pl.when(pl.col(PASSED) <= as_of).then(_calendar_day(pl.col(PASSED)) - start),
    )
    return StudentCareers(data.keys, rows, attempts.notes)


def estimated_rows(
    reading: Reading, careers: StudentCareers, cuts: Sequence[float], min_answers: int
) -> pl.DataFrame:
    """As `supported_rows`, for careers that are already read."""
    rows = _estimated(careers.keys, careers.rows, cuts, min_answers)
    if not rows["withheld"].all():
        for note in careers.notes:
            reading.note(note)
    return rows


def days_in(years: float) -> float:
    """In the days of `StudentCareers`."""
    return round(years * _YEAR, 6)


def under_threshold(rows: pl.DataFrame, keys: Sequence[str], min_answers: int) -> pl.DataFrame:
    """Shown rows of `supported_rows`, without the shares that a higher threshold makes unknown."""
    share = np.array(rows["passed_within"].to_list(), dtype=float).T
    support = np.array(rows[SUPPORT].to_list()).T
    known = ~np.isnan(share) & (support >= min_answers)
    reached = np.maximum.accumulate(np.where(known, share, 0))
    return _indexes(rows.select(keys), rows["n"].to_numpy(), reached, known, min_answers)


def _check_one_kind(spec: CareerSpec) -> None:
    if spec.is_log and (spec.passed or spec.not_passed is not None):
        raise InputError(
            "An exam log (--attempted, --result, --passing) takes neither --passed nor "
            "--not-passed. Give one kind or the other."
        )


def _attempts(reading: Reading, spec: CareerSpec, career: Sequence[str], as_of: date) -> Attempts:
    if not spec.is_log:
        if not (spec.started and spec.passed):
            raise InputError(
                "Name the dates of the start and the pass (--started, --passed). For a log with "
                "a row for each attempt, give --attempted, --result and --passing instead."
            )
        return from_passes(reading, career, spec.started, spec.passed, as_of)
    if not (spec.attempted and spec.result) or spec.passing is None or spec.passing in ("", []):
        raise InputError(
            "An exam log needs the attempt's date (--attempted), its result (--result) and the "
            "results that pass (--passing), such as yes or >=18. What passes is never guessed."
        )
    return from_log(
        reading,
        career,
        started=spec.started,
        attempted=spec.attempted,
        result=spec.result,
        passing=spec.passing,
        failing=spec.failing,
        as_of=as_of,
    )


def _estimated(
    keys: pl.DataFrame, careers: pl.DataFrame, cuts: Sequence[float], min_answers: int
) -> pl.DataFrame:
    """A group is followed only as long as `min_answers` of its students could be.

    Otherwise its late shares would be the careers of its few earliest students. That cannot
    happen where all have passed.
    """
    followed, to_pass = pl.col("followed"), pl.col("to_pass")
    all_passed = (to_pass <= followed).fill_null(False).all().over("group")
    horizon = followed.top_k(max(min_answers, 1)).min().over("group")
    end = pl.when(all_passed).then(followed).otherwise(pl.min_horizontal(followed, horizon))
    observed = careers.select(
        "group",
        days=pl.min_horizontal(to_pass, end),
        passed=(to_pass <= end).fill_null(False),
        reach=pl.when(all_passed).then(math.inf).otherwise(followed),
    )
    group, days, passed, reach = (column.to_numpy() for column in observed)
    limits = [days_in(cut) for cut in cuts]
    estimate = passed_within(group, days, passed, limits, min_answers)
    rows = _indexes(keys, np.bincount(group), estimate.share, estimate.known, min_answers)
    reaching = [np.bincount(group, reach >= limit) for limit in limits]
    support = np.minimum(reaching, (1 + ROUNDING) / estimate.weight).astype(np.int64)
    return rows.with_columns(pl.Series(SUPPORT, support.T).arr.to_list())


def _calendar_day(day: pl.Expr) -> pl.Expr:
    """A count of days in which every month is equally long, so that every anniversary is too.

    A year from 29 February is thus complete on 1 March, where there is no leap day.
    """
    return day.dt.year() * _YEAR + day.dt.month().cast(pl.Int32) * _MONTH + day.dt.day()


def _outcomes(
    reading: Reading, spec: CareerSpec, unit: Sequence[str], min_answers: int
) -> pl.DataFrame:
    failing = reading.names(spec.not_passed)
    columns = reading.names([spec.passed or "", *failing])
    if not failing or len(columns) <= len(failing):
        raise InputError("Name different columns for those who passed and those who did not.")
    data = grouped(reading, reading.collect([*unit, *columns]), unit)
    values = read_tallies(reading, data.rows, columns)
    if values.sum() > indexes.MAX_ANSWERS:
        raise InputError(f"{reading.name} counts over {indexes.MAX_ANSWERS:,} students.")
    counts = sum_by(data.group, values, data.keys.height)
    n = counts.sum(axis=0)
    share = counts[:1] / np.maximum(n, 1)
    return _indexes(data.keys, n, share, np.ones(share.shape, dtype=bool), min_answers)


def _indexes(
    keys: pl.DataFrame, n: Ints, share: Floats, known: Bools, min_answers: int
) -> pl.DataFrame:
    points, settled = len(share) + 1, known[-1]
    shares = np.diff(share, axis=0, prepend=0, append=1)
    # Letters and quantiles are decided in integers. On this grid, a share that is exactly a
    # boundary, or exactly a number of students, stays so despite rounding in the estimate.
    unit = np.maximum(n, 1) * math.lcm(2, points)
    total = unit * np.maximum(indexes.MAX_ANSWERS // unit, 1)
    counts = np.diff(np.vstack([0 * total, np.rint(share * total).astype(np.int64), total]), axis=0)
    single = {
        "letter": pl.Series(indexes.letter_names(points)).gather(indexes.letter(counts)),
        "mbi": pl.Series(indexes.mbi(shares, default_values(points))),
        "sdi": pl.Series(100 * share.mean(axis=0)),
        "qbi": pl.Series(indexes.qbi(counts)),
    }
    within = [
        pl.Series(f"{k}", row, nan_to_null=True)
        for k, row in enumerate(np.where(known, share, np.nan))
    ]
    figures = pl.DataFrame(within).select(
        passed_within=pl.concat_list(pl.all()),
        **{name: pl.when(pl.Series(settled)).then(values) for name, values in single.items()},
        sdi_min=100 * share.mean(axis=0),
        sdi_max=100 * np.where(known, share, 1).mean(axis=0),
    )
    visible = pl.Series(enough(n, min_answers))
    return keys.with_columns(n=n, withheld=~visible).hstack(
        figures.select(pl.when(visible).then(pl.all()).name.keep())
    )
