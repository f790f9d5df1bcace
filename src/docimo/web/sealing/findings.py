"""What `docimo check` says about the secret and the sealed answers."""

from collections.abc import Iterator
from typing import Literal

from docimo.web.config import SECRET_FILE, Config
from docimo.web.sealing import clearing, keys
from docimo.web.sealing.secret import in_folder

Said = tuple[Literal["ok", "warning"], str]


def on_sealing(config: Config, is_new: bool) -> Iterator[Said]:
    """On a database that answers. A wrong secret raises an InputError."""
    copies = sorted(config.data.glob("before-upgrade-*.backup"))
    for file in copies:
        yield "warning", f"{file} holds the data as they once were. Delete it once all is well."
    if not keys.has_key():
        if not is_new:
            yield "warning", "The answers are not sealed yet. `serve` will seal them."
        return
    keys.data_key()
    if not keys.is_under_present_secret():
        yield "warning", "Only the old secret opens the answers. `serve` will change to the new."
        return
    yield "ok", "The secret opens the sealed answers."
    # A safety copy's passphrase can be the secret that held when it was made.
    when = " once you have deleted the safety copy, whose passphrase it may be" if copies else ""
    if config.old_secret:
        yield "warning", f"DOCIMO_OLD_SECRET_KEY is no longer needed. Remove it{when}."
    if in_folder(config) not in ("", config.secret):
        yield "warning", f"{config.data / SECRET_FILE} is no longer needed. Delete it{when}."
    if clearing.is_due():
        yield "warning", "The database's files may hold old copies. `serve` will clear them."
