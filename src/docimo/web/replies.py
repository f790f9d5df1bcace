"""Django's answer to a request, as plain data that can pass between threads and processes."""

from contextlib import closing
from typing import Any, NamedTuple

from django.core.handlers.wsgi import WSGIHandler

Environ = dict[str, Any]


class Reply(NamedTuple):
    status: str
    headers: list[tuple[str, str]]
    body: bytes


def reply_to(django: WSGIHandler, environ: Environ) -> Reply:
    """Closing the response gives this thread's connection back to the pool."""
    started = []

    def start_response(status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
        started.append((status, headers))

    response: Any = django(environ, start_response)
    with closing(response):
        return Reply(*started[-1], body=b"".join(response))
