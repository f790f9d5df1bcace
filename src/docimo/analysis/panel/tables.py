"""The tables that explain a verdict. Each is long: one row for each thing that it describes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from docimo.analysis.panel.evaluation import Evaluation, evaluate
from docimo.analysis.panel.settings import most_draws
from docimo.analysis.panel.verdict import erased, order
from docimo.domain.arrays import Floats
from docimo.domain.panel import Panel
from docimo.stats.duncan import ROUNDING
from docimo.stats.panel import comparisons
from docimo.stats.panel.comparisons import Comparison

SETTLING_DRAWS = (5, 10, 50, 100, 500, 1_000)


@dataclass(frozen=True)
class Settling:
    """The whole method, rerun on more and more draws."""

    runs: pl.DataFrame
    """draws, q, entropy, separated (the pairs in which one beats the other), verdict."""
    weights: pl.DataFrame
    """draws, indicator, weight."""
    teachers: pl.DataFrame
    """draws, teacher, and the result's own figures."""
    scores: Mapping[int, Floats]
    """Draw × teacher, for each number of draws."""


def weight_rows(run: Evaluation) -> pl.DataFrame:
    panel = run.panel
    return pl.DataFrame(
        {
            "indicator": panel.indicators,
            "group": pl.Series(map(panel.groups.get, panel.indicators), dtype=pl.String),
            "description": pl.Series(
                map(panel.descriptions.get, panel.indicators), dtype=pl.String
            ),
            "weight": run.weights,
            "share": run.shares,
            "erased": erased(run),
        }
    )


def group_weights(weights: pl.DataFrame) -> pl.DataFrame:
    """Empty where no indicator has a group."""
    grouped = weights if weights["group"].count() else weights.clear()
    return grouped.group_by(pl.col("group").fill_null("No group"), maintain_order=True).agg(
        pl.len().alias("indicators"), pl.col("weight", "share").sum()
    )


def win_rows(run: Evaluation) -> pl.DataFrame:
    names = pl.Series(run.panel.teachers)
    pairs = np.nonzero(~np.eye(len(names), dtype=bool))
    return pl.DataFrame(
        {
            "teacher": names.gather(pairs[0]),
            "opponent": names.gather(pairs[1]),
            "share": run.weighted.shares[pairs],
            "share_equal": run.equal.shares[pairs],
            "beats": run.ranking.beats[pairs],
        }
    )


def profile_rows(panel: Panel) -> pl.DataFrame:
    """A grade is strong or weak where its whole interval clears the other teachers' average."""
    low, grade, high = panel.averaged()
    others = (grade.sum(axis=0) - grade) / (len(grade) - 1)
    slack = ROUNDING * np.abs(grade).max()
    standing = np.select(
        [low > others + slack, high < others - slack], ["strong", "weak"], "typical"
    )
    figures = {"low": low, "high": high, "grade": grade, "others": others, "standing": standing}
    return pl.DataFrame(
        {
            "teacher": np.repeat(panel.teachers, len(panel.indicators)),
            "indicator": np.tile(panel.indicators, len(panel.teachers)),
            **{name: values.ravel() for name, values in figures.items()},
        }
    )


def highlights(profiles: pl.DataFrame) -> pl.DataFrame:
    """Each teacher's strong and weak indicators, clearest first, and their own best and worst."""
    name, grade, gap = pl.col("indicator"), pl.col("grade"), pl.col("grade") - pl.col("others")
    clearest = -gap.abs().round_sig_figs(9)
    varies = grade.max() > grade.min()
    return (
        profiles.sort(clearest, maintain_order=True)
        .group_by("teacher")
        .agg(
            strong=name.filter(pl.col("standing") == "strong"),
            weak=name.filter(pl.col("standing") == "weak"),
            highest=name.filter(varies & (grade == grade.max())),
            lowest=name.filter(varies & (grade == grade.min())),
        )
        .sort(pl.col("teacher").cast(pl.Enum(profiles["teacher"].unique(maintain_order=True))))
    )


def compare(panel: Panel) -> dict[str, Comparison]:
    """These methods know no experts, so each teacher's intervals are averaged first."""
    low, grade, high = panel.averaged()
    return {
        "equal": comparisons.equal_weights(grade),
        "entropy": comparisons.shannon_entropy(grade),
        "topsis": comparisons.interval_topsis(low, high),
        "ideal_point": comparisons.ideal_point(low, high),
    }


def dissenting(run: Evaluation, methods: Mapping[str, Comparison]) -> list[str]:
    """The methods that put some teacher above one who beats them."""
    beats = run.ranking.beats
    ranks = {name: method.ranks for name, method in methods.items()}
    return [name for name, rank in ranks.items() if (beats & (rank[:, None] > rank)).any()]


def comparison_rows(panel: Panel) -> pl.DataFrame:
    return pl.concat(
        pl.DataFrame(
            {"method": name, "teacher": panel.teachers, "score": m.scores, "rank": m.ranks}
        )
        for name, m in compare(panel).items()
    )


def comparison_weights(panel: Panel) -> pl.DataFrame:
    return pl.concat(
        pl.DataFrame({"method": name, "indicator": panel.indicators, "weight": method.weights})
        for name, method in compare(panel).items()
    )


def settling(run: Evaluation) -> Settling:
    """Each run's draws are the first of the next one's."""
    panel, own = run.panel, run.settings.draws
    runs, weights, teachers, scores = [], [], [], {}
    for draws in sorted({own, *(n for n in SETTLING_DRAWS if n <= most_draws(panel))}):
        step = run if draws == own else evaluate(panel, replace(run.settings, draws=draws))
        scores[draws] = step.scores
        runs.append(
            {
                "draws": draws,
                "q": step.projection.q,
                "entropy": step.entropy,
                "separated": int(step.ranking.beats.sum()),
                "verdict": order(step),
            }
        )
        weights.append(
            pl.DataFrame({"draws": draws, "indicator": panel.indicators, "weight": step.weights})
        )
        teachers.append(
            pl.DataFrame({"draws": draws, "teacher": panel.teachers}).hstack(step.figures())
        )
    return Settling(pl.DataFrame(runs), pl.concat(weights), pl.concat(teachers), scores)
