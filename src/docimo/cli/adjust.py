from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import docimo
from docimo.cli.options import Column, Columns, InputFlags, OutputFlags, tell


def adjust(
    *files: Path,
    rating: Column = None,
    best: float | None = None,
    worst: float | None = None,
    factors: Annotated[str | None, Parameter(name="--for", metavar="COLS")] = None,
    categorical: Columns = None,
    log: Columns = None,
    cluster: Column = None,
    respondents: Column = None,
    unit: Columns = None,
    lam: Annotated[float | None, Parameter(name="--lambda")] = None,
    method: Literal["default", "paper"] = "default",
    test: Annotated[
        tuple[str, ...],
        Parameter(metavar="HYPOTHESIS", allow_leading_hyphen=True, show_default=False),
    ] = (),
    save: Path | None = None,
    model: Path | None = None,
    reading: InputFlags = InputFlags(),
    min_answers: Annotated[int | None, Parameter(group="Output")] = None,
    out: OutputFlags = OutputFlags(),
) -> None:
    """Take semester, class size and the like out of course means.

    Parameters
    ----------
    files
        Files with one row per course.
    rating
        The column that holds the course's mean rating.
    best
        The best rating on the scale.
    worst
        The worst rating on the scale.
    factors
        The columns to adjust for. A column of words is a set of categories.
    categorical
        Factors whose numbers name categories, such as a semester.
    log
        Factors that count by doublings, as class size often does.
    cluster
        The column that names the teacher, so that tests allow for teachers who recur.
    respondents
        The column that counts the answers. It is needed unless the threshold is 1.
    unit
        The columns that identify a course.
    lam
        The Box-Cox λ, from -5 to 5. By default it is chosen to leave no skewness.
    method
        The paper's method drops outliers, and finds effects that are not there.
    test
        Also test Cβ = c: a weight for each coefficient and a value, as in "0 1 -1 = 0".
        Semicolons join rows into one test. Repeatable.
    save
        Save the model to this JSON file.
    model
        Apply this saved model instead of fitting one.
    min_answers
        Rows with fewer respondents are withheld. It is 5, or else the saved model's.
    """
    from docimo.analysis.adjust.saved import check_target

    if save:
        check_target(save)
    result = docimo.adjust(
        reading.source(files),
        rating=rating,
        best=best,
        worst=worst,
        factors=factors,
        categorical=categorical,
        log=log,
        cluster=cluster,
        respondents=respondents,
        unit=unit,
        lam=lam,
        method=method,
        model=model,
        tests=test,
        where=reading.conditions(),
        min_answers=min_answers,
    )
    # The model is saved after the report, which may be refused, and before a pipe can break.
    page = result.save_report(out.output) if out.output else None
    if save:
        result.save_model(save)
    replace(out, output=None).emit(result)
    if page:
        tell(f"The report starts at {page}")
    if save:
        tell(f"The model is saved as {save}")
