"""Transactions that mean the same on SQLite and PostgreSQL."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import Error as DatabaseFault
from django.db import connection, transaction

from docimo.domain.errors import DocimoError


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


def use_pool(size: int) -> None:
    """From now on, this process has at most so many connections to PostgreSQL.

    Call it before other threads start. Commands connect directly, so as to say why they cannot.
    """
    if not is_sqlite():
        connection.close()
        connection.use_pool(size)  # type: ignore[attr-defined]


def described() -> str:
    """DOCIMO_DATABASE_URL overrules the data folder, so messages say which they mean."""
    name = connection.settings_dict["NAME"]
    return str(name) if is_sqlite() else f"{name}, the PostgreSQL database of DOCIMO_DATABASE_URL"


def execute(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


def lock(name: str) -> None:
    """Until the transaction ends. SQLite has only one writer anyway."""
    if not is_sqlite():
        execute("SELECT pg_advisory_xact_lock(%s)", zlib.crc32(f"docimo {name}".encode()))


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query within sees the same moment, and no writer has to wait."""
    if is_sqlite():
        execute("BEGIN DEFERRED")  # Django's transactions would take the write lock.
        try:
            yield
        finally:
            connection.rollback()
    else:
        with transaction.atomic():
            execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield


@contextmanager
def large_cache() -> Iterator[None]:
    """For a large write on SQLite, which would otherwise write the same pages out many times."""
    if not is_sqlite():
        yield
        return
    ((usual,),) = execute("PRAGMA cache_size")
    execute("PRAGMA cache_size = -200000")  # A negative size is in kibibytes.
    try:
        yield
    finally:
        execute(f"PRAGMA cache_size = {usual}")


@contextmanager
def reporting(outcome: str) -> Iterator[None]:
    """For commands. Only a fault's first line is shown, because later ones can quote a row."""
    try:
        yield
    except DatabaseFault as error:
        reason = str(error).partition("\n")[0]
        raise DocimoError(f"{outcome}: {reason}") from error
