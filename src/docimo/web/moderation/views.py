"""The office's review of comments."""

from django.db import transaction
from django.db.models import Count, Q, QuerySet, prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from docimo.domain.errors import InputError
from docimo.domain.text import counted
from docimo.web.access import Request
from docimo.web.accounts.models import Person
from docimo.web.audit.models import Action, record
from docimo.web.campaigns.lifecycle import closed_campaign
from docimo.web.campaigns.models import Campaign
from docimo.web.catalogue.views import matching
from docimo.web.jobs.models import enqueue
from docimo.web.moderation.models import Comment
from docimo.web.pages import done, page, paged, searched
from docimo.web.sealing.seals import unseal

_LISTS = {"": "To review", **dict(Comment.Verdict.choices)}


def review(request: Request, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=pk)
    if request.method == "POST":
        return done(request, _judge(request, campaign), request.get_full_path())
    verdict, comments = request.GET.get("verdict", ""), Comment.objects.filter(campaign=campaign)
    listed = comments.filter(verdict=verdict if verdict in _LISTS else "")
    listed = listed.order_by("-flag", "pk")
    if words := searched(request):
        rows = paged(request, _found(listed, campaign, words))
        rows.object_list = listed.filter(pk__in=rows.object_list)
    else:
        rows = paged(request, listed)
    prefetch_related_objects(list(rows), "evaluation__run__course")
    teachers = Person.objects.in_bulk({0, *(comment.about for comment in rows)})
    context = {"campaign": campaign, "rows": rows, "teachers": teachers, "lists": _LISTS}
    return page(request, "moderation/review.html", **context, verdict=verdict, **tally(campaign))


def _found(comments: QuerySet[Comment], campaign: Campaign, words: str) -> list[int]:
    """The keys of those whose course or text matches. The database cannot read the texts."""
    courses = campaign.evaluations.filter(matching(words, "run__course"))
    evaluations = set(courses.values_list("pk", flat=True))
    return [
        pk
        for pk, evaluation, sealed in comments.values_list("pk", "evaluation", "sealed").iterator()
        if evaluation in evaluations or words.casefold() in unseal(sealed).casefold()
    ]


def tally(campaign: Campaign) -> dict[str, int]:
    waiting = Comment.objects.filter(campaign=campaign, verdict="")
    return waiting.aggregate(waiting=Count("pk"), unflagged=Count("pk", filter=Q(flag="")))


@require_POST
def start(request: Request, pk: int) -> HttpResponse:
    title, task = f"Gathering the comments of {closed_campaign(pk)}", f"{__package__}.taking.take"
    job = enqueue(title, task, request.person, reverse("comments", args=[pk]), campaign=pk)
    return redirect("job", job.pk)


@transaction.atomic
def _judge(request: Request, campaign: Campaign) -> str:
    comments, changes = Comment.objects.filter(campaign=campaign), []
    if "unflagged" in request.POST:
        count = comments.filter(verdict="", flag="").update(verdict=Comment.Verdict.SHOW)
        summary = f"{counted(count, 'unflagged comment')} of {campaign} will be shown."
        record(request.person, Action.MODERATION, summary)
        return summary
    given = {name[1:]: value for name, value in request.POST.items() if name[:1] == "#"}
    if not all(
        k.isdecimal() and len(k) < 19 and v in Comment.Verdict.values for k, v in given.items()
    ):
        raise InputError("The form does not match the page. Open the page again.")
    for verdict in Comment.Verdict:
        chosen = comments.filter(pk__in=[key for key, value in given.items() if value == verdict])
        if keys := sorted(chosen.exclude(verdict=verdict).values_list("pk", flat=True)):
            comments.filter(pk__in=keys).update(verdict=verdict)
            changes.append((f"{verdict.label}: {len(keys):,}", ", ".join(map(str, keys))))
    if campaign.finalised:
        comments.filter(verdict=Comment.Verdict.REMOVE).delete()
    if not changes:
        return "Nothing was changed."
    detail = "; ".join(f"{what} (numbers {numbers})" for what, numbers in changes)
    record(request.person, Action.MODERATION, f"Comments of {campaign}. {detail}.")
    return f"Saved. {'; '.join(what for what, _ in changes)}."
