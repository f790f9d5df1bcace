"""What became of every column of a study's files. `init` and the report show the same account."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from docimo.analysis.study.sections import TO_FILL_IN, starts_in
from docimo.domain.text import Names, counted, listed, quoted
from docimo.files.panel.roles import roles_in
from docimo.files.reading import Reading
from docimo.files.table import matches

UNNAMED = "the study file does not name it"
_PRIVATE = "tells who answered, when or from where"
_BOOKKEEPING = "the survey tool's own record"
BY_LAYOUT = (_PRIVATE, _BOOKKEEPING)
_USES = {
    "course": "the course",
    "term": "the term",
    "teacher": "the teacher",
    "split": "the split of each class",
    "question": "the question's name",
    "columns": "answers",
    "more_columns": "answers",
    "counts": "counts of answers",
    "times": "how many gave the row's answer",
    "comments": "comments",
    "respondent": "who answered, to count people; never shown",
    "respondents": "the number of respondents",
    "title": "the title",
    "department": "the department",
    "section": "the section, whose enrolments add up",
    "enrolment": "the enrolment",
    "student": "the student, to count people; never shown",
    "started": "the start of a career",
    "attempted": "the date of an attempt",
    "result": "the result of an attempt",
    "passed": "passes",
    "not_passed": "those who did not pass",
    "rating": "the mean rating",
    "factors": "a factor of the fair scores",
    "for": "a factor",
    "categorical": "a factor",
    "log": "a factor",
    "cluster": "the teacher",
    "old": "the old code",
    "new": "the new code",
    "where": "the choice of rows",
}


@dataclass(frozen=True)
class TableUse:
    """What one section of a study does with a table."""

    section: str
    reading: Reading
    settings: Mapping[str, Any]
    left_out: Mapping[str, Sequence[str]]
    in_doubt: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ColumnUse:
    columns: tuple[str, ...]
    used: bool | None
    """None while it waits for the user's answer."""
    how: str
    """What they are used as, or why they are not."""
    depends_on: str = ""
    """The setting that they wait for."""


@dataclass(frozen=True)
class FileAccount:
    files: tuple[str, ...]
    sections: tuple[str, ...]
    columns: tuple[ColumnUse, ...]
    rows: str
    """How many rows were read, used and set aside."""


def account_for(uses: Sequence[TableUse]) -> list[FileAccount]:
    """Sections that read the same files share one account."""
    by_files: dict[tuple[str, ...], list[TableUse]] = defaultdict(list)
    for use in uses:
        by_files[tuple(table.name for table in use.reading.tables)].append(use)
    return [
        FileAccount(
            tuple(Path(name).name for name in names),
            tuple(dict.fromkeys(use.section for use in shared if use.section)),
            _columns(shared),
            shared[0].reading.account(),
        )
        for names, shared in by_files.items()
    ]


def unnamed_notes(accounts: Sequence[FileAccount]) -> Iterator[str]:
    """Next term's export may have a question that last term's study file does not know."""
    for account in accounts:
        for use in account.columns:
            if use.how == UNNAMED:
                yield (
                    f"{account.files[0]}: left out {counted(len(use.columns), 'column')} that the "
                    f"study file does not name: {quoted(use.columns)}."
                )


def _columns(uses: Sequence[TableUse]) -> tuple[ColumnUse, ...]:
    tables = uses[0].reading.tables
    names = list(dict.fromkeys(name for table in tables for name in table.columns))
    used_as: dict[str, list[str]] = defaultdict(list)
    reasons: dict[str, str] = {}
    doubts: dict[str, str] = {}
    for use in reversed(uses):
        reasons |= {name: reason for reason, unused in use.left_out.items() for name in unused}
        doubts |= use.in_doubt
    for table in tables:
        reasons |= dict.fromkeys(table.bookkeeping, _BOOKKEEPING)
        reasons |= dict.fromkeys(table.private, _PRIVATE)
    for use in uses:
        for name, how in _named(use):
            for column in matches(name, names):
                used_as[column].append(how)
    alike: dict[tuple[bool | None, str, str], list[str]] = defaultdict(list)
    for name in names:
        if name in used_as:
            alike[True, ", and ".join(dict.fromkeys(used_as[name])), ""].append(name)
        elif name in doubts:
            alike[None, reasons.get(name, UNNAMED), doubts[name]].append(name)
        else:
            alike[False, reasons.get(name, UNNAMED), ""].append(name)
    order = sorted(alike, key=lambda key: [True, None, False].index(key[0]))
    return tuple(ColumnUse(tuple(alike[key]), *key) for key in order)


def _named(use: TableUse) -> Iterator[tuple[str, str]]:
    """The columns that a section names, each with its use."""
    settings, reading = use.settings, use.reading
    uses = dict(_USES)
    if settings.get("counts"):
        uses["na"] = 'counts of "not applicable"'
    if settings.get("percent") or settings.get("respondents"):
        uses["counts"] = "percentages of answers"
    if use.section == "panel":
        yield from _panel_columns(use)
        uses = {"where": uses["where"]}
    for key, how in uses.items():
        if settings.get(key) not in (None, TO_FILL_IN):
            for name in _existing(settings[key], reading):
                yield name, how


def _existing(names: Names | Mapping[str, object], reading: Reading) -> list[str]:
    """A setting can also name the file's name, or a column of another table."""
    columns = reading.tables[0].columns
    if isinstance(names, str) and matches(names, columns):
        return [names]
    found = [name for name in listed(names) if matches(name, columns)]
    ranges = [name for name in listed(names) if name not in found and starts_in(name, reading)]
    return [*found, *reading.names(ranges)]


def _panel_columns(use: TableUse) -> Iterator[tuple[str, str]]:
    roles = roles_in(use.reading)
    for role, name in roles.items():
        if role not in ("remark", "serial"):
            yield name, f"the panel's {role}"
    if not {"teacher", "indicator"} <= roles.keys():
        grid = _existing(use.settings.get("columns") or use.reading.columns, use.reading)
        yield from ((name, "the panel's grades") for name in grid if name not in roles.values())
