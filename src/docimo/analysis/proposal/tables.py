"""Telling what kind of table a file holds, and proposing the sections that read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from docimo.analysis.grouping import refuse_outline
from docimo.analysis.proposal.answers import propose_answers
from docimo.analysis.proposal.batteries import batteries_of
from docimo.analysis.proposal.careers import propose_careers, propose_outcomes
from docimo.analysis.proposal.columns import Column, read_columns
from docimo.analysis.proposal.count_columns import find_counts
from docimo.analysis.proposal.counts import propose_counts
from docimo.analysis.proposal.draft import Draft
from docimo.analysis.proposal.keys import Keys, find_keys
from docimo.analysis.proposal.means import propose_means
from docimo.analysis.proposal.names import role_of
from docimo.analysis.proposal.naming import explain_rest, facts_of, facts_section
from docimo.files.reading import FILE_NAME, Reading


@dataclass(frozen=True)
class ProposedTable:
    reading: Reading
    drafts: list[Draft]
    """Empty if no use was found for the table."""

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self.reading.inputs]


def propose_table(reading: Reading, names: Sequence[str]) -> ProposedTable:
    """`names` are the columns that all of the reading's files have."""
    table = reading.tables[0]
    public = [name for name in names if name not in {*table.private, *table.bookkeeping}]
    if reading.tables[1:]:
        public.append(FILE_NAME)
    # Of the private columns, one may show that somebody answered twice.
    private = [name for name in names if name in table.private]
    private = [name for name in private if role_of(name) not in ("name", "surname", "first_name")]
    read = read_columns(reading, [*public, *private])
    columns = read[: len(public)]
    drafts, keys = _drafts(columns, read[len(public) :]) if columns else ([], None)
    if drafts and keys:
        explain_rest(drafts[0], keys, [column for column in columns if column.name != FILE_NAME])
    return ProposedTable(reading, drafts)


def _drafts(columns: Sequence[Column], private: Sequence[Column]) -> tuple[list[Draft], Keys]:
    rows = len(columns[0].cells)
    of_classes = find_keys(columns, individual=False, rows=rows)
    for column in of_classes.course:
        refuse_outline(column.reading, column.name, column.texts.gather(column.cells))
    if draft := _codes(columns) or _panel(of_classes, columns):
        return [draft], of_classes
    if draft := propose_outcomes(of_classes, columns):
        return [draft, *_facts(of_classes, columns, with_teachers=True)], of_classes
    of_people = find_keys(columns, individual=True, rows=rows)
    if draft := propose_careers(of_people, columns):
        return [draft], of_people
    if counts := find_counts(columns):
        draft, keys = propose_counts(counts, columns)
        return [draft, *_facts(keys, columns)], keys
    if draft := propose_means(of_classes, columns):
        return [draft], of_classes
    if not _lists_courses(of_classes, columns) and (
        draft := propose_answers(of_people, columns, private)
    ):
        return [draft, *_facts(of_people, columns)], of_people
    return _facts(of_classes, columns, with_teachers=True), of_classes


def _codes(columns: Sequence[Column]) -> Draft | None:
    """Renamed courses: an old and a new code, and hardly anything else."""
    names = {column.role: column.name for column in reversed(columns)}
    if not {"old", "new"} <= names.keys() or len(columns) > 4:
        return None
    draft = Draft("codes")
    draft.set("old", names["old"])
    draft.set("new", names["new"])
    return draft


def _panel(keys: Keys, columns: Sequence[Column]) -> Draft | None:
    roles = {column.role for column in columns}
    graded = "indicator" in roles or ("expert" in roles and not keys.course)
    return Draft("panel") if "teacher" in roles and graded else None


def _lists_courses(keys: Keys, columns: Sequence[Column]) -> bool:
    """About one row for each class, with facts and without a battery of questions."""
    sections = [column for column in columns if column.role == "section"]
    if not keys.course or 2 * keys.offerings.divided_by(*sections).count <= keys.rows:
        return False
    found = batteries_of([column for column in keys.others(columns) if not column.role])
    numbered = [column for column in [*found.coded, *found.labelled] if column.family]
    has_facts = bool(keys.teacher or facts_of(keys, columns))
    return has_facts and not numbered and not found.has_rating_labels


def _facts(keys: Keys, columns: Sequence[Column], with_teachers: bool = False) -> list[Draft]:
    facts = facts_of(keys, columns)
    if not keys.course or not (facts or (with_teachers and keys.teacher)):
        return []
    return [facts_section(keys, facts, with_teachers)]
