"""The service's settings, from the environment."""

import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from email.utils import parseaddr
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from docimo.domain.errors import InputError
from docimo.domain.extras import needing
from docimo.web.accounts.addresses import address_fault

DATABASE_FILE, SECRET_FILE, MAIL_FOLDER = "docimo.sqlite3", "secret", "mail"
BACKUP_KEY = "DOCIMO_BACKUP_KEY"
NAMES = {
    "DOCIMO_FILE_MEMORY_GB",
    *("DOCIMO_URL", "DOCIMO_TITLE", "DOCIMO_DATA", "DOCIMO_DATABASE_URL", "DOCIMO_SECRET_KEY"),
    *("DOCIMO_SMTP_URL", "DOCIMO_MAIL_FROM", "DOCIMO_RETENTION_DAYS", BACKUP_KEY),
    *("DOCIMO_MAIL_PER_MINUTE", "DOCIMO_MAIL_PER_DAY"),
    "DOCIMO_OLD_SECRET_KEY",
}
"""What an operator can set, apart from campus sign-in."""
_SECRET_LENGTH = 50
_MOST_DAYS = 36_500
_MAIL_LIMITS = {
    "smtp.gmail.com": {"MAIL_PER_DAY": "2000"},
    "smtp-relay.gmail.com": {"MAIL_PER_DAY": "10000"},
    "smtp.office365.com": {"MAIL_PER_MINUTE": "30", "MAIL_PER_DAY": "10000"},
}
"""What Google Workspace and Microsoft 365 allow one account."""


@dataclass(frozen=True)
class Config:
    data: Path
    url: str
    """Where users reach the service. Links in mail start with it."""
    title: str
    secret: str
    old_secret: str
    """The one before, given once so that the data key can be put under the new one."""
    database: dict[str, Any]
    smtp: dict[str, Any] | None
    sender: str
    mail_per_minute: int | None
    mail_per_day: int | None
    """Like `mail_per_minute`, 0 for no limit, and None if the limit is not known."""
    retention: timedelta | None
    """How long personal records outlast their campaign. None keeps them for good."""
    file_memory: int
    """The most bytes that a process may take to read an upload or make a download."""
    demo_key: str
    """Set only while `serve --demo` runs."""

    @property
    def https(self) -> bool:
        return self.url.startswith("https:")


def read_config(environment: Mapping[str, str] = os.environ) -> Config:
    def setting(name: str, default: str = "") -> str:
        return environment.get(f"DOCIMO_{name}", "").strip() or default

    data = Path(setting("DATA", "docimo-data")).resolve()
    url, smtp = _url(setting("URL", "http://127.0.0.1:8000")), setting("SMTP_URL")
    if smtp and "@" not in parseaddr(setting("MAIL_FROM"))[1]:
        raise InputError("With DOCIMO_SMTP_URL, set DOCIMO_MAIL_FROM to the sender's address.")
    sender = _sender(setting("MAIL_FROM", "docimo@localhost"))
    mail_server = _smtp(smtp) if smtp else None
    known_limits = _MAIL_LIMITS.get(mail_server["host"], {}) if mail_server else {}

    def mail_limit(name: str) -> int | None:
        given = setting(name, known_limits.get(name, ""))
        if given and not (given.isdecimal() and len(given) < 9):
            raise InputError(f"DOCIMO_{name} must be a whole number, or 0 for no limit.")
        return int(given) if given else None

    return Config(
        data=data,
        url=url,
        title=setting("TITLE", "docimo"),
        secret=_secret(setting("SECRET_KEY"), data / SECRET_FILE),
        old_secret=setting("OLD_SECRET_KEY"),
        database=_postgresql(setting("DATABASE_URL")) if setting("DATABASE_URL") else _sqlite(data),
        smtp=mail_server,
        sender=sender,
        mail_per_minute=mail_limit("MAIL_PER_MINUTE"),
        mail_per_day=mail_limit("MAIL_PER_DAY"),
        retention=_retention(setting("RETENTION_DAYS")),
        file_memory=_file_memory(setting("FILE_MEMORY_GB", "5")),
        demo_key=setting("DEMO_KEY"),
    )


