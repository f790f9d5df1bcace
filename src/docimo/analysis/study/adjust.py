"""A study's [adjust] section: a table of course means, and what to take out of them."""

from dataclasses import replace
from functools import partial

from pydantic import Field

from docimo.analysis.adjust.adjustment import Adjustment, adjust_rows
from docimo.analysis.adjust.model import Method
from docimo.analysis.adjust.output import FIELDS
from docimo.analysis.adjust.spec import AdjustSpec
from docimo.analysis.study.courses import Courses
from docimo.analysis.study.means import revealing_means
from docimo.analysis.study.sections import Columns, Files, FileSection, Policy
from docimo.domain.errors import InputError
from docimo.files.reading import Reading


class AdjustSection(FileSection):
    course: Columns | None = None
    term: Columns | None = None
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
    if not (section.respondents or section.model) and policy.min_answers > 1:
        raise InputError(
            f"Ratings from fewer than {policy.min_answers} students must be withheld, so in "
            "[adjust], set `respondents` to the column that counts the answers. If every row may "
            "be shown, however few answered, set `min_answers = 1` under [policy]."
        )
    reading = section.reading()
    readings.append(reading)
    course, term = reading.names(section.course), reading.names(section.term)
    if len(reading.names(course + term)) < len(course + term):
        raise InputError("In [adjust], a column cannot name both the `course` and the `term`.")
    spec = AdjustSpec(
        **section.model_dump(include=set(AdjustSpec.__dataclass_fields__) - {"model"}),
        unit=course + term,
        min_answers=policy.min_answers,
        model=section.model[0] if section.model else None,
    )
    revealing = partial(revealing_means, courses, course, term) if courses else None
    done = adjust_rows(reading, spec, revealing)
    # A study's report is handed on, so it carries no column that the section does not name.
    rows = done.rows.select(*done.columns, *FIELDS)
    return replace(done, rows=rows, term=done.keys[len(course) :])
