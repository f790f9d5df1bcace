"""Putting terms in calendar order: "2021-spring" comes before "2021-autumn"."""

import re
from collections.abc import Collection, Mapping, Sequence

from docimo.domain.errors import InputError
from docimo.domain.term_names import (
    ANY_LANGUAGE,
    LANGUAGES,
    Language,
    TermName,
    is_season,
    looks_like_term,
    parse_term,
)
from docimo.domain.text import fold, quoted

__all__ = ["in_order", "is_season", "looks_like_term", "merged"]

Parsed = Mapping[str, TermName]


def in_order(terms: Collection[str], declared: Sequence[str] = ()) -> list[str]:
    """The terms, earliest first: as declared, or as their names make plain."""
    if declared:
        places = {fold(term): place for place, term in enumerate(declared)}
        if missing := sorted(term for term in terms if fold(term) not in places):
            raise InputError(f"The study file's `terms` lacks {quoted(missing)}. Add them.")
        return sorted(terms, key=lambda term: places[fold(term)])
    order = _plain_order(terms)
    if order is None:
        raise InputError(
            f"The order of the terms {quoted(sorted(terms))} is not clear from their names. "
            "List them, earliest first, as `terms = [...]` at the top of the study file."
        )
    return order


def merged(arranged: Sequence[str], new: Sequence[str]) -> list[str]:
    """Add terms to some whose order must stay. A name that tells no date goes last."""
    everything = [*arranged, *new]
    starts = {term: parse_term(term).start for term in everything}
    dated = {term: start for term, start in starts.items() if start is not None}
    # Where the names do not settle the order, or it has been overruled, their years still do.
    dates: Mapping[str, float] = dated
    for terms in (everything, list(dated)):
        order = _plain_order(terms)
        if order and [t for t in order if t in arranged] == [t for t in arranged if t in order]:
            dates = {term: place for place, term in enumerate(order)}
            break
    result = list(arranged)
    for term in new:
        later = (
            place
            for place, other in enumerate(result)
            if term in dates and other in dates and dates[other] > dates[term]
        )
        result.insert(next(later, len(result)), term)
    return result


def _plain_order(terms: Collection[str]) -> list[str] | None:
    names = {term: parse_term(term) for term in terms}
    return _of_one_kind(names) or _by_year(names)


def _of_one_kind(names: Parsed) -> list[str] | None:
    if len(names) < 2:
        return list(names)
    if orders := _by_season(names, LANGUAGES) or _by_season(names, [ANY_LANGUAGE]):
        return orders[0] if all(order == orders[0] for order in orders) else None
    return _by_part(names) or _by_number(names)


def _by_season(names: Parsed, languages: Sequence[Language]) -> list[list[str] | None]:
    """The order under each of the calendars that leave the fewest gaps between these terms.

    "Winter 2023" opens the year in some calendars and closes it in others.
    """
    found = [
        slots
        for language in languages
        for calendar in language.calendars
        if (slots := _slots(names, language, calendar))
    ]
    lengths = [max(slots.values()) - min(slots.values()) for slots in found]
    return [
        _sorted({term: (slot,) for term, slot in slots.items()})
        for slots, length in zip(found, lengths, strict=True)
        if length == min(lengths)
    ]


def _slots(names: Parsed, language: Language, calendar: Sequence[str]) -> dict[str, int] | None:
    """Each term's number in an unbroken run of this calendar's terms, if it has them all."""
    slots = {}
    for term, name in names.items():
        season = name.season(language)
        if name.year is None or season is None or season not in calendar:
            return None
        year = name.year
        # An academic year opens with autumn, or else with winter: "2023/24 spring" is in 2024.
        opening = calendar.index("autumn") if "autumn" in calendar else len(calendar) - 1
        if name.academic and calendar.index(season) < opening:
            year += 1
        slots[term] = year * len(calendar) + calendar.index(season)
    return slots


def _by_part(names: Parsed) -> list[str] | None:
    """Numbered parts of years, such as "2024 1" or "secondo semestre 2023/24"."""
    dates = {}
    for term, name in names.items():
        if name.year is None or name.part is None:
            return None
        dates[term] = (name.year, name.part)
    # The first half of 2023/24 is not the first half of 2023, nor is a quarter a semester.
    kinds = {(name.academic, name.kind) for name in names.values()}
    return _sorted(dates) if len(kinds) == 1 else None


def _by_number(terms: Collection[str]) -> list[str] | None:
    """Names that differ only in their numbers, such as "T9" and "T10"."""
    if len({re.sub(r"\d+", "0", fold(term)) for term in terms}) > 1:
        return None
    dates = {}
    for term in terms:
        numbers = re.findall(r"\d+", term)
        years = [n for n in numbers if len(n) == 4]
        if len(numbers) > 1 and (not years or (len(numbers) > 2 and numbers[0] not in years)):
            return None
        dates[term] = tuple(int(n) for n in years + numbers)
    return _sorted(dates)


def _by_year(names: Parsed) -> list[str] | None:
    """Names of several kinds, such as "2024/25" and "2026 Spring", whose years do not overlap."""
    starts = {term: name.start for term, name in names.items() if name.start is not None}
    if len(starts) < len(names) or not all(map(_has_clear_year, names)):
        return None
    overlapping: list[dict[str, TermName]] = []
    previous = 0.0
    for term in sorted(starts, key=starts.__getitem__):
        if round(starts[term] - previous, 1) >= 1:
            overlapping.append({})
        overlapping[-1][term] = names[term]
        previous = starts[term]
    orders = [_of_one_kind(group) for group in overlapping]
    return None if None in orders else [term for order in orders for term in order or ()]


def _has_clear_year(term: str) -> bool:
    return looks_like_term(term) or re.fullmatch(r"\s*\d{4}\s*", term) is not None


def _sorted(dates: Mapping[str, tuple[int, ...]]) -> list[str] | None:
    """None if two terms have one date."""
    return sorted(dates, key=dates.__getitem__) if len(set(dates.values())) == len(dates) else None
