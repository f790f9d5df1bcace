"""Whether a ballot's cost depends on its class, and whether a large class holds up others.

    python benchmarks/large_class.py [growth] [ordinary] [--students N] [--against OTHER/src]

growth: a class of 3,000, each with three comments of 2,000 characters. It compares the last ballots
with the first (at most 2×). Then 40 more clients of that class submit at once, while another
course's ballot and the gate are timed against an equal load on small classes (at most 3×).
ordinary: a class of 300 with 20 ratings each, and a short comment from every fourth (at most 8 SQL
statements). With --against, it runs in turn with another version's source (at most 1.1×).

Set DOCIMO_TEST_DATABASE_URL to a PostgreSQL server to measure that instead of SQLite.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from django.contrib.sessions.backends.signed_cookies import SessionStore
from django.core import signing
from django.db import connection
from django.test.utils import CaptureQueriesContext
from submissions import COMMENT, FORM, RATINGS, in_process, use_database_of

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from service import Service, drop_databases, roster

CLIENTS, WAVES, PROBES, SAMPLE = 40, 5, 400, 50
WORDS = COMMENT.split()


@contextmanager
def university(classes, comments):
    """A running service with these courses and class sizes, and a key to its gate."""
    with tempfile.TemporaryDirectory() as folder, Service(Path(folder, "data")) as service:
        use_database_of(service)
        from docimo.web.campaigns.models import Campaign

        office = service.first_office()
        files = [roster(students, [code]).splitlines() for code, students in classes.items()]
        office.import_roster("\n".join([files[0][0], *(row for f in files for row in f[1:])]))
        office.open_campaign()
        content = Campaign.objects.get().content
        items = [item for block in content["blocks"] for item in block["items"]]
        text = next(item for item in items if item["kind"] == "text")
        content["blocks"][1:] = []
        content["blocks"][0]["items"] = [
            *(items[0] | {"key": f"k{k}"} for k in range(RATINGS)),
            *(text | {"key": f"c{k}"} for k in range(comments)),
        ]
        Campaign.objects.update(content=content)
        page = office.submit("/gate/keys/new/", name="Exams", scope="gate").text
        try:
            yield service, re.search(r"docimo_[\w-]+", page)[0]
        finally:
            connection.close()
    drop_databases()


def ballots(course, comments_of):
    """Each student's path, session and form."""
    from docimo.web.accounts.models import Person
    from docimo.web.campaigns.models import Evaluation

    evaluation = Evaluation.objects.get(run__course__code=course)
    staff = Person.objects.filter(teachings__run=evaluation.run_id)
    teachers = [(teacher.pk, str(teacher)) for teacher in staff]
    found = []
    for student in Person.objects.filter(enrolments__run=evaluation.run_id).order_by("pk"):
        session = SessionStore()
        session["person"] = [student.pk, student.email, student.sign_outs]
        session.save()
        form = {f"q0-k{k}": (student.pk + k) % 5 for k in range(RATINGS)}
        form |= {f"q0-c{k}": text for k, text in enumerate(comments_of(student.pk))}
        form["paper"] = signing.dumps([student.pk, evaluation.pk, teachers], salt="paper")
        found.append((f"/answer/{evaluation.pk}/", session.session_key, urlencode(form)))
    return found


def long_comments(student):
    choose = random.Random(student).choices
    return [" ".join(choose(WORDS, k=1_000))[:2_000] for _ in range(3)]


def short_comment(student):
    return [f"{COMMENT}{student}"] if student % 4 == 0 else []


def over_http(port, method, path, body, headers, expected):
    start = time.perf_counter()
    link = HTTPConnection("127.0.0.1", port, timeout=120)
    link.request(method, path, body, headers)
    reply = link.getresponse()
    reply.read()
    link.close()
    assert reply.status == expected, reply.status
    return time.perf_counter() - start


def submit(port, ballot):
    path, session, form = ballot
    headers = {"Cookie": f"docimo-session={session}", "Content-Type": FORM}
    return over_http(port, "POST", path, form, headers, 302)


