"""A real `docimo serve` on loopback, and a client that uses it as a browser would."""

import email
import email.policy
import html
import os
import re
import secrets
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from urllib.parse import urlsplit

import httpx
import psycopg
from django.contrib.sessions.backends.signed_cookies import SessionStore

from tools import eventually, free_port

SECRET = "a key for tests only, " * 3
PASSPHRASE = "a passphrase for tests only"
_NO_TLS = {"verify": False, "trust_env": False}
_DATABASES = []


def new_database():
    """The address of an empty PostgreSQL database, or "" where the tests run on SQLite."""
    if not (server := os.environ.get("DOCIMO_TEST_DATABASE_URL")):
        return ""
    name = f"docimo_{secrets.token_hex(6)}"
    administer(f"CREATE DATABASE {name}")
    _DATABASES.append(name)
    return urlsplit(server)._replace(path=f"/{name}").geturl()


def drop_databases():
    while _DATABASES:
        administer(f"DROP DATABASE {_DATABASES.pop()} WITH (FORCE)")


def administer(statement):
    with psycopg.connect(os.environ["DOCIMO_TEST_DATABASE_URL"], autocommit=True) as connection:
        connection.execute(statement)


class Service:
    """`settings` are environment variables, without their DOCIMO_."""

    def __init__(self, data, *flags, **settings):
        self.data, self.flags, self.port = data, flags, free_port()
        self.url, self.log = f"http://127.0.0.1:{self.port}", data.with_suffix(f".{self.port}.log")
        if "DATABASE_URL" not in settings:
            settings["DATABASE_URL"] = new_database()
        usual = {"SECRET_KEY": SECRET, "BACKUP_KEY": PASSPHRASE}
        self.settings, self.process = usual | settings, None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def environment(self):
        usual = {name: value for name, value in os.environ.items() if "ASYNC_UNSAFE" not in name}
        return usual | {f"DOCIMO_{name}": value for name, value in self.settings.items()}

    def start(self):
        command = [sys.executable, "-m", "docimo", "serve", "--data", self.data, *self.flags]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "--port", str(self.port), "--workers", "2"],
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            eventually(lambda: "://" in self.output or self.process.poll() is not None, 180)
            assert self.process.poll() is None, self.output
        except BaseException:
            self.kill()
            raise
        return self

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        eventually(lambda: not self._answers())

    def stop(self):
        """As a service manager would."""
        self.process.terminate()
        assert self.process.wait(60) == 0, self.output

    def _answers(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", **_NO_TLS)

    def command(self, *arguments, **settings):
        """Another docimo command, with this service's settings."""
        more = {f"DOCIMO_{name}": value for name, value in settings.items()}
        command = [sys.executable, "-m", "docimo", *map(str, arguments)]
        environment = self.environment | more
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=180)

    def on_data(self, command, *arguments, **settings):
        return self.command(command, *arguments, "--data", self.data, **settings)

    @property
    def output(self):
        return self.log.read_text()

    def link(self, before):
        """The address that the server printed after these words."""
        return re.search(rf"{before} (http\S+)", self.output)[1]

    def sql(self, query):
        url = self.settings["DATABASE_URL"]
        opened = (
            psycopg.connect(url)
            if url
            else sqlite3.connect(self.data / "docimo.sqlite3", timeout=45)
        )
        with closing(opened) as connection:
            cursor = connection.execute(query)
            rows = cursor.fetchall() if cursor.description else None
            connection.commit()
        return rows

    def boxes(self):
        """Each evaluation's turnout, the people who finished, and its counts."""
        from stored import boxes_of

        return [(box["turnout"], box["finished"], box["counts"]) for box in boxes_of(self)]

    def mail(self):
        """What has reached the mail folder, oldest first."""
        files = sorted((self.data / "mail").glob("*.eml"))
        return [
            email.message_from_bytes(f.read_bytes(), policy=email.policy.default) for f in files
        ]

    def visitor(self, cookies=None):
        return Visitor(self.url, cookies)

    def first_office(self):
        office = self.visitor()
        link = self.link("account at")
        office.submit(link[link.index("/set-up") :], name="Office", email="office@uni.example")
        return office

    def signed_in(self, like):
        """A visitor for each person whose address is LIKE this, without the round of mail."""
        people = "SELECT id, email, sign_outs FROM accounts_person"
        visitors = []
        for person in self.sql(f"{people} WHERE email LIKE '{like}' ORDER BY id"):
            session = SessionStore()
            session["person"] = list(person)
            session.save()
            visitors.append(self.visitor({"docimo-session": session.session_key}))
            visitors[-1].pk = person[0]
        return visitors


class Visitor(httpx.Client):
    def __init__(self, url, cookies=None, **options):
        super().__init__(
            base_url=url, cookies=cookies, follow_redirects=True, timeout=90, **_NO_TLS | options
        )

    def submit(self, path, files=None, **fields):
        if "docimo-csrf" not in self.cookies:
            self.get("/sign-in/")
        token = {"csrfmiddlewaretoken": self.cookies["docimo-csrf"]}
        return self.post(path, data=fields | token, files=files).raise_for_status()

    def import_roster(self, text):
        preview = self.submit("/courses/import/", files={"file": ("roster.csv", text.encode())})
        confirmation = {"import": field(preview.text, "import")}
        return self.submit(preview.url.path, **confirmation)

    def open_campaign(self, **settings):
        """With the general template, on the first term. Returns the campaign's path."""
        made = self.submit("/questionnaires/", name=secrets.token_hex(4), start="general")
        fields = {
            **{"name": "Feedback", "term": 1, "questionnaire": made.url.path.split("/")[2]},
            **{"time_zone": "Europe/Rome", "opens": "2090-01-01T08:00", "gated": "on"},
            **{"closes": "2090-02-01T08:00", "min_answers": 5, "remind_every": 0},
            "asks_small_classes": "on",
        }
        path = self.submit("/campaigns/new/", **fields | settings).url.path
        self.submit(f"{path}act/", action="open")
        return path

    def ballot(self, evaluation, **answers):
        """The fields to post to /answer/N/. `answers` are by short name, on the whole course."""
        paper = field(self.get(f"/answer/{evaluation}/").text, "paper")
        return {"paper": paper} | {f"q0-{name}": value for name, value in answers.items()}


def field(page, name):
    return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', page)[1])


def roster(students, courses=("LAW1",), term="2027-spring"):
    rows = (
        f"{term},{course},Title of {course},Law,teacher@uni.example,N{k},s{k}@uni.example\n"
        for course in courses
        for k in range(students)
    )
    return "term,course,title,department,teacher email,student number,email\n" + "".join(rows)
