"""A panel's grades without the experts' names, as they are kept once it has been published."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypedDict

from docimo.web.panels.definition import Indicator, Scale, name_key


class Sheets(TypedDict):
    indicators: list[str]
    sheets: list[dict[str, list[float]]]
    """For each expert, the expected grade on each indicator, by the teacher's key."""


def nameless_sheets(
    observations: Iterable[tuple[int, int, list[str]]],
    indicators: Sequence[Indicator],
    scale: Scale,
    min_experts: int,
) -> Sheets:
    """Each observation is a sheet, a teacher and the cells. Withheld teachers are left out."""

    @cache
    def expected(cell: str) -> float:
        points = [point for point in scale.read(cell) if not math.isnan(point)]
        return round(sum(points) / len(points), 9)

    graded = list(observations)
    experts = Counter(teacher for _, teacher, _ in graded)
    sheets: dict[int, dict[str, list[float]]] = defaultdict(dict)
    for sheet, teacher, cells in graded:
        if experts[teacher] >= min_experts:
            sheets[sheet][str(teacher)] = [expected(cell) for cell in cells]
    return {
        "indicators": [name_key(indicator.name) for indicator in indicators],
        "sheets": sorted(sheets.values(), key=lambda sheet: sorted(sheet.items())),
    }
