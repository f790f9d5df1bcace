"""A study's [careers] section: exam careers, beside each course's feedback."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from docimo.analysis.blend import Blended, blend_rows
from docimo.analysis.careers import FIELDS, CareerSpec, career_rows
from docimo.analysis.study.courses import Courses
from docimo.analysis.study.keys import respelt_terms, study_keys, term_number
from docimo.analysis.study.sections import Columns, FileSection, Policy
from docimo.domain.keys import respelt
from docimo.domain.terms import in_order
from docimo.files.reading import Reading


class CareersSection(FileSection):
    course: Columns
    passed: str | None = None
    term: Columns | None = None
    student: str | None = None
    started: str | None = None
    as_of: date | str | None = None
    years: Sequence[float] = (1, 2, 3)
    not_passed: Columns | None = None
    attempted: str | None = None
    result: str | None = None
    passing: str | list[str] | None = None
    failing: str | list[str] | None = None


@dataclass(frozen=True)
class CourseCareers:
    rows: pl.DataFrame
    """One row per course, with the `term` that it covers, or null for all."""
    years: list[float]
    blend: Blended | None


def run_careers(
    section: CareersSection,
    policy: Policy,
    declared_terms: Sequence[str],
    courses: Courses | None,
    readings: list[Reading],
) -> CourseCareers:
    reading = section.reading()
    readings.append(reading)
    spec = CareerSpec(**section.model_dump(include=set(CareerSpec.__dataclass_fields__)))
    course = reading.names(section.course)
    term = reading.names(section.term) if policy.period != "all" else []
    rows = career_rows(reading, spec, [*course, *term], policy.min_answers)
    rows = study_keys(rows, course, term=term).hstack(rows.select(FIELDS))
    if courses is None:
        return CourseCareers(_one_term_each(rows, None, declared_terms), spec.cuts(), None)
    return beside_feedback(rows, spec.cuts(), courses, declared_terms)


def beside_feedback(
    rows: pl.DataFrame, years: list[float], courses: Courses, declared_terms: Sequence[str]
) -> CourseCareers:
    """`rows` are careers by course and term."""
    summary, weight = courses.summary, courses.policy.opinion_weight
    rows = rows.with_columns(
        respelt(rows["course"], summary["course"]), respelt_terms(rows["term"], summary["term"])
    )
    rows = _one_term_each(rows, summary, declared_terms)
    blend = blend_rows(courses.scores, courses.questions, rows, ["course"], weight)
    return CourseCareers(rows, years, blend)


def _one_term_each(
    rows: pl.DataFrame, summary: pl.DataFrame | None, declared_terms: Sequence[str]
) -> pl.DataFrame:
    """The term of the course's scorecard if it has outcomes to show, or else the last that has."""
    terms = in_order(set(rows["term"].drop_nulls()), declared_terms)
    same = pl.repeat(False, pl.len())
    if summary is not None:
        scored = pl.col("course").replace_strict(summary["course"], summary["term"], default=None)
        same = pl.col("term").eq_missing(scored)
    preference = (pl.col("course").rle_id(), ~pl.col("withheld"), same, term_number(terms))
    return rows.sort(preference).filter(pl.col("course").is_last_distinct())
