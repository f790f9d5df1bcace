"""Taking a term's name apart, into its year and its season or numbered part."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from docimo.domain.words import word_list

SEASONS = ("winter", "spring", "summer", "autumn")
_MOST_PARTS = 4
# An academic year starts this far into its first calendar year.
_ACADEMIC_START = 0.6


def _plain(text: str) -> str:
    """In lower case, without accents, and with "a.a." as one word."""
    text = re.sub(r"[\u0300-\u036fºª°]", "", unicodedata.normalize("NFD", text.casefold()))
    return re.sub(r"\b([a-z])\.([a-z])\b", r"\1\2", unicodedata.normalize("NFKC", text))


def _all_plain(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(_plain, words))


@dataclass(frozen=True)
class Language:
    seasons: Mapping[str, str]
    """The season that each word names."""
    calendars: Sequence[Sequence[str]]
    """The ways in which its speakers divide a calendar year into terms."""


_WORDS = word_list("terms")
_KINDS = _all_plain(_WORDS["kinds"])
_FILLERS = _KINDS | _all_plain([*_WORDS["years"], *_WORDS["joining"]])
_PREFIXES = _all_plain(_WORDS["prefixes"])
_ORDINALS = {
    _plain(word): number
    for number, words in enumerate(_WORDS["ordinals"], start=1)
    for word in words
}
LANGUAGES = [
    Language(
        {_plain(word): season for season in SEASONS for word in language.get(season, ())},
        language["calendars"],
    )
    for language in _WORDS["languages"].values()
]
ANY_LANGUAGE = Language(
    # A single letter means different seasons in different languages.
    {word: season for each in LANGUAGES for word, season in each.seasons.items() if len(word) > 1},
    [calendar for each in LANGUAGES for calendar in each.calendars],
)


@dataclass(frozen=True)
class TermName:
    year: int | None
    academic: bool
    """Whether it names two years, as "2024/25" does."""
    words: tuple[str, ...]
    numbers: tuple[int, ...]
    """Those that are not years."""

    @property
    def start(self) -> float | None:
        """When its year begins."""
        if self.year is not None and self.academic:
            return self.year + _ACADEMIC_START
        return self.year

    @property
    def telling_words(self) -> list[str]:
        return [word for word in self.words if word not in _FILLERS]

    @property
    def kind(self) -> str:
        """The initial of its word for a part of the year, so that "S1" is "Semester 1"."""
        words = (word for word in self.words if word in _KINDS or word in _PREFIXES)
        return next(words, "")[:1] if self.numbers or len(self.words) > 1 else ""

    def season(self, language: Language) -> str | None:
        """The one season that it names. A single letter counts only without other words."""
        words = self.telling_words or list(self.words)
        if len(words) > 1:
            words = [word for word in words if len(word) > 1]
        seasons = {language.seasons[word] for word in words if word in language.seasons}
        return seasons.pop() if len(seasons) == 1 and not self.numbers else None

    @property
    def part(self) -> int | None:
        """Its number within the year, if it says nothing else."""
        words = self.telling_words
        if len(self.numbers) == 1 and _PREFIXES.issuperset(words):
            return self.numbers[0]
        return _ORDINALS.get(words[0]) if len(words) == 1 and not self.numbers else None

    @property
    def names_only_a_part(self) -> bool:
        """Whether it is a season or a numbered part, with nothing but a year beside it."""
        if self.part is not None:
            return 1 <= self.part <= _MOST_PARTS
        return len(self.telling_words) < 2 and any(map(self.season, LANGUAGES))


def parse_term(text: str) -> TermName:
    text = _plain(text)
    # "2e semestre" and "1:a terminen" are ordinals, whereas "2024E" names a season.
    text = re.sub(r"(?<!\d)(\d):?[ae]\b", r"\1", text)
    words = tuple(re.findall(r"[^\W\d_]+", text))
    for pair in re.finditer(r"(?<!\d)(?=((\d{4}|\d\d)\s*[-–/_]\s*(\d{4}|\d\d))(?!\d))", text):
        if (year := _year(pair[2])) and _year(pair[3]) == year + 1:
            others = re.findall(r"\d{1,9}", text.replace(pair[1], " ", 1))
            return TermName(year, True, words, tuple(map(int, others)))
    numbers = re.findall(r"\d{1,9}", text)
    years = [n for n in numbers if len(n) == 4] or [n for n in numbers if len(n) == 2]
    year = _year(years[0]) if len(years) == 1 else None
    if year:
        numbers.remove(years[0])
    return TermName(year, False, words, tuple(map(int, numbers)))


def looks_like_term(text: str) -> bool:
    """Whether it is a year with a season or a numbered part, or else an academic year."""
    name = parse_term(text)
    # Short numbers alone, such as "18-19" or "23.1", are more often something else.
    if name.year is None or not (name.words or re.search(r"\d{4}", text)):
        return False
    return name.names_only_a_part or (name.academic and not name.telling_words and not name.numbers)


def is_season(text: str) -> bool:
    """Whether it names a part of the year and no year: "Fall" or "1º semestre", but not "F"."""
    name = parse_term(text)
    if name.year is not None or not name.names_only_a_part:
        return False
    if name.part is not None:
        return not _KINDS.isdisjoint(name.words)
    return bool(name.telling_words and name.season(ANY_LANGUAGE))


def _year(digits: str) -> int | None:
    year = int(digits)
    if len(digits) == 2:
        return year + (2000 if year < 69 else 1900)
    return year if 1900 <= year < 2200 else None
