"""Getting the data folder and the database ready."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from django.conf import settings

from docimo.domain.errors import InputError
from docimo.web.config import DATABASE_FILE
from docimo.web.database import is_sqlite, reporting
from docimo.web.processes import set_up_django
from docimo.web.sealing.keys import data_key, has_key
from docimo.web.sealing.secret import make_secret, refuse_secret_in_folder


def load(data: Path) -> None:
    """Set Django up on a data folder, without touching it."""
    os.environ["DOCIMO_DATA"] = str(data.resolve())
    os.umask(0o077)
    set_up_django()


def lacks_database() -> bool:
    """Connecting to SQLite would create one."""
    return is_sqlite() and not (settings.CONFIG.data / DATABASE_FILE).exists()


def open_data(data: Path) -> None:
    """Set Django up on a data folder, creating the folder and its secret if need be."""
    load(data)
    refuse_secret_in_folder(settings.CONFIG)
    if lacks_database():
        _make_folder()
    with reporting("The database cannot be opened"):
        if has_key():
            data_key()  # It refuses a wrong secret, before anything is written.
    _make_folder()
    ensure_secret()


def ensure_secret() -> None:
    """Make a secret in the data folder, if none is set."""
    if not settings.CONFIG.secret:
        with _using_folder():
            settings.SECRET_KEY = make_secret(settings.CONFIG)
        settings.CONFIG = replace(settings.CONFIG, secret=settings.SECRET_KEY)


def _make_folder() -> None:
    with _using_folder():
        settings.CONFIG.data.mkdir(parents=True, exist_ok=True)


@contextmanager
def _using_folder() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        data = settings.CONFIG.data
        raise InputError(f"{data} cannot be used for the data: {error.strerror}.") from error


def migrate() -> None:
    from docimo.web.upgrade import upgrade

    upgrade()
