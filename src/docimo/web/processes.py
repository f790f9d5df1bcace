"""What the server's child processes run. This module is imported before Django is set up."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import django

from docimo.web.logs import Discreet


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


def allow_many_connections() -> None:
    """A service may usually open only 1,024 files and sockets, unless it asks for more."""
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def limit_memory(most_bytes: int) -> None:
    """Only Linux enforces it."""
    if sys.platform == "linux":
        import resource

        inherited, _ = resource.getrlimit(resource.RLIMIT_DATA)
        if inherited == resource.RLIM_INFINITY or inherited > most_bytes:
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))


def peak_memory() -> int:
    """In bytes. It is 0 where the system does not tell."""
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def give_way_to_workers() -> None:
    """Workers get the processor first, and are killed last when the machine's memory runs out."""
    if sys.platform == "linux":
        os.nice(5)
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")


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
