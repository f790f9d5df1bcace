"""Finding the rows of a table that only add up other rows.

A row is a subtotal if its counts are the sums of the block above or below it, and chance does
not explain that. Large and varied counts speak against chance, and so do a label such as "Total"
and other rows that have the same label and add up too.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import polars.selectors as cs

from docimo.domain.arrays import Bools, Floats, Ints
from docimo.domain.keys import clean
from docimo.domain.text import fold
from docimo.domain.words import word_list
from docimo.files.table import ROW

_WORDS = word_list("summaries")
TOTALS = frozenset(map(fold, _WORDS["totals"]))
AVERAGES = frozenset(map(fold, _WORDS["averages"]))

_PLAIN = r"^[0-9]{1,12}(\.0)?$"
_GROUPED = r"^[0-9]{1,3}([.,'’ ][0-9]{3})+$"
_NUMBER = r"^[+-]?[0-9.,]+ ?%?$"
_HIGHEST_RATING = 10
_MOST_LEVELS = 6
_FEW_ROWS = 3

# Evidence is measured in bits: a sum of 15 would be met by chance about once in 2⁴ times.
_BITS_WITH_HINT = 4
_BITS_WITHOUT = 8
_BITS_MORE_FOR_A_LONE_ROW = 4


def subtotal_rows(rows: pl.DataFrame) -> Bools:
    """Which rows are subtotals, at any level."""
    found = np.zeros(rows.height, dtype=bool)
    # Answers in words have nothing to add up, and one look at all the columns shows that.
    has_digits = cs.string().str.contains(r"^\s*\d[\d\s.,'’]*$").any()
    if not rows.select(
        pl.any_horizontal(False, has_digits, (cs.numeric() - cs.by_name(ROW)).count() > 0)
    ).item():
        return found
    grid = Grid.of(rows)
    if not grid.may_hold_sums:
        return found
    for _ in range(_MOST_LEVELS):
        left = np.flatnonzero(~found)
        # A subtotal above its block is one below it in the table turned upside down.
        each_way = [order[_one_level(grid.take(order))] for order in (left, left[::-1])]
        level = max(each_way, key=len)
        if not len(level):
            break
        found[level] = True
    return found


def is_total(label: str) -> bool:
    return fold(label).strip(":-–") in TOTALS


@dataclass(frozen=True)
class Grid:
    """A table's columns of text and of whole numbers. Means and shares tell nothing here."""

    keys: Sequence[pl.Series]
    counts: Floats
    """Row × column, with NaN for an empty cell."""

    @classmethod
    def of(cls, rows: pl.DataFrame) -> "Grid":
        keys, counts = [], []
        for column in rows.drop(ROW).get_columns():
            if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary):
                continue
            distinct = column.unique()
            texts = clean(distinct).str.normalize("NFKC")
            plain, grouped = texts.str.contains(_PLAIN), texts.str.contains(_GROUPED)
            # A second header, such as a row of units, may stand above the numbers.
            is_heading = ~distinct.is_in(column.slice(1).implode()) & (len(column) > _FEW_ROWS)
            if plain.any() and (plain | grouped | is_heading).all():
                whole = texts.set(~(plain | grouped).fill_null(False), None)
                digits = whole.str.strip_suffix(".0").str.replace_all("[^0-9]", "")
                numbers = column.replace_strict(distinct, digits.cast(pl.Float64)).to_numpy()
                if not (np.diff(numbers) == 1).all():  # The rows' own numbers are no counts.
                    counts.append(numbers)
            elif not texts.str.contains(_NUMBER).all():
                keys.append(column.replace_strict(distinct, texts.fill_null("")))
        return cls(keys, np.column_stack(counts) if counts else np.zeros((rows.height, 0)))

    def take(self, places: Ints) -> "Grid":
        return Grid([key.gather(places) for key in self.keys], self.counts[places])

    @property
    def repeats_keys(self) -> bool:
        """Individual answers do, and a table of counts does not."""
        return bool(self.keys) and bool(pl.DataFrame(self.keys).is_duplicated().any())

    @property
    def are_ratings(self) -> bool:
        return not ((self.counts < 1) | (self.counts > _HIGHEST_RATING)).any()

    @property
    def may_hold_sums(self) -> bool:
        """Among ratings, 1 + 1 = 2 is common and means nothing."""
        if len(self.counts) < 2 or not self.counts.size:
            return False
        labels = (text for key in self.keys for text in key.unique())
        return not self.are_ratings or any(map(is_total, labels))

    def dwarfs(self, row: int) -> bool:
        """Whether a row is large enough to be the total of all the others."""
        counts = np.nan_to_num(self.counts)
        others = counts.sum(axis=0) - counts[row]
        used = (others > 0) & ~np.isnan(self.counts[row])
        return bool(2 * (counts[row] >= others)[used].sum() > used.sum())

    @property
    def bits_needed(self) -> float:
        """Without a hint from a label, every row is one more chance of a coincidence."""
        return _BITS_WITHOUT + math.log2(max(len(self.counts), 1))

    @cached_property
    def texts(self) -> list[list[str]]:
        """The columns that may hold a label. A pivot table leaves a number's cell empty."""
        blanks = np.where(np.isnan(self.counts[:, 0]), "", "0").tolist()
        return [*(key.to_list() for key in self.keys), blanks]


@dataclass(frozen=True)
class _Match:
    """A row that is the sum of the rows from `start` up to it."""

    row: int
    start: int
    sums: frozenset[float]
    """The different sums above 0. Empty if the block has one row of counts, which this repeats."""

    @property
    def bits(self) -> float:
        """A single sum, as when two unanimous classes of 4 precede one of 8, tells nothing."""
        return sum(math.log2(1 + total) for total in self.sums) if len(self.sums) > 1 else 0