def backup_passphrase() -> str:
    if passphrase := os.environ.get(BACKUP_KEY, "").strip():
        return passphrase
    raise InputError(
        f"Set {BACKUP_KEY} to the passphrase. Backups are always encrypted, because two "
        "readable copies can reveal a student's answers."
    )


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _url(given: str) -> str:
    wrong = InputError("DOCIMO_URL must be an address with no path: https://feedback.example.edu")
    try:
        parts = urlsplit(given.rstrip("/"))
        _ = parts.port
    except ValueError:
        raise wrong from None
    if parts.scheme not in ("http", "https") or not parts.hostname or any(parts[2:]):
        raise wrong
    if parts.scheme == "http" and not is_loopback(parts.hostname):
        raise InputError("DOCIMO_URL must start with https://, unless it is a loopback address.")
    return parts.geturl().lower()


def _secret(given: str, file: Path) -> str:
    if given and (len(given) < _SECRET_LENGTH or len(set(given)) < 5):
        raise InputError(f"DOCIMO_SECRET_KEY needs at least {_SECRET_LENGTH} random characters.")
    try:
        return given or (file.read_text().strip() if file.exists() else "")
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from error


def _retention(days: str) -> timedelta | None:
    if days and not (days.isdecimal() and len(days) < 9 and 1 <= int(days) <= _MOST_DAYS):
        raise InputError(f"DOCIMO_RETENTION_DAYS must be a whole number from 1 to {_MOST_DAYS}.")
    return timedelta(days=int(days)) if days else None


def _file_memory(gigabytes: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,2}", gigabytes):
        raise InputError("DOCIMO_FILE_MEMORY_GB must be a whole number from 1 to 999.")
    return int(gigabytes) * 10**9


def _sqlite(data: Path) -> dict[str, Any]:
    # FULL makes an acknowledged ballot survive a power cut. secure_delete overwrites what
    # finalising and retention erase.
    pragmas = ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON")
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": data / DATABASE_FILE,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 45,
            "init_command": ";".join(f"PRAGMA {pragma}" for pragma in pragmas),
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    wrong = InputError("DOCIMO_DATABASE_URL must read postgresql://USER:PASSWORD@HOST/DATABASE.")
    if not url.startswith(("postgresql://", "postgres://")):
        raise wrong
    with needing("postgresql"):
        import psycopg

        import_module("psycopg_pool")
    try:
        given = psycopg.conninfo.conninfo_to_dict(url)  # This is libpq's own parser.
    except (psycopg.Error, UnicodeError):
        raise wrong from None  # Its message can quote the password.
    if not given.get("dbname") or not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
        raise wrong
    names = {"NAME": "dbname", "USER": "user", "PASSWORD": "password", "HOST": "host"}
    parsed = {name: given.pop(key, "") for name, key in names.items()}
    # A database host that falls silent gives an error within seconds, and not after many minutes.
    patience = {"connect_timeout": 5, "tcp_user_timeout": 15_000}
    probes = {"keepalives_idle": 5, "keepalives_interval": 5, "keepalives_count": 2}
    return {**parsed, "ENGINE": "docimo.web.postgresql", "OPTIONS": patience | probes | given}


def _sender(given: str) -> str:
    if fault := address_fault(parseaddr(given)[1]):
        raise InputError(f"Mail cannot be sent from the address in DOCIMO_MAIL_FROM. {fault}")
    return given


def _smtp(url: str) -> dict[str, Any]:
    """Mail holds sign-in links, so it leaves this machine only under TLS."""
    wrong = InputError("DOCIMO_SMTP_URL must read smtp://USER:PASSWORD@HOST:PORT, or smtps://.")
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise wrong from None
    if parts.scheme not in ("smtp", "smtps") or not parts.hostname:
        raise wrong
    implicit = parts.scheme == "smtps"
    return {
        "host": parts.hostname,
        "port": port or (465 if implicit else 587),
        "username": unquote(parts.username or ""),
        "password": unquote(parts.password or ""),
        "use_ssl": implicit,
        "use_tls": not implicit and not is_loopback(parts.hostname),
    }
