"""Choosing, for each course, between the uploaded careers and those that were published."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

import polars as pl

from docimo.analysis.careers import FIELDS, SUPPORT, under_threshold
from docimo.analysis.withholding import MIN_ANSWERS, enough
from docimo.web.evidence.career_counts import DECIDED
from docimo.web.evidence.ledger import Ledger
from docimo.web.evidence.models import Careers
from docimo.web.repeats import Basis, conflicts, is_too_close, people_changed

Row = dict[str, Any]
"""A course's FIELDS and SUPPORT, with its `course`, `years`, `as_of` and perhaps its `counts`."""
_FIGURES: dict[str, Any] = {
    **dict.fromkeys(FIELDS[2:], pl.Float64),
    **{"passed_within": pl.List(pl.Float64), "letter": pl.String},
}


def rows_to_show(careers: Careers, courses: Iterable[int], ledger: Ledger) -> list[Row]:
    """A row for each of the courses that has one to show. The ledger notes what is new."""
    common = {"years": careers.years, "as_of": careers.as_of.isoformat()}
    uploaded = {row["course"]: row | common for row in careers.rows}
    rows = (_choose(uploaded[c], careers.corrects, ledger) for c in courses if c in uploaded)
    return [row for row in rows if row]


def careers_table(rows: list[Row], labels: Mapping[int, str], min_answers: int) -> pl.DataFrame:
    """The rows by course and term, under a campaign's threshold."""
    named = [row | {"course": labels[row["course"]]} for row in rows]
    schema = {"course": pl.String, "term": pl.String, "n": pl.Int64, "withheld": pl.Boolean}
    table = pl.DataFrame(named, schema | _FIGURES | {SUPPORT: pl.List(pl.Int64)})
    shown = pl.Series(enough(table["n"].to_numpy(), min_answers)) & ~table["withheld"]
    blanked = pl.when(shown).then(pl.col(list(_FIGURES))).name.keep()
    table = table.with_columns(blanked, withheld=~shown)
    if min_answers > MIN_ANSWERS:
        weak = table.filter(shown & (pl.col(SUPPORT).list.min() < min_answers))
        if weak.height:
            stricter = under_threshold(weak, ["course"], min_answers)
            table = table.update(stricter, on="course", include_nulls=True)
    return table.drop(SUPPORT)


def _choose(new: Row, corrects: bool, ledger: Ledger) -> Row | None:
    if new["withheld"] or new["n"] < ledger.threshold:
        return new
    entries = ledger.of_course(new["course"])
    earlier: list[Row] = [entry.figures | {"counts": entry.counts} for entry in entries]
    close = _close_to(new, earlier, ledger.needed(entries))
    for place in close:
        if all(earlier[place][field] == new[field] for field in (*FIELDS, "years")):
            # The earlier date stays, since a later one would tell that nobody has passed since.
            return earlier[place]
    is_recut = any(_is_recut(new, row) for row in earlier)
    if close and not is_recut:
        entry = entries[close[-1]]
        fits = entry.figures["years"] == new["years"]
        return earlier[close[-1]] if ledger.hold_back(entry, corrects, fits) else None
    figures = {field: value for field, value in new.items() if field != "counts"}
    ledger.add(new["course"], figures, counts=new.get("counts"))
    return new


def _close_to(new: Row, earlier: list[Row], needed: int) -> list[int]:
    """The places of the earlier rows from which `new` differs in too few students, or in none."""
    close, counted = set(), {}
    for place, row in enumerate(earlier):
        if new.get("counts") and row["counts"] and row["years"] == new["years"]:
            ours, theirs = _basis(new), _basis(row)
            counted[place] = theirs
        else:
            exact = row["years"] == new["years"] and _is_complete(new) and _is_complete(row)
            ours, theirs = _rough_basis(new, exact), _rough_basis(row, exact)
        # Dates move the estimates too, so even equal counts do not make new figures safe.
        if is_too_close(ours, theirs, needed) or not people_changed(ours[DECIDED], theirs[DECIDED]):
            close.add(place)
    if counted and not close:
        places = list(counted)
        close = {places[at] for at in conflicts(_basis(new), list(counted.values()), needed)}
    return sorted(close)


def _basis(row: Row) -> Basis:
    return {figure: Counter(counts) for figure, counts in row["counts"]["figures"].items()}


def _rough_basis(row: Row, with_outcomes: bool) -> Basis:
    """What the figures alone tell, for counted outcomes and for files that were read otherwise."""
    if not with_outcomes:
        sizes = dict(zip(row["years"], row[SUPPORT], strict=False)) | {DECIDED: row["n"]}
        return {figure: Counter(students=size) for figure, size in sizes.items()}
    passes = [round(share * row["n"]) for share in row["passed_within"]]
    basis = {cut: Counter(passed=n, failed=row["n"] - n) for cut, n in enumerate(passes)}
    steps = (later - sooner for sooner, later in pairwise([0, *passes, row["n"]]))
    return {**basis, DECIDED: Counter(dict(enumerate(steps)))}


def _is_complete(row: Row) -> bool:
    """Whether the shares are plain counts of students, with nothing estimated."""
    return None not in row["passed_within"] and min(row[SUPPORT]) >= row["n"]


def _is_recut(new: Row, earlier: Row) -> bool:
    """Whether these are the very same careers, cut at other years."""
    if not (new.get("counts") and earlier["counts"]) or new["years"] == earlier["years"]:
        return False
    return bool(new["counts"]["digest"] == earlier["counts"]["digest"])
