"""The account of a file's columns, as a short table for a terminal."""

import polars as pl

from docimo.analysis.study.account import ColumnUse, FileAccount
from docimo.domain.text import shortened
from docimo.reports.plain import as_text

_WIDTH = 44


def account_text(account: FileAccount) -> str:
    sections = " and ".join(f"[{name}]" for name in account.sections)
    rows = pl.DataFrame(
        {
            "columns": [_some(use.columns) for use in account.columns],
            "use": [_use(use) for use in account.columns],
        }
    )
    became = f" It became {sections}." if sections else ""
    return f"{account.rows}{became}\n{as_text(rows, rows.height)}"


def _use(use: ColumnUse) -> str:
    if use.used is None:
        return f"? depends on `{use.depends_on}`"
    return use.how if use.used else f"left out: {use.how}"


def _some(names: tuple[str, ...]) -> str:
    """As many names as fit. The study file lists them all."""
    shown = [shortened(name, _WIDTH - 14) for name in names]
    while len(shown) > 1 and len(", ".join(shown)) > _WIDTH:
        shown.pop()
    more = len(names) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")
