from collections.abc import Iterator

from django.db import models
from django.utils import timezone

from docimo.web.accounts.models import Person

_BATCH = 2_000


class Mail(models.Model):
    """The outbox and its log. The text, with its sign-in link, is made on sending and not kept."""

    class Kind(models.TextChoices):
        LINK = "link", "Sign-in link"
        INVITATION = "invitation"
        REMINDER = "reminder"

    class State(models.TextChoices):
        WAITING = "waiting"
        SENDING = "sending"
        SENT = "sent"
        SKIPPED = "skipped"
        FAILED = "failed"
        UNCONFIRMED = "unconfirmed"
        """It may have gone out, so only the office can have it repeated."""

    person = models.ForeignKey(Person, models.CASCADE)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.LINK)
    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, null=True, db_index=False)
    occasion = models.CharField(max_length=20, blank=True)
    """A reminder's day."""
    language = models.CharField(max_length=8, blank=True)
    next_path = models.TextField(default="/")
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    queued = models.DateTimeField(default=timezone.now)
    due = models.DateTimeField(default=timezone.now)
    """When to try next. While it is being sent, when the try counts as cut off."""
    tried = models.DateTimeField(null=True)
    """When the last try began. Only that try may record an outcome."""
    address = models.CharField(max_length=254, blank=True)
    """Where the last try went."""
    handed_over = models.BooleanField(default=False)
    """Whether the last try got so far that the server may have the text."""
    tries = models.PositiveIntegerField(default=0)
    refusals = models.PositiveIntegerField(default=0)
    """The tries at which the server saw the recipient, and said no."""
    remark = models.CharField(max_length=200, blank=True)

    class Meta:
        indexes = (models.Index(fields=("state", "kind", "due"), name="outbox"),)
        constraints = (
            models.UniqueConstraint(fields=("campaign", "occasion", "person"), name="mailed_once"),
        )


def of_people(mail: models.QuerySet[Mail], people: set[int]) -> Iterator[models.QuerySet[Mail]]:
    """In batches, because SQLite limits the number of values in a statement."""
    keys = sorted(people)
    for start in range(0, len(keys), _BATCH):
        yield mail.filter(person__in=keys[start : start + _BATCH])


class MailServer(models.Model):
    """What all of the service's servers know of the mail server. Its one row names nobody."""

    failures = models.PositiveIntegerField(default=0)
    """How often in a row all mail has had to wait."""
    paused = models.DateTimeField(null=True)
    """When the present wait began."""
    remark = models.CharField(max_length=200, blank=True)
    refusals = models.PositiveIntegerField(default=0)
    """How many mails in a row it has refused."""
    refusing_since = models.DateTimeField(null=True)
    accepted = models.DateTimeField(null=True)
    """When it last took a mail."""
    next_turn = models.DateTimeField(null=True)
    """When the rate allows another mail."""
    hourly = models.JSONField(default=dict)
    """How many mails went in each hour of the last day, by the hour's start."""
