from datetime import timedelta

import pytest
from django.utils import timezone

from docimo.web.config import read_config
from docimo.web.mail.models import Mail
from docimo.web.mail.queueing import queue_due_mail
from docimo.web.mail.sending import send_some
from docimo.web.mail.tidying import tidy_outbox
from postbox import Postbox
from world import make_campaign, make_run


@pytest.fixture
def chores():
    def do():
        """Twice over, as after a restart."""
        for _ in range(2):
            tidy_outbox()
            queue_due_mail()
            while send_some():
                pass

    return do


@pytest.fixture
def use(configure):
    def point_at(server):
        config = read_config({f"DOCIMO_{name}": value for name, value in server.settings.items()})
        configure(smtp=config.smtp, sender=config.sender)

    return point_at


@pytest.fixture
def postbox(use):
    with Postbox() as box:
        use(box)
        yield box


@pytest.fixture
def received(postbox, chores):
    def names():
        """Do the chores, and say who got mail."""
        postbox.letters.clear()
        postbox.recipients.clear()
        chores()
        return sorted(address.partition("@")[0] for address in postbox.recipients)

    return names


@pytest.fixture
def wait(monkeypatch):
    """Moves the service's clock on."""

    real_now, passed = timezone.now, timedelta()
    monkeypatch.setattr(timezone, "now", lambda: real_now() + passed)
    monkeypatch.setattr(Mail._meta.get_field("queued"), "get_default", timezone.now)

    def move(**span):
        nonlocal passed
        passed += timedelta(**span)

    return move


@pytest.fixture
def invite(db):
    def open_campaign(students):
        closes = timezone.now() + timedelta(days=30)
        return make_campaign(make_run(students=students).term, invites=True, closes=closes)

    return open_campaign
