"""The table of course facts: title, department, teachers and enrolment."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from docimo.analysis.grouping import grouped
from docimo.analysis.study.keys import respelt_terms, study_keys
from docimo.analysis.study.sections import CoursesSection
from docimo.domain.errors import InputError
from docimo.domain.keys import clean, respelt
from docimo.domain.text import counted, quoted
from docimo.files.numbers import read_counts
from docimo.files.reading import Reading
from docimo.files.recoding import AS_WRITTEN

_TEXTS = dict.fromkeys(("course", "term", "title", "department"), pl.String)
_SIZES = dict.fromkeys(("enrolled", "respondents"), pl.Int64)
NO_FACTS = pl.DataFrame(schema={**_TEXTS, "teachers": pl.List(pl.String), **_SIZES})


@dataclass(frozen=True)
class FactRows:
    """The table as read, for analyses that need more of its columns."""

    reading: Reading
    rows: pl.DataFrame
    keys: pl.DataFrame
    """For each row: course, term, department and teacher, spelt as in the answers."""


def fact_rows(section: CoursesSection, runs: pl.DataFrame, more: Sequence[str] = ()) -> FactRows:
    """`runs` holds the answers' courses and terms."""
    reading = section.reading()
    course = reading.names(section.course)
    named = {
        "term": reading.names(section.term),
        "department": [section.department] if section.department else [],
        "teacher": reading.names(section.teacher),
        "section": [section.section] if section.section else [],
    }
    also = [name for names in named.values() for name in names]
    others = [name for name in (section.title, section.enrolment, section.respondents) if name]
    data = grouped(reading, reading.collect([*course, *also, *others, *more]), course, also)
    keys = study_keys(data.keys, course, **named)
    keys = keys.with_columns(
        respelt(keys["course"], runs["course"]), respelt_terms(keys["term"], runs["term"])
    )
    table = FactRows(reading, data.rows, keys[data.group])
    return _one_listing(table, section) if AS_WRITTEN in data.rows.columns else table


def _one_listing(table: FactRows, section: CoursesSection) -> FactRows:
    """A run that is listed under several codes keeps the rows of one, the current if it can.

    Codes that share a term are cross-listings, so their enrolments add up.
    """
    rows, run = table.rows, ("course", "term")
    code = pl.col("code")
    listings = table.keys.with_columns(code=rows[AS_WRITTEN].str.to_lowercase())
    if section.enrolment and section.term:
        sizes = pl.Series(read_counts(table.reading, rows, [section.enrolment])[0])
        listings, enrolled = listings.with_columns(size=sizes.fill_nan(None)), pl.col("size")
        own = pl.when(pl.struct(*run, "code").is_first_distinct()).then(enrolled)
        several = (code.n_unique() > 1) & (own.count() > 0)
        total = pl.when(several.over(run)).then(own.sum().over(run)).otherwise(enrolled)
        rows = rows.with_columns(listings.select(total.alias(section.enrolment)))
    is_current = code == pl.col("course").str.to_lowercase()
    kept = listings.select(code == code.sort_by(is_current, code).last().over(run)).to_series()
    return FactRows(table.reading, rows.filter(kept), table.keys.filter(kept))


