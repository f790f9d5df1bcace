"""Against Debian's Postfix, which requires STARTTLS here."""

import pytest
from django.conf import settings

from docimo.web.accounts.models import Person
from docimo.web.mail.checking import check_mail
from docimo.web.mail.models import Mail
from postfix import Postfix
from tools import eventually

REFUSE_SENDER = (
    "smtpd_sender_restrictions = check_sender_access "
    "inline:{ {q@uni.example = 553 5.7.1 not owned by this user} }"
)


@pytest.fixture
def postfix(use):
    with Postfix() as server:
        use(server)
        yield server


def levels():
    return [level for level, _ in check_mail(settings.CONFIG)]


def test_mail_goes_under_starttls_to_exactly_its_address(postfix, invite, chores):
    assert levels() == ["ok"]
    invite(3)
    Person.objects.filter(number="S0").update(email="gone@uni.example")
    Person.objects.filter(number="S1").update(email="a@straße.example")
    chores()
    eventually(lambda: len(postfix.delivered()) == 2)
    assert postfix.delivered() == ["a@xn--strae-oqa.example", "s2@uni.example"]
    assert "starttls=1" in postfix.log
    assert Mail.objects.get(state="failed").remark.startswith("550 5.1.1 <gone@uni.example>")


def test_mail_waits_while_the_sender_is_refused(postfix, invite, chores, wait):
    postfix.restart(REFUSE_SENDER)
    assert levels() == ["problem"]
    invite(25)
    chores()
    assert Mail.objects.filter(state="waiting").count() == 25
    assert Mail.objects.get(tries=1).remark.startswith("553 5.7.1 <q@uni.example>")
    postfix.restart()
    wait(minutes=1)
    chores()
    eventually(lambda: len(postfix.delivered()) == 25)
    assert len(set(postfix.delivered())) == 25


@pytest.mark.parametrize(("policy", "level"), [("encrypt", "problem"), ("may", "ok")])
def test_without_a_certificate_check_fails_only_if_mail_would_stick(postfix, policy, level):
    postfix.restart(f"smtpd_tls_chain_files = /absent.pem\nsmtpd_tls_security_level = {policy}")
    assert levels() == [level]
