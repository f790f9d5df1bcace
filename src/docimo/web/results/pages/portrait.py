"""A teacher's page: three kinds of evidence, side by side."""

from django.db.models import QuerySet
from django.http import HttpResponse

from docimo.web.access import Request
from docimo.web.accounts.models import Person
from docimo.web.campaigns.models import Evaluation, is_asked, is_open
from docimo.web.pages import page, paged
from docimo.web.panels.standing import standings_of
from docimo.web.refusals import Refusal
from docimo.web.results.models import Card
from docimo.web.results.visibility import fair_scores, overseen_by, taught_by

_NEWEST = ("-release__campaign__term__place", "-release__campaign", "place")


def own(request: Request) -> HttpResponse:
    person = request.person
    collecting = Evaluation.objects.filter(
        is_open("campaign__"), is_asked(), run__teachings__person=person
    )
    listed = collecting.select_related("campaign", "run__course").order_by("run__course__code")
    return _page(request, person, taught_by(person), list(listed))


def overseen(request: Request, pk: int) -> HttpResponse:
    cards = overseen_by(request.person).filter(kind=Card.Kind.TEACHING, teacher=pk)
    if not cards.exists():
        raise Refusal("forbidden")
    return _page(request, Person.objects.get(pk=pk), cards, None)


def _page(
    request: Request, teacher: Person, cards: QuerySet[Card], collecting: list[Evaluation] | None
) -> HttpResponse:
    newest = cards.select_related("release__campaign__term").order_by(*_NEWEST)
    rows = paged(request, newest.defer("release__notes", "release__campaign__content"))
    latest = {card.content["course"]: card for card in reversed(rows)}
    term = rows[0].release.campaign.term_id if rows else None
    releases = {card.release_id for card in rows if card.release.campaign.term_id == term}
    return page(
        request,
        "results/teacher.html",
        teacher=teacher,
        is_own=collecting is not None,
        collecting=collecting,
        rows=rows,
        latest=[latest[course] for course in sorted(latest)],
        fairs=fair_scores(teacher.pk, releases, request.person),
        standings=standings_of(teacher),
    )
