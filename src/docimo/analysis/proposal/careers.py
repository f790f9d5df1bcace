"""Proposing [careers]: dates of passes, a log of attempts, or counted outcomes."""

from collections.abc import Sequence

import numpy as np

from docimo.analysis.proposal.batteries import batteries_of
from docimo.analysis.proposal.classes import Classes
from docimo.analysis.proposal.columns import Column, names_of
from docimo.analysis.proposal.draft import Draft
from docimo.analysis.proposal.keys import Keys
from docimo.analysis.proposal.naming import name_keys
from docimo.analysis.proposal.respondents import looks_like_id
from docimo.analysis.proposal.toml import literal
from docimo.domain.text import quoted

_DATE_ROLES = ("started", "attempted", "passed")
_MOST_STATUSES = 8


def propose_outcomes(keys: Keys, columns: Sequence[Column]) -> Draft | None:
    """Numbers of students who passed, and who did not."""
    passed = [column for column in columns if column.role == "passed" and column.whole]
    failed = [column for column in columns if column.role == "failed" and column.whole]
    if not (keys.course and passed and failed):
        return None
    draft = Draft("careers")
    name_keys(draft, keys, ["course", "term"])
    draft.set("passed", passed[0].name)
    unknown = [c for c in keys.others(columns) if c.whole and not c.role and not c.percentages]
    sizes = [column.numbers for column in columns if column.role == "enrolment" and column.whole]
    counted = np.sum([column.numbers for column in (passed[0], *failed)], axis=0)
    if not unknown or any((counted == size).all() for size in sizes):
        draft.set("not_passed", names_of(failed))
    else:
        seen = (
            f"List every column of students who did not pass, as in {literal(names_of(failed))}. "
            f"Absent students count too. Other columns of numbers: {quoted(names_of(unknown))}."
        )
        draft.ask("not_passed", seen, [*failed, *unknown])
    return draft


def propose_careers(keys: Keys, columns: Sequence[Column]) -> Draft | None:
    """One row for each student, or for each attempt."""
    others = [column for column in columns if column not in keys.course and column.values]
    dates = [c for c in others if c.dated or c.role in _DATE_ROLES[:2] or _holds_day_numbers(c)]
    others = [column for column in others if column not in dates]
    students = [column for column in others if column.role == "student"]
    students = students or [column for column in others if looks_like_id(column)]
    results = [column for column in others if column.role in ("result", "passed", "failed")]
    passes = [column for column in dates if column.role == "passed"]
    # A questionnaire has times of day, or the same dates for a whole class.
    days = [column for column in dates if not any(":" in text for text in column.values)]
    is_log = len(days) > 1 and not all(map(keys.runs.determine, days))
    if not (students and dates and (results or passes or is_log)) or _has_ratings(others):
        return None
    student = max(students, key=lambda column: column.distinct)
    others = [column for column in others if column is not student]
    draft = Draft("careers")
    if keys.course:
        name_keys(draft, keys, ["course"])
    else:
        _name_one(draft, "course", [], others, "the course")
    draft.set("student", student.name)
    starts = [column for column in dates if column.role == "started"]
    later = [column for column in dates if column not in starts]
    has_results = bool(results) or (not passes and all(column.filled.all() for column in later))
    if starts or later[1:] or not has_results:
        _name_one(draft, "started", starts, dates, "the day on which the student started")
        if "started" in draft.asked and has_results:
            draft.say("If none does, delete that line. Careers then run from the first attempt.")
    if has_results:
        attempts = [column for column in later if column.role == "attempted"] or later
        _name_one(draft, "attempted", attempts, dates, "the day of each attempt")
        _name_result(draft, keys.classes(student), results, others)
    else:
        _name_one(draft, "passed", passes, dates, "the day of the pass, or nothing")
    draft.ask("as_of", "The day up to which the file is complete, such as 2026-09-30.")
    return draft


def _name_result(
    draft: Draft, students: Classes, named: Sequence[Column], others: Sequence[Column]
) -> None:
    """Beside a grade, another column may say that it was refused, or was only a midterm's."""
    changing = [c for c in others if not (c in named or c.role or students.determine(c))]
    rivals = [column for column in changing if column.distinct <= _MOST_STATUSES or not named]
    possible = [*named, *rivals] or others
    if len(named) == 1 and not rivals:
        draft.set("result", named[0].name, "the result of each attempt")
    else:
        seen = "; ".join(column.described() for column in possible)
        draft.ask(
            "result",
            f"Which column decides whether an attempt passed? {seen}. If only some rows are "
            'attempts at the whole exam, add a line such as where = { COLUMN = "Final" }.',
            possible,
        )
    seen = f" The results are {quoted(sorted(named[0].values), 20)}." if named else ""
    draft.ask(
        "passing",
        f'What counts as a pass?{seen} List those that pass, as in ["yes"], or give a rule, as in '
        '">=18".',
    )


def _holds_day_numbers(column: Column) -> bool:
    """A spreadsheet's serial numbers, or dates such as 20240131."""
    digits = column.all_are(lambda text: text.isdigit() and len(text) in (5, 8))
    return digits and column.role in (*_DATE_ROLES, "date")


def _has_ratings(columns: Sequence[Column]) -> bool:
    """A questionnaire can have a student, a date and an expected grade too."""
    found = batteries_of([column for column in columns if not column.role])
    numbered = [column for column in found.coded if column.family]
    return found.has_rating_labels or len(found.coded) > 2 or len(numbered) > 1


def _name_one(
    draft: Draft, key: str, likely: Sequence[Column], possible: Sequence[Column], meaning: str
) -> None:
    if len(likely) == 1:
        draft.set(key, likely[0].name, meaning)
    else:
        draft.ask(key, f"Which column holds {meaning}? {quoted(names_of(possible))}.", possible)
