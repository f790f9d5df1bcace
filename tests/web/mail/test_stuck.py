"""The office sees what is stuck, and sends it again."""

import pytest
from django.utils import timezone

from docimo.web.accounts.models import Person
from docimo.web.campaigns.coverage import follow_roster
from docimo.web.campaigns.models import Campaign
from docimo.web.mail.models import Mail
from docimo.web.mail.queueing import remind
from service import field
from world import answer, client_of, person, words


@pytest.fixture
def campaign(postbox, received, invite):
    """The invitations of s0 and s1 have failed, and the server would now take them."""
    campaign = invite(3)
    postbox.script["RCPT"] = lambda to: None if to.startswith("s2") else "550 5.1.1 No such user"
    assert received() == ["s2"]
    postbox.script.clear()
    return campaign


def button(office, **fields):
    """Load the log now, and return a function that presses a button on it."""
    form = {"seen": field(office.get("/mail/").text, "seen")} | fields
    return lambda: words(office.post("/mail/", form, follow=True))


def test_both_pages_say_what_failed_and_why(campaign, office):
    for path in ("/mail/", f"/campaigns/{campaign.pk}/"):
        assert "2 failed" in words(office.get(path))
        assert "550 5.1.1 No such user" in words(office.get(path))
    listed = words(office.get(f"/mail/?campaign={campaign.pk}&q=stuck"))
    assert "s0@" in listed and "s2@" not in listed


def test_both_pages_say_that_the_server_refuses_and_can_try_it_now(
    postbox, received, invite, office
):
    campaign = invite(3)
    postbox.script["AUTH"] = "535 5.7.8 Wrong password"
    received()
    for path in ("/mail/", f"/campaigns/{campaign.pk}/"):
        assert "3 waiting" in words(office.get(path))
        assert "535 5.7.8 Wrong password" in words(office.get(path))
    postbox.script.clear()
    button(office)()
    assert received() == ["s0", "s1", "s2"]
    assert "not taking mail" not in words(office.get("/mail/"))


def test_pressing_twice_sends_once(campaign, received, office):
    press = button(office, campaign=campaign.pk)
    assert "Queued 2 messages again" in press()
    assert "Queued 2" not in press()
    assert received() == ["s0", "s1"]
    assert "Nothing was queued" in press()
    assert received() == []


def test_an_unconfirmed_mail_is_repeated_only_by_name_and_not_from_an_old_page(
    campaign, postbox, received, office, wait
):
    Mail.objects.filter(person__number="S0").update(state="unconfirmed")
    button(office)()
    assert received() == ["s1"]
    press = button(office, mail=Mail.objects.get(person__number="S0").pk)
    postbox.script["END"] = "drop"
    press()
    assert received() == ["s0"]
    assert "Nothing was queued" in press()
    wait(hours=1)
    assert received() == []


def test_nothing_is_sent_again_after_the_close(campaign, received, office):
    press = button(office)
    Campaign.objects.update(closes=timezone.now())
    assert "Nothing was queued" in press()
    assert received() == []


def test_a_student_who_has_finished_is_left_out(campaign, received, office):
    press = button(office)
    answer("s0", campaign.evaluations.get(), {"decline": "1"})
    assert "Queued 1 message again" in press()
    assert received() == ["s1"]
    assert "is stuck" not in words(office.get("/mail/"))


def test_only_a_students_latest_mail_is_sent_again(campaign, postbox, received, office):
    postbox.script["RCPT"] = {"s0@uni.example": "550 5.1.1 No such user"}.get
    remind(campaign)
    assert received() == ["s1", "s2"]
    postbox.script.clear()
    button(office)()
    assert received() == ["s0"]


def test_only_the_office_can_send_again(campaign, received):
    assert client_of("anna").post("/mail/", {"seen": timezone.now()}).status_code == 403
    assert received() == []


@pytest.mark.parametrize("name", ["s0", "s2"])
def test_a_corrected_address_gets_one_new_invitation(campaign, received, office, name):
    """The server refused the one, and the other may have bounced after it was accepted."""
    path = f"/people/{person(name).pk}/"
    for expected in (["right"], []):
        office.post(path, {"email": "right@uni.example", "number": name})
        assert received() == expected


def test_so_does_one_that_an_import_corrects_while_a_reminder_waits(campaign, postbox, received):
    remind(campaign)
    Person.objects.filter(number="S0").update(email="right@uni.example")
    follow_roster()
    assert received() == ["right", "s1", "s2"]
    assert Mail.objects.get(address="right@uni.example").kind == "invitation"
