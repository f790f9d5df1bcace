"""The office's uploads of exam careers and earlier surveys."""

import re
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import Count
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from docimo.domain.errors import InputError
from docimo.web.access import Request
from docimo.web.audit.models import Action, record
from docimo.web.evidence.forms import CareersForm, QuestionsForm, SurveyForm
from docimo.web.evidence.models import Careers, Survey
from docimo.web.evidence.outcome import Outcome
from docimo.web.pages import done, page, posted
from docimo.web.questionnaires.models import Questionnaire
from docimo.web.uploads.columns import ReadingForm
from docimo.web.uploads.files import UploadForm, opened, own_upload

if TYPE_CHECKING:
    from docimo.files.reading import Reading

Context = dict[str, Any]


def overview(request: Request) -> HttpResponse:
    form = UploadForm.of(request)
    if form.is_valid():
        kind = "careers" if "careers" in request.POST else "survey"
        return redirect(f"{kind}-preview", form.save(request).pk)
    surveys = Survey.objects.annotate(size=Count("runs")).order_by("pk")
    careers = Careers.objects.defer("sealed").last()
    return page(request, "evidence/overview.html", form=form, careers=careers, surveys=surveys)


@require_POST
@transaction.atomic
def remove(request: Request, pk: int) -> HttpResponse:
    found: Any = get_object_or_404(Careers if "careers" in request.POST else Survey, pk=pk)
    found.delete()
    record(request.person, Action.IMPORT, f"Removed {found.name}.")
    return done(request, f"Removed {found.name}. Earlier releases stay as they are.", "evidence")


def preview(request: Request, pk: int, kind: str) -> HttpResponse:
    from docimo.web.uploads.sample import first_rows

    file, reading_form = own_upload(request, pk), ReadingForm(posted(request))
    context: Context = dict.fromkeys(("form", "questions", "outcome", "sample", "problem"))
    dates = request.POST.get("dates") if request.POST.get("dates") in ("dmy", "mdy") else ""
    try:
        with opened(file, **reading_form.settings(), dates=dates) as reading:
            context["sample"] = first_rows(reading)
            examine = _careers if kind == "careers" else _survey
            context["outcome"] = outcome = examine(request, reading, file.name, context)
    except InputError as error:
        context["problem"], outcome = _with_labels(str(error), reading_form, context["form"]), None
    # The button names the choices that were previewed, so that no others are imported unseen.
    forms = [form for form in (context["form"], context["questions"]) if form]
    previewed = repr([sorted(form.cleaned_data.items()) for form in forms if form.is_valid()])
    if outcome and request.POST.get("import") == previewed:
        summary = f"Imported {file.name}: {outcome.summary}."
        with transaction.atomic():
            outcome.save()
            record(request.person, Action.IMPORT, summary)
            file.delete()
        return done(request, f"{summary} The next release will use it.", "evidence")
    context |= {"file": file, "reading_form": reading_form, "previewed": previewed}
    return page(request, "evidence/preview.html", **context)


def _with_labels(message: str, *forms: Form | None) -> str:
    """The message with the forms' labels in place of the command's flags."""
    for form in filter(None, forms):
        for name in form.fields:
            flag = rf"(?<![\w'-])--{name.replace('_', '-')}(?: COL)?(?![\w-])"
            message = re.sub(flag, f"“{form[name].label}”", message)
    return message


def _careers(request: Request, reading: "Reading", name: str, context: Context) -> Outcome | None:
    from docimo.web.evidence.careers import read_careers

    form = context["form"] = CareersForm(request.POST, reading.columns)
    return read_careers(reading, name, form.cleaned_data) if form.is_valid() else None


def _survey(request: Request, reading: "Reading", name: str, context: Context) -> Outcome | None:
    from docimo.web.evidence.surveys import read_survey, tally_survey

    newest = Questionnaire.objects.order_by("pk").last()
    if newest is None:
        raise InputError("Write a questionnaire first, so that the questions can be matched.")
    alike = ",".join(column for column in reading.columns if column in newest.definition.scales)
    form = SurveyForm(request.POST, reading.columns, questionnaire=newest.pk, answers=alike)
    context["form"] = form
    if not form.is_valid():
        return None
    tally = tally_survey(reading, form.cleaned_data)
    definition = form.cleaned_data["questionnaire"].definition
    questions = context["questions"] = QuestionsForm(request.POST, tally.questions, definition)
    if not questions.is_valid():
        return None
    notes = list(reading.provenance({}).notes)
    corrects = form.cleaned_data["corrects"]
    return read_survey(tally, name, questions.continues(), definition, notes, corrects)
