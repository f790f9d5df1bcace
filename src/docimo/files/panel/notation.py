"""One typed grade: `[0.7, 0.8]`, `0,7–0,8`, `0.75`, `(0.7, 0.75, 0.8)`, `good to very good`."""

import math
import re
import unicodedata
from collections.abc import Mapping

from docimo.domain.errors import InputError
from docimo.domain.panel import GRADE_WORDS, Grade
from docimo.domain.text import fold, quoted, suggestion

BLANK = Grade(math.nan, math.nan)
LARGEST = 1e9

_NO_GRADE = {"", "-", ".", "na", "n/a", "nan", "null", "#n/a"}
_NUMBER = re.compile(r"([+-]?(?!0[0-9])(?:[0-9]*[.,])?[0-9]+(?:e[+-]?[0-9]+)?) ?%?")
_BETWEEN_NUMBERS = re.compile(r" ?(?:;|~|\.\.+|to|, ) ?|(?<=[0-9%]) ?- ?|(?<=[0-9%]) (?=[0-9.])")
_BETWEEN_WORDS = re.compile(r" to | or |[-/~]")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(rf"\d\d?[-. ]+{_MONTH}|{_MONTH}[- ]\d\d?|\d{{4}}-\d\d-\d\d(?:[ t][0:.]+)?")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | {"〜": "~"})


class Notation:
    """Reads grades with the user's words, or else the standard five.

    A percentage is that part of `best`, the top of the scale.
    """

    def __init__(self, words: Mapping[str, Grade] = GRADE_WORDS, best: float = 1) -> None:
        self.words = words
        self.best = best
        self._by_key = {fold(_plain(word)): grade for word, grade in words.items()}
        self.met_words = False

    def read(self, cell: str) -> Grade:
        """BLANK for a cell with no grade. An error's text is meant to follow the cell's place."""
        text = _plain(cell)
        if grade := self._worded(text):
            self.met_words = True
            return grade
        if fold(text) in _NO_GRADE:
            return BLANK
        match _numbers(text, self.best):
            case [value]:
                return Grade(value, value)
            case [low, high]:
                return Grade(low, high)
            case [low, mode, high]:
                return Grade(low, high, mode)
        if _DATE.fullmatch(text):
            raise InputError(
                f"{quoted([cell])} is not a grade but a date. A spreadsheet turns an interval "
                "such as 7-8 into one, so type it as 7 to 8."
            )
        if re.search("[0-9]", text):
            raise InputError(
                f"{quoted([cell])} is not a grade. Write a number, an interval such as 0.7-0.8, "
                "or low, mode and high, such as (0.7, 0.75, 0.8)."
            )
        raise InputError(
            f"{quoted([cell])} is not a grade word. {suggestion(cell, list(self.words))} "
            "Your own words go in a file named by --grades."
        )

    def _worded(self, text: str) -> Grade | None:
        for spelling in (text, re.sub(r"\b-\b|\.$", " ", re.sub(r"^v\b\.?", "very ", text))):
            if fold(spelling) in self._by_key:
                return self._by_key[fold(spelling)]
        ends = [fold(end) for end in _BETWEEN_WORDS.split(text)]
        if len(ends) != 2 or not all(end in self._by_key for end in ends):
            return None
        one, other = (self._by_key[end] for end in ends)
        return Grade(min(one.low, other.low), max(one.high, other.high))


def flaw(grade: Grade) -> str | None:
    """What is wrong with a grade, if anything."""
    low, high, mode = grade
    if math.isnan(low) != math.isnan(high):
        return "only one end of the interval is given. For an exact grade, give it as both."
    if abs(low) > LARGEST or abs(high) > LARGEST:
        return f"grades must lie within ±{LARGEST:,.0f}. Correct the cell."
    if low > high:
        return f"low ({low:g}) is above high ({high:g}). Put the lower end first."
    if mode < low or mode > high:
        return f"the mode ({mode:g}) is outside {low:g} to {high:g}. Put it between low and high."
    return None


def _plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).translate(_DASHES).casefold().split())


def _numbers(text: str, best: float) -> list[float]:
    """The numbers in a cell; none if it holds anything else."""
    inner = text.strip("[](){}【】 ").replace(" ,", ",")
    # After a negative number, "-2 -1" has a sign where "7 -8" has a dash.
    parts = _BETWEEN_NUMBERS.split(re.sub(r"^(-[0-9.,]*[0-9]) -(?! )", r"\1;-", inner))
    # A bare comma is a decimal mark, unless brackets or a decimal point say otherwise.
    if len(parts) == 1 and (inner != text or "." in inner):
        parts = inner.split(",")
        if len(parts) in (4, 6):
            parts = [",".join(pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    found = [match[1] for part in parts if (match := _NUMBER.fullmatch(part))]
    numbers = [float(number.replace(",", ".")) for number in found]
    if "%" in inner:
        numbers = [number * best / 100 for number in numbers]
    return numbers if len(found) == len(parts) else []
