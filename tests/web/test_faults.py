"""A real server whose database, disk or mail server fails, and comes back."""

import html
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from docimo.web.logs import LOG
from load import gate_of, prepared, send, who_finished
from postbox import Postbox
from service import Service, administer
from tools import eventually, needs


@contextmanager
def database_down(service):
    name = service.settings["DATABASE_URL"].rpartition("/")[2]
    administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    administer(
        f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
    )
    yield
    administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


@contextmanager
def disk_full(service):
    """PostgreSQL is made to give its error at commit. SQLite's processes can write to no file."""
    if service.settings["DATABASE_URL"]:
        service.sql(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE disk_full USING MESSAGE = NEW::text; END $$; "
            "CREATE CONSTRAINT TRIGGER no_room AFTER UPDATE ON campaigns_evaluation "
            "INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION no_room()"
        )
        yield
        service.sql("DROP FUNCTION no_room CASCADE")
        return
    needs(sys.platform == "linux", "only Linux can limit a running process")
    import resource

    own = service.process.pid
    children = Path(f"/proc/{own}/task").glob("*/children")
    pids = [own, *(int(pid) for file in children for pid in file.read_text().split())]
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    yield
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)


def refused_form(student, ballot):
    """What the page's button would send."""
    page = student.post("/answer/1/", data=ballot)
    assert page.status_code == 503
    assert "othing was saved" in page.text
    hidden = re.findall(r'<input type="hidden" name="([^"]*)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in hidden}


def test_with_the_disk_full_nothing_is_saved_and_the_gate_stays_true(service):
    early, (student, ballot) = prepared(service, 2)
    gate = gate_of(service)
    send(*early)
    with disk_full(service):
        again = refused_form(student, ballot)
        for number, status in (("N0", "finished"), ("N1", "outstanding")) * 5:
            reply = gate(number)
            assert reply.status_code == 503 or reply.json()["status"] == status
    assert who_finished(service) == [early[0].pk]
    assert send(student, again) == 302
    assert who_finished(service) == [early[0].pk, student.pk]
    assert gate("N1").json()["status"] == "finished"
    assert "Remark" not in service.output


@pytest.mark.postgresql
def test_with_the_database_down_nothing_is_saved_and_the_gate_gives_an_error(service):
    ((student, ballot),) = prepared(service, 1)
    gate = gate_of(service)
    with database_down(service):
        again = refused_form(student, ballot)
        assert {gate(number).status_code for number in ("N0", "unknown") * 5} == {503}
        assert {student.get(path).status_code for path in ("/healthz", "/", "/answer/1/")} == {503}
        eventually(lambda: "_send_mail failed" in service.output)
    assert {gate("N0").json()["status"] for _ in range(10)} == {"outstanding"}
    assert send(student, again) == 302
    assert who_finished(service) == [student.pk]

    with database_down(service):  # A restart that no request notices costs none.
        pass
    assert {gate("N0").status_code for _ in range(10)} == {200}
    service.visitor().submit("/sign-in/", email="s0@uni.example")
    eventually(service.mail)
    assert "Remark" not in service.output


def test_mail_waits_for_the_mail_server_and_then_goes_out_by_itself(tmp_path):
    postbox = Postbox()
    with Service(tmp_path / "data", **postbox.settings) as service:
        service.first_office()
        service.visitor().submit("/sign-in/", email="office@uni.example")
        eventually(lambda: service.sql("SELECT 1 FROM mail_mail WHERE tries > 0"))
        with postbox:
            eventually(lambda: service.sql("SELECT state FROM mail_mail") == [("sent",)])
        assert [letter["To"] for letter in postbox.letters] == ["office@uni.example"]


@pytest.mark.sqlite
@pytest.mark.parametrize("logger", [LOG.name, "django.request", "some.library"])
def test_a_log_names_an_error_but_does_not_quote_it(logger):
    program = (
        "import logging, sys; from docimo.web.processes import set_up_django; set_up_django()\n"
        "try: raise KeyError(sys.argv[1]) from ValueError(sys.argv[1])\n"
        "except KeyError: logging.getLogger(sys.argv[2]).exception('It failed')"
    )
    done = subprocess.run([sys.executable, "-c", program, "Remark", logger], capture_output=True)
    assert b"KeyError" in done.stderr and b"Remark" not in done.stderr
