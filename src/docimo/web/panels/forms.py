import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.db.models import QuerySet

from docimo.domain.errors import InputError
from docimo.domain.text import quoted
from docimo.web.accounts.forms import EmailField
from docimo.web.accounts.models import Person
from docimo.web.panels.models import Panel

FIXED_ON_OPENING = ("indicator_lines", "word_lines", "worst", "best")
METHOD = ("weighting", "share_lines", "min_experts")
_MOST_AT_ONCE = 100


class PanelForm(forms.ModelForm[Panel]):
    class Meta:
        model = Panel
        fields = ("name", "guidance", *FIXED_ON_OPENING, *METHOD)
        widgets = {
            "guidance": forms.Textarea({"rows": 3}),
            "indicator_lines": forms.Textarea({"rows": 8}),
            "word_lines": forms.Textarea({"rows": 5}),
            "share_lines": forms.Textarea({"rows": 3}),
        }
        help_texts = {
            "guidance": "Optional. It stands above each expert’s sheet.",
            "indicator_lines": "One to a line: name | description | group. The name is enough. "
            "You can paste the columns from a spreadsheet.",
            "word_lines": "One to a line: word | interval. Experts can also give numbers and "
            "intervals of their own.",
            "best": "Higher is better.",
            "weighting": "Fitted weights seek differences, and do not say what matters in "
            "teaching. For decisions about people, agree the shares first.",
            "share_lines": "One to a line: indicator | its share of the score, in any unit.",
            "min_experts": "A teacher graded by fewer is withheld. With 1, a teacher’s standing "
            "can show a single expert’s grades.",
        }

    def __init__(self, data: Any, panel: Panel, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, instance=panel, initial=initial)
        self._fixed: tuple[str, ...] = ()
        if panel.state != Panel.State.DRAFT:
            self._fixed = FIXED_ON_OPENING + METHOD * (panel.state == Panel.State.PUBLISHED)
        for name in self._fixed:
            self.fields[name].disabled = True
            self.fields[name].help_text = (
                "Fixed while the panel is published."
                if name in METHOD
                else "Fixed since grading opened."
            )

    def clean_min_experts(self) -> int:
        least: int = self.cleaned_data["min_experts"]
        if least < 1:
            raise forms.ValidationError("Give 1 or more.")
        return least

    def clean(self) -> None:
        from docimo.web.panels.definition import read_indicators, read_shares

        super().clean()
        given = self.cleaned_data
        # Browsers do not send a disabled field, so this form was filled in before it was fixed.
        if any(name in self.data for name in self._fixed):
            self.add_error(None, "The panel has moved on, and some of these fields are now fixed.")
        if {"word_lines", "worst", "best"} <= given.keys():
            self._check_scale(given["word_lines"], given["worst"], given["best"])
        if "indicator_lines" in given:
            with self._errors_under("indicator_lines"):
                indicators = read_indicators(given["indicator_lines"])
                with self._errors_under("share_lines"):
                    if given.get("weighting") == Panel.Weighting.AGREED:
                        read_shares(given.get("share_lines", ""), indicators)
                    elif given.get("share_lines"):
                        raise InputError("Choose agreed shares above, or empty this field.")

    def changes_method(self) -> bool:
        """Browsers send line ends of their own, which are no change."""
        return any(
            str(self.initial[name]).split() != str(self.cleaned_data[name]).split()
            for name in METHOD
        )

    def _check_scale(self, lines: str, worst: float, best: float) -> None:
        from docimo.files.panel.notation import LARGEST
        from docimo.web.panels.definition import read_words

        if not -LARGEST <= worst < best <= LARGEST:
            self.add_error("best", f"It must be above the worst, and both within ±{LARGEST:,.0f}.")
            return
        with self._errors_under("word_lines"):
            words = read_words(lines, best)
            if off := [word for word, g in words.items() if g.low < worst or g.high > best]:
                raise InputError(f"Off the scale from {worst:g} to {best:g}: {quoted(off)}.")

    @contextmanager
    def _errors_under(self, name: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.add_error(name, str(error))


class TeachersForm(forms.Form):
    def __init__(self, data: Any, teachers: QuerySet[Person]) -> None:
        super().__init__(data)
        self.fields["teachers"] = forms.MultipleChoiceField(
            choices=list(teachers.values_list("pk", "email")),
            error_messages={"required": "Tick at least one teacher."},
        )


class ExpertsForm(forms.Form):
    experts = forms.CharField(
        label="E-mail addresses",
        widget=forms.Textarea({"rows": 6}),
        help_text="One to a line, alone or as Name <address>. Someone from outside the university "
        "gets an account, which opens their own sheets.",
    )

    def clean_experts(self) -> dict[str, str]:
        names = {}
        for line in filter(None, map(str.strip, self.cleaned_data["experts"].splitlines())):
            named = re.fullmatch(r"([^<>]{0,200})<([^<>]*)>[,;]?", line)
            name, address = named.groups() if named else ("", line.rstrip(",;"))
            try:
                names[EmailField(max_length=254).clean(address)] = name.strip('" \t')
            except forms.ValidationError:
                raise forms.ValidationError(f"{quoted([line])} is not one address.") from None
        if len(names) > _MOST_AT_ONCE:
            raise forms.ValidationError(f"Add at most {_MOST_AT_ONCE} at a time.")
        return names
