"""A campaign's moves: draft, scheduled, open, closed. Releasing belongs to `results`."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from docimo.domain.errors import InputError
from docimo.web.accounts.models import Person
from docimo.web.audit.models import Action, record
from docimo.web.campaigns.coverage import cover, runs_of
from docimo.web.campaigns.models import Campaign, State
from docimo.web.database import execute, is_sqlite

_LOCKS = 0x646F6369
"""The first of the two numbers that name a campaign's advisory lock in PostgreSQL."""


def _schedule(campaign: Campaign) -> None:
    if faults := campaign.definition.faults():
        raise InputError(f"The questionnaire is not ready. {' '.join(faults)}")
    if campaign.closes <= timezone.now():
        raise InputError("The closing time has passed. Edit the campaign first.")
    if not runs_of(campaign).exists():
        raise InputError(f"No course of {campaign.term} is covered. Import the roster first.")
    campaign.content = campaign.definition.model_dump()
    cover(campaign)


def _open(campaign: Campaign) -> None:
    if campaign.state is State.DRAFT:
        _schedule(campaign)
    campaign.opens = timezone.now()


def _withdraw(campaign: Campaign) -> None:
    if campaign.questionnaire is None:
        raise InputError("Its questionnaire was deleted. Edit the campaign, or let it open.")
    campaign.content = None
    campaign.evaluations.all().delete()


def _close(campaign: Campaign) -> None:
    campaign.closes = timezone.now()


@dataclass(frozen=True)
class Move:
    label: str
    start: tuple[State, ...]
    make: Callable[[Campaign], None]


MOVES = {
    "schedule": Move("Schedule", (State.DRAFT,), _schedule),
    "open": Move("Open now", (State.DRAFT, State.SCHEDULED), _open),
    "withdraw": Move("Back to draft", (State.SCHEDULED,), _withdraw),
    "close": Move("Close now", (State.OPEN,), _close),
}


def hold_open(pk: int) -> None:
    """Keep the campaign from changing until this ballot's transaction ends.

    Any number of ballots share this lock. SQLite has only one writer anyway.
    """
    if not is_sqlite():
        execute("SELECT pg_advisory_xact_lock_shared(%s, %s)", _LOCKS, pk)


def locked_campaign(pk: int) -> Campaign:
    """Wait for the ballots that are being counted, and keep others out of this transaction."""
    get_object_or_404(Campaign.objects.only("pk"), pk=pk)  # A made-up key may not fit a lock.
    if not is_sqlite():
        execute("SELECT pg_advisory_xact_lock(%s, %s)", _LOCKS, pk)
    return get_object_or_404(Campaign.objects.select_for_update(), pk=pk)


def closed_campaign(pk: int, lock: bool = False) -> Campaign:
    """For all that reads the ballot boxes."""
    campaign = locked_campaign(pk) if lock else get_object_or_404(Campaign, pk=pk)
    if not campaign.has_closed:
        raise InputError(f"Nobody sees answers before a campaign closes. It is {campaign.state}.")
    return campaign


@transaction.atomic
def settled_campaign(pk: int) -> Campaign:
    """A closed campaign, once the ballots that came just in time have been counted."""
    return closed_campaign(pk, lock=True)


@transaction.atomic
def move(pk: int, name: str, actor: Person) -> Campaign:
    campaign = locked_campaign(pk)
    if name not in MOVES or campaign.state not in MOVES[name].start:
        raise InputError(f"That cannot be done while the campaign is {campaign.state}.")
    MOVES[name].make(campaign)
    campaign.save()
    record(actor, Action.CAMPAIGN, f"{campaign} is now {campaign.state}.")
    return campaign
