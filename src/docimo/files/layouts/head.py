"""A header and the rows below it, and the shapes of their cells, which hold in any language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from docimo.domain.label_sets import LABEL_SETS
from docimo.domain.text import fold
from docimo.files.header import Rows, filled

WHOLE = r"-?\d+(\.0)?"
ADDRESS = r"[^@\s]+@[^@\s]+\.\w+"
_DAY = r"\d{4}[-/.] ?\d\d?[-/.] ?\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{2,4}"
_DAY_IN_WORDS = r"[^\d:]{0,20}(\d\d?\D{1,20}\d{4}|\d{4}\D{1,12}\d\d?(\D{1,3}\d\d?)?)"
_DATE = rf"({_DAY}).{{0,30}}"
MOMENT = rf"({_DAY}|{_DAY_IN_WORDS})\D{{1,12}}\d\d?[:.]\d\d.{{0,25}}"
"""A date and a time of day."""
# A first part of one digit is left out, because "1.2.3.4" is more often a question's number.
_IP_ADDRESS = r"(?i)\d{2,3}(\.\d{1,3}){3}|([\da-f]{0,4}:){3,7}[\da-f]{1,4}"
_RATING = r"(\d|10)(\.0)?"

# Somebody may have typed a remark or a row of averages into an export.
_MOST = 0.8
_NEARLY_ALL = 0.9
_LEADING = 10


@dataclass(frozen=True)
class Head:
    """Columns are given by their place, from 0."""

    header: Sequence[str]
    below: Rows

    @property
    def has_header(self) -> bool:
        """Whether the first row can be a header, and is not one of the answers."""
        moments = (re.fullmatch(MOMENT, name.strip()) for name in self.header[:_LEADING])
        return filled(self.header) > 1 and not any(moments)

    def row(self, index: int) -> Sequence[str]:
        """One of the rows below the header."""
        return self.below[index] if index < len(self.below) else []

    def places(self, names: str) -> list[int]:
        """The columns with one of these names, which spaces separate."""
        wanted = set(map(fold, names.split()))
        return [place for place, name in enumerate(self._folded) if name in wanted]

    def is_named(self, place: int, names: str) -> bool:
        return place < len(self.header) and fold(self.header[place]) in map(fold, names.split())

    def cells(self, place: int) -> list[str]:
        """Those that are not empty."""
        return [row[place].strip() for row in self.below if filled(row[place : place + 1])]

    def holds(self, place: int, pattern: str) -> bool:
        """Whether the first cell of a column, and most of the others, have this shape."""
        cells = self.cells(place)
        if not cells or not re.fullmatch(pattern, cells[0]):
            return False
        return sum(bool(re.fullmatch(pattern, cell)) for cell in cells) >= _MOST * len(cells)

    def variety(self, *places: int) -> float:
        """The share of distinct values in one column, or in several that are taken together."""
        values = list(zip(*map(self.cells, places), strict=False))
        return len(set(values)) / len(values) if values else 0

    def is_personal(self, *places: int) -> bool:
        """Whether nearly every row has a value of its own."""
        return self.variety(*places) >= _NEARLY_ALL

    def holds_moments(self, place: int) -> bool:
        """A spreadsheet gives plain dates the time 00:00, and those are no moments."""
        timed = (not re.search(r"\b0?0:00:00", cell) for cell in self.cells(place))
        return self.holds(place, MOMENT) and any(timed)

    def holds_dates(self, place: int) -> bool:
        return self.holds(place, _DATE)

    def holds_ratings(self, place: int) -> bool:
        """Small numbers, or well-known labels other than yes and no."""
        cells = set(self.cells(place))
        scales = (scale for scale in LABEL_SETS.values() if scale.points > 2)
        return self.holds(place, _RATING) or any(
            2 * sum(scale.position(cell) is not None for cell in cells) > len(cells)
            for scale in scales
        )

    def respondents_addresses(self) -> list[int]:
        """The e-mail addresses that differ from row to row, as a teacher's do not."""
        return [
            place
            for place in range(len(self.header))
            if self.holds(place, ADDRESS) and self._tells_rows_apart(place)
        ]

    def traces(self) -> list[int]:
        """In a survey's export, the columns whose cells tell who answered, when or from where."""
        return self.respondents_addresses() + [
            place
            for place in range(len(self.header))
            if self.holds(place, _IP_ADDRESS)
            or (self.holds_moments(place) and self._tells_rows_apart(place))
        ]

    def _tells_rows_apart(self, place: int) -> bool:
        return len(self.cells(place)) > 1 and self.is_personal(place)

    @cached_property
    def _folded(self) -> list[str]:
        return [fold(name) for name in self.header]
