"""Bias compensation against statsmodels' GLM with the same link, on synthetic ratings.

    python benchmarks/adjust.py [--rows 1000000] [--factors 10] [--repeats 5]

Each contender gets the same arrays in a fresh process with one BLAS thread. Time covers the fit
and its standard errors. Memory is the process's peak, with the arrays and the imports.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import DOCIMO, run

LAMBDA = -0.5


def write_sample(folder, rows, factors):
    import polars as pl

    from docimo.stats.boxcox import inverse, transform

    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, factors))
    mu = inverse(-0.65 + x @ np.linspace(-0.05, 0.05, factors), LAMBDA)
    z = inverse(mu + rng.normal(0, 0.145, rows), LAMBDA).clip(1, 5)
    # Column by column, as data frames hold them.
    np.save(folder / "design.npy", np.asfortranarray(np.column_stack([np.ones(rows), x])))
    np.save(folder / "y.npy", transform(z, LAMBDA))
    table = pl.DataFrame(x, [f"x{n + 1}" for n in range(factors)]).with_columns(rating=z)
    table.write_csv(folder / "ratings.csv", float_precision=4)


def docimo_fit(sandwich):
    from docimo.stats.fisher_scoring import fisher_scoring

    if sandwich:
        from docimo.stats.rating_regression import regress

    def fit(design, y):
        if sandwich:
            result = regress(design[:, 1:], y, LAMBDA)
            return result.fit.coefficients, np.sqrt(result.covariance.diagonal())
        result = fisher_scoring(design[:, 1:], y, LAMBDA)
        sigma2 = result.deviance / (len(y) - design.shape[1])
        return result.coefficients, np.sqrt(sigma2 * (result.root**2).sum(axis=1))

    return fit


def statsmodels_fit(sandwich):
    from statsmodels.genmod.families import Gaussian, links
    from statsmodels.genmod.generalized_linear_model import GLM

    class BoxCox(links.Link):
        def __call__(self, mu):
            return (mu**LAMBDA - 1) / LAMBDA

        def inverse(self, eta):
            return (1 + LAMBDA * eta) ** (1 / LAMBDA)

        def deriv(self, mu):
            return mu ** (LAMBDA - 1)

        def deriv2(self, mu):
            return (LAMBDA - 1) * mu ** (LAMBDA - 2)

    def fit(design, y):
        model = GLM(y, design, family=Gaussian(BoxCox(), check_link=False))
        result = model.fit(cov_type="HC0" if sandwich else "nonrobust")
        return result.params, result.bse

    return fit


CONTENDERS = {"docimo": docimo_fit, "statsmodels": statsmodels_fit}


def child(folder, name, errors):
    from threadpoolctl import threadpool_limits

    fit = CONTENDERS[name](errors == "sandwich")
    design, y = np.load(folder / "design.npy"), np.load(folder / "y.npy")
    with threadpool_limits(1):
        start = time.process_time()
        beta, se = fit(design, y)
        seconds = time.process_time() - start
    (folder / "fit.json").write_text(json.dumps([seconds, list(beta), list(se)]))


def measured(folder, name, errors, repeats):
    """Median CPU seconds and megabytes, and the coefficients with their standard errors."""
    costs = []
    for _ in range(repeats):
        megabytes = run([sys.executable, __file__, "--child", folder, name, errors]).megabytes
        seconds, beta, se = json.loads((folder / "fit.json").read_text())
        costs.append((seconds, megabytes))
    seconds, megabytes = map(statistics.median, zip(*costs, strict=True))
    print(f"{name + ', ' + errors + ' errors':32} {seconds:7.3f} CPU-s {megabytes:7.0f} MB")
    return seconds, megabytes, np.array(beta), np.array(se)


def main(rows, factors, repeats):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_sample(folder, rows, factors)
        print(f"{rows:,} rows × {factors} factors")
        for errors in ("Fisher", "sandwich"):
            ours, theirs = (measured(folder, name, errors, repeats) for name in CONTENDERS)
            np.testing.assert_allclose(ours[2], theirs[2], atol=1e-6)
            np.testing.assert_allclose(ours[3], theirs[3], rtol=0.02)
            speed, memory = theirs[0] / ours[0], ours[1] / theirs[1]
            print(f"  docimo is {speed:.1f}× as fast, in {memory:.2f}× the memory")
        command = [*DOCIMO, "adjust", folder / "ratings.csv", "--rating", "rating", "--best", 1]
        command += ["--worst", 5, "--for", f"x1..x{factors}", "--min-answers", 1, "--format", "csv"]
        print(f"{'docimo adjust, CSV to CSV':32} {run(command)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--factors", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.child:
        child(Path(given.child[0]), *given.child[1:])
    else:
        main(given.rows, given.factors, given.repeats)
