"""The rate, the daily limit, and servers that are slow to answer."""

import threading
from itertools import pairwise

import pytest

from docimo.domain.errors import InputError
from docimo.web.config import read_config
from docimo.web.mail import smtp
from docimo.web.mail.models import Mail
from docimo.web.mail.queueing import queue_due_mail
from docimo.web.mail.sending import send_some
from docimo.web.mail.tidying import tidy_outbox
from postbox import Postbox
from service import Service, field, roster
from tools import eventually
from world import person, words


def test_mail_keeps_to_the_rate_over_one_connection(postbox, received, invite, configure):
    configure(mail_per_minute=300)
    invite(5)
    assert len(received()) == 5
    times = Mail.objects.order_by("tried").values_list("tried", flat=True)
    assert min((b - a).total_seconds() for a, b in pairwise(times)) >= 0.2
    assert postbox.connections == 1


def test_a_link_takes_the_next_turn(received, invite, configure, wait):
    configure(mail_per_minute=1)
    invite(3)
    assert len(received()) == 1
    Mail.objects.create(person=person("anna"))
    assert received() == []
    wait(minutes=1)
    assert received() == ["anna"]


def test_bulk_mail_leaves_a_quarter_of_the_day_to_links(received, invite, configure, wait, office):
    configure(mail_per_day=8)
    campaign = invite(10)
    assert len(received()) == 6
    assert "share of the daily limit" in words(office.get(f"/campaigns/{campaign.pk}/"))
    for name in "abc":
        Mail.objects.create(person=person(name))
    assert received() == ["a", "b"]
    wait(hours=23, minutes=59)
    assert received() == []
    wait(hours=1, minutes=1)
    assert len(received()) == 4


def test_refused_mail_uses_none_of_the_daily_limit(postbox, received, invite, configure):
    configure(mail_per_day=4)
    invite(4)
    postbox.script["RCPT"] = {"s0@uni.example": "550 5.1.1 Unknown"}.get
    assert received() == ["s1", "s2", "s3"]


def test_the_limits_of_known_providers_apply_unless_others_are_set():
    def limits(host, **more):
        given = {"DOCIMO_SMTP_URL": f"smtp://{host}", "DOCIMO_MAIL_FROM": "q@uni.example"}
        config = read_config(given | more)
        return config.mail_per_minute, config.mail_per_day

    assert limits("SMTP.office365.com") == (30, 10_000)
    assert limits("smtp.gmail.com") == (None, 2_000)
    assert limits("smtp.gmail.com", DOCIMO_MAIL_PER_DAY="0") == (None, 0)
    with pytest.raises(InputError, match="DOCIMO_MAIL_PER_MINUTE"):
        limits("mail.uni.example", DOCIMO_MAIL_PER_MINUTE="30/min")


@pytest.mark.parametrize("fault", ["silence", "drop"])
def test_mail_that_was_not_acknowledged_is_not_repeated(
    postbox, received, invite, wait, monkeypatch, fault
):
    invite(2)
    if fault == "drop":
        postbox.script["END"] = {"s0@uni.example": "drop"}.get
    else:
        monkeypatch.setattr(smtp, "ACCEPTANCE_SECONDS", 1)
        postbox.delays["s0@uni.example"] = 30
    assert received() == ["s0"]
    wait(hours=1)
    assert received() == ["s1"]
    assert Mail.objects.get(person__number="S0").state == "unconfirmed"


@pytest.mark.parametrize(("step", "again"), [("announce", ["s0"]), ("transmit", [])])
def test_a_crash_repeats_only_what_cannot_have_gone(
    received, invite, wait, monkeypatch, step, again
):
    def crash(*_):
        raise SystemExit

    invite(1)
    with monkeypatch.context() as patched, pytest.raises(SystemExit):
        patched.setattr(smtp.Connection, step, crash)
        received()
    assert received() == []
    wait(minutes=25)
    assert received() == again
    assert Mail.objects.get().state == ("sent" if again else "unconfirmed")


@pytest.mark.parametrize("step", ["announce", "transmit"])
def test_a_try_that_outlasts_its_lease_gives_one_copy(
    postbox, received, invite, wait, monkeypatch, step
):
    usual = getattr(smtp.Connection, step)

    def slowly(*arguments):
        usual(*arguments)
        monkeypatch.setattr(smtp.Connection, step, usual)
        wait(minutes=26)
        tidy_outbox()  # As another server would.
        send_some()

    invite(1)
    monkeypatch.setattr(smtp.Connection, step, slowly)
    assert received() == ["s0"]
    assert Mail.objects.get().state == "sent"


def test_no_mail_is_begun_once_the_server_is_stopping(postbox, invite):
    invite(3)
    queue_due_mail()
    stopping = threading.Event()
    postbox.script["END"] = lambda _: stopping.set()
    assert not send_some(stopping)
    assert sorted(Mail.objects.values_list("state", flat=True)) == ["sent", "waiting", "waiting"]


def test_a_slow_acceptance_holds_up_no_link_and_survives_a_stop(tmp_path):
    with Postbox() as postbox, Service(tmp_path / "data", **postbox.settings) as service:
        postbox.delays["s0@uni.example"] = 22
        office = service.first_office()
        office.import_roster(roster(1))
        office.open_campaign(invites="on")
        eventually(lambda: postbox.recipients)
        service.visitor().submit("/sign-in/", email="office@uni.example")
        states = "SELECT state FROM mail_mail ORDER BY id"
        eventually(lambda: service.sql(states) == [("sending",), ("sent",)], 20)
        service.stop()
        assert service.sql(states) == [("sent",), ("sent",)]
        assert postbox.recipients == ["s0@uni.example", "office@uni.example"]


@pytest.mark.postgresql
def test_servers_share_the_back_off_and_the_rate(tmp_path):
    with (
        Postbox() as postbox,
        Service(tmp_path / "first", MAIL_PER_MINUTE="300", **postbox.settings) as first,
        Service(tmp_path / "second", **first.settings),
    ):
        postbox.script["AUTH"] = "535 5.7.8 Wrong password"
        office = first.first_office()
        office.import_roster(roster(20))
        office.open_campaign(invites="on")
        eventually(lambda: first.sql("SELECT 1 FROM mail_mailserver WHERE failures >= 3"))
        assert postbox.connections == 3
        postbox.script.clear()
        office.submit("/mail/", seen=field(office.get("/mail/").text, "seen"))
        eventually(lambda: first.sql("SELECT DISTINCT state FROM mail_mail") == [("sent",)])
        times = [time for (time,) in first.sql("SELECT tried FROM mail_mail ORDER BY tried")]
    assert len(postbox.recipients) == len(set(postbox.recipients)) == 20
    assert min((b - a).total_seconds() for a, b in pairwise(times)) >= 0.2
