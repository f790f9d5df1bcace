"""Finding the column that says how many gave each row's answer, as a database's GROUP BY does."""

from collections.abc import Sequence

from docimo.analysis.proposal.batteries import batteries_of
from docimo.analysis.proposal.columns import Column, names_of
from docimo.analysis.proposal.draft import Draft
from docimo.analysis.proposal.grids import grid_of
from docimo.analysis.proposal.keys import Keys
from docimo.domain.text import quoted

# In fewer rows than this, people can all differ in their answers by chance.
_FEWEST_ROWS = 12
# The answer, its code and its count may look like a scale. More such columns are a battery.
_MOST_SCALED = 3


def find_times(keys: Keys, columns: Sequence[Column]) -> list[Column]:
    """The columns that could, if no class has any answer to a question twice."""
    numeric = [c for c in columns if c.numeric and c.role not in ("answer", "enrolment", "number")]
    named = [column for column in numeric if column.role == "respondents"]
    if not numeric:
        return []
    found = batteries_of([column for column in columns if column not in named])
    answers = [*found.labelled, *found.coded, *(c for group in found.worded for c in group)]
    if len(found.labelled) + len(found.coded) > _MOST_SCALED:
        return []
    labels = [c for c in columns if not c.numeric and 2 * c.distinct <= keys.rows]
    for answer in answers:
        cells = keys.offerings.divided_by(*(c for c in labels if c is not answer), *keys.split)
        is_listed_once = 2 * cells.count <= keys.rows and cells.divided_by(answer).one_row_each
        if not is_listed_once or answer.role == "question":
            continue
        if named:
            return named
        varying = [c for c in numeric if c is not answer and not cells.determine(c)]
        # Small numbers beside unknown labels are as likely the answers to named questions.
        if answer not in (*found.labelled, *found.coded):
            varying = [column for column in varying if not column.codes]
        varying = [column for column in varying if column not in grid_of(answer, varying)]
        if varying and keys.rows >= _FEWEST_ROWS:
            return varying
    return []


def name_times(draft: Draft, columns: Sequence[Column]) -> None:
    if len(columns) == 1 and columns[0].role == "respondents":
        draft.set("times", columns[0].name, "how many gave each row's answer")
    elif columns:
        seen = (
            "No class has the same answer twice, so a row may stand for several people. Name the "
            f"column that says how many: {quoted(names_of(columns))}. If each row is one person, "
            "delete this line."
        )
        draft.ask("times", seen, columns)
