"""Counting a file's careers by outcome, to tell later how many of them another file changes."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import polars as pl

from docimo.analysis.career_dates import PASSED, STARTED
from docimo.analysis.careers import _YEAR, CareerSpec, _attempts, _calendar_day
from docimo.analysis.grouping import grouped
from docimo.domain.keys import clean
from docimo.files.dates import given_date
from docimo.files.reading import Reading

DECIDED = "decided"
"""The students who have passed, or have been followed to the first cut. Others tell little."""


def career_counts(reading: Reading, spec: CareerSpec, column: str) -> dict[str, dict[str, Any]]:
    """For each course code, its `figures` and a `digest` that does not depend on the cuts.

    The figures are DECIDED and each cut. Each counts students by year of start and outcome.
    """
    careers, codes = _careers(reading, spec, column)
    limits = {f"{cut:g}": round(cut * _YEAR, 6) for cut in spec.cuts()}
    within = {cut: (pl.col("to_pass") < limit).fill_null(False) for cut, limit in limits.items()}
    followed = {cut: pl.col("followed") >= limit for cut, limit in limits.items()}
    first = next(iter(limits))
    groups = {cut: (followed[cut], within[cut]) for cut in limits}
    groups[DECIDED] = (followed[first] | within[first], pl.sum_horizontal(within.values()))

    figures: dict[int, dict[str, dict[str, int]]] = defaultdict(lambda: {f: {} for f in groups})
    for figure, (belongs, outcome) in groups.items():
        label = pl.format("{} {}", "year", outcome.cast(pl.Int8)).alias("label")
        for group, name, students in careers.filter(belongs).group_by("group", label).len().rows():
            figures[group][figure][name] = students
    days = careers.sort("followed", "to_pass").group_by("group").agg("followed", "to_pass")
    return {
        codes[group]: {"figures": figures[group], "digest": _digest(lists)}
        for group, *lists in days.iter_rows()
    }


def _careers(reading: Reading, spec: CareerSpec, column: str) -> tuple[pl.DataFrame, list[str]]:
    """One row for each student in each course, and the code of each `group`."""
    assert spec.student
    assert spec.as_of
    as_of = given_date(spec.as_of, "The as-of date")
    attempts = _attempts(reading, spec, [column, spec.student], as_of)
    data = grouped(reading, attempts.rows, [column])
    rows = data.rows.select(
        STARTED, PASSED, group=data.group, student=clean(data.rows[spec.student])
    )
    start = _calendar_day(pl.col(STARTED))
    careers = (
        rows.group_by("group", "student")
        .min()
        .select(
            "group",
            year=pl.col(STARTED).dt.year(),
            followed=_calendar_day(pl.lit(as_of)) - start,
            to_pass=pl.when(pl.col(PASSED) <= as_of).then(_calendar_day(pl.col(PASSED)) - start),
        )
    )
    return careers, data.keys[column].to_list()


def _digest(days: Iterable[list[int | None]]) -> str:
    return hashlib.sha256(repr(days).encode()).hexdigest()
