"""Compensating a table of course means, with a model that is fitted to it or was saved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from docimo.analysis.adjust.cautions import cautions
from docimo.analysis.adjust.fitting import fit_model
from docimo.analysis.adjust.keys import is_safe_key, likely_name
from docimo.analysis.adjust.model import Model
from docimo.analysis.adjust.output import figures, input_columns, output_name
from docimo.analysis.adjust.ratings import Ratings, Rule, note_gaps, read_ratings
from docimo.analysis.adjust.saved import load_model
from docimo.analysis.adjust.spec import AdjustSpec
from docimo.analysis.factors.design import Design, apply_factors
from docimo.domain.errors import InputError
from docimo.domain.provenance import InputFile
from docimo.domain.text import Names, quoted
from docimo.files.reading import Reading
from docimo.files.table import ROW, matches
from docimo.stats.rating_regression import Regression


@dataclass(frozen=True)
class Adjustment:
    rows: pl.DataFrame
    model: Model
    regression: Regression | None
    """None where a saved model was applied."""
    rating: str
    respondents: str | None
    factors: tuple[str, ...]
    keys: tuple[str, ...]
    """The columns that say which course a row is. All columns are named as in `rows`."""
    named: bool
    """Whether the user named the keys."""
    lines: pl.Series
    """Each row's number in its file."""
    term: tuple[str, ...] = ()
    """In a study, the keys that name the term and not the course."""

    @property
    def columns(self) -> list[str]:
        """The input columns that play a part."""
        named = (*self.keys, *self.factors, self.respondents, self.rating)
        return list(dict.fromkeys(name for name in named if name))


def adjust_rows(reading: Reading, spec: AdjustSpec, revealing: Rule | None = None) -> Adjustment:
    """`revealing` finds more rows to withhold than those with too few respondents."""
    if isinstance(spec.model, Model):
        return _applied(reading, spec, spec.model, revealing)
    if spec.model is not None:
        model = load_model(spec.model)
        reading.inputs.append(InputFile.at(Path(spec.model)))
        return _applied(reading, spec, model, revealing)
    assert spec.rating
    ratings = read_ratings(
        reading, spec.rating, spec.scale, spec.respondents, spec.threshold, revealing
    )
    model, design, regression = fit_model(ratings, spec)
    return _adjustment(ratings, design, model, regression, spec.unit, spec.cluster)


def _applied(
    reading: Reading, spec: AdjustSpec, model: Model, revealing: Rule | None
) -> Adjustment:
    """The model's own threshold and column of respondents hold unless others are given."""

    def present(column: str | None) -> str | None:
        return column if column and matches(column, reading.columns) else None

    factors = [replace(f, name=reading.tables[0].find(f.name)) for f in model.factors]
    ratings = read_ratings(
        reading,
        spec.rating or model.rating,
        model.formula.scale,
        spec.respondents or present(model.respondents),
        model.min_answers if spec.min_answers is None else spec.min_answers,
        revealing,
    )
    design = apply_factors(reading, ratings.rows.filter(ratings.usable), factors)
    used = ratings.usable
    used[ratings.usable] = design.used
    design = replace(design, used=used)
    return _adjustment(ratings, design, model, None, spec.unit, present(model.cluster))


def _adjustment(
    ratings: Ratings,
    design: Design,
    model: Model,
    regression: Regression | None,
    unit: Names | None,
    cluster: str | None,
) -> Adjustment:
    reading, find = ratings.reading, ratings.reading.tables[0].find
    units, cluster = [find(name) for name in reading.names(unit)], cluster and find(cluster)
    if ratings.column in (*units, cluster):
        raise InputError(f"The rating {ratings.column!r} cannot also name a course or a cluster.")
    note_gaps(ratings, design.used)
    fields = figures(ratings, design, model, regression)
    for caution in cautions(model):
        reading.note(caution)
    factors = [factor.name for factor in design.factors]
    keys, kept = units, [*units, cluster, ratings.respondents]
    if not units:
        name = likely_name(ratings, [*factors, cluster])
        keys = [key for key in (name, cluster) if key]
        if ratings.withheld.any():
            if name and is_safe_key(ratings, name):
                kept.insert(0, name)
            reading.note(
                f"Withheld rows keep only {quoted([key for key in kept if key])}. "
                "Name the columns that identify a course with --unit to keep those."
            )

    def named(columns: Sequence[str]) -> tuple[str, ...]:
        return tuple(output_name(column, reading.columns) for column in columns)

    return Adjustment(
        rows=pl.DataFrame([*input_columns(ratings, design, kept), *fields]),
        model=model,
        regression=regression,
        rating=output_name(ratings.column, reading.columns),
        respondents=ratings.respondents and output_name(ratings.respondents, reading.columns),
        factors=named(factors),
        keys=named(keys),
        named=bool(units),
        lines=ratings.rows.get_column(ROW),
    )
