from typing import Any

from django import forms

from docimo.web.accounts.addresses import address_fault
from docimo.web.accounts.models import Person, person_named, plain_email, plain_number


class EmailField(forms.EmailField):
    # A browser rewrites the domain in an input of the type "email", so that ß arrives as ss.
    widget = forms.TextInput(
        {"inputmode": "email", "autocapitalize": "none", "spellcheck": "false"}
    )

    def to_python(self, value: Any) -> str:
        return plain_email(super().to_python(value) or "")

    def validate(self, value: str) -> None:
        super().validate(value)
        if "@" in value and (fault := address_fault(value)):
            raise forms.ValidationError(f"Mail cannot be sent to {value}. {fault}")


class PersonField(forms.CharField):
    """Finds someone who is already on the roster."""

    def clean(self, value: Any) -> Person:
        person = person_named(super().clean(value))
        if person is None:
            raise forms.ValidationError(
                "Nobody has this address or student number. Add them under People first."
            )
        return person


class AddressForm(forms.Form):
    email = EmailField(max_length=254)


class SetUpForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=200)
    email = EmailField(
        label="Your e-mail address", max_length=254, help_text="Sign-in links will go there."
    )


class PersonForm(forms.ModelForm[Person]):
    class Meta:
        model = Person
        fields = ("email", "name", "number", "language", "is_office")
        field_classes = {"email": EmailField}
        help_texts = {
            "language": "For invitations and reminders.",
            "is_office": "The office runs the service and sees every released result.",
        }

    def clean_number(self) -> str | None:
        return plain_number(self.cleaned_data["number"] or "") or None

    def clean_is_office(self) -> bool:
        wanted: bool = self.cleaned_data["is_office"]
        if not wanted and not Person.objects.filter(is_office=True).exclude(pk=self.instance.pk):
            raise forms.ValidationError("The office needs at least one member.")
        return wanted
