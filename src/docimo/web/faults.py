"""Telling an outage of the database, which passes, from an error that would only happen again."""

import sqlite3

from django.db import InterfaceError, OperationalError

_POSTGRESQL_OUTAGES = (
    "08",  # The connection failed.
    "25006",  # The host is read-only, as during a failover.
    "25P03",  # An idle transaction timed out.
    "25P04",  # A transaction timed out.
    "40001",  # A transaction gave way to another.
    "40003",  # A statement's outcome is unknown.
    "40P01",  # A transaction gave way in a deadlock.
    "53",  # The server is short of disk space, memory or connections.
    "55P03",  # A lock was not free in time.
    "57",  # The server is stopping or starting, or cancelled the statement.
    "58",  # The server's files failed.
)
"""SQLSTATE codes, and whole classes by their first two characters."""
_SQLITE_OUTAGES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}
_PRIMARY_CODE = 0xFF
_SQLITE_NAMES_ONLY_COLUMNS = {
    sqlite3.SQLITE_CONSTRAINT_CHECK,
    sqlite3.SQLITE_CONSTRAINT_NOTNULL,
    sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY,
    sqlite3.SQLITE_CONSTRAINT_UNIQUE,
}


def is_outage(error: BaseException) -> bool:
    """Django raises its errors from the driver's, which carry the code."""
    if state := getattr(error.__cause__, "sqlstate", None):
        return str(state).startswith(_POSTGRESQL_OUTAGES)
    if code := getattr(error.__cause__, "sqlite_errorcode", None):
        return code & _PRIMARY_CODE in _SQLITE_OUTAGES
    # With no code, no server answered.
    return isinstance(error, OperationalError | InterfaceError)


def cause_of(error: BaseException) -> str:
    """The error's kind and code, and what it concerns in the schema. It never quotes a row."""
    parts = [f"{type(error).__module__}.{type(error).__qualname__}"]
    cause = error.__cause__
    if state := getattr(cause, "sqlstate", None):
        parts.append(f"{type(cause).__name__} (SQLSTATE {state})")
        for part in ("table", "column", "constraint"):
            if name := getattr(getattr(cause, "diag", None), f"{part}_name", None):
                parts.append(f"{part} {name}")
    elif isinstance(cause, sqlite3.Error) and hasattr(cause, "sqlite_errorname"):
        parts.append(cause.sqlite_errorname)
        if cause.sqlite_errorcode in _SQLITE_NAMES_ONLY_COLUMNS:
            parts.append(str(cause))
    return ", ".join(parts)
