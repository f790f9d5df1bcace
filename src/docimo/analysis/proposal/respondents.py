"""Finding the column that says who answered, where one person has several rows."""

from collections.abc import Sequence

import numpy as np

from docimo.analysis.proposal.columns import Column
from docimo.analysis.proposal.draft import Draft
from docimo.analysis.proposal.keys import Keys

_SHORTEST_ID = 5


def find_respondent(keys: Keys, columns: Sequence[Column]) -> Column | None:
    """A column with about one value for each questionnaire of a class."""
    cells = keys.offerings.divided_by(*keys.question)
    named, likely = [], []
    for column in keys.others(columns):
        if column.dated or column.free_text or not column.filled.all() or cells.determine(column):
            continue
        rows_each = keys.rows / cells.divided_by(column).count
        if (column.role == "student" or column.addresses) and rows_each <= 3:
            named.append(column)
        elif (_looks_like_id(column) and rows_each <= 1.5) or (keys.question and rows_each == 1):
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


def _looks_like_id(column: Column) -> bool:
    """Codes of one length that hold digits, unlike durations or names."""
    lengths = set(map(len, column.values))
    codes = column.all_are(lambda text: text.isalnum() and not text.isalpha())
    return codes and len(lengths) == 1 and min(lengths) >= _SHORTEST_ID
