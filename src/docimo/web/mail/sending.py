"""Emptying the outbox. A mail is claimed before it is sent, so that only one server sends it."""

from contextlib import closing
from datetime import timedelta
from threading import Event

from django.conf import settings
from django.db import Error as DatabaseFault
from django.db.models import QuerySet
from django.utils import timezone

from docimo.web.accounts.addresses import address_fault, smtp_address
from docimo.web.logs import LOG
from docimo.web.mail import pacing
from docimo.web.mail.folder import write_to_folder
from docimo.web.mail.letters import letter
from docimo.web.mail.models import Mail, MailServer
from docimo.web.mail.outcomes import own_row, record_acceptance, record_fault
from docimo.web.mail.replies import NotSent
from docimo.web.mail.smtp import Connection

LEASE = timedelta(minutes=25)
"""A try counts as cut off after this. It outlasts the timeouts for handing over a text."""
_PER_CONNECTION = 20
_IDLE_SECONDS = 10
"""How long a connection is kept open for the next turn that the rate allows."""
_HELD_UP = timedelta(seconds=2)


def send_some(stopping: Event | None = None) -> bool:
    """Sign-in links go first, since someone is waiting for each. True if there may be more."""
    return _Round(stopping or Event(), only_links=False).run()


def send_held_up_links(stopping: Event | None = None) -> bool:
    """On a connection of its own, so that links need not wait for a slow reply to other mail."""
    return _Round(stopping or Event(), only_links=True).run()


class _Round:
    """The mail that goes over one connection."""

    def __init__(self, stopping: Event, only_links: bool) -> None:
        self._stopping = stopping
        self._only_links = only_links
        self._connection = Connection()
        self._probing = 0
        """The number of the pause after which this round alone may try the server."""

    def run(self) -> bool:
        tries = 0
        with closing(self._connection):
            while tries < _PER_CONNECTION:
                if self._stopping.is_set() or not self._due().exists():
                    return False
                server = pacing.mail_server()
                if (mail := self._next(server)) is None:
                    return False
                if seconds := pacing.seconds_to_turn(server):
                    if seconds > _IDLE_SECONDS:
                        return False
                    self._stopping.wait(seconds)
                elif (text := _written(mail)) and self._claim(mail):
                    tries += 1
                    if not self._send(mail, text):
                        return False
        return True

    def _due(self) -> QuerySet[Mail]:
        waiting = Mail.objects.filter(state=Mail.State.WAITING)
        if self._only_links:
            return waiting.filter(kind=Mail.Kind.LINK, due__lte=timezone.now() - _HELD_UP)
        return waiting.filter(due__lte=timezone.now())

    def _next(self, server: MailServer) -> Mail | None:
        """The mail whose turn it is, if the server may be given it."""
        if self._is_barred(server, for_link=True):
            return None
        due = self._due().select_related("person", "campaign")
        if link := due.filter(kind=Mail.Kind.LINK).order_by("tries", "due").first():
            return link
        if self._is_barred(server, for_link=False):
            return None
        if server.failures or server.refusals:
            # Bad addresses often lie together, so the next is taken from anywhere in the queue.
            chosen = self._due().order_by("tries", "?").values_list("pk", flat=True).first()
            return due.filter(pk=chosen).first() if chosen else None
        invitation = due.filter(kind=Mail.Kind.INVITATION).order_by("due").first()
        return invitation or due.filter(kind=Mail.Kind.REMINDER).order_by("due").first()

    def _is_barred(self, server: MailServer, for_link: bool) -> bool:
        if server.failures != self._probing and pacing.pause_ends(server, for_link):
            return True
        return pacing.limit_ends(server, for_link) is not None

    def _claim(self, mail: Mail) -> bool:
        with pacing.changing_server() as server:
            for_link = mail.kind == Mail.Kind.LINK
            if self._is_barred(server, for_link) or pacing.seconds_to_turn(server):
                return False
            now = timezone.now()
            if not _unclaimed(mail).update(
                state=Mail.State.SENDING,
                tried=now,
                due=now + LEASE,
                tries=mail.tries + 1,
                address=mail.person.email,
                handed_over=False,
            ):
                return False
            mail.tried = now
            mail.address = mail.person.email
            pacing.take_turn(server, now)
            self._probing = server.failures
            if server.failures:
                server.paused = now  # The other senders wait for the outcome of this try.
        return True

    def _send(self, mail: Mail, text: bytes) -> bool:
        """True if the round can go on."""
        try:
            if settings.CONFIG.smtp is None:
                write_to_folder(mail, text)
            else:
                self._connection.announce(smtp_address(mail.address))
                claimed = own_row(mail).filter(state=Mail.State.SENDING)
                if not claimed.update(handed_over=True, due=timezone.now() + LEASE):
                    return False
                self._connection.transmit(text)
        except NotSent as fault:
            if going_on := record_fault(mail, fault):
                self._connection.reset()
            return going_on
        record_acceptance(mail)
        self._probing = 0
        return True


def _unclaimed(mail: Mail) -> QuerySet[Mail]:
    return own_row(mail).filter(state=Mail.State.WAITING)


def _written(mail: Mail) -> bytes | None:
    """The mail's text. If it has none, the mail leaves the queue, and its row says why."""
    remark = address_fault(mail.person.email)
    if remark is None:
        try:
            if message := letter(mail):
                return message.message().as_bytes(linesep="\r\n")  # type: ignore[call-arg]
        except DatabaseFault:
            raise
        except Exception:  # Or it would hold up every mail behind it.
            LOG.exception("Mail %s could not be written", mail.pk)
            remark = "It met a fault, which the server logged."
    if remark:
        _unclaimed(mail).update(
            state=Mail.State.FAILED, remark=remark, tried=timezone.now(), address=mail.person.email
        )
    else:
        _unclaimed(mail).update(state=Mail.State.SKIPPED, remark="")
    return None
