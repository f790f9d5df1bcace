"""Running every analysis that a study file asks for."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import polars as pl

from docimo.analysis.adjust.adjustment import Adjustment
from docimo.analysis.panel.job import PanelOutcome
from docimo.analysis.study.account import TableUse
from docimo.analysis.study.adjust import run_adjust
from docimo.analysis.study.answers import read_answers
from docimo.analysis.study.careers import CourseCareers, run_careers
from docimo.analysis.study.codes import current_codes
from docimo.analysis.study.comments import shown_comments
from docimo.analysis.study.courses import Courses, assess
from docimo.analysis.study.facts import fact_rows, facts_of_runs, merged_facts
from docimo.analysis.study.fair import StudyFair, run_fair
from docimo.analysis.study.file import Study
from docimo.analysis.study.keys import term_number
from docimo.analysis.study.messages import in_section
from docimo.analysis.study.panel import run_panel
from docimo.analysis.study.sections import AnswersSection, FileSection
from docimo.domain.errors import InputError
from docimo.domain.terms import in_order
from docimo.files.reading import Reading


@dataclass(frozen=True)
class Evaluation:
    study: Study
    readings: list[Reading]
    uses: list[TableUse]
    """What each section did with its table."""
    courses: Courses | None
    comments: pl.DataFrame | None
    fair: StudyFair | None
    careers: CourseCareers | None
    adjust: Adjustment | None
    panel: PanelOutcome | None


@dataclass
class _Record:
    """What has been read so far."""

    study: Study
    readings: list[Reading] = field(default_factory=list)
    uses: list[TableUse] = field(default_factory=list)

    @contextmanager
    def section(
        self, name: str, section: FileSection, factors: Sequence[str] = ()
    ) -> Iterator[list[Reading]]:
        """Run one section, which adds what it reads to the list that this yields."""
        readings: list[Reading] = []
        with in_section(name):
            yield readings
        settings = section.model_dump(by_alias=True) | {"factors": factors}
        self.uses.append(TableUse(name, readings[0], settings, self.study.left_out.get(name, {})))
        self.readings += readings


def evaluate(study: Study) -> Evaluation:
    if not (study.answers or study.careers or study.adjust or study.panel):
        raise InputError("The study file names nothing to analyse. Add an [answers] section.")
    record, of_codes = _Record(study), _Record(study)
    if study.codes:
        with of_codes.section("codes", study.codes) as readings:
            study = _recoded(study, current_codes(study.codes, readings))
    courses = comments = fair = careers = adjust = panel = None
    if study.answers:
        courses, comments = _feedback(study, study.answers, record)
        with in_section("fair"):
            fair = run_fair(study.fair, study.courses, courses, record.readings)
        if fair and fair.by_course is not None:
            summary = courses.summary.join(fair.by_course, "course", "left", maintain_order="left")
            courses = replace(courses, summary=summary)
    if study.careers:
        with record.section("careers", study.careers) as readings:
            careers = run_careers(study.careers, study.policy, study.terms, courses, readings)
    if study.adjust:
        with record.section("adjust", study.adjust) as readings:
            adjust = run_adjust(study.adjust, study.policy, courses, readings)
    if study.panel:
        with record.section("panel", study.panel) as readings:
            panel = run_panel(study.panel, readings)
    return Evaluation(
        study=study,
        readings=record.readings + of_codes.readings,
        uses=record.uses + of_codes.uses,
        courses=courses,
        comments=comments,
        fair=fair,
        careers=careers,
        adjust=adjust,
        panel=panel,
    )


def _recoded(study: Study, codes: Mapping[str, str]) -> Study:
    sections = {name: part.recoded(codes) for name, part in study if isinstance(part, FileSection)}
    facts = [section.recoded(codes) for section in study.courses]
    return study.model_copy(update={**sections, "courses": facts})


def _feedback(
    study: Study, answers: AnswersSection, record: _Record
) -> tuple[Courses, pl.DataFrame | None]:
    with record.section("answers", answers) as readings:
        readings.append(answers.reading())
        tally, comments = read_answers(study, answers, readings[0]), None
        if answers.comments:
            comments = shown_comments(answers, tally.keys, study.policy.min_answers, readings[0])
    terms = in_order(set(tally.keys["term"].drop_nulls()), study.terms)
    runs = tally.keys.select("course", "term").unique().sort("course", term_number(terms))
    tables = []
    for section in study.courses:
        with record.section("courses", section, factors=study.fair.columns) as readings:
            table = fact_rows(section, runs)
            readings.append(table.reading)
            tables.append((table.reading, facts_of_runs(section, table, runs)))
    facts = merged_facts(tables)
    return assess(tally, study.unit_name, study.policy, terms, facts, answers.split or ""), comments
