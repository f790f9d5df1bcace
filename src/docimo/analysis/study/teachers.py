"""What each teacher may see: the offerings that they taught, and nobody else's."""

from dataclasses import dataclass

import polars as pl

from docimo.analysis.scorecard import pooled_scorecard
from docimo.analysis.study.attention import is_divided
from docimo.analysis.study.courses import Courses
from docimo.analysis.study.keys import term_number
from docimo.analysis.study.summary import summarise
from docimo.analysis.withholding import shown


@dataclass(frozen=True)
class Teaching:
    """A series is one teacher's runs of one course. Its number stands in the `course` column."""

    series: pl.DataFrame
    """Each number's `reader`, and the course's `code`."""
    summary: pl.DataFrame
    """As for courses, from the series' last run with a score."""
    scores: pl.DataFrame
    runs: pl.DataFrame


def teaching(courses: Courses) -> Teaching:
    """Answers that name no teacher are about the whole course, and count for all who taught it."""
    everyone = pl.col("teachers").explode().drop_nulls().unique().implode().over("course", "term")
    readers = pl.when(pl.col("teacher").is_null()).then(everyone).otherwise("teachers")
    taught = (
        courses.described.with_row_index("offering")
        .with_columns(reader=readers, code="course")
        .explode("reader")
        .drop_nulls("reader")
        .with_columns(course=pl.struct("reader", "code").rank("dense").cast(pl.String))
        .sort("reader", "code", "when", "offering")
    )
    if taught.is_empty():
        nothing = courses.summary.clear(), courses.scores.clear(), courses.runs.clear()
        return Teaching(taught.select("reader", "code", "course"), *nothing)
    places, run, policy = taught["offering"].to_numpy(), ["course", "term"], courses.policy
    tally = courses.offerings.take(places).with_keys(taught.select(run))
    visible = shown(courses.offerings, policy.min_answers)[:, places]
    runs = pooled_scorecard(tally, visible, run)
    runs = runs.sort(pl.col("course").rle_id(), term_number(courses.terms), maintain_order=True)
    if policy.period != "current":
        headlines = runs.filter(question=courses.headline).select(*run, "withheld")
        when = pl.col("when")
        last = pl.coalesce(when.filter(~pl.col("withheld")).max(), when.max()).over("course")
        taught = taught.join(headlines, run, nulls_equal=True, maintain_order="left")
        taught = taught.with_columns(current=when == last)
    now = taught.filter("current")
    scores = runs.join(now, run, "semi", nulls_equal=True, maintain_order="left")
    scores = scores.with_columns(divided=is_divided(courses))
    summary = summarise(
        taught, runs, scores, courses.departments, courses.university, courses.questions, policy
    )
    series = now.select("reader", "code", "course").unique(maintain_order=True)
    return Teaching(series, summary, scores, runs)


def sole_teachers(courses: Courses) -> dict[str, str]:
    """The courses that one teacher taught alone in every term, with that teacher."""
    teachers = pl.col("teachers")
    alone = (teachers.n_unique() == 1) & (teachers.first().list.len() == 1)
    teams = courses.described.group_by("course").agg(teachers.first().list.first(), alone=alone)
    return dict(teams.filter("alone").select("course", "teachers").iter_rows())
