"""Reading and keeping exam careers."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from docimo.analysis.careers import FIELDS, SUPPORT, CareerSpec, supported_rows, under_threshold
from docimo.analysis.withholding import MIN_ANSWERS, enough
from docimo.domain.errors import InputError
from docimo.domain.text import counted
from docimo.files.reading import Reading
from docimo.web.evidence.forms import CareersForm
from docimo.web.evidence.matching import courses_named
from docimo.web.evidence.models import Careers
from docimo.web.evidence.outcome import Outcome

_FIGURES: dict[str, Any] = {
    **dict.fromkeys(FIELDS[2:], pl.Float64),
    **{"passed_within": pl.List(pl.Float64), "letter": pl.String},
}


def read_careers(reading: Reading, name: str, choice: Mapping[str, Any]) -> Outcome:
    spec = CareerSpec(
        **{key: choice[key] for key in CareerSpec.__dataclass_fields__ if choice.get(key)}
    )
    try:
        figures = supported_rows(reading, spec, [choice["course"]], MIN_ANSWERS)
    except InputError as error:
        raise InputError(_with_labels(str(error))) from None
    notes = list(reading.provenance({}).notes)
    codes = figures[choice["course"]]
    courses = courses_named(codes, notes)
    rows = [
        row | {"course": courses[code]}
        for code, row in zip(codes, figures.select(*FIELDS, SUPPORT).to_dicts(), strict=True)
        if code in courses
    ]

    def save() -> None:
        Careers.objects.all().delete()
        Careers.objects.create(name=name, years=spec.cuts(), rows=rows)

    students = counted(sum(row["n"] for row in rows), "career")
    return Outcome(f"{students} in {counted(len(rows), 'course')}", notes, save)


def _with_labels(message: str) -> str:
    """The message with the form's labels in place of the command's flags."""
    labels = {name: column.label for name, column in CareersForm.wanted.items()}
    labels |= {name: str(field.label) for name, field in CareersForm.base_fields.items()}
    for name, label in labels.items():
        message = message.replace(f"--{name.replace('_', '-')}", f"“{label}”")
    return message


def stored_careers(
    labels: Mapping[int, str], min_answers: int
) -> tuple[pl.DataFrame, list[float]] | None:
    """The rows by course and term, under a campaign's threshold, and their years."""
    careers = Careers.objects.last()
    if careers is None:
        return None
    named = [r | {"course": labels[r["course"]]} for r in careers.rows if r["course"] in labels]
    schema = {"course": pl.String, "term": pl.String, "n": pl.Int64, "withheld": pl.Boolean}
    rows = pl.DataFrame(named, schema | _FIGURES | {SUPPORT: pl.List(pl.Int64)})
    shown = pl.Series(enough(rows["n"].to_numpy(), min_answers)) & ~rows["withheld"]
    blanked = pl.when(shown).then(pl.col(list(_FIGURES))).name.keep()
    rows = rows.with_columns(blanked, withheld=~shown)
    if min_answers > MIN_ANSWERS:
        weak = rows.filter(shown & (pl.col(SUPPORT).list.min() < min_answers))
        if weak.height:
            stricter = under_threshold(weak, ["course"], min_answers)
            rows = rows.update(stricter, on="course", include_nulls=True)
    return rows.drop(SUPPORT), careers.years
