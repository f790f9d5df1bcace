"""Which of an exam log's results pass. The user says so, and what that leaves open is refused."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from docimo.domain.errors import InputError
from docimo.domain.text import fold, listed, quoted, suggestion, unaccented
from docimo.domain.words import word_list

Results = str | float | Sequence[str | float]
"""Results and rules, such as ["30L", ">=18"], or one string that lists them."""

_NUMBER = r"[+-]?[0-9]*[.,]?[0-9]+"
_GRADE = re.compile(rf"({_NUMBER})(?:%|/([0-9]+))?(.*)")
_COMPARISON = re.compile(rf"([<>]=?)({_NUMBER})%?")
_RANGE = re.compile(rf"({_NUMBER})%?\.\.({_NUMBER})%?")
_SIGNS = str.maketrans({"≥": ">=", "≤": "<=", "−": "-", "–": "-"})
_MOST_LISTED = 30


def spelling(result: str) -> str:
    """A result without case, spaces, accents or a final full stop."""
    return unaccented(fold(result)).translate(_SIGNS).removesuffix(".")


_WORDS = {kind: set(map(spelling, words)) for kind, words in word_list("exam_results").items()}
FAILED = _WORDS["failed"]
_NO_RESULT = {"", "-", "na", "n/a", "nan", "null"}


@dataclass(frozen=True)
class _Entry:
    """One entry of the user's list: a word, or the numbers from `low` to `high`."""

    text: str
    low: float = math.nan
    high: float = math.nan

    @property
    def numeric(self) -> bool:
        return not math.isnan(self.low)

    def matches(self, result: str, number: float | None) -> bool:
        in_range = number is not None and self.low <= number <= self.high
        return in_range or spelling(self.text) == spelling(result)


@dataclass(frozen=True)
class Judgement:
    passes: list[str]
    notes: list[str]


def judge(
    results: Sequence[str], passing: Results, failing: Results | None, place: str
) -> Judgement:
    """Sort a column's distinct results. `place` names the file and column in errors."""
    numbers = _numbers(results)
    fractions = any(number % 1 for number in numbers.values())
    pass_list = _entries(passing, "--passing", fractions)
    fail_list = _entries(failing, "--failing", fractions)
    if {-math.inf, math.inf} <= {end for entry in pass_list for end in (entry.low, entry.high)}:
        raise InputError(
            "A result passes if it meets any one rule of --passing. For the grades between two "
            "limits, write one range, such as 18..30."
        )

    def matching(entries: Sequence[_Entry]) -> list[str]:
        return [r for r in results if any(entry.matches(r, numbers.get(r)) for entry in entries)]

    passes, fails = matching(pass_list), matching(fail_list)
    if both := [result for result in passes if result in fails]:
        raise InputError(f"{place}: both --passing and --failing cover {quoted(both)}. Choose one.")
    settled = {*passes, *fails}
    plain_fails = FAILED | _WORDS["no"] | _NO_RESULT
    rest = [r for r in results if r not in settled and spelling(r) not in plain_fails]
    unused = [entry for entry in pass_list if not matching([entry])]
    if rest and not passes:
        raise InputError(
            f"{place}: no result matches --passing ({quoted(entry.text for entry in pass_list)}). "
            f"The results are {quoted(results, 12)}. List those that pass, or give a rule such "
            "as >=18 or 18..30. If none of them passes, list them in --failing."
        )
    _check_rest(rest, numbers, pass_list, unused, place)

    passed = set(passes)
    notes = [
        f"Counted as passed: {_described(results, numbers, passed)}. "
        f"Counted as not passed: {_described(results, numbers, set(results) - passed)}."
    ]
    if unused:
        notes.append(f"No result is {quoted(entry.text for entry in unused)}, given as passing.")
    return Judgement(passes, notes)


