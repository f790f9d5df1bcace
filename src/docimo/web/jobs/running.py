"""Doing jobs in order, one at a time across all servers, and each exactly once."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import Error as DatabaseFault
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from docimo.domain import progress
from docimo.domain.errors import DocimoError
from docimo.web.faults import is_outage
from docimo.web.jobs.models import Job
from docimo.web.logs import LOG

LEASE = timedelta(seconds=60)
"""A job that is silent for this long has lost its server, and is started again."""
_MOST_TRIES = 3


def claim_next() -> Job | None:
    unfinished = Job.objects.filter(state__in=(Job.State.WAITING, Job.State.RUNNING))
    # On PostgreSQL, an earlier key can appear after a later one has begun to run.
    job, now = unfinished.order_by("-tries", "pk").first(), timezone.now()
    if job is None or (job.heartbeat and now - job.heartbeat < LEASE):
        return None
    row = unfinished.filter(pk=job.pk, tries=job.tries, heartbeat=job.heartbeat)
    if job.tries >= _MOST_TRIES:
        message = (
            "It was cut off three times. The database may have been unavailable, or the server "
            "short of memory or disk space."
        )
        row.update(state=Job.State.FAILED, message=message)
        return None
    job.tries += 1
    return job if row.update(state=Job.State.RUNNING, tries=job.tries, heartbeat=now) else None


def run(pk: int, tries: int) -> None:
    """`tries` tells this claim from a later one, which then has the only right to save."""
    claimed = Job.objects.filter(pk=pk, tries=tries, state=Job.State.RUNNING)
    job = claimed.get()
    try:
        with _heartbeat(claimed):
            save = import_string(job.task)(job, **job.arguments)
        with transaction.atomic():
            if claimed.update(state=Job.State.DONE):
                Job.objects.filter(pk=pk).update(message=save())
    except DocimoError as error:
        claimed.update(state=Job.State.FAILED, message=str(error))
    except Exception as error:
        if is_outage(error):
            LOG.exception("The database was unavailable during job %s, which will run again", pk)
            return
        LOG.exception("Job %s failed", pk)
        claimed.update(state=Job.State.FAILED, message="It met a fault, which the server logged.")


def hand_back(job: Job) -> None:
    """Its process is known to be dead, so nobody need wait for the lease to run out."""
    Job.objects.filter(pk=job.pk, tries=job.tries, state=Job.State.RUNNING).update(heartbeat=None)


def run_waiting() -> None:
    """In this process."""
    while job := claim_next():
        run(job.pk, job.tries)


class _LastMessage(logging.Handler):
    text = "Starting"

    def emit(self, record: logging.LogRecord) -> None:
        self.text = record.getMessage()


@contextmanager
def _heartbeat(claimed: QuerySet[Job]) -> Iterator[None]:
    last, over = _LastMessage(), threading.Event()

    def beat() -> None:
        while not over.wait(1):
            with suppress(DatabaseFault):
                claimed.update(heartbeat=timezone.now(), message=last.text)
            connection.close()

    progress.LOG.addHandler(last)
    progress.LOG.setLevel(logging.INFO)
    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
        progress.LOG.removeHandler(last)
