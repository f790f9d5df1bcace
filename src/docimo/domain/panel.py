"""An expert panel's grades, and the words that stand for intervals."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from docimo.domain.arrays import Bools, Floats, Ints


class Grade(NamedTuple):
    """An interval. With a mode it is triangular; without (NaN), uniform."""

    low: float
    high: float
    mode: float = math.nan


GRADE_WORDS: Mapping[str, Grade] = {
    "excellent": Grade(0.9, 1.0),
    "very good": Grade(0.8, 0.9),
    "good": Grade(0.7, 0.8),
    "fair": Grade(0.6, 0.7),
    "poor": Grade(0.0, 0.6),
}


@dataclass(frozen=True)
class Panel:
    """A sheet is one expert's grades of one teacher on every indicator.

    `low`, `high` and `mode` are sheet × indicator; `teacher` and `expert` are each sheet's.
    """

    teachers: tuple[str, ...]
    indicators: tuple[str, ...]
    experts: tuple[str, ...]
    teacher: Ints
    expert: Ints
    low: Floats
    high: Floats
    mode: Floats
    groups: Mapping[str, str] = field(default_factory=dict)
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """Both by indicator, for those that have one."""

    @property
    def missing_sheets(self) -> int:
        return len(self.teachers) * len(self.experts) - len(self.teacher)

    @property
    def sheets_per_teacher(self) -> Ints:
        return np.bincount(self.teacher, minlength=len(self.teachers))

    def averaged(self) -> Floats:
        """(low, expected grade, high) × teacher × indicator, averaged over each one's experts."""
        ends = self.low + self.high
        expected = np.where(np.isnan(self.mode), ends / 2, (ends + self.mode) / 3)
        totals = np.zeros((len(self.teachers), 3, len(self.indicators)))
        np.add.at(totals, self.teacher, np.stack([self.low, expected, self.high], axis=1))
        return totals.swapaxes(0, 1) / self.sheets_per_teacher[:, None]

    def reordered(self, order: Ints) -> "Panel":
        """The panel with its indicators in this order."""
        return replace(
            self,
            indicators=tuple(self.indicators[place] for place in order),
            low=self.low[:, order],
            high=self.high[:, order],
            mode=self.mode[:, order],
        )

    def only(self, kept: Bools) -> "Panel":
        """The panel of the kept teachers, and of the experts who graded them."""
        sheets = kept[self.teacher]
        teachers, teacher = np.unique(self.teacher[sheets], return_inverse=True)
        experts, expert = np.unique(self.expert[sheets], return_inverse=True)
        return replace(
            self,
            teachers=tuple(self.teachers[one] for one in teachers),
            experts=tuple(self.experts[one] for one in experts),
            teacher=teacher,
            expert=expert,
            low=self.low[sheets],
            high=self.high[sheets],
            mode=self.mode[sheets],
        )
