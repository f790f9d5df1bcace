"""`docimo restore`. It is one transaction, so it ends with all of the data or none."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection

from docimo.domain.errors import InputError
from docimo.domain.progress import progress
from docimo.web import installation, schema
from docimo.web.backup import tables
from docimo.web.backup.envelope import Sealed
from docimo.web.config import DATABASE_FILE, SECRET_FILE, backup_passphrase
from docimo.web.database import described, execute, is_sqlite, reporting
from docimo.web.sealing import keys
from docimo.web.sealing.clearing import clear_old_copies
from docimo.web.sealing.secret import refuse_secret_in_folder
from docimo.web.sealing.transit import hide_answers

_FAILED = "Nothing was restored"


def restore(file: Path, data: Path) -> str:
    """Returns when the backup was taken."""
    passphrase = backup_passphrase()
    installation.load(data)
    refuse_secret_in_folder(settings.CONFIG)
    try:
        with file.open("rb") as source:
            backup = Sealed(source, passphrase)
            backup.verify()
            records = iter(backup)
            about = next(records)
            version = {(app, name) for app, name in about["migrations"]}
            schema.refuse_newer(version, f"{file}, made by docimo {about['docimo']},")
            with _new_files(), reporting(_FAILED), schema.changing():
                _clear()
                installation.ensure_secret()
                _fill(version, about.get("data_key"), records)
    except OSError as error:
        raise InputError(f"{_FAILED}: {error.filename or file}: {error.strerror}.") from error
    with reporting("The data are restored, but the database's files could not be tidied"):
        clear_old_copies()
    return str(about["taken"])


def _fill(version: schema.Version, data_key: str | None, records: Iterator[tables.Record]) -> None:
    """Into the tables as they were then, which are then brought up to date."""
    schema.migrate_to(version)
    known = schema.tables_at(version)
    for name in known:  # A migration may have put in rows, which the backup has too.
        execute(f"DELETE FROM {connection.ops.quote_name(name)}")
    if data_key:
        wrapped = keys.wrap(bytes.fromhex(data_key), settings.CONFIG.secret)
        known[keys.KEY_TABLE]._base_manager.create(wrapped=wrapped)
    keys.data_key.cache_clear()
    for record in records:
        hide_answers(record, version)
        progress(f"Restoring {record['table']}")
        with reporting(f"{_FAILED}, because of the table {record['table']}"):
            tables.write(known[record["table"]], record)
    connection.check_constraints()
    schema.migrate_to(schema.latest())
    if not is_sqlite():
        execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, _present()))}")


def _clear() -> None:
    """A service that was started and never used has left empty tables. Nothing else may go."""
    version = schema.stored()
    schema.refuse_newer(version, "The database")
    own, present = schema.tables_at(version), _present()

    def refuse_data() -> None:
        for name in present - {schema.HISTORY_TABLE, keys.KEY_TABLE}:
            if name not in own or own[name]._base_manager.exists():
                remedy = "a new folder with --data" if is_sqlite() else "an empty database there"
                raise InputError(
                    f"The database already holds data ({described()}), and a restore "
                    f"overwrites nothing. Name {remedy}."
                )

    refuse_data()  # First without locks, which would hold up a service in use.
    names = [*map(connection.ops.quote_name, present)]
    if names and not is_sqlite():
        execute(f"LOCK TABLE {', '.join(names)}")
        refuse_data()
    for name in names:
        execute(f"DROP TABLE {name}" + ("" if is_sqlite() else " CASCADE"))


def _present() -> set[str]:
    return set(connection.introspection.table_names())


@contextmanager
def _new_files() -> Iterator[None]:
    """Make the folder for SQLite or a secret, and remove whatever was made if the restore fails."""
    data: Path = settings.CONFIG.data
    names = []
    if installation.lacks_database():
        names += [DATABASE_FILE + suffix for suffix in ("", "-wal", "-shm", "-journal")]
    if not settings.CONFIG.secret:
        names.append(SECRET_FILE)
    if not names:
        yield
        return
    folders = [folder for folder in (data, *data.parents) if not folder.exists()]
    data.mkdir(parents=True, exist_ok=True)
    if DATABASE_FILE in names:
        (data / DATABASE_FILE).touch(exist_ok=False)
    try:
        yield
    except BaseException:
        connection.close()
        for name in names:
            (data / name).unlink(missing_ok=True)
        for folder in folders:
            folder.rmdir()
        raise
