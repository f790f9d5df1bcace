from functools import cached_property

from django.db import models

from docimo.web.campaigns.models import Evaluation
from docimo.web.sealing.seals import seal, unseal

_ROOM = 256


class Comment(models.Model):
    """Taken from a ballot box with at least a threshold's worth of others, in sorted order.

    Its text stays sealed even after a release, because the office can still remove it.
    """

    class Verdict(models.TextChoices):
        SHOW = "show", "Show"
        TEACHER = "teacher", "Teacher only"
        REMOVE = "remove", "Remove"

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="taken_comments")
    about = models.BigIntegerField()
    """A teacher's key, or WHOLE_COURSE."""
    question = models.CharField(max_length=100)
    sealed = models.BinaryField()
    flag = models.CharField(max_length=40, blank=True)
    """What it seems to hold."""
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    released = models.BooleanField(default=False)
    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, db_index=False)
    """The evaluation's, repeated for the index."""

    class Meta:
        indexes = (models.Index(fields=("campaign", "verdict", "-flag", "id")),)

    @staticmethod
    def sealing(text: str) -> bytes:
        return seal(text, _ROOM)

    @cached_property
    def text(self) -> str:
        return str(unseal(self.sealed))
