"""`docimo.careers`: how soon students pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

import polars as pl

from docimo.analysis.careers import CareerSpec, career_rows
from docimo.analysis.exam_results import Results
from docimo.analysis.grouping import FILE_UNIT
from docimo.analysis.withholding import MIN_ANSWERS
from docimo.domain.text import Names
from docimo.files.reading import Reading, Where
from docimo.files.source import Data
from docimo.library.result import Result

if TYPE_CHECKING:
    from docimo.reports.site import Site


@dataclass(frozen=True, repr=False, eq=False)
class Careers(Result):
    unit: tuple[str, ...]
    years: tuple[float, ...]
    """The cuts of `passed_within`. For counted outcomes there are none, and it is the pass rate."""

    def brief(self) -> pl.DataFrame:
        """Without the columns that are empty or that repeat the score."""
        columns = [*self.unit, "n", "withheld"]
        if not self.years:
            return self.rows[[*columns, "letter", "sdi"]]
        settled = self.rows["sdi"].is_not_null()
        indexes = ["letter", "sdi", "qbi"] if settled.any() else []
        limits = ["sdi_min", "sdi_max"] if self._open() else []
        return self.rows[[*columns, "passed_within", *indexes, *limits]]

    def verdict(self) -> str:
        if not self.years:
            return "sdi is the percentage who passed."
        cuts = ", ".join(f"{cut:g}" for cut in self.years)
        text = f"passed_within holds the share who passed within each number of years: {cuts}."
        if self._open():
            text += "\nA ? is too early to tell, and the score will lie from sdi_min to sdi_max."
        return text

    def _open(self) -> bool:
        return (self.rows["sdi"].is_null() & ~self.rows["withheld"]).any()

    def site(self) -> "Site":
        from docimo.reports.careers import careers_site

        return careers_site(self.rows, self.unit, self.years, self.provenance)


def careers(
    data: Data,
    *,
    passed: str | None = None,
    unit: Names | None = None,
    student: str | None = None,
    started: str | None = None,
    attempted: str | None = None,
    result: str | None = None,
    passing: Results | None = None,
    failing: Results | None = None,
    as_of: date | str | None = None,
    years: str | Sequence[float] = (1, 2, 3),
    not_passed: Names | None = None,
    where: Where | None = None,
    min_answers: int = MIN_ANSWERS,
) -> Careers:
    """Score each unit on how soon its students pass.

    Parameters
    ----------
    passed
        The column with the date of the pass, empty if there was none. With `not_passed`, the
        column that counts those who passed.
    student, started
        The columns that name the student and date the attempt's start.
    attempted, result
        For an exam log, in place of `passed`: the columns with each attempt's date and result.
        Without `started`, a student's clock runs from their first attempt.
    passing
        The results that pass, and rules on numbers: ["yes"], [">=18", "idoneo"] or "1.0..4.0".
    failing
        The results that do not pass, where `passing` leaves that open.
    as_of
        The date up to which the file is complete. Students yet to pass are censored there.
    years
        The cuts between the classes of time to pass.
    not_passed
        For outcomes that are already counted: the columns that count everybody else.
    """
    spec = CareerSpec(
        passed=passed,
        student=student,
        started=started,
        as_of=as_of,
        years=years,
        not_passed=not_passed,
        attempted=attempted,
        result=result,
        passing=passing,
        failing=failing,
    )
    reading = Reading(data, where)
    units = reading.names(unit)
    rows = career_rows(reading, spec, units, min_answers)
    settings = {"unit": units, **vars(spec), "years": spec.cuts(), "min_answers": min_answers}
    unit_names = tuple(units or [FILE_UNIT])
    return Careers(rows, reading.provenance(settings), unit_names, tuple(spec.cuts()))