def under_load(port, key, load, probes):
    """The seconds that ballots of another course and gate checks take while `load` is sent."""
    check = f"/api/v1/gate?{urlencode({'student': 'N0', 'course': 'OTHER'})}"
    ask = partial(over_http, port, "GET", check, None, {"Authorization": f"Bearer {key}"}, 200)
    with ThreadPoolExecutor(2) as pool:
        sending = []

        def probe(calls):
            seconds = []
            for call in calls:
                seconds.append(call())
                if all(sent.done() for sent in sending):
                    break
                time.sleep(0.01)
            return seconds

        with ThreadPoolExecutor(CLIENTS) as clients:
            sending += [clients.submit(submit, port, ballot) for ballot in load]
            other = pool.submit(probe, [partial(submit, port, ballot) for ballot in probes])
            gate = pool.submit(probe, [ask] * len(probes))
        for sent in sending:
            sent.result()
        return {"Another course's ballot": other.result(), "The gate": gate.result()}


def growth(students, _against):
    students = students or 3_000
    small = {f"SMALL{k}": WAVES for k in range(CLIENTS)}
    classes = {"LARGE": students + CLIENTS * WAVES, "OTHER": 2 * PROBES, "WARM": 100, **small}
    with university(classes, comments=3) as (service, key):
        print(f"{connection.vendor}, a class of {students:,} with three full comments each")
        warm, large = ballots("WARM", long_comments), ballots("LARGE", long_comments)
        in_process(warm[:20])
        seconds = in_process(large[:students])
        # Means, so that the ballots which move a batch of comments on are counted in.
        first, last = statistics.mean(seconds[:SAMPLE]), statistics.mean(seconds[-SAMPLE:])
        print(f"First and last {SAMPLE}: {1000 * first:.1f} and {1000 * last:.1f} ms", end=", ")
        print(f"{last / first:.2f}×")

        with ThreadPoolExecutor(CLIENTS) as pool:  # Every worker opens its connections.
            list(pool.map(partial(submit, service.port), warm[20:]))
        waves = zip(*(ballots(code, long_comments) for code in small), strict=True)
        spread = [ballot for wave in waves for ballot in wave]
        probes = ballots("OTHER", short_comment)
        usual = under_load(service.port, key, spread, probes[:PROBES])
        rush = under_load(service.port, key, large[students:], probes[PROBES:])
        print(f"While {CLIENTS} submit at once, in small classes and in the large one")
        for name in usual:
            for label, summary in (("median", statistics.median), ("slowest", max)):
                one, other = summary(usual[name]), summary(rush[name])
                times = f"{1000 * one:7.1f} and {1000 * other:7.1f} ms"
                print(f"{name + ', ' + label:34} {times}, {other / one:.2f}×")


def measure_ordinary(students):
    with university({"USUAL": students, "WARM": 21}, comments=2):
        warm = ballots("WARM", short_comment)
        in_process(warm[:-1])
        with CaptureQueriesContext(connection) as statements:  # It would slow a timed ballot.
            in_process(warm[-1:])
        count = len(statements)
        median = statistics.median(in_process(ballots("USUAL", short_comment)))
    print(json.dumps({"ms": 1000 * median, "statements": count}))


def ordinary(students, against, repeats=3):
    sources = {"This version": os.environ}
    if against:
        sources[against] = os.environ | {"PYTHONPATH": against}
    command = [sys.executable, __file__, "--measure", "--students", str(students or 300)]
    runs = {name: [] for name in sources}
    for _ in range(repeats):
        for name, environment in sources.items():
            runs[name].append(json.loads(subprocess.check_output(command, env=environment)))
    medians = [statistics.median(run["ms"] for run in own) for own in runs.values()]
    for (name, own), median in zip(runs.items(), medians, strict=True):
        print(f"An ordinary ballot: {median:.2f} ms, {own[0]['statements']} statements ({name})")
    if against:
        print(f"This version takes {medians[0] / medians[1]:.2f}× the other's time.")


if __name__ == "__main__":
    tasks = {"ordinary": ordinary, "growth": growth}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tasks", nargs="*")
    parser.add_argument("--students", type=int)
    parser.add_argument("--against")
    parser.add_argument("--measure", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        measure_ordinary(options.students)
    else:
        # `ordinary` comes first, because `growth` points this process at its own database.
        for name in (name for name in tasks if name in (options.tasks or tasks)):
            tasks[name](options.students, options.against)
