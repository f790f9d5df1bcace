"""The data key, which is stored wrapped by the service's secret."""

import hashlib
from functools import cache

from django.conf import settings
from django.db import connection
from nacl.exceptions import CryptoError
from nacl.secret import Aead
from nacl.utils import random

from docimo.domain.errors import InputError
from docimo.web.database import described, execute
from docimo.web.sealing.secret import earlier_secrets

KEY_TABLE = "sealing_datakey"


def new_key() -> bytes:
    return random(Aead.KEY_SIZE)


def wrap(key: bytes, secret: str) -> bytes:
    return bytes(_wrapper(secret).encrypt(key))


def unwrap(wrapped: bytes, secret: str) -> bytes | None:
    """None if the key was wrapped by another secret."""
    try:
        return _wrapper(secret).decrypt(wrapped)
    except CryptoError:
        return None


def has_key() -> bool:
    """A new database has none, and neither has one from before answers were sealed."""
    return KEY_TABLE in connection.introspection.table_names()


@cache
def data_key() -> bytes:
    """Each process reads it once, because a database's key never changes."""
    wrapped = _stored()
    for secret in (settings.CONFIG.secret, *earlier_secrets(settings.CONFIG)):
        if key := unwrap(wrapped, secret):
            return key
    raise InputError(
        f"The answers in {described()} are sealed under another secret, or none is set. Nothing "
        "was changed. Set DOCIMO_SECRET_KEY to that secret. To change to a new one, give the old "
        "one once as DOCIMO_OLD_SECRET_KEY. If it is lost, restore a backup, which works under any "
        "secret."
    )


def is_under_present_secret() -> bool:
    return unwrap(_stored(), settings.CONFIG.secret) is not None


def rewrap() -> None:
    """Put the key under the present secret. What it has sealed stays as it is."""
    wrapped = wrap(data_key(), settings.CONFIG.secret)
    execute(f"UPDATE {KEY_TABLE} SET wrapped = %s, needs_clearing = TRUE", wrapped)


def _stored() -> bytes:
    """In plain SQL, because migrations and restores need it at any version of the models."""
    rows = execute(f"SELECT wrapped FROM {KEY_TABLE}")
    if not rows:
        raise InputError(f"The key to the answers is missing from {described()}. Restore a backup.")
    return bytes(rows[0][0])


def _wrapper(secret: str) -> Aead:
    """The secret is long and random, so it needs no slow hash."""
    text = secret.encode(errors="surrogateescape")
    return Aead(
        hashlib.blake2b(text, digest_size=Aead.KEY_SIZE, person=b"docimo data key").digest()
    )
