import polars as pl
import pytest
from polars.testing import assert_frame_equal

import docimo

LONG = """teacher,indicator,low,high
Ann,pace,0.7,0.8
Ann,voice,0.9,1
Bo,pace,0.6,0.7
Bo,voice,0.8,0.9
Cy,pace,0.8,0.9
Cy,voice,0.75,0.75
"""
GRID = "teacher,pace,voice\nAnn,good,excellent\nBo,fair,very good\nCy,very good,0.75\n"
TURNED = "indicator,Ann,Bo,Cy\npace,good,fair,very good\nvoice,excellent,very good,0.75\n"
WORDED = "Teacher,Indicator,Grade\nCy,voice,0.75\nCy,pace,very good\nBo,voice,0.8-0.9\n"
WORDED += "Bo,pace,fair\nAnn,voice,excellent\nAnn,pace,good\n"
MIXED = LONG.replace("\n", ",\n").replace("high,", "high,grade").replace("0.6,0.7,", ",,fair")


def run(data, **options):
    return docimo.panel(data, **{"draws": 20, "weights": "equal"} | options)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (GRID, {}),
        (TURNED, {}),
        (GRID.replace("teacher", "Teacher \\ Indicator"), {}),
        (GRID.replace("teacher", ""), {"rows": "teachers"}),
        (TURNED.replace("indicator", "x"), {"rows": "indicators"}),
        (TURNED.replace("indicator", ""), {"weights": {"pace": 1, "voice": 1}}),
        ("Spring panel\n\n" + GRID.replace("\n", ",,\r\n") + "Average,0.75,0.85,,\n", {}),
        (GRID + "Weight,2,1\n", {}),
        ("Lecturer;voice;pace\nCy;0,75;0,8–0,9\nBo;0,8-0,9;[0,6, 0,7]\nAnn;0,9–1;good\n", {}),
        (GRID.replace(",", "\t").replace("very good", "[0.8, 0.9]"), {}),
        (GRID.replace("\n", ",x\n"), {"columns": "pace..voice"}),
        (GRID.replace("\n", ",x\n") + "Di,good,good,y\n", {"where": {"x": "x"}}),
        (LONG.replace(",", ";").replace(".", ","), {}),
        (GRID.replace("very good", "V. good"), {}),
        (WORDED, {}),
        (MIXED, {}),
        (LONG.replace("Ann,voice", "ANN,Voice").replace("Ann", "Ann "), {}),
    ],
)
def test_every_layout_gives_the_same_result(write, text, options):
    expected, found = run(write("a.csv", LONG)).rows, run(write("b.csv", text), **options).rows
    assert found["teacher"].str.to_titlecase().to_list() == ["Ann", "Bo", "Cy"]
    assert_frame_equal(found.drop("teacher"), expected.drop("teacher"), check_exact=True)


def test_columns_that_hold_no_grades_are_left_out_and_named(write):
    text = "No,indicator,Ann,Bo,Cy,Weight,Mean,Comments\n1,pace,good,fair,very good,2,0.75,ok\n"
    result = run(write("a.csv", text + "2,voice,excellent,very good,0.75,1,0.85,\n"))
    assert_frame_equal(result.rows, run(write("b.csv", LONG)).rows)
    assert "not read as grades: 'No', 'Weight', 'Mean', 'Comments'" in " ".join(result.notes)


def test_facts_about_a_visit_are_no_grades(write):
    header, *lines = GRID.splitlines()
    text = "\n".join([f"{header},Date,Year", *(f"{line},2025-03-01,2" for line in lines)])
    result = run(write("a.csv", text))
    assert_frame_equal(result.rows, run(write("b.csv", GRID)).rows)
    assert "not read as grades: 'Date', 'Year'" in " ".join(result.notes)


def test_frames_are_read_like_files(write):
    import pandas as pd

    path = write("a.csv", GRID)
    for frame in (
        pl.read_csv(path),
        pd.read_csv(path, index_col=0),
        pd.read_csv(write("b.csv", LONG)),
    ):
        assert_frame_equal(run(frame).rows, run(path).rows)


def test_experts_come_from_a_column_or_from_files(write):
    second = GRID.replace("Ann,good,excellent", "Ann,poor,fair").replace("very good,0.75", ",")
    files = run([write("e1.csv", GRID), write("e2.csv", second)])
    lines = ["expert,teacher,pace,voice"]
    for expert, grid in (("e1", GRID), ("e2", second)):
        first, *rest = grid.splitlines()[1:]
        lines += [f"{expert},{first}", *(f",{line}" for line in rest)]
    assert_frame_equal(run(write("both.csv", "\n".join(lines))).rows, files.rows)
    assert files.rows["n"].to_list() == [2, 2, 1]
    assert "The panel is incomplete: not every expert graded Cy." in " ".join(files.notes)


