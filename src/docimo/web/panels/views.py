"""The office's pages: setting a panel up, following it, and moving it on."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote, urlencode

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Q
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from docimo.web.access import Request
from docimo.web.accounts.models import Person
from docimo.web.audit.models import Action, record
from docimo.web.jobs.models import Job, enqueue
from docimo.web.pages import done, page, paged, posted
from docimo.web.panels import lifecycle
from docimo.web.panels.forms import PanelForm
from docimo.web.panels.lifecycle import State
from docimo.web.panels.models import Observation, Panel, Sheet


def panels(request: Request) -> HttpResponse:
    handed_in = Count("sheets", filter=Q(sheets__handed_in__isnull=False))
    found = Panel.objects.annotate(experts=Count("sheets"), finished=handed_in).order_by("-pk")
    return page(request, "panels/list.html", rows=paged(request, found))


def new(request: Request, like: int | None = None) -> HttpResponse:
    form = PanelForm(posted(request), Panel(), _start(request, like))
    if form.is_valid():
        return done(request, "Now add teachers and experts.", "panel", form.save().pk)
    return page(request, "panels/form.html", title="A new panel", form=form, button="Create")


@transaction.atomic
def edit(request: Request, pk: int) -> HttpResponse:
    panel = lifecycle.locked(pk) if request.method == "POST" else get_object_or_404(Panel, pk=pk)
    form, change = PanelForm(posted(request), panel), "Saved the set-up."
    if not form.is_valid():
        shown = {"panel": Panel.objects.get(pk=pk), "title": "The set-up", "button": "Save"}
        return page(request, "panels/form.html", form=form, editing=True, **shown)
    form.save()
    if form.changes_method() and panel.state != State.DRAFT:
        change += " The old report is gone, so make it again." * (panel.state == State.REPORTED)
        lifecycle.discard_report(panel)
        detail = f"Changed the weights or the experts needed in the panel “{panel}”."
        record(request.person, Action.CAMPAIGN, detail)
    return done(request, change, "panel", pk)


def overview(request: Request, pk: int) -> HttpResponse:
    panel, states = get_object_or_404(Panel, pk=pk), Observation.State
    saved = Count("observations")
    graded = Q(observations__state=states.GRADED)
    counting = graded & Q(observations__sheet__handed_in__isnull=False)
    sheets = panel.sheets.select_related("expert").annotate(
        saved=saved,
        graded=Count("observations", filter=graded),
        skipped=Count("observations", filter=Q(observations__state=states.SKIPPED)),
    )
    candidates = panel.candidates.select_related("person").annotate(
        saved=saved, graded=Count("observations", filter=counting)
    )
    experts = list(sheets.order_by("expert__name", "expert__email"))
    waiting = [sheet for sheet in experts if not sheet.handed_in]
    return page(
        request,
        "panels/overview.html",
        panel=panel,
        states=State.values,
        sheets=experts,
        waiting=waiting,
        letter=_letter(panel, waiting),
        candidates=list(candidates.order_by("person__name", "person__email")),
        standings=dict(panel.standings.values_list("person", "pk")),
        **_publishing(panel),
    )


@require_POST
@transaction.atomic
def act(request: Request, pk: int) -> HttpResponse:
    panel, action = lifecycle.locked(pk), request.POST.get("action", "")
    if action == "delete":
        return done(request, lifecycle.delete(panel, request.person), "panels")
    if action == "report":
        return redirect("job", _report_job(panel, request.person).pk)
    return done(request, lifecycle.move(panel, action, request.person), "panel", pk)


def _publishing(panel: Panel) -> dict[str, Any]:
    """What earlier publications mean for the office's next step."""
    from docimo.web.panels.publishing import last_shown, obstacle

    has_report = panel.state in (State.REPORTED, State.PUBLISHED)
    return {
        "was_published": panel.publications.exists(),
        "obstacle": obstacle(panel) if has_report else "",
        "earlier": last_shown(panel),
    }


def _report_job(panel: Panel, owner: Person) -> Job:
    """A second click joins the job of the first."""
    lifecycle.require(panel, State.CLOSED)
    task, back = "docimo.web.panels.reporting.task", reverse("panel", args=[panel.pk])
    arguments = {"pk": panel.pk, "revision": panel.revision}
    unfinished = Job.objects.filter(state__in=(Job.State.WAITING, Job.State.RUNNING), task=task)
    same = (job for job in unfinished if job.arguments == arguments)
    return next(same, None) or enqueue(f"The report on “{panel}”", task, owner, back, **arguments)


def _start(request: Request, like: int | None) -> dict[str, Any]:
    from docimo.web.panels.definition import STANDARD_WORDS, Indicator, as_lines

    if like is not None:
        return model_to_dict(get_object_or_404(Panel, pk=like), PanelForm.Meta.fields, ["name"])
    start = {"word_lines": STANDARD_WORDS}
    if "template" in request.GET:
        from docimo.files.panel.shipped import template_grid

        shipped = template_grid().rename({"indicator": "name"}).select(Indicator._fields)
        start["indicator_lines"] = as_lines(shipped.iter_rows())
    return start


def _letter(panel: Panel, sheets: Sequence[Sheet]) -> str:
    """A mailto: address, which opens the office's own mail program."""
    fields = {
        "bcc": ",".join(sheet.expert.email for sheet in sheets),
        "subject": f"Your grades for {' '.join(panel.name.split())}",
        "body": f"Your sheet is at {settings.CONFIG.url}{reverse('sheet', args=[panel.pk])}\r\n"
        "Sign in with this e-mail address. You can save, and return until you hand it in.",
    }
    return f"mailto:?{urlencode(fields, safe='@,', quote_via=quote)}"
