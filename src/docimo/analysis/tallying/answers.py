"""Tallying individual answers: one row per respondent, or one per answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from docimo.analysis.grouping import Grouped, grouped
from docimo.analysis.questionnaire import (
    AnswerSpec,
    declared_answers,
    is_not_applicable,
    questions_of,
    scales_of,
)
from docimo.analysis.tallying.attempts import one_attempt_each
from docimo.analysis.tallying.cells import check_size, rows_of_questions, scored_batches
from docimo.analysis.tallying.count_cells import read_times
from docimo.analysis.tallying.spellings import MAX_SPELLINGS, Spellings
from docimo.domain.arrays import Ints
from docimo.domain.errors import InputError
from docimo.domain.keys import factorise
from docimo.domain.recognition import as_seen
from docimo.domain.scales import Question
from docimo.domain.tally import MARKS, NOT_APPLICABLE, SKIPPED, Ballots, Tally
from docimo.domain.text import quoted
from docimo.files.reading import Reading, stack

_OFF_SCALE = 255


@dataclass(frozen=True)
class _Given:
    """One question's answers, still as the codes of their spellings."""

    column: str
    rows: Ints | slice
    codes: Ints
    texts: dict[int, str]
    declared: Sequence[str]
    """The whole scale, where the file declares it."""

    def seen(self) -> Counter[str]:
        uses, seen = np.bincount(self.codes, minlength=256), Counter(as_seen(self.declared))
        for code, text in self.texts.items():
            seen[text] += int(uses[code])
        return +seen


def from_answers(
    reading: Reading,
    spec: AnswerSpec,
    columns: list[str],
    others: list[str],
    unit: Sequence[str],
    also: Sequence[str],
    split: Sequence[str],
) -> Tally:
    for source in reading.tables:
        source.refuse_merged(columns)
    spellings = {name: Spellings() for name in columns}
    batches = [
        _coded(reading, batch, spellings)
        for batch in scored_batches(reading, spec, others + columns)
    ]
    data = grouped(reading, stack(batches), unit, also)
    del batches
    data = one_attempt_each(reading, data, spec, split)
    given = {}
    for column in columns:
        codes, texts = spellings[column].decoded(data.rows.get_column(column))
        declared = declared_answers(reading, column)
        texts = {code: declared.get(text, text) for code, text in texts.items()}
        for name, rows in rows_of_questions(reading, data, spec.question, column).items():
            given[name] = _Given(column, rows, codes[rows], texts, list(declared.values()))
    check_size(data, len(given))

    scales = scales_of(reading, spec, {name: answers.seen() for name, answers in given.items()})
    questions = questions_of(reading, spec, scales)
    ballot, ballots = _empty_ballots(reading, spec, data, len(questions), list(given.values()))
    size, counts, apart = data.keys.height, [], []
    times = None
    if spec.times:
        times, ballots = read_times(reading, spec, data, [own.rows for own in given.values()]), None
    for place, (question, answers) in enumerate(zip(questions, given.values(), strict=True)):
        marks = _marks(reading, spec, data, question, answers)
        cell = marks.astype(np.intp) * size + data.group[answers.rows]
        weights = None if times is None else times[answers.rows]
        table = np.bincount(cell, weights, MARKS * size).reshape(MARKS, size)
        counts.append(table[: question.scale.points].astype(np.int32))
        apart.append(table[[NOT_APPLICABLE, SKIPPED]].astype(np.int32))
        if ballots:
            ballots.marks[place, ballot[answers.rows] if spec.question else slice(None)] = marks
    not_applicable, skipped = np.stack(apart, axis=1)
    asked = np.stack([c.any(axis=0) for c in counts]) | (not_applicable + skipped > 0)
    return Tally(
        data.keys, tuple(questions), tuple(counts), not_applicable, skipped, asked, ballots
    )


def _coded(reading: Reading, batch: pl.DataFrame, spellings: dict[str, Spellings]) -> pl.DataFrame:
    def attempt() -> pl.DataFrame:
        place = batch.get_column_index
        return batch.with_columns(known.codes(pl.nth(place(n))) for n, known in spellings.items())

    first = attempt()
    unknown = [name for name in spellings if first[name].null_count() > batch[name].null_count()]
    for name in unknown:
        spellings[name].learn(batch[name])
        if spellings[name].too_many:
            raise InputError(
                f"{reading.name}, column {name!r}: it holds more than {MAX_SPELLINGS} different "
                "answers, so it is not on a scale. Leave it out of the answers."
            )
    return attempt() if unknown else first


def _marks(
    reading: Reading, spec: AnswerSpec, data: Grouped, question: Question, answers: _Given
) -> Ints:
    meaning = np.full(256, SKIPPED, dtype=np.uint8)
    for code, text in answers.texts.items():
        place = question.scale.position(text)
        meaning[code] = _OFF_SCALE if place is None else place
        if is_not_applicable(reading, spec, text, question.scale):
            meaning[code] = NOT_APPLICABLE
    marks = meaning.take(answers.codes)
    if marks.max() == _OFF_SCALE:
        first = int(marks.argmax())
        raise reading.fault(
            data.rows,
            np.arange(data.rows.height)[answers.rows][first],
            answers.column,
            f"the answer {quoted([answers.texts[answers.codes[first]]])} is not on the scale "
            f"{', '.join(question.scale.labels)}. Correct it, declare another scale, or mark "
            'it as "not applicable" (--na).',
        )
    return marks


def _empty_ballots(
    reading: Reading, spec: AnswerSpec, data: Grouped, questions: int, given: Sequence[_Given]
) -> tuple[Ints, Ballots | None]:
    """Each row's ballot. In a long table, only a respondent column tells which rows share one."""
    group, ballot, person = data.group, np.zeros(0, dtype=np.intp), None
    if spec.respondent:
        person, people = factorise(data.rows.get_column(spec.respondent))
        if people.has_nulls():
            problem = "it is empty. Fill it in, or do not name a respondent column."
            raise reading.fault(data.rows, int(person.argmax()), spec.respondent, problem)
    if spec.question:
        if person is None:
            return ballot, None
        asked = np.zeros(len(group), dtype=np.int32)
        for place, answers in enumerate(given):
            asked[answers.rows] = place
        # Someone's second answer to a question opens their second ballot.
        repeat = pl.int_range(pl.len()).over("group", "person", "asked")
        rows = pl.DataFrame({"group": group, "person": person, "asked": asked})
        owner = rows.select(pl.struct("group", "person", repeat).rank("dense") - 1)
        ballot = owner.to_series().to_numpy()
        first = np.unique(ballot, return_index=True)[1]
        group, person = group[first], person[first]
    return ballot, Ballots(group, np.full((questions, len(group)), SKIPPED, np.uint8), person)
