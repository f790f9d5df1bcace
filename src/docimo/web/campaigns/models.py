from enum import StrEnum
from functools import cached_property

from django.db import models
from django.utils import timezone

from docimo.web.campaigns.rounds import MOST_ROUNDS
from docimo.web.catalogue.models import Department, Run, Term
from docimo.web.questionnaires.definition import Definition
from docimo.web.questionnaires.models import Questionnaire


class State(StrEnum):
    DRAFT = "draft"
    SCHEDULED = "scheduled"
    OPEN = "open"
    CLOSED = "closed"
    RELEASED = "released"
    FINALISED = "finalised"


class Campaign(models.Model):
    """One questionnaire, asked about some of a term's courses.

    Its state follows from the clock, so it opens and closes on time whatever else is running.
    """

    name = models.CharField(max_length=200)
    term = models.ForeignKey(Term, models.PROTECT, related_name="campaigns")
    questionnaire = models.ForeignKey(
        Questionnaire, models.SET_NULL, null=True, related_name="campaigns"
    )
    content = models.JSONField(null=True)
    """The questionnaire as it stood when the campaign was scheduled. Null in a draft."""
    min_answers = models.PositiveIntegerField(default=5)
    departments = models.ManyToManyField(Department, blank=True)
    only = models.TextField(blank=True)
    left_out = models.TextField(blank=True)
    """Like `only`, course codes."""
    time_zone = models.CharField(max_length=60, default="UTC")
    opens = models.DateTimeField()
    closes = models.DateTimeField()
    released = models.DateTimeField(null=True)
    forgotten = models.BooleanField(default=False)
    """Whether the record of who finished has been deleted. It then never reopens."""
    finalised = models.BooleanField(default=False)
    """Whether all that was never released has been erased too."""
    asks_small_classes = models.BooleanField(default=False)
    """Whether it asks classes that are smaller than the threshold."""
    gated = models.BooleanField(default=True)
    invites = models.BooleanField(default=True)
    remind_every = models.PositiveIntegerField(default=7)
    """Days; 0 for never."""
    all_invited = models.BooleanField(default=False)
    reminded = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def state(self) -> State:
        now = timezone.now()
        if self.content is None:
            return State.DRAFT
        if self.finalised:
            return State.FINALISED
        if now < self.opens:
            return State.SCHEDULED
        if now < self.closes:
            return State.OPEN
        return State.RELEASED if self.released and self.released >= self.closes else State.CLOSED

    @property
    def has_closed(self) -> bool:
        return self.state in (State.CLOSED, State.RELEASED, State.FINALISED)

    def asks_class_of(self, students: int) -> bool:
        return self.asks_small_classes or students >= self.min_answers

    @cached_property
    def definition(self) -> Definition:
        if self.content is None and self.questionnaire:
            return self.questionnaire.definition
        return Definition.model_validate(self.content)


def is_open(campaign: str = "") -> models.Q:
    """`campaign` leads to the campaign's fields, as in "campaign__"."""
    now = timezone.now()
    rules = {"content__isnull": False, "opens__lte": now, "closes__gt": now}
    return models.Q(**{campaign + rule: value for rule, value in rules.items()})


def is_asked() -> models.Q:
    """`Campaign.asks_class_of` as a filter on evaluations, without those with no release left."""
    large_enough = models.Q(run__enrolled__gte=models.F("campaign__min_answers"))
    has_release_left = models.Q(snapshot=None) | models.Q(snapshot__releases__lt=MOST_ROUNDS)
    return (models.Q(campaign__asks_small_classes=True) | large_enough) & has_release_left


class WithoutBox(models.Manager["Evaluation"]):
    """Loads an evaluation without its large columns, unless they are asked for by name."""

    def get_queryset(self) -> models.QuerySet["Evaluation"]:
        large = ("teachers", "finishers", "sealed_counts", "sealed_comments")
        return super().get_queryset().defer(*large)


class Evaluation(models.Model):
    """One campaign's ballot box for one run.

    Whatever depends on an answer is sealed, and padded to a size that does not. So every version
    of this row, taken together, tells only who finished.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="evaluations")
    run = models.ForeignKey(Run, models.PROTECT, related_name="evaluations", db_index=False)
    turnout = models.PositiveIntegerField(default=0)
    """How many have finished, those who declined included."""
    version = models.PositiveIntegerField(default=0)
    """It rises with each change of the box, so that a job cannot save over a later one."""
    reviews = models.PositiveIntegerField(default=0)
    """How often comments have been taken for review."""
    reviewed_turnout = models.PositiveIntegerField(default=0)
    """The turnout when they last were."""
    teachers = models.JSONField(default=list)
    """The keys of all whom a submitted form has shown."""
    finishers = models.BinaryField(default=b"")
    """See `finishers.py`."""
    sealed_counts = models.BinaryField(default=b"")
    sealed_comments = models.BinaryField(default=b"")
    """These two are the `Counts` and `Comments` of `ballots/contents.py`, or empty."""

    objects = WithoutBox()

    class Meta:
        base_manager_name = "objects"
        constraints = (models.UniqueConstraint(fields=("run", "campaign"), name="one_box"),)


class CommentBatch(models.Model):
    """Sealed `Comments` that have moved on together, so that their box stays small."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="batches")
    sealed = models.BinaryField()
