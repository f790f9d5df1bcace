from datetime import date, timedelta

import polars as pl
import pytest

import docimo

COLUMNS = {"unit": "course", "student": "student", "started": "started", "passed": "passed"}
START = date(2018, 1, 1)


def careers(days, as_of="2025-01-01", students=None, **settings):
    passed = [None if d is None else START + timedelta(days=d) for d in days]
    frame = pl.DataFrame(
        {"course": "A", "student": students or range(len(days)), "started": START, "passed": passed}
    )
    return docimo.careers(frame, as_of=as_of, **COLUMNS, **settings)


def opinion(*counts, course="A"):
    columns = {f"c{k}": [count] for k, count in enumerate(counts)}
    return docimo.score(
        pl.DataFrame({"course": course, **columns}), unit="course", counts=[*columns]
    )


@pytest.mark.parametrize("counts", [(40, 35, 15, 10), (5, 5, 5, 5), (5, 0, 0, 5), (7, 7, 0, 0)])
def test_without_censoring_the_indexes_are_those_of_the_counts(counts):
    days = [d and d + k for d, n in zip((1, 400, 800, None), counts, strict=True) for k in range(n)]
    fields = ("n", "letter", "mbi", "sdi", "qbi")
    expected = opinion(*counts).rows.select(fields).row(0)
    assert careers(days).rows.select(fields).row(0) == pytest.approx(expected)


def test_a_leap_day_does_not_change_a_score(cases):
    rows = docimo.careers(cases / "anniversary.csv", as_of="2025-09-30", **COLUMNS).rows
    assert rows["sdi"].to_list() == pytest.approx([200 / 3] * 2)


@pytest.mark.parametrize(
    ("start", "years", "last_day"),
    [
        ("2019-10-01", 1, "2020-09-30"),
        ("2021-10-01", 1, "2022-09-30"),
        ("2020-02-29", 1, "2021-02-28"),
        ("2020-02-29", 4, "2024-02-28"),
        ("2019-03-01", 1, "2020-02-29"),
        ("2019-01-01", 3, "2021-12-31"),
        ("2021-01-15", 0.5, "2021-07-14"),
        ("2020-08-31", 0.5, "2021-02-28"),
        ("2019-10-01", 1.25, "2020-12-31"),
        ("2021-01-01", 0.1, "2021-02-07"),
    ],
)
def test_years_end_on_the_anniversary(start, years, last_day):
    passes = [date.fromisoformat(last_day) + timedelta(days=late) for late in (0, 1, 1, 1, 1)]
    frame = pl.DataFrame({"course": "A", "student": range(5), "started": start, "passed": passes})
    rows = docimo.careers(frame, as_of="2025-01-01", years=years, **COLUMNS).rows
    assert rows["sdi"][0] == pytest.approx(20)


def test_repeated_rows_are_one_student_from_first_start_to_first_pass():
    rows = careers([None, 500, 900], students=["s"] * 3, min_answers=1).rows
    assert (rows["n"][0], rows["passed_within"][0].to_list()) == (1, [0, 1, 1])


def test_a_recent_course_gets_a_range_and_later_passes_do_not_count():
    row = careers([100, 100, 400, 900, None], as_of="2019-06-01").rows.row(0, named=True)
    assert row["passed_within"] == pytest.approx([0.4, None, None])
    assert (row["letter"], row["sdi"], row["qbi"], row["mbi"]) == (None,) * 4
    assert (row["sdi_min"], row["sdi_max"]) == pytest.approx((160 / 3, 80))


def test_a_small_course_is_withheld():
    assert careers([1, 2, 3]).rows.row(0) == ("A", 3, True, *[None] * 7)


def test_a_class_that_all_failed_scores_nothing():
    frame = pl.DataFrame({"c": ["A", "B"], "ok": [0, 6], "failed": [9, 1], "absent": [0, 1]})
    rows = docimo.careers(frame, unit="c", passed="ok", not_passed="failed,absent").rows
    assert rows["sdi"].to_list() == [0, 75]


