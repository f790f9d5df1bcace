import polars as pl
import pytest

import docimo

FIVE = {"unit": "course", "best": 5, "worst": 1}
KEPT = {"course", "track", "question", "n", "withheld", "left_out"}


def split(**sizes):
    tracks = [name for name, size in sizes.items() for _ in range(size)]
    frame = pl.DataFrame({"track": tracks}).with_columns(course=pl.lit("A"), q=4)
    frame = frame.with_columns(pl.col("track").replace("blank", None))
    rows = docimo.score(frame, answers="q", by="track", **FIVE).rows
    return dict(rows.select("track", "withheld").iter_rows())


def test_a_withheld_row_keeps_only_its_keys_and_n():
    frame = pl.DataFrame({"course": ["A"] * 4, "a": [1, 2, 3, 4], "b": [5, 5, None, 5]})
    rows = docimo.score(frame, answers="a,b", **FIVE).rows
    assert rows.select("n", "withheld").rows() == [(4, True), (3, True), (4, True)]
    assert rows.drop(KEPT, strict=False).count().sum_horizontal().item() == 0
    assert not docimo.score(frame, answers="a,b", min_answers=3, **FIVE).rows["withheld"].any()


def test_one_small_part_withholds_the_whole_split():
    assert split(attending=11, absent=1) == {"all": False, "attending": True, "absent": True}
    assert split(attending=11, absent=5) == {"all": False, "attending": False, "absent": False}


def test_those_who_did_not_say_are_a_part_too():
    assert split(attending=6, absent=6, blank=1)["attending"]


def test_a_part_called_all_cannot_pass_for_the_total():
    assert len(split(all=5, some=5)) == 3


def test_a_question_that_one_track_is_not_asked_is_still_shown():
    frame = pl.DataFrame({"track": ["in"] * 5 + ["out"] * 5, "q": [4] * 5 + [None] * 5})
    rows = docimo.score(frame.with_columns(course=1), answers="q", by="track", **FIVE).rows
    assert rows.select("n", "withheld").rows() == [(5, False), (5, False), (0, True)]


def test_the_overall_score_leaves_out_withheld_questions():
    frame = pl.DataFrame({"course": ["A"] * 6, "a": [5] * 6, "b": [1] + [None] * 5})
    overall = docimo.score(frame, answers="a,b", **FIVE).rows.row(-1, named=True)
    assert (overall["sdi"], overall["sdi_high"], overall["left_out"]) == (100, 100, 1)


def test_the_threshold_counts_people_and_not_their_rows():
    frame = pl.DataFrame({"course": ["A"] * 6, "who": list("aabbcc"), "q": [1, 2, 3, 4, 5, 5]})
    assert docimo.score(frame, answers="q", respondent="who", **FIVE).rows["withheld"].all()


def tracks(*absent):
    """Six attend, and one of them finds that `b` does not apply. The absent answer `b` as given."""
    track = ["attending"] * 6 + ["absent"] * len(absent)
    b = ["4"] * 5 + ["N/A", *absent]
    return pl.DataFrame({"course": "A", "track": track, "a": "5", "b": b})


@pytest.mark.parametrize("others", [(), ("3",)])
def test_a_total_does_not_tell_who_said_not_applicable_or_skipped(others):
    one, other = (
        docimo.score(tracks(lone, *others), answers="a,b", by="track", **FIVE).rows
        for lone in ("N/A", None)
    )
    assert one.equals(other)
    assert not one.filter(track="all")["withheld"].any()


def test_nor_does_a_total_of_counts():
    def rows(unsure):
        counts = {"track": ["in", "out"], "yes": [5, 0], "no": [1, 0], "n/a": [1, unsure]}
        return docimo.score(pl.DataFrame(counts), counts="yes..n/a", na="n/a", by="track").rows

    assert rows(1).equals(rows(0))


def test_a_split_that_is_shown_keeps_its_totals_not_applicable():
    rows = docimo.score(tracks("N/A", *"33333"), answers="a,b", by="track", **FIVE).rows
    assert rows.filter(question="b")["not_applicable"].to_list() == [2, 1, 1]


def test_no_total_of_a_study_tells_who_said_not_applicable(tmp_path, write):
    study = write(
        "study.toml",
        '[answers]\nfile = "answers.csv"\ncourse = "course"\nsplit = "track"\n'
        'columns = "a,b"\nbest = 5\nworst = 1\n',
    )

    def tables(lone):
        other = tracks(*"33333").with_columns(course=pl.lit("B"))
        pl.concat([tracks(lone), other]).write_csv(tmp_path / "answers.csv")
        courses = docimo.report(study).evaluation.courses
        names = ("scores", "runs", "by_offering", "splits", "university")
        return {name: getattr(courses, name).to_dicts() for name in names}

    assert tables("N/A") == tables(None)
    assert [row["not_applicable"] for row in tables(None)["scores"][3:5]] == [0, 1]
