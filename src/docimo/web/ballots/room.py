"""How large a box is. It follows from the questionnaire and the teachers, never from an answer."""

from typing import NamedTuple

from docimo.web.ballots.ballot import MAX_COMMENT
from docimo.web.questionnaires.definition import TRACKS, Definition

LEAST_GROUP = 5
"""Comments move on only after this many ballots, or the threshold's number if that is more."""
_KEPT_BALLOTS = 2
"""They stay in the box while they are no longer than this many full ballots."""
_FRAME_BYTES = 64
_CELL_BYTES = 32
"""For a cell's teacher, track and punctuation."""
_COUNT_BYTES = 7


class Room(NamedTuple):
    """In bytes."""

    counts: int
    comments: int
    kept_comments: int


def room_for(definition: Definition, teachers: int) -> Room:
    """The counts always fit. So do the comments of a group, at one byte for each character."""
    counts = full_ballot = 0
    for block in definition.blocks:
        copies = teachers if block.per_teacher else 1
        tracks = len(TRACKS) if definition.attendance and not block.track else 1
        for item in block.items:
            name = _CELL_BYTES + len(item.key.encode())
            if item.kind == "text":
                full_ballot += copies * (name + MAX_COMMENT)
            else:
                counts += copies * tracks * (name + _COUNT_BYTES * (len(item.options) + 1))
    kept = _FRAME_BYTES + _KEPT_BALLOTS * full_ballot
    return Room(_FRAME_BYTES + counts, kept + LEAST_GROUP * full_ballot, kept)
