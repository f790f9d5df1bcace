from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from docimo.domain.errors import InputError
from docimo.web.catalogue.models import Term
from docimo.web.jobs import running
from docimo.web.jobs.models import Job, enqueue
from docimo.web.logs import LOG, Discreet

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def task(monkeypatch):
    def add_term(job, name):
        def save():
            Term.objects.create(name=name)
            if name == "bad":
                raise InputError("No good.")
            if name == "outage":
                raise OperationalError
            return f"Added {name}."

        return save

    monkeypatch.setattr(running, "import_string", lambda _: add_term)


def test_a_failed_job_changes_nothing_and_says_why(office):
    bad, good = (enqueue("Add", "task", None, "/", name=name) for name in ("bad", "good"))
    assert office.get(f"/jobs/{bad.pk}/").headers["Refresh"]
    running.run_waiting()
    assert [term.name for term in Term.objects.all()] == ["good"]
    assert "nothing was changed. No good." in office.get(f"/jobs/{bad.pk}/").text
    assert "Added good." in office.get(f"/jobs/{good.pk}/").text


def test_a_broken_constraint_fails_a_job_at_once_and_the_log_says_which(caplog, monkeypatch):
    monkeypatch.setattr(LOG, "propagate", True)
    for name in ("Remark", "Remark", "next"):
        enqueue("Add", "task", None, "/", name=name)
    running.run_waiting()
    states = Job.objects.order_by("pk").values_list("state", "tries")
    assert list(states) == [("done", 1), ("failed", 1), ("done", 1)]
    logged = Discreet().format(caplog.records[-1])
    assert "IntegrityError" in logged and "catalogue_term" in logged and "Remark" not in logged


def test_an_outage_leaves_a_job_to_run_again():
    enqueue("Add", "task", None, "/", name="outage")
    running.run_waiting()
    assert Job.objects.get().state == "running" and not Term.objects.exists()


def test_a_job_whose_server_falls_silent_is_taken_over_and_saved_once(monkeypatch):
    enqueue("Add", "task", None, "/", name="once")
    first, slow = running.claim_next(), running.import_string("")
    assert running.claim_next() is None

    def overtaken(job, name):
        Job.objects.update(heartbeat=timezone.now() - running.LEASE - timedelta(seconds=1))
        monkeypatch.setattr(running, "import_string", lambda _: slow)
        running.run_waiting()
        return slow(job, "twice")

    monkeypatch.setattr(running, "import_string", lambda _: overtaken)
    running.run(first.pk, first.tries)
    assert [term.name for term in Term.objects.all()] == ["once"]
