"""Tables of percentages, and counts that could be taken for them."""

import numpy as np
import polars as pl
import pytest

import docimo

HEADER = "course,people,good,fair,poor\n"


def score(path, **more):
    return docimo.score(path, unit="course", counts="good..poor", **more)


@pytest.mark.parametrize(
    "rows",
    [
        "A,3,33,33,33\nB,37,54,32,14\n",
        "A,3,33.3%,33.3%,33.3%\nB,37,54.1%,32.4%,13.5%\n",
        'A,3,"33,3","33,3","33,4"\nB,37,"54,1","32,4","13,5"\n',
        "A,3,0.333,0.333,0.333\nB,37,0.541,0.324,0.135\n",
    ],
)
def test_percentages_are_never_taken_for_people(write, rows):
    path = write("a.csv", HEADER + rows)
    with pytest.raises(docimo.InputError, match="seem to hold percentages"):
        score(path)
    scores = score(path, respondents="people").rows
    assert scores.select("n", "counts").rows() == [(3, None), (37, [20, 12, 5])]


def test_whole_percentages_give_back_the_counts_of_up_to_fifty_people():
    random = np.random.default_rng(0)
    people = random.integers(5, 51, 500)
    counts = np.array([random.multinomial(n, random.dirichlet([1, 1, 1])) for n in people])
    table = pl.DataFrame(np.round(100 * counts / people[:, None]), ["good", "fair", "poor"])
    table = table.with_columns(course=np.arange(500), people=people)
    assert score(table, respondents="people").rows["counts"].to_list() == counts.tolist()


def test_a_question_that_some_skipped_counts_fewer_people(write):
    result = score(write("a.csv", HEADER + "A,6,75,25,0\nB,10,50,30,20\n"), respondents="people")
    assert result.rows.select("n", "withheld").rows() == [(4, True), (10, False)]
    assert any("In 1 row" in note and "skipped" in note for note in result.notes)


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("A,2,60,30,10", "2 people, or fewer, cannot give"),
        ("A,,60,30,10", "give the number of people"),
        ("A,10,60,40,10", "add up to 110, not to 100"),
    ],
)
def test_impossible_percentages_name_their_row(write, row, problem):
    with pytest.raises(docimo.InputError, match=f"row 3.*{problem}"):
        score(write("a.csv", f"{HEADER}B,10,50,30,20\n{row}\n"), respondents="people")


def test_classes_of_a_hundred_can_be_confirmed(cli, write):
    path = write("a.csv", HEADER + "A,100,50,30,20\nB,100,10,20,70\n")
    flags = ("--unit", "course", "--counts", "good..poor", "--format", "json")
    assert "--no-percent" in cli("score", path, *flags).refusal
    assert [row["n"] for row in cli("score", path, *flags, "--no-percent").json["rows"]] == [
        100
    ] * 2


def test_numbered_counts_follow_the_scale_or_are_refused(write):
    path = write("a.csv", "Rated 1,Rated 2,Rated 3\n0,2,6\n")
    answers = {"Rated 1": 1, "Rated 2": 2, "Rated 3": 3}
    assert docimo.score(path, counts=answers, best=3, worst=1).rows["sdi"][0] == 87.5
    assert docimo.score(path, counts=answers, best=1, worst=3).rows["sdi"][0] == 12.5
    with pytest.raises(docimo.InputError, match="List them best first"):
        docimo.score(path, counts=list(answers), best=3, worst=1)
