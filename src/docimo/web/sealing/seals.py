"""Sealing any JSON value with libsodium's XChaCha20-Poly1305."""

import json
import math
from typing import Any

from nacl.exceptions import CryptoError
from nacl.secret import Aead

from docimo.domain.errors import DocimoError
from docimo.web.sealing.keys import data_key

Sealed = bytes | memoryview
_OVERHEAD = Aead.NONCE_SIZE + Aead.MACBYTES


def seal(value: Any, room: int, key: bytes | None = None) -> bytes:
    """Encrypt with a fresh nonce, after padding to a multiple of `room` bytes.

    Choose `room` without looking at the value, because anybody can see the result's size.
    """
    plain = encoded(value)
    padded = plain.ljust(math.ceil(len(plain) / room) * room, b"\0")
    return bytes(Aead(key or data_key()).encrypt(padded))


def unseal(sealed: Sealed, key: bytes | None = None) -> Any:
    try:
        padded = Aead(key or data_key()).decrypt(bytes(sealed))
    except CryptoError:
        raise DocimoError("Sealed data in the database are damaged. Restore a backup.") from None
    return json.loads(padded.partition(b"\0")[0])


def encoded(value: Any) -> bytes:
    """The value before padding. Its keys are sorted, so their order of arrival is lost."""
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode()


def room_in(sealed: Sealed) -> int:
    return len(sealed) - _OVERHEAD
