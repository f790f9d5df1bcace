"""Proposing [answers] for individual answers: a row for each questionnaire, or for each answer."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from docimo.analysis.proposal.batteries import batteries_of
from docimo.analysis.proposal.columns import Column, names_of
from docimo.analysis.proposal.doubts import doubt_keys
from docimo.analysis.proposal.draft import Draft
from docimo.analysis.proposal.keys import Keys, finest_question
from docimo.analysis.proposal.naming import name_keys
from docimo.analysis.proposal.questions import Questions, choose_questions
from docimo.analysis.proposal.respondents import find_respondent, name_respondent
from docimo.analysis.proposal.scales import ask_reverse, declare_scales
from docimo.analysis.proposal.times import find_times, name_times
from docimo.analysis.proposal.toml import literal
from docimo.domain.text import quoted

_FACTS = ("title", "department", "enrolment")
_FEWEST_CLASSES = 4
_MOST_QUESTIONS = 250
_SHOWN_DOUBTS = 5


def propose_answers(
    keys: Keys, columns: Sequence[Column], private: Sequence[Column]
) -> Draft | None:
    """None if no column seems to hold answers."""
    times = find_times(keys, keys.others(columns))
    columns = [column for column in columns if column not in times]
    draft = _long(keys, columns, private) or _wide(keys, columns, private)
    cells = keys.offerings.divided_by(*keys.question)
    if draft is None or (keys.course and cells.one_row_each and cells.count >= _FEWEST_CLASSES):
        return None  # With one row for each class, these are no individual answers.
    name_times(draft, times)
    return draft


def _possible_answers(keys: Keys, columns: Sequence[Column]) -> list[Column]:
    """A "Class size" is a fact if it has one value in each class, and otherwise a rating."""
    others = [c for c in keys.others(columns) if c.role not in ("student", "number")]
    others = [c for c in others if c.role not in ("passed", "failed") or c.distinct > 2]
    return [c for c in others if c.role not in _FACTS or not keys.runs.determine(c)]


def _wide(keys: Keys, columns: Sequence[Column], private: Sequence[Column]) -> Draft | None:
    questions = choose_questions(_possible_answers(keys, columns), keys, lambda scores: scores)
    if not (questions.chosen or questions.doubted):
        return None
    draft = Draft("answers")
    answers = {text for question in questions.chosen for text in question.values}
    for column in keys.split:
        if column.distinct > 2 and column.values.keys() <= answers:
            questions.doubted[column] = "could be a rating, or else the `split` of each class"
            keys.split = []
    chosen = [column for column in columns if column in questions.chosen]
    rest = [column for column in columns if column not in chosen]
    respondent = find_respondent(keys, [*rest, *private], chosen)
    if len(chosen) == 1:
        _doubt_long(keys, [column for column in rest if column is not respondent])
    # A column that may be a question is asked about as one. Labels of its own may name a course.
    found = batteries_of(list(questions.doubted))
    lone = [group[0] for group in found.worded if len(group) == 1]
    scaled = [c for c in questions.doubted if c not in lone]
    maybe_asked = [column for column in scaled if not keys.offerings.spread(column).in_blocks]
    unused = [c for c in rest if c not in (respondent, *maybe_asked, *questions.left_out)]
    doubt_keys(keys, unused, questions.mean_score())
    name_keys(draft, keys)
    name_respondent(draft, keys, respondent)
    if chosen:
        draft.set("columns", _range_or_list(names_of(chosen), chosen[0].reading.columns))
    doubted = [c for c in questions.doubted if not chosen or c not in keys.taken]
    if doubted:
        _ask_columns(draft, doubted, questions)
    for column, reason in questions.left_out.items():
        draft.leave_out([column], reason)
    _describe(draft, questions, {c.name: c.reading.wording(c.name) for c in chosen})
    _offer_comments(draft, keys, rest)
    return draft


def _ask_columns(draft: Draft, doubted: Sequence[Column], questions: Questions) -> None:
    _say_doubts(draft, doubted, questions)
    advice = f"List those that are, as in {literal(names_of(doubted)[:2])}"
    if questions.chosen:
        draft.ask("more_columns", f"{advice}, or write [] for none.", doubted)
    else:
        draft.ask("columns", f"{advice}.", doubted)
        draft.ask("scale", 'Give their scale, best first: "5..1", "1..5", or a list of its labels.')
    draft.leave_out(doubted, "not taken as a question")


def _long_columns(columns: Sequence[Column]) -> tuple[Column, Column] | None:
    """The columns with the question's name and with its answer, in a table of one answer a row."""
    naming = [c for c in columns if c.role == "question" and c.distinct <= _MOST_QUESTIONS]
    if not naming:
        return None
    (question,) = finest_question(naming)
    rest = [column for column in columns if column not in naming]
    found = batteries_of(rest)
    scaled = [*found.labelled, *found.coded]
    answers = [column for column in rest if column.role in ("answer", "rating")]
    answers = [column for column in answers if column in scaled] or answers or scaled
    if not answers:
        answers = [column for group in found.worded for column in group]
    return (question, answers[-1]) if answers else None


