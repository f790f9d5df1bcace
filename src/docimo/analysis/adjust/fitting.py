"""Fitting a model to a table of course means."""

import numpy as np
from threadpoolctl import threadpool_limits

from docimo.analysis.adjust.effects import effects
from docimo.analysis.adjust.model import (
    INTERCEPT,
    Coefficient,
    Diagnostics,
    FactorTest,
    Formula,
    LambdaFrom,
    Model,
)
from docimo.analysis.adjust.ratings import Ratings
from docimo.analysis.adjust.spec import AdjustSpec
from docimo.analysis.factors.cells import factor_columns, read_factors
from docimo.analysis.factors.design import Design, describe
from docimo.analysis.factors.kinds import Numeric, spans
from docimo.domain.arrays import Bools, Floats, Ints
from docimo.domain.errors import FitError, InputError
from docimo.domain.keys import clean, factorise
from docimo.domain.text import counted
from docimo.stats import boxcox
from docimo.stats.leverage import Leverage
from docimo.stats.normality import FEWEST, normality
from docimo.stats.rating_regression import SPARE_ROWS, Regression, regress, regress_as_printed

_FEWEST_CLUSTERS = 3
_NEAR_BEST = 0.1
_DECISIVE = 0.5
"""A row with more leverage counts for more in its own expected rating than all others do."""


def fit_model(ratings: Ratings, spec: AdjustSpec) -> tuple[Model, Design, Regression]:
    design = _design(ratings, spec)
    _note_lone_values(ratings, design)
    z = spec.scale.oriented(ratings.values[design.used])
    cluster_column, cluster = _clusters(ratings, spec, design.used)
    with threadpool_limits(1):
        regression, lambda_from = _regression(design.matrix, z, cluster, spec)
        coefficients, tests = _inference(design, regression)
    lam, floor = regression.fit.response.lam, regression.fit.response.floor
    formula = Formula(spec.scale, lam, floor, regression.sigma2, regression.mean)
    model = Model(
        method=spec.method,
        rating=ratings.column,
        formula=formula,
        lambda_from=lambda_from,
        factors=design.factors,
        coefficients=coefficients,
        tests=tests,
        effects=effects(design, formula, coefficients),
        diagnostics=_diagnostics(z, formula, regression),
        n=int(regression.kept.sum()),
        cluster=cluster_column,
        clusters=None if cluster is None else int(cluster.max()) + 1,
        respondents=ratings.respondents,
        min_answers=spec.threshold,
    )
    return model, design, regression


def _regression(
    x: Floats, z: Floats, cluster: Ints | None, spec: AdjustSpec
) -> tuple[Regression, LambdaFrom]:
    def fitted(lam: float) -> Regression:
        y = boxcox.transform(z, lam)
        return (
            regress_as_printed(x, y, lam) if spec.method == "paper" else regress(x, y, lam, cluster)
        )

    if spec.lam is not None:
        return fitted(float(spec.lam)), "user"
    if (lam := boxcox.symmetric_lambda(z)) is None:
        return fitted(1.0), "fallback"
    regression = fitted(lam)
    if spec.method == "default" and _pinned(regression):
        return fitted(1.0), "boundary"
    return regression, "skewness"


def _pinned(regression: Regression) -> bool:
    """Above λ = 1, h is so steep near the best end that courses there hold every effect at 0."""
    fit = regression.fit
    lowest = fit.response(fit.predictor(fit.x).min(keepdims=True))[0][0]
    return bool(fit.response.lam > 1 and lowest < _NEAR_BEST * regression.mean)


def _design(ratings: Ratings, spec: AdjustSpec) -> Design:
    reading, find = ratings.reading, ratings.reading.tables[0].find
    names, categorical = (
        [find(name) for name in listed]
        for listed in factor_columns(reading, spec.factors, spec.categorical)
    )
    log = [find(name) for name in reading.names(spec.log)]
    names += [name for name in log if name not in names]
    if not names:
        raise InputError("Name the factors to adjust for, as in --for size,semester.")
    if ratings.column in names:
        raise InputError(f"The rating {ratings.column!r} cannot also be a factor.")
    cells = read_factors(reading, ratings.rows, names, categorical, log)
    if ratings.withheld.all():
        raise FitError(
            f"Every row is withheld: none has {counted(spec.threshold, 'answer')} in "
            f"{ratings.respondents!r} that may be shown. Check --respondents and --min-answers."
        )
    _check_rows(ratings, ratings.usable & cells.complete, len(names))
    design = describe(cells, ratings.usable)
    _check_rows(ratings, design.used, len(design.terms))
    values = ratings.values[design.used]
    if np.ptp(values) < 1e-9 * spec.scale.width:
        raise FitError(f"Every rating used is {values[0]:g}, so there is nothing to adjust.")
    return design


