"""The pages on bias compensation: the adjusted ratings, and the model behind them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from docimo.analysis.adjust.adjustment import Adjustment
from docimo.analysis.adjust.cautions import cautions
from docimo.analysis.adjust.output import FIELDS
from docimo.analysis.adjust.saved import as_json, save_model
from docimo.analysis.factors.kinds import Effect, Numeric, level_key
from docimo.analysis.study.keys import study_keys
from docimo.domain.keys import clean, natural_order, respelt
from docimo.domain.provenance import Provenance
from docimo.reports import adjust_charts as charts
from docimo.reports import adjust_words as words
from docimo.reports.site import Site
from docimo.stats.boxcox import transform
from docimo.stats.normality import FEWEST
from docimo.stats.wald import WaldTest

MOST_ROWS = 20_000
"""A longer table is cut short on the page, and whole in the data files."""
_MOST_EFFECTS, _MOST_RESIDUAL_CHARTS = 30, 6


def adjust_site(
    adjustment: Adjustment, provenance: Provenance, hypotheses: Mapping[str, WaldTest]
) -> Site:
    site = Site("Adjusted ratings", provenance)
    add_adjust(site, adjustment, {}, hypotheses)
    return site


def add_adjust(
    site: Site,
    adjustment: Adjustment,
    links: Mapping[str, Any],
    hypotheses: Mapping[str, WaldTest] | None = None,
) -> None:
    """`links` holds the name and page of each course that has a page."""
    model, table = adjustment.model, adjusted_table(adjustment, links)
    scale, done = model.formula.scale, table.filter(pl.col("adjusted").is_not_null())
    shared = {
        "model": model,
        "words": words,
        "digits": words.digits(scale),
        "links": links,
        "fitted": adjustment.regression is not None,
        "counted_answers": adjustment.respondents is not None,
        "done": done.height,
        "most_rows": MOST_ROWS,
    }
    effects = _plotted(model.effects)
    site.add_chart("adjust-effects", charts.effects_chart(effects, scale))
    residual_charts = _add_row_charts(site, adjustment, done)
    site.add_page(
        *("adjust", "adjust.html", "Adjusted ratings", "Adjusted ratings"),
        rows=table.head(MOST_ROWS).to_dicts(),
        total=table.height,
        withheld=table["withheld"].sum(),
        extrapolated=table["extrapolated"].sum(),
        moves=done["change"].abs(),
        clear=[t.factor for t in model.tests if words.is_clear(t.p)],
        borderline=words.borderline_effects(model),
        plotted=len(effects),
        cautions=list(cautions(model)),
        **shared,
    )
    outliers = done.filter("outlier")
    site.add_page(
        *(
            "adjust-model",
            "adjust_model.html",
            "The model behind the adjustment",
            None if links else "Model checks",
        ),
        residual_charts=residual_charts,
        outliers=outliers.head(MOST_ROWS).to_dicts(),
        outlier_count=outliers.height,
        hypotheses=hypotheses or {},
        example=_example(adjustment, done),
        floor_eta=float(transform(model.formula.floor, model.formula.lam)),
        **shared,
    )
    site.add_section("methods", "adjust_methods.html", model)
    if links:
        by_course = defaultdict(list)
        for row in table.filter(pl.col("course").is_in(list(links))).iter_rows(named=True):
            by_course[row["course"]].append(row)
        site.add_section("course", "course_adjust.html", shared | {"rows": by_course})
    site.add_table("adjust", adjustment.rows, "Raw and adjusted ratings", as_json(model))
    site.writers.append(lambda folder: save_model(model, folder / "data" / "adjust-model.json"))


def _plotted(effects: Sequence[Effect]) -> list[Effect]:
    """Where there are too many to draw: each factor's largest, and then the largest of the rest."""
    by_size = sorted(effects, key=lambda effect: -abs(effect.points))
    leading = {effect.factor: effect for effect in reversed(by_size)}.values()
    chosen = list(dict.fromkeys([*leading, *by_size]))[: max(_MOST_EFFECTS, len(leading))]
    return [effect for effect in effects if effect in chosen]


