"""A study with answers and a table of means. Two histories differ only in a withheld answer."""

import numpy as np
import polars as pl
import pytest

import docimo
from docimo.reports.cards import gather_cards
from docimo.reports.pdf.study import study_documents

STUDY = """
[answers]
file = "answers.csv"
course = "course"
term = "term"
teacher = "teacher"
split = "track"
columns = "q"
best = 5
worst = 1
[fair]
enabled = false
[adjust]
file = "means.csv"
rating = "mean"
best = 5
worst = 1
for = "size"
respondents = "n"
"""
KEYS = 'course = "course"\nterm = ["year", "season"]\n'


@pytest.fixture
def evaluate(tmp_path, write):
    def evaluated(lone, change=lambda means: means, keys=KEYS, teacher="Guest", track="in"):
        """Twelve students rate each run. In the spring, one more gives C 0 the answer `lone`."""
        random = np.random.default_rng(0)
        rows = [
            (f"C {course}", season, "Main", "in", int(answer))
            for course in range(8)
            for season in ("spring", "autumn")
            for answer in random.integers(2, 6, 12)
        ]
        rows.append(("C 0", "spring", teacher, track, lone))
        answers = pl.DataFrame(rows, ["course", "season", "teacher", "track", "q"], orient="row")
        answers.with_columns(term="2024-" + pl.col("season")).write_csv(tmp_path / "answers.csv")
        runs = answers.group_by("course", "season", maintain_order=True)
        means = runs.agg(mean=pl.col("q").mean(), n=pl.len())
        means = means.with_columns(year=2024, size=pl.int_range(20, 36))
        change(means).write_csv(tmp_path / "means.csv")
        return docimo.report(write("study.toml", STUDY + keys)).evaluation

    return evaluated


@pytest.mark.parametrize(
    ("change", "keys", "withheld"),
    [
        (lambda means: means, KEYS, [0]),
        (lambda means: means.with_columns(pl.col("course").str.replace("C ", "c-")), KEYS, [0]),
        (lambda means: means.with_columns(year=24), KEYS, [0, 1]),
        (lambda means: means, 'course = "course"', [0, 1]),
        (lambda means: pl.concat([means, means[2:].with_columns(year=2023)]), KEYS, [0]),
    ],
)
def test_a_guests_lone_answer_cannot_be_found_from_the_courses_mean(
    evaluate, change, keys, withheld
):
    one, other = (evaluate(lone, change, keys).adjust for lone in (1, 5))
    assert one.rows["withheld"].arg_true().to_list() == withheld
    assert one.rows.equals(other.rows)
    assert one.model == other.model


def test_a_mean_of_part_of_a_class_is_withheld_with_its_split(evaluate):
    def attending_only(means):
        return means.with_columns(n=12)

    assert not evaluate(1, teacher="Main", track="out").adjust.rows["withheld"].any()
    rows = evaluate(1, attending_only, teacher="Main", track="out").adjust.rows
    assert rows["withheld"].arg_true().to_list() == [0]


@pytest.mark.parametrize("keys", ["", 'course = "size"'])
def test_means_that_cannot_be_matched_to_withheld_answers_are_refused(evaluate, keys):
    with pytest.raises(docimo.InputError, match=r"In \[adjust\], set `course`"):
        evaluate(1, keys=keys)
    assert evaluate(1, keys=keys, teacher="Main").adjust.rows["adjusted"].count() == 16


def test_the_pdf_names_each_run_by_year_and_season_and_withholds_too(evaluate):
    def course_pdf(lone):
        evaluation = evaluate(lone, lambda m: m.with_columns(pl.col("course").str.to_lowercase()))
        documents = study_documents(evaluation, gather_cards(evaluation.courses))
        return str(next(document for document in documents if document.title == "C 0"))

    assert "'2024 spring', 'withheld'" in course_pdf(1)
    assert course_pdf(1) == course_pdf(5)
