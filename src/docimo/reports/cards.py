"""Cards: everything that is shown about one course or department, gathered for the templates."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import polars as pl

from docimo.analysis.study.attention import attention, marked_scores
from docimo.analysis.study.courses import Courses
from docimo.reports.folder import file_names

Row = dict[str, Any]


@dataclass(frozen=True)
class Cards:
    courses: dict[str, Row]
    departments: dict[str, Row]
    pressing: list[Row]
    """The courses that need attention, the most pressing first."""
    attention: pl.DataFrame


def gather_cards(
    courses: Courses, careers: pl.DataFrame | None = None, comments: pl.DataFrame | None = None
) -> Cards:
    flagged = attention(courses, careers)
    summary = courses.summary.join(flagged, on="course", how="left", maintain_order="left")
    cards = score_cards(courses, summary, marked_scores(courses), courses.runs)
    splits, written = rows_by(courses.splits, "course"), rows_by(comments, "course")
    teachers = courses.teachers
    by_teacher = rows_by(
        None if teachers is None else teachers.filter(question=courses.headline), "course"
    )

    def in_period(rows: Iterable[Row], card: Row) -> list[Row]:
        return [r for r in rows if courses.policy.period == "all" or r["term"] == card["term"]]

    for course, stem in file_names(cards).items():
        card = cards[course]
        card.update(
            split_of(splits[course]),
            name=f"{course} {card['title']}" if card["title"] else named(course, courses.noun),
            page=f"courses/{stem}",
            by_teacher=in_period(by_teacher[course], card),
            comments=comments_on(in_period(written[course], card)),
        )
    pressing = [cards[course] for course in flagged["course"]]
    return Cards(cards, _departments(courses, cards, pressing), pressing, flagged)


def score_cards(
    courses: Courses, summary: pl.DataFrame, scores: pl.DataFrame, runs: pl.DataFrame
) -> dict[str, Row]:
    """Each row of a summary, with its `scores` by question, its `runs` and its pooled `counts`."""
    own_scores = rows_by(scores, "course")
    own_runs = rows_by(runs.filter(question=courses.headline), "course")
    main = {question.name for question in courses.outline.main_questions}
    cards = {}
    for card in summary.iter_rows(named=True):
        rows = own_scores[card["course"]]
        counts = [row["counts"] for row in rows if row["question"] in main and row["counts"]]
        cards[card["course"]] = card | {
            "counts": [sum(column) for column in zip(*counts, strict=True)],
            "scores": by_question(rows),
            "runs": own_runs[card["course"]],
        }
    return cards


def split_of(rows: Sequence[Row]) -> Row:
    parts: dict[str, Row] = defaultdict(dict)
    for row in rows:
        parts[row["split"]][row["question"]] = row
    return {"parts": parts, "parts_shown": not all(row["withheld"] for row in rows)}


def named(key: str, noun: str) -> str:
    """A bare number makes a poor heading."""
    return f"{noun.capitalize()} {key}" if key.isdecimal() else key


def comments_on(rows: Iterable[Row]) -> list[Row]:
    """Grouped by question, term and teacher."""
    keys = ("question", "term", "teacher")
    groups = groupby(rows, lambda row: {key: row[key] for key in keys})
    return [about | {"comments": [row["comment"] for row in own]} for about, own in groups]


def rows_by(rows: pl.DataFrame | None, key: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in () if rows is None else rows.iter_rows(named=True):
        groups[row[key]].append(row)
    return groups


def by_question(rows: Iterable[Row]) -> dict[str, Row]:
    return {row["question"]: row for row in rows}


def _departments(courses: Courses, cards: Mapping[str, Row], pressing: list[Row]) -> dict[str, Row]:
    scores = rows_by(courses.departments, "department")
    departments: dict[str, Row] = {
        name: {
            "name": name,
            "page": f"departments/{stem}",
            "scores": by_question(scores[name]),
            "cards": [],
            "pressing": [],
            "levels": Counter(),
        }
        for name, stem in file_names(scores).items()
    }
    for listing, chosen in (("cards", cards.values()), ("pressing", pressing)):
        for card in chosen:
            if card["department"]:
                departments[card["department"]][listing].append(card)
    for department in departments.values():
        department["levels"].update(card["level"] for card in department["pressing"])
    return departments
