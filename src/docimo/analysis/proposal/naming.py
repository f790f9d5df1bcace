"""Writing down the keys and facts of a table, and why its other columns are left out."""

from collections.abc import Sequence

import polars as pl

from docimo.analysis.proposal.columns import Column, names_of
from docimo.analysis.proposal.draft import Draft
from docimo.analysis.proposal.keys import Keys
from docimo.analysis.proposal.toml import literal, one_or_list, setting
from docimo.analysis.study.keys import study_keys
from docimo.domain.text import quoted
from docimo.files.reading import FILE_NAME

_REMARKS = {
    "course": "what is scored",
    "term": "gives each course its trend",
    "teacher": "each teacher gets a PDF",
    "split": "shown only where every part is large enough",
    "question": "",
}
_OTHER_USES = {
    "term": "",
    "teacher": "",
    "question": "it names the question of each row",
    "more_columns": "it holds answers to a question",
}
_SHOWN_DOUBTS = 5


def name_keys(draft: Draft, keys: Keys, wanted: Sequence[str] = tuple(_REMARKS)) -> None:
    for key in wanted:
        columns: list[Column] = getattr(keys, key)
        if keys.doubts.get(key):
            _ask_key(draft, keys, key, columns, keys.doubts[key])
        elif columns:
            draft.name_columns(key, columns, _REMARKS[key] if draft.name == "answers" else "")
        elif key == "course" and draft.name == "answers":
            draft.offer("course", "COLUMN", "without it, each file is one course")
            draft.notes.append("No column names the course, so each file counts as one course.")
    if keys.term and not keys.doubts.get("term"):
        parts = pl.DataFrame({c.name: c.texts.gather(c.cells) for c in keys.term}).unique()
        names = study_keys(parts, parts.columns, term=parts.columns)["term"]
        draft.terms = names.drop_nulls().sort().to_list()


def _ask_key(
    draft: Draft,
    keys: Keys,
    key: str,
    sure: list[Column],
    doubts: Sequence[tuple[Column, str]],
) -> None:
    for column, seen in doubts[:_SHOWN_DOUBTS]:
        draft.say(f"{column.described()} {seen}.")
    if doubts[_SHOWN_DOUBTS:]:
        draft.say(f"So do: {', '.join(column.name for column, _ in doubts[_SHOWN_DOUBTS:])}.")
    first = doubts[0][0].name
    nothing = literal(FILE_NAME) if key == "course" else "[]"
    without = literal(one_or_list(names_of(sure))) if sure else nothing
    draft.say(f"If {quoted([first])} is part of the {key}, write:")
    draft.lines.append(f"#     {key} = {literal(one_or_list([*names_of(sure), first]))}")
    draft.say("If it is not, write:")
    draft.lines.append(f"#     {key} = {without}")
    if key == "course" and draft.name == "answers":
        draft.say("Then, if it is one of these instead, add its line. Do the same for any other.")
        for other in ("term", "teacher", "question", "more_columns"):
            if not getattr(keys, other, None):
                draft.lines.append(f"#     {setting(other, first, _OTHER_USES[other])}")
    draft.ask(key, about=[*sure, *(column for column, _ in doubts)])
    draft.leave_out([column for column, _ in doubts], f"not taken as part of the {key}")


def facts_of(keys: Keys, columns: Sequence[Column]) -> dict[str, Column]:
    """The columns that describe a course, and have one value for each of its runs."""
    runs, courses = keys.runs, keys.classes(*keys.course).count
    others = keys.others(columns)
    named = [column for column in others if column.role and runs.determine(column)]
    sections = [c for c in others if c.role == "section" and not runs.determine(c)][:1]
    each = runs.divided_by(*sections)
    sizes = [c for c in others if c.role == "enrolment" and c.whole and each.determine(c)]
    # Courses have titles of their own. A subject or a teacher's "Dr." is shared by many.
    titles = [c for c in named if c.role in ("title", "course") and 2 * c.distinct > courses]
    titles = [column for column in titles if not column.numeric]
    titles.sort(key=lambda column: -max(map(len, column.values)))
    found = {
        "title": titles,
        "department": [column for column in named if column.role == "department"],
        "enrolment": sizes,
        "section": sections if sizes else [],
    }
    return {key: columns[0] for key, columns in found.items() if columns}


def facts_section(keys: Keys, facts: dict[str, Column], with_teachers: bool = False) -> Draft:
    draft = Draft("courses")
    name_keys(draft, keys, ["course", "term", "teacher"] if with_teachers else ["course", "term"])
    for key, column in facts.items():
        draft.set(key, column.name)
    return draft


def explain_rest(draft: Draft, keys: Keys, columns: Sequence[Column]) -> None:
    """A reason for every column, in case it stays unused."""
    classes = keys.offerings
    for column in columns:
        if column in keys.taken:
            continue
        if not column.values:
            reason = "empty"
        elif column.dated:
            reason = "dates or times"
        elif column.addresses:
            reason = "e-mail addresses"
        elif column.distinct == 1:
            reason = "the same in every row" if column.filled.all() else "one value, or none"
        elif keys.question and keys.classes(*keys.question).determine(column):
            reason = "describes the question"
        elif classes.determine(column) and not (keys.individual and classes.one_row_each):
            reason = "describes the class, and is not needed"
        elif column.free_text or column.role == "comment":
            reason = "free text"
        elif column.numeric and not (column.codes or column.about_respondent):
            reason = "numbers that are not on a rating scale"
        elif keys.individual:
            reason = "describes the respondent"
        else:
            reason = "not needed"
        draft.leave_out([column], reason)
