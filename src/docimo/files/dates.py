"""Dates as people write them. A time of day after the date is ignored."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache

import polars as pl

from docimo.domain.errors import InputError
from docimo.domain.keys import clean
from docimo.domain.text import unaccented
from docimo.domain.words import word_list
from docimo.files.reading import Reading

_MISSING = ["na", "n/a", "nat", "nan", "null", "none", "-", "–"]
_TIME = r"(?i)(,? |T)[0-9]{1,2}:[0-9]{2}.*$"
_SPREADSHEET_DAY_0 = date(1899, 12, 30)
_ORDERS = ("dmy", "mdy")


def read_dates(reading: Reading, rows: pl.DataFrame, names: Sequence[str]) -> list[pl.Series]:
    """The named columns as dates. One order of day and month holds for all of them."""
    columns = [_without_time(rows.get_column(name)) for name in names]
    texts = pl.concat(columns).drop_nulls().unique(maintain_order=True).to_list()

    def fault(text: str, problem: str) -> InputError:
        column = next(column for column in columns if text in column)
        return reading.fault(rows, column.index_of(text) or 0, column.name, f"{text!r} {problem}")

    orders = [reading.source.dates] if reading.source.dates else _ORDERS
    parsed = [[parse_date(text, order) for text in texts] for order in orders]
    parsed.sort(key=lambda dates: dates.count(None))
    if None in parsed[0]:
        problem = "is not a date, or not in the order of the others. Write it as 2024-01-31."
        raise fault(texts[parsed[0].index(None)], problem)
    if None not in parsed[-1] and parsed[0] != parsed[-1]:
        text = next(text for text, a, b in zip(texts, *parsed, strict=True) if a != b)
        raise fault(text, "could have the day or the month first. Say which (--dates dmy or mdy).")
    dates = pl.Series(parsed[0], dtype=pl.Date)
    return [c.replace_strict(texts, dates, default=None, return_dtype=pl.Date) for c in columns]


def given_date(value: date | str, setting: str) -> date:
    """A date from a flag or a setting."""
    text = re.sub(_TIME, "", str(value).strip())
    dates = {day for order in _ORDERS if (day := parse_date(text, order))}
    if len(dates) != 1:
        raise InputError(f"{setting} is {text!r}, which is not one clear date. Write 2024-01-31.")
    return dates.pop()


def parse_date(text: str, order: str) -> date | None:
    try:
        if serial := re.fullmatch(r"([1-7]\d{4})([.,]\d+)?", text):
            return _SPREADSHEET_DAY_0 + timedelta(days=int(serial[1]))
        year, month, day = _parts(text.lower(), order)
        if len(year) == 2:
            year = ("20" if int(year) < 69 else "19") + year
        return date(int(year), int(month), int(day)) if 1900 <= int(year) < 2200 else None
    except ValueError:
        return None


def _parts(text: str, order: str) -> tuple[str, str, str]:
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return compact[1], compact[2], compact[3]
    numbers = re.findall(r"\d+", text)
    if month := _named_month(text):
        first, second = numbers
        year, day = (first, second) if len(first) == 4 else (second, first)
        return year, str(month), day
    if not re.fullmatch(r"[\d\s./-]+", text):
        raise ValueError(text)
    first, second, third = numbers
    if len(first) == 4:
        return first, second, third
    # Nobody who puts the month first writes dots.
    return (third, second, first) if order == "dmy" or "." in text else (third, first, second)


def _named_month(text: str) -> int | None:
    months = _months()
    words = [word for word in re.findall(r"[^\W\d]+", unaccented(text)) if word in months]
    if len(words) > 1 and "mar" in words:
        # It is also short for Tuesday in French, Italian and Spanish.
        words.remove("mar")
    return months[words[0]] if len(words) == 1 else None


@cache
def _months() -> dict[str, int]:
    """Each name and abbreviation that means only one month. So "jui" is not among them."""
    meanings = defaultdict(set)
    for year in word_list("months").values():
        for month, names in enumerate(year, start=1):
            for name in unaccented(names.lower()).split():
                for length in range(3, len(name) + 1):
                    meanings[name[:length]].add(month)
    return {name: months.pop() for name, months in meanings.items() if len(months) == 1}


def _without_time(cells: pl.Series) -> pl.Series:
    distinct = cells.unique()
    text = clean(distinct).str.normalize("NFKC").str.replace(_TIME, "")
    text = text.set(text.str.to_lowercase().is_in(_MISSING).fill_null(False), None)
    return cells.replace_strict(distinct, text, return_dtype=pl.String)
