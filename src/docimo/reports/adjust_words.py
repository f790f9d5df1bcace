"""What a compensation model found, in plain words."""

import math
from collections.abc import Sequence

from docimo.analysis.adjust.model import Model, RatingScale
from docimo.analysis.factors.kinds import Effect
from docimo.reports.figures import rounded

LEVEL = 0.05
_BORDERLINE = (LEVEL / 2, LEVEL * 2)
"""Between these p-values, a little more data could change the verdict."""
_MOST_LEVELS = 3


def digits(scale: RatingScale) -> int:
    """Two decimals on a scale from 1 to 5, and one on a scale to 100."""
    return max(1, 3 - math.ceil(math.log10(scale.width) - 0.05))


def p_value(p: float | None) -> str:
    if p is None:
        return "no test is possible"
    return "p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}"


def value(of: float | str | None) -> str:
    if isinstance(of, str) or of is None:
        return of or ""
    return exact(of, 4)


def exact(number: float, significant: int = 6) -> str:
    """With no exponent unless the number is extreme, and no whole digit rounded away."""
    if not 1e-9 < abs(number) < 1e15:
        return f"{number:.{significant}g}".replace("-", "−")
    decimals = max(0, significant - 1 - math.floor(math.log10(abs(number))))
    text = f"{number:.{decimals}f}".replace("-", "−")
    return text.rstrip("0").rstrip(".") if decimals else text


def comparison(effect: Effect) -> str:
    if isinstance(effect.end, str):
        return f"“{effect.end}” against “{effect.start}”"
    return f"{value(effect.end)} against {value(effect.start)}"


def gains(effect: Effect, scale: RatingScale) -> tuple[float, float, float]:
    """The effect and its interval, positive where the rating is better."""
    if scale.higher_is_better:
        return effect.points, effect.low, effect.high
    return -effect.points, -effect.high, -effect.low


def is_clear(p: float | None) -> bool:
    return p is not None and p < _BORDERLINE[0]


def is_borderline(p: float | None) -> bool:
    return p is not None and _BORDERLINE[0] <= p < _BORDERLINE[1]


def borderline_effects(model: Model) -> list[str]:
    """A sentence on each factor whose test is too close to call."""
    sentences = []
    for test in model.tests:
        if is_borderline(test.p):
            own = [effect for effect in model.effects if effect.factor == test.factor]
            size = f": {_size(own[0], model.formula.scale)} points" if len(own) == 1 else ""
            detail = _interval(own[0], model.formula.scale) if size else p_value(test.p)
            sentences.append(f"The effect of {test.factor} is borderline{size} ({detail}).")
    return sentences


def findings(model: Model) -> list[tuple[str, str]]:
    """Each factor, and a sentence or two on what it is worth."""
    found = []
    for test in model.tests:
        own = [effect for effect in model.effects if effect.factor == test.factor]
        if test.p is None:
            verdict = "Too few courses share its categories for a test"
        else:
            verdict = "That is more than chance" if is_clear(test.p) else "That could be chance"
            if is_borderline(test.p):
                verdict = "That is borderline"
            verdict = verdict if len(own) == 1 else verdict.replace("That", "As a whole, that")
            verdict += f" ({p_value(test.p)})"
        worth = _worth(own, model.formula.scale)
        if len(own) == 1:
            worth += f" ({_interval(own[0], model.formula.scale)})"
        found.append((test.factor, f"{worth}. {verdict}."))
    return found


def _worth(effects: Sequence[Effect], scale: RatingScale) -> str:
    start = effects[0].start
    if not isinstance(start, str):
        change = _change(effects[0], scale)
        return (
            f"Courses at {value(effects[0].end)} are rated {change} than courses at {value(start)}"
        )
    largest = sorted(effects, key=lambda effect: -abs(effect.points))[:_MOST_LEVELS]
    parts = "; ".join(f"“{e.end}” is rated {_change(e, scale)}" for e in effects if e in largest)
    rest = "; the others differ less" if len(effects) > _MOST_LEVELS else ""
    return f"Against “{start}”, {parts}{rest}"


def _size(effect: Effect, scale: RatingScale) -> str:
    return rounded(abs(effect.points), digits(scale))


def _interval(effect: Effect, scale: RatingScale) -> str:
    """Of the effect's size. An end keeps the digit that shows on which side of zero it lies."""
    ends = (effect.low, effect.high) if effect.points >= 0 else (-effect.high, -effect.low)
    decimals = digits(scale)
    low, high = (exact(e, 1) if abs(e) < 10**-decimals else rounded(e, decimals) for e in ends)
    return f"95% interval {low} to {high}"


def _change(effect: Effect, scale: RatingScale) -> str:
    gain = gains(effect, scale)[0]
    size = _size(effect, scale)
    return (
        f"{size} points {'better' if gain > 0 else 'worse'}"
        if size.strip("0.")
        else "no differently"
    )
