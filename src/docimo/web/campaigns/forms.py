from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.utils import timezone

from docimo.domain.text import quoted
from docimo.web.campaigns.coverage import codes_in
from docimo.web.campaigns.models import Campaign, State
from docimo.web.campaigns.outlook import outlook_of
from docimo.web.catalogue.models import Course, Term, course_key

LEAST_THRESHOLD = 3
"""With two, each respondent could subtract their own answers."""
_LOCAL = "%Y-%m-%dT%H:%M"
_FIXED = {
    State.DRAFT: (),
    State.SCHEDULED: ("term", "questionnaire", "min_answers"),
}
_FIXED_ONCE_OPEN = (*_FIXED[State.SCHEDULED], "opens")


@cache
def _zones() -> list[tuple[str, str]]:
    named = sorted(zone for zone in available_timezones() if "/" in zone and zone[:3] != "Etc")
    return [(zone, zone.replace("_", " ")) for zone in ("", "UTC", *named)]


def _local_time(label: str, hint: str) -> forms.Field:
    """Django refuses a time that a clock change skips or repeats."""
    widget = forms.DateTimeInput({"type": "datetime-local"}, _LOCAL)
    return forms.DateTimeField(label=label, help_text=hint, widget=widget)


class CampaignForm(forms.ModelForm[Campaign]):
    """Times are typed and shown in the campaign's own zone."""

    time_zone = forms.ChoiceField(choices=_zones)
    opens = _local_time("Opens", "")
    closes = _local_time("Closes", "00:00 is the start of a day. A later time reopens a campaign.")
    min_answers = forms.IntegerField(
        label="Threshold",
        min_value=LEAST_THRESHOLD,
        max_value=100,
        initial=5,
        help_text="Results from fewer people are withheld. Students are told this number.",
    )
    shown_closes = forms.CharField(widget=forms.HiddenInput, required=False)
    remind_every = forms.IntegerField(
        label="Days between reminders", min_value=0, max_value=365, help_text="0 for none."
    )

    class Meta:
        model = Campaign
        fields = (
            *("name", "term", "questionnaire", "time_zone", "opens", "closes", "min_answers"),
            *("asks_small_classes", "gated", "invites", "remind_every"),
            *("departments", "only", "left_out"),
        )
        labels = {
            "asks_small_classes": "Also ask classes that are smaller than the threshold",
            "gated": "Ask for it at exam registration",
            "invites": "Invite students by e-mail when it opens",
            "departments": "Only these departments",
            "only": "Only these courses",
            "left_out": "Not these courses",
        }
        help_texts = {
            "name": "Students see it.",
            "asks_small_classes": "Their answers can never be shown, unless the class grows.",
            "departments": "With none ticked, it covers all.",
            "only": "Course codes, separated by commas or lines.",
        }
        widgets = {
            "departments": forms.CheckboxSelectMultiple,
            "only": forms.Textarea({"rows": 2}),
            "left_out": forms.Textarea({"rows": 2}),
        }

    def __init__(self, given: Mapping[str, Any] | None, campaign: Campaign) -> None:
        super().__init__(given, instance=campaign)
        zone = ZoneInfo(campaign.time_zone or "UTC")
        for name in ("opens", "closes"):
            self.initial[name] = self.initial[name].astimezone(zone).strftime(_LOCAL)
        self.initial["shown_closes"] = campaign.closes.isoformat() if campaign.pk else ""
        for name in _FIXED.get(campaign.state, _FIXED_ONCE_OPEN):
            del self.fields[name]
        if campaign.forgotten:
            del self.fields["closes"]
        elif campaign.has_closed:
            self.fields["closes"].help_text += f" {outlook_of(campaign).on_reopening}"

    def clean(self) -> dict[str, Any] | None:
        if self.instance.forgotten and "closes" in self.data:
            raise forms.ValidationError(
                "The campaign has been finalised since that page was shown, and cannot reopen."
            )
        # Saving an older page would bring its closing time back, and could reopen the campaign.
        if self.data.get("shown_closes", "") not in ("", self.initial["shown_closes"]):
            raise forms.ValidationError(
                "The closing time has changed since that page was shown, so nothing was saved. "
                "Open the page again."
            )
        return super().clean()

    def full_clean(self) -> None:
        zone = self.data.get("time_zone", "")
        with timezone.override(zone if zone and zone in dict(_zones()) else "UTC"):
            super().full_clean()

    def clean_only(self) -> str:
        return _known_codes(self.cleaned_data["only"])

    def clean_left_out(self) -> str:
        return _known_codes(self.cleaned_data["left_out"])

    def clean_closes(self) -> datetime:
        """The field drops seconds, which must not move a time that was left as it is."""
        closes: datetime = self.cleaned_data["closes"]
        stored = self.instance.closes
        if closes == stored.replace(second=0, microsecond=0):
            closes = stored
        elif closes <= timezone.now():
            raise forms.ValidationError("That time has passed.")
        if closes <= self.cleaned_data.get("opens", self.instance.opens):
            raise forms.ValidationError("It must close after it opens.")
        return closes


def proposed_campaign() -> Campaign:
    """For the latest term, with the last campaign's questionnaire and zone."""
    last = Campaign.objects.order_by("pk").last() or Campaign(time_zone="")
    today = timezone.localtime(timezone=ZoneInfo(last.time_zone or "UTC"))
    opens = today.replace(hour=8, minute=0, second=0, microsecond=0) + timedelta(days=1)
    campaign = Campaign(time_zone=last.time_zone, questionnaire_id=last.questionnaire_id)
    campaign.opens, campaign.closes = opens, opens.replace(hour=23, minute=59) + timedelta(days=28)
    if term := Term.objects.last():
        campaign.term, campaign.name = term, f"Course feedback, {term}"
    return campaign


def _known_codes(text: str) -> str:
    codes = {course_key(code): code for code in codes_in(text)}
    known = set(Course.objects.filter(key__in=codes).values_list("key", flat=True))
    if unknown := [code for key, code in codes.items() if key not in known]:
        raise forms.ValidationError(f"There is no course {quoted(unknown)}.")
    return text
