"""What a box holds once it is unsealed. Each part is the same in whatever order ballots came."""

from bisect import insort
from dataclasses import dataclass, field
from typing import Self

from docimo.web.ballots.ballot import Ballot
from docimo.web.sealing.seals import Sealed, encoded, seal, unseal


class _Part:
    @classmethod
    def opened(cls, sealed: Sealed) -> Self:
        return cls(**unseal(sealed)) if sealed else cls()

    def sealed(self, room: int) -> bytes:
        return seal(vars(self), room)

    def size(self) -> int:
        return len(encoded(vars(self)))


@dataclass
class Counts(_Part):
    """The answers that have not been released."""

    declined: int = 0
    cells: dict[str, list[int]] = field(default_factory=dict)
    """For each `Cell`, a count for each option and one more: "not applicable" on a scale, and
    the number of people for tick boxes."""

    def add(self, ballot: Ballot) -> None:
        self.declined += ballot.is_empty
        for cell, marks in ballot.marks.items():
            add_to(self.cells, str(cell), marks)


@dataclass
class Comments(_Part):
    """Comments that have not been taken for review."""

    ballots: int = 0
    """How many have been added, with or without a comment."""
    cells: dict[str, list[str]] = field(default_factory=dict)
    """For each `Cell`, which here has no track, the sorted texts."""

    def add(self, ballot: Ballot) -> None:
        self.ballots += 1
        for cell, comment in ballot.comments.items():
            insort(self.cells.setdefault(str(cell), []), comment)


def add_to(cells: dict[str, list[int]], name: str, counts: list[int]) -> None:
    before = cells.get(name, [0] * len(counts))
    cells[name] = [old + new for old, new in zip(before, counts, strict=True)]
