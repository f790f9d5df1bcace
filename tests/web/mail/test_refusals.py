"""What each kind of refusal does, with the replies of Gmail and Microsoft 365."""

from collections import Counter
from itertools import count

import pytest

from docimo.web.mail.models import Mail, MailServer
from docimo.web.mail.queueing import queue_due_mail
from docimo.web.mail.sending import send_some
from world import person

GMAIL_QUOTA = "550-5.4.5 Daily user sending limit exceeded.\r\n550 5.4.5 x1.2 - gsmtp"
STORE = "STOREDRV.Submission.Exception"
ACCOUNT_FAULTS = [
    ("DATA", GMAIL_QUOTA),
    ("END", GMAIL_QUOTA),
    ("AUTH", "535 5.7.8 Username and Password not accepted. - gsmtp"),
    ("AUTH", "454 4.7.0 Too many login attempts - gsmtp"),
    ("MAIL", "550 5.7.1 Daily SMTP relay limit exceeded for customer - gsmtp"),
    ("RCPT", "421 4.7.0 Try again later, closing connection. - gsmtp"),
    ("END", f"554 5.2.0 {STORE}:SubmissionQuotaExceededException"),
    ("END", f"554 5.2.2 mailbox full; {STORE}:QuotaExceededException"),
    ("END", "550 5.2.252 Sender throttled due to continuous send as denied errors."),
    ("END", "432 4.3.2 Concurrent connections limit exceeded."),
    ("RCPT", "550 5.1.8 Access denied, bad outbound sender"),
    ("RCPT", "553 5.7.1 <q@uni.example>: Sender address rejected: not owned by user q"),
]
MISLEADING = [
    ("RCPT", "550 5.7.1 Daily SMTP relay limit exceeded for customer - gsmtp"),
    ("RCPT", "450 4.2.1 Peak SMTP relay limit exceeded for customer - gsmtp"),
    ("RCPT", "550 Kontingent erschoepft"),
    ("RCPT", "550 5.1.1 User unknown"),
    ("END", "554 5.6.0 Message refused"),
]


def states():
    return Counter(Mail.objects.values_list("state", flat=True))


@pytest.mark.parametrize(("step", "reply"), ACCOUNT_FAULTS + MISLEADING)
def test_all_mail_waits_while_the_account_is_refused(postbox, received, invite, wait, step, reply):
    invite(25)
    postbox.script[step] = reply
    assert received() == []
    assert postbox.connections == 1
    assert len(postbox.asked) <= (10 if (step, reply) in MISLEADING else 1)
    for _ in range(6):
        wait(hours=4)
        assert received() == []
        assert states() == {"waiting": 25}
    postbox.script.clear()
    wait(hours=1)
    assert received() == sorted(f"s{k}" for k in range(25))


def test_a_quota_that_comes_and_goes_loses_nothing(postbox, received, invite, wait):
    invite(30)
    tries = count()
    postbox.script["RCPT"] = lambda _: "550 5.7.1 Over the limit" if next(tries) % 3 else None
    got = []
    for _ in range(30):
        got += received()
        wait(hours=1)
    assert sorted(got) == sorted(f"s{k}" for k in range(30))


def test_a_refused_login_is_tried_ever_more_rarely(postbox, invite, wait):
    invite(25)
    postbox.script["AUTH"] = "535 5.7.139 Authentication unsuccessful"
    queue_due_mail()
    seconds = []
    for second in range(0, 1900, 5):
        before = postbox.connections
        send_some()
        if postbox.connections > before:
            seconds.append(second)
        wait(seconds=5)
    # The test's own running time can bring a try forward.
    assert seconds == pytest.approx([0, 5, 15, 35, 75, 155, 315, 635, 1235, 1835], abs=30)


def test_a_link_need_not_sit_out_a_long_pause(postbox, received, invite, wait):
    invite(1)
    postbox.server.stop()
    for _ in range(9):
        wait(minutes=10)
        assert received() == []
    postbox.start()
    Mail.objects.create(person=person("anna"))
    assert received() == []
    wait(minutes=2)
    assert received() == ["anna", "s0"]


@pytest.mark.parametrize(
    ("step", "reply", "state"),
    [
        ("RCPT", "550 5.1.1 The email account that you tried to reach does not exist", "failed"),
        ("RCPT", "550 5.1.10 RESOLVER.ADR.RecipientNotFound", "failed"),
        ("RCPT", "550 5.2.1 The email account that you tried to reach is disabled", "failed"),
        ("END", "552 5.3.4 Message size exceeds fixed limit", "failed"),
        ("RCPT", "452 4.2.2 The email account that you tried to reach is over quota", "waiting"),
        ("RCPT", "552 5.2.2 Mailbox full", "waiting"),
        ("RCPT", "550 Unknown", "waiting"),
        ("DATA", "451 4.3.0 Mail server temporarily rejected message", "waiting"),
        ("END", "451 4.3.0 Mail server temporarily rejected message", "waiting"),
    ],
)
def test_one_refused_mail_holds_up_no_other(postbox, received, invite, wait, step, reply, state):
    invite(20)
    postbox.script[step] = {"s0@uni.example": reply}.get
    assert len(received()) == 19
    assert Mail.objects.values_list("state", "remark").get(person__number="S0") == (state, reply)
    postbox.script.clear()
    wait(seconds=15)
    assert received() == (["s0"] if state == "waiting" else [])


def test_many_bad_addresses_fail_once_other_mail_is_accepted(postbox, received, invite, wait):
    invite(15)
    postbox.script["RCPT"] = lambda to: "550 5.1.1 Unknown" if to.startswith("s") else None
    received()
    assert states() == {"waiting": 15}
    Mail.objects.create(person=person("anna"))
    wait(minutes=1)
    assert received() == ["anna"]
    assert states() == {"failed": 15, "sent": 1}
    assert MailServer.objects.get().failures == 0


def test_an_unclear_refusal_is_final_after_four_days_in_which_others_went(
    postbox, received, invite, wait
):
    invite(1)
    postbox.script["RCPT"] = {"s0@uni.example": "550 Unknown"}.get
    for _ in range(110):
        received()
        wait(hours=1)
    assert states() == {"waiting": 1}
    Mail.objects.create(person=person("anna"))
    assert received() == ["anna"]
    assert states() == {"failed": 1, "sent": 1}


def test_a_reply_that_quotes_the_link_is_not_kept_whole(postbox, received, invite):
    invite(1)
    postbox.script["END"] = "554 5.7.1 Blocked http://uni.example/link/?token=abc:def here"
    received()
    assert Mail.objects.get().remark == "554 5.7.1 Blocked http://uni.example/link/?token=… here"
