"""Tallying a table that already holds counts."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from docimo.analysis.grouping import grouped
from docimo.analysis.questionnaire import AnswerSpec, questions_of
from docimo.analysis.tallying.cells import rows_of_questions, scored_batches
from docimo.analysis.tallying.count_cells import read_count_cells
from docimo.domain.errors import InputError
from docimo.domain.label_sets import LABEL_SETS
from docimo.domain.scales import Scale
from docimo.domain.tally import Tally, sum_by
from docimo.domain.text import listed, quoted
from docimo.files.reading import Reading, stack
from docimo.stats.indexes import MAX_ANSWERS


def from_counts(
    reading: Reading,
    spec: AnswerSpec,
    columns: list[str],
    others: list[str],
    unit: Sequence[str],
    also: Sequence[str],
) -> Tally:
    apart = reading.names(listed(spec.na))
    columns = [name for name in columns if name not in apart]
    if isinstance(spec.counts, Mapping):
        columns = _best_first(spec, spec.counts)
    base = reading.names(spec.respondents)
    data = grouped(
        reading,
        stack(list(scored_batches(reading, spec, others + columns + apart + base))),
        unit,
        also,
    )
    values = read_count_cells(reading, spec, data.rows, columns + apart)
    rows_of = rows_of_questions(reading, data, spec.question, "answer")

    common, own = _scale_of_columns(spec, columns), spec.own_scales(list(rows_of))
    scales = {name: own.get(name, common) for name in rows_of}
    questions = questions_of(reading, spec, scales)
    size, counts, not_applicable, asked = data.keys.height, [], [], []
    for question, (name, rows) in zip(questions, rows_of.items(), strict=True):
        if values[:, rows].sum() > MAX_ANSWERS:
            raise InputError(f"{reading.name} counts over {MAX_ANSWERS:,} answers to {name!r}.")
        table, points = sum_by(data.group[rows], values[:, rows], size), question.scale.points
        if points > len(columns) or table[points : len(columns)].any():
            raise InputError(f"The counts of {name!r} do not fit its scale of {points} points.")
        counts.append(table[[scales[name].labels.index(k) for k in question.scale.labels]])
        not_applicable.append(table[len(columns) :].sum(axis=0))
        asked.append(np.bincount(data.group[rows], minlength=size) > 0)
    unsure = np.stack(not_applicable)
    return Tally(
        data.keys, tuple(questions), tuple(counts), unsure, np.zeros_like(unsure), np.stack(asked)
    )


def _best_first(spec: AnswerSpec, answer_of: Mapping[str, str | int]) -> list[str]:
    """The count columns in the order of the scale, given the answer that each one counts."""
    scale = spec.common_scale()
    if scale is None:
        raise InputError("Counts of named answers need their scale (--best 5 --worst 1).")
    column_at = {scale.position(str(answer)): name for name, answer in answer_of.items()}
    if len(answer_of) != scale.points or column_at.keys() != set(range(scale.points)):
        raise InputError(
            f"The columns count the answers {quoted(answer_of.values(), 11)}, but the scale is "
            f"{', '.join(scale.labels)}. Give one column for each of its answers."
        )
    return [column_at[place] for place in range(scale.points)]


def _scale_of_columns(spec: AnswerSpec, columns: Sequence[str]) -> Scale:
    named = Scale(tuple(name.replace("_", " ") for name in columns))
    scale = spec.common_scale() or named
    if scale.points != named.points:
        raise InputError(f"There are {named.points} count columns for {scale.points} points.")
    if isinstance(spec.counts, Mapping):
        return scale
    numbers = tuple(" ".join(re.findall(r"\d+", name)) for name in columns)
    if numbers == scale.labels[::-1]:
        raise InputError(
            f"The best answer is {scale.labels[0]}, but the count columns start with "
            f"{columns[0]!r}. List them best first: {quoted(columns[::-1], 11)}."
        )
    for known in (scale,) if scale is not named else LABEL_SETS.values():
        places = [known.position(label) for label in named.labels]
        if None in places or known.points != named.points:
            continue
        if places != list(range(known.points)) and not known.ideal_in_middle:
            raise InputError(
                f"List the count columns best first, as in {', '.join(known.labels)}. For a "
                "question on which agreeing is bad, use --reverse."
            )
        return Scale(scale.labels, ideal_in_middle=known.ideal_in_middle)
    return scale
