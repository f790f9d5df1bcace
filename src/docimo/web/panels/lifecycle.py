"""A panel's steps from draft to publication. Whatever changes a panel locks it first."""

from typing import NamedTuple

from django.shortcuts import get_object_or_404
from django.utils import timezone

from docimo.domain.errors import InputError
from docimo.web.accounts.models import Person
from docimo.web.audit.models import Action, record
from docimo.web.panels.models import Panel

State = Panel.State


class Move(NamedTuple):
    starts: tuple[State, ...]
    ends: State
    said: str
    action: Action = Action.CAMPAIGN


MOVES = {
    "open": Move((State.DRAFT,), State.OPEN, "Opened grading in"),
    "close": Move((State.OPEN,), State.CLOSED, "Closed grading in"),
    "reopen": Move((State.CLOSED, State.REPORTED), State.OPEN, "Reopened grading in"),
    "publish": Move((State.REPORTED,), State.PUBLISHED, "Published", Action.RELEASE),
    "publish-earlier": Move(
        (State.REPORTED,), State.PUBLISHED, "Published the earlier standings of", Action.RELEASE
    ),
    "withdraw": Move((State.PUBLISHED,), State.REPORTED, "Withdrew", Action.RELEASE),
}


def locked(pk: int) -> Panel:
    """Until the caller's transaction ends."""
    return get_object_or_404(Panel.objects.select_for_update(), pk=pk)


def require(panel: Panel, *states: State) -> None:
    if panel.state not in states:
        raise InputError(f"That cannot be done now: the panel’s state is “{panel.state}”.")


def move(panel: Panel, name: str, actor: Person) -> str:
    from docimo.web.panels import publishing

    if name not in MOVES:
        raise InputError("There is no such step.")
    step = MOVES[name]
    require(panel, *step.starts)
    if name == "open" and (panel.candidates.count() < 2 or not panel.sheets.exists()):
        raise InputError("A panel needs at least two teachers and one expert before it opens.")
    if name == "close":
        panel.closed = timezone.now()
    if name == "reopen":
        discard_report(panel)
    if name == "publish":
        publishing.publish(panel)
    if name == "publish-earlier":
        publishing.publish_earlier(panel)
    panel.state = step.ends
    panel.save()
    record(actor, step.action, change := f"{step.said} the panel “{panel}”.")
    return change


def discard_report(panel: Panel) -> None:
    """Also one that is being made."""
    panel.files.all().delete()
    panel.standings.all().delete()
    panel.revision += 1
    if panel.state == State.REPORTED:
        panel.state = State.CLOSED
    panel.save()


def delete(panel: Panel, actor: Person) -> str:
    require(panel, State.DRAFT, State.OPEN, State.CLOSED, State.REPORTED)
    for email in panel.sheets.values_list("expert__email", flat=True):
        record(actor, Action.ROLE, f"{email} is no longer an expert of the panel “{panel}”.")
    record(actor, Action.CAMPAIGN, change := f"Deleted the panel “{panel}” and its grades.")
    panel.publications.update(standings={})
    panel.delete()
    return change
