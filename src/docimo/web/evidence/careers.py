"""Reading and keeping exam careers."""

from collections.abc import Mapping
from typing import Any

from django.utils import timezone

from docimo.analysis.careers import (
    FIELDS,
    SUPPORT,
    CareerSpec,
    estimated_rows,
    read_student_careers,
    supported_rows,
)
from docimo.analysis.grouping import check_free
from docimo.analysis.withholding import MIN_ANSWERS
from docimo.domain.text import counted
from docimo.files.dates import given_date
from docimo.files.reading import Reading
from docimo.web.evidence.career_counts import career_counts
from docimo.web.evidence.matching import courses_named
from docimo.web.evidence.models import Careers
from docimo.web.evidence.outcome import Outcome


def read_careers(reading: Reading, name: str, choice: Mapping[str, Any]) -> Outcome:
    spec = CareerSpec(
        **{key: choice[key] for key in CareerSpec.__dataclass_fields__ if choice.get(key)}
    )
    unit, counts = [choice["course"]], {}
    if cuts := spec.cuts():
        check_free(unit, FIELDS)
        careers = read_student_careers(reading, spec, unit)
        figures = estimated_rows(reading, careers, cuts, MIN_ANSWERS)
        counts = career_counts(careers, cuts)
    else:
        figures = supported_rows(reading, spec, unit, MIN_ANSWERS)
    notes = list(reading.provenance({}).notes)
    codes = figures[choice["course"]]
    courses = courses_named(codes, notes)
    as_of = given_date(spec.as_of, "The as-of date") if spec.as_of else timezone.localdate()
    corrects = bool(choice.get("corrects"))
    rows: list[dict[str, Any]] = [
        row | {"course": courses[code], "counts": counts.get(code)}
        for code, row in zip(codes, figures.select(*FIELDS, SUPPORT).to_dicts(), strict=True)
        if code in courses
    ]

    def save() -> None:
        Careers.objects.all().delete()
        careers = Careers(name=name, as_of=as_of, corrects=corrects, years=spec.cuts())
        careers.rows = rows
        careers.save()

    students = counted(sum(row["n"] for row in rows), "career")
    return Outcome(f"{students} in {counted(len(rows), 'course')}", notes, save)
