"""`docimo backup`."""

import os
from collections.abc import Iterator
from pathlib import Path

from django.utils import timezone

from docimo.domain.errors import InputError, OutputError
from docimo.domain.progress import progress
from docimo.files.scratch import drafted_file
from docimo.version import __version__
from docimo.web import installation, schema
from docimo.web.backup import tables
from docimo.web.backup.envelope import seal
from docimo.web.config import backup_passphrase
from docimo.web.database import reporting, snapshot
from docimo.web.sealing.keys import KEY_TABLE, data_key


def back_up(file: Path, data: Path) -> None:
    passphrase = backup_passphrase()
    installation.load(data)
    if installation.lacks_database():
        raise InputError(f"{data} holds no database. Name the service's folder with --data.")
    with reporting("No backup was made"), snapshot():
        write_backup(file, passphrase)


def write_backup(file: Path, passphrase: str) -> None:
    """Within a transaction. The file appears only once it is whole and on disk."""
    if not (version := schema.stored()):
        raise InputError("The database holds no data of docimo's.")
    schema.refuse_newer(version, "The database")
    if os.path.lexists(file):
        raise OutputError(f"{file} exists, and a backup overwrites nothing. Choose another name.")
    try:
        with drafted_file(file) as draft, draft.open("wb") as output:
            seal(_records(version), output, passphrase)
            output.flush()
            os.fsync(output.fileno())
    except OSError as error:
        raise OutputError(f"{file} cannot be written: {error.strerror}.") from error


def _records(version: schema.Version) -> Iterator[tables.Record]:
    taken = timezone.now().isoformat(" ", "seconds")
    about = {"docimo": __version__, "taken": taken, "migrations": sorted(version)}
    known = schema.tables_at(version)
    # The data key travels under the backup's passphrase, so that a restore needs no old secret.
    if known.pop(KEY_TABLE, None):
        about["data_key"] = data_key().hex()
    yield about
    for name, table in known.items():
        for record in tables.read(table):
            progress(f"Saving {name}")
            yield record
