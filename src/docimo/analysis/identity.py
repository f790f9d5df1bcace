"""Keeping columns that tell who answered from naming a result's rows, pages and files."""

import numpy as np
import polars as pl

from docimo.domain.arrays import Ints

ADDRESS = r"[\w.+-]+@[\w-]+(\.[\w-]+)+"
# A class can have several teachers, but hardly this many with almost no answers for each.
_TOO_MANY_PARTS = 5


def holds_addresses(texts: pl.Series) -> bool:
    """Whether most of these cells are e-mail addresses and nothing else."""
    filled = texts.drop_nulls()
    return 2 * int(filled.str.contains(f"^{ADDRESS}$").sum()) > len(filled)


def names_respondents(part_sizes: Ints, classes: int, min_answers: int) -> bool:
    """Whether a column changes from one respondent to the next, so that it is about them.

    Such a column cuts the classes into many parts, nearly all too small to show. Refusing it
    therefore loses next to no result.
    """
    too_small = np.sum(part_sizes[part_sizes < min_answers])
    return bool(len(part_sizes) >= _TOO_MANY_PARTS * classes and too_small > 0.9 * part_sizes.sum())
