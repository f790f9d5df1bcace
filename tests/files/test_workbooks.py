"""Workbooks as their users see them: merged cells and number formats."""

import re
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

import docimo
from docimo import InputError, Source
from docimo.files.reading import Reading
from docimo.files.spreadsheets import xlsb, xlsx
from docimo.files.spreadsheets.formats import displayed
from sample_workbooks import rewritten, write_shown, write_stray

SAVED = Path(__file__).parent / "workbooks"
CASES = Path(__file__).parents[1] / "cases"
SHOWN = [
    {"Cours": course, "Matricule": student, "Part": "97.3%", "Note": "4.26", "Jour": "2024-03-04"}
    for course, student in [
        ("Droit", "000101"),
        ("Droit", "1234567"),
        ("000007", "102"),
        ("000007", "000000"),
    ]
]


def rows_of(source):
    reading = Reading(source)
    rows = reading.collect(reading.columns).select(reading.columns).to_dicts()
    return [{k: v and v.removesuffix(" 00:00:00") for k, v in row.items()} for row in rows]


@pytest.fixture
def merged(tmp_path):
    def written(rows, *ranges):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
            sheet = book.add_worksheet()
            for cells in ranges:
                sheet.merge_range(cells, "")
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
        return tmp_path / "a.xlsx"

    return written


def test_a_merged_course_holds_for_each_of_its_rows():
    result = docimo.score(CASES / "merged_cells.xlsx", unit="course", answers="Q1", best=5, worst=1)
    assert result.rows.select("course", "n", "sdi").rows() == [
        ("LAW1", 12, pytest.approx(62.5)),
        ("LAW2", 12, pytest.approx(56.25)),
    ]


@pytest.mark.parametrize("ending", [".xlsx", ".xlsb", ".xls", ".ods"])
def test_every_format_is_read_as_it_is_shown(tmp_path, ending):
    path = write_shown(tmp_path / "a.xlsx") if ending == ".xlsx" else SAVED / f"shown{ending}"
    assert rows_of(path) == SHOWN


def test_the_size_of_a_block_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "_BLOCK", 37)
    monkeypatch.setattr(xlsb, "_BLOCK", 37)
    assert rows_of(write_shown(tmp_path / "a.xlsx")) == rows_of(SAVED / "shown.xlsb") == SHOWN


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: re.sub("<(/?)(?=[a-z])", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
        lambda xml: re.sub(r'<c (r="\w+") (s="\d+")', r"<c \2 \1", xml).replace('"', "'"),
        lambda xml: xml.replace("><", ">\n  <"),
        lambda xml: re.sub(r' r="([D-F][6-9]|[5-9])"', "", xml),
    ],
    ids=["prefixes", "attributes", "indented", "implied places"],
)
def test_other_programs_spell_a_sheet_otherwise(tmp_path, change):
    assert rows_of(rewritten(write_shown(tmp_path / "a.xlsx"), change)) == SHOWN


def test_cells_that_the_reader_would_leave_out_are_refused():
    with pytest.raises(InputError, match=r"Save the workbook as \.xlsx"):
        Reading(SAVED / "short_cells.xlsb")


@pytest.mark.parametrize(
    ("value", "format", "expected"),
    [
        ("101", "000000", "000101"),
        ("101", "[Blue]00000_);\\(0\\)", "00101"),
        ("101", '"LAW"0', "LAW101"),
        ("10203", r"00\.00\.00", "01.02.03"),
        ("1234567", "###-####", "123-4567"),
        ("0.07", "0.00%", "7%"),
        ("-0.125", "0%;[Red]-0%", "-12.5%"),
        ("1", "0%", "100%"),
        ("97.3", '0.0"%"', "97.3"),
        ("4.26", "0.0", "4.26"),
        ("4.26", "00", "4.26"),
        ("4", "0.00", "4"),
        ("1234", "#,##0", "1234"),
        ("1234", r"#\ ##0", "1234"),
        ("12", '"n = "0', "12"),
        ("12", '0 "Studierende"', "12"),
        ("12", "[$CHF-807] 0", "12"),
        ("12", "00E+00", "12"),
        ("12", "# ?/?", "12"),
        ("2024-03-04 00:00:00", "00", "2024-03-04 00:00:00"),
    ],
)
def test_a_format_makes_codes_and_percentages_and_never_rounds(value, format, expected):
    assert displayed(value, format) == expected


