"""Reading what a database stores: with the secret, and as somebody with only a copy would."""

import subprocess
from contextlib import contextmanager

import psycopg

from docimo.web.campaigns.finishers import unpacked
from docimo.web.sealing.keys import unwrap
from docimo.web.sealing.seals import unseal


def boxes_in(sql, key):
    """Each evaluation's box by its key, with the comments that have moved on to batches."""
    boxes, parts = {}, []
    columns = "id, turnout, finishers, sealed_counts, sealed_comments"
    for pk, turnout, who, counts, comments in sql(
        f"SELECT {columns} FROM campaigns_evaluation ORDER BY id"
    ):
        opened = unseal(counts, key) if counts else {"declined": 0, "cells": {}}
        boxes[pk] = {"turnout": turnout, "declined": opened["declined"], "finished": unpacked(who)}
        boxes[pk] |= {"counts": opened["cells"], "comments": {}}
        if comments:
            parts.append((pk, comments))
    for pk, sealed in (*parts, *sql("SELECT evaluation_id, sealed FROM campaigns_commentbatch")):
        written = boxes[pk]["comments"]
        for name, texts in unseal(sealed, key)["cells"].items():
            written[name] = sorted([*written.get(name, []), *texts])
    return boxes


def key_of(service):
    ((wrapped,),) = service.sql("SELECT wrapped FROM sealing_datakey")
    secret = service.settings["SECRET_KEY"] or (service.data / "secret").read_text()
    return unwrap(bytes(wrapped), secret.strip())


def boxes_of(service):
    return list(boxes_in(service.sql, key_of(service)).values())


@contextmanager
def kept_log(service):
    """Where PostgreSQL's write-ahead log stands. All that follows is kept until the block ends.

    Otherwise a checkpoint could recycle the very part that is to be searched.
    """
    if not (url := service.settings["DATABASE_URL"]):
        yield None
        return
    with psycopg.connect(url, autocommit=True) as holder:
        slot = "'kept_' || pg_backend_pid()"
        holder.execute(f"SELECT pg_create_physical_replication_slot({slot}, true, true)")
        yield holder.execute("SELECT pg_current_wal_insert_lsn()::text").fetchone()[0]


def copies_of(service, log_since=None):
    """Every readable copy, by name. PostgreSQL's log is copied only from the given position."""
    files = [file for file in service.data.rglob("*") if file.is_file()]
    copies = {"folder": b"".join(_content(file) for file in files)}
    if not (url := service.settings["DATABASE_URL"]):
        return copies
    copies["pg_dump"] = subprocess.run(["pg_dump", url], capture_output=True, check=True).stdout
    copies["pg_stats"] = repr(service.sql("SELECT pg_stats::text FROM pg_stats")).encode()
    service.sql("CHECKPOINT")
    folder = service.sql(
        "SELECT 'base/' || oid FROM pg_database WHERE datname = current_database()"
    )
    read = f"pg_read_binary_file('{folder[0][0]}/' || name, 0, 1e9::int, true)"
    rows = service.sql(f"SELECT {read} FROM pg_ls_dir('{folder[0][0]}') name")
    copies["table files"] = b"".join(content or b"" for (content,) in rows)
    if log_since:
        copies["pg_wal"] = _log(service, log_since)
    return copies


def holding(copies, *marks):
    """The names of the copies that hold any of these texts, as they are or in a dump's hex."""
    forms = [form for mark in marks for form in (mark.encode(), mark.encode().hex().encode())]
    return {name for name, content in copies.items() if any(form in content for form in forms)}


def _content(file):
    try:
        return file.read_bytes()
    except FileNotFoundError:  # A running service removes its temporary files.
        return b""


def _log(service, since):
    ((first, offset),) = service.sql(f"SELECT * FROM pg_walfile_name_offset('{since}')")
    rows = service.sql(
        "SELECT pg_read_binary_file('pg_wal/' || name) FROM pg_ls_waldir() "
        f"WHERE name BETWEEN '{first}' AND pg_walfile_name(pg_current_wal_lsn()) ORDER BY name"
    )
    return b"".join(content for (content,) in rows)[offset:]
