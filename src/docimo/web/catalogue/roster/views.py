"""The pages of an import: the file, then its preview."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from docimo.domain.errors import InputError
from docimo.web.access import Request
from docimo.web.accounts.models import Person
from docimo.web.catalogue.roster.form import RosterForm
from docimo.web.pages import done, page, posted
from docimo.web.uploads.columns import ReadingForm
from docimo.web.uploads.files import UploadForm, opened, own_upload
from docimo.web.uploads.models import Upload


def upload(request: Request) -> HttpResponse:
    form = UploadForm.of(request)
    if form.is_valid():
        return redirect("roster-preview", form.save(request).pk)
    return page(request, "catalogue/upload.html", form=form)


def preview(request: Request, pk: int) -> HttpResponse:
    file = own_upload(request, pk)
    context: dict[str, Any] = dict.fromkeys(("form", "plan", "sample", "problem"))
    context |= {"file": file, "reading_form": ReadingForm(posted(request))}
    try:
        if summary := _examine(request, file, context):
            return done(request, summary, "runs")
    except InputError as error:
        context["problem"] = str(error)
    return page(request, "catalogue/preview.html", **context)


def _examine(request: Request, file: Upload, context: dict[str, Any]) -> str:
    """Fill the context as far as the file allows. If it was imported, say what changed."""
    from docimo.web.catalogue.roster.importing import import_roster
    from docimo.web.catalogue.roster.plan import plan_for
    from docimo.web.catalogue.roster.reading import read_roster
    from docimo.web.uploads.sample import first_rows

    with opened(file, **context["reading_form"].settings()) as reading:
        sample = context["sample"] = first_rows(reading)
        given = request.POST if request.POST.get("course") in reading.columns else None
        form = context["form"] = RosterForm(given, reading.columns, sample[0] if sample else {})
        if not form.is_valid():
            return ""
        choice = form.cleaned_data
        numbers: Any = Person.objects.exclude(number=None).values_list("number", "email")
        roster = read_roster(
            reading, form.chosen(), choice["one_term"], choice.get("facts", ()), dict(numbers)
        )
    # The button names the choices that were previewed, so that no others are imported unseen.
    context["previewed"] = repr(sorted(choice.items()))
    if request.POST.get("import") != context["previewed"]:
        context["plan"] = plan_for(roster, choice["replace"])
        return ""
    return import_roster(roster, choice["replace"], file, request.person)
