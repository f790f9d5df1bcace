"""A questionnaire as one student sees it, and the ballot that their answers make."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from docimo.web.ballots.ballot import MAX_COMMENT, WHOLE_COURSE, Ballot, Cell
from docimo.web.questionnaires.definition import TRACKS, Block, Definition, Item

NOT_APPLICABLE = "na"
_CONTROLS = {"paper", "next", "track", "decline"}

Teachers = Sequence[tuple[int, str]]


class Tampered(Exception):
    """The request holds something that the form did not offer."""


@dataclass(frozen=True)
class Section:
    """A block, for one teacher or for the whole course."""

    block: Block
    teacher: int
    teacher_name: str

    def field(self, item: Item) -> str:
        return f"q{self.teacher}-{item.key}"


class BallotForm:
    def __init__(
        self, definition: Definition, teachers: Teachers, posted: Mapping[str, list[str]]
    ) -> None:
        self.definition, self.posted = definition, posted
        self.teachers = tuple(teacher for teacher, _ in teachers)
        self.sections = [
            Section(block, teacher, name)
            for block in definition.blocks
            if block.items
            for teacher, name in (teachers if block.per_teacher else [(WHOLE_COURSE, "")])
        ]
        self.problems: dict[str, str] = {}
        """A phrase for each field that needs another look."""

    def ballot(self) -> Ballot | None:
        """None if there are `problems`."""
        offered = {s.field(item) for s in self.sections for item in s.block.items}
        if self.posted.keys() - offered - _CONTROLS:
            raise Tampered
        ballot = Ballot(teachers=self.teachers)
        if "decline" in self.posted:
            return ballot
        track = self._track()
        # A student who changes track leaves answers behind in the hidden one.
        asked = [s for s in self.sections if s.block.track in ("", track) and s.block.items]
        for section in asked:
            for item in section.block.items:
                self._take(ballot, section, item, track)
        if asked and ballot.is_empty and not self.problems:
            self.problems["send"] = "nothing_answered"
        return None if self.problems else ballot

    def _track(self) -> str:
        given = self.posted.get("track", [])
        if given and not (self.definition.attendance and given in [[track] for track in TRACKS]):
            raise Tampered
        if self.definition.attendance and not given:
            self.problems["track"] = "answer_needed"
        return "".join(given)

    def _take(self, ballot: Ballot, section: Section, item: Item, track: str) -> None:
        name = section.field(item)
        given = [value for value in self.posted.get(name, ()) if value.strip()]
        if len(given) > 1 and item.kind != "ticks":
            raise Tampered
        if item.kind != "text" and given:
            ballot.marks[Cell(section.teacher, track, item.key)] = _marks(item, given)
        elif text := _tidy("".join(given)):
            if len(text) > MAX_COMMENT:
                self.problems[name] = "too_long"
            ballot.comments[Cell(section.teacher, "", item.key)] = text
        elif item.required:
            self.problems[name] = "answer_needed"


def _marks(item: Item, given: Sequence[str]) -> list[int]:
    places = {str(place): place for place in range(len(item.options))}
    places |= {NOT_APPLICABLE: -1} if item.not_applicable else {}
    marks = [0] * len(item.options) + [int(item.kind == "ticks")]
    for value in given:
        if value not in places:
            raise Tampered
        marks[places[value]] = 1
    return marks


def _tidy(text: str) -> str:
    """Without control characters, which PostgreSQL and spreadsheets refuse."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f\ufffe\uffff]", " ", text.replace("\r\n", "\n")).strip()
