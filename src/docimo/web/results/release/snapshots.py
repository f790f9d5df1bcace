"""Moving what may be released out of a ballot box."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from docimo.analysis.withholding import enough
from docimo.web.ballots.ballot import WHOLE_COURSE, Cell
from docimo.web.ballots.contents import Counts, add_to
from docimo.web.campaigns.models import Campaign
from docimo.web.campaigns.rounds import is_due, needed
from docimo.web.questionnaires.definition import TRACKS
from docimo.web.results.models import Snapshot


def advance(
    snapshot: Snapshot, box: Counts, turnout: int, teachers: Mapping[int, str], campaign: Campaign
) -> None:
    """Two releases can be subtracted, so the rules of withholding apply to what is new."""
    newly_finished = turnout - snapshot.finished
    if newly_finished:
        least = needed(campaign.min_answers, snapshot.releases)
        # A round counts only if it shows something. Most of those who finished may have declined.
        due = is_due(campaign.min_answers, snapshot.releases, newly_finished)
        if least and due and _move_answers(snapshot, box, teachers, campaign, least):
            snapshot.releases += 1
            snapshot.finished = turnout
            snapshot.declined += box.declined
            box.declined = 0
    elif snapshot.releases and (least := needed(campaign.min_answers, snapshot.releases - 1)):
        # With nobody new, the last round is repeated. That reaches a teacher who was missing from
        # the roster at the time, and tells no group of students apart.
        _move_answers(snapshot, box, teachers, campaign, least)
    snapshot.held_back = turnout - snapshot.finished
    # A teacher who has left the run keeps what was released about them.
    rated = {str(Cell.named(name).teacher) for name in snapshot.counts}
    former = {key: name for key, name in snapshot.teachers.items() if key in rated}
    snapshot.teachers = former | {str(key): name for key, name in teachers.items()}


def _move_answers(
    snapshot: Snapshot, box: Counts, teachers: Mapping[int, str], campaign: Campaign, least: int
) -> bool:
    """Whether any question had enough new answers."""
    waiting = len(box.cells)
    ticks = {item.key for item in campaign.definition.items() if item.kind == "ticks"}
    for whole, parts in _by_question(box, teachers).items():
        new = np.array([box.cells[name] for name in parts])
        people = new[:, -1] if whole.question in ticks else new[:, :-1].sum(axis=1)
        if not enough(people.sum(), least):
            continue
        for name in parts:
            add_to(snapshot.counts, name, box.cells.pop(name))
        pooled_before = str(whole) in snapshot.counts
        if (
            pooled_before
            or whole.question in ticks
            or not enough(people, campaign.min_answers).all()
        ):
            _pool(snapshot.counts, whole)
    return len(box.cells) < waiting


def _by_question(box: Counts, teachers: Mapping[int, str]) -> dict[Cell, list[str]]:
    """For each cell without its track, the names of the tracks' cells that have answers."""
    found: dict[Cell, list[str]] = defaultdict(list)
    for name in box.cells:
        cell = Cell.named(name)
        if cell.teacher == WHOLE_COURSE or cell.teacher in teachers:
            found[cell._replace(track="")].append(name)
    return found


def _pool(counts: dict[str, list[int]], whole: Cell) -> None:
    for track in TRACKS:
        if part := counts.pop(str(whole._replace(track=track)), None):
            add_to(counts, str(whole), part)
