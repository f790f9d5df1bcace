"""What mail is stuck and why, and sending it again."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from docimo.web.campaigns.duties import owing
from docimo.web.campaigns.models import Campaign, is_open
from docimo.web.mail import pacing
from docimo.web.mail.models import Mail, of_people


@dataclass(frozen=True)
class Outlook:
    """How things stand with one campaign's mail, or with all mail."""

    seen: datetime
    waiting: int
    deferred: int
    failed: int
    unconfirmed: int
    reasons: list[str]
    """The latest reason for each of the three kinds of stuck mail."""
    server_fault: str
    next_try: datetime
    limit_ends: datetime | None


def stuck_mail() -> QuerySet[Mail]:
    """Each student's latest mail in an open campaign, if it was tried and has not gone."""
    later = Mail.objects.filter(
        campaign=OuterRef("campaign"), person=OuterRef("person"), pk__gt=OuterRef("pk")
    ).exclude(state=Mail.State.SKIPPED)
    ended = Q(state__in=(Mail.State.FAILED, Mail.State.UNCONFIRMED))
    deferred = Q(state=Mail.State.WAITING, refusals__gt=0)
    return Mail.objects.filter(ended | deferred, is_open("campaign__"), ~Exists(later))


def outlook(campaign: Campaign | None = None) -> Outlook:
    seen = timezone.now()
    within = Q(campaign=campaign) if campaign else Q()
    waiting = Mail.objects.filter(within, state=Mail.State.WAITING).count()
    stuck = stuck_mail().filter(within)
    counts = dict(stuck.values_list("state").annotate(Count("pk")))
    latest = stuck.order_by("-tried").values_list("remark", flat=True)
    reasons = {remark for state in counts for remark in latest.filter(state=state)[:1]}
    server = pacing.mail_server()
    return Outlook(
        seen=seen,
        waiting=waiting,
        deferred=counts.get(Mail.State.WAITING, 0),
        failed=counts.get(Mail.State.FAILED, 0),
        unconfirmed=counts.get(Mail.State.UNCONFIRMED, 0),
        reasons=sorted(reasons - {""}),
        server_fault=server.remark if waiting else "",
        next_try=pacing.pause_ends(server, for_link=False) or seen,
        limit_ends=pacing.limit_ends(server, for_link=False) if waiting else None,
    )


def send_again(chosen: Q, seen: datetime) -> int:
    """Queue the stuck mail that was chosen on a page made at `seen`, and return how much.

    Whatever has been tried since then is left alone, so an old page repeats nothing.
    """
    queued = 0
    with pacing.changing_server() as server:
        if server.paused and server.paused <= seen:
            server.paused = None
        stuck = stuck_mail().filter(chosen, tried__lte=seen)
        stuck = stuck.exclude(state=Mail.State.WAITING, due__lte=timezone.now())
        for campaign in set(stuck.values_list("campaign", flat=True)):
            rows = stuck.filter(campaign=campaign)
            owed = owing(campaign, Q(person__in=rows.values("person")))
            finished = set(rows.values_list("person", flat=True)) - owed
            for needless in of_people(rows, finished):
                needless.update(state=Mail.State.SKIPPED, remark="The student owes no form.")
            queued += rows.update(state=Mail.State.WAITING, due=timezone.now())
    return queued
