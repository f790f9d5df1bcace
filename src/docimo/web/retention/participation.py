"""Forgetting who was asked, who was mailed and who finished."""

from datetime import datetime

from django.db.models import Exists, OuterRef

from docimo.web.audit.models import Action, Entry, record
from docimo.web.campaigns.finalising import finalise, forget_participants, losses_of
from docimo.web.campaigns.lifecycle import locked_campaign
from docimo.web.campaigns.models import Campaign
from docimo.web.catalogue.models import Enrolment, Term
from docimo.web.gate.models import Exemption
from docimo.web.mail.models import Mail

ACTOR = "retention"


def forget_campaigns(before: datetime) -> None:
    past = Campaign.objects.filter(closes__lt=before, content__isnull=False, forgotten=False)
    for pk in list(past.order_by("pk").values_list("pk", flat=True)):
        campaign = locked_campaign(pk)
        if not past.filter(pk=pk).exists():  # The office reopened it just before the lock.
            continue
        if losses_of(campaign).could_be_released:
            # Only the office may erase answers that it could still release.
            forget_participants(campaign)
            record(ACTOR, Action.CAMPAIGN, f"Deleted the record of who took part in {campaign}.")
        else:
            finalise(campaign, ACTOR)
    Mail.objects.filter(campaign=None, queued__lt=before).delete()
    Entry.objects.filter(action=Action.EXEMPTION, at__lt=before).delete()


def forget_enrolments(before: datetime) -> set[int]:
    """Of terms whose campaigns are all past, drafts included. Returns whose they were."""
    terms = Term.objects.filter(campaigns__forgotten=True).exclude(campaigns__closes__gte=before)
    over = set(terms.values_list("pk", flat=True))
    old = Enrolment.objects.filter(run__term__in=over)
    students = set(old.values_list("person", flat=True).distinct())
    if not students:
        return students
    own = Enrolment.objects.filter(person=OuterRef("person"))
    for exemptions, enrolments in (
        (Exemption.objects.filter(course=None), own),
        (Exemption.objects.exclude(course=None), own.filter(run__course=OuterRef("course"))),
    ):
        served = Exists(enrolments.filter(run__term__in=over))
        exemptions.filter(served, ~Exists(enrolments.exclude(run__term__in=over))).delete()
    old.delete()
    return students
