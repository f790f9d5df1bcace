"""Which courses need attention first, and why.

A score is flagged on its interval, so that a small class's bad luck does not head the list.
"""

from collections.abc import Iterator

import polars as pl

from docimo.analysis.study.courses import Courses
from docimo.stats.indexes import divided_above

FIRST, WATCH = "first", "watch"
_SCHEMA = {"course": pl.String, "level": pl.String, "reason": pl.String}
_DIVIDED_FROM = 10
"""Fewer answers than this spread out by chance."""


def attention(courses: Courses, careers: pl.DataFrame | None = None) -> pl.DataFrame:
    """Course, level and reasons, the most pressing first."""
    found = [
        *_low_scores(courses),
        *_weak_teachers(courses),
        *_falls(courses),
        *_weak_questions(courses),
        *_slow_careers(courses, careers),
    ]
    return (
        pl.DataFrame(found, schema=_SCHEMA, orient="row")
        .group_by("course", maintain_order=True)
        .agg(pl.col("level").sort_by(pl.col("level") != FIRST).first(), reasons="reason")
        .join(courses.summary.select("course", "sdi_high"), on="course", maintain_order="left")
        .sort(pl.col("level") != FIRST, "sdi_high", nulls_last=True, maintain_order=True)
        .drop("sdi_high")
    )


def marked_scores(courses: Courses) -> pl.DataFrame:
    """The courses' scores, with whether the class is `divided`.

    A class that agrees on each of its teachers is not, however much the teachers differ.
    """
    divided = courses.teachers_now.filter(is_divided(courses))
    cell = pl.struct("course", "question")
    on_a_teacher = cell.is_in(divided.select(cell).to_series().implode())
    return courses.scores.with_columns(divided=is_divided(courses) & on_a_teacher)


def is_divided(courses: Courses) -> pl.Expr:
    """For rows of scores: whether opinion is split between the two ends."""
    limits = {q.name: divided_above(q.scale.points) for q in courses.questions}
    limit = pl.col("question").replace_strict(limits, default=None, return_dtype=pl.Float64)
    counts = pl.col("counts").list
    between = counts.slice(1, counts.len() - 2).list.max().fill_null(0)
    ends_lead = pl.min_horizontal(counts.first(), counts.last()) >= between
    spread = (pl.col("dispersion") > limit) & ends_lead
    return (spread & (pl.col("n") >= _DIVIDED_FROM)).fill_null(False)


def _low_scores(courses: Courses) -> Iterator[tuple[str, str, str]]:
    policy, high = courses.policy, pl.col("sdi_high")
    for course in courses.summary.filter(high < policy.attention_below)["course"]:
        yield course, FIRST, f"The score is clearly below {policy.attention_below:g}."
    behind = courses.summary.filter(
        high >= policy.attention_below, high < pl.col("benchmark") - policy.margin
    )
    for course, whom in behind.select("course", "compared_with").iter_rows():
        yield course, WATCH, f"The score is at least {policy.margin:g} points below the {whom}’s."


def _weak_teachers(courses: Courses) -> Iterator[tuple[str, str, str]]:
    """A colleague's high score can hide a low one. Only overseers are shown these reasons."""
    limit = courses.policy.attention_below
    scores = courses.teachers_now.filter(question=courses.headline, withheld=False)
    shared = scores.drop_nulls("teacher").filter(pl.len().over("course") > 1)
    weak = shared.filter(pl.col("sdi_high") < limit)
    for course, teacher in weak.select("course", "teacher").iter_rows():
        yield course, FIRST, f"The score of its teacher {teacher} is clearly below {limit:g}."


def _falls(courses: Courses) -> Iterator[tuple[str, str, str]]:
    before = pl.col("term", "sdi_low").shift().over("course").name.prefix("earlier_")
    runs = courses.runs.filter(question=courses.headline, withheld=False).with_columns(before)
    runs = runs.join(courses.summary, ["course", "term"], "semi", maintain_order="left")
    for run in runs.filter(pl.col("sdi_high") < pl.col("earlier_sdi_low")).to_dicts():
        yield run["course"], WATCH, f"The score has clearly fallen since {run['earlier_term']}."


def _weak_questions(courses: Courses) -> Iterator[tuple[str, str, str]]:
    scored = {question.name: question for question in courses.questions if question.scored}
    middle = {name: (question.scale.points + 1) / 2 for name, question in scored.items()}
    scores = marked_scores(courses).filter(pl.col("question").is_in(list(scored)))
    unfavourable = pl.col("median") > pl.col("question").replace_strict(middle)
    for rule, what in (
        (unfavourable, "Most answers are unfavourable on"),
        (pl.col("divided"), "The class is divided on"),
    ):
        found = scores.filter(rule).group_by("course", maintain_order=True).agg("question")
        for course, names in found.iter_rows():
            which = f"{len(names)} questions" if names[1:] else f"“{scored[names[0]].title}”"
            yield course, WATCH, f"{what} {which}."


def _slow_careers(courses: Courses, careers: pl.DataFrame | None) -> Iterator[tuple[str, str, str]]:
    if careers is not None:
        limit = courses.policy.attention_below
        for course in careers.filter(pl.col("sdi_max") < limit)["course"]:
            yield (
                course,
                WATCH,
                f"Few students pass, or they pass late: careers score below {limit:g}.",
            )
