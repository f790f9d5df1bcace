"""Publishing a panel, so that no two publications can be subtracted to one expert's grades."""

from collections import Counter, defaultdict
from typing import Any

from docimo.domain.errors import InputError
from docimo.domain.text import counted, quoted
from docimo.web.accounts.models import Person
from docimo.web.database import lock
from docimo.web.panels.models import Observation, Panel, Publication, Standing
from docimo.web.panels.sheets import Sheets, nameless_sheets
from docimo.web.repeats import Basis, conflicts, people_changed

Cells = dict[tuple[str, str], float]
"""One expert's grades, by teacher and indicator."""
_FEWEST_CHANGED = 2
"""Even where one expert is enough for a standing, a mean of several must not give one away."""


def publish(panel: Panel) -> None:
    lock("published panels")
    if reason := obstacle(panel):
        raise InputError(reason)
    publication = Publication(
        panel=panel,
        min_experts=panel.min_experts,
        closed=panel.closed,
        standings=dict(panel.standings.values_list("person", "figures")),
    )
    publication.grades = _sheets(panel)
    publication.save()


def publish_earlier(panel: Panel) -> None:
    """Put the standings that were last published in place of the report's."""
    earlier = last_shown(panel)
    if earlier is None or not obstacle(panel):
        raise InputError("There are no earlier standings to return to. Reload the page.")
    panel.standings.all().delete()
    Standing.objects.bulk_create(
        Standing(panel=panel, person_id=person, figures=earlier.standings[str(person)])
        for person in panel.candidates.values_list("person", flat=True)
        if str(person) in earlier.standings
    )
    panel.closed = earlier.closed


def last_shown(panel: Panel) -> Publication | None:
    return panel.publications.exclude(standings={}).order_by("pk").last()


def obstacle(panel: Panel) -> str:
    """Why the present grades cannot be published, or nothing if they can.

    One teacher stops them all, since ranks and marks rest on the other teachers' grades too.
    """
    new = _sheets(panel)
    cells = _cells(new, new)
    related = [
        (publication, earlier)
        for publication in Publication.objects.defer("standings").order_by("pk")
        for earlier in [_cells(publication.grades, new)]
        if publication.panel_id == panel.pk or _is_copy(earlier, cells)
    ]
    if not related:
        return ""
    min_experts = max(panel.min_experts, *(publication.min_experts for publication, _ in related))
    needed = max(min_experts, _FEWEST_CHANGED)
    earlier_bases = [(publication.is_exact, _bases(earlier)) for publication, earlier in related]
    exposed = [
        teacher
        for teacher, basis in _bases(cells).items()
        if _is_exposed(teacher, basis, earlier_bases, min_experts, needed)
    ]
    if not exposed:
        return ""
    names = quoted(sorted(map(str, Person.objects.filter(pk__in=exposed))), 10)
    return (
        f"These grades cannot be published: beside what was published before, they would give "
        f"away a single expert’s grades of {names}. On each indicator, a teacher needs the same "
        f"grades as before, or other grades from at least {counted(needed, 'expert')}. Reopen "
        "grading, and undo the change, add more sheets, or take these teachers off the panel."
    )


def _is_exposed(
    teacher: str,
    basis: Basis,
    earlier: list[tuple[bool, dict[str, Basis]]],
    min_experts: int,
    needed: int,
) -> bool:
    if any(grades.total() < min_experts for grades in basis.values()):
        return True
    for is_exact, bases in earlier:
        before = bases.get(teacher, {})
        shared = basis.keys() & before.keys()
        if not is_exact and any(not people_changed(basis[key], before[key]) for key in shared):
            return True
    return bool(conflicts(basis, [bases.get(teacher, {}) for _, bases in earlier], needed))


def _sheets(panel: Panel) -> Sheets:
    counting = Observation.counting(panel).values_list("sheet", "candidate__person", "cells")
    return nameless_sheets(counting, panel.indicators, panel.scale, panel.min_experts)


def _cells(grades: Sheets, new: Sheets) -> list[Cells]:
    """An indicator that was renamed in its place goes by its name in `new`."""
    names = grades["indicators"]
    if len(names) == len(new["indicators"]):
        names = [
            name if name in new["indicators"] or other in names else other
            for name, other in zip(names, new["indicators"], strict=True)
        ]
    return [
        {
            (teacher, name): grade
            for teacher, row in sheet.items()
            for name, grade in zip(names, row, strict=True)
        }
        for sheet in grades["sheets"]
    ]


def _bases(sheets: list[Cells]) -> dict[str, Basis]:
    """For each teacher and indicator, how many experts gave each grade."""
    bases: dict[str, dict[Any, Counter[Any]]] = defaultdict(lambda: defaultdict(Counter))
    for sheet in sheets:
        for (teacher, indicator), grade in sheet.items():
            bases[teacher][indicator][grade] += 1
    return dict(bases)


def _is_copy(earlier: list[Cells], new: list[Cells]) -> bool:
    """Whether half of the smaller panel's sheets are in the other, as when they are typed again.

    In a new round of observations, single grades recur by chance, but whole sheets do not.
    """
    fewer, more = sorted((earlier, new), key=len)
    recurring = sum(any(_is_same_sheet(sheet, other) for other in more) for sheet in fewer)
    return recurring > 0 and 2 * recurring >= len(fewer)


def _is_same_sheet(one: Cells, other: Cells) -> bool:
    shared = one.keys() & other.keys()
    overlaps = 2 * len(shared) >= min(len(one), len(other))
    return overlaps and all(one[cell] == other[cell] for cell in shared)
