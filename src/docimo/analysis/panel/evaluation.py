"""One run of the method: draw, weigh, score, and see who beats whom."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from docimo.analysis.duncan import ALPHAS, letter_columns
from docimo.analysis.panel.settings import Settings
from docimo.domain.arrays import Floats
from docimo.domain.keys import factorise
from docimo.domain.panel import Panel
from docimo.stats.duncan import Groups, RangeTest, range_test
from docimo.stats.panel import genetic
from docimo.stats.panel.pursuit import Projection, entropy, index, points_of
from docimo.stats.panel.sampling import draw
from docimo.stats.panel.wins import Contest, Ranking, contest, ranking

Solver = Callable[[Floats, int], Projection]


@dataclass(frozen=True)
class Evaluation:
    panel: Panel
    settings: Settings
    projection: Projection
    scores: Floats
    """Draw × teacher."""
    summary: Groups
    duncan: tuple[RangeTest, ...]
    weighted: Contest
    equal: Contest

    @property
    def fixed(self) -> bool:
        return self.settings.weights is not None

    @property
    def contests(self) -> list[Contest]:
        """Fitted weights seek differences, so equal weights must confirm them."""
        return [self.weighted] if self.fixed else [self.weighted, self.equal]

    @property
    def ranking(self) -> Ranking:
        return ranking(self.contests)

    @property
    def weights(self) -> Floats:
        given = self.settings.weights
        return self.projection.weights if given is None else given

    @property
    def shares(self) -> Floats:
        """Each indicator's part in the score, which follows the root of its weight."""
        return np.asarray(self.projection.direction / self.projection.direction.sum())

    @property
    def measure(self) -> str:
        """What to tell the reader of: a user who agreed shares never saw their squares."""
        return "share" if self.settings.as_shares else "weight"

    @property
    def entropy(self) -> float:
        return entropy(self.weights)

    def figures(self) -> pl.DataFrame:
        """A row for each teacher."""
        ranks = self.ranking
        return pl.DataFrame(
            {
                "mean": self.summary.means,
                "sd": self.summary.sds,
                "rank_low": ranks.rank_low,
                "rank_high": ranks.rank_high,
                "p_first": self.weighted.first,
                **letter_columns(self.duncan),
                "p_first_equal": self.equal.first,
            }
        )


def evaluate(panel: Panel, settings: Settings) -> Evaluation:
    """The draws take the indicators by name, so that their order in a file changes no figure."""
    place_by_name = factorise(pl.Series(panel.indicators))[0]
    order = np.argsort(place_by_name)
    weights = None if settings.weights is None else settings.weights[order]
    run = _evaluate(panel.reordered(order), replace(settings, weights=weights))
    projection = replace(run.projection, direction=run.projection.direction[place_by_name])
    return replace(run, panel=panel, settings=settings, projection=projection)


def _evaluate(panel: Panel, settings: Settings) -> Evaluation:
    sample = draw(panel, settings.draws, settings.seed)
    # Before the limit on threads, which reaches only the libraries that are loaded.
    solve = _solver(panel, settings)
    # Threads only slow such thin products down, and would let the last digits vary.
    with threadpool_limits(1, "blas"):
        projection = _project(panel, sample, settings, solve)
        scores = sample @ projection.direction
    teacher = np.tile(np.arange(len(panel.teachers)), settings.draws)
    summary = Groups.of(scores.ravel(), teacher)
    tests = tuple(range_test(summary, alpha) for alpha in ALPHAS)
    contests = contest(scores), contest(sample.sum(axis=2))
    return Evaluation(panel, settings, projection, scores, summary, tests, *contests)


def nothing_to_fit(panel: Panel) -> bool:
    """With one indicator, or the same grades for all, weights could only follow chance."""
    if len(panel.indicators) == 1:
        return True
    _, first, expert = np.unique(panel.expert, return_index=True, return_inverse=True)
    ends = (panel.low, panel.high, panel.mode)
    return (
        len(first) < len(expert)
        and not panel.missing_sheets
        and all(np.array_equal(end, end[first[expert]], equal_nan=True) for end in ends)
    )


def _solver(panel: Panel, settings: Settings) -> Solver | None:
    """None where no weights are fitted. The gradient solver takes long to import."""
    if settings.weights is not None or nothing_to_fit(panel):
        return None
    if settings.solver == "genetic":
        return genetic.solve
    from docimo.stats.panel import gradient

    return gradient.solve


def _project(panel: Panel, sample: Floats, settings: Settings, solve: Solver | None) -> Projection:
    if settings.weights is not None:
        found = Projection(np.sqrt(settings.weights), 0)
    elif solve is None:
        found = Projection(np.full(sample.shape[2], sample.shape[2] ** -0.5), 0)
    elif (panel.low == panel.high).all() and not panel.missing_sheets:
        # Exact grades repeat once each expert has had a turn.
        found = solve(sample[: len(panel.experts)], settings.seed)
    else:
        return solve(sample, settings.seed)
    return replace(found, q=index(points_of(sample), found.direction))
