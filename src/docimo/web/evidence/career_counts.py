"""Counting a file's careers by outcome, to tell later how many of them another file changes."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from docimo.analysis.careers import StudentCareers, days_in

DECIDED = "decided"
"""The students who have passed, or have been followed to the first cut. Others tell little."""


def career_counts(students: StudentCareers, cuts: Sequence[float]) -> dict[str, dict[str, Any]]:
    """For each course code, its `figures` and a `digest` that does not depend on the cuts.

    The figures are DECIDED and each cut. Each counts students by year of start and outcome.
    """
    careers, codes = students.rows, students.keys.to_series().to_list()
    limits = {f"{cut:g}": days_in(cut) for cut in cuts}
    within = {cut: (pl.col("to_pass") < limit).fill_null(False) for cut, limit in limits.items()}
    followed = {cut: pl.col("followed") >= limit for cut, limit in limits.items()}
    first = next(iter(limits))
    groups = {cut: (followed[cut], within[cut]) for cut in limits}
    groups[DECIDED] = (followed[first] | within[first], pl.sum_horizontal(within.values()))

    figures: dict[int, dict[str, dict[str, int]]] = defaultdict(lambda: {f: {} for f in groups})
    for figure, (belongs, outcome) in groups.items():
        label = pl.format("{} {}", "year", outcome.cast(pl.Int8)).alias("label")
        for group, name, size in careers.filter(belongs).group_by("group", label).len().rows():
            figures[group][figure][name] = size
    days = careers.sort("followed", "to_pass").group_by("group").agg("followed", "to_pass")
    return {
        codes[group]: {"figures": figures[group], "digest": _digest(lists)}
        for group, *lists in days.iter_rows()
    }


def _digest(days: Iterable[list[int | None]]) -> str:
    return hashlib.sha256(repr(days).encode()).hexdigest()
