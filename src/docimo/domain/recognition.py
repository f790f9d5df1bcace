"""Telling which well-known scale a question's answers belong to.

The number of points changes every index, and a category that nobody chose leaves no trace in
a file. So a scale is accepted only when the answers make each of its rivals implausible.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from docimo.domain.errors import InputError
from docimo.domain.label_sets import LABEL_SETS
from docimo.domain.scales import Scale, without_code
from docimo.domain.text import Names, listed

Seen = Mapping[str, int]
"""How often each answer occurs."""

# A scale is ruled out by an unused point with this many answers on each side of it...
_EITHER_SIDE = 8
# ...or by an unused end with this many answers next to it.
_NEXT_TO_END = 20
# Overruling the questions around it takes this many times as much evidence.
_ALONE = 5
# Scales this long are rare, so they count only when no shorter one fits.
_RARE_POINTS = 6


def parse_scale(text: Names | Scale) -> Scale:
    """A scale from its labels, a range such as "5..1", or a label set's name."""
    if isinstance(text, Scale):
        return text
    if isinstance(text, str):
        if ends := re.fullmatch(r"\s*(-?\d+)\s*\.\.\s*(-?\d+)\s*", text):
            return Scale.numeric(int(ends[1]), int(ends[2]))
        if text.strip().lower() in LABEL_SETS:
            return LABEL_SETS[text.strip().lower()]
        if ends := re.fullmatch(r"\s*(\d+)\s*[-–:]\s*(\d+)\s*", text):
            raise InputError(
                f"The scale {text!r} does not say which end is best. Write it with two dots, best "
                f"first: {ends[2]}..{ends[1]} or {ends[1]}..{ends[2]}."
            )
    return Scale(tuple(listed(text)))


def recognise(seen: Seen, questionnaire: Sequence[Seen]) -> dict[str, Scale]:
    """The label sets that one question may use; exactly one if it is recognised.

    Where its own answers leave a doubt, the other questions of the questionnaire settle it.
    """
    fitting = {name: scale for name, scale in LABEL_SETS.items() if _holds(scale, seen)}
    fitting = {n: s for n, s in fitting.items() if s.points < _RARE_POINTS} or fitting
    if fitting and all(scale.ideal_in_middle for scale in fitting.values()):
        # No score depends on the choice.
        shortest = min(fitting, key=lambda name: fitting[name].points)
        return {shortest: fitting[shortest]}
    related = [
        other for other in questionnaire if any(_holds(scale, other) for scale in fitting.values())
    ]
    pooled: Counter[str] = Counter()
    for other in related:
        pooled.update(other)
    if all(_has_gap(scale, pooled or seen, _ALONE) for scale in fitting.values()):
        return {}  # So many answers would not all pass over a point: the scale is another one.
    alone = _distinct(_plausible(fitting, seen, _ALONE), seen)
    if len(alone) == 1:
        return alone
    # A questionnaire mostly has one word for each point, but may say "Neutral" and "Neither".
    for questions in ([pooled], related):
        shared = {
            name: scale
            for name, scale in fitting.items()
            if all(_holds(scale, question) for question in questions)
        }
        if shared:
            return _distinct(_plausible(shared, pooled, 1), seen)
    return _distinct(_plausible(fitting, seen, 1), seen)


def as_seen(labels: Sequence[str]) -> Seen:
    """A declared scale, as answers so many that they leave no doubt."""
    return dict.fromkeys(labels, _NEXT_TO_END * _ALONE)


def nearest_label_set(seen: Seen) -> Scale | None:
    """The label set that holds most of the answers, to tell which ones are stray."""

    def held(scale: Scale) -> int:
        return sum(n for answer, n in seen.items() if scale.position(answer) is not None)

    nearest = max(LABEL_SETS.values(), key=held)
    return nearest if 2 * held(nearest) >= sum(seen.values()) else None


def in_own_words(scale: Scale, seen: Seen) -> Scale:
    """The same scale, labelled with the spellings that the file uses."""
    labels = list(scale.labels)
    for answer in seen:
        place = scale.position(answer)
        if place is not None and Scale(scale.labels).position(answer) is None:
            labels[place] = without_code(answer)
    own = dict(zip(scale.labels, labels, strict=True))
    synonyms = own | {word: own[label] for word, label in scale.synonyms.items()}
    return replace(scale, labels=tuple(labels), synonyms=synonyms)


def _holds(scale: Scale, seen: Seen) -> bool:
    """Every answer is on the scale, and no two different words share a point."""
    if any(scale.position(answer) is None for answer in seen):
        return False
    return len(set(map(scale.position, seen))) == len(set(map(scale.spelling, seen)))


def _plausible(candidates: Mapping[str, Scale], seen: Seen, strictness: int) -> dict[str, Scale]:
    kept = {n: scale for n, scale in candidates.items() if not _ruled_out(scale, seen, strictness)}
    return kept or dict(candidates)


def _ruled_out(scale: Scale, seen: Seen, strictness: int) -> bool:
    counts = _counts(scale, seen)
    ends = ((counts[0], counts[1]), (counts[-1], counts[-2]))
    unused_end = any(end == 0 and near >= _NEXT_TO_END * strictness for end, near in ends)
    return unused_end or _has_gap(scale, seen, strictness)


def _has_gap(scale: Scale, seen: Seen, strictness: int) -> bool:
    counts = _counts(scale, seen)
    return any(
        min(sum(counts[:k]), sum(counts[k:])) >= _EITHER_SIDE * strictness
        for k, n in enumerate(counts)
        if n == 0
    )


def _counts(scale: Scale, seen: Seen) -> list[int]:
    counts = [0] * scale.points
    for answer, n in seen.items():
        if (place := scale.position(answer)) is not None:
            counts[place] += n
    return counts


def _distinct(candidates: Mapping[str, Scale], seen: Seen) -> dict[str, Scale]:
    """Leave out the candidates that would score these answers just as an earlier one does."""
    first: dict[tuple[int | None, ...], str] = {}
    for name, scale in candidates.items():
        scoring = (scale.points, scale.ideal_in_middle, *map(scale.position, seen))
        first.setdefault(scoring, name)
    return {name: candidates[name] for name in first.values()}
