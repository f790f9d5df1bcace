"""Labels that stand for all the others, wherever their rows are."""

import numpy as np
import polars as pl
import pytest

import docimo
from docimo.files.reading import Reading

KEYS, ANSWERS = ["course", "teacher", "question"], ["good", "fair", "poor"]


def counts(seed, sizes=(1, 9, 14, 30)):
    random = np.random.default_rng(seed)
    rows = [
        (course, teacher, question, *random.multinomial(size, [0.5, 0.3, 0.2]).tolist())
        for course in ("ALG", "BOT", "CHE")
        for teacher, size in zip(("T1", "T2"), random.choice(sizes, 2), strict=True)
        for question in ("Q1", "Q2", "Q3")
    ]
    return pl.DataFrame(rows, [*KEYS, *ANSWERS], orient="row")


def with_totals(table, **labels):
    kept = [key for key in KEYS if key not in labels]
    totals = table.group_by(kept, maintain_order=True).agg(pl.col(ANSWERS).sum())
    named = totals.with_columns(**{key: pl.lit(label, pl.String) for key, label in labels.items()})
    return pl.concat([table, named.select(table.columns)])


def read(table):
    return Reading(table).collect(table.columns).select(table.columns)


@pytest.mark.parametrize(
    "labels",
    [
        {"teacher": "All instructors"},
        {"teacher": "Kaikki"},
        {"course": "Total", "teacher": None},
        {"course": "Tiedekunta", "teacher": "-"},
        {"question": "Yhteensä"},
    ],
)
def test_totals_for_each_combination_of_the_other_keys(labels):
    table = counts(0)
    shuffled = with_totals(table, **labels).sample(fraction=1, shuffle=True, seed=1)
    assert read(shuffled).sort(KEYS).equals(table)


def test_percentages_are_told_by_their_respondents():
    table = with_totals(counts(1), course="Faculty", teacher=None)
    people = pl.sum_horizontal(ANSWERS)
    shares = table.select(*KEYS, people.alias("n"), (pl.col(ANSWERS) * 100 / people).round(1))
    result = docimo.score(
        shares, unit="course", question="question", counts=ANSWERS, respondents="n"
    )
    assert set(result.rows["course"]) == {"ALG", "BOT", "CHE"}
    assert any("sums or averages: 19, 20 and 21." in note for note in result.notes)


def test_no_real_row_of_small_classes_is_taken_for_a_total():
    for seed in range(60):
        table = counts(seed, sizes=(1, 2, 3, 4, 5, 6))
        assert read(table).height == table.height, seed
