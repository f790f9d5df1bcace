"""An expert panel's charts."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from docimo.analysis.panel.evaluation import Evaluation
from docimo.domain.arrays import Floats, Ints
from docimo.domain.panel import Panel
from docimo.domain.text import shortened
from docimo.reports.charts import BLUE, GREY, INK, LIGHT_BLUE, ORANGE, Chart
from docimo.reports.duncan import NAMED_ROWS, name_rows, rows_size
from docimo.stats.panel.sampling import draw as draw_grades

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DOTS = 1_500
_NAMED_LINES = 16


def best_first(run: Evaluation) -> Ints:
    ranks = run.ranking
    return np.lexsort((-run.summary.means, ranks.rank_low + ranks.rank_high))


def scores(
    names: Sequence[str], drawn: Floats, places: Ints, series: Mapping[int, Floats] | None = None
) -> Chart:
    """`drawn` is draw × teacher. Charts of one `series` share their axis."""

    def draw(axes: "Axes") -> None:
        ordered, rows = drawn[:, places], np.arange(len(places))
        low, high = np.quantile(ordered, [0.025, 0.975], axis=0)
        if len(places) <= NAMED_ROWS:
            dots = ordered[: _DOTS // len(places)]
            jitter = np.random.default_rng(0).uniform(-0.3, 0.3, dots.shape)
            many = len(dots) > 20
            size, alpha = (6, 0.25) if many else (14, 0.7)
            axes.scatter(
                dots, rows + jitter, size, BLUE, alpha=alpha, linewidths=0, rasterized=many
            )
        axes.hlines(rows, low, high, INK if len(places) <= NAMED_ROWS else LIGHT_BLUE, linewidth=1)
        axes.scatter(
            ordered.mean(axis=0), rows, 26 if len(places) <= NAMED_ROWS else 3, INK, zorder=3
        )
        name_rows(axes, [names[place] for place in places], "Teachers, best first")
        axes.set_xlabel("Score")
        if series:
            ends = [(end(one), 0) for one in series.values() for end in (np.min, np.max)]
            axes.update_datalim(ends)
            axes.autoscale_view(scaley=False)
            axes.set_title(f"{len(drawn):,} draws", loc="left", fontsize="medium")

    return Chart(
        f"Each teacher’s scores in {len(drawn):,} draws", draw, rows_size(len(places), 0.36)
    )


def weights(rows: pl.DataFrame, measure: str) -> Chart:
    """`measure` is "weight" or "share"."""

    def draw(axes: "Axes") -> None:
        colours = [ORANGE if erased else BLUE for erased in rows["erased"]]
        axes.barh(range(rows.height), 100 * rows[measure], 0.7, color=colours)
        axes.axvline(100 / rows.height, color=INK, linewidth=1, linestyle="--")
        name_rows(axes, rows["indicator"].to_list(), "Indicators")
        axes.set_xlabel(f"{measure.capitalize()} (%)")

    return Chart(
        f"The {measure} of each indicator, against an equal {measure}", draw, rows_size(len(rows))
    )


def wins(run: Evaluation) -> Chart:
    def draw(axes: "Axes") -> None:
        from matplotlib.colors import ListedColormap

        places = best_first(run)
        beats = run.ranking.beats[np.ix_(places, places)].astype(np.int8)
        colours, last = ListedColormap([ORANGE, "#eceef0", BLUE]), len(places) + 0.5
        square = (0.5, last, last, 0.5)
        axes.imshow(
            beats - beats.T, colours, vmin=-1, vmax=1, extent=square, interpolation="nearest"
        )
        axes.grid(visible=False)
        axes.locator_params(integer=True)
        axes.set(xlabel="Opponents, best first", ylabel="Teachers, best first")
        if len(places) <= NAMED_ROWS:
            names = [shortened(run.panel.teachers[place], 14) for place in places]
            axes.set_yticks(range(1, len(names) + 1), names, fontsize="x-small")
            axes.set_xticks(range(1, len(names) + 1), names, fontsize="x-small", rotation=90)

    return Chart("Who beats whom, for every pair of teachers", draw, (4.6, 4.4))


def grades(panel: Panel) -> Chart:
    def draw(axes: "Axes") -> None:
        sample = draw_grades(panel, max(10, 5_000 // len(panel.teachers)), seed=0)
        least, low, middle, high, most = np.quantile(sample, [0, 0.25, 0.5, 0.75, 1], axis=(0, 1))
        rows = np.arange(len(panel.indicators))
        axes.hlines(rows, least, most, GREY, linewidth=1)
        axes.hlines(rows, low, high, LIGHT_BLUE, linewidth=7 if len(rows) <= NAMED_ROWS else 1)
        axes.scatter(middle, rows, 16, INK, zorder=3)
        name_rows(axes, panel.indicators, "Indicators")
        axes.set_xlabel("Grade")

    size = rows_size(len(panel.indicators))
    return Chart("The spread of all teachers’ grades on each indicator", draw, size)


def settling(rows: pl.DataFrame, figure: str) -> Chart:
    """A line for each name in the second column."""
    label = rows.columns[1]
    steps, names = (rows[name].unique(maintain_order=True) for name in ("draws", label))
    lines = rows[figure].to_numpy().reshape(len(steps), len(names))
    lines = 100 * lines if figure == "weight" else lines

    def draw(axes: "Axes") -> None:
        axes.plot(steps, lines, color=BLUE, linewidth=1, alpha=max(0.15, min(0.8, 12 / len(names))))
        _by_draws(axes, steps, "Weight (%)" if figure == "weight" else "Mean score")
        if len(names) <= _NAMED_LINES:
            _name_ends(axes, names.to_list(), steps[-1], lines[-1])

    return Chart(f"Each {label}’s {figure}, by the number of draws", draw, (4.6, 3.6))


def entropy(runs: pl.DataFrame, reference: float) -> Chart:
    def draw(axes: "Axes") -> None:
        axes.plot(runs["draws"], runs["entropy"], "o-", color=BLUE, label="Fitted weights")
        axes.axhline(reference, color=ORANGE, linestyle="--", label="Ideal-point weights")
        _by_draws(axes, runs["draws"], "Entropy (1 is equal weights)")
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)

    return Chart("The entropy of the weights, by the number of draws", draw, (4.6, 3.6))


def _by_draws(axes: "Axes", steps: pl.Series, label: str) -> None:
    axes.set(xscale="log", xlabel="Draws", ylabel=label)
    ticks = [10**power for power in range(1, 7) if 10**power <= steps[-1]]
    axes.set_xticks([steps[0], *ticks], [f"{tick:,}" for tick in [steps[0], *ticks]])
    axes.minorticks_off()


def _name_ends(axes: "Axes", names: Sequence[str], last: int, ends: Floats) -> None:
    """Names beside the lines' ends, pushed apart where they would overlap."""
    order, (bottom, top) = np.argsort(ends), axes.get_ylim()
    gaps = 0.052 * np.arange(len(names))
    heights = np.maximum.accumulate((ends[order] - bottom) / (top - bottom) - gaps)
    heights = np.minimum(heights, 1 - gaps[-1]) + gaps
    for line, height in zip(order, heights, strict=True):
        axes.annotate(
            shortened(names[line], 16),
            (last, ends[line]),
            (1.03, height),
            textcoords="axes fraction",
            va="center",
            fontsize="small",
            arrowprops={"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "relpos": (0, 0.5)},
        )
