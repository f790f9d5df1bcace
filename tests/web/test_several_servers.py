"""Servers behind nginx with TLS, as docs/deploying.md sets them up."""

import os
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from load import gate_of, prepared, send, who_finished
from postbox import Postbox
from proxy import Proxy
from service import Service, field, new_database
from tools import eventually


@pytest.fixture
def site(tmp_path):
    with ExitStack() as running:

        def start(servers, database):
            proxy, postbox = Proxy(tmp_path / "nginx"), running.enter_context(Postbox())
            settings = {"URL": proxy.url, "DATABASE_URL": database, **postbox.settings}
            services = [Service(tmp_path / f"server{k}", **settings) for k in range(servers)]
            with ThreadPoolExecutor() as pool:  # All at once, on an empty database.
                list(pool.map(running.enter_context, services))
            return running.enter_context(proxy.before(*services)), postbox, *services

        yield start


@pytest.mark.postgresql
@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_one_of_two_servers_ends_under_load_and_everything_happens_once(site, ending):
    proxy, postbox, first, second = site(2, new_database())
    students = prepared(first, 160, invites="on")
    gate, answered, enough = gate_of(first), [], threading.Event()

    def submit(pair):
        answered.append(send(*pair))
        if len(answered) >= 30:
            enough.set()
        return gate(f"s{students.index(pair)}@uni.example").json()["status"]

    eventually(lambda: postbox.letters)
    with ThreadPoolExecutor(12) as pool:
        statuses = pool.map(submit, students[:120])
        assert enough.wait(60)
        getattr(second, ending)()
        assert set(statuses) == {"finished"}
    assert Counter(answered) == {302: 120}
    assert who_finished(first) == [student.pk for student, _ in students[:120]]
    for server in (first, second):
        assert re.search(rf"POST /answer/1/ 302 \S+ 127.0.0.1:{server.port} 302", proxy.logs)
        assert list(server.data.iterdir()) == []

    def states():
        return Counter(state for (state,) in first.sql("SELECT state FROM mail_mail"))

    eventually(lambda: not states()["waiting"] and states()["sending"] <= (ending == "kill"))
    invited = Counter(letter["To"] for letter in postbox.letters)
    assert set(invited.values()) == {1}
    assert states()["sent"] <= len(invited) <= states()["sent"] + states()["sending"]
    assert states().total() == 160
    unmailed = {f"s{k}@uni.example" for k in range(120, 160)} - invited.keys()
    assert len(unmailed) <= states()["sending"]


@pytest.mark.postgresql
def test_each_job_is_done_once_though_its_server_is_stopped(site, tmp_path, monkeypatch):
    (tmp_path / "slow_task.py").write_text(
        "import os, pathlib, time\n"
        "from docimo.web.audit.models import record\n"
        "def work(job, go):\n"
        "    pathlib.Path(os.environ['DOCIMO_DATA'], 'began').touch()\n"
        "    while not os.path.exists(go): time.sleep(0.1)\n"
        "    return lambda: record('job', 'import', str(job.pk)) or 'Done.'\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    _, _, *servers = site(2, new_database())
    servers[0].sql(
        "INSERT INTO jobs_job (title, task, arguments, next_path, state, message, queued, tries) "
        f"""SELECT 'Work', 'slow_task.work', '{{"go": "{tmp_path}/go"}}', '/', 'waiting', '', """
        "now(), 0 FROM generate_series(1, 3)"
    )
    (busy,) = eventually(lambda: [s for s in servers if (s.data / "began").exists()])
    busy.stop()
    (tmp_path / "go").touch()
    eventually(lambda: not busy.sql("SELECT 1 FROM jobs_job WHERE state <> 'done'"), 45)
    assert busy.sql("SELECT tries FROM jobs_job ORDER BY id") == [(2,), (1,), (1,)]
    assert busy.sql("SELECT detail FROM audit_entry ORDER BY id") == [("1",), ("2",), ("3",)]


@pytest.mark.sqlite
def test_https_is_enforced_and_no_log_holds_a_token_or_an_answer(site):
    proxy, postbox, service = site(1, "")
    ((_, ballot),) = prepared(service, 1)
    student = proxy.visitor()
    student.submit("/sign-in/", email="s0@uni.example")
    link = re.search(r"https\S+", eventually(lambda: postbox.letters)[0].get_content())[0]
    token = httpx.URL(link).params["token"]

    plain = student.get(link.replace(proxy.url, f"http://127.0.0.1:{proxy.plain_port}"))
    assert [step.status_code for step in plain.history] == [301]
    assert "max-age=31536000" in plain.headers["Strict-Transport-Security"]
    assert "default-src 'none'" in plain.headers["Content-Security-Policy"]
    student.headers["Referer"] = link
    student.submit(link)
    assert {cookie.name: cookie.secure for cookie in student.cookies.jar} == {
        "docimo-csrf": True,
        "docimo-session": True,
    }

    # A fault in the middle of counting, and then a server that is gone.
    paper = field(student.get("/answer/1/").text, "paper")
    service.sql("""UPDATE campaigns_evaluation SET teachers = '"Remark"'""")
    assert send(student, ballot | {"paper": paper}) == 500
    service.kill()
    assert student.get(link).status_code == send(student, ballot) == 502

    logs = proxy.logs + service.output
    assert "GET /sign-in/link/ 502" in logs and "TypeError" in logs
    for secret in (token.rpartition(":")[2], "Remark", "s0@", student.cookies["docimo-session"]):
        assert secret not in logs
