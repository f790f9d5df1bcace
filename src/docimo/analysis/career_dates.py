"""When each attempt began and when it passed, from dates of passes or from an exam log."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import polars as pl

from docimo.analysis.exam_results import FAILED, Results, judge, spelling
from docimo.domain.errors import InputError
from docimo.domain.keys import clean
from docimo.domain.text import fold
from docimo.files.dates import read_dates
from docimo.files.reading import Reading

STARTED, PASSED = " started", " passed"

_USE_A_LOG = (
    "If each row is an attempt, name its date with --attempted, its result with --result and the "
    "results that pass with --passing, and leave out --passed and any filter on the result."
)
_ALL_PASSED = (
    "Every row is a pass. If the file leaves out the students who have not passed, or dates "
    "failed attempts as passes, the scores are too high."
)


@dataclass(frozen=True)
class Attempts:
    rows: pl.DataFrame
    """The rows begun by the as-of date, with the dates STARTED and PASSED."""
    notes: list[str]
    """These tell of results, so they are for a file in which something may be shown."""


def from_passes(
    reading: Reading, career: Sequence[str], started: str, passed: str, as_of: date
) -> Attempts:
    """`career` are the columns that tell one student's career in one unit from another."""
    if fold(started) == fold(passed):
        raise InputError(f"The start and the pass cannot both be {passed!r}. {_USE_A_LOG}")
    rows = reading.collect([*career, started, passed])
    try:
        starts, passes = read_dates(reading, rows, [started, passed])
    except InputError as error:
        # A date has more digits than a result does.
        cells = clean(rows[passed]).drop_nulls()
        if len(cells) and not cells.str.contains(r"([0-9].*){4}").any():
            raise InputError(f"{error} {_USE_A_LOG}") from None
        raise
    if starts.has_nulls():
        raise reading.fault(rows, starts.is_null().arg_true()[0], started, "give the start date.")
    notes = []
    if not passes.has_nulls():
        notes.append(_ALL_PASSED)
        if sign := _sign_of_a_log(reading, rows.with_columns(passes), career, started, passed):
            raise InputError(
                f"{reading.name}: {passed!r} seems to date attempts, not passes: every row has a "
                f"date, and {sign}. {_USE_A_LOG} If these are all passes, keep only each "
                "student's first."
            )
    elif _with_several_dates(rows.with_columns(passes), career, passed) > 0.1:
        notes.append(
            f"Over a tenth of those who pass have several dates in {passed!r}, and the first "
            "counts. If it also dates failed attempts, the scores are too high."
        )
    _check_end(reading, pl.concat([starts, passes]), as_of)
    return Attempts(_begun(reading, rows, starts, passes, as_of), notes)


def from_log(
    reading: Reading,
    career: Sequence[str],
    *,
    started: str | None,
    attempted: str,
    result: str,
    passing: Results,
    failing: Results | None,
    as_of: date,
) -> Attempts:
    """Without `started`, a student's clock runs from their first attempt."""
    rows = reading.collect([*career, started or attempted, attempted, result])
    starts, days = read_dates(reading, rows, [started or attempted, attempted])
    results = clean(rows[result])
    distinct = results.drop_nulls().unique(maintain_order=True).to_list()
    place = f"{reading.name}, column {result!r}"
    if not distinct:
        raise InputError(f"{place} is empty. Name the column of results with --result.")
    judgement = judge(distinct, passing, failing, place)
    is_pass = results.is_in(judgement.passes).fill_null(False)
    if (undated := is_pass & days.is_null()).any():
        raise reading.fault(rows, undated.arg_true()[0], attempted, "give the date of this pass.")
    if starts.has_nulls():
        problem = "give the start date." if started else "give the date of the attempt."
        raise reading.fault(rows, starts.is_null().arg_true()[0], starts.name, problem)

    notes = list(judgement.notes)
    if results.has_nulls():
        notes.append("A row with no result counted as not passed.")
    if is_pass.all():
        if fold(result) in map(fold, _filters(reading)):
            raise InputError(
                f"The filter on {result!r} keeps only passes, so the students who have not "
                "passed would be left out. Remove it from --where."
            )
        notes.append(_ALL_PASSED)
    if not started:
        notes.append(
            "With no start dates, each student's clock runs from their first attempt. Time "
            "before it, and students who never sat the exam, are not counted."
        )
    _check_end(reading, pl.concat([starts, days]), as_of)
    return Attempts(_begun(reading, rows, starts, days.set(~is_pass, None), as_of), notes)


def _filters(reading: Reading) -> list[str]:
    where = reading.provenance({}).settings.get("where")
    return list(where) if isinstance(where, dict) else []


def _sign_of_a_log(
    reading: Reading, rows: pl.DataFrame, career: Sequence[str], started: str, passed: str
) -> str | None:
    """What shows that rows which all have a date are not all passes, if anything does."""
    several = "some students have several"
    if _with_several_dates(rows, career, passed):
        return several
    # A filter may hide the failed attempts, so look at the whole file, if it can be read again.
    with suppress(InputError):
        whole = Reading(reading.source)
        rows = whole.collect([*career, started, passed, *whole.columns])
        (days,) = read_dates(whole, rows, [passed])
        if days.has_nulls():
            return None
        if _with_several_dates(rows.with_columns(days), [*career, started], passed):
            return several
        for column in whole.columns:
            cells = rows[column].unique(maintain_order=True).cast(pl.String).drop_nulls()
            # A column of results has few distinct cells, unlike one of names.
            words = cells.to_list() if column not in career and len(cells) <= 200 else []
            if failure := next((word for word in words if spelling(word) in FAILED), None):
                return f"{column!r} says {failure!r} in some"
    return None


def _with_several_dates(rows: pl.DataFrame, career: Sequence[str], passed: str) -> float:
    """The share of the careers with a date that have more than one."""
    dated = rows.drop_nulls(passed).group_by(list(dict.fromkeys(career)))
    several = dated.agg((pl.col(passed).min() < pl.col(passed).max()).alias(PASSED))[PASSED]
    return int(several.sum()) / max(len(several), 1)


def _check_end(reading: Reading, dates: pl.Series, as_of: date) -> None:
    last = dates.max()
    if isinstance(last, date) and (as_of - last).days > 365:
        reading.note(
            f"{reading.name} ends on {last}, over a year before the as-of date, {as_of}. Check "
            "that date: it says that nobody passed in between."
        )


def _begun(
    reading: Reading, rows: pl.DataFrame, starts: pl.Series, passes: pl.Series, as_of: date
) -> pl.DataFrame:
    if (early := passes < starts).any():
        index = early.arg_true()[0]
        problem = (
            f"the pass on {passes[index]} is before the start on {starts[index]}. Correct one."
        )
        raise reading.fault(rows, index, passes.name, problem)
    if (starts > as_of).all():
        raise InputError(f"{reading.name}: nobody had started by the as-of date, {as_of}.")
    rows = rows.with_columns(starts.alias(STARTED), passes.alias(PASSED))
    return reading.keep(rows, starts <= as_of, "begun after the as-of date")
