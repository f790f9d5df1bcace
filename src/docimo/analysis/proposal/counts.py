"""Proposing [answers] for a table with one column for each answer, in people or in percent."""

from collections.abc import Sequence

import numpy as np

from docimo.analysis.agreement import agreement
from docimo.analysis.proposal.columns import Column, names_of
from docimo.analysis.proposal.count_columns import Counts, counts_not_applicable, numbers_of
from docimo.analysis.proposal.doubts import doubt_keys
from docimo.analysis.proposal.draft import Draft
from docimo.analysis.proposal.keys import Keys, find_keys, finest_question
from docimo.analysis.proposal.naming import name_keys
from docimo.analysis.proposal.scales import ask_ends, ask_reverse
from docimo.analysis.proposal.toml import literal
from docimo.analysis.tallying.percentages import (
    as_percentages,
    counts_of,
    exceed,
    look_like_percentages,
)
from docimo.domain.arrays import Floats
from docimo.domain.errors import InputError
from docimo.domain.text import quoted

# From this many people on, any whole percentages are possible, and so prove nothing.
_TELLING_CLASS = 40


def propose_counts(counts: Counts, columns: Sequence[Column]) -> tuple[Draft, Keys]:
    rest = [column for column in columns if column not in counts.columns]
    unsure = [c for c in rest if c.numeric and counts_not_applicable(c)]
    rest = [column for column in rest if column not in unsure]
    keys = find_keys(rest, individual=False, rows=len(columns[0].cells))
    naming = [column for column in keys.others(rest) if column.role == "question"]
    keys.question = finest_question(naming)
    if not keys.course and (~np.any([c.filled for c in counts.columns], axis=0)).sum() > 1:
        raise InputError(
            f"{columns[0].reading.name}: rows without counts seem to be headings, such as the "
            "names of courses. Put those names in a column of their own, in every row."
        )
    draft = Draft("answers")
    if choice := _rows_of_people(counts, keys.others(rest)):
        draft.set("where", {choice[0].name: choice[1]}, "the other rows repeat them in percent")
        rest.remove(choice[0])
    doubt_keys(keys, [c for c in rest if not c.numeric or _could_be_key(keys, c)])
    if not keys.question and keys.course and keys.doubts.get("course"):
        keys.doubts["question"] = keys.doubts.pop("course")
    name_keys(draft, keys)
    _name_counts(draft, counts)
    values = numbers_of(counts.columns)
    with_unsure = numbers_of([*counts.columns, *unsure])
    if unsure and (look_like_percentages(with_unsure, 1) or not look_like_percentages(values, 1)):
        draft.name_columns("na", unsure, 'counts of "not applicable"')
        values = with_unsure
    if not choice:
        _name_respondents(draft, values, [c for c in keys.others(rest) if c.numeric])
    if keys.question:
        for name in keys.question[0].texts.drop_nulls():
            draft.word_question(name, "")
        ask_reverse(draft, _reversed(keys, counts))
    return draft, keys


def _rows_of_people(counts: Counts, columns: Sequence[Column]) -> tuple[Column, str] | None:
    """Where rows of counts and of percentages alternate: the column that tells, and its word."""
    values = numbers_of(counts.columns)
    for column in (column for column in columns if column.distinct == 2 and column.filled.all()):
        in_percent = [look_like_percentages(values[:, column.cells == k]) for k in (1, 2)]
        if sum(in_percent) == 1 and column.uses[1] == column.uses[2]:
            return column, column.texts[1 + in_percent.index(False)]
    return None


def _could_be_key(keys: Keys, column: Column) -> bool:
    """Numbers that recur, such as a section's, unlike a row's total or mean."""
    return column.role not in ("respondents", "rating") and 2 * column.distinct <= keys.rows


def _name_counts(draft: Draft, counts: Counts) -> None:
    names = names_of(counts.columns)
    if counts.ordered:
        draft.set("counts", names, "best first")
    elif counts.numbers:
        draft.set("counts", dict(zip(names, counts.numbers, strict=True)))
        ask_ends(draft, counts.numbers)
    else:
        draft.say(
            "These columns seem to count answers. List those of the scale between [ and ], best "
            f"first. In the file's order, they are: {', '.join(map(literal, names))}."
        )
        draft.ask("counts", about=counts.columns)


def _name_respondents(draft: Draft, values: Floats, numeric: Sequence[Column]) -> None:
    """Rows that add up to 100 are percentages, and need the number of people behind them."""
    columns = [column for column in numeric if column.whole and not column.percentages]
    named = [column for column in columns if column.role in ("respondents", "enrolment")]
    # Nor can there be far more answers than people.
    too_many = any((values.sum(axis=0) > 2 * column.numbers + 10).any() for column in named)
    if not (
        look_like_percentages(values, fewest_rows=1) or (too_many and not exceed(values).any())
    ):
        return
    if any((column.numbers == values.sum(axis=0)).all() for column in named):
        draft.set("percent", False, "the rows add up to 100, but so many people did answer")
        return
    answered = values.any(axis=0)
    percentages, fitting = as_percentages(values[:, answered]), []
    for column in columns:
        people = np.nan_to_num(column.numbers[answered])
        fits = counts_of(percentages, people)[1]
        proved = fits.all() and (people < _TELLING_CLASS).sum() >= 2 and column.role is None
        if proved or (column.role == "respondents" and fits.mean() >= 0.9):
            fitting.append(column)
    # Beside a response rate, a column called "Students" is the size of the class.
    unexplained = [c for c in numeric if c not in fitting and c.role not in ("enrolment", "rating")]
    if len(fitting) == 1 and not unexplained:
        draft.set("respondents", fitting[0].name, "the rows add up to 100, so they are percentages")
        return
    offered = f" Columns of whole numbers: {quoted(names_of(columns))}." if columns else ""
    draft.ask(
        "respondents",
        "The rows add up to 100, so they seem to hold percentages. Name the column that says how "
        f"many answered, not how many were enrolled, or a class of two could be shown.{offered} "
        "If the rows do count people, write percent = false in place of this line.",
        columns,
    )


def _reversed(keys: Keys, counts: Counts) -> list[str]:
    """Questions are compared by the classes' mean answers, with the columns in the file's order."""
    question, values = keys.question[0], numbers_of(counts.columns)
    steps = np.array(counts.numbers or range(len(values)), dtype=float)
    steps = (steps - steps.min()) / (steps.max() - steps.min())
    totals = values.sum(axis=0)
    means = np.divide(steps @ values, totals, out=np.full(len(totals), np.nan), where=totals > 0)
    places, classes = range(1, len(question.texts)), keys.offerings
    if len(places) < 2:
        return []
    scores = [classes.means(np.where(question.cells == place, means, np.nan)) for place in places]
    found = agreement(np.stack(scores))
    return question.texts.gather(np.flatnonzero(found.against | found.opposite) + 1).to_list()
