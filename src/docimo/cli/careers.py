from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import docimo
from docimo.cli.options import Column, Columns, InputFlags, MinAnswers, OutputFlags, Unit

Results = Annotated[str | None, Parameter(metavar="RESULTS", allow_leading_hyphen=True)]


def careers(
    *files: Path,
    unit: Unit = None,
    student: Column = None,
    started: Column = None,
    passed: Column = None,
    attempted: Column = None,
    result: Column = None,
    passing: Results = None,
    failing: Results = None,
    as_of: Annotated[str | None, Parameter(metavar="DATE")] = None,
    years: Annotated[str, Parameter(metavar="NUMBERS")] = "1,2,3",
    not_passed: Columns = None,
    reading: InputFlags = InputFlags(),
    min_answers: MinAnswers = 5,
    out: OutputFlags = OutputFlags(),
) -> None:
    """Score exam careers: how soon students pass, or how many do.

    Parameters
    ----------
    files
        Files with one row per attempt, or with counted outcomes.
    passed
        The column with the date of the pass. With --not-passed, the count of passes.
    student
        The column that names the student.
    started
        The column with the date of the start. Without it, a log counts from the first attempt.
    attempted
        In an exam log, in place of --passed: the column with the date of each attempt.
    result
        In an exam log: the column with each attempt's result.
    passing
        The results that pass, and rules on numbers: yes, or "A,B,C", or ">=18", or 1.0..4.0.
    failing
        The results that do not pass, where --passing leaves that open.
    as_of
        The date up to which the file is complete, such as 2025-07-01.
    years
        The cuts between the classes of time to pass.
    not_passed
        For counted outcomes: the columns that count everybody else, such as failed,absent.
    """
    scored = docimo.careers(
        reading.source(files),
        unit=unit,
        passed=passed,
        student=student,
        started=started,
        attempted=attempted,
        result=result,
        passing=passing,
        failing=failing,
        as_of=as_of,
        years=years,
        not_passed=not_passed,
        where=reading.conditions(),
        min_answers=min_answers,
    )
    out.emit(scored)
