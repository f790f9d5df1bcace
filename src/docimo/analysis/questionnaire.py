"""Settling each question's scale from what the user declared and what the file holds."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from docimo.domain.errors import InputError
from docimo.domain.label_sets import NOT_APPLICABLE
from docimo.domain.recognition import (
    Seen,
    in_own_words,
    nearest_label_set,
    parse_scale,
    recognise,
)
from docimo.domain.scales import MAX_POINTS, OVERALL, Question, Scale, answer_key, coded, readings
from docimo.domain.text import Names, listed, quoted
from docimo.files.reading import Reading
from docimo.files.table import find, select

T = TypeVar("T")
Repeats = Literal["all", "first", "last"]
_NO_QUESTION = "There is no question"


@dataclass(frozen=True)
class AnswerSpec:
    """Which columns hold the answers, and what the answers mean. See `docimo.score`."""

    answers: Names | None = None
    counts: Names | Mapping[str, str | int] | None = None
    question: str | None = None
    respondent: str | None = None
    best: int | None = None
    worst: int | None = None
    scale: Names | Scale | None = None
    scales: Mapping[str, Names | Scale] = field(default_factory=dict)
    na: str | Sequence[str | int] | None = None
    reverse: Names | None = None
    middle: Names | None = None
    values: str | Sequence[float] | None = None
    wording: Mapping[str, str] = field(default_factory=dict)
    respondents: str | None = None
    percent: bool | None = None
    repeats: Repeats = "all"
    times: str | None = None
    unscored: Names | None = None

    def common_scale(self) -> Scale | None:
        if self.best is None and self.worst is None:
            return None if self.scale is None else parse_scale(self.scale)
        if self.best is None or self.worst is None:
            raise InputError("A numeric scale needs both of its ends (--best 5 --worst 1).")
        if self.scale is not None:
            raise InputError("Give either a scale of labels or its best and worst, not both.")
        return Scale.numeric(self.best, self.worst)

    def own_scales(self, names: Sequence[str]) -> dict[str, Scale]:
        return {name: parse_scale(scale) for name, scale in _each(self.scales, names).items()}


def is_not_applicable(reading: Reading, spec: AnswerSpec, answer: str, scale: Scale | None) -> bool:
    """The user's codes always count. Well-known ones, and the layout's, do if off the scale."""
    keys = set(readings(answer))
    if keys & {answer_key(code) for code in listed(spec.na)}:
        return True
    if scale is not None and scale.spelling(answer) == answer_key(answer):
        return False
    patterns = {table.not_applicable for table in reading.tables}
    coded = any(pattern and re.fullmatch(pattern, answer_key(answer)) for pattern in patterns)
    return coded or bool(keys & NOT_APPLICABLE) or answer.lower().endswith("(n/a)")


def declared_answers(reading: Reading, column: str) -> dict[str, str]:
    """Where the file declares a column's labels: each label, and the same with its code."""
    return {label: coded(label, code) for label, code in reading.codes(column).items()}


@dataclass(frozen=True)
class ScaleFinding:
    """What is known of one question's scale. With neither field, its answers fit no label set."""

    scale: Scale | None = None
    """The scale, if it is settled."""
    candidates: Mapping[str, Scale] = field(default_factory=dict)
    """The label sets that fit, by name: one if it is recognised, and none if it was declared."""


def scale_findings(
    reading: Reading, spec: AnswerSpec, seen: Mapping[str, Seen]
) -> dict[str, ScaleFinding]:
    """Each question's own scale, else the common one, else the label sets that it may use.

    A question that nobody answered takes the common scale, or else that of another question.
    """
    common, declared = spec.common_scale(), spec.own_scales(list(seen))
    answers = {name: _applicable(reading, spec, texts) for name, texts in seen.items()}
    findings = {name: ScaleFinding(scale) for name, scale in declared.items()}
    for name, own in answers.items():
        if name in findings or not own:
            continue
        if common and any(common.position(text) is not None for text in own):
            findings[name] = ScaleFinding(common)
            continue
        candidates = recognise(own, list(answers.values()))
        only = in_own_words(next(iter(candidates.values())), own) if len(candidates) == 1 else None
        findings[name] = ScaleFinding(only, candidates)
    fallback = common or next((found.scale for found in findings.values() if found.scale), None)
    return {name: findings.get(name, ScaleFinding(fallback)) for name in seen}


