"""The report on a release's export, with what only the service adds to it."""

import os
from dataclasses import dataclass
from pathlib import Path

from docimo.analysis.fair.fairness import Fairness
from docimo.analysis.study.careers import CourseCareers
from docimo.analysis.study.courses import Courses
from docimo.analysis.study.evaluation import Evaluation
from docimo.analysis.study.fair import NO_FIT, run_fair
from docimo.domain.errors import DocimoError, InputError
from docimo.library.report import report
from docimo.web.evidence.release import Evidence
from docimo.web.results.release.export import STUDY
from docimo.web.results.release.labels import Labels


@dataclass(frozen=True)
class Analysis:
    courses: Courses
    fair: Fairness | None
    teachers_fair: Fairness | None
    careers: CourseCareers | None
    notes: list[str]


def analyse(folder: Path, labels: Labels, evidence: Evidence) -> Analysis:
    try:
        evaluation = report(folder / STUDY, pdf=False).evaluation
    except DocimoError as error:
        raise InputError(str(error).replace(f"{folder}{os.sep}", "")) from None
    courses, fair = evaluation.courses, evaluation.fair
    assert courses
    notes = [note for note in evaluation.readings[0].provenance({}).notes if NO_FIT in note]
    notes += [f"Courses: {note}" for note in fair.fairness.notes] if fair else []
    careers = evidence.careers(labels.courses, courses, evaluation.study.terms)
    teachers = _teachers_fair(evaluation, courses, notes) if fair else None
    return Analysis(courses, fair.fairness if fair else None, teachers, careers, notes)


def _teachers_fair(evaluation: Evaluation, courses: Courses, notes: list[str]) -> Fairness | None:
    study = evaluation.study
    section = study.fair.model_copy(update={"unit": "teacher"})
    try:
        fair = run_fair(section, study.courses, courses, list(evaluation.readings))
    except DocimoError as error:
        notes.append(f"Teachers have no fair scores. {str(error).removeprefix('In [fair]: ')}")
        return None
    notes += [f"Teachers: {note}" for note in fair.fairness.notes] if fair else []
    return fair.fairness if fair else None
