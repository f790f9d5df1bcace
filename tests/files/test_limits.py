"""Small files that stand for huge ones are refused quickly, and never end the process."""

import re
import struct
from pathlib import Path

import polars as pl
import pyreadstat
import pytest
import xlsxwriter

from capped import capped, needs_cap
from sample_workbooks import rewritten, write_stray

pytestmark = needs_cap
SAVED = Path(__file__).parent / "workbooks"
FRAME = pl.DataFrame({"course": ["A"] * 20, "q": [4.0] * 20})


def score(path):
    flags = ["--unit", "course", "--answers", "q", "--best", 5, "--worst", 1]
    return capped("-m", "docimo", "score", path, *flags, seconds=10)


def refusal(done):
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr[-2000:]
    return done.stderr


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".parquet", ".sav"])
def test_an_ordinary_file_is_read_under_the_cap(tmp_path, ending):
    writers = {".csv": FRAME.write_csv, ".xlsx": FRAME.write_excel, ".parquet": FRAME.write_parquet}
    writers.get(ending, lambda path: pyreadstat.write_sav(FRAME, path))(tmp_path / f"a{ending}")
    done = score(tmp_path / f"a{ending}")
    assert (done.returncode, "75.0" in done.stdout) == (0, True), done.stderr


@pytest.mark.parametrize(
    ("cell", "dimension"),
    [
        ("GH1048576", '<dimension ref="A1:GH1048576"/>'),
        ("XFD1048576", ""),
        ("Z1048576", '<dimension ref="A1:B21"/>'),
        ("XFD2", ""),
    ],
)
def test_a_stray_cell_is_named(tmp_path, cell, dimension):
    path = write_stray(tmp_path / "a.xlsx", cell)
    rewritten(path, lambda xml: re.sub("<dimension [^>]*>", dimension, xml))
    assert f"reaches to the cell {cell}" in refusal(score(path))


@pytest.mark.parametrize("ending", [".xls", ".xlsb", ".ods"])
def test_a_stray_cell_in_another_format(ending):
    assert "reaches to the cell IV65536" in refusal(score(SAVED / f"stray{ending}"))


def test_a_cell_that_is_repeated_over_a_whole_sheet(tmp_path):
    row = (
        '<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
        'table:number-columns-repeated="90" office:value-type="percentage" office:value="1"/>'
        "</table:table-row></table:table>"
    )
    (path := tmp_path / "a.ods").write_bytes((SAVED / "shown.ods").read_bytes())
    rewritten(path, lambda xml: xml.replace("</table:table>", row), "content.xml")
    assert re.search("GB of memory|past the limit", refusal(score(path)))


def test_a_long_text_that_many_cells_share(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column("A1", ["long"] * 5000)
    part = "xl/sharedStrings.xml"
    rewritten(tmp_path / "a.xlsx", lambda xml: xml.replace("long", "x" * 1_000_000), part)
    assert "unpacks to more" in refusal(score(tmp_path / "a.xlsx"))


def test_a_workbook_that_declares_billions_of_texts(tmp_path):
    FRAME.write_excel(path := tmp_path / "a.xlsx")
    declared = 'uniqueCount="4000000000"'
    rewritten(path, lambda xml: re.sub(r'uniqueCount="\d+"', declared, xml), "xl/sharedStrings.xml")
    assert "not a whole workbook" in refusal(score(path))


def test_an_spss_file_that_declares_very_many_rows(tmp_path):
    pyreadstat.write_sav(FRAME, path := tmp_path / "a.sav")
    content = bytearray(path.read_bytes())
    struct.pack_into("<i", content, 80, 200_000_000)
    path.write_bytes(content.replace(struct.pack("<qq", 1, 20), struct.pack("<qq", 1, 2 * 10**8)))
    assert "GB of memory" in refusal(score(path))


def test_a_small_parquet_file_of_very_many_rows(tmp_path):
    block = pl.select(
        course=pl.repeat(True, 1_000_000), q=pl.repeat(None, 1_000_000, dtype=pl.Boolean)
    )
    pl.concat([block.lazy()] * 100).sink_parquet(tmp_path / "a.parquet")
    assert "GB of memory" in refusal(score(tmp_path / "a.parquet"))


WIDE = "course,q," + ",".join(f"c{k}" for k in range(4000)) + "\n"
TEXTS = {
    "a million columns": (lambda: ("a," * 999_999 + "a\n") * 60, "1,000,000 columns"),
    "a long line": (lambda: "course,q\n" + "A,4\n" * 5000 + "x" * 20_000_000, "a line past"),
    "empty lines": (lambda: WIDE + "\n" * 4_000_000 + "A,4" + "," * 4000, "lines are empty"),
    "short lines": (lambda: WIDE * 60 + "A\n" * 2_000_000, "has 1 cell"),
}


@pytest.mark.parametrize("kind", TEXTS)
def test_text_files(tmp_path, kind):
    text, message = TEXTS[kind]
    (tmp_path / "a.csv").write_text(text())
    assert message in refusal(score(tmp_path / "a.csv"))


@pytest.mark.parametrize(
    "text", ["a." * 40_000 + "a = 1", "a = " + "[" * 600 + "]" * 600], ids=["key", "arrays"]
)
def test_study_files(tmp_path, text):
    (tmp_path / "study.toml").write_text(text)
    done = capped("-m", "docimo", "report", "study.toml", cwd=tmp_path, seconds=10)
    assert "nested more than" in refusal(done)
