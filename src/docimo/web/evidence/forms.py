"""Which columns of a file of careers, or of an earlier survey, hold what."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from docimo.domain.scales import Question
from docimo.domain.text import fold
from docimo.web.catalogue.roster.form import COURSE, STUDENT_NUMBER, TERM
from docimo.web.evidence.direction import is_turned
from docimo.web.questionnaires.definition import Definition
from docimo.web.questionnaires.models import Questionnaire
from docimo.web.uploads.columns import Column, column_fields, guessed

_COURSE = Column("Course code", COURSE, required=True)
_COLUMNS = "Separate them by commas, or give a range such as Q1..Q9."


def _text(label: str, help_text: str = "") -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=5_000)


def _corrects() -> forms.BooleanField:
    return forms.BooleanField(
        label="This corrects a wrong file that was released",
        help_text="A course that differs in too few students then shows nothing, in place of the "
        "earlier figures.",
        required=False,
    )


class ColumnsForm(forms.Form):
    """Until it is first sent, it is bound to guesses."""

    wanted: Mapping[str, Column]

    def __init__(self, posted: Mapping[str, Any], columns: Sequence[str], **more: Any) -> None:
        super().__init__(posted if "course" in posted else guessed(self.wanted, columns) | more)
        self.fields = column_fields(self.wanted, columns) | self.fields


class CareersForm(ColumnsForm):
    wanted = {
        "course": _COURSE,
        "student": Column("Student", STUDENT_NUMBER),
        "started": Column("Date of the start", "start(ed|date)?|(data)?inizio|beginn"),
        "passed": Column(
            "Date of the pass, or the number who passed",
            "passed(on)?|passdate|datepassed|superato|promossi|bestanden",
        ),
        "attempted": Column(
            "Date of the attempt, in an exam log",
            "attempted|(exam|attempt)date|data(esame|appello)|prüfungsdatum",
        ),
        "result": Column("Result of the attempt", "result|grade|mark|esito|voto|note|ergebnis"),
    }
    passing = _text("Results that pass", "Such as yes, or A, B, C, or >=18, or 1.0..4.0.")
    failing = _text("Results that do not pass", "Only those that the preview asks about.")
    as_of = forms.DateField(
        label="The file is complete up to",
        required=False,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )
    years = _text("Years to count passes within", "1,2,3 unless you say otherwise.")
    not_passed = _text("Or, in a file of counts, the columns of those who did not pass", _COLUMNS)
    dates = forms.ChoiceField(
        label="Order of dates",
        required=False,
        choices=[("", "As the file shows"), ("dmy", "Day first"), ("mdy", "Month first")],
    )
    corrects = _corrects()

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("not_passed"):
            needed, kind = ["passed"], "counts"
        elif given.get("passing") or given.get("attempted"):
            needed, kind = ["student", "attempted", "result", "passing", "as_of"], "an exam log"
        else:
            needed, kind = ["student", "started", "passed", "as_of"], "dates of passes"
        for name in needed:
            if not given.get(name) and name not in self.errors:
                self.add_error(name, f"This is needed for {kind}.")
        # A guessed column that this kind of file does not use must not stand in the way.
        for name in (
            ["passed"] if "passing" in needed else ["attempted", "result", "passing", "failing"]
        ):
            given.pop(name, None)


class SurveyForm(ColumnsForm):
    wanted = {
        "course": _COURSE,
        "term": Column("Term", TERM),
        "teacher": Column("Teacher’s name or e-mail address", "teacher(name|email)?|docente"),
        "enrolment": Column("Class size", "enroll?(ed|ment)|classsize|registered|iscritti"),
        "question": Column("Question, in a long or counted table", "question|item|domanda|frage"),
        "respondents": Column("Number of respondents, if the counts are percentages", ""),
    }
    one_term = _text("Or one term for the whole file", "Such as 2024-spring.")
    answers = _text("Columns of answers", _COLUMNS)
    counts = _text("Or columns of counts, best first", _COLUMNS)
    no_percent = forms.BooleanField(
        label="The counts are of people, although they add up to 100", required=False
    )
    best = forms.IntegerField(label="On a numeric scale, the best answer", required=False)
    worst = forms.IntegerField(label="And the worst", required=False)
    scale = _text("Or the labels, best first", "Well-known labels need not be listed.")
    na = _text("Codes that mean “not applicable”")
    middle = _text("Questions whose ideal is the middle")
    questionnaire = forms.ModelChoiceField(
        Questionnaire.objects.all(), label="The questionnaire that continues it", empty_label=None
    )
    corrects = _corrects()

    def clean(self) -> None:
        given = self.cleaned_data
        if bool(given.get("term")) == bool(given.get("one_term")):
            self.add_error("one_term", "Either choose the term’s column, or name the term here.")
        if bool(given.get("answers")) == bool(given.get("counts")):
            self.add_error("answers", "Name either the columns of answers or those of counts.")
        if len(given.get("one_term", "")) > 100:
            self.add_error("one_term", "A term’s name has at most 100 characters.")


class QuestionsForm(forms.Form):
    """Which of the questionnaire's questions continues each of the file's."""

    def __init__(
        self, posted: Mapping[str, Any], questions: Sequence[Question], definition: Definition
    ) -> None:
        wording = {key: definition.wording(item.wording) for key, item in definition.scales.items()}
        known = {fold(text): key for key, own in wording.items() for text in (own, key)}
        guesses = {
            f"is:{q.name}": known.get(fold(q.name), known.get(fold(q.title), "")) for q in questions
        }
        super().__init__(guesses | {name: posted.get(name) for name in posted})
        self._turned: dict[str, bool | None] = {}
        choices = [("", "(leave it out)"), *wording.items()]
        for name, question in zip(guesses, questions, strict=True):
            labels, item = question.scale.labels, definition.scales.get(self.data[name])
            turned = self._turned[question.name] = (
                is_turned(question.scale, item) if item else False
            )
            reads = f"Read as {', '.join(labels[::-1] if turned else labels)}"
            reads += ", best first." if question.scored else "."
            self.fields[name] = forms.ChoiceField(
                label=question.title, choices=choices, required=False, help_text=reads
            )
            if item and turned is None:
                self.fields[name].help_text = ""
                best = definition.wording(item.best_first(item.options)[0])
                self.fields[f"best:{question.name}"] = forms.ChoiceField(
                    label=f"In {question.name}, the answer that stands for “{best}”",
                    choices=[("", "(choose)"), ("first", labels[0]), ("last", labels[-1])],
                )

    def continues(self) -> dict[str, tuple[str, bool]]:
        """For the file's matched questions: the short name, and whether to turn the scale round."""
        given = self.cleaned_data
        return {
            name: (given[f"is:{name}"], bool(turned) or given.get(f"best:{name}") == "last")
            for name, turned in self._turned.items()
            if given[f"is:{name}"]
        }
