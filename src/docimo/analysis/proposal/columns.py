"""A table's columns, and what the cells of each show on their own."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from docimo.analysis.identity import holds_addresses
from docimo.analysis.proposal.names import family_of, role_of, roles_mentioned, words_of
from docimo.analysis.questionnaire import AnswerSpec, is_not_applicable
from docimo.analysis.withholding import MIN_ANSWERS
from docimo.domain.arrays import Bools, Floats, Ints
from docimo.domain.keys import clean, plain_spelling, whole_numbers_plain
from docimo.domain.scales import MAX_POINTS, answer_key, readings
from docimo.domain.terms import is_season, looks_like_term
from docimo.domain.text import quoted
from docimo.files.dates import parse_date
from docimo.files.reading import Reading

_MOST_VALUES = 300
_ABOUT_RESPONDENT = ("background", "student", "first_name", "surname", "address", "record", "split")
_WORDS_OF_A_LABEL = 4
_FEWEST_ROWS_FOR_STRAY = 8
_DATE = re.compile(
    r"\b(\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d\d(\d\d)?)(?!\d)"
    r"|\b(\d\d?\.?[ -](de )?[^\W\d]{3,}\.?( de)?|[^\W\d]{3,} \d\d?,)[ -]\d\d(\d\d)?\b"
)
_NUMBER = r"[+-]?(\d[\d.,' ]*|[.,]\d+)([eE][+-]?\d+)?%?"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    place: int
    cells: Ints
    """Each row's place in `texts`. The place 0 is an empty cell."""
    texts: pl.Series
    reading: Reading

    @cached_property
    def role(self) -> str | None:
        """What the name suggests."""
        return role_of(self.name)

    @cached_property
    def mentions(self) -> set[str]:
        return roles_mentioned(self.name)

    @cached_property
    def about_respondent(self) -> bool:
        """Whether its name is that of a fact about the student, such as "Year of study"."""
        if self.role in _ABOUT_RESPONDENT:
            return True
        is_label = len(words_of(self.name)) <= _WORDS_OF_A_LABEL
        dates_class = self.years or self.terms
        return is_label and not dates_class and bool(self.mentions & {"background", "year", "term"})

    @cached_property
    def family(self) -> str | None:
        return family_of(self.name)

    @cached_property
    def uses(self) -> Ints:
        """How many rows hold each text."""
        return np.bincount(self.cells, minlength=len(self.texts))

    @property
    def filled(self) -> Bools:
        return self.cells > 0

    @cached_property
    def distinct(self) -> int:
        return int(np.count_nonzero(self.uses[1:]))

    @cached_property
    def values(self) -> dict[str, int]:
        """The most common texts with their number of rows, without "not applicable"."""
        common = np.argsort(-self.uses[1:], kind="stable")[: min(self.distinct, _MOST_VALUES)] + 1
        pairs = zip(self.texts.gather(common), self.uses[common].tolist(), strict=True)
        spec = AnswerSpec()
        return {
            text: n for text, n in pairs if not is_not_applicable(self.reading, spec, text, None)
        }

    @cached_property
    def codes(self) -> dict[str, int]:
        """Each text's whole number, if all have one and they are few enough to be a scale."""
        if self.dated:
            return {}
        codes = {text: code for text in self.values if (code := _code(text)) is not None}
        missing = _missing_codes(set(codes.values()))
        points = {
            t: code for t, code in codes.items() if code not in missing and code <= MAX_POINTS
        }
        if not points or max(points.values()) - min(points.values()) >= MAX_POINTS:
            return {}
        # A few other cells are slips, or stand for no answer, as a dash or 99 does.
        other = [text for text in self.values if text not in points]
        marks = [text for text in other if text not in codes or codes[text] in missing]
        rows = sum(self.values[text] for text in other)
        are_marks = other == marks and len(marks) <= 2 and 2 * rows < sum(self.values.values())
        are_marks = are_marks and not any(re.fullmatch(r"\d+[.,]\d+", text) for text in marks)
        return points if are_marks or self.all_are(lambda text: text not in other) else {}

    @cached_property
    def numeric(self) -> bool:
        return self.all_are(lambda text: re.fullmatch(_NUMBER, text) is not None) and not self.dated

    @cached_property
    def whole(self) -> bool:
        """Whether it could count people."""
        pattern = r"\d+([.,]0+)?|\d{1,3}([.,' ]\d{3})"
        return self.all_are(lambda text: re.fullmatch(pattern, answer_key(text)) is not None)

    @cached_property
    def percentages(self) -> bool:
        return "%" in self.name or any(text.endswith("%") for text in self.values)

    @cached_property
    def dated(self) -> bool:
        return self.all_are(_is_date)

    @cached_property
    def years(self) -> bool:
        return self.all_are(lambda text: re.fullmatch(r"(199|20[0-9])[0-9]", text) is not None)

    @cached_property
    def terms(self) -> bool:
        return self.all_are(looks_like_term)

    @cached_property
    def seasons(self) -> bool:
        return self.all_are(is_season)

    @cached_property
    def addresses(self) -> bool:
        return holds_addresses(self.texts.head(_MOST_VALUES))

    @cached_property
    def free_text(self) -> bool:
        """Mostly different cells, of several words."""
        words = sum(len(text.split()) for text in self.values)
        rows = sum(self.values.values())
        return words > 3 * len(self.values) and 2 * len(self.values) > rows and not self.dated

    @cached_property
    def numbers(self) -> Floats:
        """Each row's number, or NaN. A comma is a decimal mark, which is enough for evidence."""
        text = self.texts.str.normalize("NFKC").str.strip_chars("% ").str.replace(",", ".")
        return text.cast(pl.Float64, strict=False).to_numpy().take(self.cells)

    def all_are(self, test: Callable[[str], bool]) -> bool:
        """A stray cell or two do not change what a column is. The report names their rows."""
        rows = sum(self.values.values())
        allowed = max(1, rows // 50) if rows >= _FEWEST_ROWS_FOR_STRAY else 0
        for text, uses in self.values.items():
            if not test(unicodedata.normalize("NFKC", text)):
                allowed -= uses
                if allowed < 0:
                    return False
        return rows > 0

    def scored(self, score_of: dict[str, float]) -> Floats:
        """Each row's score, or NaN."""
        scores = self.texts.replace_strict(score_of, default=None, return_dtype=pl.Float32)
        return scores.to_numpy().take(self.cells)

    def described(self) -> str:
        """Its name and a few of its values, but none that could be one respondent's own."""
        if codes := sorted(set(self.codes.values())):
            span = f"{codes[0]} to {codes[-1]}" if codes[1:] else f"always {codes[0]}"
            return f"{quoted([self.name])} ({span})"
        common = sorted(text for text, rows in self.values.items() if rows >= MIN_ANSWERS)
        values = quoted(common, 4) if common else f"{self.distinct:,} different values"
        return f"{quoted([self.name])} ({values})"


def read_columns(reading: Reading, names: Sequence[str]) -> list[Column]:
    """Every row is kept, as a small code, because one course in a thousand can spoil a key."""
    kinds = {name: pl.Categorical(pl.Categories.random()) for name in names}
    parts: dict[str, list[pl.Series]] = {name: [] for name in names}
    for batch in reading.batches(names):
        for name in names:
            parts[name].append(_as_text(batch.get_column(name)).cast(kinds[name]))
    columns = []
    for place, name in enumerate(names):
        columns.append(Column(name, place, *_coded(pl.concat(parts.pop(name))), reading))
    return columns


def names_of(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]


def _as_text(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Duration):
        return pl.repeat(None, len(cells), dtype=pl.String, eager=True)
    return clean(cells) if cells.dtype.is_float() else cells.cast(pl.String)


def _coded(cells: pl.Series) -> tuple[Ints, pl.Series]:
    """Spellings that the analysis counts as one key are one text here too."""
    written = cells.drop_nulls().unique(maintain_order=True)
    spellings = whole_numbers_plain(clean(written))
    spellings = spellings.set((spellings.str.to_lowercase() == "nan").fill_null(False), None)
    plain = plain_spelling(spellings)
    is_first = plain.is_first_distinct() & plain.is_not_null()
    texts = pl.concat([pl.Series([None], dtype=pl.String), spellings.filter(is_first)])
    places = plain.replace_strict(
        plain.filter(is_first), np.arange(1, len(texts)), default=0, return_dtype=pl.UInt32
    )
    # The codes of the written texts run from 0, and an empty cell takes the next.
    place_of_code = np.zeros(len(written) + 1, dtype=np.min_scalar_type(len(texts)))
    place_of_code[written.to_physical().to_numpy()] = places.to_numpy()
    return place_of_code.take(cells.to_physical().fill_null(len(written)).to_numpy()), texts


def _is_date(text: str) -> bool:
    """With or without a time of day. A bare number is not taken for one."""
    if len(text) > 50 or text.isdigit():
        return False
    return bool(_DATE.search(text) or (re.search(r"[^\W\d]{3}", text) and parse_date(text, "dmy")))


def _code(text: str) -> int | None:
    key = readings(text)[-1]
    return int(key) if re.fullmatch(r"-?\d{1,4}", key) else None


def _missing_codes(codes: set[int]) -> set[int]:
    """Codes such as 99, -9, or 9 beside a scale that ends at 5, which stand for no answer."""
    missing = {code for code in codes if code < -5 or re.fullmatch(r"77|88|9+[789]", str(code))}
    if max(codes - missing - {9}, default=9) <= 5:
        missing |= codes & {9}
    return missing
