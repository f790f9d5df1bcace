"""From a table of answers or counts to a tally."""

from collections.abc import Mapping, Sequence

from docimo.analysis.identity import holds_addresses, names_respondents
from docimo.analysis.questionnaire import AnswerSpec
from docimo.analysis.tallying.answers import from_answers
from docimo.analysis.tallying.counts import from_counts
from docimo.analysis.withholding import MIN_ANSWERS
from docimo.domain.errors import InputError
from docimo.domain.tally import Tally
from docimo.domain.text import quoted
from docimo.files.reading import Reading
from docimo.files.table import matches


def tally_answers(
    reading: Reading,
    spec: AnswerSpec,
    unit: Sequence[str],
    also: Sequence[str] = (),
    split: str | None = None,
) -> Tally:
    """Count the answers for each combination of `unit` (the file, if none) and `also`.

    `split` is the one of `also` that describes the respondent, such as attendance.
    """
    if (spec.answers is None) == (spec.counts is None):
        raise InputError(
            "Name either the columns that hold answers (--answers Q1..Q9) or those that hold "
            f"counts (--counts). {reading.name} has {quoted(reading.columns, 20)}."
        )
    named = list(spec.counts) if isinstance(spec.counts, Mapping) else spec.counts
    columns = reading.names(named if spec.answers is None else spec.answers)
    others = [
        *unit,
        *also,
        *(name for name in (spec.question, spec.respondent, spec.times) if name),
    ]
    if twice := [name for name in columns if matches(name, others)]:
        raise InputError(f"{quoted(twice)} cannot both hold answers and describe them.")
    if not columns or (spec.question and spec.answers and len(columns) > 1):
        raise InputError("With a question column, name the one column that holds the answers.")
    if spec.times and (spec.counts or spec.respondent):
        raise InputError(
            "--times counts the answers of each row, so it takes no --counts or --respondent."
        )
    if spec.answers is None:
        return from_counts(reading, spec, columns, others, unit, also)
    if spec.respondents or spec.percent:
        raise InputError("Percentages stand in one column for each answer. Name them as --counts.")
    tally = from_answers(reading, spec, columns, others, unit, also, [split] if split else [])
    _refuse_addresses(reading, tally)
    return tally


def _refuse_addresses(reading: Reading, tally: Tally) -> None:
    """Teachers' addresses may be a key, but those of the respondents may not."""
    for key in tally.keys.get_columns():
        if holds_addresses(key):
            sizes = tally.total_by([key.name]).answers().max(axis=0)
            if names_respondents(sizes, 1, MIN_ANSWERS):
                raise InputError(
                    f"{reading.name}: the column {key.name!r} holds the respondents' addresses, "
                    "so it is kept out of every result."
                )
