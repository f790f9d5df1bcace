import json

import polars as pl
import pytest

import docimo
from docimo import InputError

WHO = {"unit": "course", "student": "student", "as_of": "2025-09-30"}
LOG = WHO | {"attempted": "exam date", "result": "passed"}


def sitting(results, passing, **settings):
    """One exam, with a student for each result."""
    rows = {"course": "A", "student": range(len(results)), "exam date": "2020-02-10"}
    frame = pl.DataFrame(rows | {"passed": results})
    return docimo.careers(frame, passing=passing, **({"min_answers": 1} | LOG | settings))


def test_a_log_gives_the_time_from_the_start_to_the_first_pass(cases):
    result = docimo.careers(cases / "attempt_log.csv", started="started", passing="YES", **LOG)
    row = result.rows.row(0, named=True)
    assert (row["n"], row["sdi"]) == (10, pytest.approx(40))
    assert row["passed_within"] == pytest.approx([0.2, 0.5, 0.5])
    assert "Counted as passed: 'yes'. Counted as not passed: 'no'." in result.notes


def test_the_command_and_a_study_take_a_log(cli, cases, write):
    path = cases / "attempt_log.csv"
    flags = "--unit course --student student --started started --result passed --passing yes"
    flags += " --as-of 2025-09-30 --format json"
    printed = cli("careers", path, "--attempted", "exam date", *flags.split()).out
    assert json.loads(printed)["rows"][0]["sdi"] == pytest.approx(40)
    study = write(
        "study.toml",
        f'[careers]\nfile = "{path}"\ncourse = "course"\nstudent = "student"\nas_of = 2025-09-30\n'
        'started = "started"\nattempted = "exam date"\nresult = "passed"\npassing = ["yes", 30]\n',
    )
    page = docimo.report(study).save_report(study.parent / "out")
    assert pl.read_csv(page.parent / "data/careers.csv")["sdi"][0] == pytest.approx(40)


def test_without_starts_the_clock_runs_from_the_first_attempt():
    days = ["2021-01-10", "2020-02-10", "2020-02-10", "2021-06-10"]
    frame = pl.DataFrame(
        {"course": "A", "student": [1, 1, 2, 2], "exam date": days, "passed": [1, 0, 0, 1]}
    )
    result = docimo.careers(frame, passing=1, min_answers=1, **LOG)
    assert result.rows["passed_within"][0].to_list() == [0.5, 1, 1]
    assert "from their first attempt" in result.notes[-1]


@pytest.mark.parametrize(
    ("passing", "passes", "fails"),
    [
        (
            ">=18",
            ["18", "30", "30L", "30 e lode", "30 E LODE"],
            ["17", "Respinto", "ritirato", None],
        ),
        ("18..30", ["18", "28/30", "30L"], ["17,5", "12/30"]),
        (">=18,30L, idoneo", ["18", "30l", "Idoneo"], ["3", "non idoneo"]),
        ("<=4.0", ["1,0", "4,0", "4"], ["4,3", "5,0", "nicht bestanden"]),
        ("<=4,0", ["1.3", "4.0"], ["4.3"]),
        ("1,0..4,0", ["1", "3,7"], ["0", "5,0"]),
        (">=5,5", ["5,5", "10"], ["5", "5,4"]),
        ("5,5..10; V", ["5,5", "v"], ["5"]),
        (["5,5..10"], ["5,5"], ["5"]),
        ("> 50%", ["50.5%", "100"], ["50%"]),
        ("≥ 2", ["02", "12"], ["00", "-3"]),
        ("1,2,3,4", ["1", "4.0"], ["5"]),
        ("A,B,C,D,E", ["a", "D"], ["F", "absent"]),
        ("A, A-", ["A", "A−"], ["W"]),
        ("réussi", ["REUSSI", "Réussi."], ["non réussi"]),
        (True, [True], [False]),
        ("yes", [], ["no"]),
    ],
)
def test_results_are_judged_as_the_user_says(passing, passes, fails):
    found = sitting(passes + fails, passing, unit="student").rows["sdi"].to_list()
    assert found == [100] * len(passes) + [0] * len(fails)


