from django.db import models

from docimo.web.catalogue.models import Course, Term
from docimo.web.sealing.attributes import sealed_in


class Careers(models.Model):
    """The figures of the last upload. No student's own career is kept.

    They are sealed, because they may differ from the published ones in a single student.
    """

    name = models.CharField(max_length=255)
    at = models.DateTimeField(auto_now_add=True)
    as_of = models.DateField()
    """The day up to which the file is complete, or else the day of the upload."""
    corrects = models.BooleanField(default=False)
    """Whether what was published before is wrong, and so must not stand in for this file."""
    years = models.JSONField()
    sealed = models.BinaryField()
    rows = sealed_in("sealed", 8192)
    """As from `docimo careers`, each with its `course`'s key and its `career_counts`."""


class Survey(models.Model):
    """An earlier year's survey, as counts. No respondent's own answers are kept."""

    name = models.CharField(max_length=255)
    at = models.DateTimeField(auto_now_add=True)
    corrects = models.BooleanField(default=False)
    shapes = models.JSONField()
    """The questions that it continues, as in `Definition.shapes`."""


class SurveyRun(models.Model):
    survey = models.ForeignKey(Survey, models.CASCADE, related_name="runs")
    course = models.ForeignKey(Course, models.CASCADE)
    term = models.ForeignKey(Term, models.PROTECT)
    teachers = models.JSONField()
    enrolled = models.PositiveIntegerField(null=True)
    sealed = models.BinaryField()
    counts = sealed_in("sealed", 256)
    """Teacher, question and counts, as in a release's `Counted`."""


class Published(models.Model):
    """Figures that a release has shown. They outlive their upload and their campaign."""

    class Kind(models.TextChoices):
        CAREERS = "careers", "The exam careers"
        SURVEY = "survey", "The earlier surveys"

    kind = models.CharField(max_length=10, choices=Kind)
    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    term = models.ForeignKey(Term, models.SET_NULL, null=True, related_name="+")
    """Only a survey has one."""
    threshold = models.PositiveIntegerField()
    figures = models.JSONField()
    sealed = models.BinaryField()
    counts = sealed_in("sealed", 512)
    """The `career_counts` behind the figures, where they are known."""
    withdrawn = models.BooleanField(default=False)
    """The figures were wrong. Later ones are still compared with them, since they were read."""
