"""The office's page on mail."""

from django import forms
from django.db.models import Q
from django.http import HttpResponse

from docimo.domain.text import counted
from docimo.web.access import Request
from docimo.web.campaigns.models import Campaign
from docimo.web.mail.models import Mail
from docimo.web.mail.stuck import send_again, stuck_mail
from docimo.web.pages import done, page, paged, searched, valid


class FilterForm(forms.Form):
    campaign = forms.ModelChoiceField(Campaign.objects.defer("content"), required=False)


class AgainForm(FilterForm):
    seen = forms.DateTimeField()
    mail = forms.IntegerField(required=False, min_value=1)


def log(request: Request) -> HttpResponse:
    if request.method == "POST":
        return _send_again(request)
    campaign = valid(FilterForm(request.GET))["campaign"]
    text = searched(request).lower()
    letters = stuck_mail() if text == "stuck" else Mail.objects.all()
    if text in Mail.State.values:
        letters = letters.filter(state=text)
    elif text not in ("", "stuck"):
        letters = letters.filter(Q(person__email__contains=text) | Q(address__contains=text))
    if campaign:
        letters = letters.filter(campaign=campaign)
    rows = paged(request, letters.select_related("person", "campaign").order_by("-pk"))
    stuck = stuck_mail().filter(pk__in=[row.pk for row in rows]).values_list("pk", flat=True)
    return page(request, "mail/log.html", rows=rows, stuck=set(stuck), campaign=campaign)


def _send_again(request: Request) -> HttpResponse:
    asked = valid(AgainForm(request.POST))
    # What may have arrived is repeated only when it is asked for by name.
    chosen = Q(pk=asked["mail"]) if asked["mail"] else ~Q(state=Mail.State.UNCONFIRMED)
    if campaign := asked["campaign"]:
        chosen &= Q(campaign=campaign)
    if queued := send_again(chosen, asked["seen"]):
        message = f"Queued {counted(queued, 'message')} again."
    else:
        message = (
            "Nothing was queued again: it is already waiting or has been tried since, the student "
            "has finished, or the campaign has closed."
        )
        if not asked["mail"] and Mail.objects.filter(chosen, state=Mail.State.WAITING).exists():
            message = "Mail that is waiting will be tried as soon as the limits allow."
    if campaign:
        return done(request, message, "campaign", campaign.pk)
    return done(request, message, "mail")
