"""`docimo check`. It changes nothing and sends no mail."""

import os
import secrets
import shutil
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Literal, NamedTuple

from django.conf import settings
from django.core import checks

from docimo.domain.errors import DocimoError
from docimo.web import installation, schema
from docimo.web.campus import config as campus
from docimo.web.config import BACKUP_KEY, DATABASE_FILE, NAMES, Config
from docimo.web.database import execute, is_sqlite, reporting
from docimo.web.mail.checking import check_mail
from docimo.web.sealing.findings import on_sealing
from docimo.web.sealing.secret import refuse_secret_in_folder

_LOW_BYTES = 10**9
_SHORT_PASSPHRASE = 16
_CAMPUS = ("DOCIMO_OIDC_", "DOCIMO_LTI")
_ONLY_FOR_HTTPS = {"security.W008", "security.W011", "security.W016"}
_LOGS_BOXES = "its log can hold ballot boxes"
_LOSES_BALLOTS = "a power cut can lose acknowledged ballots"
_POSTGRESQL = {
    "server_encoding": (("UTF8",), "some names and comments cannot be stored"),
    "fsync": (("on",), _LOSES_BALLOTS),
    "synchronous_commit": (("on", "local", "remote_write", "remote_apply"), _LOSES_BALLOTS),
    "log_statement": (("none", "ddl"), _LOGS_BOXES),
    "log_min_duration_statement": (("-1",), _LOGS_BOXES),
    "log_min_error_statement": (("panic",), _LOGS_BOXES),
    "log_error_verbosity": (("terse",), _LOGS_BOXES),
}
"""Each setting's safe values, and the harm in others."""


class Finding(NamedTuple):
    level: Literal["ok", "warning", "problem"]
    text: str


def findings(data: Path) -> Iterator[Finding]:
    yield from _names()
    yield from (Finding("problem", text) for text in campus.problems())
    try:
        installation.load(data)
    except DocimoError as error:
        yield Finding("problem", str(error))
        return
    for part in (_folder, _secret, _deployment, _database, _mail, _keeping):
        try:
            yield from part(settings.CONFIG)
        except DocimoError as error:
            yield Finding("problem", str(error))


def _names() -> Iterator[Finding]:
    for name in sorted(os.environ.keys() - NAMES):
        if name.startswith("DOCIMO_") and not name.startswith((*_CAMPUS, "DOCIMO_TEST_")):
            hint = "".join(f" Is it {near}?" for near in get_close_matches(name, NAMES, 1, 0.8))
            yield Finding("problem", f"{name} is not a setting.{hint}")


def _folder(config: Config) -> Iterator[Finding]:
    nearest = next(path for path in (config.data, *config.data.parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        yield Finding("problem", f"{config.data} is not a folder that this user can write to.")
    elif (free := shutil.disk_usage(nearest).free) < _LOW_BYTES:
        yield Finding("warning", f"{config.data} has only {free // 10**6:,} MB free.")


def _secret(config: Config) -> Iterator[Finding]:
    refuse_secret_in_folder(config)
    if not is_sqlite() and not os.environ.get("DOCIMO_SECRET_KEY", "").strip():
        yield Finding("warning", "DOCIMO_SECRET_KEY is not set. Several servers must share one.")


def _deployment(config: Config) -> Iterator[Finding]:
    settings.SECRET_KEY = config.secret or secrets.token_urlsafe(50)  # As `serve` will make it.
    found = checks.run_checks(include_deployment_checks=True)
    if not config.https:
        found = [message for message in found if message.id not in _ONLY_FOR_HTTPS]
        yield Finding("warning", "DOCIMO_URL is not https://, so only this machine is served.")
    for message in found:
        yield Finding("problem", f"Django's check {message.id}: {message.msg}")
    if config.https and not found:
        yield Finding("ok", f"Django's deployment check passes for {config.url}.")


def _database(config: Config) -> Iterator[Finding]:
    if installation.lacks_database():
        yield Finding("ok", f"The SQLite database will be created in {config.data}.")
        return
    with reporting("The database cannot be opened"):
        version = schema.stored()
        schema.refuse_newer(version, "The database")
        state = "up to date" if version == schema.latest() else "due for an upgrade by `serve`"
        kind = "SQLite" if is_sqlite() else "PostgreSQL"
        yield Finding("ok", f"The {kind} database answers, and is {state if version else 'new'}.")
        if not is_sqlite():
            yield from _postgresql()
        yield from (Finding(*said) for said in on_sealing(config, is_new=not version))
    if not is_sqlite() and (old := config.data / DATABASE_FILE).exists():
        yield Finding(
            "warning", f"{old} is a second readable copy. Destroy it once you have moved."
        )


def _postgresql() -> Iterator[Finding]:
    if execute("SELECT has_schema_privilege(current_schema(), 'CREATE')") != [(True,)]:
        yield Finding("problem", "This user may not create tables. Make it the database's owner.")
    for name, (safe, harm) in _POSTGRESQL.items():
        ((value,),) = execute("SELECT current_setting(%s)", name)
        if value not in safe:
            yield Finding("warning", f"PostgreSQL's {name} is {value}, not {safe[0]}, so {harm}.")


def _mail(config: Config) -> Iterator[Finding]:
    return (Finding(*found) for found in check_mail(config))


def _keeping(config: Config) -> Iterator[Finding]:
    if 0 < len(os.environ.get(BACKUP_KEY, "").strip()) < _SHORT_PASSPHRASE:
        yield Finding("warning", f"{BACKUP_KEY} has fewer than {_SHORT_PASSPHRASE} characters.")
    if config.retention is None:
        yield Finding("warning", "DOCIMO_RETENTION_DAYS is not set, so personal records are kept.")
    else:
        yield Finding("ok", f"Personal records are deleted after {config.retention.days} days.")
