"""The child's side. It answers one request after another, with the same views as a worker."""

import sys
from multiprocessing.connection import Connection
from tempfile import SpooledTemporaryFile

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from docimo.web.database import use_pool
from docimo.web.logs import LOG
from docimo.web.replies import Reply, reply_to
from docimo.web.resources import limit_memory, peak_memory

_BLOATED_BYTES = 500 * 10**6
"""Native libraries keep what they have taken, so a child that has grown past this is replaced."""


def serve(worker: Connection) -> None:
    limit_memory(settings.CONFIG.file_memory)
    use_pool(1)
    django = WSGIHandler()
    most = max(_BLOATED_BYTES, peak_memory())  # On Linux, it starts from the worker's own peak.
    try:
        while True:
            worker.send((_answer_next(worker, django), peak_memory() > most))
    except (EOFError, ConnectionError):
        return  # The worker has ended.
    except BaseException:  # Such as a panic in a native library, whose message can quote a cell.
        LOG.exception("The process that reads and makes files failed")


def _answer_next(worker: Connection, django: WSGIHandler) -> Reply:
    environ = worker.recv()
    with SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE) as body:
        while chunk := worker.recv_bytes():
            body.write(chunk)
        body.seek(0)
        return reply_to(django, environ | {"wsgi.input": body, "wsgi.errors": sys.stderr})
