"""Comparing and wording the names that people type."""

import csv
import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

Names = str | Sequence[str]
"""A list of names, or one string that lists them with commas."""


def fold(name: str) -> str:
    """Reduce a name to what matters when matching it: not case, spacing or width."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name).casefold())


def unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def listed(names: str | Iterable[object] | None) -> list[str]:
    """Split at commas. Double quotes protect a comma inside one name."""
    if isinstance(names, str):
        names = next(csv.reader([" ".join(names.splitlines())], skipinitialspace=True), [])
    # A lone number, such as the code 0, is a list of one.
    items = names if isinstance(names, Iterable) else [names] * (names is not None)
    return [name for item in items if (name := str(item).strip())]


def shortened(name: str, most: int) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def quoted(names: Iterable[object], most: int = 8) -> str:
    """The first few names, in quotes and cut to a readable length."""
    texts = [str(name) for name in names]
    shown = ", ".join(repr(shortened(text, 60)) for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def joined(names: Iterable[str], most: int = 6) -> str:
    """'A, B and C', or 'A, B and 7 others'."""
    shown = list(names)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} others"]
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if shown[1:] else "".join(shown)


def suggestion(name: str, known: Sequence[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    by_fold = {fold(candidate): candidate for candidate in reversed(known)}
    nearest = difflib.get_close_matches(fold(name), by_fold, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean {by_fold[nearest[0]]!r}?"
    return f"Choose from {quoted(known, most=12)}."


def plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch")) else "s")


def counted(number: int, noun: str) -> str:
    """'1 row', '2,300 rows'."""
    return f"{number:,} {noun if number == 1 else plural(noun)}"
