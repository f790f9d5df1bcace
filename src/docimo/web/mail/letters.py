"""What each mail says."""

from email.utils import formataddr, parseaddr

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from docimo.web.accounts import links
from docimo.web.accounts.addresses import smtp_address
from docimo.web.ballots.views import tasks_of
from docimo.web.mail.models import Mail
from docimo.web.mail.smtp import sender_address
from docimo.web.phrases import Phrases
from docimo.web.templating import moment


def letter(mail: Mail) -> EmailMessage | None:
    """None if it has become needless. Its link is new, and lasts for its full time from now."""
    person, campaign, title = mail.person, mail.campaign, settings.CONFIG.title
    if campaign is None:
        if timezone.now() - mail.queued > links.ASKED_FOR:
            return None
        say = Phrases(mail.language or settings.LANGUAGE_CODE)
        link = links.sign_in_link(person, links.ASKED_FOR, mail.next_path)
        subject, body = say("link_subject", title=title), say("link_body", title=title, link=link)
    else:
        if not (owed := tasks_of(person, Q(campaign=campaign))["owed"]):
            return None
        say = Phrases(person.language or campaign.definition.languages[0])
        subject = say(f"{mail.kind}_subject", campaign=campaign)
        body = say(
            "campaign_body",
            opening=say(f"{mail.kind}_opening"),
            courses="\n".join(f"- {evaluation.run.course}" for evaluation in owed),
            closes=moment(campaign.closes, campaign.time_zone),
            link=links.sign_in_link(person, links.INVITED, reverse("to-do")),
        )
    # The same for every try, so that a mail system can drop a repeat.
    identity = f"<{mail.pk}.{mail.queued:%Y%m%d%H%M%S%f}@{settings.ALLOWED_HOSTS[0]}>"
    headers = {"Message-ID": identity, "Auto-Submitted": "auto-generated"}
    subject = " ".join(subject.split())
    sender = formataddr((parseaddr(settings.CONFIG.sender)[0], sender_address()))
    return EmailMessage(subject, body, sender, [smtp_address(person.email)], headers=headers)
