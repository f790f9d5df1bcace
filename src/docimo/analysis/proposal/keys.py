"""Which columns say what a row is about: its course, term and teacher.

A name suggests a column, and its cells must bear that out. Afterwards, `doubts` looks for
columns that divide the classes further.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from docimo.analysis.identity import names_respondents
from docimo.analysis.proposal.classes import Classes
from docimo.analysis.proposal.columns import Column
from docimo.analysis.withholding import MIN_ANSWERS
from docimo.domain.recognition import recognise
from docimo.files.reading import FILE_NAME

COURSE_ROLES = ("course", "code", "title")
_MOST_PARTS_OF_YEAR = 4
_MOST_SPLITS = 5


@dataclass
class Keys:
    rows: int
    individual: bool
    """Whether a row is one person's, so that a column may be about that person."""
    course: list[Column] = field(default_factory=list)
    term: list[Column] = field(default_factory=list)
    teacher: list[Column] = field(default_factory=list)
    split: list[Column] = field(default_factory=list)
    question: list[Column] = field(default_factory=list)
    doubts: dict[str, list[tuple[Column, str]]] = field(default_factory=lambda: defaultdict(list))
    """For a key, the columns that may belong to it, each with what was seen."""
    _classes: dict[tuple[Column, ...], Classes] = field(default_factory=dict)

    @property
    def taken(self) -> list[Column]:
        doubted = [column for doubts in self.doubts.values() for column, _ in doubts]
        return [*self.course, *self.term, *self.teacher, *self.split, *self.question, *doubted]

    def others(self, columns: Sequence[Column]) -> list[Column]:
        taken = self.taken
        return [column for column in columns if column not in taken and column.values]

    def classes(self, *columns: Column) -> Classes:
        if columns not in self._classes:
            self._classes[columns] = Classes.whole_table(self.rows).divided_by(*columns)
        return self._classes[columns]

    @property
    def runs(self) -> Classes:
        return self.classes(*self.course, *self.term)

    @property
    def offerings(self) -> Classes:
        return self.classes(*self.course, *self.term, *self.teacher)


def find_keys(columns: Sequence[Column], individual: bool, rows: int) -> Keys:
    keys = Keys(rows, individual)
    _find_course(keys, keys.others(columns))
    _find_term(keys, keys.others(columns))
    _find_teacher(keys, keys.others(columns))
    keys.split = [
        column
        for column in keys.others(columns)
        if column.role == "split" and 1 < column.distinct <= _MOST_SPLITS
    ][:1]
    return keys


def finest_question(naming: Sequence[Column]) -> list[Column]:
    """Of the columns that name the question, the finest and then the shortest, if there is one."""
    return sorted(naming, key=lambda column: (-column.distinct, max(map(len, column.values))))[:1]


def _holds_for_classes(keys: Keys, column: Column) -> bool:
    """Whether the column stays the same from one respondent to the next."""
    classes = keys.offerings
    return not keys.individual or classes.determine(column) or classes.spread(column).consistent


def _could_be_answers(keys: Keys, column: Column) -> bool:
    """A question can be called "Course" or "Teacher" too."""
    if not (column.codes or (len(column.values) < 12 and recognise(column.values, []))):
        return False
    return not _holds_for_classes(keys, column)


def _find_course(keys: Keys, columns: Sequence[Column]) -> None:
    # In Spanish, "curso" is also the academic year. But beside a term, "F23" is a course's code.
    has_term = any(column.role == "term" for column in columns)
    columns = [c for c in columns if not ((c.terms and not has_term) or c.dated or c.addresses)]
    named = [c for c in columns if c.role in COURSE_ROLES]
    if keys.individual:  # A code that each respondent has of their own is an access code.
        named = [c for c in named if c.role != "code" or 2 * c.distinct <= keys.rows]
    if not named:
        worded = [c for c in columns if "course" in c.mentions and not (c.numeric or c.free_text)]
        # "Which course did you take?" may name the course, and "Type of course" does not.
        for column in worded:
            if column.name.strip().endswith("?") and keys.classes().spread(column).in_blocks:
                named.append(column)
    sure = [column for column in named if not _could_be_answers(keys, column)]
    if not sure:
        for column in (column for column in named if column.codes):
            keys.doubts["course"].append((column, "could be the course, or answers"))
        return
    finest = min(sure, key=lambda c: (c.role == "title", -c.distinct, max(map(len, c.values))))
    keys.course = [finest]
    # As in "BIO 101" and "HIS 101", a subject and a number make one key.
    runs = keys.runs
    for column in keys.others(columns):
        is_part = column.role in ("course", "code", "department", "number")
        is_other_half = is_part and column.numeric != finest.numeric
        if is_other_half and not runs.determine(column) and _holds_for_classes(keys, column):
            keys.course = sorted([finest, column], key=lambda part: part.numeric)
            return


def _find_term(keys: Keys, columns: Sequence[Column]) -> None:
    """Its columns may be a whole name, or a year and a part of the year."""
    wholes = [column for column in columns if column.terms and not column.dated]
    years = [c for c in columns if c.years and "background" not in c.mentions and c not in wholes]
    parts = [c for c in columns if c not in (*years, *wholes) and (c.seasons or c.role == "term")]
    for column in [*wholes, *years, *parts]:
        is_rated = not column.codes and _could_be_answers(keys, column)
        if is_rated or (keys.term and keys.classes(*keys.term).determine(column)):
            continue
        steady = _holds_for_classes(keys, column)
        if column.codes and max(column.codes.values()) > _MOST_PARTS_OF_YEAR and not steady:
            continue  # Semesters from 1 to 8 are the students' own.
        # Any two of the three kinds of evidence settle it: the name, the values and their places.
        is_named = column.role in ("term", "year") or column.name == FILE_NAME
        evidence = is_named + (column.terms or column.seasons) + steady
        if evidence >= 2:
            keys.term.append(column)
        elif evidence and column.distinct > 1:
            keys.doubts["term"].append((column, "could be the term, or tell something else"))


def _find_teacher(keys: Keys, columns: Sequence[Column]) -> None:
    runs, roles = keys.runs, {column.role for column in columns}
    # A plain "name" is whichever half of a person's name the table lacks, as in "Prénom, Nom".
    surnames = ("surname", "name") if "first_name" in roles else ("surname",)
    first_names = ("first_name", "name") if "surname" in roles else ("first_name",)
    candidates = [c for c in columns if c.role == "teacher" and not _could_be_answers(keys, c)]
    candidates += [c for c in columns if c.role in surnames and _holds_for_classes(keys, c)]
    if keys.individual:
        candidates = [
            column
            for column in candidates
            if not names_respondents(runs.divided_by(column).sizes, runs.count, MIN_ANSWERS)
        ]
    if not candidates:
        return
    # A name reads better than a number or an address, which then tells namesakes apart.
    candidates.sort(key=lambda column: (column.numeric, column.addresses))
    keys.teacher = candidates[:1]
    for column in columns:
        if (
            column.role in first_names
            and column not in candidates
            and _holds_for_classes(keys, column)
        ):
            keys.teacher.insert(0, column)
    for column in candidates[1:]:
        if not keys.classes(*keys.teacher).determine(column):
            if keys.offerings.determine(column) and keys.classes(column).determine(candidates[0]):
                keys.teacher.append(column)
            else:
                keys.doubts["teacher"].append((column, "could name the teacher too"))
