"""Uploads and downloads on a real server, whose workers must go on taking answers."""

import io
import os
import random
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.urls import get_resolver

from docimo.web.heavy import children
from docimo.web.heavy.routes import ROUTES
from docimo.web.refusals import Refusal
from docimo.web.sealing.seals import seal
from load import (
    audit_log_locked,
    file_children,
    gate_of,
    peak_megabytes,
    prepared,
    release,
    send,
    spawned_by,
)
from service import Service, field
from stored import key_of
from tools import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's /proc")
PDF, WORKBOOK = "/results/courses/1.pdf", "/results/courses/1.xlsx"


def with_results(service):
    for pair in prepared(service, 6):
        send(*pair)
    release(service)
    service.gate = gate_of(service)
    eventually(lambda: len(spawned_by(service.process.pid)) == 2)  # The job's process has ended.
    service.workers = spawned_by(service.process.pid)
    return service


def add_long_comments(service, count):
    words = ["lecture", "was", "clear", "and", "the", "exercises", "helped", "little", "very"]
    chance = random.Random(1)
    key = key_of(service)
    blob = "'\\x{}'" if service.settings["DATABASE_URL"] else "x'{}'"
    texts = (" ".join(chance.choices(words, k=400))[:2_000] for _ in range(count))
    values = (blob.format(seal(text, 256, key).hex()) for text in texts)
    rows = ",".join(f"(1, 1, 0, 'keep', {sealed}, '', 'show', true)" for sealed in values)
    columns = "evaluation_id, campaign_id, about, question, sealed, flag, verdict, released"
    service.sql(f"INSERT INTO moderation_comment ({columns}) VALUES {rows}")


