"""`docimo.adjust`: course means with factors such as class size taken out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
from numpy.typing import ArrayLike

from docimo.analysis.adjust.adjustment import Adjustment, adjust_rows
from docimo.analysis.adjust.hypotheses import Contrasts, hypothesis
from docimo.analysis.adjust.model import Method, Model
from docimo.analysis.adjust.saved import as_json, save_model
from docimo.analysis.adjust.spec import AdjustSpec
from docimo.domain.arrays import Floats
from docimo.domain.errors import InputError
from docimo.domain.text import Names
from docimo.files.reading import Reading, Where
from docimo.files.source import Data
from docimo.library.result import Result
from docimo.reports.adjust_words import findings, p_value
from docimo.stats.rating_regression import Regression
from docimo.stats.wald import WaldTest

if TYPE_CHECKING:
    from docimo.reports.site import Site


@dataclass(frozen=True, repr=False, eq=False)
class Adjusted(Result):
    adjustment: Adjustment
    hypotheses: Mapping[str, WaldTest]

    @property
    def model(self) -> Model:
        return self.adjustment.model

    @property
    def coefficients(self) -> pl.DataFrame:
        return pl.DataFrame([vars(coefficient) for coefficient in self.model.coefficients])

    @property
    def effects(self) -> pl.DataFrame:
        """What each term is worth in rating points, with its 95% interval."""
        rows = (vars(e) | {"start": str(e.start), "end": str(e.end)} for e in self.model.effects)
        return pl.DataFrame(list(rows))

    @property
    def covariance(self) -> Floats:
        """Of the coefficients, as the tests use it."""
        return _fitted(self.adjustment).covariance

    @property
    def fisher_covariance(self) -> Floats:
        """The inverse of the Fisher information, which R's and statsmodels' GLM print."""
        return _fitted(self.adjustment).fisher_covariance

    def test(self, contrasts: Contrasts, values: ArrayLike | None = None) -> WaldTest:
        """The Wald test of Cβ = c, where c is zero unless `values` gives it.

        C is a matrix with the intercept first. A row can also be a mapping from term to weight,
        such as {"semester=2": 1, "semester=3": -1}, and the whole can be text: "0 1 -1 = 0".
        """
        return _test(self.adjustment, contrasts, values)

    def save_model(self, path: str | PathLike[str]) -> None:
        """As JSON, for `adjust(data, model=path)`."""
        save_model(self.model, Path(path))

    def model_json(self) -> dict[str, Any]:
        asked = [{"hypothesis": text, **vars(test)} for text, test in self.hypotheses.items()]
        return as_json(self.model) | ({"hypotheses": asked} if asked else {})

    def brief(self) -> pl.DataFrame:
        flags = [f for f in ("withheld", "outlier", "capped", "extrapolated") if self.rows[f].any()]
        return self.rows.select(*self.adjustment.columns, "expected", "adjusted", *flags)

    def verdict(self) -> str:
        asked = (f"Test of {text}: {p_value(test.p)}." for text, test in self.hypotheses.items())
        return "\n".join([*(f"{name}: {text}" for name, text in findings(self.model)), *asked])

    def site(self) -> "Site":
        from docimo.reports.adjust import adjust_site

        return adjust_site(self.adjustment, self.provenance, self.hypotheses)


def adjust(
    data: Data,
    *,
    rating: str | None = None,
    best: float | None = None,
    worst: float | None = None,
    factors: Names | None = None,
    categorical: Names | None = None,
    log: Names | None = None,
    cluster: str | None = None,
    respondents: str | None = None,
    unit: Names | None = None,
    lam: float | None = None,
    method: Method = "default",
    model: Model | str | PathLike[str] | None = None,
    tests: str | Sequence[str] = (),
    where: Where | None = None,
    min_answers: int | None = None,
) -> Adjusted:
    """Give each course the rating that it would have had with average factors.

    Parameters
    ----------
    rating, best, worst
        The column of course means, and the ends of its scale.
    factors, categorical
        The columns to adjust for, and those of them whose numbers name categories.
    log
        Factors that count by doublings, as class size often does.
    cluster
        The column that names the teacher, so that tests allow for teachers who recur.
    respondents
        The column that counts the answers. It is needed unless the threshold is 1.
    unit
        The columns that identify a course. A withheld row then keeps no unnamed column.
    lam
        The Box-Cox λ. By default it is chosen to leave no skewness.
    method
        "paper" drops outliers and takes σ² from group means, which overstates significance.
    model
        A saved model's file, or an earlier result's `.model`, to apply instead of fitting.
    tests
        Hypotheses Cβ = c, such as "0 1 -1 = 0". See `Adjusted.test`.
    min_answers
        Rows with fewer respondents are withheld. It is 5, or else the saved model's.
    """
    spec = AdjustSpec(
        *(rating, best, worst, factors, categorical, log, cluster, respondents, unit),
        lam=lam,
        method=method,
        min_answers=min_answers,
        model=model,
    )
    reading = Reading(data, where)
    done = adjust_rows(reading, spec)
    asked = {text: _test(done, text) for text in ([tests] if isinstance(tests, str) else tests)}
    settings = vars(spec) | {
        "model": Path(model).name if isinstance(model, str | PathLike) else None,
        "method": done.model.method,
        "tests": list(asked),
    }
    return Adjusted(done.rows, reading.provenance(settings), done, asked)


def _test(done: Adjustment, contrasts: Contrasts, values: ArrayLike | None = None) -> WaldTest:
    terms = [coefficient.term for coefficient in done.model.coefficients]
    return _fitted(done).tests([hypothesis(terms, contrasts, values)])[0]


def _fitted(done: Adjustment) -> Regression:
    if done.regression is None:
        raise InputError(
            "Covariances and new tests need the rows that the model was fitted on, "
            "which a saved model does not hold. Fit it again."
        )
    return done.regression
