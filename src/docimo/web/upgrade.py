"""Bringing the database up to this version, wholly or not at all."""

import os
import sys

from django.conf import settings
from django.utils import timezone

from docimo.web import schema
from docimo.web.backup.taking import write_backup
from docimo.web.config import BACKUP_KEY
from docimo.web.database import is_sqlite, reporting
from docimo.web.sealing import clearing, keys


def upgrade() -> None:
    _migrate()
    with reporting("The secret could not be changed"):
        if not keys.is_under_present_secret():
            keys.rewrap()
            print("The secret is changed. The old one is no longer needed.", file=sys.stderr)
    with reporting("The database is up to date, but its files could not be cleared of old copies"):
        clearing.clear_old_copies()


def _migrate() -> None:
    with reporting("The database could not be upgraded, and is as it was"):
        if not _is_due():
            return
        with schema.changing():
            if not _is_due():  # Another server was quicker.
                return
            if is_sqlite() and schema.stored():
                _save_a_copy()
            schema.migrate_to(schema.latest())


def _is_due() -> bool:
    version = schema.stored()
    schema.refuse_newer(version, "The database")
    return version != schema.latest()


def _save_a_copy() -> None:
    """It is always encrypted. No passphrase is printed, because a log could be copied with it."""
    file = settings.CONFIG.data / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S-%f}.backup"
    given = os.environ.get(BACKUP_KEY, "").strip()
    write_backup(file, given or settings.CONFIG.secret)
    told = f"the one in {BACKUP_KEY}" if given else "the service's secret"
    print(f"Upgrading. The safety copy is {file}\nIts passphrase is {told}.", file=sys.stderr)