def has_ended(pid):
    """Its parent can tell once every thread has ended, which takes a while after a kill."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True
    return "State:\tZ" in status and "Threads:\t1\n" in status


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("heavy") / "data") as service:
        yield with_results(service)


def test_every_heavy_route_exists():
    assert all(name in get_resolver().reverse_dict for name in ROUTES)


def test_no_worker_loads_a_library_that_reads_or_makes_files(released):
    office = released.office
    for path in (PDF, WORKBOOK, "/results/1/0/report.pdf", "/results/1/0/report.xlsx"):
        assert office.get(path).content.startswith((b"%PDF", b"PK"))
    assert office.get("/campaigns/1/release/1.zip").content.startswith(b"PK")
    assert "may_register" in office.submit("/gate/statuses/").text
    for kind in ("careers", "survey"):
        file = {"file": ("file.csv", b"course,passed\nLAW1,7\n")}
        assert "Preview of file.csv" in office.submit("/results/evidence/", file, **{kind: ""}).text

    def loaded(pid):
        maps = Path(f"/proc/{pid}/maps").read_text()
        return {library for library in ("polars", "typst") if library in maps}

    assert not any(map(loaded, released.workers))
    assert {"polars", "typst"} in map(loaded, file_children(released))


def test_small_downloads_share_one_child_which_checks_access_as_a_worker_would(released):
    released.office.get(PDF).raise_for_status()
    ready = file_children(released)
    for _ in range(5):  # Its open connection keeps it with one worker.
        reply = released.office.get(PDF)
        assert reply.content.startswith(b"%PDF") and reply.headers["Cache-Control"] == "no-store"
    assert file_children(released) == ready
    assert released.signed_in("s0%")[0].get(PDF).status_code == 403
    assert released.visitor().get(PDF).url.path == "/sign-in/"
    assert released.office.get("/results/courses/99.pdf").status_code == 403
    no_token = released.office.post("/courses/import/", files={"file": ("r.csv", b"a" * 10**7)})
    assert no_token.status_code == 403


def test_a_child_that_is_killed_costs_one_download_and_gives_a_clear_page(released):
    idle = file_children(released)
    for child in idle:  # While it is idle, that costs nothing.
        os.kill(child, signal.SIGKILL)
    eventually(lambda: all(map(has_ended, idle)))
    with ThreadPoolExecutor() as pool, audit_log_locked(released):
        download = pool.submit(released.office.get, PDF)
        (child,) = eventually(lambda: file_children(released))
        os.kill(child, signal.SIGKILL)
        page = download.result()
    assert page.status_code == 500 and "The work on this file was cut off" in page.text
    assert "Content-Security-Policy" in page.headers
    assert "ended with code -9" in released.output
    assert released.office.get(PDF).content.startswith(b"%PDF")
    assert spawned_by(released.process.pid) == released.workers


def test_a_crowd_of_downloads_leaves_the_gate_and_the_pages_free(released):
    places = len(released.workers) * children.MOST_AT_ONCE
    visitors = [released.visitor(released.office.cookies) for _ in range(places + 10)]
    with ThreadPoolExecutor(len(visitors)) as pool:
        with audit_log_locked(released):
            downloads = [pool.submit(visitor.get, WORKBOOK) for visitor in visitors]
            eventually(lambda: sum(download.done() for download in downloads) >= 10)
            for _ in range(10):  # New connections, so as to reach both workers.
                assert released.visitor().get("/sign-in/").status_code == 200
            assert released.gate("N0").status_code == 200
            assert len(file_children(released)) <= len(released.workers) * children.CHILDREN
        replies = [download.result() for download in downloads]
    assert {reply.status_code for reply in replies} == {200, 503}
    assert all("busy with other files" in r.text for r in replies if r.status_code == 503)


def test_work_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(children, "WORK_SECONDS", 0)
    before = spawned_by(os.getpid())
    with pytest.raises(Refusal) as raised:
        children.Children().answer({"PATH_INFO": "/", "wsgi.input": io.BytesIO()})
    assert "took too long" in raised.value.values["reason"]
    assert spawned_by(os.getpid()) == before


def test_a_pdf_of_9000_long_comments_leaves_the_workers_small_and_the_gate_answering(service):
    with_results(service)
    add_long_comments(service, 9_000)
    service.office.timeout = 300
    before, answered = [peak_megabytes(worker) for worker in service.workers], 0
    with ThreadPoolExecutor() as pool:
        download = pool.submit(service.office.get, PDF)
        while not download.done():
            assert service.gate("N0").status_code == 200
            answered += 1
            time.sleep(0.1)
    assert download.result().content.startswith(b"%PDF") and answered >= 10
    assert all(
        peak_megabytes(w) < was + 100 for w, was in zip(service.workers, before, strict=True)
    )
    assert all(peak_megabytes(child) < 500 for child in file_children(service))


def test_a_pdf_that_needs_more_memory_than_is_allowed_gets_a_clear_page(tmp_path):
    with Service(tmp_path / "data", FILE_MEMORY_GB="1") as service:
        add_long_comments(with_results(service), 9_000)
        service.office.timeout = 300
        page = service.office.get(PDF)
        assert page.status_code == 500 and "for lack of memory" in page.text
        assert service.office.get("/results/1/0/report.pdf").content.startswith(b"%PDF")
        assert spawned_by(service.process.pid) == service.workers


def test_the_gate_and_ballots_go_on_during_an_import_of_300000_rows(service):
    students, gate = prepared(service, 100), gate_of(service)
    rows = (f"2027-spring,C{k % 2_999},new{k // 6}@uni.example\n" for k in range(300_000))
    file = {"file": ("large.csv", ("term,course,email\n" + "".join(rows)).encode())}
    preview, sent = service.office.submit("/courses/import/", file), 0
    with ThreadPoolExecutor(30) as pool:
        confirmation = {"import": field(preview.text, "import")}
        importing = pool.submit(service.office.submit, preview.url.path, **confirmation)
        ballots = []
        while not importing.done():
            if sent < len(students):
                ballots.append(pool.submit(send, *students[sent]))
                sent += 1
            assert gate("N0").status_code == 200
            time.sleep(0.1)
    assert "enrolments: 300,000 new" in importing.result().text
    assert {ballot.result() for ballot in ballots} == {302}
    assert {gate(f"N{k}").json()["status"] for k in range(sent)} == {"finished"}
