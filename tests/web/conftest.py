from contextlib import ExitStack
from dataclasses import replace

import pytest

from service import Service
from stored import kept_log
from world import client_of, make_campaign, make_run, person


@pytest.fixture
def configure(settings):
    def change(**fields):
        settings.CONFIG = replace(settings.CONFIG, **fields)

    return change


@pytest.fixture
def office(db):
    return client_of(person("office", is_office=True))


@pytest.fixture
def evaluation(db):
    """Of LAW1, taught by Anna to six students, in an open campaign."""
    return make_campaign(make_run().term).evaluations.get()


@pytest.fixture
def log_position():
    """Call it with a service before the part whose write-ahead log is to be copied."""
    with ExitStack() as kept:
        yield lambda service: kept.enter_context(kept_log(service))


@pytest.fixture
def service(tmp_path):
    with Service(tmp_path / "data") as running:
        yield running
