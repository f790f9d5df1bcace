"""A worker's threads. The gate has its own, so it never queues behind ballots or pages.

The server's threads are many and come and go, and they only wait. The few in the lanes do the
work and last as long as the worker, so they alone touch the database.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, NamedTuple

from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse

WAITING_THREADS = 512
PAGE_THREADS = 4
GATE_THREADS = 2

Environ = dict[str, Any]


class Reply(NamedTuple):
    status: str
    headers: list[tuple[str, str]]
    body: bytes


def reply_to(django: WSGIHandler, environ: Environ) -> Reply:
    """Closing the response gives this thread's connection back to the pool."""
    head: list[Any] = []
    start_response: Any = lambda *parts: head.extend(parts)  # noqa: E731
    response: Any = django(environ, start_response)
    with closing(response):
        return Reply(head[0], head[1], b"".join(response))


class Lanes:
    """The WSGI application."""

    def __init__(self) -> None:
        self._django = WSGIHandler()
        self._gate_paths = {reverse("api:gate"), reverse("health")}
        self._gate = ThreadPoolExecutor(GATE_THREADS, "gate")
        self._pages = ThreadPoolExecutor(PAGE_THREADS, "pages")

    def __call__(self, environ: Environ, start_response: Any) -> Iterable[bytes]:
        reply = self._in_lane(environ)
        start_response(reply.status, reply.headers)
        return [reply.body]

    def _in_lane(self, environ: Environ) -> Reply:
        lane = self._gate if environ["PATH_INFO"] in self._gate_paths else self._pages
        return lane.submit(reply_to, self._django, environ).result()
