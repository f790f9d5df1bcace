"""The pool, the isolation level, and telling errors from outages."""

import sqlite3
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from django.db import Error as DatabaseFault
from django.db import OperationalError, connection, transaction
from django.test import Client

from docimo.domain.errors import InputError
from docimo.web.catalogue.models import Term
from docimo.web.config import read_config
from docimo.web.database import execute
from docimo.web.faults import cause_of, is_outage
from docimo.web.gate.keys import issue
from docimo.web.gate.models import Key
from load import gate_of, prepared, send
from service import Service, administer, new_database
from tools import eventually, free_port


def fault_of(statement):
    with pytest.raises(DatabaseFault) as raised, transaction.atomic():
        execute(statement)
    return raised.value


def test_a_broken_constraint_is_named_without_its_row(db):
    Term.objects.create(name="Remark")
    error = fault_of("INSERT INTO catalogue_term (name, place) VALUES ('Remark', 0)")
    assert not is_outage(error)
    assert "catalogue_term" in cause_of(error) and "unique" in cause_of(error).lower()
    assert "Remark" not in cause_of(error)


def test_a_wrong_statement_is_no_outage_though_sqlite_calls_it_operational(db):
    assert not is_outage(fault_of("SELECT * FROM nowhere"))


@pytest.mark.postgresql
@pytest.mark.parametrize(
    ("condition", "outage"),
    [
        *[(name, True) for name in ("disk_full", "deadlock_detected", "admin_shutdown")],
        *[(name, True) for name in ("read_only_sql_transaction", "lock_not_available")],
        *[(name, False) for name in ("program_limit_exceeded", "division_by_zero")],
    ],
)
def test_postgresql_is_judged_by_its_sqlstate(db, condition, outage):
    error = fault_of(f"DO $$ BEGIN RAISE {condition} USING MESSAGE = 'Remark'; END $$")
    assert is_outage(error) == outage
    assert "SQLSTATE" in cause_of(error) and "Remark" not in cause_of(error)


def test_a_locked_sqlite_database_is_an_outage(tmp_path):
    with closing(sqlite3.connect(tmp_path / "d")) as first:
        first.execute("BEGIN IMMEDIATE")
        with pytest.raises(OperationalError) as raised:
            try:
                sqlite3.connect(tmp_path / "d", timeout=0).execute("BEGIN IMMEDIATE")
            except sqlite3.Error as error:
                raise OperationalError from error
    assert is_outage(raised.value) and "SQLITE_BUSY" in cause_of(raised.value)


def test_pages_and_the_gate_do_not_call_an_error_an_outage(office):
    exams = Client(headers={"Authorization": f"Bearer {issue(Key(name='Exams', scope='gate'))}"})

    def wrong(run, sql, *arguments):
        return run(sql.replace("SELECT", "SELECT nothing_there,", 1), *arguments)

    with connection.execute_wrapper(wrong):
        with transaction.atomic():
            page = office.post("/courses/terms/", {"name": "What was typed"})
            transaction.set_rollback(True)
        reply = exams.get("/api/v1/gate", {"student": "1", "course": "A"})
    assert (page.status_code, "Retry-After" in page.headers) == (500, False)
    assert 'value="What was typed"' in page.text
    assert (reply.status_code, reply.json()) == (500, {"detail": "The service met a fault."})


def test_an_address_is_read_as_libpq_reads_it():
    url = "postgresql://u:p%40@h1:5432,[::1]:5433/d?target_session_attrs=read-write"
    found = read_config({"DOCIMO_DATABASE_URL": url}).database
    assert (found["HOST"], found["OPTIONS"]["port"]) == ("h1,::1", "5432,5433")
    assert (found["PASSWORD"], found["OPTIONS"]["target_session_attrs"]) == ("p@", "read-write")
    with pytest.raises(InputError) as raised:
        read_config({"DOCIMO_DATABASE_URL": "postgresql://u:hidden%zz@h/d"})
    assert "hidden" not in str(raised.value)


