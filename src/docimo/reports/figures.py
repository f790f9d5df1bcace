"""How figures are rounded and coloured. The templates use these as filters."""

import math
from collections.abc import Sequence
from functools import cache

NOTHING = "–"
_BEST, _GOOD, _MIDDLE, _POOR, _WORST = (
    (31, 95, 153),
    (158, 198, 229),
    (217, 220, 224),
    (245, 196, 150),
    (176, 78, 12),
)


def rounded(value: float | None, digits: int = 0) -> str:
    """Halves round up, as readers expect: 62.5 is 63."""
    if value is None:
        return NOTHING
    steps = math.floor(abs(value) * 10**digits + 0.5 + 1e-9)
    return f"{'−' if value < 0 and steps else ''}{steps / 10**digits:,.{digits}f}"


def signed(value: float | None, digits: int = 0) -> str:
    text = rounded(value, digits)
    return f"+{text}" if value and value > 0 and text.strip("0.") else text


def percent(share: float | None, minimum: float = 0) -> str:
    """The nearest whole percent, unless that would say all, none, or the wrong side of `minimum`.

    So 299 of 300 is 99%, and a turnout of 29.6% is 29% where the policy asks for 30%.
    """
    if share is None:
        return NOTHING
    exact = round(100 * share, 9)
    whole = math.floor(exact + 0.5)
    line = round(100 * minimum, 9)
    if exact < line <= whole:
        whole -= 1
    elif whole < line <= exact:
        whole += 1
    if 0 < exact < 100:
        whole = min(max(whole, 1), 99)
    return f"{rounded(whole)}%"


def whole_percents(counts: Sequence[float]) -> list[int]:
    """Percentages that add up to 100: all are rounded down, then the largest remainders go up.

    Among equal remainders, equal counts go up together where they can.
    """
    total = sum(counts)
    percents = [int(100 * count // total) for count in counts]
    remainders = [100 * count % total for count in counts]
    spare = 100 - sum(percents)

    def precedence(place: int) -> tuple[float, bool, int]:
        ahead = sum(remainder > remainders[place] for remainder in remainders)
        equals = counts.count(counts[place])
        return -remainders[place], ahead + equals > spare, -equals

    for place in sorted(range(len(counts)), key=precedence)[:spare]:
        percents[place] += 1
    return percents


@cache
def answer_colours(points: int, ideal_in_middle: bool = False) -> list[tuple[str, str]]:
    """Each answer's background and text colour: blue for good, through grey, to orange."""
    half = points // 2
    depths = [1 - k / (half - 1) if half > 1 else 1.0 for k in range(half)]
    better = [_mix(_GOOD, _BEST, depth) for depth in depths]
    worse = [_mix(_POOR, _WORST, depth) for depth in reversed(depths)]
    middle = [_MIDDLE] * (points % 2)
    if ideal_in_middle:
        better = [_mix((208, 196, 228), (94, 60, 153), depth) for depth in depths]
        middle = [_GOOD] * (points % 2)
    return [
        ("#{:02x}{:02x}{:02x}".format(*colour), "#ffffff" if _is_dark(colour) else "#000000")
        for colour in better + middle + worse
    ]


def _mix(light: Sequence[int], dark: Sequence[int], depth: float) -> tuple[int, ...]:
    return tuple(round(a + (b - a) * depth) for a, b in zip(light, dark, strict=True))


def _is_dark(colour: Sequence[int]) -> bool:
    """By relative luminance, at the point where white and black contrast equally."""
    red, green, blue = (((part / 255 + 0.055) / 1.055) ** 2.4 for part in colour)
    return bool(0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.179)