def _one_level(grid: Grid) -> list[int]:
    """The subtotals that stand directly below their blocks."""
    matches = list(_matches(grid))
    covered = sum(match.row + 1 - match.start for match in matches)
    # Blocks that fill the table are no accident, even if every label is a name of its own.
    fills = len(matches) > 1 and len(grid.counts) - 1 <= covered <= len(grid.counts)
    if fills and _evidence(matches) >= grid.bits_needed:
        return [match.row for match in matches]
    found: set[int] = set()
    for texts in grid.texts:
        uses = Counter(texts)
        for label, alike in _by_label(matches, texts).items():
            # A real question called "Overall" adds up in few of its rows, if in any.
            if 2 * len(alike) > sum(uses[text] for text in {texts[m.row] for m in alike}):
                found.update(m.row for m in _beyond_chance(label, alike, texts, grid))
            elif is_total(label):
                found.update(m.row for m in alike if m.bits >= _BITS_WITH_HINT)
    return sorted(found)


def _matches(grid: Grid) -> Iterator[_Match]:
    """A block starts where the table or a run of one key does, or after another subtotal."""
    blank, counts = np.isnan(grid.counts), np.nan_to_num(grid.counts)
    before = np.cumsum(counts, axis=0) - counts
    number_starts = _run_starts(counts)
    labels = np.column_stack([*(key.rle_id().to_numpy() for key in grid.keys), blank[:, 0]])
    label_starts = _run_starts(labels)
    smaller = (counts[1:] < counts[:-1]) & ~blank[1:]
    large_enough = 3 * smaller.sum(axis=1) <= counts.shape[1]
    has_own_label = (labels[1:] != labels[:-1]).any(axis=1)
    # The first row may be a grand total, and a weak match may be chance.
    after_match = after_strong_match = 1
    for row in (np.flatnonzero(large_enough & has_own_label) + 1).tolist():
        runs = [*label_starts[row - 1].tolist(), int(number_starts[row - 1, 0])]
        starts = np.array(sorted({0, after_match, after_strong_match, *runs} - {row}))
        adds = before[row] - before[starts] == counts[row]
        # A course's code or a year stays the same, or is left empty, instead of adding up.
        is_constant = number_starts[row - 1] <= starts[:, None]
        is_key = is_constant & ((counts[row] == counts[row - 1]) | blank[row])
        is_key[:, 0] |= blank[row, 0]
        odd = ~(adds | is_key)
        summed = (adds & (counts[row] > 0)).sum(axis=1)
        fits = (summed > 0) & (summed >= 2 * odd.sum(axis=1))
        for place in np.flatnonzero(fits & odd.any(axis=1)):
            fits[place] = _are_averages(counts[starts[place] : row + 1, odd[place]])
        if fits.any():
            widest = int(fits.argmax())
            start = int(starts[widest])
            used = adds[widest] & (counts[row] > 0)
            sums = counts[row, used]
            is_copy = (counts[start:row, used] == sums).all(axis=1).any()
            match = _Match(row, start, frozenset(() if is_copy else sums.tolist()))
            yield match
            after_match = row + 1
            if match.bits >= _BITS_WITHOUT + _BITS_MORE_FOR_A_LONE_ROW:
                after_strong_match = row + 1


def _are_averages(counts: Floats) -> bool:
    """Whether the last row lies inside the others' range, as a rounded percentage would."""
    block, last = counts[:-1], counts[-1]
    return bool(((block.min(axis=0) < last) & (last <= block.max(axis=0))).all())


def _run_starts(values: Floats | Ints) -> Ints:
    """For each cell, the row at which its run of equal values began."""
    changes = np.vstack([np.ones_like(values[:1], dtype=bool), values[1:] != values[:-1]])
    return np.maximum.accumulate(changes * np.arange(len(values))[:, None], axis=0)


def _by_label(matches: Sequence[_Match], texts: Sequence[str]) -> dict[str, list[_Match]]:
    """By their text in one column, without their block's: "ALG Total" goes with "BOT Total"."""
    labelled = defaultdict(list)
    for match in matches:
        text, of_block = texts[match.row], texts[match.start]
        if text != texts[match.row - 1]:
            is_extended = bool(of_block) and f" {of_block} " in f" {text} " and text != of_block
            label = f" {text} ".replace(f" {of_block} ", " ", 1).strip() if is_extended else text
            labelled[label].append(match)
    return labelled


def _beyond_chance(
    label: str, alike: Sequence[_Match], texts: Sequence[str], grid: Grid
) -> Sequence[_Match]:
    if is_total(label):
        return alike
    is_blank = re.fullmatch(r"(\(\w+\))?", label) is not None
    names_its_block = any(
        texts[m.row] != label and texts[m.start] == texts[m.row - 1] and m.bits for m in alike
    )
    # A row that leaves the teacher empty but names a question of its own is an ordinary one.
    others = [column for column in grid.texts if column is not texts]
    names_more = any(
        column[m.row] not in ("", column[m.row - 1], column[m.start])
        for column in others
        for m in alike
    )
    needed = grid.bits_needed
    if any(map(is_total, label.split())) or ((is_blank or names_its_block) and not names_more):
        needed = _BITS_WITH_HINT
    elif len(alike) == 1 and (alike[0].start, alike[0].row) != (0, len(texts) - 1):
        needed += _BITS_MORE_FOR_A_LONE_ROW
    return alike if _evidence(alike) >= needed else []


def _evidence(matches: Sequence[_Match]) -> float:
    """One class often gives several questions the same answers, so equal sums count once.

    Rows that only repeat another prove nothing, and must not be most of the matches.
    """
    if 2 * sum(bool(match.sums) for match in matches) < len(matches):
        return 0
    return sum({match.sums: match.bits for match in matches}.values())
