"""`docimo check`, and the settings that it reads."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from docimo.domain.errors import InputError
from docimo.web.config import NAMES, read_config
from postbox import Postbox
from service import SECRET, Service, administer
from tools import free_port

PAGE = (Path(__file__).parents[2] / "docs" / "deploying.md").read_text("utf-8")


def said(done, level):
    assert "Traceback" not in done.stderr
    return "\n".join(re.findall(rf"^{level} +(.*)", done.stdout, re.M))


@pytest.mark.sqlite
def test_a_sound_deployment_passes_and_nothing_is_touched(tmp_path):
    service = Service(tmp_path / "data", DATABASE_URL="", SECRET_KEY="")
    local = service.on_data("check")
    assert (local.returncode, said(local, "problem")) == (0, "")
    with Postbox() as postbox:
        settings = {"URL": "https://feedback.example.edu", "RETENTION_DAYS": "730"}
        settings["SECRET_KEY"] = SECRET
        done = service.on_data("check", **settings, **postbox.settings)
    assert (done.returncode, said(done, "warning")) == (0, "")
    assert "deployment check passes" in said(done, "ok") and "mail server" in said(done, "ok")
    assert (postbox.letters, list(tmp_path.iterdir())) == ([], [])


@pytest.mark.sqlite
def test_all_problems_are_listed_and_no_password(tmp_path):
    nowhere = f"user:hush-hush@127.0.0.1:{free_port()}"
    (tmp_path / "data").touch()
    done = Service(tmp_path / "data", DATABASE_URL=f"postgresql://{nowhere}/docimo").on_data(
        "check",
        SMTP_URL=f"smtp://{nowhere}",
        MAIL_FROM="q@uni.example",
        RETENTION_DAY="30",
        OIDC_CLIENT_ID="docimo",
        SECRET_KEY="django-insecure-" + "abcdef" * 10,
    )
    assert done.returncode == 2
    for problem in (
        *("Is it DOCIMO_RETENTION_DAYS?", "DOCIMO_OIDC_ISSUER", "not a folder"),
        *("security.W009", "database cannot be opened", "mail server"),
    ):
        assert problem in said(done, "problem")
    assert "hush" not in done.stdout + done.stderr


@pytest.mark.postgresql
def test_postgresqls_log_is_warned_of_until_it_is_set_as_documented(tmp_path):
    service = Service(tmp_path / "data")
    assert "log can hold ballot boxes" in said(service.on_data("check"), "warning")
    name = service.settings["DATABASE_URL"].rpartition("/")[2]
    for setting in re.findall(r"ALTER ROLE docimo (SET .*);", PAGE):
        administer(f"ALTER DATABASE {name} {setting}")
    done = service.on_data("check")
    assert (done.returncode, "ballot boxes" in done.stdout) == (0, False)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[
            ("URL", url)
            for url in ("http://uni.example", "https://a/b", "https://[", "https://a:b")
        ],
        *[("RETENTION_DAYS", days) for days in ("0", "-1", "2y", "1.5", "9" * 5_000)],
        *[("DATABASE_URL", url) for url in ("mysql://a/b", "postgresql://a", "postgres://a:b/c")],
        ("SECRET_KEY", "short"),
        ("SMTP_URL", "smtp://127.0.0.1"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_setting_is_named(name, value):
    with pytest.raises(InputError, match=f"DOCIMO_{name}"):
        read_config({f"DOCIMO_{name}": value})


def test_every_setting_is_in_the_table():
    pages = PAGE + (Path(__file__).parents[2] / "docs" / "mail.md").read_text()
    assert set(re.findall(r"^\| `(DOCIMO_\w+)`", pages, re.M)) == NAMES


@pytest.mark.sqlite
def test_help_does_not_load_django():
    program = (
        "import sys; from docimo.cli import COMMANDS, main;"
        "[main([*command.split(), '--help']) for command in ('', *COMMANDS)];"
        "sys.exit(sorted({'django', 'granian', 'nacl'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
