"""A connection to the mail server.

It takes SMTP step by step, because a fault's meaning depends on the step at which it comes.
"""

import re
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parseaddr

from django.conf import settings
from django.core.mail.utils import DNS_NAME

from docimo.web.accounts.addresses import smtp_address
from docimo.web.config import is_loopback
from docimo.web.mail.replies import NotSent, Stage

COMMAND_SECONDS, ACCEPTANCE_SECONDS = 300, 600
"""The longest waits that RFC 5321 (4.5.3.2) asks for: before the end of the text, and after it."""
_PARTING_SECONDS = 5


def sender_address() -> str:
    return smtp_address(parseaddr(settings.CONFIG.sender)[1])


class Connection:
    """It opens when it is first needed. Every fault is raised as `NotSent`."""

    def __init__(self, timeout: float = COMMAND_SECONDS) -> None:
        self._timeout = timeout
        self._client: smtplib.SMTP | None = None

    def announce(self, recipient: str) -> None:
        """Name the sender and the recipient. Nothing is sent until `transmit`."""
        with self._step(Stage.SESSION):
            client = self._client or self._open()
            body = " BODY=8BITMIME" if client.has_extn("8bitmime") else ""
            _expect(client.docmd("MAIL", f"FROM:<{sender_address()}>{body}"), 250)
        with self._step(Stage.RECIPIENT):
            _expect(client.docmd("RCPT", f"TO:<{recipient}>"), 250, 251)

    def transmit(self, text: bytes) -> None:
        """`text` has CRLF at the ends of its lines."""
        client = self._client
        assert client and client.sock
        with self._step(Stage.DATA):
            _expect(client.docmd("DATA"), 354)
            stuffed = re.sub(rb"(?m)^\.", b"..", text)
            client.send(stuffed.removesuffix(b"\r\n") + b"\r\n.\r\n")
        with self._step(Stage.ACCEPTANCE):
            client.sock.settimeout(ACCEPTANCE_SECONDS)
            _expect(client.getreply(), 250)
        client.sock.settimeout(self._timeout)

    def reset(self) -> None:
        """Give up the mail that was announced, so that another can follow."""
        if self._client:
            try:
                _expect(self._client.rset(), 250)
            except OSError:
                self.close()

    def close(self) -> None:
        if client := self._client:
            self._client = None
            if client.sock:
                with suppress(OSError):
                    client.sock.settimeout(_PARTING_SECONDS)
                    client.quit()
            client.close()

    def _open(self) -> smtplib.SMTP:
        server = settings.CONFIG.smtp
        assert server
        place = (server["host"], server["port"], DNS_NAME.get_fqdn())
        tls = ssl.create_default_context()
        if server["use_ssl"]:
            self._client = smtplib.SMTP_SSL(*place, timeout=self._timeout, context=tls)
        else:
            self._client = smtplib.SMTP(*place, timeout=self._timeout)
        client = self._client
        client.ehlo_or_helo_if_needed()
        if server["use_tls"]:
            client.starttls(context=tls)
        elif is_loopback(server["host"]) and not server["use_ssl"] and client.has_extn("starttls"):
            # No certificate names loopback, and the connection never leaves this machine.
            tls.check_hostname = False
            tls.verify_mode = ssl.CERT_NONE
            try:
                client.starttls(context=tls)
            except OSError:  # A local server may offer TLS that was never set up.
                client.close()
                self._client = client = smtplib.SMTP(*place, timeout=self._timeout)
        client.ehlo_or_helo_if_needed()
        if server["username"] and server["password"]:
            client.login(server["username"], server["password"])
        return client

    @contextmanager
    def _step(self, stage: Stage) -> Iterator[None]:
        try:
            yield
        except smtplib.SMTPResponseException as error:
            said = error.smtp_error
            text = said.decode(errors="replace") if isinstance(said, bytes) else said
            code = error.smtp_code if 400 <= error.smtp_code < 600 else None
            raise NotSent(stage, code, text) from error
        except UnicodeError as error:
            reason = "The host, user or password in DOCIMO_SMTP_URL has a letter that is not ASCII."
            raise NotSent(stage, None, reason) from error
        except OSError as error:
            raise NotSent(stage, None, f"{type(error).__name__}: {error}") from error


def _expect(reply: tuple[int, bytes], *codes: int) -> None:
    if reply[0] not in codes:
        raise smtplib.SMTPResponseException(*reply)
