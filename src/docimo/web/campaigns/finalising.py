"""Finalising a campaign: erasing all of it that is not a released result."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet

from docimo.domain.errors import InputError
from docimo.web.accounts.models import Person
from docimo.web.audit.models import Action, record
from docimo.web.campaigns.lifecycle import locked_campaign
from docimo.web.campaigns.models import Campaign, CommentBatch
from docimo.web.campaigns.outlook import outlook_of
from docimo.web.campaigns.rounds import is_due
from docimo.web.mail.models import Mail
from docimo.web.moderation.models import Comment


class Losses(NamedTuple):
    releasable: int
    """Students whose answers a release could still show."""
    held_back: int
    unreviewed_runs: int
    """Those whose boxes may hold comments that could still be taken for review."""
    unreleased_comments: int
    removed_comments: int
    letters: int

    def stamp(self, campaign: Campaign) -> str:
        """It tells whether the office confirmed what would now be erased."""
        # The mail log can change by itself, and its size is no reason to ask again.
        return f"{campaign.closes.isoformat()} {tuple(self._replace(letters=0))}"

    @property
    def could_be_released(self) -> bool:
        return bool(self.releasable or self.unreviewed_runs or self.unreleased_comments)


def losses_of(campaign: Campaign) -> Losses:
    outlook = outlook_of(campaign)
    held_back = sum(run.new for run in outlook.held_back)
    comments = _unshown_comments(campaign)
    removed = comments.filter(verdict=Comment.Verdict.REMOVE).count()
    return Losses(
        releasable=sum(run.new for run in outlook.runs) - held_back,
        held_back=held_back,
        unreviewed_runs=_unreviewed_runs(campaign),
        unreleased_comments=comments.count() - removed,
        removed_comments=removed,
        letters=Mail.objects.filter(campaign=campaign).count(),
    )


def _unreviewed_runs(campaign: Campaign) -> int:
    """It follows from turnout, and opens no box."""
    if all(item.kind != "text" for item in campaign.definition.items()):
        return 0
    boxes = campaign.evaluations.values_list("reviews", "turnout", "reviewed_turnout")
    return sum(is_due(campaign.min_answers, rounds, now - then) for rounds, now, then in boxes)


def check_can_finalise(campaign: Campaign) -> None:
    if not campaign.has_closed:
        raise InputError(f"Only a closed campaign can be finalised. It is {campaign.state}.")


@transaction.atomic
def confirm(pk: int, stamp: str, actor: Person) -> None:
    """Finalise it, unless that has been done, or it has changed since the page was shown."""
    campaign = locked_campaign(pk)
    if campaign.finalised:
        return
    check_can_finalise(campaign)
    if stamp != losses_of(campaign).stamp(campaign):
        raise InputError(
            "The campaign has changed since that page was shown, so nothing was erased. "
            "Open the page again."
        )
    finalise(campaign, actor)


def finalise(campaign: Campaign, actor: Person | str) -> None:
    """The caller holds its lock."""
    forget_participants(campaign)
    Campaign.objects.filter(pk=campaign.pk).update(finalised=True)
    campaign.evaluations.update(sealed_counts=b"", sealed_comments=b"", version=F("version") + 1)
    CommentBatch.objects.filter(evaluation__campaign=campaign).delete()
    _unshown_comments(campaign).delete()
    erased = "what was never released, removed comments, who finished, and its mail log"
    record(actor, Action.CAMPAIGN, f"Finalised {campaign}, and erased {erased}.")


def forget_participants(campaign: Campaign) -> None:
    """Without the record of who finished, it can never reopen. The caller holds its lock."""
    Campaign.objects.filter(pk=campaign.pk).update(forgotten=True)
    campaign.evaluations.update(finishers=b"")
    Mail.objects.filter(campaign=campaign).delete()


def _unshown_comments(campaign: Campaign) -> QuerySet[Comment]:
    unshown = Q(released=False) | Q(verdict=Comment.Verdict.REMOVE)
    return Comment.objects.filter(unshown, campaign=campaign)