@pytest.mark.parametrize(
    ("passing", "results", "message"),
    [
        (None, ["yes", "no"], "never guessed"),
        ("yse", ["yes", "no"], "no result matches --passing"),
        (">=18", ["1,0", "5,0"], "no result matches --passing"),
        ("18-30", ["17", "25"], "such as >=18 or 18..30"),
        ("pass,merti", ["pass", "merit", "fail"], "Did you mean 'merit'"),
        (">=18", ["25", "idoneo"], "'idoneo'.*cannot judge a word"),
        (">=18", ["25", "24 rifiutato"], "'24 rifiutato'"),
        (">=6", ["7/10", "7/20", "8"], "'7/10', '7/20'"),
        ("30L", ["30L", "25"], "Numbers need a rule"),
        ("A,B", ["A", "B", "B+", "F"], r"'B\+'.*close to"),
        ("yes", ["yes", "Y", "no"], "'Y'"),
        (">=18,<=30", ["17", "25"], "one range"),
        ("18..30,31", ["25", "31"], "could be a decimal mark"),
        (">=18,30", ["18", "30"], "could be a decimal mark"),
        ("1,0,1,3", ["1,0", "1,3"], "could be a decimal mark"),
        ("yes", [None, None], "is empty"),
    ],
)
def test_a_doubtful_result_is_refused(passing, results, message):
    with pytest.raises(InputError, match=message):
        sitting(results, passing)


def test_failing_settles_a_doubt_and_the_notes_tell_what_counted():
    results = [*map(str, range(16, 31)), "30L", "RIT"]
    notes = sitting(results, ">=18", failing="rit").notes
    said = "Counted as passed: '18' to '30', '30L'. Counted as not passed: '16', '17', 'RIT'."
    assert said in notes
    with pytest.raises(InputError, match="both --passing and --failing cover '18'"):
        sitting(results, ">=18", failing="<=18")


def test_the_notes_do_not_give_away_a_withheld_classs_results():
    assert "'27'" not in " ".join(sitting(["27"], ">=18", min_answers=5).notes)


def test_only_a_pass_needs_a_date_where_there_are_starts():
    rows = {"course": "A", "student": [1, 2], "from": "2019-10-01"}
    frame = pl.DataFrame(rows | {"exam date": ["2020-02-10", None], "passed": ["yes", None]})
    settings = LOG | {"started": "from", "passing": "yes", "min_answers": 1}
    assert docimo.careers(frame, **settings).rows["sdi"][0] == 50
    with pytest.raises(InputError, match="give the date of this pass"):
        docimo.careers(frame.with_columns(passed=pl.lit("yes")), **settings)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"passed": "exam date"}, "seems to date attempts"),
        ({"passed": "exam date", "where": {"passed": "yes"}}, "seems to date attempts"),
        ({"passed": "exam date", "started": "exam date"}, "cannot both be"),
        ({"passed": "passed"}, "is not a date.*--attempted"),
        (LOG | {"passing": "yes", "where": {"passed": "yes"}}, "keeps only passes"),
        (LOG | {"passing": "yes", "passed": "exam date"}, "one kind or the other"),
    ],
)
def test_a_log_cannot_pass_for_dates_of_passes(cases, settings, message):
    with pytest.raises(InputError, match=message):
        docimo.careers(cases / "attempt_log.csv", **(WHO | {"started": "started"} | settings))


def test_single_attempts_given_as_passes_are_refused_or_questioned():
    rows = {"course": "A", "student": range(5), "from": "2019-10-01", "on": "2020-02-10"}
    settings = WHO | {"started": "from", "passed": "on"}
    with pytest.raises(InputError, match="'esito' says 'Respinto'"):
        docimo.careers(pl.DataFrame(rows | {"esito": ["28"] * 4 + ["Respinto"]}), **settings)
    assert "Every row is a pass" in docimo.careers(pl.DataFrame(rows), **settings).notes[-1]
