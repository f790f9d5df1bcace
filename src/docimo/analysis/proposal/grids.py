"""Columns of numbered answers: which belong together, and over what range."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from docimo.analysis.proposal.columns import Column

# So many answers at a column's highest code, and none above, show that its scale ends there.
ANSWERS_AT_END = 20
_USUAL_TOP = 5


def grid_of(column: Column, columns: Sequence[Column]) -> list[Column]:
    if column.family is None:
        return [column]
    return [other for other in columns if other.family == column.family]


def largest_family(columns: Sequence[Column]) -> list[Column]:
    sizes = Counter(column.family for column in columns if column.family is not None)
    if not sizes or max(sizes.values()) < 2:
        return []
    family = sizes.most_common(1)[0][0]
    return [column for column in columns if column.family == family]


def is_row_mean(column: Column, others: Sequence[Column]) -> bool:
    """Whether it is the rounded mean of at least three other columns, in nearly every row."""
    if len(others) < 3 or len(column.cells) < ANSWERS_AT_END:
        return False
    rows = slice(2_000)
    mean = np.mean([other.numbers[rows] for other in others], axis=0)
    known = ~np.isnan(mean)
    varied = np.ptp([other.numbers[rows] for other in others], axis=0)[known] > 1
    near = np.abs(column.numbers[rows] - mean)[known] <= 0.5
    return bool(varied.sum() >= ANSWERS_AT_END / 2 and near.mean() > 0.99)


def usual_range(columns: Sequence[Column]) -> tuple[int, int]:
    """A small class may leave the top of the scale unused in most of its questions."""
    tops = [max(column.codes.values()) for column in columns]
    usual = max(Counter(tops).items(), key=lambda pair: (pair[1], pair[0]))[0]
    ends_there = any(_ends_at(c, usual) for c in columns)
    high = usual if ends_there else max(top for top in tops if top <= max(usual + 1, _USUAL_TOP))
    within = [column for column, top in zip(columns, tops, strict=True) if top <= high]
    return min(min(column.codes.values()) for column in within), high


def _ends_at(column: Column, top: int) -> bool:
    at_top = sum(column.values[text] for text, code in column.codes.items() if code == top)
    return max(column.codes.values()) == top and at_top >= ANSWERS_AT_END


def is_within(column: Column, low: int, high: int) -> bool:
    bottom, top = min(column.codes.values()), max(column.codes.values())
    is_shorter = top < high and _ends_at(column, top)
    return low <= bottom and top <= high and not is_shorter


def tick_boxes(columns: Sequence[Column], all_asked: bool) -> list[Column]:
    """Each box of a multiple choice holds its own code or nothing, which some tools write as 0."""
    boxes = []
    for column in columns:
        codes = set(column.codes.values())
        if len(codes - {0}) > 1:
            continue
        is_ticked_or_empty = not (all_asked or column.filled.all())
        if 0 in codes or (
            is_ticked_or_empty and all(len(c.codes) == 1 for c in grid_of(column, columns))
        ):
            boxes.append(column)
    return boxes
