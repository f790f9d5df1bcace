"""The office's page on releasing a campaign."""

from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from docimo.domain.text import quoted
from docimo.web.access import Request
from docimo.web.audit.models import Action, record
from docimo.web.campaigns.lifecycle import closed_campaign
from docimo.web.campaigns.models import Campaign
from docimo.web.campaigns.outlook import outlook_of
from docimo.web.jobs.models import enqueue
from docimo.web.moderation.views import tally
from docimo.web.pages import done, download, page, paged, posted, valid
from docimo.web.results.forms import PublicationForm, ReleaseForm
from docimo.web.results.models import Archive, Publication

_TASK = "docimo.web.results.release.job.release"


def release(request: Request, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign.objects.exclude(content=None), pk=pk)
    form = ReleaseForm(posted(request), campaign)
    if form.is_valid():
        title, back = f"Releasing {closed_campaign(pk)}", reverse("release", args=[pk])
        chosen = {"evaluations": form.evaluations, "factors": form.chosen_factors()}
        return redirect(
            "job", enqueue(title, _TASK, request.person, back, campaign=pk, **chosen).pk
        )
    totals = campaign.evaluations.aggregate(
        courses=Count("pk"),
        small=Count("pk", filter=Q(turnout__lt=campaign.min_answers)),
    )
    outlook = outlook_of(campaign)
    return page(
        request,
        "results/release.html",
        **tally(campaign),
        campaign=campaign,
        form=form,
        totals=totals,
        outlook=outlook,
        held_back=paged(request, outlook.held_back),
        publication=PublicationForm(None, campaign),
        releases=list(campaign.releases.defer("shared").order_by("-number")),
    )


@require_POST
@transaction.atomic
def publish(request: Request, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=pk, releases__number=1)
    questions = valid(PublicationForm(request.POST, campaign))["questions"]
    Publication.objects.filter(campaign=campaign).delete()
    if questions:
        Publication.objects.create(campaign=campaign, questions=questions)
    change = f"Of {campaign}, students see {quoted(questions, 100) if questions else 'nothing'}."
    record(request.person, Action.RELEASE, change)
    return done(request, change, "release", pk)


def export(request: Request, pk: int, number: int) -> HttpResponse:
    archives = Archive.objects.select_related("release__campaign")
    archive = get_object_or_404(archives, release__campaign=pk, release__number=number)
    detail = f"The counts of {archive.release.campaign}, release {number}."
    record(request.person, Action.EXPORT, detail)
    return download(bytes(archive.content), f"counts-{pk}-{number}.zip")
