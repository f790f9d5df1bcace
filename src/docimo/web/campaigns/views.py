"""The office's pages on campaigns."""

from django.conf import settings
from django.db import transaction
from django.db.models import Count, F, Q, Sum
from django.db.models.functions import Greatest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from docimo.domain.errors import InputError
from docimo.domain.text import counted
from docimo.web.access import Request
from docimo.web.audit.models import Action, record
from docimo.web.ballots.views import preview_page
from docimo.web.campaigns import finalising, lifecycle
from docimo.web.campaigns.coverage import cover, runs_of
from docimo.web.campaigns.forms import CampaignForm, proposed_campaign
from docimo.web.campaigns.models import Campaign, State
from docimo.web.catalogue.models import Run
from docimo.web.catalogue.views import matching
from docimo.web.mail.queueing import remind
from docimo.web.pages import done, page, paged, posted, searched
from docimo.web.questionnaires.models import Questionnaire


def campaigns(request: Request) -> HttpResponse:
    rows = Campaign.objects.select_related("term").order_by("-term__place", "-opens")
    ready = {"roster": Run.objects.exists(), "questionnaire": Questionnaire.objects.exists()}
    return page(request, "campaigns/list.html", rows=paged(request, rows), ready=ready)


@transaction.atomic
def _save(request: Request, pk: int | None) -> CampaignForm:
    """Under a lock, so that what is fixed once collection opens cannot change as it opens."""
    form = CampaignForm(request.POST, lifecycle.locked_campaign(pk) if pk else proposed_campaign())
    before = form.instance.state
    if form.is_valid():
        campaign = form.save()
        if campaign.state in (State.SCHEDULED, State.OPEN):
            cover(campaign)
        if campaign.state != before:
            record(request.person, Action.CAMPAIGN, f"{campaign} is now {campaign.state}.")
    return form


def edit(request: Request, pk: int | None = None) -> HttpResponse:
    if posted(request) is None:
        form = CampaignForm(None, get_object_or_404(Campaign, pk=pk) if pk else proposed_campaign())
    elif (form := _save(request, pk)).is_valid():
        return done(request, "Saved.", "campaign", form.instance.pk)
    title = "Edit the campaign" if pk else "A new campaign"
    return page(request, "form.html", title=title, form=form, button="Save")


def campaign(request: Request, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign.objects.select_related("term", "questionnaire"), pk=pk)
    # Naming the term spares the database a pass over every other term's runs.
    evaluations = campaign.evaluations.filter(run__term=campaign.term_id)
    least = 0 if campaign.asks_small_classes else campaign.min_answers
    if campaign.state is State.DRAFT:
        totals = runs_of(campaign).aggregate(
            runs=Count("pk"),
            small=Count("pk", filter=Q(enrolled__lt=least)),
            students=Sum("enrolled", filter=Q(enrolled__gte=least), default=0),
        )
    else:
        small = Q(run__enrolled__lt=least)
        totals = evaluations.aggregate(
            runs=Count("pk"),
            small=Count("pk", filter=small),
            students=Sum("run__enrolled", filter=~small | Q(turnout__gt=0), default=0),
            finished=Sum("turnout", default=0),
        )
    rows = evaluations.filter(matching(searched(request), "run__course"))
    lowest = [F("turnout") * 1.0 / Greatest("run__enrolled", 1)] if "lowest" in request.GET else []
    rows = rows.select_related("run__course").order_by(*lowest, "run__course__code")
    moves = {name: move for name, move in lifecycle.MOVES.items() if campaign.state in move.start}
    context = {"campaign": campaign, "totals": totals, "moves": moves, "states": State}
    if settings.CONFIG.retention and campaign.has_closed and not campaign.forgotten:
        context["finalised_at"] = campaign.closes + settings.CONFIG.retention
    return page(request, "campaigns/campaign.html", **context, rows=paged(request, rows))


def finalise(request: Request, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=pk)
    if campaign.finalised:
        return done(request, "The campaign has already been finalised.", "campaign", pk)
    if request.method == "POST":
        finalising.confirm(pk, request.POST.get("stamp", ""), request.person)
        return done(request, "The campaign is now finalised.", "campaign", pk)
    finalising.check_can_finalise(campaign)
    losses = finalising.losses_of(campaign)
    context = {"campaign": campaign, "losses": losses, "stamp": losses.stamp(campaign)}
    return page(request, "campaigns/finalise.html", **context)


def preview(request: Request, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=pk)
    return preview_page(request, campaign.definition, campaign.min_answers)


@require_POST
def act(request: Request, pk: int) -> HttpResponse:
    campaign, action = get_object_or_404(Campaign, pk=pk), request.POST.get("action", "")
    if action == "remind" and campaign.state is State.OPEN:
        queued = counted(remind(campaign), "reminder")
        return done(request, f"Queued {queued}. Nobody gets more than one a day.", "campaign", pk)
    if action == "delete":
        if not Campaign.objects.filter(pk=pk, content=None).delete()[0]:
            raise InputError("Only a draft can be deleted.")
        return done(request, f"Deleted {campaign}.", "campaigns")
    state = lifecycle.move(pk, action, request.person).state
    return done(request, f"The campaign is now {state}.", "campaign", pk)
