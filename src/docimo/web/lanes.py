"""A worker's threads. The gate has its own, so it never queues behind ballots or pages.

The server's threads are many and come and go, and they only wait. The few in the lanes do the
work and last as long as the worker, so they alone touch the database. A request that is with a
child process takes up no lane.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse

from docimo.web.heavy.children import Children
from docimo.web.middleware import IN_WORKER, IS_HEAVY, REFUSAL
from docimo.web.refusals import Refusal
from docimo.web.replies import Environ, Reply, reply_to

PAGE_THREADS = 4
GATE_THREADS = 2


class Lanes:
    """The WSGI application."""

    def __init__(self) -> None:
        self._django = WSGIHandler()
        self._gate_paths = {reverse("api:gate"), reverse("health")}
        self._gate = ThreadPoolExecutor(GATE_THREADS, "gate")
        self._pages = ThreadPoolExecutor(PAGE_THREADS, "pages")
        self._children = Children()

    def __call__(self, environ: Environ, start_response: Any) -> Iterable[bytes]:
        environ[IN_WORKER] = True
        reply = self._in_lane(environ)
        if environ.get(IS_HEAVY):  # The guard has admitted it, and has not run its view.
            try:
                reply = self._children.answer(environ)
            except Refusal as refusal:
                reply = self._in_lane(environ | {REFUSAL: refusal})
        start_response(reply.status, reply.headers)
        return [reply.body]

    def _in_lane(self, environ: Environ) -> Reply:
        lane = self._gate if environ["PATH_INFO"] in self._gate_paths else self._pages
        return lane.submit(reply_to, self._django, environ).result()
