"""Deleting the accounts that nothing needs any more."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Exists, ForeignObjectRel, OuterRef, QuerySet
from django.utils import timezone

from docimo.web.accounts.models import Person
from docimo.web.campaigns.models import Evaluation
from docimo.web.retention.models import Unused

INCIDENTAL = {
    *("campus.Connection", "gate.Exemption", "jobs.Job", "mail.Mail"),
    *("retention.Unused", "uploads.Upload"),
}
"""Any other model that points at a person keeps them, so a deletion never reaches into results."""
_BATCH = 500


def note_unused(leavers: set[int], rated: set[int], before: datetime) -> None:
    """`leavers` have just lost enrolments whose period has run out, so theirs has too."""
    idle = set(_without_role().values_list("pk", flat=True)) - rated
    noted, now = set(Unused.objects.values_list("pk", flat=True)), timezone.now()
    for batch in _batches(noted - idle):
        Unused.objects.filter(pk__in=batch).delete()
    new = (Unused(person_id=pk, since=before if pk in leavers else now) for pk in idle - noted)
    Unused.objects.bulk_create(new, batch_size=_BATCH)


def delete_unused(before: datetime) -> int:
    deleted = 0
    for batch in _batches({*Unused.objects.filter(since__lte=before).values_list("pk", flat=True)}):
        # Locked and then looked at again, in case a role was being given at this moment.
        locked = Person.objects.filter(pk__in=batch).select_for_update()
        unused = _without_role().filter(pk__in=[*locked.values_list("pk", flat=True)])
        deleted += unused.delete()[1].get("accounts.Person", 0)
    return deleted


def _without_role() -> QuerySet[Person]:
    people = Person.objects.filter(is_office=False)
    for link in Person._meta.get_fields(include_hidden=True):
        # A many-to-many link is among them again, as the foreign key of its table.
        if isinstance(link, ForeignObjectRel) and not link.many_to_many:
            model = link.field.model
            if model._meta.label not in INCIDENTAL:
                own = model._base_manager.filter(**{link.field.name: OuterRef("pk")})
                people = people.filter(~Exists(own))
    return people


def rated_teachers() -> set[int]:
    """A box names its teachers by key, even those whom the roster has since dropped."""
    boxes = Evaluation.objects.filter(turnout__gt=0).values_list("teachers", flat=True)
    return {teacher for teachers in boxes.iterator() for teacher in teachers}


def _batches(keys: set[int]) -> Iterator[list[int]]:
    ordered = sorted(keys)
    return (ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH))
