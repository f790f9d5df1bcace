"""Workbooks, SPSS and Parquet, and files that are damaged, mislabelled or too large."""

from datetime import date

import polars as pl
import pyreadstat
import pytest
import xlsxwriter

import docimo
from docimo import InputError, Source
from docimo.files import delimited, opening
from docimo.files.dates import read_dates
from docimo.files.reading import Reading
from docimo.files.spreadsheets import outline

FIVE = {"best": 5, "worst": 1, "min_answers": 1}
TABLE = [["course", "q"], ["01001", 5], ["01001", "4,0"], ["NA", 3], [7, 3]]


@pytest.fixture
def workbook(tmp_path):
    def written(**sheets):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "d.m.yy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for line, row in enumerate(rows):
                    sheet.write_row(line, 0, row)
        return tmp_path / "a.xlsx"

    return written


def scored(source):
    return (
        docimo.score(source, unit="course", answers="q", **FIVE).rows.select("course", "n").rows()
    )


def test_a_workbook_with_a_title_a_margin_and_a_sheet_of_notes(workbook):
    rows = [[], ["Spring survey"], [], *([None, *row] for row in TABLE)]
    assert scored(workbook(Notes=[["Read me"]], Data=rows)) == [("7", 1), ("01001", 2), ("NA", 1)]


def test_a_fault_names_its_row_in_the_sheet(workbook):
    with pytest.raises(InputError, match="row 9, column 'q'"):
        scored(workbook(Data=[[], [], ["Title"], *TABLE, ["A", 6]]))


def test_several_tables_need_a_choice_of_sheet(workbook):
    path = workbook(Autumn=TABLE, Spring=TABLE[:3])
    with pytest.raises(InputError, match="--sheet"):
        scored(path)
    assert scored(Source(path, sheet="spring")) == [("01001", 2)]
    assert ("01001", 4) in scored(Source(path, sheet="Autumn,Spring"))
    with pytest.raises(InputError, match=r"no sheet 'Sprng'\. Did you mean 'Spring'"):
        scored(Source(path, sheet="Sprng"))


def test_dates_and_a_column_that_starts_empty(workbook):
    reading = Reading(workbook(Data=[["id", "day"], *[[1]] * 2000, [2, date(2024, 3, 4)]]))
    assert read_dates(reading, reading.collect(["day"]), ["day"])[0][-1] == date(2024, 3, 4)


def test_spss_labels_declare_the_scale_and_missing_codes_are_not_applicable(tmp_path):
    labels = {1: "Strongly agree", 2: "Agree", 3: "Disagree", 4: "Strongly disagree", 9: "Absent"}
    pyreadstat.write_sav(
        pl.DataFrame({"course": [1.0] * 4, "q": [1, 2, 9, None], "ends": [1.0, 3, 5, 9]}),
        tmp_path / "a.sav",
        column_labels={"q": "Was it clear?"},
        variable_value_labels={"course": {1: "Law"}, "q": labels, "ends": {1: "Poor", 5: "Fine"}},
        missing_ranges={"q": [9], "ends": [9]},
    )
    result = docimo.score(tmp_path / "a.sav", unit="course", answers="q", min_answers=1)
    fields = ("course", "counts", "not_applicable", "skipped")
    assert result.rows.select(fields).row(0) == ("Law", [1, 1, 0, 0], 1, 1)
    assert result.questions[0].wording == "Was it clear?"
    ends = docimo.score(tmp_path / "a.sav", answers="ends", **FIVE).rows
    assert ends["counts"][0].to_list() == [1, 0, 1, 0, 1]


@pytest.mark.parametrize("ending", [".xlsx", ".parquet", ".sav"])
def test_truncated_and_mislabelled_files(tmp_path, ending):
    frame, path = pl.DataFrame({"course": range(500), "q": [5.0] * 500}), tmp_path / f"a{ending}"
    if ending == ".sav":
        pyreadstat.write_sav(frame, path)
    else:
        (frame.write_excel if ending == ".xlsx" else frame.write_parquet)(path)
    assert len(scored(path)) == 500
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError, match="is not a whole"):
        scored(path)
    (tmp_path / "a.csv").write_bytes(whole)
    with pytest.raises(InputError, match=f"rename it to end in \\{ending}"):
        scored(tmp_path / "a.csv")
    path.write_text("course,q\nA,5\n")
    with pytest.raises(InputError, match="looks like a text file"):
        scored(path)


def test_limits(write, workbook, monkeypatch, tmp_path):
    with pytest.raises(InputError, match="5,001 columns"):
        Reading(write("wide.csv", ",".join(f"c{k}" for k in range(5001)) + "\n"))
    with pytest.raises(InputError, match="a line past the limit"):
        Reading(write("long.csv", "a,b\n" + "x" * delimited.MAX_LINE))
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "course")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(InputError, match="XFD1048576"):
        Reading(tmp_path / "far.xlsx")
    monkeypatch.setattr(outline, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        Reading(workbook(Data=TABLE))
    monkeypatch.setattr(opening, "MAX_BYTES", 5)
    with pytest.raises(InputError, match="past the limit"):
        Reading(write("a.csv", "course,q\n"))


def test_a_file_that_lacks_a_column_is_named(write):
    with pytest.raises(InputError, match=r"b\.csv has no column 'q'"):
        scored([write("a.csv", "course,q\nA,5\n"), write("b.csv", "course,q2\nA,5\n")])


def test_reading_reports_progress(write, monkeypatch):
    messages = []
    monkeypatch.setattr("docimo.files.reading.progress", messages.append)
    scored(write("a.csv", "course,q\nA,5\n"))
    assert messages == ["Read 1 row of a.csv"]
