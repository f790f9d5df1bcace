"""The office's pages on people."""

from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from docimo.web.access import Request
from docimo.web.accounts.forms import PersonForm
from docimo.web.accounts.models import Person
from docimo.web.audit.models import Action, record
from docimo.web.campus.models import Connection
from docimo.web.mail.queueing import invite_again
from docimo.web.pages import done, page, paged, posted, searched


def people(request: Request) -> HttpResponse:
    found = Person.objects.order_by("email")
    if text := searched(request):
        found = found.filter(
            Q(email__icontains=text) | Q(name__icontains=text) | Q(number__iexact=text)
        )
    office = Person.objects.filter(is_office=True).order_by("email")
    return page(request, "accounts/people.html", rows=paged(request, found), office=office)


def edit(request: Request, pk: int | None = None) -> HttpResponse:
    person = get_object_or_404(Person, pk=pk) if pk else Person()
    title, address = str(person) or "Add a person", person.email
    form = PersonForm(posted(request), instance=person)
    if not form.is_valid():
        live = Connection.objects.filter(person=pk, address=address)
        issuers = live.order_by("issuer").values_list("issuer", flat=True)
        return page(request, "accounts/person.html", title=title, form=form, issuers=issuers)
    with transaction.atomic():
        if pk:  # Not the counts of links and sign-outs, which may have moved on.
            person.save(update_fields=form.changed_data)
        else:
            person.save()
        if "is_office" in form.changed_data:
            verb = "joined" if person.is_office else "left"
            record(request.person, Action.ROLE, f"{person.email} {verb} the office.")
        if pk and "email" in form.changed_data:
            record(request.person, Action.ROLE, f"{address} is now {person.email}.")
            invite_again()
    return done(request, f"Saved {person}.", "people")
