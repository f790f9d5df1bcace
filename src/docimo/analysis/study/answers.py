"""A study's [answers] section: the tally by course, term, teacher and split."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from docimo.analysis.agreement import MOST_OBSERVATIONS, agreement
from docimo.analysis.identity import names_respondents
from docimo.analysis.questionnaire import questions_named
from docimo.analysis.study.file import Study, answer_spec
from docimo.analysis.study.keys import study_keys
from docimo.analysis.study.sections import AnswersSection, QuestionSection
from docimo.analysis.tallying import tally_answers
from docimo.domain.arrays import Floats, Ints
from docimo.domain.errors import InputError
from docimo.domain.tally import NOT_APPLICABLE, Tally
from docimo.domain.text import quoted
from docimo.files.reading import FILE_NAME, Reading


def read_answers(study: Study, section: AnswersSection, reading: Reading) -> Tally:
    if (section.columns is None) == (section.counts is None):
        raise InputError("In [answers], set either `columns` (individual answers) or `counts`.")
    course = reading.names(section.course or [FILE_NAME])
    term, teacher = reading.names(section.term), reading.names(section.teacher)
    split = reading.names([section.split] if section.split else [])
    spec = answer_spec(section, study.questions, reading)
    tally = tally_answers(reading, spec, course, [*term, *teacher, *split], section.split)
    for name in term:
        if (undated := tally.keys.get_column(name).is_null()).any():
            first = study_keys(tally.keys.filter(undated), course)["course"][0]
            raise InputError(
                f"{reading.name}, column {name!r}: it is empty in a row of {first!r}. "
                "Fill it in, so that those answers count in the right term."
            )
    tally = tally.with_keys(study_keys(tally.keys, course, term=term, teacher=teacher, split=split))
    if section.columns is not None:
        _refuse_respondents(reading, tally, course, teacher, study.policy.min_answers)
    _check_directions(reading, tally, study.questions)
    return tally


def _refuse_respondents(
    reading: Reading, tally: Tally, course: list[str], teacher: list[str], min_answers: int
) -> None:
    """Pages and PDFs are named after courses and teachers, so neither may be the students."""

    def sizes(*keys: str) -> Ints:
        return np.asarray(tally.total_by(keys).answers().max(axis=0))

    runs = tally.keys.select(pl.struct("course", "term").n_unique()).item()
    if course != [FILE_NAME] and names_respondents(sizes("course"), 2, min(2, min_answers)):
        key, columns = "course", course
    elif teacher and names_respondents(sizes("course", "term", "teacher"), runs, min_answers):
        key, columns = "teacher", teacher
    else:
        return
    raise InputError(
        f"{reading.name}: {quoted(columns)} changes from one respondent to the next, so it seems "
        f"to tell who answered. Name another column as `{key}` in [answers], or none."
    )


def _check_directions(
    reading: Reading, tally: Tally, sections: Mapping[str, QuestionSection]
) -> None:
    """A study file outlives its first term, and a new question may be worded the other way."""
    scored = [place for place, question in enumerate(tally.questions) if question.scored]
    if len(scored) < 2:
        return
    found = agreement(_observations(tally, scored))
    against = found.against & found.related
    if not against.any():
        return
    # A question called "overall" is shown under another name.
    names = [question.name.removesuffix(" (question)") for question in tally.questions]
    decided = questions_named([n for n, own in sections.items() if own.reverse is not None], names)
    odd = [names[scored[k]] for k in np.flatnonzero(against)]
    others = [names[scored[k]] for k in np.flatnonzero(found.related & ~against)]
    # If the odd ones are right as they are, it may be the majority that is worded the other way.
    undecided = [name for name in odd if name not in decided]
    if undecided := undecided or [name for name in others if name not in decided]:
        raise InputError(
            f"{reading.name}: as scored, the answers to {quoted(odd)} run against those to the "
            f"other questions. Check both sides, and decide {quoted(undecided)}: under "
            "[questions.NAME], write `reverse = true` where the scale's worst end is the good "
            "answer, `middle = true` where its middle is, and otherwise `reverse = false`."
        )


def _observations(tally: Tally, scored: list[int]) -> Floats:
    """Question × questionnaire, or question × class where there are only counts; 1 is best."""
    steps = np.array([tally.questions[place].scale.points - 1 for place in scored])[:, None]
    if tally.ballots is not None:
        marks = tally.ballots.marks[scored, :: 1 + len(tally.ballots.group) // MOST_OBSERVATIONS]
        return np.where(marks < NOT_APPLICABLE, 1 - marks / steps, np.nan)
    runs = tally.total_by(["course", "term"])
    totals = np.stack([np.arange(len(runs.counts[k])) @ runs.counts[k] for k in scored])
    answers = runs.answers()[scored]
    return np.where(answers > 0, 1 - totals / np.maximum(answers, 1) / steps, np.nan)
