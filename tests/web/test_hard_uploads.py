"""A real server with 4 GB of address space refuses huge uploads, and its workers live on."""

import subprocess
from functools import partial

import pytest
from django.conf import settings

from capped import cap_memory, needs_cap
from sample_workbooks import write_stray
from service import Service, roster

pytestmark = needs_cap


@pytest.fixture(scope="module")
def capped_office(tmp_path_factory):
    service = Service(tmp_path_factory.mktemp("capped") / "data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subprocess, "Popen", partial(subprocess.Popen, preexec_fn=cap_memory))
        service.start()
    try:
        yield service.first_office()
    finally:
        service.kill()


def test_an_ordinary_roster_that_is_too_large_to_receive_in_memory(capped_office):
    file = ("r.csv", roster(40_000).encode())
    assert len(file[1]) > settings.FILE_UPLOAD_MAX_MEMORY_SIZE
    assert "read 40,000 rows" in capped_office.submit("/courses/import/", files={"file": file}).text


def test_a_workbook_with_a_stray_cell(capped_office, tmp_path):
    file = ("r.xlsx", write_stray(tmp_path / "r.xlsx", "GH1048576").read_bytes())
    assert "GH1048576" in capped_office.submit("/courses/import/", files={"file": file}).text


def test_a_roster_of_25_million_rows(capped_office):
    file = ("r.csv", b"course,term\n" + b"A,2027\n" * 25_000_000)
    page = capped_office.submit("/courses/import/", files={"file": file})
    assert "r.csv is past the limit of 3,000,000 rows" in page.text


@pytest.mark.parametrize(
    ("row", "rows", "message"),
    [
        ("A,1,2,", 4_000_000, "c.csv is past the limit of 3,000,000 rows"),
        ("LAW1,student1234567@uni.example,2020-01-01,2021-01-01", 2_990_000, "GB of memory"),
    ],
    ids=["rows", "memory"],
)
def test_too_many_careers(capped_office, row, rows, message):
    columns = ("course", "student", "started", "passed")
    file = ("c.csv", ",".join(columns).encode() + f"\n{row}".encode() * rows)
    preview = capped_office.submit("/results/evidence/", files={"file": file}, careers="")
    choices = {name: name for name in columns}
    assert message in capped_office.submit(preview.url.path, as_of="2024-01-01", **choices).text
