"""A panel's indicators, grade words and shares, read from lines that the office types or pastes."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from docimo.domain.errors import InputError
from docimo.domain.panel import GRADE_WORDS, Grade
from docimo.domain.text import fold, quoted
from docimo.files.panel.notation import Notation, flaw

MOST_INDICATORS = 50
LONGEST_CELL = 100
STANDARD_WORDS = "\n".join(f"{word} | {g.low:g} to {g.high:g}" for word, g in GRADE_WORDS.items())


class Indicator(NamedTuple):
    name: str
    description: str
    group: str


class Scale:
    def __init__(
        self, words: Mapping[str, Grade], worst: float, best: float, whole: float | None = None
    ) -> None:
        """`whole` is the grade that 100% stands for, if that is not `best`."""
        self.words, self.worst, self.best = words, worst, best
        self._notation = Notation(words, best if whole is None else whole)

    def spelled_out(self, cell: str) -> str:
        """The first letters of a word stand for it, unless another word starts the same way."""
        found = [word for word in self.words if fold(word).startswith(fold(cell))]
        return found[0] if cell[:1].isalpha() and len(found) == 1 else cell

    def read(self, cell: str) -> Grade:
        """In the notation of `docimo panel`."""
        try:
            grade = self._notation.read(cell)
        except InputError:
            grade = None
        if grade is None or math.isnan(grade.low) or len(cell) > LONGEST_CELL:
            words = "a grade word, " * bool(self.words)
            raise InputError(
                f"This is not a grade. Give {words}a number, or an interval such as {self.example}."
            )
        self.check(grade)
        return grade

    def check(self, grade: Grade) -> None:
        if grade.low < self.worst or grade.high > self.best:
            raise InputError(f"Grades run from {self.worst:g} to {self.best:g}.")
        if problem := flaw(grade):
            raise InputError(problem[0].upper() + problem[1:])

    @property
    def example(self) -> str:
        low, high = (self.worst + part * (self.best - self.worst) for part in (0.7, 0.8))
        return f"{low:g} to {high:g}"


def read_indicators(text: str) -> list[Indicator]:
    indicators = [Indicator(*cells) for cells in _lines(text, Indicator._fields)]
    if not 0 < len(indicators) <= MOST_INDICATORS:
        raise InputError(f"Give from 1 to {MOST_INDICATORS} indicators.")
    return indicators


def read_words(text: str, best: float) -> dict[str, Grade]:
    words = {}
    for word, interval in _lines(text, ("word", "interval")):
        try:
            words[word] = Scale({}, -math.inf, math.inf, whole=best).read(interval)
        except InputError:
            raise InputError(
                f"{quoted([word])} needs a number or an interval after a |, with the lower end "
                "first, such as: good | 0.7 to 0.8"
            ) from None
    return words


def read_shares(text: str, indicators: Sequence[Indicator]) -> dict[str, float]:
    """Each indicator's part in the score, in any unit."""
    names, shares = {name_key(one.name): one.name for one in indicators}, {}
    for name, share in _lines(text, ("indicator", "share")):
        if name_key(name) not in names:
            raise InputError(f"{quoted([name])} is not one of the indicators.")
        if not re.fullmatch(r"[0-9]{1,9}([.,][0-9]+)? ?%?", share):
            raise InputError(f"{quoted([name])} needs a number from 0 after a |.")
        shares[names[name_key(name)]] = float(share.strip(" %").replace(",", "."))
    if lacking := [name for name in names.values() if name not in shares]:
        raise InputError(f"There is no share for {quoted(lacking)}.")
    if not any(shares.values()):
        raise InputError("Every share is 0. Give some above 0.")
    return shares


def as_lines(rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(" | ".join(cells) for cells in rows)


def name_key(name: str) -> str:
    """The analysis takes names with one key for one name. An export may put a ' in front."""
    return "".join(filter(str.isprintable, fold(name))).strip("'.")


def _lines(text: str, parts: Sequence[str]) -> Iterator[list[str]]:
    """Cells end at a |, or at the tab that a spreadsheet puts between them."""
    seen = set()
    for number, line in enumerate(text.splitlines(), start=1):
        cells = [" ".join(cell.split()) for cell in re.split(r"[|\t]", line.rstrip("|\t "))]
        if not any(cells):
            continue
        if len(cells) > len(parts):
            raise InputError(f"Line {number} has too many parts. Write: {' | '.join(parts)}")
        if not name_key(cells[0]) or len(cells[0]) > LONGEST_CELL:
            raise InputError(f"Line {number} needs a name, of up to {LONGEST_CELL} characters.")
        if name_key(cells[0]) in seen:
            raise InputError(f"Line {number} repeats {quoted(cells[:1])}.")
        seen.add(name_key(cells[0]))
        yield cells + [""] * (len(parts) - len(cells))
