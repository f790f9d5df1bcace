"""Submissions and gate checks: in one process, and over HTTP on loopback.

    python benchmarks/submissions.py [--students 800] [--clients 32]

Each ballot has 20 ratings, and every fourth a comment. The load generator shares the machine.
Set DOCIMO_TEST_DATABASE_URL to a PostgreSQL server to measure that instead of SQLite.
"""

import argparse
import asyncio
import json
import os
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from docimo.web.processes import set_up_django

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from service import Service, roster

RATINGS = 20
FORM = "application/x-www-form-urlencoded"
COMMENT = "The exercises should follow the lectures more closely, and come with solutions. " * 2


def use_database_of(service):
    os.environ.update(service.environment, DOCIMO_DATA=str(service.data))
    set_up_django()


def prepare(service, students, courses):
    """Returns a gate key, and for each course every student's path, cookie and form."""
    from docimo.web.campaigns.models import Campaign

    office = service.first_office()
    office.import_roster(roster(students, [f"C{k}" for k in range(courses)]))
    office.open_campaign()
    content = Campaign.objects.get().content
    items = content["blocks"][0]["items"]
    items[:] = [items[0] | {"key": f"k{k}"} for k in range(RATINGS)]
    Campaign.objects.update(content=content)
    key = re.search(r"docimo_[\w-]+", office.submit("/gate/keys/new/", name="A", scope="gate").text)
    ballots = [[] for _ in range(courses)]
    for student in service.signed_in("s%"):
        answers = {f"k{k}": (student.pk + k) % 5 for k in range(RATINGS)}
        answers["keep"] = f"{COMMENT}{student.pk}" if student.pk % 4 == 0 else ""
        for box, own in enumerate(ballots, start=1):
            form = urlencode(student.ballot(box, **answers))
            own.append((f"/answer/{box}/", student.cookies["docimo-session"], form))
        student.close()
    return key[0], ballots


def in_process(ballots):
    """The seconds that each ballot takes."""
    client, seconds = Client(headers={"Host": "localhost"}), []
    for path, session, form in ballots:
        client.cookies.clear()
        client.cookies["docimo-session"] = session
        start = time.perf_counter()
        reply = client.post(path, form, FORM)
        seconds.append(time.perf_counter() - start)
        assert reply.status_code == 302
    return seconds


def request(method, path, headers, body=""):
    lines = [f"{method} {path} HTTP/1.1", "Host: localhost", f"Content-Length: {len(body)}"]
    return "\r\n".join([*lines, *headers, "", body]).encode()


def submission(path, session, form):
    kind = f"Content-Type: {FORM}"
    return request("POST", path, [f"Cookie: docimo-session={session}", kind], form)


def load(title, port, requests, clients, expected, each=1):
    waiting, seconds = iter(requests), []

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for message in waiting:
            start = time.perf_counter()
            writer.write(message)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
            assert int(head.split()[1]) == expected, head
            seconds.append(time.perf_counter() - start)
        writer.close()

    async def together():
        await asyncio.wait_for(asyncio.gather(*(client() for _ in range(clients))), 300)

    start = time.perf_counter()
    asyncio.run(together())
    rate = each * len(requests) / (time.perf_counter() - start)
    print(f"{title:34} {rate:7,.0f} a second, slowest reply {1000 * max(seconds):,.0f} ms")


def main(students, clients):
    with tempfile.TemporaryDirectory() as folder, Service(Path(folder, "data")) as service:
        use_database_of(service)
        key, (alone, hall, at_once, *spread) = prepare(service, students, courses=7)
        print(f"{connection.vendor}, classes of {students}, {clients} clients")
        bearer = [f"Authorization: Bearer {key}"]
        checks = [{"student": f"N{k}", "course": f"C{k % 7}"} for k in range(students)]
        single = [request("GET", f"/api/v1/gate?{urlencode(check)}", bearer) for check in checks]
        load("Gate checks, one at a time", service.port, single * 3, clients, 200)
        batch = request("POST", "/api/v1/gate", bearer, json.dumps({"checks": checks}))
        load("Gate checks, a class at a time", service.port, [batch] * 40, 4, 200, students)
        median = 1000 * statistics.median(in_process(alone[:-1]))
        with CaptureQueriesContext(connection) as statements:  # It would slow a timed ballot.
            in_process(alone[-1:])
        print(f"{'In process':34} {median:7.1f} ms, {len(statements)} SQL statements")
        mixed = [ballot for own in zip(*spread, strict=True) for ballot in own]
        for title, ballots, many in (
            ("Submissions, four evaluations", mixed, clients),
            ("Submissions, one evaluation", hall, clients),
            ("The same, all at the same moment", at_once, students),
        ):
            load(title, service.port, [submission(*ballot) for ballot in ballots], many, 302)
        for turnout, finished, counts in service.boxes():
            assert {turnout, len(set(finished)), *map(sum, counts.values())} == {students}
        print("Every total is exact.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--students", type=int, default=800)
    parser.add_argument("--clients", type=int, default=32)
    main(**vars(parser.parse_args()))
