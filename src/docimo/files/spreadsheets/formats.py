"""Numbers as their format shows them, where that changes what they mean.

A format may make a code of a whole number (000101), or a percentage of a fraction (97.3%). It never
takes digits away: a rating of 4.26 that is shown as 4.3 stays 4.26. Thousands marks, currencies and
units are left out, and dates stay in ISO form.
"""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache

import polars as pl

PERCENT = "0%"
_BUILT_IN = {9: PERCENT, 10: PERCENT}
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.', re.DOTALL)
_DIGITS = ("0", "#", "?")
_NOT_IN_A_CODE = set(".,@bdeghmsyBDEGHMSY")
"""Unquoted, these stand for decimals, thousands, text, an exponent or part of a date."""
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def telling_formats(styles: Iterable[int], custom: Mapping[int, str]) -> dict[int, str]:
    """Given each style's format number, the format of those that show a code or a percentage."""
    formats = (custom.get(number) or _BUILT_IN.get(number, "") for number in styles)
    return {
        style: format
        for style, format in enumerate(formats)
        if "%" in _tokens(format) or _is_code(format)
    }


def as_displayed(grid: pl.DataFrame, formats: pl.DataFrame) -> pl.DataFrame:
    """The grid's columns are named by their number in the sheet."""
    changed = []
    for (column,), cells in formats.filter(pl.col("row") < grid.height).group_by("column"):
        if str(column) not in grid.columns:
            continue
        texts = grid.get_column(str(column)).clone()
        for (format,), same in cells.group_by("format"):
            rows = same.get_column("row").sort()
            values = texts.gather(rows)
            shown = {value: displayed(value, format) for value in values.drop_nulls().unique()}
            texts.scatter(rows, values.replace(shown))
        changed.append(texts)
    return grid.with_columns(changed)


def displayed(value: str, format: str) -> str:
    tokens = _tokens(format)
    if "%" in tokens and _NUMBER.fullmatch(value):
        return f"{(100 * Decimal(value)).normalize():f}%"
    if not (value.isdecimal() and _is_code(format)):
        return value
    first = next(place for place, token in enumerate(tokens) if token in _DIGITS)
    digits, shown = value.lstrip("0"), []
    for place, token in reversed(list(enumerate(tokens))):
        if token not in _DIGITS:
            shown.append(_literal(token))
            continue
        taken = digits if place == first else digits[-1:]
        digits = digits.removesuffix(taken)
        shown.append(taken or ("0" if token == "0" else ""))
    return "".join(reversed(shown)).strip()


@lru_cache(1000)
def _tokens(format: str) -> tuple[str, ...]:
    """The first section's, which is for positive numbers. Excel allows 255 characters."""
    tokens = _TOKEN.findall(format[:255])
    return tuple(tokens[: tokens.index(";")] if ";" in tokens else tokens)


@lru_cache(1000)
def _is_code(format: str) -> bool:
    """Whether it adds leading zeros, a prefix such as "LAW", or marks between the digits."""
    tokens = _tokens(format)
    places = [place for place, token in enumerate(tokens) if token in _DIGITS]
    conditional = any(token.startswith(("[<", "[>", "[=")) for token in tokens)
    fraction = "/" in tokens and "?" in tokens
    if not places or conditional or fraction or _NOT_IN_A_CODE.intersection(tokens):
        return False
    prefix = "".join(map(_literal, tokens[: places[0]]))
    between = "".join(_literal(t) for t in tokens[places[0] : places[-1]] if t not in _DIGITS)
    # A space or an apostrophe alone groups thousands, and a prefix such as "n = " is a caption.
    return (
        tokens.count("0") > 1
        or bool(between.strip(" \xa0'’"))
        or bool(re.search(r"\w[-/.]?$", prefix))
    )


def _literal(token: str) -> str:
    """Colours, currencies and padding add no text."""
    if token.startswith(("[", "_", "*")):
        return ""
    return token[1:-1] if token.startswith('"') else token[-1]
