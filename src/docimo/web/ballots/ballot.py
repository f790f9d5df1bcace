"""One student's answers, which exist only for the length of a request."""

from dataclasses import dataclass, field
from typing import NamedTuple

WHOLE_COURSE = 0
MAX_COMMENT = 2_000


class Cell(NamedTuple):
    """What a box counts apart."""

    teacher: int
    """A person's key, or WHOLE_COURSE."""
    track: str
    question: str

    def __str__(self) -> str:
        return f"{self.teacher}|{self.track}|{self.question}"

    @classmethod
    def named(cls, name: str) -> "Cell":
        teacher, track, question = name.split("|")
        return cls(int(teacher), track, question)


@dataclass(frozen=True)
class Ballot:
    """An empty one is "I prefer not to answer"."""

    marks: dict[Cell, list[int]] = field(default_factory=dict)
    """What to add to each cell's counts."""
    comments: dict[Cell, str] = field(default_factory=dict)
    teachers: tuple[int, ...] = ()
    """Those whom the form showed, whether or not they were rated."""

    @property
    def is_empty(self) -> bool:
        return not (self.marks or self.comments)
