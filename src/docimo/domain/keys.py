"""Grouping and ordering rows by text keys, such as course and term."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from docimo.domain.arrays import Ints


def clean(cells: pl.Series) -> pl.Series:
    """Cells as text, with one spelling of accents and spaces. An empty cell is null."""
    text = cells.cast(pl.String)
    if cells.dtype.is_float():
        # Spreadsheets and pandas turn the code 12 into 12.0.
        text = text.str.strip_suffix(".0").replace("NaN", None)
    text = text.str.normalize("NFC").str.replace_all(r"[\s\p{Cc}\u200b\ufeff]+", " ")
    return text.str.strip_chars().replace("", None)


def whole_numbers_plain(texts: pl.Series) -> pl.Series:
    """Without the ".0" of a column of whole numbers that was saved as if they were not."""
    return texts.str.strip_suffix(".0") if texts.str.contains(r"^[0-9]+\.0$").all() else texts


def plain_spelling(keys: pl.Series) -> pl.Series:
    """Keys that differ only in case or a final full stop are one."""
    return keys.str.normalize("NFKC").str.to_lowercase().str.strip_suffix(".")


def natural_order(text: pl.Expr) -> pl.Expr:
    """A sort key that puts "class 2" before "class 10" and "École" among the Es."""
    plain = text.str.to_lowercase().str.normalize("NFD").str.replace_all(r"\p{Mn}", "")
    padded = plain.str.replace_all("([0-9]+)", "0" * 11 + "${1}")
    # Codes of one length, such as 01005 and 02G01, are already in order.
    codes = text.str.len_chars().min() == text.str.len_chars().max()
    return pl.when(codes).then(plain).otherwise(padded.str.replace_all("0*([0-9]{12})", "${1}"))


def factorise(cells: pl.Series) -> tuple[Ints, pl.Series]:
    """Each cell's code, and the clean texts that the codes index, in natural order."""
    raw = cells.unique()
    texts = whole_numbers_plain(clean(raw)).alias("text")
    order = [natural_order(pl.col("text")), pl.col("text")]
    levels = texts.unique().to_frame().sort(order, nulls_last=True).to_series()
    numbers = pl.int_range(len(levels), dtype=pl.Int32, eager=True)
    codes = cells.replace_strict(raw, texts.replace_strict(levels, numbers), return_dtype=pl.Int32)
    return codes.to_numpy(), levels.alias(cells.name)


def respelt(keys: pl.Series, usual: pl.Series) -> pl.Series:
    """Keys in the letter case that another table gives them, so that the two join."""
    known = usual.drop_nulls().unique()
    known = known.filter(known.str.to_lowercase().is_unique())
    return keys.str.to_lowercase().replace_strict(known.str.to_lowercase(), known, default=keys)


def group_rows(frame: pl.DataFrame, names: Sequence[str]) -> tuple[Ints, pl.DataFrame]:
    """Each row's group, and the groups' clean keys in natural order. No names make one group."""
    group: Ints = np.zeros(frame.height, dtype=np.int32)
    keys: list[pl.Series] = []
    for name in names:
        codes, levels = factorise(frame.get_column(name))
        if not keys:
            group, keys = codes, [levels]
            continue
        pairs, group = np.unique(group.astype(np.int64) * len(levels) + codes, return_inverse=True)
        earlier, last = np.divmod(pairs, len(levels))
        keys = [*(key.gather(earlier) for key in keys), levels.gather(last)]
    return group, pl.DataFrame(keys) if keys else pl.DataFrame(height=1)
