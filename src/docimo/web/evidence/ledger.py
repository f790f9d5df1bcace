"""What releases have shown of careers and earlier surveys, and what one more release adds."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from docimo.analysis.withholding import MIN_ANSWERS
from docimo.domain.errors import InputError
from docimo.domain.text import counted, quoted
from docimo.web.catalogue.models import Course
from docimo.web.database import lock
from docimo.web.evidence.models import Published


class Ledger:
    """One kind of evidence, as a release under `threshold` finds it. Only `save` writes."""

    def __init__(self, kind: Published.Kind, threshold: int) -> None:
        self.kind = kind
        self.threshold = max(threshold, MIN_ANSWERS)
        self._entries: dict[int, list[Published]] = defaultdict(list)
        for entry in Published.objects.filter(kind=kind).order_by("pk"):
            self._entries[entry.course_id].append(entry)
        self._added: list[Published] = []
        self._withdrawn: list[Published] = []
        self._kept: set[int] = set()
        self._left_out: set[int] = set()

    def of_course(self, course: int) -> list[Published]:
        """The course's entries, oldest first."""
        return self._entries[course]

    def needed(self, earlier: Iterable[Published]) -> int:
        """How many people must differ. A campaign with a lower threshold does not lower it."""
        return 2 * max([self.threshold, *(entry.threshold for entry in earlier)])

    def add(self, course: int, figures: Any, counts: Any = None, term: int | None = None) -> None:
        entry = Published(kind=self.kind, course_id=course, term_id=term, threshold=self.threshold)
        entry.figures = figures
        entry.counts = counts
        self._added.append(entry)

    def hold_back(self, entry: Published, corrects: bool, fits: bool = True) -> bool:
        """Note that new figures are too close to `entry`, and say whether it can stand in."""
        if corrects and not entry.withdrawn:
            entry.withdrawn = True
            self._withdrawn.append(entry)
        stands_in = fits and not entry.withdrawn
        (self._kept if stands_in else self._left_out).add(entry.course_id)
        return stands_in

    def notes(self) -> list[str]:
        """Tell the office which courses do not show the uploaded figures."""
        notes = []
        for courses, fate in (
            (self._kept, "The earlier figures stay"),
            (self._left_out, "The earlier figures no longer apply, so none are shown"),
        ):
            if courses:
                codes = dict(Course.objects.values_list("pk", "code"))
                named = quoted(sorted(codes[course] for course in courses), 20)
                notes.append(
                    f"{self.kind.label} differ from what was published in too few students, whom "
                    f"a reader could single out. {fate} in {counted(len(courses), 'course')}: "
                    f"{named}."
                )
        return notes

    def save(self) -> None:
        """Call it in the transaction that stores the release."""
        if self._added:
            lock("published evidence")
            seen = sum(map(len, self._entries.values()))
            if Published.objects.filter(kind=self.kind).count() != seen:
                raise InputError("Another campaign was released meanwhile. Release this one again.")
            Published.objects.bulk_create(self._added, 500)
        Published.objects.bulk_update(self._withdrawn, ["withdrawn"], 500)
