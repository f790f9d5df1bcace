from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import docimo
from docimo.cli.options import AnswerFlags, Column, InputFlags, MinAnswers, OutputFlags, Unit


def score(
    *files: Path,
    unit: Unit = None,
    by: Column = None,
    respondent: Column = None,
    repeats: Literal["all", "first", "last"] = "all",
    times: Column = None,
    unscored: Annotated[str | None, Parameter(metavar="NAMES")] = None,
    values: Annotated[str | None, Parameter(metavar="NUMBERS")] = None,
    form: AnswerFlags = AnswerFlags(),
    reading: InputFlags = InputFlags(),
    min_answers: MinAnswers = 5,
    out: OutputFlags = OutputFlags(),
) -> None:
    """Score questionnaires: ordinal indexes for every unit and question.

    Parameters
    ----------
    files
        Files of answers or counts.
    by
        A column that splits each unit, such as attending and not attending.
    respondent
        The column that says who answered, where one person can have several rows.
    repeats
        Which of one respondent's questionnaires on a unit count.
    times
        The column that says how many people gave each row's answer.
    unscored
        In a long or counted table, the questions whose rows are set aside.
    values
        What each answer is worth in the MBI, best first, such as 10,7,5,2.
    """
    result = docimo.score(
        reading.source(files),
        unit=unit,
        by=by,
        respondent=respondent,
        repeats=repeats,
        times=times,
        unscored=unscored,
        values=values,
        where=reading.conditions(),
        min_answers=min_answers,
        **form.keywords(),
    )
    out.emit(result)
