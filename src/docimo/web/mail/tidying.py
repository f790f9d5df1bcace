"""Clearing the outbox of what time has overtaken. Any server may, as often as it likes."""

from django.db.models import QuerySet
from django.utils import timezone

from docimo.web.accounts.links import ASKED_FOR
from docimo.web.campaigns.models import Campaign, is_open
from docimo.web.mail.folder import delete_links_in_folder
from docimo.web.mail.models import Mail


def tidy_outbox() -> None:
    now = timezone.now()
    # The time at which someone signed in can help to name their ballot.
    expired = Mail.objects.filter(campaign=None, queued__lte=now - ASKED_FOR)
    if expired.exists():
        expired.delete()
    delete_links_in_folder(now - ASKED_FOR)

    cut_off = Mail.objects.filter(state=Mail.State.SENDING, due__lte=now)
    _change(cut_off.filter(handed_over=False), Mail.State.WAITING)
    _change(
        cut_off.filter(handed_over=True),
        Mail.State.UNCONFIRMED,
        "The service stopped before the mail server had answered.",
    )
    closed = Campaign.objects.exclude(is_open())
    _change(
        Mail.objects.filter(state=Mail.State.WAITING, campaign__in=closed),
        Mail.State.SKIPPED,
        "The campaign closed first.",
    )


def _change(mail: QuerySet[Mail], state: Mail.State, remark: str = "") -> None:
    if mail.exists():  # On SQLite, even a write that changes nothing holds up ballots.
        mail.update(state=state, remark=remark)