@pytest.mark.postgresql
@pytest.mark.parametrize("level", ["repeatable read", "serializable"])
def test_a_class_answers_whatever_the_default_isolation_and_past_a_dead_host(tmp_path, level):
    url = urlsplit(new_database())
    name = url.path.lstrip("/")
    administer(f"ALTER DATABASE {name} SET default_transaction_isolation = '{level}'")
    user, at, host = url.netloc.rpartition("@")
    url = url._replace(netloc=f"{user}{at}127.0.0.1:{free_port()},{host}")
    with Service(tmp_path / "data", DATABASE_URL=url.geturl()) as service:
        students, gate = prepared(service, 60), gate_of(service)
        with ThreadPoolExecutor(30) as pool:
            assert set(pool.map(lambda pair: send(*pair), students)) == {302}
            replies = pool.map(gate, [f"N{k}" for k in range(60)])
            assert {reply.json()["status"] for reply in replies} == {"finished"}
        others = f"FROM pg_stat_activity WHERE datname = '{name}' AND pid <> pg_backend_pid()"
        assert service.sql(f"SELECT count(*) {others}")[0][0] <= 2 * 8 + 4


def with_a_pool(tmp_path, program):
    """Run the program in a process that has a pool of three, on a database of its own."""
    start = (
        "from docimo.web.processes import set_up_django; set_up_django()\n"
        "from django.db import connection\n"
        "from docimo.web.database import execute, use_pool; use_pool(3)\n"
    )
    command = [sys.executable, "-c", start + textwrap.dedent(program)]
    environment = Service(tmp_path).environment
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@pytest.mark.postgresql
def test_threads_that_come_and_go_share_the_pool(tmp_path):
    program = """
        from concurrent.futures import ThreadPoolExecutor
        def borrow(_):
            ((backend, _),) = execute("SELECT pg_backend_pid(), pg_sleep(0.02)")
            connection.close()
            return backend
        for burst in range(3):
            with ThreadPoolExecutor(10) as threads:
                print(*threads.map(borrow, range(10)))
    """
    backends = with_a_pool(tmp_path, program)
    assert len(backends) == 30 and len(set(backends)) <= 3


@pytest.mark.postgresql
def test_no_session_state_reaches_the_next_borrower(tmp_path):
    program = """
        import time
        held = '''SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database
                  WHERE locktype = 'advisory' AND datname = current_database()'''
        for statement in (
            "SET lock_timeout = 200",
            "SELECT set_config('lock_timeout', '200', false)",
            "SELECT PG_TRY_ADVISORY_LOCK(1)",
        ):
            execute(statement)
            connection.close()
            for _ in range(3):
                print(execute("SELECT current_setting('lock_timeout')")[0][0])
                connection.close()
        deadline = time.monotonic() + 30
        while execute(held)[0][0] and time.monotonic() < deadline:
            time.sleep(0.05)
        print(execute(held)[0][0])
    """
    assert with_a_pool(tmp_path, program) == ["0"] * 10


@pytest.mark.postgresql
def test_borrowing_and_returning_send_nothing_to_the_server(tmp_path):
    program = """
        execute("SELECT 'mine'")
        pid = connection.connection.info.backend_pid
        connection.close()
        connection.ensure_connection()
        import os, psycopg
        with psycopg.connect(os.environ["DOCIMO_DATABASE_URL"]) as other:
            last = other.execute("SELECT query FROM pg_stat_activity WHERE pid = %s", [pid])
            print(connection.connection.info.backend_pid == pid, last.fetchone()[0])
    """
    assert with_a_pool(tmp_path, program) == ["True", "SELECT", "'mine'"]


@pytest.mark.sqlite
def test_the_gate_answers_while_ballots_wait_for_the_write_lock(tmp_path):
    with Service(tmp_path / "data", DATABASE_URL="") as service, ThreadPoolExecutor(40) as pool:
        students, gate = prepared(service, 40), gate_of(service)
        with closing(sqlite3.connect(service.data / "docimo.sqlite3", timeout=45)) as importing:
            importing.execute("BEGIN IMMEDIATE")
            ballots = [pool.submit(send, *pair) for pair in students]
            eventually(lambda: all(ballot.running() for ballot in ballots))
            assert {gate(f"N{k}").json()["status"] for k in range(40)} == {"outstanding"}
            assert service.visitor().get("/healthz").status_code == 200
            assert not any(ballot.done() for ballot in ballots)
        assert {ballot.result() for ballot in ballots} == {302}
        assert {gate(f"N{k}").json()["status"] for k in range(40)} == {"finished"}
