"""A study's [adjust] section: a table of course means, and what to take out of them."""

from dataclasses import replace

from pydantic import Field

from docimo.analysis.adjust.adjustment import Adjustment, adjust_rows
from docimo.analysis.adjust.model import Method
from docimo.analysis.adjust.output import FIELDS
from docimo.analysis.adjust.spec import AdjustSpec
from docimo.analysis.study.courses import Courses
from docimo.analysis.study.sections import Columns, Files, FileSection, Policy
from docimo.domain.errors import InputError
from docimo.files.reading import Reading


class AdjustSection(FileSection):
    course: Columns | None = None
    term: str | None = None
    rating: str | None = None
    best: float | None = None
    worst: float | None = None
    factors: Columns | None = Field(default=None, alias="for")
    categorical: Columns | None = None
    log: Columns | None = None
    cluster: str | None = None
    respondents: str | None = None
    lam: float | None = Field(default=None, alias="lambda")
    method: Method = "default"
    model: Files | None = None


def run_adjust(
    section: AdjustSection, policy: Policy, courses: Courses | None, readings: list[Reading]
) -> Adjustment:
    if section.model is not None and len(section.model) != 1:
        raise InputError("In [adjust], `model` must name one file.")
    if section.term and not section.course:
        raise InputError("In [adjust], `term` needs `course`.")
    reading = section.reading()
    readings.append(reading)
    spec = AdjustSpec(
        **section.model_dump(include=set(AdjustSpec.__dataclass_fields__) - {"model"}),
        unit=reading.names(section.course) + reading.names(section.term),
        min_answers=policy.min_answers,
        model=section.model[0] if section.model else None,
    )
    done = adjust_rows(reading, spec)
    # A study's report is handed on, so it carries no column that the section does not name.
    term = done.keys[-1] if section.term else None
    return replace(done, rows=done.rows.select(*done.columns, *FIELDS), term=term)
