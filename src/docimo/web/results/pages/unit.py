"""A department's or the university's results in one campaign."""

from base64 import b64encode
from typing import Any

from django.db.models import F, QuerySet
from django.http import HttpResponse
from django.utils import timezone

from docimo.web.access import Request
from docimo.web.campaigns.models import Campaign
from docimo.web.pages import page, paged, searched
from docimo.web.results.models import Card, named
from docimo.web.results.visibility import one, overseen_by

UNIVERSITY = 0
_ROWS, _PRIORITIES = 20, 8


def units(request: Request) -> HttpResponse:
    person = request.person
    cards = overseen_by(person).filter(kind=Card.Kind.UNIT, whole_university=person.is_office)
    if person.is_office:
        cards = cards.filter(department=None)
    newest = cards.order_by("-release__campaign__term__place", "-release__campaign", "department")
    rows = paged(request, newest.select_related("release__campaign__term"), _ROWS)
    closed = Campaign.objects.filter(content__isnull=False, closes__lte=timezone.now())
    waiting = (
        closed.exclude(released__gte=F("closes")).exclude(finalised=True)
        if person.is_office
        else ()
    )
    return page(request, "results/units.html", rows=rows, waiting=waiting)


def unit(request: Request, campaign: int, department: int, tab: str) -> HttpResponse:
    card, courses = _unit(request, campaign, department)
    context: dict[str, Any] = {"unit": card.content, "release": card.release, "key": department}
    if tab == "priorities":
        pressing = courses.exclude(urgency=None).order_by("urgency")
        context["rows"] = paged(request, pressing, _PRIORITIES)
    else:
        courses = courses.filter(named(searched(request)))
        if "lowest" in request.GET:
            courses = courses.exclude(score=None)
        order = ["score"] * ("lowest" in request.GET)
        context["rows"] = paged(request, courses.order_by(*order, "place"), _ROWS)
    if tab == "careers":
        same = {"department": card.department_id, "whole_university": card.whole_university}
        found = Card.objects.filter(release=card.release, kind=Card.Kind.CAREERS, **same)
        context["careers"] = careers = next((own.content for own in found), None)
        context["picture"] = careers and b64encode(careers["svg"].encode()).decode()
    return page(request, f"results/unit_{tab}.html", **context)


def download(request: Request, campaign: int, department: int, ending: str) -> HttpResponse:
    from docimo.web.results.downloads import unit_file

    card, courses = _unit(request, campaign, department)
    return unit_file(request, card, list(courses.order_by("place")), ending)


def _unit(request: Request, campaign: int, department: int) -> tuple[Card, QuerySet[Card]]:
    whole = department == UNIVERSITY
    within = {} if whole else {"department": department}
    which = {"release__campaign": campaign, "whole_university": whole, **within}
    card = one(overseen_by(request.person), kind=Card.Kind.UNIT, **which)
    return card, Card.objects.filter(release=card.release, kind=Card.Kind.COURSE, **within)
