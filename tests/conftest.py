import json
import os
import secrets
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.db import connection
from django.db.models.signals import post_migrate
from django.dispatch import receiver
from hypothesis import settings

import docimo
from docimo.cli import main
from docimo.web.processes import set_up_django
from docimo.web.sealing.keys import data_key, wrap
from service import SECRET, drop_databases
from tools import check_page, needs

settings.register_profile("docimo", derandomize=True, deadline=None, database=None)
settings.load_profile("docimo")

ROOT = Path(__file__).parent.parent

# The web tests run on SQLite, or on the PostgreSQL server of DOCIMO_TEST_DATABASE_URL.
for name in [name for name in os.environ if name.startswith("DOCIMO_") and "_TEST_" not in name]:
    del os.environ[name]
os.environ["DOCIMO_SECRET_KEY"] = SECRET
os.environ["DOCIMO_DATABASE_URL"] = os.environ.get("DOCIMO_TEST_DATABASE_URL", "")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"  # Playwright leaves an event loop running.
set_up_django()
if connection.vendor == "postgresql":  # Several runs can share a server.
    connection.settings_dict["TEST"]["NAME"] = f"test_docimo_{secrets.token_hex(6)}"


@receiver(post_migrate)
def keep_the_data_key(sender, **_):
    """A test with real transactions ends by emptying every table, the key's too."""
    if sender.label == "sealing":
        wrapped = wrap(data_key(), SECRET.strip())
        sender.get_model("DataKey").objects.get_or_create(defaults={"wrapped": wrapped})


def pytest_runtest_setup(item):
    if item.get_closest_marker("postgresql"):
        needs(connection.vendor == "postgresql", "DOCIMO_TEST_DATABASE_URL is not set")


def pytest_sessionfinish():
    drop_databases()


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and reference results that lies beside the checkout."""
    folder = ROOT.parent / "shared"
    needs((folder / "data").is_dir(), "the real data (../shared) are not here")
    return folder


@pytest.fixture(scope="session")
def cases():
    """Small synthetic files in the shapes that offices bring."""
    return ROOT / "tests/cases"


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The message of a run that was refused, and left no output."""
        assert (self.code, self.out) == (2, "")
        return self.err


@pytest.fixture
def cli(capsysbinary):
    """Run the command in this process."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        out, err = capsysbinary.readouterr()
        return Done(code, out.decode(), err.decode())

    return run


@pytest.fixture
def write(tmp_path):
    def written(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return written


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The folder of the synthetic university. Tests only read it."""
    return docimo.demo(tmp_path_factory.mktemp("university") / "demo").parent


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    needs(path, "Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def browser_page(chromium):
    """A page with no network. A script error or a failed request fails the test."""
    page, faults = chromium.new_page(offline=True), []
    page.on("pageerror", faults.append)
    # The accessibility checker's own requests for style sheets fail on file: addresses.
    page.on("requestfailed", lambda sent: sent.resource_type == "xhr" or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def check_pages(browser_page):
    """Assert that pages are accessible, and fit both a desktop and a phone."""

    def check(folder, names):
        for name in names:
            browser_page.goto((Path(folder) / name).as_uri())
            check_page(browser_page)

    return check


@pytest.fixture(scope="session")
def pdf_text():
    needs(shutil.which("pdftotext"), "poppler's pdftotext is not on PATH")

    def text(path):
        words = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True).stdout
        return " ".join(words.decode().split())

    return text