def test_files_with_different_teachers_are_one_expert(write):
    header, *lines = GRID.splitlines()
    result = run([write(f"{n}.csv", f"{header}\n{line}") for n, line in enumerate(lines)])
    assert_frame_equal(result.rows, run(write("a.csv", GRID)).rows)
    assert "incomplete" not in " ".join(result.notes)


def test_groups_come_from_merged_cells_a_column_or_a_list(write):
    merged = "Indicators,Sub-Indicators,A,B\nForm,c1,1,2\n,c2,2,3\nMatter,c3,1,3\n"
    long = "teacher,indicator,grade,group\nA,c1,1,Form\nA,c2,2,Form\nA,c3,1,Matter\n"
    long += "B,c1,2,\nB,c2,3,\nB,c3,3,\n"
    listing = write("list.csv", "indicator,group\nC1,Form\nC2,\nC3,Matter\nC4,Other\n")
    plain = write("c.csv", "teacher,c1,c2,c3\nA,1,2,1\nB,2,3,3\n")
    for result in (
        run(write("a.csv", merged)),
        run(write("b.csv", long)),
        run(plain, indicators=listing),
    ):
        assert result.group_weights["group", "indicators"].rows() == [("Form", 2), ("Matter", 1)]
        assert result.group_weights["weight"].to_list() == pytest.approx([2 / 3, 1 / 3])


