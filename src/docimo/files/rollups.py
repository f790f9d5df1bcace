"""Finding labels that stand for all the others, such as the teacher "All instructors".

Such a label has a row for each combination of the other keys, wherever those rows stand, and each
holds the sums or the means of the rows that share those keys. Published as one more teacher or
course, it would count everyone twice and give withheld rows away.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from docimo.domain.arrays import Bools
from docimo.domain.keys import clean
from docimo.domain.text import fold
from docimo.domain.words import word_list
from docimo.files.subtotals import AVERAGES, TOTALS
from docimo.files.table import ROW

_ALL = TOTALS | frozenset(map(fold, word_list("summaries")["all"]))
_MOST_KEYS, _MOST_COLUMNS, _SAMPLE_ROWS = 8, 60, 1_000
_LARGEST_ROWS, _MOST_WORDED = 3, 50
# As for subtotals, evidence is in bits. Each row beyond two in a sum makes chance less likely.
_BITS_WITH_HINT, _BITS_WITHOUT, _BITS_A_ROW, _BITS_A_MEAN = 4, 20, 3, 4


@dataclass(frozen=True)
class _Table:
    rows: pl.DataFrame
    """Keys as text and measures as numbers, under plain names."""
    keys: Sequence[str]
    measures: Sequence[str]


def rollup_rows(rows: pl.DataFrame) -> Bools:
    found = np.zeros(rows.height, dtype=bool)
    # Individual answers repeat their keys, which a look at the first rows shows.
    if rows.width > _MOST_COLUMNS or _table(rows.head(_SAMPLE_ROWS)) is None:
        return found
    table = _table(rows)
    while table is not None:
        left = _Table(table.rows.filter(~found), table.keys, table.measures)
        rollup = next((pair for pair in _candidates(left) if _rolls_up(left, *pair)), None)
        if rollup is None:
            break
        found |= (table.rows[rollup[0]] == rollup[1]).to_numpy()
    return found


def _table(rows: pl.DataFrame) -> _Table | None:
    """Numbers to the left of the last text, such as a year or a course's number, are keys."""
    texts, numbers = [], []
    for column in rows.drop(ROW).get_columns():
        if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary):
            continue
        distinct = column.unique()
        text = clean(distinct)
        number = text.str.strip_chars("% ").str.replace(",", ".").cast(pl.Float64, strict=False)
        texts.append(column.replace_strict(distinct, text.fill_null("")))
        is_measure = 0 < number.count() == text.count()
        numbers.append(column.replace_strict(distinct, number) if is_measure else None)
    worded = [place for place, own in enumerate(numbers) if own is None]
    # A text column at the far right, such as a remark, is no reason to take counts for keys.
    last_key = max((place for place in worded if 2 * place <= len(numbers)), default=-1)
    keys = {f"key {k}": own for k, own in enumerate(texts) if k <= last_key or k in worded}
    measures = {f"measure {k}": n for k, n in enumerate(numbers) if k > last_key and n is not None}
    if not (measures and 0 < len(keys) <= _MOST_KEYS):
        return None
    if 10 * pl.DataFrame(keys).is_duplicated().sum() > rows.height:
        return None
    return _Table(pl.DataFrame({**keys, **measures}), list(keys), list(measures))


def _candidates(table: _Table) -> Iterator[tuple[str, str]]:
    """The labels of the largest rows, and those that are worded like a total or an average."""
    largest = table.rows.top_k(_LARGEST_ROWS, by=pl.sum_horizontal(table.measures))
    for key in table.keys:
        labels = table.rows[key].unique(maintain_order=True)
        short = labels.filter(labels.str.len_chars() < 40)
        worded = [label for label in short if _words(label) & (_ALL | AVERAGES)][:_MOST_WORDED]
        if len(labels) > 2:
            yield from ((key, label) for label in dict.fromkeys([*worded, *largest[key]]))


def _rolls_up(table: _Table, key: str, label: str) -> bool:
    own = table.rows.filter(pl.col(key) == label)
    others = table.rows.filter(pl.col(key) != label)
    # A key that these rows leave empty, or fill with a word of their own, is summed over too.
    shared = [
        name
        for name in table.keys
        if name != key and (own[name] != "").all() and own[name].is_in(others[name].implode()).all()
    ]
    everything = pl.lit(0).alias("all")
    by = [everything, *map(pl.col, shared)]
    keys = ["all", *shared]
    if own.select(pl.struct(by).is_duplicated().any()).item():
        return False
    measures = pl.col(table.measures)
    sums = others.group_by(by).agg(
        measures.sum().name.suffix(" sum"),
        measures.mean().name.suffix(" mean"),
        (measures > 0).sum().name.suffix(" rows"),
    )
    pairs = own.with_columns(everything).join(sums, on=keys)
    words = _words(label)
    if words & AVERAGES and _are_means(pairs, table.measures):
        return True
    evidence = {measure: _evidence(pairs, measure) for measure in table.measures}
    bits, weight = sum(evidence.values()), max(evidence, key=evidence.__getitem__)
    if bits:
        # Beside a sum of respondents, percentages and means are their weighted means.
        weighted = (measures * pl.col(weight)).sum() / pl.col(weight).sum()
        means = pairs.join(others.group_by(by).agg(weighted.name.suffix(" pooled")), on=keys)
        for name in (name for name in table.measures if not evidence[name]):
            gap = (means[name] - means[f"{name} pooled"]).abs()
            if (gap <= 0.02 * means[name] + 0.05).all():
                bits += _BITS_A_MEAN
    return bits >= (_BITS_WITH_HINT if words & _ALL else _BITS_WITHOUT)


def _evidence(pairs: pl.DataFrame, measure: str) -> float:
    """Nothing, unless this column adds up in nearly every row of the label."""
    value, rows = pl.col(measure).fill_null(0), pl.col(f"{measure} rows")
    adds = pairs.filter(value == pl.col(f"{measure} sum"), value % 1 == 0)
    if adds.height < 0.9 * pairs.height:
        return 0
    # One class gives several questions the same sums, which count once.
    telling = adds.filter(rows > 1).unique(measure)
    return float(telling.select(((1 + value).log(2) + _BITS_A_ROW * (rows - 2)).sum()).item())


def _are_means(pairs: pl.DataFrame, measures: Sequence[str]) -> bool:
    near = [((pairs[name] - pairs[f"{name} mean"]).abs() <= 1).all() for name in measures]
    return pairs.height > 1 and sum(near) >= max(2, 2 * len(measures) / 3)


def _words(label: str) -> set[str]:
    return {fold(word).strip(":()") for word in [label, *label.split()]}
