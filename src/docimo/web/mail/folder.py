"""Where mail goes while no mail server is set."""

from contextlib import suppress
from datetime import datetime

from django.conf import settings

from docimo.web.config import MAIL_FOLDER
from docimo.web.mail.models import Mail
from docimo.web.mail.replies import NotSent, Stage


def write_to_folder(mail: Mail, text: bytes) -> None:
    folder = settings.CONFIG.data / MAIL_FOLDER
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        draft = folder / f".{mail.pk}"
        draft.write_bytes(text.replace(b"\r\n", b"\n"))
        draft.replace(folder / f"{mail.pk:08d}-{mail.kind}.eml")
    except OSError as error:
        raise NotSent(Stage.SESSION, None, f"The mail folder: {error.strerror}") from error


def delete_links_in_folder(before: datetime) -> None:
    for file in (settings.CONFIG.data / MAIL_FOLDER).glob(f"*-{Mail.Kind.LINK}.eml"):
        with suppress(FileNotFoundError):
            if file.stat().st_mtime <= before.timestamp():
                file.unlink()