def facts_of_runs(section: CoursesSection, table: FactRows, runs: pl.DataFrame) -> pl.DataFrame:
    """The facts of each course and term in `runs`, which is in calendar order.

    A row without a term describes every run of its course, except for its enrolment, which
    is taken to be that of the last run. A run without a row takes the title and department of
    its course's other rows.
    """
    reading, rows = table.reading, table.rows
    sizes = {"enrolled": section.enrolment, "respondents": section.respondents}
    counts = {fact: name and read_counts(reading, rows, [name])[0] for fact, name in sizes.items()}
    facts = table.keys.with_row_index("row").with_columns(
        title=clean(rows.get_column(section.title)) if section.title else pl.lit(None, pl.String),
        **{fact: pl.lit(n, pl.Float64).fill_nan(None).cast(pl.Int64) for fact, n in counts.items()},
    )
    if section.section:
        once = pl.struct("course", "term", "section").is_first_distinct()
        for fact in sizes:
            own = pl.when(once).then(pl.col(fact))
            facts = facts.with_columns(
                pl.when(own.count() > 0).then(own.sum()).over("course", "term")
            )
    for fact, column in (("department", section.department), *sizes.items()):
        first = pl.col(fact).drop_nulls().first().over("course", "term")
        if column and (clashes := facts.filter(pl.col(fact) != first)).height:
            problem = (
                f"an earlier row says otherwise for {clashes['course'][0]!r}. Correct one of "
                "them or, if they are different terms, name the `term` column."
            )
            raise reading.fault(rows, clashes["row"][0], column, problem)
    _note_unmatched(reading, facts["course"], runs["course"])
    if section.term and (section.enrolment or section.respondents or section.teacher):
        _check_terms(reading, facts["term"], runs["term"])

    known = pl.col("title", "department", *sizes).drop_nulls().last()
    by_run = facts.group_by("course", "term", maintain_order=True).agg(
        known, teachers=pl.col("teacher").drop_nulls().unique(maintain_order=True)
    )
    undated = by_run.filter(pl.col("term").is_null() | pl.lit(runs["term"].is_null().all()))
    general = undated.unique("course", keep="last").drop("term")
    is_last = pl.col("course").is_last_distinct()
    return (
        runs.join(by_run, on=["course", "term"], how="left", maintain_order="left")
        .join(general, on="course", how="left", suffix="_general", maintain_order="left")
        .join(
            facts.group_by("course").agg(known),
            on="course",
            how="left",
            suffix="_any",
            maintain_order="left",
        )
        .select(
            "course",
            "term",
            *(
                pl.coalesce(name, f"{name}_general", f"{name}_any")
                for name in ("title", "department")
            ),
            pl.coalesce("teachers", "teachers_general"),
            *(pl.coalesce(name, pl.when(is_last).then(f"{name}_general")) for name in sizes),
        )
    )


def merged_facts(tables: Sequence[tuple[Reading, pl.DataFrame]]) -> pl.DataFrame:
    """One table from several `facts_of_runs`. The first title stands; other facts must agree."""
    if not tables:
        return NO_FACTS
    merged = tables[0][1]
    for reading, facts in tables[1:]:
        for fact in ("department", *_SIZES):
            differs = merged[fact] != facts[fact]
            if differs.any():
                raise InputError(
                    f"{reading.name} and an earlier table of [[courses]] differ on {fact!r} for "
                    f"{facts.filter(differs)['course'][0]!r}. Take it from one of them only."
                )
        teachers = pl.concat_list(pl.col("teachers").fill_null([]), facts["teachers"].fill_null([]))
        merged = merged.with_columns(
            *(pl.coalesce(fact, facts[fact]) for fact in ("title", "department", *_SIZES)),
            teachers.list.unique(maintain_order=True),
        )
    return merged


def _check_terms(reading: Reading, listed: pl.Series, answered: pl.Series) -> None:
    """Enrolments and teachers hold for one term, so a term that is spelt otherwise loses them."""
    own, wanted = set(listed.drop_nulls()), set(answered.drop_nulls())
    lacking = quoted(sorted(wanted - own))
    if own and wanted and not own & wanted:
        raise InputError(
            f"{reading.name} has the terms {quoted(sorted(own))}, and the answers have {lacking}. "
            "Spell them alike, or take no enrolment or teacher from this table."
        )
    if own and lacking:
        reading.note(f"{reading.name} has no row for the terms {lacking}.")


def _note_unmatched(reading: Reading, listed: pl.Series, answered: pl.Series) -> None:
    for one, other, what in (
        (answered, listed, "with answers but no row here"),
        (listed, answered, "listed here without any answers"),
    ):
        if lone := sorted(set(one) - set(other)):
            reading.note(
                f"{reading.name}: {counted(len(lone), 'course')} {what}: {quoted(lone, 5)}."
            )
