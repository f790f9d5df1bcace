"""Which questionnaires students have been asked, and whether they have finished them."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Q

from docimo.web.campaigns.finishers import has_finished
from docimo.web.campaigns.models import Evaluation, is_asked, is_open
from docimo.web.catalogue.models import Enrolment


class Duty(NamedTuple):
    person: int
    course: int
    evaluation: int
    finished: bool


def duties(evaluations: Q, enrolments: Q | None = None) -> Iterator[Duty]:
    """In open campaigns only. It takes two queries, however many there are."""
    enrolled = Enrolment.objects.filter(enrolments or Q())
    boxes = Evaluation.objects.filter(is_open("campaign__"), is_asked(), evaluations)
    if enrolments:
        boxes = boxes.filter(run__in=enrolled.values("run"))
    by_run: dict[int, list[tuple[int, int, bytes]]] = {}
    for pk, run, course, finishers in boxes.values_list("pk", "run", "run__course", "finishers"):
        by_run.setdefault(run, []).append((course, pk, bytes(finishers)))
    for person, run in enrolled.filter(run__in=by_run).values_list("person", "run"):
        for course, evaluation, finishers in by_run[run]:
            yield Duty(person, course, evaluation, has_finished(finishers, person))


def owing(campaign: int, enrolments: Q | None = None) -> set[int]:
    return {duty.person for duty in duties(Q(campaign=campaign), enrolments) if not duty.finished}
