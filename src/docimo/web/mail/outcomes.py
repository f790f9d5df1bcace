"""Recording how a try ended, for the mail and for the mail server."""

import re
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from docimo.web.accounts.addresses import smtp_address
from docimo.web.mail import pacing
from docimo.web.mail.models import Mail, MailServer
from docimo.web.mail.replies import NotSent, Stage, Verdict
from docimo.web.mail.smtp import sender_address

_FIRST_WAIT = timedelta(seconds=15)
_LONGEST_WAIT, _LONGEST_WAIT_FOR_LINKS = timedelta(hours=1), timedelta(minutes=2)
_MOST_REFUSALS = 105
"""These take four days, the least that RFC 5321 (4.5.4.1) suggests before giving up."""
_SUSPICIOUS_RUN = 10
"""So many refusals in a row point to the server, whatever their codes say."""
_REMARK = 200


def own_row(mail: Mail) -> QuerySet[Mail]:
    """The mail's row, unless another try has begun since."""
    return Mail.objects.filter(pk=mail.pk, tried=mail.tried)


def record_acceptance(mail: Mail) -> None:
    with pacing.changing_server() as server:
        own_row(mail).update(state=Mail.State.SENT, remark="")
        pacing.resume(server)
        server.refusals = 0
        server.refusing_since = None
        server.accepted = timezone.now()


def record_fault(mail: Mail, fault: NotSent) -> bool:
    """True if other mail can go on."""
    assert mail.tried
    recipient = smtp_address(mail.address)
    verdict = fault.verdict(sender_address(), recipient)
    # The server's row outlasts the record of a sign-in link, so it must not name the recipient.
    nameless = re.sub(re.escape(recipient), "…", str(fault), flags=re.IGNORECASE)[:_REMARK]
    changes: dict[str, Any] = {"state": Mail.State.WAITING, "due": timezone.now()}
    if fault.code and fault.stage is not Stage.SESSION:
        longest = _LONGEST_WAIT if mail.campaign_id else _LONGEST_WAIT_FOR_LINKS
        changes["refusals"] = mail.refusals + 1
        changes["due"] += pacing.doubling(_FIRST_WAIT, mail.refusals + 1, longest)
    with pacing.changing_server() as server:
        if verdict is Verdict.UNCONFIRMED:
            changes["state"] = Mail.State.UNCONFIRMED
        else:
            pacing.count_mail(server, mail.tried, -1)
        if verdict in (Verdict.SERVER, Verdict.UNCONFIRMED):
            pausing = True
        else:
            pausing = _count_refusal(server, mail)
            if server.refusals < _SUSPICIOUS_RUN:
                pacing.resume(server)
                if verdict is Verdict.REJECTED or _is_hopeless(server, mail):
                    changes["state"] = Mail.State.FAILED
        if pausing:
            pacing.pause(server, nameless)
        own_row(mail).update(remark=str(fault)[:_REMARK], **changes)
    return not pausing


def _count_refusal(server: MailServer, mail: Mail) -> bool:
    """True if the run of refusals calls for a pause. Those that failed in it then wait again."""
    if mail.refusals and server.refusals < _SUSPICIOUS_RUN:
        return False  # That a mail is refused once more says nothing about the server.
    server.refusals += 1
    server.refusing_since = server.refusing_since or mail.tried
    if server.refusals == _SUSPICIOUS_RUN:
        in_run = Mail.objects.filter(tried__gte=server.refusing_since, refusals=1)
        in_run.filter(state=Mail.State.FAILED).update(state=Mail.State.WAITING)
    return server.refusals % _SUSPICIOUS_RUN == 0


def _is_hopeless(server: MailServer, mail: Mail) -> bool:
    """It has been refused for days, and the server took other mail during its last wait."""
    if mail.refusals < _MOST_REFUSALS or server.accepted is None:
        return False
    return server.accepted > mail.due - _LONGEST_WAIT
