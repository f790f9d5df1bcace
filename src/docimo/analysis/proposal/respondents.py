"""Finding the column that says who answered, where one person has several rows."""

from collections.abc import Sequence

import numpy as np

from docimo.analysis.proposal.columns import Column
from docimo.analysis.proposal.draft import Draft
from docimo.analysis.proposal.keys import Keys

_SHORTEST_ID = 5


def find_respondent(
    keys: Keys, columns: Sequence[Column], answers: Sequence[Column]
) -> Column | None:
    """A column with about one value for each questionnaire of a class."""
    cells = keys.offerings.divided_by(*keys.question)
    named, likely = [], []
    for column in keys.others(columns):
        if column.free_text or not column.filled.all() or cells.determine(column):
            continue
        each = cells.divided_by(column)
        rows_each = keys.rows / each.count
        if rows_each > 3:
            continue
        if column.role == "student" or column.addresses:
            named.append(column)
        elif column.role in ("record", "number") or column.dated or looks_like_id(column):
            # A number or time that comes again with the same answers is the same questionnaire.
            is_copied = rows_each > 1 and all(map(each.determine, answers))
            if is_copied or (looks_like_id(column) and rows_each <= 1.5):
                named.append(column)
            elif rows_each == 1 and not column.dated:
                likely.append(column)
        elif keys.question and rows_each == 1:
            likely.append(column)
    return max(named or likely, key=lambda column: column.distinct, default=None)


def name_respondent(draft: Draft, keys: Keys, respondent: Column | None) -> None:
    """It is needed only where someone has several rows in one run of a course."""
    if respondent is None or keys.runs.divided_by(respondent).one_row_each:
        return
    draft.set("respondent", respondent.name, "so that each person counts once; never shown")
    sizes = keys.offerings.divided_by(*keys.question, respondent).sizes
    if repeated := int(np.sum(sizes - 1)):
        draft.ask(
            "repeats",
            f"In {repeated:,} of the rows, someone answers again for the same class. Which should "
            'count: "first", "last" or "all"?',
        )


def looks_like_id(column: Column) -> bool:
    """Codes of one length that hold digits, unlike durations or names."""
    lengths = set(map(len, column.values))
    codes = column.all_are(lambda text: text.isalnum() and not text.isalpha())
    return codes and len(lengths) == 1 and min(lengths) >= _SHORTEST_ID