def _check_rest(
    rest: Sequence[str],
    numbers: dict[str, float],
    pass_list: Sequence[_Entry],
    unused: Sequence[_Entry],
    place: str,
) -> None:
    """A result that no list covers fails only if the user cannot have overlooked it."""
    words = [result for result in rest if result not in numbers]
    listed_words = [spelling(entry.text) for entry in pass_list if not entry.numeric]
    misspelt = [entry.text for entry in unused if not entry.numeric]

    def resembles_a_pass(word: str) -> bool:
        return any(word.startswith(other) or other.startswith(word) for other in listed_words)

    if misspelt and words:
        doubtful = words
        why = f"No result is {misspelt[0]!r}. {suggestion(misspelt[0], words)}"
    elif any(entry.numeric for entry in pass_list):
        doubtful = words
        why = "A rule on numbers cannot judge a word."
    elif len(words) < len(rest):
        doubtful = [result for result in rest if result in numbers]
        why = "Numbers need a rule, such as >=18 or 18..30."
    else:
        doubtful = [word for word in words if resembles_a_pass(spelling(word))]
        why = "The spelling is close to that of a pass."
    if doubtful:
        raise InputError(
            f"{place}: it is not clear whether to count {quoted(doubtful, _MOST_LISTED)} as "
            f"passed. {why} Add each to --passing or to --failing."
        )


def _numbers(results: Sequence[str]) -> dict[str, float]:
    """The results that are numbers: 2,3 or 75% or 30L, and 28/30 if all are out of the same."""
    found = {
        result: grade
        for result in results
        if (grade := _GRADE.fullmatch(spelling(result)))
        and (not grade[3] or grade[3] in _WORDS["honours"])
    }
    one_scale = len({grade[2] for grade in found.values() if grade[2]}) == 1
    return {
        result: _value(grade[1]) for result, grade in found.items() if one_scale or not grade[2]
    }


def _value(number: str) -> float:
    return float(number.replace(",", "."))


def _entries(given: Results | None, flag: str, fractions: bool) -> list[_Entry]:
    if isinstance(given, int | float):
        given = [given]
    texts = _split(given, flag, fractions) if isinstance(given, str) else listed(given)
    return [_entry(text) for text in texts]


def _entry(text: str) -> _Entry:
    plain = spelling(text)
    if comparison := _COMPARISON.fullmatch(plain):
        sign, limit = comparison[1], _value(comparison[2])
        far = math.inf if sign.startswith(">") else -math.inf
        near = limit if sign.endswith("=") else math.nextafter(limit, far)
        return _Entry(text, min(near, far), max(near, far))
    if ends := _RANGE.fullmatch(plain):
        return _Entry(text, *sorted(map(_value, ends.groups())))
    if re.fullmatch(_NUMBER, plain):
        return _Entry(text, _value(plain), _value(plain))
    return _Entry(text)


def _split(text: str, flag: str, fractions: bool) -> list[str]:
    """Split at semicolons, or else at the commas that are no decimal marks.

    A comma is a decimal mark in <=4,0 and in 1,0..4,0. It separates in 1,2,3, unless the file
    has grades with `fractions`. Any other bare comma between two numbers is refused.
    """
    if ";" in text:
        return listed(text.split(";"))
    text = re.sub(r"([<>≤≥]=? *-?[0-9]+),([0-9])(?= *(,|$))", r"\1.\2", text)
    text = re.sub(
        r"(?<![0-9.])([0-9]+),([0-9]+ *\.\. *[0-9]+),([0-9]+)(?= *(,|$))", r"\1.\2.\3", text
    )
    for pair in re.finditer(r"(?:^|(?<=,))(?=([^,]*[0-9]),([0-9][^,]*))", text):
        left, right = _entry(pair[1]), _entry(pair[2])
        has_rule = left.low < left.high or right.low < right.high
        if left.numeric and right.numeric and (has_rule or fractions):
            raise InputError(
                f"In {flag}, the comma of '{pair[1].strip()},{pair[2]}' could be a decimal mark. "
                "Write decimals with a point, and a space after each comma that separates."
            )
    return listed(text)


def _described(results: Sequence[str], numbers: dict[str, float], chosen: set[str]) -> str:
    """The chosen results, with each long run of numbers given by its ends."""
    parts = []
    in_order = sorted(numbers, key=lambda result: (numbers[result], result))
    plain = [result for result in in_order if re.fullmatch(rf"{_NUMBER}(%|/[0-9]+)?", result)]
    for is_chosen, group in groupby(plain, chosen.__contains__):
        if is_chosen:
            run = list(group)
            parts.append(quoted(run) if len(run) <= 6 else f"{run[0]!r} to {run[-1]!r}")
    if words := sorted(chosen - set(plain)):
        parts.append(quoted(words, _MOST_LISTED))
    return ", ".join(parts) or "nothing"
