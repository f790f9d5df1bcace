"""The small tables that can go with a panel: grade words, indicators and fixed weights."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from docimo.domain.arrays import Floats
from docimo.domain.errors import InputError
from docimo.domain.keys import clean
from docimo.domain.panel import Grade, Panel
from docimo.domain.text import fold, quoted, suggestion
from docimo.files.numbers import read_numbers
from docimo.files.panel.assembly import per_indicator
from docimo.files.panel.cells import COLUMN, Cells, labelled
from docimo.files.panel.notation import Notation, flaw
from docimo.files.panel.roles import require
from docimo.files.reading import Reading
from docimo.files.table import matches

Words = Mapping[str, str | float | Sequence[float]]
"""Each word's interval: "0.8-0.9", (0.8, 0.9), or (low, mode, high)."""


def given_words(words: Words, best: float = 1) -> dict[str, Grade]:
    grades = {}
    for word, meaning in words.items():
        text = ";".join(map(str, meaning)) if isinstance(meaning, list | tuple) else str(meaning)
        try:
            grades[str(word)] = Notation(best=best).read(text)
        except InputError as error:
            raise InputError(f"The grade word {word!r}: {error}") from None
        if problem := _word_flaw(grades[str(word)]):
            raise InputError(f"The grade word {word!r}: {problem}")
    return grades


def read_words(reading: Reading) -> dict[str, Grade]:
    purpose = "Grade words need the columns grade, low and high."
    columns = require(reading, ("grade", "low", "high"), purpose)
    rows = reading.collect(list(columns.values()))
    words = _distinct_names(reading, rows, columns["grade"])
    ends = read_numbers(reading, rows, [columns[end] for end in Grade._fields if end in columns])
    grades = [Grade(*numbers) for numbers in ends.T.tolist()]
    for index, grade in enumerate(grades):
        if problem := _word_flaw(grade):
            raise reading.fault(rows, index, columns["low"], problem)
    return dict(zip(words, grades, strict=True))


class IndicatorList:
    """A table with a row for each indicator, and its group, description or weight."""

    def __init__(self, reading: Reading, purpose: str) -> None:
        self._reading = reading
        self._columns = require(reading, ("indicator",), purpose)
        self._purpose = purpose
        self._rows = reading.collect(list(self._columns.values()))
        self.names = _distinct_names(reading, self._rows, self._columns["indicator"])

    def describe(self, panel: Panel) -> Panel:
        """The panel with this list's order, groups and descriptions."""
        panel = panel.reordered(np.argsort(self._places(panel)))
        rows = labelled(self._reading, self._rows, self._columns)
        rows = rows.with_columns(pl.col("^group$").forward_fill(), pl.lit("").alias(COLUMN))
        rows = rows[self._places(panel)].with_columns(indicator=pl.Series(panel.indicators))
        cells = Cells(self._reading, rows, np.empty(0))
        return replace(
            panel,
            groups={**panel.groups, **per_indicator(cells, "group")},
            descriptions={**panel.descriptions, **per_indicator(cells, "description")},
        )

    @property
    def has_shares(self) -> bool:
        return "share" in self._columns and "weight" not in self._columns

    def weights(self, panel: Panel) -> Floats:
        """Weights that sum to 1. A `share` is a part of the score, so its weight is its square."""
        kind = "share" if self.has_shares else "weight"
        column = require(self._reading, (kind,), self._purpose)[kind]
        percent = clean(self._rows[column]).str.strip_suffix("%")
        values = read_numbers(self._reading, self._rows.with_columns(percent), [column])[0]
        if (wrong := ~(values >= 0)).any():
            index = int(wrong.argmax())
            problem = f"the {kind} of {self.names[index]!r} is missing or negative. Give 0 or more."
            raise self._reading.fault(self._rows, index, column, problem)
        places = self._places(panel)
        if unknown := sorted(set(range(len(self.names))) - set(places)):
            name = self.names[unknown[0]]
            problem = f"nobody is graded on {name!r}. Delete the row, or add the grades."
            raise self._reading.fault(self._rows, unknown[0], self._columns["indicator"], problem)
        if not values.any():
            raise InputError(f"{self._reading.name}: every {kind} is 0. Give some above 0.")
        weights = (values[places] / values.max()) ** (2 if kind == "share" else 1)
        return np.asarray(weights / weights.sum())

    def _places(self, panel: Panel) -> list[int]:
        found = [matches(name, self.names) for name in panel.indicators]
        if lacking := [name for name, hit in zip(panel.indicators, found, strict=True) if not hit]:
            spare = [name for name in self.names if not matches(name, panel.indicators)]
            hint = suggestion(lacking[0], spare) if spare else "Add a row for each."
            raise InputError(f"{self._reading.name} lacks the indicator {quoted(lacking)}. {hint}")
        return [self.names.index(hit[0]) for hit in found]


def _word_flaw(grade: Grade) -> str | None:
    return flaw(grade) or ("it needs a low and a high end." if math.isnan(grade.low) else None)


def _distinct_names(reading: Reading, rows: pl.DataFrame, column: str) -> list[str]:
    names, seen = clean(rows[column]).fill_null("").to_list(), set()
    for index, name in enumerate(names):
        if not name or fold(name) in seen:
            problem = f"{name!r} is repeated" if name else "the name is missing"
            raise reading.fault(rows, index, column, f"{problem}. Give each its own row and name.")
        seen.add(fold(name))
    return names
