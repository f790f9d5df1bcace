"""The office's choices about a release."""

from typing import Any

from django import forms

from docimo.domain.text import quoted
from docimo.web.campaigns.coverage import codes_in
from docimo.web.campaigns.models import Campaign
from docimo.web.catalogue.models import Department, course_key
from docimo.web.results.models import Publication, Release

CLASS_SIZE = "class size"
"""The one factor that is not a fact from the roster."""


def _ticks(label: str, help_text: str = "") -> forms.MultipleChoiceField:
    widget = forms.CheckboxSelectMultiple
    return forms.MultipleChoiceField(
        label=label, help_text=help_text, widget=widget, required=False
    )


class ReleaseForm(forms.Form):
    which = forms.ChoiceField(
        label="Release",
        widget=forms.RadioSelect,
        choices=[
            ("all", "Every course"),
            ("some", "Only the departments and courses below"),
            ("none", "No new course: only work the figures out again"),
        ],
    )
    departments = _ticks("Departments")
    codes = forms.CharField(
        label="Course codes",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="Such as those whose grades are in. Separate them by commas or lines.",
    )
    factors = _ticks(
        "Fair scores allow for",
        "Choose only what a teacher cannot change. Allowing for a factor also removes real "
        "differences that go with it, and leaves out the runs that lack it, earlier ones too. "
        "Further factors come from the roster’s columns.",
    )
    categorical = _ticks("Of these, numbers that name categories")

    def __init__(self, given: Any, campaign: Campaign) -> None:
        """It proposes the factors of the last release, of any campaign."""
        last = Release.objects.order_by("pk").values_list("factors", flat=True).last() or {}
        initial = {"factors": last.get("for"), "categorical": last.get("categorical")}
        super().__init__(given, initial=initial | {"which": "all"})
        self._evaluations = campaign.evaluations.all()
        facts = campaign.term.runs.values_list("facts", flat=True).distinct()
        names = sorted({name for own in facts for name in own} - {CLASS_SIZE})
        departments = campaign.departments.all() or Department.objects.all()
        choices = {
            "departments": [(department.pk, department.name) for department in departments],
            "factors": [(name, name) for name in (CLASS_SIZE, *names)],
            "categorical": [(name, name) for name in names],
        }
        if campaign.finalised:
            which: Any = self.fields["which"]
            which.choices = which.choices[-1:]
            self.initial["which"] = "none"
            choices["departments"] = []
            del self.fields["codes"]
        for name, own in choices.items():
            field: Any = self.fields[name]
            field.choices = own
            if not own:
                del self.fields[name]

    def clean(self) -> None:
        given = self.cleaned_data
        codes = {course_key(code): code for code in codes_in(given.get("codes", ""))}
        departments = {*map(int, given.get("departments", ()))}
        rows = self._evaluations.values_list("pk", "run__course__key", "run__course__department")
        if unknown := codes.keys() - {key for _, key, _ in rows}:
            missing = quoted(sorted(codes[key] for key in unknown))
            self.add_error("codes", f"This campaign has no course {missing}.")
        if (given.get("which") == "some") != bool(codes or departments):
            self.add_error(
                "which", "Either name departments or courses and choose that, or do neither."
            )
        self.evaluations = [
            pk
            for pk, key, department in rows
            if given.get("which") == "all" or key in codes or department in departments
        ]

    def chosen_factors(self) -> dict[str, list[str]]:
        factors = self.cleaned_data["factors"]
        categorical = [name for name in self.cleaned_data.get("categorical", ()) if name in factors]
        return {"for": factors, "categorical": categorical}


class PublicationForm(forms.Form):
    questions = _ticks(
        "Students may see",
        "Every student then sees these answers for every released course. Questions about a "
        "teacher, and comments, are never published.",
    )

    def __init__(self, given: Any, campaign: Campaign) -> None:
        published = Publication.objects.filter(campaign=campaign).first()
        super().__init__(given, initial={"questions": published.questions if published else []})
        definition, field = campaign.definition, self.fields["questions"]
        assert isinstance(field, forms.MultipleChoiceField)
        field.choices = [
            (key, definition.wording(item.wording))
            for key, item in definition.scales.items()
            if key not in definition.personal
        ]
