"""Putting invitations and reminders into the outbox. Any server may, as often as it likes."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from docimo.web.campaigns.duties import owing
from docimo.web.campaigns.models import Campaign, is_open
from docimo.web.mail.models import Mail, of_people


def queue_due_mail() -> None:
    for campaign in Campaign.objects.filter(is_open()).defer("content"):
        if campaign.invites and not campaign.all_invited:
            with transaction.atomic():
                if Campaign.objects.filter(pk=campaign.pk, all_invited=False).update(
                    all_invited=True
                ):
                    _invite(campaign)
        waited = timezone.now() - (campaign.reminded or campaign.opens)
        if campaign.remind_every and waited >= timedelta(days=campaign.remind_every):
            remind(campaign)


def invite_again() -> None:
    """Have the open campaigns look for addresses that have changed, as they do after an import."""
    Campaign.objects.filter(is_open()).update(all_invited=False)


@transaction.atomic
def remind(campaign: Campaign) -> int:
    now = timezone.now()
    Campaign.objects.filter(pk=campaign.pk).update(reminded=now)
    return _queue(
        campaign, Mail.Kind.REMINDER, f"{now.astimezone(ZoneInfo(campaign.time_zone)):%F}"
    )


def _invite(campaign: Campaign) -> None:
    """Invite those who owe a form, unless an invitation has been tried at their present address.

    A link dies when its address is corrected, and a bounce can follow a mail that was accepted.
    So a new address gets a new invitation, whatever became of the old one.
    """
    mail = Mail.objects.filter(campaign=campaign)
    corrected = ~Q(address="") & ~Q(address=F("person__email"))
    lapsed = mail.filter(corrected | Q(state=Mail.State.SKIPPED), kind=Mail.Kind.INVITATION)
    if people := set(lapsed.values_list("person", flat=True)):
        replaced = Q(kind=Mail.Kind.INVITATION) | Q(state=Mail.State.WAITING)
        for old in of_people(mail.filter(replaced), people & owing(campaign.pk)):
            old.delete()
    _queue(campaign, Mail.Kind.INVITATION, "")


def _queue(campaign: Campaign, kind: Mail.Kind, occasion: str) -> int:
    """The caller has locked the campaign. Mail that is still waiting makes another needless."""
    mailed = Q(occasion=occasion) | Q(state=Mail.State.WAITING)
    done = Mail.objects.filter(mailed, campaign=campaign).values_list("person", flat=True)
    people = sorted(owing(campaign.pk).difference(done))
    letters = (Mail(person_id=p, kind=kind, campaign=campaign, occasion=occasion) for p in people)
    Mail.objects.bulk_create(letters, batch_size=2_000)
    return len(people)
