import re

import numpy as np
import polars as pl
import pytest

import docimo
from docimo.reports.figures import percent, rounded, whole_percents


def test_halves_round_up():
    assert (rounded(62.5), rounded(-0.04, 1), rounded(1234.5)) == ("63", "0.0", "1,235")


def test_shares_add_up_to_100_stay_within_a_point_and_keep_their_order():
    for counts in np.random.default_rng(0).integers(0, 9, (500, 5)):
        shares = np.array(whole_percents(counts.tolist()))
        assert shares.sum() == 100
        assert np.abs(shares - 100 * counts / counts.sum()).max() < 1
        assert not ((counts[:, None] > counts) & (shares[:, None] < shares)).any()


def test_equal_counts_get_equal_shares_where_they_can():
    assert whole_percents([4, 1, 1]) == [66, 17, 17]
    assert whole_percents([1, 1, 1]) == [34, 33, 33]
    assert whole_percents([0.125, 0.875]) == [13, 87]


def test_the_labels_on_a_page_add_up_to_100(cases, tmp_path):
    path = cases / "shares_101.csv"
    docimo.score(path, unit="Course", answers="Q1,Q2").save_report(tmp_path)
    page = (tmp_path / "courses/ALG.html").read_text()
    bars = re.findall(r'<span class="bar" .*?</span>', page)
    assert {sum(map(int, re.findall(r">(\d+)%<", bar))) for bar in bars} == {100}


@pytest.mark.parametrize(
    ("share", "minimum", "text"),
    [
        (8 / 12, 0.3, "67%"),
        (299 / 300, 0.3, "99%"),
        (1 / 300, 0.3, "1%"),
        (0, 0.3, "0%"),
        (1, 1, "100%"),
        (8 / 27, 0.3, "29%"),
        (3 / 10, 0.3, "30%"),
        (29 / 100, 0.29, "29%"),
        (1 / 3, 0.333, "34%"),
    ],
)
def test_a_percent_is_the_nearest_that_misleads_nobody(share, minimum, text):
    assert percent(share, minimum) == text


@pytest.mark.parametrize(("policy", "text"), [(0.3, "67%"), (0.67, "66%")])
def test_turnout_agrees_with_the_studys_policy(tmp_path, policy, text):
    pl.DataFrame({"course": "A", "q": [1, 2] * 4}).write_csv(tmp_path / "a.csv")
    (tmp_path / "c.csv").write_text("course,size\nA,12\n")
    (tmp_path / "study.toml").write_text(
        '[answers]\nfile = "a.csv"\ncourse = "course"\ncolumns = "q"\nbest = 5\nworst = 1\n'
        '[courses]\nfile = "c.csv"\ncourse = "course"\nenrolment = "size"\n'
        f"[policy]\nmin_turnout = {policy}\n"
    )
    docimo.report(tmp_path / "study.toml").save_report(tmp_path / "out")
    assert f"Turnout was {text}: 8 of 12" in (tmp_path / "out/courses/A.html").read_text()
