from django.db import models


class DataKey(models.Model):
    """The one key that seals everything, itself encrypted with DOCIMO_SECRET_KEY."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    wrapped = models.BinaryField()
    needs_clearing = models.BooleanField(default=False)
    """Whether the database's files may still hold plain answers, or the key as it was wrapped."""
