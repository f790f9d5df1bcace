"""`docimo.score`: ordinal indexes for every unit and question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import polars as pl

from docimo.analysis.grouping import FILE_UNIT, check_free
from docimo.analysis.questionnaire import AnswerSpec, Repeats
from docimo.analysis.scorecard import FIELDS, scorecard, split_scorecard
from docimo.analysis.tallying import tally_answers
from docimo.analysis.withholding import MIN_ANSWERS, shown
from docimo.domain.errors import InputError
from docimo.domain.scales import Question, Scale
from docimo.domain.tally import Tally
from docimo.domain.text import Names
from docimo.files.reading import Reading, Where
from docimo.files.source import Data
from docimo.library.result import Result

if TYPE_CHECKING:
    from docimo.reports.site import Site


@dataclass(frozen=True, repr=False, eq=False)
class Scores(Result):
    unit: tuple[str, ...]
    by: str | None
    min_answers: int
    _tally: Tally = field(repr=False)

    @property
    def questions(self) -> tuple[Question, ...]:
        return self._tally.questions

    def brief(self) -> pl.DataFrame:
        shown = ("question", "n", "withheld", "counts", "letter", "sdi", "sdi_low", "sdi_high")
        return self.rows[[*self._tally.keys.columns, *shown, "qbi"]]

    def site(self) -> "Site":
        from docimo.analysis.study.courses import units_as_courses
        from docimo.reports.scorecards import scorecard_site

        courses = units_as_courses(self._tally, self.unit, self.by, self.min_answers)
        site = scorecard_site("Student feedback", courses, self.provenance)
        site.add_table("scores", self.rows, "Every index, for each row of the result")
        return site


def score(
    data: Data,
    *,
    unit: Names | None = None,
    answers: Names | None = None,
    counts: Names | Mapping[str, str | int] | None = None,
    respondents: str | None = None,
    percent: bool | None = None,
    question: str | None = None,
    respondent: str | None = None,
    repeats: Repeats = "all",
    times: str | None = None,
    unscored: Names | None = None,
    best: int | None = None,
    worst: int | None = None,
    scale: Names | Scale | None = None,
    scales: Mapping[str, Names | Scale] | None = None,
    na: str | Sequence[str | int] | None = None,
    reverse: Names | None = None,
    middle: Names | None = None,
    values: str | Sequence[float] | None = None,
    wording: Mapping[str, str] | None = None,
    by: str | None = None,
    where: Where | None = None,
    min_answers: int = MIN_ANSWERS,
) -> Scores:
    """Score each unit on each question, and overall.

    Parameters
    ----------
    data
        A path, a polars or pandas frame, a list of them, or a `Source`.
    unit
        The columns that say what is scored. Without them, each file is one unit.
    answers, counts
        The columns that hold answers, or else those that hold counts, best first.
        `counts` can also give each column the answer that it counts, as `{"Rated 1": 1, ...}`.
    respondents, percent
        Where `counts` hold percentages, the column with the number of people who answered.
        `percent=False` confirms counts of people whose rows happen to add up to 100.
    question, respondent
        The columns that name the question (in a long or counted table) and who answered.
    repeats
        Which of a respondent's questionnaires on one unit count: "all", "first" or "last".
    times
        The column that says how many people gave each row's answer.
    unscored
        In a long or counted table, the questions whose rows are set aside.
    best, worst, scale
        The ends of a numeric scale, or labels from best to worst. Well-known labels need none.
    scales
        Other scales for some questions, such as `{"Q8..Q9": "10..0"}`.
    na
        Answers, or count columns, that mean "not applicable".
    reverse, middle
        The questions on which the scale's worst end is best, or whose ideal is the middle.
    values
        What each answer is worth in the MBI, best first.
    wording
        Each question's full text, for the report.
    by
        A column that splits each unit, such as attending and not attending.
    where
        The value, or values, that a column must have for its row to be used.
    min_answers
        Results from fewer people are withheld.
    """
    spec = AnswerSpec(
        answers=answers,
        counts=counts,
        respondents=respondents,
        percent=percent,
        question=question,
        respondent=respondent,
        repeats=repeats,
        times=times,
        unscored=unscored,
        best=best,
        worst=worst,
        scale=scale,
        scales=scales or {},
        na=na,
        reverse=reverse,
        middle=middle,
        values=values,
        wording=wording or {},
    )
    reading = Reading(data, where)
    units, split = reading.names(unit), [by] if by else []
    if len(reading.names([*units, *split])) < len(units) + len(split):
        raise InputError(f"{by!r} cannot be both a unit and a split.")
    check_free([*units, *split], FIELDS)
    tally = tally_answers(reading, spec, units, split, by)
    if by:
        rows = split_scorecard(tally, by, min_answers)
    else:
        rows = scorecard(tally, shown(tally, min_answers))
    settings = {"unit": units, **vars(spec), "by": by, "min_answers": min_answers}
    provenance = reading.provenance(settings)
    return Scores(rows, provenance, tuple(units or [FILE_UNIT]), by, min_answers, tally)
