"""Proposing [adjust] for a table of course means."""

from collections.abc import Sequence

import numpy as np

from docimo.analysis.proposal.batteries import batteries_of
from docimo.analysis.proposal.columns import Column, names_of
from docimo.analysis.proposal.draft import Draft
from docimo.analysis.proposal.keys import Keys
from docimo.analysis.proposal.naming import name_keys
from docimo.domain.text import quoted


def propose_means(keys: Keys, columns: Sequence[Column]) -> Draft | None:
    """A table of means has fractions where answers would have whole numbers."""
    others = keys.others(columns)
    fractions = [c for c in others if c.numeric and not c.whole and not c.codes]
    named = [column for column in fractions if "rating" in column.mentions]
    if not fractions or not _has_row_for_each_class(keys, others, bool(named)):
        return None
    draft = Draft("adjust")
    if keys.course:
        name_keys(draft, keys, ["course", "term"])
    ratings = named or fractions
    if len(ratings) == 1 and (named or not any(c.role for c in fractions)):
        draft.set("rating", ratings[0].name, "each course's mean rating")
    else:
        seen = f"Which column holds each course's mean rating? {quoted(names_of(ratings), 20)}."
        draft.ask("rating", seen, ratings)
    draft.say("Fill in the two ends of its scale, such as best = 5 and worst = 1.")
    draft.ask("best")
    draft.ask("worst")
    sizes = [column for column in others if column.role == "enrolment" and column.whole]
    factors = [column for column in others if column not in (*ratings, *sizes)]
    offered = quoted(names_of(factors), 20) or "none"
    draft.say(f"What is not teaching, and is taken out. Other columns: {offered}.")
    if sizes:
        draft.name_columns("for", sizes[:1])
    else:
        draft.ask("for")
    _name_respondents(draft, [column for column in others if column.whole], sizes)
    if len(keys.teacher) == 1:
        draft.set("cluster", keys.teacher[0].name, "the teacher")
    draft.leave_out(factors, "not named as a factor")
    return draft


def _has_row_for_each_class(keys: Keys, columns: Sequence[Column], named: bool) -> bool:
    """Individual answers can have a column of fractions too, such as hours or a student's mean."""
    found = batteries_of(columns)
    numbered = [column for column in found.coded if column.role is None and column.distinct > 2]
    if found.has_rating_labels or len(numbered) > 2:
        return False
    if keys.course:
        return 2 * keys.offerings.count > keys.rows or (named and not numbered)
    return named


def _name_respondents(draft: Draft, whole: Sequence[Column], sizes: Sequence[Column]) -> None:
    """No more students can answer than are enrolled."""
    possible = [column for column in whole if column not in sizes]
    for size in sizes:
        possible = [column for column in possible if np.mean(column.numbers > size.numbers) < 0.1]
    named = [column for column in possible if column.role == "respondents"]
    if len(named) == 1:
        draft.set("respondents", named[0].name, "ratings from too few students are withheld")
        return
    offered = f" It could be {quoted(names_of(possible))}." if possible else ""
    draft.ask(
        "respondents",
        f"Name the column that says how many answered, so that small classes are withheld."
        f"{offered} If there is none and every row may be shown, delete this line and set "
        "min_answers = 1 under [policy].",
        possible,
    )
