"""The released counts of a campaign's runs, and of the runs before them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

from django.db.models import QuerySet

from docimo.web.ballots.ballot import WHOLE_COURSE, Cell
from docimo.web.campaigns.models import Campaign
from docimo.web.catalogue.models import Run
from docimo.web.evidence.models import SurveyRun
from docimo.web.evidence.release import Evidence
from docimo.web.questionnaires.definition import Definition
from docimo.web.results.models import Snapshot

WHOLE = str(WHOLE_COURSE)


class Counted(NamedTuple):
    teacher: str
    """A key of the run's `teachers`, or WHOLE."""
    track: str
    question: str
    counts: list[int]
    """Best first, and then "not applicable"."""


@dataclass(frozen=True)
class CountedRun:
    course: int
    term: int
    teachers: Mapping[str, str]
    """Names, by a person's key. An earlier survey can name others, whose key is "?" and a name."""
    enrolled: int | None
    respondents: int | None
    facts: Mapping[str, Any]
    cells: list[Counted]


def counted_run(snapshot: Snapshot, run: Run, definition: Definition) -> CountedRun:
    """A question with nothing released gets zeros, so that it shows as withheld."""
    cells = list(_cells(snapshot.counts, definition.scales, by_track=True))
    present = {(cell.teacher, cell.question) for cell in cells}
    for key, item in definition.scales.items():
        for teacher in (snapshot.teachers if key in definition.personal else ()) or [WHOLE]:
            if (teacher, key) not in present:
                cells.append(Counted(teacher, "", key, [0] * (len(item.options) + 1)))
    sizes = run.enrolled or None, snapshot.finished - snapshot.declined
    return CountedRun(run.course_id, run.term_id, snapshot.teachers, *sizes, run.facts, cells)


def history(campaign: Campaign, evidence: Evidence) -> list[CountedRun]:
    """Earlier terms, from the campaigns and surveys that asked at least half of its questions.

    A run comes from one of them only: the last campaign, or else the last survey.
    """
    runs: dict[tuple[int, int], CountedRun] = {}
    for run in (*_surveyed(campaign, evidence), *_released(campaign)):
        if run.cells:
            runs[run.course, run.term] = run
    return [runs[key] for key in sorted(runs)]


def _released(campaign: Campaign) -> Iterator[CountedRun]:
    earlier = Campaign.objects.filter(term__place__lt=campaign.term.place, releases__number=1)
    for other in earlier.order_by("closes"):
        shared = _shared(campaign, other.definition.shapes)
        scales = {key: other.definition.scales[key] for key in shared}
        snapshots: QuerySet[Snapshot, Any] = Snapshot.objects.filter(evaluation__campaign=other)
        fields = [f"evaluation__run__{field}" for field in ("course", "enrolled", "facts")]
        own = ("teachers", "finished", "declined", "counts")
        for row in snapshots.values_list(*fields, *own).iterator() if shared else ():
            course, enrolled, facts, teachers, finished, declined, counts = row
            cells = list(_cells(counts, scales, by_track=False))
            sizes = enrolled or None, finished - declined
            yield CountedRun(course, other.term_id, teachers, *sizes, facts, cells)


def _surveyed(campaign: Campaign, evidence: Evidence) -> Iterator[CountedRun]:
    listed = Run.objects.filter(term__in=SurveyRun.objects.values("term"))
    known = {row[:2]: row[2:] for row in listed.values_list("course", "term", "enrolled", "facts")}
    for run in evidence.surveyed(partial(_shared, campaign)):
        enrolled, facts = known.get((run.course, run.term), (0, {}))
        cells = [Counted(teacher, "", key, counts) for teacher, key, counts in run.cells]
        sizes = run.enrolled or enrolled or None, None
        yield CountedRun(run.course, run.term, run.teachers, *sizes, facts, cells)


def _shared(campaign: Campaign, shapes: Mapping[str, str]) -> set[str]:
    """A question is the same if its short name and the shape of its scale are."""
    own = campaign.definition.shapes
    shared = {key for key, shape in own.items() if shapes.get(key) == shape}
    return shared if campaign.definition.is_continued_by(shared) else set()


def _cells(
    counts: Mapping[str, list[int]], scales: Mapping[str, Any], by_track: bool
) -> Iterator[Counted]:
    for name, numbers in counts.items():
        teacher, track, question = _parts(name)
        if item := scales.get(question):
            ordered = [*item.best_first(numbers[:-1]), numbers[-1]]
            yield Counted(teacher, track if by_track else "", question, ordered)


@lru_cache(maxsize=100_000)
def _parts(name: str) -> tuple[str, str, str]:
    """Cached, so that a decade of cells shares its strings."""
    cell = Cell.named(name)
    return str(cell.teacher), cell.track, cell.question
