"""Running every analysis that a study file asks for."""

from dataclasses import dataclass, replace

import polars as pl

from docimo.analysis.adjust.adjustment import Adjustment
from docimo.analysis.panel.job import PanelOutcome
from docimo.analysis.study.adjust import run_adjust
from docimo.analysis.study.careers import CourseCareers, run_careers
from docimo.analysis.study.codes import current_codes
from docimo.analysis.study.comments import shown_comments
from docimo.analysis.study.courses import Courses, assess
from docimo.analysis.study.facts import NO_FACTS, fact_rows, facts_of_runs
from docimo.analysis.study.fair import StudyFair, run_fair
from docimo.analysis.study.file import Study, answer_spec
from docimo.analysis.study.keys import study_keys, term_number
from docimo.analysis.study.panel import run_panel
from docimo.analysis.study.sections import AnswersSection, FileSection
from docimo.analysis.tallying import tally_answers
from docimo.domain.errors import InputError
from docimo.domain.terms import in_order
from docimo.files.reading import FILE_NAME, Reading


@dataclass(frozen=True)
class Evaluation:
    study: Study
    readings: list[Reading]
    courses: Courses | None
    comments: pl.DataFrame | None
    fair: StudyFair | None
    careers: CourseCareers | None
    adjust: Adjustment | None
    panel: PanelOutcome | None


def evaluate(study: Study) -> Evaluation:
    if not (study.answers or study.careers or study.adjust or study.panel):
        raise InputError("The study file names nothing to analyse. Add an [answers] section.")
    readings: list[Reading] = []
    code_readings: list[Reading] = []
    if study.codes:
        codes = current_codes(study.codes, code_readings)
        sections = {name: part for name, part in study if isinstance(part, FileSection)}
        study = study.model_copy(update={n: part.recoded(codes) for n, part in sections.items()})
    courses = comments = fair = None
    if study.answers:
        courses = _courses(study, study.answers, readings)
        if study.answers.comments:
            keys, least = courses.offerings.keys, study.policy.min_answers
            comments = shown_comments(study.answers, keys, least, readings[0])
        fair = run_fair(study.fair, study.courses, courses, readings)
        if fair and fair.by_course is not None:
            summary = courses.summary.join(fair.by_course, "course", "left", maintain_order="left")
            courses = replace(courses, summary=summary)
    careers = None
    if study.careers:
        careers = run_careers(study.careers, study.policy, study.terms, courses, readings)
    adjust = run_adjust(study.adjust, study.policy, courses, readings) if study.adjust else None
    panel = run_panel(study.panel, readings) if study.panel else None
    return Evaluation(
        study, readings + code_readings, courses, comments, fair, careers, adjust, panel
    )


def _courses(study: Study, answers: AnswersSection, readings: list[Reading]) -> Courses:
    if (answers.columns is None) == (answers.counts is None):
        raise InputError("In [answers], set either `columns` (individual answers) or `counts`.")
    reading = answers.reading()
    readings.append(reading)
    course = reading.names(answers.course or [FILE_NAME])
    named = {"term": answers.term, "teacher": answers.teacher, "split": answers.split}
    also = [name for name in named.values() if name]
    reading.names(also)
    tally = tally_answers(reading, answer_spec(answers, study.questions), course, also)
    tally = tally.with_keys(study_keys(tally.keys, course, **named))
    if answers.term and tally.keys["term"].has_nulls():
        undated = tally.keys.filter(pl.col("term").is_null())["course"][0]
        raise InputError(
            f"{reading.name}, column {answers.term!r}: it is empty in a row of {undated!r}. "
            "Fill it in, so that those answers count in the right term."
        )
    terms = in_order(set(tally.keys["term"].drop_nulls()), study.terms)
    facts = NO_FACTS
    if study.courses:
        runs = tally.keys.select("course", "term").unique().sort("course", term_number(terms))
        table = fact_rows(study.courses, runs)
        readings.append(table.reading)
        facts = facts_of_runs(study.courses, table, runs)
    return assess(tally, study.unit_name, study.policy, terms, facts, answers.split or "")
