"""The study's fair scores: its default way to compare courses or teachers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl
from pydantic import Field

from docimo.analysis.factors.cells import FactorCells
from docimo.analysis.fair.fairness import NO_SCORES, Fairness, assess_fairly
from docimo.analysis.fair.reading import FactorColumns
from docimo.analysis.fair.sample import FairSpec
from docimo.analysis.study.courses import OFFERING, Courses
from docimo.analysis.study.facts import FactRows, fact_rows
from docimo.analysis.study.sections import Columns, CoursesSection, Section, starts_in
from docimo.domain.errors import DocimoError, InputError
from docimo.domain.keys import respelt
from docimo.domain.tally import Tally
from docimo.domain.text import counted, listed
from docimo.files.reading import Reading

NO_FIT = "There are no fair scores."


class FairSection(Section):
    enabled: bool = True
    unit: Literal["course", "teacher"] = "course"
    factors: Columns | None = Field(default=None, alias="for")
    categorical: Columns | None = None
    log: Columns | None = None
    raters: bool = True
    """Whether respondents get an effect each, where the answers name them."""
    exact: bool = False

    @property
    def columns(self) -> list[str]:
        return [*listed(self.factors), *listed(self.categorical), *listed(self.log)]


@dataclass(frozen=True)
class StudyFair:
    fairness: Fairness
    taught: pl.DataFrame | None
    """Course and teacher, where the teachers are scored."""

    @property
    def by_course(self) -> pl.DataFrame | None:
        """The headline's fair score of each course, where the courses are scored."""
        if self.taught is not None:
            return None
        rows = self.fairness.keyed(self.fairness.figures.filter(question=self.fairness.headline))
        return rows.select("course", "fair", "fair_low", "fair_high", "band")


def run_fair(
    section: FairSection, facts: Sequence[CoursesSection], courses: Courses, readings: list[Reading]
) -> StudyFair | None:
    """Notes go to the first reading, that of the answers.

    Without a fit it is None, and a note says why. If the study file asked for one, it is an error.
    """
    if not section.enabled:
        return None
    answers, tally = readings[0], courses.offerings
    if section.unit == "teacher":
        tally = _with_teachers(courses, answers)
    cells = _factors(section, facts, tally, readings)
    others = [key for key in OFFERING if key != section.unit and tally.keys[key].count()]
    spec = FairSpec(
        unit=[section.unit],
        offering=others,
        raters=section.raters,
        min_answers=courses.policy.min_answers,
        exact=section.exact or None,
        noun=courses.noun if section.unit == "course" else "teacher",
        class_keys=["course", "term"],
    )
    try:
        fairness = assess_fairly(tally, cells, spec)
    except DocimoError as error:
        if section != FairSection():
            raise type(error)(f"In [fair]: {error}") from None
        answers.note(f"{NO_FIT} {error}")
        return None
    for note in fairness.notes:
        answers.note(note if note.startswith(NO_SCORES) else f"Fair scores: {note}")
    taught = tally.keys.select("course", "teacher").drop_nulls().unique(maintain_order=True)
    return StudyFair(fairness, taught if section.unit == "teacher" else None)


def _with_teachers(courses: Courses, answers: Reading) -> Tally:
    """The offerings whose answers are about one known teacher."""
    tally = courses.offerings
    listed = tally.keys.join(
        courses.facts, on=["course", "term"], how="left", nulls_equal=True, maintain_order="left"
    )
    alone = pl.when(pl.col("teachers").list.len() == 1).then(pl.col("teachers").list.first())
    teacher = tally.keys["teacher"] if tally.keys["teacher"].count() else listed.select(alone)[:, 0]
    if not teacher.count():
        raise InputError(
            'In [fair], unit = "teacher" needs a `teacher` column in [answers], or one in '
            "[courses] that gives some runs a single teacher."
        )
    if nameless := teacher.null_count():
        answers.note(
            f"Fair scores: {counted(nameless, 'run')} with several teachers or none "
            "cannot count for any one of them."
        )
    keys = tally.keys.with_columns(teacher=teacher)
    return tally.with_keys(keys).only(teacher.is_not_null().to_numpy())


def _factors(
    section: FairSection, facts: Sequence[CoursesSection], tally: Tally, readings: list[Reading]
) -> FactorCells:
    """Each offering's factors, each from the first table of courses that has its column."""
    cells = FactorCells((), np.zeros((0, tally.groups)), {})
    if not section.columns:
        return cells
    if not facts:
        raise InputError("In [fair], `for` names columns of the [courses] table. Add that section.")
    wanted = [section.factors, section.categorical, section.log]
    for table in facts:
        reading, here = table.reading(), wanted
        if table is not facts[-1]:
            here = [[n for n in listed(names) if starts_in(n, reading)] for names in wanted]
            wanted = [[n for n in listed(names) if not starts_in(n, reading)] for names in wanted]
        if any(here):
            more = _factors_in(table, FactorColumns.named(reading, *here), tally, readings)
            cells = FactorCells(
                cells.names + more.names,
                np.vstack([cells.values, more.values]),
                cells.levels | more.levels,
                cells.logged + more.logged,
            )
    return cells


def _factors_in(
    facts: CoursesSection, columns: FactorColumns, tally: Tally, readings: list[Reading]
) -> FactorCells:
    table = fact_rows(facts, tally.keys, more=columns.names)
    cells = columns.read(table.reading, table.rows)
    pairs = _describing_rows(table, tally)
    values = np.full((len(cells.names), tally.groups), np.nan)
    for name, of_rows, of_offerings in zip(cells.names, cells.values, values, strict=True):
        known = pairs.with_columns(value=of_rows[pairs["row"].to_numpy()]).drop_nans("value")
        known = known.filter(pl.col("fit") == pl.col("fit").max().over("offering"))
        if (clash := known.filter(pl.col("value") != pl.first("value").over("offering"))).height:
            problem = (
                f"an earlier row says otherwise for {clash['course'][0]!r}. A factor needs one "
                "value for each run: correct one of them, or name the `term` column."
            )
            raise table.reading.fault(table.rows, clash["row"][0], name, problem)
        of_offerings[known["offering"].to_numpy()] = known["value"].to_numpy()
    cells = replace(cells, values=values)
    if lacking := int((~cells.complete & tally.answers().any(axis=0)).sum()):
        readings[0].note(
            f"Fair scores: Left out {counted(lacking, 'run')} for which "
            f"{table.reading.name} lacks a factor."
        )
    return cells


def _describing_rows(table: FactRows, tally: Tally) -> pl.DataFrame:
    """The rows that could describe each offering. One that names its term or teacher fits best."""
    rows = table.keys.with_columns(respelt(table.keys["teacher"], tally.keys["teacher"]))
    offerings = tally.keys.with_row_index("offering").filter(tally.asked.sum(axis=0) > 0)
    pairs = offerings.join(rows.with_row_index("row"), on="course").sort("row")
    term, teacher = (pl.col(key) == pl.col(f"{key}_right") for key in ("term", "teacher"))
    fit = 2 * term.fill_null(False).cast(pl.Int8) + teacher.fill_null(False).cast(pl.Int8)
    return pairs.filter(term.fill_null(True)).with_columns(fit=fit)