def scales_of(reading: Reading, spec: AnswerSpec, seen: Mapping[str, Seen]) -> dict[str, Scale]:
    """The scales that `scale_findings` settles, or an error that asks for one that it does not."""
    scales: dict[str, Scale] = {}
    recognised: dict[Scale, list[str]] = {}
    for name, finding in scale_findings(reading, spec, seen).items():
        if finding.scale:
            scales[name] = finding.scale
            if finding.candidates:
                recognised.setdefault(finding.scale, []).append(name)
        elif finding.candidates:
            raise InputError(_ambiguous(reading, name, finding.candidates))
        elif own := _applicable(reading, spec, seen[name]):
            nearest = nearest_label_set(own) or spec.common_scale()
            if nearest is None:
                raise InputError(_unknown(reading, name, own))
            scales[name] = _holding_less(nearest, reading, name, own)
    for scale, names in recognised.items():
        reading.note(f"{quoted(names, 4)}: read on the scale {', '.join(scale.labels)}.")
    if not scales:
        raise InputError(f"{reading.name} holds no answers to {quoted(seen)}.")
    return {name: scales.get(name) or next(iter(scales.values())) for name in seen}


def _applicable(reading: Reading, spec: AnswerSpec, seen: Seen) -> Seen:
    common = spec.common_scale()
    return {
        text: n for text, n in seen.items() if not is_not_applicable(reading, spec, text, common)
    }


def questions_of(reading: Reading, spec: AnswerSpec, scales: Mapping[str, Scale]) -> list[Question]:
    """Apply the reversals, middle ideals, MBI values and wording."""
    names = list(scales)
    reverse, middle = (
        set(questions_named(chosen, names)) for chosen in (spec.reverse, spec.middle)
    )
    wording, values = _each(spec.wording, names), _mbi_values(spec, scales.values())
    questions = []
    for name, declared in scales.items():
        scale = declared.reversed() if name in reverse else declared
        if name in middle:
            scale = replace(scale, ideal_in_middle=True)
        if len(values) == scale.points:
            scale = scale.valued(values)
        shown = name
        if name == OVERALL and len(names) > 1:
            shown = f"{name} (question)"
            reading.note(f"The question {name!r} is shown as {shown!r}, beside the overall score.")
        questions.append(Question(shown, scale, wording.get(name) or reading.wording(name)))
    return questions


def questions_named(chosen: Names | None, names: Sequence[str]) -> list[str]:
    return [find(name, names, _NO_QUESTION) for name in select(chosen, names, _NO_QUESTION)]


def _each(settings: Mapping[str, T], names: Sequence[str]) -> dict[str, T]:
    return {
        name: value for chosen, value in settings.items() for name in questions_named(chosen, names)
    }


def _mbi_values(spec: AnswerSpec, scales: Iterable[Scale]) -> list[float]:
    try:
        values = [float(value) for value in listed(spec.values)]
    except ValueError:
        raise InputError(f"The MBI values {spec.values!r} must be numbers (10,7,5,2).") from None
    if values and all(scale.points != len(values) for scale in scales):
        raise InputError(f"There are {len(values)} MBI values, and no scale with as many points.")
    if values != sorted(values, reverse=True) or not all(abs(value) < 1e9 for value in values):
        raise InputError("The MBI values must run from the best answer's down to the worst's.")
    return values


def _holding_less(scale: Scale, reading: Reading, name: str, own: Seen) -> Scale:
    """A scale that some answer is not on, so that tallying will name that answer's row."""
    if all(scale.position(text) is not None for text in own):
        raise InputError(_unknown(reading, name, own))
    return scale


def _ambiguous(reading: Reading, name: str, candidates: Mapping[str, Scale]) -> str:
    options = "".join(
        f"\n  --scale {key}   ({', '.join(scale.labels)})" for key, scale in candidates.items()
    )
    return (
        f"{reading.name}, {name!r}: these answers fit more than one scale, because an answer "
        f"that nobody chose leaves no trace. Name the one that was offered:{options}"
    )


def _unknown(reading: Reading, name: str, own: Seen) -> str:
    if all(answer_key(text).lstrip("-").isdecimal() for text in own):
        codes = [int(answer_key(text)) for text in own]
        return (
            f"{reading.name}, {name!r}: the answers are numbers from {min(codes)} to "
            f"{max(codes)}, and their direction is never guessed. Name the two ends of the "
            "scale that was offered, such as --best 5 --worst 1."
        )
    if len(own) > MAX_POINTS:  # Comments and names stay out of messages.
        return f"{reading.name}, {name!r}: it holds free text. Leave it out of the answers."
    return (
        f"{reading.name}, {name!r}: the answers {quoted(own)} are not a well-known scale. "
        'List its labels, best first (--scale "Always,Often,Rarely,Never"), or leave it out.'
    )
