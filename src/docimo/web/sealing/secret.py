"""Where the service's secret may lie."""

import os
import secrets
from contextlib import suppress

from docimo.domain.errors import InputError
from docimo.web.config import SECRET_FILE, Config


def in_folder(config: Config) -> str:
    """The secret that lies in the data folder, or "" if none can be read there."""
    try:
        return (config.data / SECRET_FILE).read_text().strip()
    except OSError:
        return ""


def earlier_secrets(config: Config) -> list[str]:
    """The secrets that the present one may have replaced."""
    return [secret for secret in (config.old_secret, in_folder(config)) if secret]


def refuse_secret_in_folder(config: Config) -> None:
    """A service beyond loopback always has an HTTPS address."""
    if not config.https:
        return
    file = config.data / SECRET_FILE
    if not config.secret:
        raise InputError(
            "Beyond loopback, set DOCIMO_SECRET_KEY, and keep it outside the data folder. "
            "Make one with: openssl rand -hex 32"
        )
    if config.secret == in_folder(config):
        raise InputError(
            f"The secret lies in {file}, so one copy of that folder would open the ballot boxes. "
            "Set DOCIMO_SECRET_KEY to a new one (openssl rand -hex 32), and keep that outside the "
            "folder. Start the service once, and then delete the file."
        )


def make_secret(config: Config) -> str:
    """Write one into the data folder. It is on disk before anything is sealed under it."""
    file = config.data / SECRET_FILE
    with suppress(FileExistsError), file.open("x") as output:
        output.write(secrets.token_urlsafe(50))
        output.flush()
        os.fsync(output.fileno())
    if secret := in_folder(config):
        return secret
    raise InputError(f"{file} is empty. Delete it, or set DOCIMO_SECRET_KEY.")