def test_own_words_and_modes(write):
    words = write("words.csv", "grade;low;high;mode\nottimo;8;10;9,5\nscarso;0;5;\n")
    grid = write("a.csv", "teacher,pace\nAnn,Ottimo\nBo,scarso\n")
    long = write("b.csv", "teacher,indicator,low,high,mode\nAnn,pace,8,10,9.5\nBo,pace,0,5,\n")
    given = {"ottimo": (8, 9.5, 10), "scarso": "0-5"}
    for result in (run(grid, grades=words), run(grid, grades=given), run(long)):
        assert result.profiles["grade"].to_list() == pytest.approx([27.5 / 3, 2.5])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LONG.replace("0.6,0.7", "0.7,0.6"), r"row 4, column 'low'.*'Bo'.*'pace'.*0.7\) is above"),
        (GRID.replace("fair", "0.7-0.6"), r"row 3, column 'pace'.*is above high"),
        (GRID.replace("fair", "fiar"), r"row 3, column 'pace'.*'fiar'.*Did you mean 'fair'"),
        (GRID.replace("fair", "0.6-0.9-0.7"), r"row 3, column 'pace'.*mode \(0.9\) is outside"),
        (TURNED.replace("fair", ""), r"row 2, column 'Bo'.*'pace'.*is missing"),
        (GRID.replace("fair,very good", ","), r"row 3, column 'pace'.*is missing"),
        (LONG.replace("0.6,0.7", "0.6,"), r"row 4.*only one end"),
        (LONG.replace("0.6,0.7", "0.6,x"), r"row 4, column 'high'.*not a number"),
        (LONG.replace("Bo,pace,0.6,0.7\n", ""), r"'Bo' \(from row 4\) has no grade on 'pace'"),
        (LONG + "Bo,pase,0.6,0.7\n", r"row 8.*'pase'.*everybody else"),
        (LONG.replace("Bo,pace", ",pace"), r"row 4, column 'teacher'.*no name"),
        (LONG + "Bo,pace,0.6,0.7\n", r"row 8.*'Bo'.*repeated from row 4"),
        (GRID + "Ann,good,good\n", r"row 5, column 'pace'.*repeated from row 2"),
        (GRID.replace("voice", "pace"), r"column 'pace' is repeated"),
        ("teacher,pace,\nAnn,1,2\nBo,2,3\n", r"a column has no name"),
        (LONG.replace("0.6,0.7", "0.6,7"), r"row 4.*7 is far from the other grades"),
        (LONG.replace("0.6,0.7", "0.6,1e300"), r"row 4.*must lie within"),
        (GRID.replace("0.75", "3"), r"row 4, column 'voice'.*3 is above 1, where the grade words"),
        ("teacher,pace,voice\nAnn,good,good\n", r"only one teacher, 'Ann'"),
        (GRID.replace("teacher", ""), r"not clear whether the rows \('Ann'.*--rows"),
        (GRID.replace("teacher", "name"), r"not clear whether"),
        ("teacher,T1,T2\nC1,good,fair\nC2,good,fair\n", r"not clear whether"),
        (GRID.partition("\n")[2], r"first row holds grades"),
        ("teacher,pace low,pace high\nAnn,1,2\nBo,2,3\n", r"one end of an interval"),
        (LONG.replace("high", "hihg"), r"needs the columns 'low' and 'high'"),
        (LONG.replace("teacher", "who"), r"no column 'teacher'"),
        (GRID.replace("fair", "0,6-0,7"), r"row 3: it has 5 cells.*bare comma"),
        (GRID.replace("fair", "[0.6, 0.7]"), r"row 3: it has 4 cells.*bare comma"),
        (
            "teacher,a,b\nAnn,0,7-0,8,0,8-0,9\nBo,0,6-0,7,0,5-0,6\n",
            r"in 'Ann,0,7-0,8,0,8.*bare comma",
        ),
        ("teacher,a,b,c\nAnn,0,7,0,8,0,9\nBo,0,6,0,7,0,5\n", r"bare comma"),
        (GRID.replace(",very good\n", "\n"), r"row 3: it has 2 cells.*Restore the missing"),
        ("teacher,a,b\nAnn,70-80%,0.8\nBo,75,80\n", r"row 2, column 'b'.*0.8 is far from"),
        ("teacher,a,b\nAnn,7,80%\nBo,7.5,8\n", r"row 2, column 'b'.*percentage.*--best"),
        ("teacher,indicator,low,high\nAnn,a,0.7,80%\n", r"row 2.*part of the interval"),
        ("teacher,a\nAnn,07-Aug\nBo,6\n", r"row 2.*'07-Aug'.*but a date.*7 to 8"),
        ("teacher,a\nAnn,2025-08-07 00:00:00\nBo,6\n", r"row 2.*but a date"),
        ("teacher,room,a\nAnn,hall,1\nBo,lab,2\n", r"leave out 'room'.*--columns"),
        ("teacher,1-1,1-2,1-3\nAnn,1,2,3\nBo,1,2,\n", r"row 3, column '1-3'.*is missing"),
        (",1-1,1-2,1-3\nAnn,1,2,3\nBo,1,2,2\n", r"not clear whether"),
        ("teacher\nAnn\nBo\n", r"is not a panel"),
        ("teacher,indicator,grade,group\nA,c,1,x\nB,c,2,y\n", r"row 3.*group is 'y' here and 'x'"),
    ],
)
def test_bad_files_are_refused_with_the_place_and_cause(write, text, message):
    with pytest.raises(docimo.InputError, match=message) as error:
        run(write("bad.csv", text))
    assert "bad.csv" in str(error.value)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": {"pace": 1}}, "lacks the indicator 'voice'"),
        ({"weights": {"pace": 1, "voice": 1, "wit": 1}}, "nobody is graded on 'wit'"),
        ({"weights": {"pace": 1, "voice": -1}}, "weight of 'voice' is missing or negative"),
        ({"weights": {"pace": 1, "voice": float("nan")}}, "weight of 'voice' is missing"),
        ({"weights": {"pace": 0, "voice": 0}}, "every weight is 0"),
        ({"weights": {"pace": 1, "Pace": 1}}, "'Pace' is repeated"),
        ({"weights": pl.DataFrame({"indicator": ["pace"]})}, "no column 'weight'"),
        ({"grades": {"good": (2, 1)}}, "grade word 'good': low"),
        ({"grades": pl.DataFrame({"grade": ["a"], "low": [1], "high": [None]})}, "only one end"),
        ({"indicators": "template"}, "template lacks the indicator 'pace', 'voice'"),
        ({"best": 0.95}, "1 is above 0.95"),
        ({"best": 1, "worst": 5}, "higher is better"),
        ({"rows": "up"}, "'teachers' or 'indicators'"),
    ],
)
def test_bad_companions_and_options_are_refused(write, options, message):
    with pytest.raises(docimo.InputError, match=message):
        run(write("a.csv", GRID), **options)


def test_a_declared_scale_admits_a_far_grade(write):
    path = write("a.csv", "teacher,pace\nAnn,1\nBo,1\nCy,10\n")
    assert run(path, best=10).order == "Cy > Ann = Bo"
    path = write("b.csv", "teacher,pace\nAnn,70\nBo,70\nCy,0.5\n")
    assert run(path, worst=0).order == "Ann = Bo > Cy"