def test_a_record_that_is_merged_whole_counts_once(merged):
    path = merged([["course", "q"], ["A", 4], [], ["B", 5]], "A2:A3", "B2:B3")
    assert rows_of(path) == [{"course": "A", "q": "4"}, {"course": "B", "q": "5"}]


def test_a_value_is_not_spread_sideways_and_covered_values_stay_hidden(merged):
    rows = [["course", "q", "r"], ["A", 4, 1], ["old", 5, 3], [None, 2, 2]]
    assert [tuple(row.values()) for row in rows_of(merged(rows, "A2:A3", "B2:C2"))] == [
        ("A", "4", None),
        ("A", "5", "3"),
        (None, "2", "2"),
    ]


def test_a_header_of_numbers_under_a_merged_name(merged):
    rows = [["Term", "Course", "Teacher", "Answers"], [None, None, None, 1, 2], [*"SAT", 8, 9]]
    path = merged(rows, "A1:A2", "B1:B2", "C1:C2", "D1:E1")
    assert rows_of(path) == [{"Term": "S", "Course": "A", "Teacher": "T", "1": "8", "2": "9"}]


def test_a_merged_count_is_known_to_be_one(merged):
    rows = [["course", "group", "yes", "no"], [101, "a", 9, 1], [None, "b", None, 2]]
    (table,) = Reading(merged(rows, "A2:A3", "C2:C3")).tables
    assert "merged cell" in table.notes[0] and "'yes'" in table.notes[0]
    table.refuse_merged(["no"])
    with pytest.raises(InputError, match="row 3, column 'yes': the cell is merged"):
        table.refuse_merged(["no", "Yes"])


def test_what_a_sheet_declares_or_only_formats_is_not_its_extent(tmp_path):
    def emptied(xml):
        return re.sub(r'(<c r="XFD1048576")[^>]*>.*?</c>', r'\1 s="0"/>', xml)

    assert len(rows_of(rewritten(write_stray(tmp_path / "a.xlsx", "XFD1048576"), emptied))) == 20


def test_a_stray_cell_on_another_sheet_can_be_avoided(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Notes").write("Z1048576", "stray")
        book.add_worksheet("Data").write_column("A1", ["course", "A"])
    assert rows_of(Source(tmp_path / "a.xlsx", sheet="Data")) == [{"course": "A"}]


@pytest.mark.parametrize("ending", [".xlsb", ".xls", ".ods"])
def test_a_truncated_workbook_is_refused(tmp_path, ending):
    whole, path = (SAVED / f"shown{ending}").read_bytes(), tmp_path / f"a{ending}"
    for size in range(100, len(whole) * 3 // 4, 211):
        path.write_bytes(whole[:size])
        with pytest.raises(InputError, match="not a whole workbook"):
            Reading(path)


def test_damage_that_makes_the_reader_panic_is_refused(tmp_path):
    path = tmp_path / "a.xlsb"
    with zipfile.ZipFile(SAVED / "shown.xlsb") as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b'Id="rId1"', b'Id="rId0"'))
    with pytest.raises(InputError, match="not a whole workbook"):
        Reading(path)


def test_a_merged_count_or_answer_is_never_counted_for_each_row(merged):
    rows = [["course", "group", "Agree", "Disagree"], [101, "a", 4, 1], [None, "b", None, 2]]
    path = merged(rows, "A2:A3", "C2:C3")
    with pytest.raises(InputError, match="row 3, column 'Agree': the cell is merged"):
        docimo.score(path, unit="course", counts="Agree,Disagree")
    with pytest.raises(InputError, match="row 3, column 'Agree': the cell is merged"):
        docimo.score(path, unit="course", answers="Agree", best=5, worst=1)
