"""Sorting the given files into tables, each with its proposal."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from docimo.analysis.proposal.tables import ProposedTable, propose_table
from docimo.domain.text import fold
from docimo.files.reading import Reading
from docimo.files.source import Source
from docimo.files.table import matches


def propose_tables(source: Source, files: Sequence[Path]) -> list[ProposedTable]:
    tables = [_propose(source, alike) for alike in _with_same_columns(source, files)]
    tables = _joined(source, tables)
    # A table in which no question stands out is hardly the answers, if another one is.
    settled = {key for table in tables for draft in table.drafts for key in draft.settings}
    if settled & {"columns", "counts"}:
        return [_without_guesses(table) for table in tables]
    return tables


def _with_same_columns(source: Source, files: Sequence[Path]) -> list[list[Path]]:
    groups = defaultdict(list)
    for file in files:
        columns = Reading(replace(source, data=file)).columns
        groups[frozenset(map(fold, columns))].append(file)
    return list(groups.values())


def _propose(source: Source, files: Sequence[Path]) -> ProposedTable:
    reading = Reading(replace(source, data=files))
    first, others = reading.tables[0], reading.tables[1:]
    shared = [name for name in first.columns if all(matches(name, t.columns) for t in others)]
    return propose_table(reading, shared)


def _joined(source: Source, tables: Sequence[ProposedTable]) -> list[ProposedTable]:
    """Files that differ only in columns that are not used, such as a remark, are one table."""
    alike: dict[object, list[ProposedTable]] = defaultdict(list)
    for place, table in enumerate(tables):
        plan = [(draft.name, draft.settings, sorted(draft.in_doubt)) for draft in table.drafts]
        alike[fold(repr(plan)) if plan else place].append(table)
    joined = []
    for group in alike.values():
        paths = [path for table in group for path in table.paths]
        joined.append(_propose(source, paths) if group[1:] else group[0])
    return joined


def _without_guesses(table: ProposedTable) -> ProposedTable:
    sure = [draft for draft in table.drafts if not {"columns", "counts"} & set(draft.asked)]
    return replace(table, drafts=sure)
