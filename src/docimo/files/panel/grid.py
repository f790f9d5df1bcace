"""The grid that people type: teachers against indicators, either way round."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

import polars as pl

from docimo.domain.errors import InputError
from docimo.domain.keys import clean
from docimo.domain.text import Names, fold, quoted
from docimo.files.panel.cells import COLUMN, Cells, labelled, typed
from docimo.files.panel.notation import BLANK, Notation
from docimo.files.panel.roles import role_of
from docimo.files.reading import Reading
from docimo.files.summaries import SUMMARY_LABELS

_OTHER = {"teacher": "indicator", "indicator": "teacher"}
_UNNAMED = re.compile(r"column \d+|Unnamed: \d+")
_NUMBERED = re.compile(r"(.+) \(\d+\)")
_FACTS = {"date", "year", "term", "semester", "course", "department", "faculty", "email"}
"""Columns that describe a visit or a teacher."""
_LIKE = {
    "teacher": re.compile(r"(t|teacher) ?\d+|(dr|prof)\b.+", re.IGNORECASE),
    "indicator": re.compile(r"(c|indicator|criterion) ?\d+", re.IGNORECASE),
}


def grid_cells(
    reading: Reading,
    roles: Mapping[str, str],
    notation: Notation,
    *,
    rows_are: str | None,
    columns: Names | None,
    ignored: Collection[str],
    indicators: Collection[str],
) -> Cells:
    """`ignored` are columns that hold no grades; `indicators` are names known from elsewhere."""
    everything = dict.fromkeys(name for table in reading.tables for name in table.columns)
    others = [
        n for n in everything if n not in roles.values() and fold(n) not in map(fold, ignored)
    ]
    named = [roles[side] for side in _OTHER if side in roles]
    if len(others) + len(named) < 2:
        raise InputError(
            f"{reading.name} is not a panel. It needs the columns teacher, indicator, and low and "
            "high or grade; or a grid of teachers against indicators (docimo panel --template)."
        )
    corner = named[0] if named else others.pop(0)
    rows = reading.collect(list(everything))
    weights = pl.Series([role_of(name or "") == "weight" for name in clean(rows[corner])])
    rows = reading.keep(rows, ~weights, "with weights")
    across = reading.names(columns) or _grade_columns(reading, rows, others)
    if not named:
        _check_header(reading, corner, across, notation)
    down = _orientation(reading, corner, rows_are, clean(rows[corner]), across, indicators)
    if "weight" in roles or weights.any():
        reading.note("The weights in the grid were not used. Fix weights with --weights FILE.")

    beside = ("expert", "group", "description") if down == "indicator" else ("expert",)
    labels = {down: corner} | {role: roles[role] for role in beside if role in roles}
    if unread := [name for name in everything if name not in (*labels.values(), *across)]:
        reading.note(f"These columns were not read as grades: {quoted(unread)}.")
    # A merged cell is saved in its first row only.
    merged = [labels[role] for role in ("expert", "group") if role in labels]
    rows = rows.with_columns(clean(rows[name]).forward_fill() for name in merged)
    places = labelled(reading, rows, labels)
    cells = pl.concat(
        places.with_columns(pl.lit(name).alias(COLUMN), pl.lit(name).alias(_OTHER[down]))
        for name in across
    )
    reading.note(f"Read a grid with {down}s in its rows and {_OTHER[down]}s in its columns.")
    try:
        return typed(reading, cells, pl.concat(clean(rows[n]) for n in across), notation).checked()
    except InputError as error:
        other = [name for name in across if _holds_no_grade(rows[name], notation)]
        if 0 < len(other) < len(across):
            hint = f"To leave out {quoted(other)}, list the grades' columns with --columns."
            raise InputError(f"{error} {hint}") from None
        raise


def _holds_no_grade(cells: pl.Series, notation: Notation) -> bool:
    for text in clean(cells).drop_nulls().unique():
        with suppress(InputError):
            if notation.read(text) is not BLANK:
                return False
    return True


def _grade_columns(reading: Reading, rows: pl.DataFrame, names: Sequence[str]) -> list[str]:
    kept = []
    for name in names:
        if _UNNAMED.fullmatch(name) and not clean(rows[name]).count():
            continue
        if _UNNAMED.fullmatch(name):
            problem = "a column has no name. Name it"
        elif (repeat := _NUMBERED.fullmatch(name)) and f"{repeat[1]} (2)" in names:
            problem = f"the column {repeat[1]!r} is repeated. Delete or rename one"
        elif role_of(re.split(r"[ _.(-]+", name.rstrip(")"))[-1]) in ("low", "high"):
            problem = f"{name!r} looks like one end of an interval. Put both ends in one cell"
        else:
            kept += [] if fold(name) in SUMMARY_LABELS | _FACTS else [name]
            continue
        raise InputError(f"{reading.name}: {problem}, or list the grades' columns with --columns.")
    if not kept or rows.is_empty():
        raise InputError(f"{reading.name} holds no grades. Add a column for each teacher.")
    return kept


def _orientation(
    reading: Reading,
    corner: str,
    rows_are: str | None,
    down: pl.Series,
    across: Sequence[str],
    indicators: Collection[str],
) -> str:
    """What the rows are. Names such as T1 settle nothing, but they can cast doubt."""
    if rows_are:
        if role_of(rows_are) not in _OTHER:
            raise InputError(f"The rows are 'teachers' or 'indicators', not {rows_are!r}.")
        return str(role_of(rows_are))
    labels, known = down.drop_nulls().unique(maintain_order=True), set(map(fold, indicators))
    clues = {role_of(corner.partition("\\")[0])}
    clues |= {
        side
        for side, names in (("indicator", labels), ("teacher", across))
        if known and known >= set(map(fold, names))
    }
    sides = [side for side in _OTHER if side in clues]
    if len(sides) == 1:
        like, unlike = _LIKE[sides[0]].fullmatch, _LIKE[_OTHER[sides[0]]].fullmatch
        if not (all(map(like, across)) and all(map(unlike, labels))):
            return sides[0]
    raise InputError(
        f"{reading.name}: it is not clear whether the rows ({quoted(labels, 3)}) or the columns "
        f"({quoted(across, 3)}) are the teachers. Head the first column 'teacher' or 'indicator' "
        "to say what is below it, or set the orientation: --rows teachers or --rows indicators."
    )


def _check_header(reading: Reading, corner: str, across: Sequence[str], notation: Notation) -> None:
    """Without a header, the first row of grades would be lost in silence."""
    try:
        grades = [Notation(notation.words).read(name) for name in across]
    except InputError:
        return
    if not _UNNAMED.fullmatch(corner) and any(g.low % 1 or g.low != g.high for g in grades):
        raise InputError(
            f"{reading.name}: the first row holds grades ({quoted(across, 3)}), not names. "
            "Add a header that starts with 'teacher' or 'indicator', and names every column."
        )
