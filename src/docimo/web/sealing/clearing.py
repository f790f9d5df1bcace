"""Clearing what a conversion or a change of secret has left behind in the database's files."""

import time

from docimo.web.database import execute, is_sqlite
from docimo.web.sealing.keys import KEY_TABLE

_WITH_DROPPED_COLUMNS = """
    SELECT DISTINCT attrelid::regclass::text FROM pg_attribute JOIN pg_class ON oid = attrelid
    WHERE attisdropped AND relkind = 'r' AND relnamespace = (
        SELECT oid FROM pg_namespace WHERE nspname = current_schema()
    )
"""
"""Every conversion drops the column that was plain."""
_LOCK = "hashtext('docimo clearing')"
_PATIENCE_SECONDS = 20


def is_due() -> bool:
    return bool(execute(f"SELECT 1 FROM {KEY_TABLE} WHERE needs_clearing"))


def clear_old_copies() -> None:
    """It cannot run in a transaction, so it stays due until it has been done to the end."""
    if is_due() and (_clear_sqlite() if is_sqlite() else _clear_postgresql()):
        execute(f"UPDATE {KEY_TABLE} SET needs_clearing = FALSE")


def _clear_sqlite() -> bool:
    execute("VACUUM")
    ((busy, *_),) = execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return not busy


def _clear_postgresql() -> bool:
    """A full vacuum writes new files, without dropped columns and without dead rows."""
    tables = [name for (name,) in execute(_WITH_DROPPED_COLUMNS)] + [KEY_TABLE, "pg_statistic"]
    settled = _earlier_transactions_end()
    execute(f"SELECT pg_advisory_lock({_LOCK})")
    try:
        execute(f"VACUUM FULL {', '.join(tables)}")
    finally:
        execute(f"SELECT pg_advisory_unlock({_LOCK})")
    return settled


def _earlier_transactions_end() -> bool:
    """Wait for them, because a vacuum keeps the dead rows that they could still see."""
    ((present,),) = execute("SELECT pg_current_xact_id()::text")
    oldest_is_later = "SELECT pg_snapshot_xmin(pg_current_snapshot()) > %s::xid8"
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not execute(oldest_is_later, present)[0][0]:
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True
