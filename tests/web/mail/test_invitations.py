"""Invitations and reminders, against a real SMTP server."""

import re
from contextlib import closing
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from django.utils import timezone

from docimo.web.accounts.links import holder_of
from docimo.web.accounts.models import Person
from docimo.web.campaigns.coverage import follow_roster
from docimo.web.campaigns.models import Campaign
from docimo.web.config import read_config
from docimo.web.mail import sending
from docimo.web.mail.letters import letter as write_letter
from docimo.web.mail.models import Mail, MailServer
from docimo.web.mail.queueing import queue_due_mail, remind
from docimo.web.mail.sending import send_some
from docimo.web.mail.smtp import Connection
from docimo.web.mail.tidying import tidy_outbox
from world import answer, make_campaign, make_run, person


@pytest.fixture
def campaign(db):
    make_run("LAW2", students=1)
    return make_campaign(make_run(students=3).term, invites=True, name="Spring\nBcc: x@uni.example")


def test_each_student_is_invited_once_in_their_language(postbox, received, campaign):
    Person.objects.filter(number="S0").update(language="it")
    assert received() == ["s0", "s1", "s2"]
    first = min(postbox.letters, key=lambda letter: letter["To"])
    assert "dicci" in first["Subject"] and first["Bcc"] is None
    assert "LAW1" in first.get_content() and "LAW2" in first.get_content()
    campaign.evaluations.first().run.enrolments.create(person=person("late"))
    follow_roster()
    assert received() == ["late"]


def test_reminders_go_once_to_those_who_still_owe(postbox, received, campaign):
    received()
    law = campaign.evaluations.get(run__course__code="LAW1")
    answer("s0", law, {"decline": "1"})
    answer("s1", law, {"q0-aims": "0"})
    Campaign.objects.update(remind_every=1)
    assert received() == ["s0", "s2"]
    assert "LAW1" not in min(postbox.letters, key=lambda letter: letter["To"]).get_content()
    assert remind(campaign) == 0


def test_whoever_finishes_meanwhile_is_skipped(postbox, received, campaign):
    queue_due_mail()
    answer("s1", campaign.evaluations.get(run__course__code="LAW1"), {"decline": "1"})
    assert received() == ["s0", "s2"]
    assert Mail.objects.get(person__number="S1").state == "skipped"


def test_a_sign_in_link_goes_ahead_of_invitations(postbox, received, campaign):
    queue_due_mail()
    Mail.objects.create(person=person("anna"))
    received()
    assert postbox.recipients[0] == "anna@uni.example"


def test_a_line_that_begins_with_a_full_stop_arrives_whole(postbox):
    with closing(Connection()) as connection:
        connection.announce("a@uni.example")
        connection.transmit(b"Subject: x\r\n\r\n.\r\n.net\r\n")
    assert postbox.letters[0].get_content().split() == [".", ".net"]


def test_a_link_that_waited_is_good_and_one_that_expired_is_not_sent(postbox, db):
    Mail.objects.create(person=person("old"), queued=timezone.now() - timedelta(minutes=30))
    Mail.objects.create(person=person("new"), queued=timezone.now() - timedelta(minutes=29))
    send_some()
    assert postbox.recipients == ["new@uni.example"]
    token = parse_qs(urlsplit(re.search(r"http\S+", postbox.letters[0].get_content())[0]).query)
    assert holder_of(token["token"][0]) == (person("new"), True)


def test_the_record_of_a_sign_in_goes_when_its_link_expires(postbox, received, campaign, wait):
    postbox.script["RCPT"] = {"bob@uni.example": "550 5.4.5 No more to <bob@uni.example>"}.get
    Mail.objects.create(person=person("anna"))
    received()
    Mail.objects.create(person=person("bob"))
    wait(minutes=29)
    received()
    assert Mail.objects.filter(kind="link").count() == 2
    wait(minutes=1)
    tidy_outbox()
    assert [mail.kind for mail in Mail.objects.all()] == ["invitation"] * 3
    assert MailServer.objects.get().remark == "550 5.4.5 No more to <…>"


def test_an_expired_link_leaves_the_mail_folder(campaign, chores, configure, tmp_path, wait):
    configure(data=tmp_path)
    Mail.objects.create(person=person("anna"))
    chores()
    assert len([*tmp_path.glob("mail/*")]) == 4
    wait(minutes=31)
    chores()
    assert [file.stem.partition("-")[2] for file in tmp_path.glob("mail/*")] == ["invitation"] * 3


def test_reopening_invites_those_whose_invitation_never_went(received, campaign):
    queue_due_mail()
    Campaign.objects.update(closes=timezone.now())
    assert received() == []
    Campaign.objects.update(closes=campaign.closes)
    follow_roster()
    assert received() == ["s0", "s1", "s2"]


def test_a_letter_that_cannot_be_written_does_not_stop_the_rest(
    postbox, received, campaign, monkeypatch
):
    def faulty(mail):
        return dict.fromkeys(("S1", "S2"), write_letter)[mail.person.number](mail)

    monkeypatch.setattr(sending, "letter", faulty)
    assert received() == ["s1", "s2"]
    assert Mail.objects.get(person__number="S0").state == "failed"


def test_without_smtp_mail_goes_to_a_folder_and_the_office_is_told(
    campaign, configure, tmp_path, office, settings
):
    settings.TEMPLATES = [*settings.TEMPLATES]  # They keep the settings that they first saw.
    configure(data=tmp_path)
    queue_due_mail()
    send_some()
    assert len(list((tmp_path / "mail").glob("*.eml"))) == 3
    assert "No mail server is set" in office.get("/campaigns/").text


@pytest.mark.parametrize(
    ("url", "starttls", "implicit"),
    [("smtp://u:p%40@mail.uni.example", True, False), ("smtps://mail.uni.example", False, True)],
)
def test_mail_leaves_the_machine_only_under_tls(url, starttls, implicit):
    smtp = read_config({"DOCIMO_SMTP_URL": url, "DOCIMO_MAIL_FROM": "q@uni.example"}).smtp
    assert (smtp["use_tls"], smtp["use_ssl"]) == (starttls, implicit)
