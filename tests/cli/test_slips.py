"""What people type at first, and the remedy that they are told."""

import pandas as pd
import pytest

import docimo


@pytest.fixture
def answers(write):
    return write("a.csv", "course,Q1,Q2\n" + "A,5,4\n" * 5 + "A,0,4\n")


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        ("--answers Q1-Q2 --scale 5..0", "two dots: Q1..Q2"),
        ("--answers Q1 Q2 --scale 5..0", "with commas"),
        ("--answers Q2 --scale 1-5", "5..1 or 1..5"),
    ],
)
def test_a_slip_in_a_flag(cli, answers, flags, remedy):
    assert remedy in cli("score", answers, *flags.split()).refusal


@pytest.mark.parametrize(
    ("line", "name"),
    [("report", "STUDY"), ("careers a.csv --passed", "--passed"), ("score --unit", "--unit")],
)
def test_a_missing_value_is_named(cli, line, name):
    refusal = cli(*line.split()).refusal
    assert f"Give a value for {name}." in refusal
    assert f"docimo {line.split()[0]} --help" in refusal


def test_a_folder_in_place_of_files(cli, answers):
    assert "is a folder" in cli("score", answers.parent, "--answers", "Q1").refusal


def test_a_table_in_place_of_the_study_file(cli, answers):
    assert f"docimo init {answers}" in cli("report", answers).refusal


def test_a_lone_code_and_a_pandas_index_are_lists(answers):
    frame = pd.read_csv(answers)
    rows = docimo.score(frame, unit="course", answers=frame.columns[1:], scale="5..1", na=0).rows
    assert rows["n"].to_list() == [5, 6, 6]


def test_an_enrolment_of_na_is_not_known_but_a_count_of_na_is_refused(cli, write, tmp_path):
    answers = write("a.csv", "course,Q1\n" + "A,Yes\nB,No\n" * 5)
    courses = write("c.csv", "course,enrolled\nA,NA\nB,20\n")
    rows = docimo.report(docimo.init([answers, courses], tmp_path / "s.toml").path).rows
    assert rows["turnout"].to_list() == [None, 0.25]
    counts = write("n.csv", "yes,no\n7,NA\n")
    assert "'NA' is not a number" in cli("score", counts, "--counts", "yes,no").refusal
