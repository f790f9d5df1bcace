"""A panel's cells, whichever layout its files have."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from docimo.domain.errors import InputError
from docimo.domain.panel import GRADE_WORDS, Grade
from docimo.domain.text import Names
from docimo.files.panel.assembly import check_scale, with_percentages_placed
from docimo.files.panel.cells import Cells, long_cells
from docimo.files.panel.commas import explaining_commas
from docimo.files.panel.grid import grid_cells
from docimo.files.panel.notation import Notation
from docimo.files.panel.roles import require, roles_in
from docimo.files.reading import Reading


@dataclass(frozen=True)
class Layout:
    """What the user says about the file. All of it is optional."""

    words: Mapping[str, Grade] = field(default_factory=lambda: GRADE_WORDS)
    worst: float | None = None
    best: float | None = None
    rows: str | None = None
    columns: Names | None = None
    filters: Collection[str] = ()
    indicators: Collection[str] = ()


def read_cells(reading: Reading, layout: Layout) -> Cells:
    worst, best, why = layout.worst, layout.best, "the end of the scale"
    if worst is not None and best is not None and not worst < best:
        raise InputError(
            "In a panel, higher is better, so --best must be above --worst. For marks where 1 is "
            "best, list each mark's interval in a file named by --grades."
        )
    words_end = max(grade.high for grade in layout.words.values())
    roles = roles_in(reading)
    notation = Notation(layout.words, words_end if best is None else best)
    with explaining_commas(reading):
        if {"teacher", "indicator"} <= set(roles) or {"low", "high", "grade"} & set(roles):
            require(reading, ("teacher", "indicator"), "Each row of the long form names both.")
            cells = long_cells(reading, roles, notation)
        else:
            cells = grid_cells(
                reading,
                roles,
                notation,
                rows_are=layout.rows,
                columns=layout.columns,
                ignored=layout.filters,
                indicators=layout.indicators,
            )
    if notation.met_words and worst is None and best is None:
        worst = min(grade.low for grade in layout.words.values())
        best, why = words_end, "where the grade words end"
    if best is None and not notation.met_words:
        cells = with_percentages_placed(cells, notation.best)
    check_scale(cells, worst, best, why)
    return cells
