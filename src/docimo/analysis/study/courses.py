"""The scorecards of a study, from each offering up to the whole university.

An offering is a course in one term and, where the answers name one, with one teacher. Whether
it may be shown is decided once, and every wider figure is a total of shown offerings.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from docimo.analysis.scorecard import part_names, pooled_scorecard, scorecard
from docimo.analysis.study.facts import NO_FACTS
from docimo.analysis.study.keys import study_keys, term_number
from docimo.analysis.study.respondents import answered_runs, counted_once
from docimo.analysis.study.sections import Policy
from docimo.analysis.study.summary import summarise
from docimo.analysis.withholding import shown, shown_parts, total_of_split
from docimo.domain.arrays import Bools
from docimo.domain.errors import InputError
from docimo.domain.keys import group_rows
from docimo.domain.outline import Outline
from docimo.domain.scales import Question, headline
from docimo.domain.tally import Tally
from docimo.domain.text import fold

OFFERING = ("course", "term", "teacher")
_COURSE_WORDS = ("course", "class", "module", "corso", "insegnamento", "kurs", "lehrveranstaltung")


@dataclass(frozen=True)
class Courses:
    """The frames from `scores` on have the fields of `docimo.score`."""

    noun: str
    """What the units are called, where they are not courses."""
    policy: Policy
    terms: Sequence[str]
    parts: Tally
    """Keyed by course, term, teacher and split."""
    offerings: Tally
    """Every offering, withheld or not, keyed by course, term and teacher."""
    current: Bools
    """The offerings in the policy's period, on which the scorecards rest."""
    facts: pl.DataFrame
    """Title, department, teachers and enrolment, by course and term."""
    described: pl.DataFrame
    """Each offering's keys and facts."""
    summary: pl.DataFrame
    """One row per course."""
    scores: pl.DataFrame
    runs: pl.DataFrame
    """By course and term, in calendar order."""
    by_offering: pl.DataFrame
    split_name: str
    departments: pl.DataFrame | None
    university: pl.DataFrame

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.offerings.questions

    @cached_property
    def teachers(self) -> pl.DataFrame | None:
        """The scores by offering, where the answers name teachers."""
        return self.by_offering if self.offerings.keys["teacher"].count() else None

    @cached_property
    def teachers_now(self) -> pl.DataFrame:
        """The period's scores by course and teacher."""
        if self.teachers is None:
            return self.scores.with_columns(teacher=pl.lit(None, pl.String))
        visible = shown(self.offerings, self.policy.min_answers) & self.current
        return pooled_scorecard(self.offerings.only(self.current), visible, ["course", "teacher"])

    @cached_property
    def splits(self) -> pl.DataFrame | None:
        return self.split_by(["course"])

    def split_by(self, keys: Sequence[str]) -> pl.DataFrame | None:
        """The scores of the period's parts, for each of these keys."""
        if not self.split_name:
            return None
        parts = self.parts
        parts = parts.with_keys(parts.keys.with_columns(part_names(parts.keys["split"])))
        kept = self.current[group_rows(parts.keys, OFFERING)[0]]
        visible = shown_parts(parts, OFFERING, self.policy.min_answers) & kept
        return pooled_scorecard(parts.only(kept), visible, [*keys, "split"])

    @cached_property
    def outline(self) -> Outline:
        return Outline(
            noun=self.noun,
            questions=self.questions,
            terms=tuple(self.terms),
            period=self.policy.period,
            min_answers=self.policy.min_answers,
            split_name=self.split_name,
            has_departments=self.departments is not None,
            has_turnout=self.summary["turnout"].count() > 0,
            has_fair="fair" in self.summary.columns,
            min_turnout=self.policy.min_turnout,
        )

    @property
    def headline(self) -> str | None:
        return headline(self.questions)


def units_as_courses(
    tally: Tally, unit: Sequence[str], by: str | None, min_answers: int
) -> Courses:
    """The result of `score` as a study without terms or facts."""
    keys = study_keys(tally.keys, unit, term=None, teacher=None, split=by)
    noun = "course" if any(fold(name).startswith(_COURSE_WORDS) for name in unit) else "unit"
    return assess(tally.with_keys(keys), noun, Policy(min_answers=min_answers), split_name=by or "")


def assess(
    parts: Tally,
    noun: str,
    policy: Policy,
    terms: Sequence[str] = (),
    facts: pl.DataFrame = NO_FACTS,
    split_name: str = "",
) -> Courses:
    """`parts` is keyed by course, term, teacher and split."""
    if headline(parts.questions) is None:
        raise InputError("A report needs a question with a best end; all have a middle ideal.")
    offerings = total_of_split(parts, OFFERING, policy.min_answers)
    visible = shown(offerings, policy.min_answers)
    current = _in_period(offerings, visible, terms, policy)
    now, shown_now = offerings.only(current), visible & current
    described = _described(offerings.keys, facts, current, terms)

    by_offering, lead = scorecard(offerings, visible), headline(parts.questions)
    answered, run = answered_runs(described, by_offering), ["course", "term"]

    def total(*keys: str) -> pl.DataFrame:
        rows = pooled_scorecard(now.with_keys(described), shown_now, keys)
        return counted_once(rows, answered.filter("current"), keys, lead)

    runs = counted_once(pooled_scorecard(offerings, visible, run), answered, run, lead)
    runs = runs.sort(pl.col("course").rle_id(), term_number(terms), maintain_order=True)
    scores, university, departments = total("course"), total(), None
    if described["department"].is_not_null().any():
        departments = total("department").drop_nulls("department")
    summary = summarise(
        described, by_offering, scores, departments, university, offerings.questions, policy
    )
    return Courses(
        noun=noun,
        policy=policy,
        terms=terms,
        parts=parts,
        offerings=offerings,
        current=current,
        facts=facts,
        described=described,
        summary=summary,
        scores=scores,
        runs=runs,
        by_offering=by_offering,
        split_name=split_name,
        departments=departments,
        university=university,
    )


def _in_period(offerings: Tally, visible: Bools, terms: Sequence[str], policy: Policy) -> Bools:
    """For "latest": each course's last term with a score or, if it has none, its last term."""
    if policy.period == "all":
        return np.ones(offerings.groups, dtype=bool)
    if policy.period == "current":
        return offerings.keys.select(term_number(terms) == len(terms) - 1).to_series().to_numpy()
    has_score = visible[[question.scored for question in offerings.questions]].any(axis=0)
    when = pl.col("when")
    last = pl.coalesce(when.filter("has_score").max(), when.max()).over("course")
    keys = offerings.keys.with_columns(when=term_number(terms), has_score=np.asarray(has_score))
    return keys.select(when == last).to_series().to_numpy()


def _described(
    offerings: pl.DataFrame, facts: pl.DataFrame, current: Bools, terms: Sequence[str]
) -> pl.DataFrame:
    """Each offering with its facts. A course that moved counts in its latest department."""
    joined = offerings.with_columns(current=current, when=term_number(terms)).join(
        facts, on=["course", "term"], how="left", nulls_equal=True, maintain_order="left"
    )
    latest = pl.col("title", "department").sort_by("when").drop_nulls().last().over("course")
    named = pl.when(pl.col("teacher").is_not_null()).then(pl.concat_list("teacher"))
    return joined.with_columns(latest, teachers=pl.coalesce(named, "teachers"))
