import json
import zlib
from functools import cached_property
from typing import Any

from django.db import models
from pydantic import TypeAdapter

from docimo.domain.outline import Outline
from docimo.web.accounts.models import Person
from docimo.web.campaigns.models import Campaign, Evaluation
from docimo.web.catalogue.models import Department

Row = dict[str, Any]
OUTLINE = TypeAdapter(Outline)


class Release(models.Model):
    """It covers every course of its campaign that has been released so far."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="releases")
    number = models.PositiveIntegerField()
    at = models.DateTimeField()
    courses = models.PositiveIntegerField()
    factors = models.JSONField()
    """The `for` and `categorical` of its fair scores."""
    notes = models.JSONField()
    shared = models.JSONField()
    """What all its cards need: the outline, the fair models' outlines and the careers' years."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=("campaign", "number"), name="one_release"),)

    @cached_property
    def outline(self) -> Outline:
        return OUTLINE.validate_python(self.shared["outline"])


class Archive(models.Model):
    """A release's counts and study file, zipped."""

    release = models.OneToOneField(Release, models.CASCADE, primary_key=True)
    content = models.BinaryField()


class Snapshot(models.Model):
    """What has been released of one ballot box. It only grows, by the threshold or more."""

    evaluation = models.OneToOneField(Evaluation, models.CASCADE, primary_key=True)
    at = models.DateTimeField()
    teachers = models.JSONField(default=dict)
    """Their names, by key."""
    finished = models.PositiveIntegerField(default=0)
    declined = models.PositiveIntegerField(default=0)
    held_back = models.PositiveIntegerField(default=0)
    """How many more had finished, too few to release."""
    releases = models.PositiveIntegerField(default=0)
    """How many releases have added to it."""
    counts = models.JSONField(default=dict)
    """As in the box, except that tracks which may not be shown apart are one cell without any."""


class Card(models.Model):
    """All that one page shows. Only a campaign's latest release keeps its cards."""

    class Kind(models.TextChoices):
        COURSE = "course"
        TEACHING = "teaching", "a course, as one of its teachers may see it"
        TEACHER = "teacher", "a teacher's fair score"
        UNIT = "unit", "a department or, without one, the university"
        CAREERS = "careers", "a unit's opinion against careers"

    release = models.ForeignKey(Release, models.CASCADE, db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    department = models.ForeignKey(Department, models.SET_NULL, null=True)
    whole_university = models.BooleanField(default=False)
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, null=True)
    teacher = models.ForeignKey(Person, models.CASCADE, null=True)
    name = models.CharField(max_length=500, blank=True)
    """The words by which it is searched."""
    place = models.PositiveIntegerField(default=0)
    urgency = models.PositiveIntegerField(null=True)
    """Its place among the courses that need attention."""
    score = models.FloatField(null=True)
    packed = models.BinaryField()

    class Meta:
        indexes = (
            models.Index(fields=("release", "kind", "place", "name")),
            models.Index(fields=("release", "kind", "urgency")),
            models.Index(fields=("release", "kind", "score")),
            models.Index(fields=("department", "kind", "release", "place")),
        )

    @cached_property
    def content(self) -> Row:
        return dict(json.loads(zlib.decompress(self.packed)))


def named(words: str) -> models.Q:
    """The cards whose name holds every word."""
    return models.Q(*(("name__contains", word) for word in words.casefold().split()))


def packed(content: Row) -> bytes:
    return zlib.compress(json.dumps(content, separators=(",", ":")).encode(), 1)


class Publication(models.Model):
    """What students may see of a campaign. Without it, nothing."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True)
    questions = models.JSONField()