def _note_lone_values(ratings: Ratings, design: Design) -> None:
    """Every row in the fit is shown, so one that decides an effect misleads but exposes nobody."""
    for factor, span in zip(design.factors, spans(design.factors), strict=True):
        if isinstance(factor, Numeric):
            values = design.matrix[:, span]
            leverage = Leverage.of(values, np.ones(len(values))).of_rows()
            if leverage.max() > _DECISIVE:
                value = factor.shown(float(values[leverage.argmax(), 0]))
                ratings.reading.note(
                    f"The effect of {factor.name!r} rests mostly on the one row where it is "
                    f"{value:g}, so adjusting takes out most of what sets that course apart. "
                    "Check that value."
                )


def _check_rows(ratings: Ratings, used: Bools, terms: int) -> None:
    needed, rows = max(FEWEST, 1 + terms + SPARE_ROWS), int(used.sum())
    if 0 < rows < needed:
        raise FitError(
            f"Too few rows: {ratings.reading.name} has {counted(rows, 'row')} that can be used, "
            f"and this model needs at least {needed}. Add rows, from earlier terms for example."
        )


def _clusters(ratings: Ratings, spec: AdjustSpec, used: Bools) -> tuple[str | None, Ints | None]:
    if not spec.cluster:
        return None, None
    reading = ratings.reading
    column = reading.tables[0].find(spec.cluster)
    if spec.method == "paper":
        reading.note(f"The paper's tests take rows as independent, so {column!r} was not used.")
        return None, None
    codes, names = factorise(clean(ratings.rows.get_column(column).filter(used)).str.to_lowercase())
    unnamed = names.is_null().to_numpy()[codes]
    if (named := len(names.drop_nulls())) < _FEWEST_CLUSTERS:
        raise FitError(
            f"The column {column!r} names {counted(named, 'cluster')}, and clustered tests need "
            f"at least {_FEWEST_CLUSTERS}. Name the teachers' column, or leave out --cluster."
        )
    if unnamed.any():
        reading.note(
            f"A cluster of its own: {counted(int(unnamed.sum()), 'row')} with no {column}."
        )
    return column, np.where(unnamed, named + unnamed.cumsum() - 1, codes)


def _inference(
    design: Design, regression: Regression
) -> tuple[tuple[Coefficient, ...], tuple[FactorTest, ...]]:
    terms = [INTERCEPT, *design.terms]
    unit, own = np.eye(len(terms)), [(s.start, s.stop) for s in spans(design.factors, 1)]
    # A factor of one term shares that term's test.
    ranges = list(dict.fromkeys([*((n, n + 1) for n in range(len(terms))), *own]))
    tests = regression.tests([(unit[start:stop], np.zeros(stop - start)) for start, stop in ranges])
    estimates, errors = regression.fit.coefficients, np.sqrt(regression.covariance.diagonal())
    coefficients = (
        Coefficient(term, float(estimate), float(se), test.p, test.df_denominator)
        for term, estimate, se, test in zip(terms, estimates, errors, tests, strict=False)
    )
    whole = (
        FactorTest(factor.name, **vars(tests[ranges.index(span)]))
        for factor, span in zip(design.factors, own, strict=True)
    )
    return tuple(coefficients), tuple(whole)


def _diagnostics(z: Floats, formula: Formula, regression: Regression) -> Diagnostics:
    fit, first = regression.fit, regression.first_fit
    y, mu = boxcox.transform(z, formula.lam), formula.mu(fit.predictor(fit.x))
    return Diagnostics(
        before=normality(z),
        after=normality(y),
        residuals=normality(y[regression.kept] - mu),
        taylor_error=float(boxcox.taylor_error(mu, formula.lam, formula.sigma2).max()),
        pinned=_pinned(regression),
        iterations=fit.iterations,
        first_iterations=first.iterations if first else (),
    )
