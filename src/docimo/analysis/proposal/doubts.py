"""Checking that the keys are complete: no other column may divide their classes consistently."""

from collections.abc import Sequence

from docimo.analysis.proposal.classes import Classes
from docimo.analysis.proposal.columns import Column
from docimo.analysis.proposal.keys import COURSE_ROLES, Keys
from docimo.analysis.withholding import MIN_ANSWERS
from docimo.domain.arrays import Floats
from docimo.files.reading import FILE_NAME

_COULD_BE_COURSE = "could name the course"


def doubt_keys(keys: Keys, unused: Sequence[Column], scores: Floats | None = None) -> None:
    """`scores` is each row's mean answer, where a row is one person's."""
    classes = keys.offerings.divided_by(*keys.question, *keys.split)
    for column in keys.others(unused):
        if column.dated or (column.numeric and not column.whole):
            continue
        if column.name == FILE_NAME and not keys.course:
            continue  # Each file is then one course.
        if not classes.determine(column):
            if seen := _divides(keys, classes, column, scores):
                keys.doubts["course"].append((column, seen))
        elif not keys.course and not keys.classes(*keys.question).determine(column):
            keys.doubts["course"].append((column, _COULD_BE_COURSE))
        elif keys.teacher and _tells_namesakes_apart(keys, column):
            keys.doubts["teacher"].append((column, "differs between teachers of one name"))


def _divides(keys: Keys, classes: Classes, column: Column, scores: Floats | None) -> str | None:
    """What suggests that one class's rows belong to several, if anything does."""
    if not keys.individual:
        # In a table of counts, no column is about one respondent.
        return "tells apart rows that would otherwise be added up"
    if column.name == FILE_NAME:
        return "tells apart rows of one course"
    spread = classes.spread(column)
    if spread.rows_per_part < 2 or column.about_respondent or column.role == "comment":
        return None
    if spread.consistent:
        return "sorts the respondents into separate groups"
    if column.codes:
        return None
    is_code = spread.rows_per_part >= MIN_ANSWERS and (column.numbers >= 100).any()
    if column.numeric and not is_code:
        return None
    if not keys.course:
        return _COULD_BE_COURSE
    if scores is not None and spread.explains(scores):
        return "goes with the answers"
    if "teacher" in column.mentions and not keys.teacher:
        return "could name the teacher"
    # A bare number, such as 101, is often a course's only within its subject.
    bare_number = bool(keys.course) and all(part.numeric for part in keys.course)
    if column.role in (*COURSE_ROLES, "section") or (bare_number and not column.numeric):
        return "differs between rows of one course"
    return None


def _tells_namesakes_apart(keys: Keys, column: Column) -> bool:
    """Like a first name, it has about one value for each teacher, and two for a few of them."""
    teachers = keys.classes(*keys.teacher)
    if (
        column.role not in (None, "name")
        or teachers.determine(column)
        or 2 * column.distinct < teachers.count
    ):
        return False
    if column.numeric and not keys.classes(column).determine(keys.teacher[-1]):
        return False
    if any(abs(part.place - column.place) == 1 for part in keys.teacher):
        return True
    people = teachers.divided_by(column).count
    return people <= 1.25 * teachers.count and people < 0.75 * keys.offerings.count
