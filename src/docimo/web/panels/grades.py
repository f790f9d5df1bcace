"""The grades that count, as the table that `docimo panel` reads."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import polars as pl

from docimo.web.accounts.models import Person
from docimo.web.panels.definition import name_key
from docimo.web.panels.models import Observation, Panel

# Not the teacher first: a last row that alone starts with a name such as Mean is read as a total.
_TEXTS = ("indicator", "description", "group", "teacher", "expert", "grade")
_SCHEMA = dict.fromkeys(_TEXTS, pl.String) | dict.fromkeys(("low", "high", "mode"), pl.Float64)


def grades_of(panel: Panel) -> pl.DataFrame:
    """From the sheets that are handed in. Words are spelled out in low, high and mode."""
    teachers = teacher_labels(panel)
    experts = _labels(sheet.expert for sheet in panel.sheets.select_related("expert"))
    counting = Observation.counting(panel).order_by("candidate", "sheet")
    read = cache(panel.scale.read)
    rows = [
        (*indicator, teachers[teacher], experts[expert], cell, *read(cell))
        for teacher, expert, cells in counting.values_list(
            "candidate__person", "sheet__expert", "cells"
        )
        for indicator, cell in zip(panel.indicators, cells, strict=True)
    ]
    table = pl.DataFrame(rows, _SCHEMA, orient="row").fill_nan(None)
    return table.with_columns(pl.col("description", "group").replace("", None))


def teacher_labels(panel: Panel) -> dict[int, str]:
    return _labels(one.person for one in panel.candidates.select_related("person"))


def _labels(people: Iterable[Person]) -> dict[int, str]:
    """The analysis knows people by name alone, so namesakes also carry their address."""
    known = list(people)
    uses = Counter(name_key(str(person)) for person in known)
    labels = {
        person.pk: str(person)
        if (key := name_key(str(person))) and uses[key] == 1
        else f"{person.name} ({person.email})".strip()
        for person in known
    }
    if len(set(map(name_key, labels.values()))) < len(labels):
        return {pk: f"{label} #{pk}" for pk, label in labels.items()}
    return labels
