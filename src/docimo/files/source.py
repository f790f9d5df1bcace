"""Where a table comes from, and the settings that settle what its file leaves open."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import Any, Literal, Protocol

import polars as pl


class PandasFrame(Protocol):
    @property
    def iloc(self) -> Any: ...


Single = str | PathLike[str] | pl.DataFrame | pl.LazyFrame | PandasFrame


@dataclass(frozen=True)
class Source:
    """One or more files or frames. Wrap them in this only to pass the settings below.

    Parameters
    ----------
    sheet
        The sheet or sheets to read, where a workbook has several tables.
    encoding
        The text encoding, if the detected one is wrong.
    decimal
        The decimal mark, where a number such as 1.234 could be read either way.
    dates
        "dmy" or "mdy", where a date such as 03/04/2024 could be read either way.
    keep_totals
        No row is a subtotal or a summary, even if it looks like one.
    """

    data: Single | Sequence[Single]
    _: KW_ONLY
    sheet: str | Sequence[str] | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    dates: Literal["dmy", "mdy"] | None = None
    keep_totals: bool = False


Data = Source | Single | Sequence[Single]
"""What every library function takes first."""
