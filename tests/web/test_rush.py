"""A lecture hall signs in at once, through nginx as docs/deploying.md sets it up."""

import asyncio
import sqlite3
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import pytest

from proxy import Proxy
from service import Service, roster

pytestmark = [pytest.mark.sqlite, pytest.mark.skipif(sys.platform != "linux", reason="Linux only")]
STUDENTS, SECONDS = 1_500, 2


@contextmanager
def open_files(most):
    import resource

    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)


async def rush(proxy, token, once_all_are_sent):
    """Each student has a TLS connection of their own. Returns how many got each status."""
    sent = []

    async def sign_in(number):
        await asyncio.sleep(number * SECONDS / STUDENTS)
        body = f"csrfmiddlewaretoken={token}&email=s{number}%40uni.example"
        request = (
            f"POST /sign-in/ HTTP/1.1\r\nHost: 127.0.0.1\r\nOrigin: {proxy.url}\r\n"
            f"Cookie: docimo-csrf={token}\r\nContent-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n{body}"
        )
        try:
            try:
                reader, writer = await asyncio.open_connection(
                    "127.0.0.1", proxy.port, ssl=proxy.trust
                )
                writer.write(request.encode())
            finally:
                sent.append(number)
                if len(sent) == STUDENTS:
                    once_all_are_sent()
            with closing(writer):
                return (await reader.read())[9:12].decode() or "dropped"
        except OSError:
            return "dropped"

    async with asyncio.timeout(120):
        return Counter(await asyncio.gather(*map(sign_in, range(STUDENTS))))


@pytest.mark.parametrize("recipe", ["documented", "with Debian's 768 connections"])
def test_1500_sign_ins_in_two_seconds(tmp_path, recipe):
    proxy = Proxy(tmp_path / "nginx")
    service = Service(tmp_path / "data", URL=proxy.url, DATABASE_URL="")
    proxy.before(service)
    if recipe != "documented":
        settings = proxy.folder / "nginx.conf"
        settings.write_text(settings.read_text().replace("connections 8192", "connections 768"))
    with ExitStack() as running:
        with open_files(1_024):  # As systemd starts them.
            running.enter_context(service)
            running.enter_context(proxy)
        office = service.first_office()
        office.import_roster(roster(STUDENTS))
        # Nobody is answered until all have asked, so that a quick machine has the same crowd.
        writer = running.enter_context(
            closing(
                sqlite3.connect(
                    service.data / "docimo.sqlite3", timeout=45, check_same_thread=False
                )
            )
        )
        writer.execute("BEGIN IMMEDIATE")
        # In a thread of its own, because Playwright may leave an event loop running in this one.
        with open_files(4_096), ThreadPoolExecutor(1) as thread:
            crowd = rush(proxy, office.cookies["docimo-csrf"], writer.rollback)
            statuses = thread.submit(asyncio.run, crowd).result()
        if recipe == "documented":
            assert statuses == {"200": STUDENTS}
            assert service.sql("SELECT count(*) FROM mail_mail") == [(STUDENTS,)]
        else:
            assert 0 < statuses["200"] < STUDENTS
