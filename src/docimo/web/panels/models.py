from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models

from docimo.web.accounts.models import Person
from docimo.web.sealing.attributes import sealed_in

if TYPE_CHECKING:
    from docimo.web.panels.definition import Indicator, Scale


class Panel(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"
        REPORTED = "reported"
        PUBLISHED = "published"

    class Weighting(models.TextChoices):
        FITTED = "fitted", "Fitted to the grades, and confirmed with equal weights"
        EQUAL = "equal", "Equal"
        AGREED = "agreed", "Agreed shares, as given below"

    name = models.CharField(max_length=200, unique=True)
    guidance = models.TextField("guidance for the experts", max_length=5_000, blank=True)
    indicator_lines = models.TextField("indicators", max_length=30_000)
    word_lines = models.TextField("grade words", max_length=3_000, blank=True)
    worst = models.FloatField("worst grade", default=0)
    best = models.FloatField("best grade", default=1)
    weighting = models.CharField("weights", max_length=20, choices=Weighting, default="fitted")
    share_lines = models.TextField("agreed shares", max_length=10_000, blank=True)
    min_experts = models.PositiveSmallIntegerField("experts needed for each teacher", default=3)
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    revision = models.PositiveIntegerField(default=0)
    """Counts changes, so that a report begun before one is not saved after it."""
    closed = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @cached_property
    def indicators(self) -> "list[Indicator]":
        from docimo.web.panels.definition import read_indicators

        return read_indicators(self.indicator_lines)

    @cached_property
    def scale(self) -> "Scale":
        from docimo.web.panels.definition import Scale, read_words

        return Scale(read_words(self.word_lines, self.best), self.worst, self.best)


class Candidate(models.Model):
    """A teacher whom the panel grades."""

    panel = models.ForeignKey(Panel, models.CASCADE, related_name="candidates", db_index=False)
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("panel", "person"), name="one_candidate"),)


class Sheet(models.Model):
    """An expert's seat on a panel. Only a sheet that is handed in counts."""

    panel = models.ForeignKey(Panel, models.CASCADE, related_name="sheets", db_index=False)
    expert = models.ForeignKey(Person, models.PROTECT, related_name="sheets")
    handed_in = models.DateTimeField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("panel", "expert"), name="one_sheet"),)


class Observation(models.Model):
    """One expert's grades of one teacher."""

    class State(models.TextChoices):
        BEGUN = "begun"
        GRADED = "graded"
        SKIPPED = "skipped", "Not observed"

    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="observations", db_index=False)
    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="observations")
    cells = models.JSONField(default=list)
    """As typed, in the order of the indicators. All are sound once the state is GRADED."""
    state = models.CharField(max_length=20, choices=State)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("sheet", "candidate"), name="one_observation"),
        )

    @classmethod
    def counting(cls, panel: Panel) -> "models.QuerySet[Observation]":
        """The whole sets of grades on the sheets that are handed in."""
        return cls.objects.filter(
            sheet__panel=panel, sheet__handed_in__isnull=False, state=cls.State.GRADED
        )


class ReportFile(models.Model):
    """A file of the static report. It is kept in the database, which every server reaches."""

    panel = models.ForeignKey(Panel, models.CASCADE, related_name="files", db_index=False)
    path = models.CharField(max_length=100)
    title = models.CharField(max_length=100, blank=True)
    """Only a page has one. Its content is what follows its heading."""
    content = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("panel", "path"), name="one_report_file"),)


class Standing(models.Model):
    """What a report says of one teacher. It holds no other teacher's name or grade."""

    panel = models.ForeignKey(Panel, models.CASCADE, related_name="standings", db_index=False)
    person = models.ForeignKey(Person, models.PROTECT, related_name="standings")
    figures = models.JSONField(null=True)
    """None where too few experts graded the teacher."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=("panel", "person"), name="one_standing"),)


class Publication(models.Model):
    """What teachers and heads have been able to read. It outlives a withdrawal, and its panel."""

    panel = models.ForeignKey(Panel, models.SET_NULL, null=True, related_name="publications")
    min_experts = models.PositiveSmallIntegerField()
    closed = models.DateTimeField(null=True)
    sealed = models.BinaryField()
    grades = sealed_in("sealed", 4096)
    """As from `nameless_sheets`."""
    is_exact = models.BooleanField(default=True)
    """False if the grades may have changed between the publication and the making of this row."""
    standings = models.JSONField()
    """Each teacher's figures by key, while the panel exists and if they are known."""
