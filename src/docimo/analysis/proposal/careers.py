"""Proposing [careers]: dates of passes, a log of attempts, or counted outcomes."""

from collections.abc import Sequence

import numpy as np

from docimo.analysis.proposal.batteries import batteries_of
from docimo.analysis.proposal.columns import Column, names_of
from docimo.analysis.proposal.draft import Draft
from docimo.analysis.proposal.keys import Keys
from docimo.analysis.proposal.naming import name_keys
from docimo.analysis.proposal.toml import literal
from docimo.domain.text import quoted

_DATE_ROLES = ("started", "attempted", "passed")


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
    others = keys.others(columns)
    students = [column for column in others if column.role == "student"]
    dates = [column for column in others if column.dated or _holds_day_numbers(column)]
    results = [c for c in others if c.role in ("result", "passed") and c not in dates]
    passes = [column for column in dates if column.role == "passed"]
    if not (keys.course and students and dates and (results or passes)) or _has_ratings(others):
        return None
    draft = Draft("careers")
    name_keys(draft, keys, ["course"])
    draft.set("student", max(students, key=lambda column: column.distinct).name)
    starts = [column for column in dates if column.role == "started"]
    later = [column for column in dates if column not in starts]
    if starts or later[1:] or not results:
        _name_one(draft, "started", starts, dates, "the day on which the student started")
        if "started" in draft.asked and results:
            draft.say("If none does, delete that line. Careers then run from the first attempt.")
    if results:
        attempts = [column for column in later if column.role == "attempted"] or later
        _name_one(draft, "attempted", attempts, dates, "the day of each attempt")
        _name_one(draft, "result", results, results, "the result of each attempt")
        draft.ask(
            "passing",
            f"What counts as a pass? The results are {quoted(sorted(results[0].values), 20)}. List "
            'those that pass, as in ["yes"], or give a rule, as in ">=18".',
        )
    else:
        _name_one(draft, "passed", passes, dates, "the day of the pass, or nothing")
    draft.ask("as_of", "The day up to which the file is complete, such as 2026-09-30.")
    return draft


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
