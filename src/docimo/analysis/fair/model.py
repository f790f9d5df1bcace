"""What is published about a question's model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from docimo.analysis.factors.kinds import Effect, Factor, Numeric, spans
from docimo.analysis.fair.sample import Sample
from docimo.stats.intervals import Z_95
from docimo.stats.multilevel.curve import Curve
from docimo.stats.multilevel.layout import KINDS
from docimo.stats.multilevel.result import Convergence, Fit


@dataclass(frozen=True)
class Coefficient:
    term: str
    estimate: float
    se: float
    p: float


@dataclass(frozen=True)
class Model:
    """One that has not converged has only its question and its `problem`."""

    question: str
    converged: bool
    problem: str | None = None
    loglik: float | None = None
    answers: int | None = None
    units: int | None = None
    categories: tuple[str, ...] = ()
    """The answers that occur, worst first. A threshold lies between each two."""
    thresholds: tuple[float, ...] = ()
    threshold_se: tuple[float, ...] = ()
    coefficients: tuple[Coefficient, ...] = ()
    variances: dict[str, float | None] = field(default_factory=lambda: dict.fromkeys(KINDS))
    """None for a kind of effect that is not in the model."""
    typical: float | None = None
    averages: dict[str, float] = field(default_factory=dict)
    """The value of each term at which the fair scores stand."""
    worth: tuple[Effect, ...] = ()
    convergence: Convergence | None = None


def published(sample: Sample, fit: Fit, factors: Sequence[Factor], typical: float) -> Model:
    question, terms = sample.question, fit.answers.terms
    figures = (part.tolist() for part in (fit.coefficients, fit.errors, fit.p_values))
    return Model(
        question=question.name,
        converged=True,
        loglik=fit.loglik,
        answers=int(sample.counts[:, sample.shown].sum()),
        units=len(fit.modes["unit"]),
        categories=tuple(question.scale.labels[-1 - category] for category in fit.used),
        thresholds=tuple(fit.thresholds.tolist()),
        threshold_se=tuple(fit.threshold_errors.tolist()),
        coefficients=tuple(map(Coefficient, terms, *figures)),
        variances={kind: fit.variances.get(kind) for kind in KINDS},
        typical=typical,
        averages=dict(zip(terms, fit.means.tolist(), strict=True)),
        worth=tuple(_worth(fit, factors)),
        convergence=fit.convergence,
    )


def _worth(fit: Fit, factors: Sequence[Factor]) -> Iterator[Effect]:
    """For a typical unit, with average other factors. The interval is the coefficient's."""
    curve = Curve.of(fit)
    for factor, span in zip(factors, spans(factors), strict=True):
        at_zero = -fit.means[span] @ fit.coefficients[span]
        for term in range(span.start, span.stop):
            start: float | str
            end: float | str
            if isinstance(factor, Numeric):
                first, last = _common_range(fit, term)
                start, end = factor.shown(first), factor.shown(last)
            else:
                start, end = factor.levels[0], factor.levels[1 + term - span.start]
                first, last = 0, 1
            estimate = fit.coefficients[term]
            change = (last - first) * (estimate + Z_95 * fit.errors[term] * np.array([0, -1, 1]))
            scores = curve.score(at_zero + first * estimate + np.r_[0, change])
            yield Effect(factor.name, start, end, *(scores[1:] - scores[0]).tolist())


def _common_range(fit: Fit, term: int) -> tuple[float, float]:
    """The values between which four fifths of the answers lie, or else the extremes."""
    values, weights = fit.answers.factors[:, term], fit.answers.count
    low, high = np.quantile(values, [0.1, 0.9], weights=weights, method="inverted_cdf").tolist()
    return (low, high) if low < high else (float(values.min()), float(values.max()))
