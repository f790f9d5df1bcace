"""A class of students who answer a real server. Each one's answers follow from their key."""

import json
import re
import sqlite3
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg

from service import roster
from tools import eventually


def prepared(service, students, **campaign):
    """Each student, with a ballot to `send`."""
    service.office = service.first_office()
    service.office.import_roster(roster(students))
    service.office.open_campaign(**campaign)
    return [(s, s.ballot(1, aims=s.pk % 5, keep=f"Remark {s.pk}")) for s in service.signed_in("s%")]


def send(student, ballot):
    return student.post("/answer/1/", data=ballot, follow_redirects=False).status_code


def who_finished(service):
    """Asserts that the box and its release hold exactly those students' answers."""
    from stored import boxes_of

    (box,) = boxes_of(service)
    turnout, finished, counts = box["turnout"], box["finished"], box["counts"]
    for (released,) in service.sql("SELECT CAST(counts AS text) FROM results_snapshot"):
        assert not counts
        counts = json.loads(released)
    assert turnout == len(set(finished)) == len(finished)
    assert counts.get("0||aims", [0] * 6) == [sum(pk % 5 == k for pk in finished) for k in range(6)]
    assert box["comments"].get("0||keep", []) == sorted(f"Remark {pk}" for pk in finished)
    return finished


def release(service):
    """Close the campaign and release it."""
    (office,) = service.signed_in("office%")
    office.submit("/campaigns/1/act/", action="close")
    office.submit("/campaigns/1/release/", which="all")
    over = "SELECT state, message FROM jobs_job WHERE state IN ('done', 'failed')"
    ((state, message),) = eventually(lambda: service.sql(f"{over} AND task LIKE '%release'"), 120)
    assert state == "done", message


def results_page(service):
    (office,) = service.signed_in("office%")
    page = office.get("/results/courses/1.html").raise_for_status().text
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"|\d{4}-\d\d-\d\d[ T]?[\d:.]*', "", page)


def gate_of(service):
    """A function that asks the gate about a student's number."""
    page = service.office.submit("/gate/keys/new/", name="Exams", scope="gate").text
    exams = service.visitor()
    exams.headers["Authorization"] = f"Bearer {re.search(r'docimo_[-A-Za-z0-9_]{40,}', page)[0]}"
    return lambda number: exams.get("/api/v1/gate", params={"student": number, "course": "LAW1"})


def spawned_by(pid):
    """The processes that this one has started to do its work. Only Linux lists them so."""
    found = []
    for file in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # A thread or a process has just ended.
            for child in file.read_text().split():
                if "spawn_main" in Path(f"/proc/{child}/cmdline").read_text():
                    found.append(int(child))
    return found


def file_children(service):
    """The processes in which the workers read and make files."""
    return [child for worker in spawned_by(service.process.pid) for child in spawned_by(worker)]


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1000


@contextmanager
def audit_log_locked(service):
    """Every download ends by writing to that log, and so waits. On SQLite, all writers wait."""
    if url := service.settings["DATABASE_URL"]:
        opened, statement = psycopg.connect(url), "LOCK TABLE audit_entry"
    else:
        opened = sqlite3.connect(service.data / "docimo.sqlite3", timeout=45)
        statement = "BEGIN IMMEDIATE"
    with closing(opened):
        opened.execute(statement)
        yield