def test_the_blend_weighs_each_side_by_its_people():
    exams = careers([1] * 10 + [None] * 20)
    row = docimo.blend(opinion(10, 0, 0, 0), exams).rows.row(0, named=True)
    assert (row["opinion_sdi"], row["careers_sdi"]) == pytest.approx((100, 100 / 3))
    assert (row["sdi"], row["mbi"]) == pytest.approx((50, 6))
    fixed = docimo.blend(opinion(10, 0, 0, 0), exams, opinion_weight=0.5)
    assert fixed.rows["sdi"][0] == pytest.approx(200 / 3)


def test_only_the_sdi_blends_across_scales_and_a_range_stays_a_range():
    row = docimo.blend(opinion(5, 0, 0, 0, 0), careers([1] * 5)).rows.row(0, named=True)
    assert (row["sdi"], row["qbi"], row["mbi"]) == (100, None, None)
    recent = careers([None] * 5, as_of="2018-06-01")
    row = docimo.blend(opinion(5, 0, 0, 0), recent).rows.row(0, named=True)
    assert (row["sdi"], row["sdi_min"], row["sdi_max"]) == (None, 50, 100)


def test_the_blend_gives_away_no_withheld_part_and_lists_unmatched_courses(tmp_path):
    blend = docimo.blend(opinion(2, 0, 0, 0, course="a"), careers([1] * 5))
    assert blend.rows.select("withheld", "sdi", "sdi_min", "qbi").row(0) == (True, None, None, None)
    blend = docimo.blend(opinion(5, 0, 0, 0, course="B"), careers([1] * 5))
    assert blend.unmatched.rows() == [("A", "careers"), ("B", "answers")]
    assert "1 course with careers but no feedback" in blend.save_report(tmp_path).read_text()


def staggered(early, recent):
    """Students of 2018, who each pass in their second year, and ones who have just begun."""
    frame = pl.DataFrame(
        {
            "course": "A",
            "student": range(early + recent),
            "started": [START] * early + [date(2024, 10, 1)] * recent,
            "passed": [START + timedelta(days=500)] * early + [None] * recent,
        }
    )
    return docimo.careers(frame, as_of="2025-01-01", **COLUMNS)


@pytest.mark.parametrize("early", [1, 4])
def test_the_careers_of_a_few_early_students_are_not_shown(early):
    row = staggered(early, recent=20).rows.row(0, named=True)
    assert (row["passed_within"], row["letter"]) == ([None] * 3, None)
    assert (row["sdi_min"], row["sdi_max"]) == (0, 100)


@pytest.mark.parametrize("fifth", [None, date(2018, 9, 1), date(2019, 6, 1)])
def test_no_share_rests_on_the_last_of_five_early_students(fifth):
    frame = pl.DataFrame(
        {
            "course": "A",
            "student": range(30),
            "started": [START] * 5 + [date(2024, 7, 1)] * 25,
            "passed": [date(2018, 2, 1)] * 4 + [fifth] + [date(2024, 8, 1)] * 5 + [None] * 20,
        }
    )
    row = docimo.careers(frame, as_of="2025-01-01", **COLUMNS).rows.row(0, named=True)
    assert (row["passed_within"], row["sdi"]) == ([None] * 3, None)
    assert (row["sdi_min"], row["sdi_max"]) == pytest.approx((30, 100))


def test_enough_early_students_settle_the_shares():
    assert staggered(5, recent=20).rows["passed_within"][0].to_list() == [0, 1, 1]


def test_an_as_of_date_long_after_the_file_ends_is_questioned():
    days = [10] * 4 + [None]
    assert "ends on 2018-01-11, over a year before" in careers(days).notes[-1]
    assert len(careers(days, as_of="2018-12-31").notes) == 1


def test_the_printed_table_shows_a_range_only_where_there_is_one():
    settled, recent = repr(staggered(5, recent=20)), repr(staggered(1, recent=20))
    assert ("letter" in settled, "sdi_min" in settled) == (True, False)
    assert ("letter" in recent, "too early to tell" in recent) == (False, True)


def test_a_single_cut_needs_no_list():
    assert careers([1] * 4 + [None], years=1).rows["sdi"][0] == pytest.approx(80)


def test_a_blend_in_the_wrong_order_is_refused():
    with pytest.raises(docimo.InputError, match="`score` first"):
        docimo.blend(careers([1] * 5), opinion(5, 0, 0, 0))
