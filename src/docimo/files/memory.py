"""Asking for memory before a native reader does, because it would end the process if refused."""

import numpy as np

from docimo.domain.errors import InputError


def require_memory(size: int, file: object) -> None:
    """The block is reserved and given back untouched, which takes no time and no real memory."""
    try:
        np.empty(size, np.uint8)
    except (MemoryError, ValueError, OverflowError):
        raise InputError(
            f"Reading {file} would take about {size / 10**9:,.1f} GB of memory, which is more "
            "than is available. Split it up, or remove the columns that are not needed."
        ) from None
