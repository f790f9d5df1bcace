"""The pages on an expert panel: its verdict, each teacher's profile, and the checks."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from docimo.analysis.panel import tables, verdict
from docimo.analysis.panel.evaluation import Evaluation
from docimo.analysis.panel.job import PanelOutcome
from docimo.domain.provenance import Provenance
from docimo.reports import panel_charts as charts
from docimo.reports.duncan import decimals
from docimo.reports.site import Site
from docimo.stats.panel.pursuit import entropy

METHODS = {
    "equal": "Equal weights",
    "entropy": "Entropy weights",
    "topsis": "Interval TOPSIS",
    "ideal_point": "Ideal point",
}
_PAGES = {
    "panel": "Verdict",
    "panel-teachers": "Strengths and weaknesses",
    "panel-checks": "Checks",
}
_MATRIX_TEACHERS = 16
_PAIRS_TEACHERS = 150
_GRID_CELLS = 15_000
_SCATTERS = (5, 10, 100, 1_000)


def panel_site(outcome: PanelOutcome, provenance: Provenance) -> Site:
    site = Site("Expert panel", provenance)
    add_panel(site, outcome, {})
    return site


def add_panel(site: Site, outcome: PanelOutcome, links: Mapping[str, Any]) -> None:
    """A panel grades teachers, not courses, so it has no use for `links`."""
    run = outcome.run
    weights = tables.weight_rows(run)
    shared = {
        "run": run,
        "rows": outcome.rows.to_dicts(),
        "weights": weights.to_dicts(),
        "digits": decimals(run.scores),
        "siblings": _PAGES,
    }
    _add_verdict(site, outcome, weights, shared)
    _add_profiles(site, run, shared)
    _add_checks(site, outcome, shared)
    site.add_section("overview", "panel_overview.html", verdict.sentences(run))
    site.add_section("methods", "panel_methods.html", run)


def _add_verdict(
    site: Site, outcome: PanelOutcome, weights: pl.DataFrame, shared: Mapping[str, Any]
) -> None:
    run, teachers = outcome.run, len(outcome.run.panel.teachers)
    places = charts.best_first(run)
    groups = tables.group_weights(weights)
    site.add_chart("panel-scores", charts.scores(run.panel.teachers, run.scores, places))
    site.add_chart("panel-weights", charts.weights(weights, run.measure))
    if teachers > _MATRIX_TEACHERS:
        site.add_chart("panel-wins", charts.wins(run))
    site.add_page(
        *("panel", "panel.html", "The expert panel’s verdict", "Panel"),
        sentences=verdict.sentences(run),
        order=verdict.order(run) if teachers <= verdict.SHORT_ORDER else None,
        cautions=verdict.cautions(run),
        erasure=verdict.erasure(run),
        groups=groups.to_dicts(),
        places=places.tolist(),
        beats=run.ranking.beats,
        **shared,
    )
    site.add_table("panel", outcome.rows, "The panel’s result for each teacher", outcome.model())
    site.add_table("panel-weights", weights, "The weights, in a form that --weights takes")
    if groups.height:
        site.add_table("panel-groups", groups, "The weights by group")
    if teachers <= _PAIRS_TEACHERS:
        site.add_table("panel-wins", tables.win_rows(run), "Shares of draws won, for each pair")


def _add_profiles(site: Site, run: Evaluation, shared: Mapping[str, Any]) -> None:
    profiles = tables.profile_rows(run.panel)
    site.add_chart("panel-grades", charts.grades(run.panel))
    site.add_page(
        *("panel-teachers", "panel_teachers.html", "Strengths and weaknesses"),
        highlights=tables.highlights(profiles).to_dicts(),
        grid=profiles.rows_by_key("teacher", named=True) if len(profiles) <= _GRID_CELLS else None,
        grade_digits=decimals(run.panel.high),
        **shared,
    )
    site.add_table("panel-profiles", profiles, "Each teacher’s grades beside the others’")


def _add_checks(site: Site, outcome: PanelOutcome, shared: Mapping[str, Any]) -> None:
    run, settling = outcome.run, outcome.settling
    methods = tables.compare(run.panel)
    few = len(run.panel.teachers) <= verdict.SHORT_ORDER
    scatters = [draws for draws in _SCATTERS if few and draws in settling.scores]
    for draws in scatters:
        chart = charts.scores(
            run.panel.teachers, settling.scores[draws], charts.best_first(run), settling.scores
        )
        site.add_chart(f"panel-scores-{draws}", chart)
    if not run.fixed:
        site.add_chart("panel-settling-weights", charts.settling(settling.weights, "weight"))
        reference = entropy(methods["ideal_point"].weights)
        site.add_chart("panel-settling-entropy", charts.entropy(settling.runs, reference))
    site.add_chart("panel-settling-means", charts.settling(settling.teachers, "mean"))
    site.add_page(
        *("panel-checks", "panel_checks.html", "Checks on the verdict"),
        methods={METHODS[name]: method for name, method in methods.items()},
        ranks=[method.ranks.tolist() for method in methods.values()],
        dissent=[METHODS[name] for name in tables.dissenting(run, methods)],
        few=few,
        scatters=scatters,
        steps=settling.runs.to_dicts(),
        step_weights=settling.weights.rows_by_key("indicator", named=True),
        step_teachers=settling.teachers.rows_by_key("teacher", named=True),
        **shared,
    )
    for name, rows, about in (
        ("comparisons", tables.comparison_rows(run.panel), "Scores by the comparison methods"),
        ("comparison-weights", tables.comparison_weights(run.panel), "Their weights"),
        ("settling", settling.runs, "Q, entropy and verdict by the number of draws"),
        ("settling-weights", settling.weights, "Weights by the number of draws"),
        ("settling-teachers", settling.teachers, "Results by the number of draws"),
    ):
        site.add_table(f"panel-{name}", rows, about)
