"""What the server's child processes run. This module is imported before Django is set up."""

import logging
import multiprocessing
import os
import threading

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


def run_job(pk: int, tries: int) -> None:
    end_with_parent()
    set_up_django()
    from docimo.web.database import use_pool
    from docimo.web.jobs.running import run

    use_pool(2)  # One is for its heartbeat.
    run(pk, tries)
