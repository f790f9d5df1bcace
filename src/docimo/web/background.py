"""The chores that every server does beside its requests."""

import multiprocessing
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.db import close_old_connections, connection

from docimo.files.scratch import clear_abandoned
from docimo.web.accounts.throttle import forget_old_attempts
from docimo.web.jobs.running import claim_next, hand_back
from docimo.web.logs import LOG
from docimo.web.mail.queueing import queue_due_mail
from docimo.web.mail.sending import send_held_up_links, send_some
from docimo.web.mail.tidying import tidy_outbox
from docimo.web.processes import run_job
from docimo.web.retention.chore import apply_retention
from docimo.web.uploads.models import forget_old_uploads

Chore = Callable[[], bool | None]
"""It returns True if it has more to do."""
_HOURS = 3600
_RETRY_SECONDS = 60
_STOP_SECONDS = 25


class Chores:
    """They start at once, and each is repeated in a thread of its own."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        pauses: dict[Chore, float] = {
            self._send_mail: 0.5,
            self._send_held_up_links: 1,
            tidy_outbox: 10,
            queue_due_mail: 2,
            self._do_a_job: 0.5,
            tidy: 30,
            apply_retention: 6 * _HOURS,
        }
        self._threads = [
            threading.Thread(target=self._repeat, args=pair, daemon=True) for pair in pauses.items()
        ]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Let the mail in hand go out, and leave the job in hand to the next server."""
        self._stopping.set()
        deadline = time.monotonic() + _STOP_SECONDS
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))
        clear_abandoned()  # The job in hand was killed.

    def _send_mail(self) -> bool:
        return send_some(self._stopping)

    def _send_held_up_links(self) -> bool:
        return send_held_up_links(self._stopping)

    def _do_a_job(self) -> bool:
        """In a process of its own, which returns its memory and cannot take the server down."""
        if (job := claim_next()) is None:
            return False
        close_old_connections()
        spawn = multiprocessing.get_context("spawn")
        child = spawn.Process(target=run_job, args=(job.pk, job.tries), daemon=True)
        child.start()
        while child.is_alive():
            child.join(0.2)
            if self._stopping.is_set():
                child.kill()
        if (child.exitcode or 0) < 0:
            hand_back(job)
        return True

    def _repeat(self, chore: Chore, seconds: float) -> None:
        """A fault is logged once while it lasts."""
        failing = False
        while not self._stopping.is_set():
            try:
                more, failing = chore(), False
            except Exception:
                if not failing:
                    LOG.exception("%s failed, and will be tried again", chore.__name__)
                connection.close()
                more, failing = False, True
            close_old_connections()  # The pool gets its connection back.
            if not more:
                self._stopping.wait(min(seconds, _RETRY_SECONDS) if failing else seconds)
        connection.close()


def tidy() -> None:
    forget_old_attempts()
    forget_old_uploads()
    clear_abandoned()
    clear_abandoned(settings.CONFIG.data)