def adjusted_table(adjustment: Adjustment, courses: Collection[str]) -> pl.DataFrame:
    """The rows under fixed names, ordered by course. Names are spelt as in `courses`."""
    rows, course = adjustment.rows, _course_names(adjustment)
    if courses:
        course = respelt(course, pl.Series(list(courses), dtype=pl.String))
    return rows.select(
        *FIELDS,
        course=course,
        term=_term_names(adjustment),
        n=rows[adjustment.respondents] if adjustment.respondents else None,
        factors=pl.struct(rows[name].alias(str(n)) for n, name in enumerate(adjustment.factors)),
        raw=rows[adjustment.rating],
        change=rows["adjusted"] - rows[adjustment.rating],
    ).sort(natural_order(pl.col("course")), maintain_order=True)


def _term_names(adjustment: Adjustment) -> pl.Series | None:
    if not adjustment.term:
        return None
    keys = pl.DataFrame([clean(adjustment.rows[key]) for key in adjustment.keys])
    return study_keys(keys, adjustment.keys, term=adjustment.term)["term"]


def _course_names(adjustment: Adjustment) -> pl.Series:
    line = "row " + adjustment.lines.cast(pl.String)
    keys = [key for key in adjustment.keys if key not in adjustment.term]
    if not keys:
        return line
    names = study_keys(pl.DataFrame([clean(adjustment.rows[key]) for key in keys]), keys)["course"]
    if not adjustment.named:  # Guessed keys may be bare numbers, and may repeat.
        if names.str.contains(r"^\d+$").all():
            names = f"{keys[0]} " + names
        if names.is_duplicated().any():
            names = names + " (" + line + ")"
    return names.fill_null(line)


def _add_row_charts(site: Site, adjustment: Adjustment, done: pl.DataFrame) -> list[str]:
    """The charts that need enough rows. Returns the names of those that show residuals."""
    if done.height < FEWEST or done["raw"].n_unique() < 2:
        return []
    raw, adjusted, expected, residuals, outlier = (
        done[name].to_numpy() for name in ("raw", "adjusted", "expected", "residual", "outlier")
    )
    site.add_chart("adjust-shift", charts.shift_chart(raw, adjusted, outlier))
    before, after = charts.distribution_charts(raw, adjustment.model.formula)
    site.add_chart("adjust-before", before)
    site.add_chart("adjust-after", after)
    drawn = {
        "adjust-quantiles": charts.quantile_chart(residuals, outlier),
        "adjust-residuals": charts.residual_chart(expected, "Expected rating", residuals, outlier),
    }
    numeric = [(n, f) for n, f in enumerate(adjustment.model.factors) if isinstance(f, Numeric)]
    for place, factor in numeric[:_MOST_RESIDUAL_CHARTS]:
        values = done["factors"].struct[place].to_numpy()
        chart = charts.residual_chart(factor.entered(values), factor.terms[0], residuals, outlier)
        drawn[f"adjust-residuals-{place + 1}"] = chart
    site.charts.update(drawn)
    return list(drawn)


def _example(adjustment: Adjustment, done: pl.DataFrame) -> dict[str, Any] | None:
    """The first course whose figure takes only the usual steps, worked through."""
    model, plain = adjustment.model, done.filter(~pl.col("capped") & ~pl.col("extrapolated"))
    if not plain.height:
        return None
    row, x = plain.row(0, named=True), []
    for factor, cell in zip(model.factors, row["factors"].values(), strict=True):
        if isinstance(factor, Numeric):
            x.append(float(factor.entered(np.array(cell, np.float64))))
        else:
            own = level_key(clean(pl.Series([cell]))[0])
            x += [float(level_key(level) == own) for level in factor.levels[1:]]
    eta = model.predictor(np.array([x]))
    y, mu = model.formula.transformed(np.array([row["raw"]]))[0], model.formula.mu(eta)[0]
    parts = [(c, at) for c, at in zip(model.coefficients[1:], x, strict=True) if at]
    return row | {"parts": parts, "eta": eta[0], "y": y, "mu": mu}
