"""When the mail server may be given another mail: its back-off, its rate and its daily limit."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from docimo.web.database import lock
from docimo.web.mail.models import MailServer

_FIRST_PAUSE = timedelta(seconds=5)
_LONGEST_PAUSE, _LONGEST_PAUSE_FOR_LINKS = timedelta(minutes=10), timedelta(minutes=2)
_BULK_SHARE = 0.75
"""Bulk mail stops at this share of the daily limit, and leaves the rest for sign-in links."""
_COUNTED_FOR = timedelta(hours=25)
"""Providers count the last 24 hours, and a mail may have gone at the very end of its hour."""


def mail_server() -> MailServer:
    return MailServer.objects.filter(pk=1).first() or MailServer(pk=1)


@contextmanager
def changing_server() -> Iterator[MailServer]:
    """A transaction that one sender at a time can hold. It saves the row at its end."""
    with transaction.atomic():
        lock("mail server")
        server = mail_server()
        yield server
        server.save()


def doubling(first: timedelta, times: int, longest: timedelta) -> timedelta:
    """The wait after something has happened so many times."""
    return min(first * (1 << min(times - 1, 20)), longest)


def pause(server: MailServer, remark: str) -> None:
    server.failures += 1
    server.paused = timezone.now()
    server.remark = remark


def resume(server: MailServer) -> None:
    server.failures = 0
    server.paused = None
    server.remark = ""


def pause_ends(server: MailServer, for_link: bool) -> datetime | None:
    """None if it has ended."""
    if server.paused is None:
        return None
    longest = _LONGEST_PAUSE_FOR_LINKS if for_link else _LONGEST_PAUSE
    end = server.paused + doubling(_FIRST_PAUSE, server.failures, longest)
    return end if end > timezone.now() else None


def limit_ends(server: MailServer, for_link: bool) -> datetime | None:
    """When the daily limit has room again. None if it has room now."""
    if not (limit := settings.CONFIG.mail_per_day):
        return None
    allowed = limit if for_link else max(int(limit * _BULK_SHARE), 1)
    sent = 0
    for hour, count in sorted(_last_day(server).items(), reverse=True):
        sent += count
        if sent >= allowed:
            return datetime.fromisoformat(hour) + _COUNTED_FOR
    return None


def seconds_to_turn(server: MailServer) -> float:
    if server.next_turn is None or not settings.CONFIG.mail_per_minute:
        return 0
    return max((server.next_turn - timezone.now()).total_seconds(), 0)


def take_turn(server: MailServer, now: datetime) -> None:
    if rate := settings.CONFIG.mail_per_minute:
        server.next_turn = now + timedelta(minutes=1) / rate
    count_mail(server, now, 1)


def count_mail(server: MailServer, when: datetime, change: int) -> None:
    hour = when.replace(minute=0, second=0, microsecond=0).isoformat()
    server.hourly = _last_day(server)
    server.hourly[hour] = server.hourly.get(hour, 0) + change


def _last_day(server: MailServer) -> dict[str, int]:
    start = timezone.now() - _COUNTED_FOR
    return {hour: n for hour, n in server.hourly.items() if datetime.fromisoformat(hour) > start}
