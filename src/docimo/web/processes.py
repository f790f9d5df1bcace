"""What the server's child processes run. This module is imported before Django is set up."""

import logging
import multiprocessing
import os
import signal
import threading
from multiprocessing.connection import Connection

import django

from docimo.web.logs import Discreet
from docimo.web.resources import give_way_to_workers


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "docimo.web.settings"
    django.setup()
    if logging.lastResort:  # It prints for every library that has no handler of its own.
        logging.lastResort.setFormatter(Discreet())


def end_with_parent() -> None:
    """A child that outlived a killed server would hold on to its port."""

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=(parent,), daemon=True).start()


def answer_heavy_requests(worker: Connection) -> None:
    end_with_parent()
    give_way_to_workers()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Its worker ends it.
    # With a thread for each core, a large machine would spend the memory limit on their buffers.
    os.environ.setdefault("POLARS_MAX_THREADS", str(min(os.cpu_count() or 1, 4)))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    set_up_django()
    from docimo.web.heavy.child import serve

    serve(worker)


def run_job(pk: int, tries: int) -> None:
    end_with_parent()
    give_way_to_workers()
    set_up_django()
    from docimo.web.database import use_pool
    from docimo.web.jobs.running import run

    use_pool(2)  # One is for its heartbeat.
    run(pk, tries)