def _long(keys: Keys, columns: Sequence[Column], private: Sequence[Column]) -> Draft | None:
    found = _long_columns(_possible_answers(keys, columns))
    if found is None:
        return None
    question, answer = found
    keys.question = [question]
    # The answer may stand twice, as its code and as its label.
    rest = [c for c in keys.others(columns) if not keys.classes(question, answer).determine(c)]
    respondent = find_respondent(keys, [*rest, *private], [answer])
    # Each question becomes a column of its own, which is empty in the other questions' rows.
    asked = [
        replace(answer, name=name, cells=np.where(question.cells == place, answer.cells, 0))
        for place, name in enumerate(question.texts)
        if name
    ]
    observed = keys.offerings.divided_by(respondent) if respondent else keys.offerings
    questions = choose_questions(asked, keys, observed.means, all_asked=True)
    if not questions.chosen:
        return None
    draft = Draft("answers")
    doubt_keys(
        keys, [column for column in rest if column is not respondent], questions.mean_score()
    )
    name_keys(draft, keys)
    name_respondent(draft, keys, respondent)
    draft.set("columns", [answer.name])
    chosen = [column.name for column in asked if column in questions.chosen]
    unrated = [c.name for c in asked if c not in (*questions.chosen, *questions.doubted)]
    if questions.doubted:
        _say_doubts(draft, list(questions.doubted), questions)
        example = literal([*unrated, *names_of(list(questions.doubted))])
        draft.ask(
            "unscored", f"List those that are not to be scored, as in {example}, or write []."
        )
    elif unrated:
        draft.set("unscored", unrated, "their answers are no ratings")
    _describe(draft, questions, dict.fromkeys(chosen, ""))
    _offer_comments(draft, keys, rest)
    return draft


def _doubt_long(keys: Keys, columns: Sequence[Column]) -> None:
    """Beside a single column of answers, another that repeats evenly may name the questions."""
    classes = keys.offerings
    for column in keys.others(columns):
        spread = classes.spread(column)
        is_label = not (column.role or column.numeric or column.dated)
        if is_label and spread.rows_per_part >= 2 and spread.balanced:
            keys.doubts["question"].append((column, "has each value equally often in every class"))


def _say_doubts(draft: Draft, doubted: Sequence[Column], questions: Questions) -> None:
    draft.say("Are these questions? One with a scale of its own needs that under [questions].")
    for column in doubted[:_SHOWN_DOUBTS]:
        draft.say(f"{column.described()} {questions.doubted[column]}.")
    if doubted[_SHOWN_DOUBTS:]:
        draft.say(f"The same goes for {quoted(names_of(doubted[_SHOWN_DOUBTS:]), len(doubted))}.")


def _describe(draft: Draft, questions: Questions, wording: dict[str, str]) -> None:
    for name, text in wording.items():
        draft.word_question(name, text)
    declare_scales(draft, questions)
    ask_reverse(draft, names_of(questions.reversed))


def _offer_comments(draft: Draft, keys: Keys, columns: Sequence[Column]) -> None:
    classes = keys.offerings
    others = keys.others(columns)
    comments = [c for c in others if c.role == "comment" or (c.free_text and not c.role)]
    if comments := [column for column in comments if not classes.determine(column)]:
        draft.say("Free text stays out of the report, unless you switch this on:")
        draft.offer("comments", names_of(comments))


def _range_or_list(names: list[str], columns: Sequence[str]) -> str | list[str]:
    """A long, unbroken run of plainly named columns is easier to check as a range."""
    start = columns.index(names[0])
    unbroken = list(columns[start : start + len(names)]) == names
    plain = all(re.fullmatch(r"\w+", end) for end in (names[0], names[-1]))
    return f"{names[0]}..{names[-1]}" if len(names) > 9 and unbroken and plain else names
