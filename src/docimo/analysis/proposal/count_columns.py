"""Finding the columns that count each answer, in people or in percent."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from docimo.analysis.proposal.classes import Classes
from docimo.analysis.proposal.columns import Column
from docimo.analysis.proposal.keys import COURSE_ROLES
from docimo.analysis.questionnaire import AnswerSpec, is_not_applicable
from docimo.analysis.tallying.percentages import (
    look_like_percentages,
)
from docimo.domain.arrays import Floats
from docimo.domain.label_sets import LABEL_SETS
from docimo.domain.scales import MAX_POINTS

# What a header may have before or after its label, as in "% Agree" or "Agree (n)".
_UNIT = re.compile(
    r"(?i)^(?:[%#]|n\s)\W*|[\s_(\[]*(?:[%#]|(?<![^\W_])(?:n|pct|percent|count))[)\]]?$"
)
_KEY_ROLES = (*COURSE_ROLES, "question", "term", "year", "teacher", "split")
_FEWEST_POINTS = 3


@dataclass(frozen=True)
class Counts:
    columns: list[Column]
    """Best first, if `ordered`."""
    ordered: bool = False
    numbers: tuple[int, ...] = ()
    """The answer that each column counts, where the headers give it as a number."""


def find_counts(columns: Sequence[Column]) -> Counts | None:
    numeric = [c for c in columns if c.numeric and not (c.numbers < 0).any() and not c.years]
    if len(numeric) < 2:
        return None
    found = _named_after_answers(numeric)
    if found is None:
        # Between other counts, "N" stands for "neutral".
        inner = [c for c in numeric[1:-1] if c.role == "respondents" and len(c.name) == 1]
        candidates = [column for column in numeric if column.role is None or column in inner]
        found = _numbered(candidates) or _side_by_side(candidates, columns)
        if found is None or not _cannot_be_answers(found.columns, columns):
            return None
    rest = [c for c in numeric if c not in found.columns and not (c.role or c.percentages)]
    side_by_side = len(rest) >= max(len(found.columns), _FEWEST_POINTS + 1)
    # The counts of several questions in one row are a layout that cannot be read.
    return None if side_by_side else found


def numbers_of(columns: Sequence[Column]) -> Floats:
    return np.nan_to_num(np.stack([column.numbers for column in columns]))


def counts_not_applicable(column: Column) -> bool:
    label = _UNIT.sub("", column.name).replace("_", " ")
    return is_not_applicable(column.reading, AnswerSpec(), label, None)


def _named_after_answers(columns: Sequence[Column]) -> Counts | None:
    """Columns for every answer of a well-known scale. People are preferred to percentages."""
    by_unit = defaultdict(list)
    for column in columns:
        unit = _UNIT.search(column.name)
        by_unit[unit[0].strip(" _([)]").lower() if unit else ""].append(column)
    found = []
    for alike in by_unit.values():
        for scale in sorted(LABEL_SETS.values(), key=lambda scale: -scale.points):
            at = {scale.position(_UNIT.sub("", column.name)): column for column in alike}
            if all(place in at for place in range(scale.points)):
                found.append([at[place] for place in range(scale.points)])
                break
    if not found:
        return None
    chosen = min(found, key=lambda own: (-len(own), look_like_percentages(numbers_of(own))))
    # An unknown label among or beside the known ones may be one more point of the scale.
    places = sorted(columns.index(column) for column in chosen)
    near = columns[max(places[0] - 1, 0) : places[-1] + 2]
    strange = [c for c in near if _could_be_point(c, chosen) and not any(c in own for own in found)]
    if strange:
        return Counts([column for column in columns if column in (*chosen, *strange)])
    return Counts(chosen, ordered=True)


def _could_be_point(column: Column, scale: Sequence[Column]) -> bool:
    if column.role or column.mentions or counts_not_applicable(column):
        return False
    values = numbers_of(scale)
    if look_like_percentages(values) or (np.nan_to_num(column.numbers) >= values.sum(axis=0)).all():
        return False
    return column.whole or look_like_percentages(numbers_of([*scale, column]))


def _numbered(columns: Sequence[Column]) -> Counts | None:
    """Headers that differ only in a running number, such as "Rated 1" to "Rated 5"."""
    series: dict[str, dict[int, Column]] = defaultdict(dict)
    for column in columns:
        if len(numbers := re.findall(r"(?<!\w)-\d+|\d+", column.name)) == 1:
            series[column.name.replace(numbers[0], "")][int(numbers[0])] = column
    for by_number in sorted(series.values(), key=len, reverse=True):
        unbroken = max(by_number) - min(by_number) == len(by_number) - 1
        if unbroken and _FEWEST_POINTS <= len(by_number) <= MAX_POINTS:
            return Counts(list(by_number.values()), numbers=tuple(by_number))
    return None


def _side_by_side(candidates: Sequence[Column], columns: Sequence[Column]) -> Counts | None:
    """The longest run of neighbouring columns of numbers."""
    runs: list[list[Column]] = [[]]
    for column in columns:
        if column in candidates and not counts_not_applicable(column):
            runs[-1].append(column)
        else:
            runs.append([])
    run = max(runs, key=len)
    # A column with the number of respondents may stand at either end.
    for part in (run[1:], run[:-1], run):
        if _FEWEST_POINTS <= len(part) <= MAX_POINTS:
            values = numbers_of(part)
            totals = [c for c in run if c not in part and (c.numbers == values.sum(axis=0)).all()]
            if part == run or totals or look_like_percentages(values):
                return Counts(part)
    return None


def _cannot_be_answers(counts: Sequence[Column], columns: Sequence[Column]) -> bool:
    """Each row of counts is about another thing, and they run past a scale or hold many zeros."""
    values = numbers_of(counts)
    beyond_scale = sum(not column.codes for column in counts) > 1
    if look_like_percentages(values, fewest_rows=1 if beyond_scale else 2):
        return True
    if not all(column.whole for column in counts):
        return False
    rest = [column for column in columns if column not in counts]
    rows = values.shape[1]
    labels = [column for column in rest if _could_label_rows(column, rows)]
    if not Classes.whole_table(rows).divided_by(*labels).one_row_each:
        return False
    has_question = any(column.role == "question" for column in labels)
    return beyond_scale or has_question or bool((values == 0).mean() > 0.1)


def _could_label_rows(column: Column, rows: int) -> bool:
    """Unlike a respondent's number, name or comment, which would make any row look unique."""
    if column.role in _KEY_ROLES:
        return True
    if column.dated or column.addresses or column.about_respondent or column.role == "comment":
        return False
    return 2 * column.distinct <= rows or not (column.numeric or column.role or column.free_text)
