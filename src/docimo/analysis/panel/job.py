"""From files and options to an evaluated panel. The command and a study both start here."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from docimo.analysis.duncan import beside
from docimo.analysis.grouping import grouped
from docimo.analysis.panel.evaluation import Evaluation, evaluate
from docimo.analysis.panel.settings import Settings, check_size
from docimo.analysis.panel.tables import Settling, settling
from docimo.analysis.panel.verdict import cautions, erasure, order
from docimo.analysis.withholding import enough
from docimo.domain.arrays import Floats
from docimo.domain.errors import InputError
from docimo.domain.panel import GRADE_WORDS, Grade, Panel
from docimo.domain.text import Names
from docimo.files.panel.assembly import assemble
from docimo.files.panel.cells import KEYS, Cells
from docimo.files.panel.companions import IndicatorList, Words, given_words, read_words
from docimo.files.panel.layouts import Layout, read_cells
from docimo.files.panel.shipped import template_grid
from docimo.files.reading import Reading
from docimo.files.source import Data

EQUAL, TEMPLATE = "equal", "template"


@dataclass(frozen=True)
class PanelSpec:
    """`docimo.panel` describes each of these."""

    draws: int
    seed: int
    solver: str
    weights: Data | Mapping[str, float] | None
    grades: Data | Words | None
    indicators: Data | None
    rows: str | None
    columns: Names | None
    best: float | None
    worst: float | None
    min_answers: int


@dataclass(frozen=True)
class PanelOutcome:
    rows: pl.DataFrame
    """Every teacher, including any who is withheld and so is not in `run`."""
    run: Evaluation

    @cached_property
    def settling(self) -> Settling:
        return settling(self.run)

    def model(self) -> dict[str, object]:
        run = self.run
        return {
            "weights": dict(zip(run.panel.indicators, run.weights.tolist(), strict=True)),
            "q": run.projection.q,
            "entropy": run.entropy,
            "verdict": order(run),
            "solver": "fixed" if run.fixed else run.settings.solver,
            "evaluations": run.projection.evaluations,
            "draws": int(run.settings.draws),
            "seed": int(run.settings.seed),
        }


def evaluate_files(
    reading: Reading, spec: PanelSpec, filters: Collection[str] = ()
) -> PanelOutcome:
    """`filters` are the columns that `where` names, which hold no grades."""
    settings = Settings(spec.draws, spec.seed, spec.solver)
    listing, weighting = _listing(reading, spec.indicators), _weighting(reading, spec.weights)
    known = [name for one in (listing, weighting) if one for name in one.names]
    words = _words(reading, spec.grades, spec.best)
    layout = Layout(words, spec.worst, spec.best, spec.rows, spec.columns, filters, known)
    whole = assemble(_one_spelling(read_cells(reading, layout)))
    check_size(whole, spec.draws, reading.name)
    whole = listing.describe(whole) if listing else whole
    shown = enough(whole.sheets_per_teacher, spec.min_answers)
    if shown.sum() < 2:
        raise InputError(
            f"Fewer than two teachers in {reading.name} have grades from {spec.min_answers} "
            "experts. Lower --min-answers, which in a panel counts experts."
        )
    weights = _weights(whole, weighting) if spec.weights is not None else None
    as_shares = weighting is not None and weighting.has_shares
    run = evaluate(whole.only(shown), replace(settings, weights=weights, as_shares=as_shares))
    for remark in filter(None, [erasure(run), *cautions(run)]):
        reading.note(remark)
    keys = pl.DataFrame({"teacher": whole.teachers, "n": whole.sheets_per_teacher})
    return PanelOutcome(beside(keys.with_columns(withheld=~shown), run.figures()), run)


def _one_spelling(cells: Cells) -> Cells:
    """Names that differ only in letter case are one name."""
    named = [key for key in KEYS if key in cells.rows.columns]
    found = grouped(cells.reading, cells.rows, named)
    return replace(cells, rows=cells.rows.with_columns(found.keys[found.group].get_columns()))


def _words(
    reading: Reading, grades: Data | Words | None, best: float | None
) -> Mapping[str, Grade]:
    if isinstance(grades, Mapping):
        return given_words(grades, 1 if best is None else best) or GRADE_WORDS
    return GRADE_WORDS if grades is None else read_words(_companion(reading, grades, "`grades`"))


def _listing(reading: Reading, indicators: Data | None) -> IndicatorList | None:
    if indicators is None:
        return None
    shipped = isinstance(indicators, str) and indicators == TEMPLATE
    data, name = (template_grid(), "The template") if shipped else (indicators, "`indicators`")
    purpose = "A list of indicators has the columns indicator, and group or description."
    return IndicatorList(_companion(reading, data, name), purpose)


def _weighting(
    reading: Reading, weights: Data | Mapping[str, float] | None
) -> IndicatorList | None:
    if weights is None or (isinstance(weights, str) and weights == EQUAL):
        return None
    if isinstance(weights, Mapping):
        pairs = {"indicator": list(map(str, weights)), "weight": list(map(str, weights.values()))}
        weights = pl.DataFrame(pairs, schema=dict.fromkeys(pairs, pl.String))
    purpose = "Fixed weights need the columns indicator and weight."
    return IndicatorList(_companion(reading, weights, "`weights`"), purpose)


def _weights(panel: Panel, weighting: IndicatorList | None) -> Floats:
    indicators = len(panel.indicators)
    return weighting.weights(panel) if weighting else np.full(indicators, 1 / indicators)


def _companion(reading: Reading, data: Data, name: str) -> Reading:
    """A file is recorded among the panel's inputs. A frame goes by `name` in messages."""
    companion = Reading(data)
    reading.inputs += [one for one in companion.inputs if one not in reading.inputs]
    if not companion.inputs:
        companion.tables = [replace(table, name=name) for table in companion.tables]
    return companion
