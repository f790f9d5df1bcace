"""Moodle's two activities for surveys: Questionnaire and Feedback."""

import re

import polars as pl

from docimo.files.layouts.head import ADDRESS, MOMENT, WHOLE, Head
from docimo.files.layouts.layout import Layout, text_at

_COURSE_OR_GROUP = "course kurs corso cours curso group groups gruppe gruppen gruppo gruppi"
# By default: response, time, institution, department, course, group, id, full name, username.
_USUAL_COLUMNS, _COURSE, _GROUP = 9, 4, 5
_MOST_IDENTITY_COLUMNS = 12
# A date as Moodle shows it, with words for the weekday and the month.
_SHOWN_DATE = r".*([^\W\d]{3,}\W.*[^\W\d]{3,}\W.*\d{4}|年.*日).*"


def moodle_questionnaire(head: Head) -> Layout | None:
    """A question is "Q01", then perhaps its name after "_", then perhaps a row after "->"."""
    numbered = [re.fullmatch(r"(?s)Q\d\d+((_|->).*)?", name.strip()) for name in head.header]
    first = next((place for place, match in enumerate(numbered) if match), None)
    if first is None:
        return None
    suffixes = [match[1] or "" for match in numbered if match]
    named = head.is_named(0, "response antwort risposta")
    timed = head.holds(0, WHOLE) and head.holds_moments(1)
    marked = first >= _USUAL_COLUMNS or any("->" in suffix for suffix in suffixes)
    if not ((named and any(suffixes)) or (timed and (named or marked))):
        return None
    # The institution and the department are the student's own, from their profile.
    about_course = head.places(_COURSE_OR_GROUP)
    if first >= _USUAL_COLUMNS and about_course in ([], [_COURSE], [_GROUP]):
        about_course = [_COURSE, _GROUP]
    return Layout(
        head.header,
        "Moodle Questionnaire",
        wording=[_wording(match[1] or "") if match else "" for match in numbered],
        private=[place for place in range(first) if place not in about_course],
        set_aside={"summary row": ~text_at(0).str.contains(r"\d").fill_null(False)},
        # The number in "3 : text" is the choice's position, not a score.
        tidy=lambda cells: _unescaped(cells).str.replace(r"^\s*\d+ : ", ""),
        not_applicable="-1",
    )


def moodle_feedback(head: Head) -> Layout | None:
    """A name, groups, details from the student's profile and a date come before the questions."""
    leading = range(1, min(len(head.header) - 1, _MOST_IDENTITY_COLUMNS))
    date = next((place for place in leading if head.holds(place, MOMENT)), None)
    named = head.is_named(0, "userfullname")
    labelled = [re.fullmatch(r"(?s)\(\S[^()]*\)\s(.+)", name.strip()) for name in head.header]
    if date is None and named and any(labelled):
        date = max([0, *(place for place in leading if head.holds(place, ADDRESS))])
    if date is None or not (named or head.holds(0, r"\D.*")):
        return None
    questions = range(date + 1, len(head.header))
    shown = head.holds(date, _SHOWN_DATE) and any(map(head.holds_ratings, questions))
    has_address = any(head.holds(place, ADDRESS) for place in range(date))
    has_labels = any(labelled[date + 1 :])
    if sum([named, shown, has_address, has_labels]) < 2 or not (shown or has_labels):
        return None
    about_course = head.places(_COURSE_OR_GROUP)
    return Layout(
        head.header,
        "Moodle Feedback",
        wording=[match[1] if match else "" for match in labelled],
        private=[place for place in range(date + 1) if place not in about_course],
        tidy=_unescaped,
    )


def _wording(suffix: str) -> str:
    return ": ".join(filter(None, suffix.removeprefix("_").split("->")))


def _unescaped(cells: pl.Expr) -> pl.Expr:
    """Moodle puts an apostrophe before whatever a spreadsheet would take for a formula."""
    return cells.str.replace(r"^'([-+=@])", "${1}")
