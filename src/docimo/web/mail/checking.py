"""What `docimo check` asks of the mail server. It goes as far as it can without sending."""

from collections.abc import Iterator
from contextlib import closing
from typing import Literal

from docimo.web.config import MAIL_FOLDER, Config, is_loopback
from docimo.web.mail.replies import NotSent, Verdict
from docimo.web.mail.smtp import Connection, sender_address

_SECONDS = 20


def check_mail(config: Config) -> Iterator[tuple[Literal["ok", "warning", "problem"], str]]:
    if config.smtp is None:
        folder = config.data / MAIL_FOLDER
        yield "warning", f"DOCIMO_SMTP_URL is not set, so mail only goes to {folder}."
        return
    server = f"The mail server {config.smtp['host']}:{config.smtp['port']}"
    sender = sender_address()
    try:
        with closing(Connection(_SECONDS)) as connection:
            connection.announce(sender)
    except NotSent as fault:
        verdict = fault.verdict(sender, sender)
        if verdict is Verdict.REJECTED:
            yield "warning", f"{server} has no mailbox for bounces to {sender}: {fault}"
        elif verdict is Verdict.DEFERRED and not fault.is_permanent:
            yield "warning", f"{server} puts off mail from {sender} to that address: {fault}"
        else:
            yield "problem", f"{server} cannot be used: {fault}"
    else:
        yield "ok", f"{server} accepts mail from {sender}."
    if config.mail_per_day is None and not is_loopback(config.smtp["host"]):
        yield (
            "warning",
            "DOCIMO_MAIL_PER_DAY is not set, so invitations can use up a daily limit that "
            "sign-in links need. Set it to the account's limit, or to 0 if there is none.",
        )
