"""The answers that a question's model may be built from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from docimo.analysis.factors.cells import FactorCells
from docimo.analysis.factors.design import describe
from docimo.analysis.factors.kinds import Categorical, Factor
from docimo.analysis.ranges import overlap_of
from docimo.analysis.withholding import enough, shown, total_of_shown
from docimo.domain.arrays import Bools, Floats, Ints
from docimo.domain.errors import FitError
from docimo.domain.keys import group_rows
from docimo.domain.scales import Question
from docimo.domain.tally import NOT_APPLICABLE, Tally, sum_by
from docimo.stats.indexes import sdi
from docimo.stats.multilevel.answers import Answers


@dataclass(frozen=True)
class FairSpec:
    """`unit` and `offering` name keys of the tally."""

    unit: Sequence[str]
    offering: Sequence[str]
    raters: bool
    """Whether the ballots' people get an effect each."""
    min_answers: int
    exact: bool | None = None
    noun: str = "unit"
    class_keys: Sequence[str] = ()
    """A unit's offerings that share these keys are one class: they are withheld one by one, but
    have one effect, and may have been rated by the same students."""


@dataclass(frozen=True)
class Sample:
    """One question: four arrays over the units, then three over the tally's groups."""

    question: Question
    asked: Bools
    shown: Bools
    counts: Ints
    """Answer × unit. For a shown unit, of its shown offerings."""
    left_out: Ints
    """The unit's offerings with too few answers that have all their factors."""
    used: Bools
    unit: Ints
    offering: Ints

    def raw(self) -> Floats:
        """The SDI of each shown unit."""
        return sdi(self.counts[:, self.shown])


def samples(
    tally: Tally, cells: FactorCells, spec: FairSpec
) -> tuple[pl.DataFrame, dict[int, Sample]]:
    """The units' keys, and the sample of each scored question by its place in the tally."""
    names = list(dict.fromkeys([*spec.unit, *spec.offering]))
    parts = tally.only(cells.complete).total_by(names)
    visible = shown(parts, spec.min_answers)
    totals, has_shown, _ = total_of_shown(parts, visible, spec.unit)
    (unit, keys), (offering, _) = group_rows(tally.keys, spec.unit), group_rows(tally.keys, names)
    answers, owner = tally.answers(), group_rows(parts.keys, spec.unit)[0]
    used = visible[:, offering] & cells.complete & (answers > 0)
    left_out = sum_by(owner, ~visible & (sum_by(offering, answers, parts.groups) > 0), keys.height)
    if spec.class_keys:
        offering = group_rows(tally.keys, list(dict.fromkeys([*spec.unit, *spec.class_keys])))[0]
    return keys, {
        place: Sample(
            question,
            asked=np.bincount(unit, tally.asked[place]) > 0,
            shown=has_shown[place],
            counts=totals.counts[place],
            left_out=left_out[place],
            used=used[place],
            unit=unit,
            offering=offering,
        )
        for place, question in enumerate(tally.questions)
        if question.scored
    }


def model_input(
    tally: Tally, place: int, sample: Sample, cells: FactorCells, spec: FairSpec
) -> tuple[Answers, Ints | None, tuple[Factor, ...]]:
    """The answers, who gave each if that is known, and the factors."""
    # Where no row has all its factors, `describe` names the cause.
    if (units := int(sample.shown.sum())) < 2 and cells.complete.any():
        cause = f"There is a single {spec.noun}"
        if sample.asked.sum() > 1:
            which = "Only a single" if units else "No"
            cause = f"{which} {spec.noun} has answers from {spec.min_answers} or more people"
            cause += " in one run" * bool(spec.offering)
        raise FitError(f"{cause}. Fair scores come from comparing at least two.")
    design = describe(cells, sample.used)
    position, group, count, person = _rows(tally, place, sample.used)
    for factor, values in zip(design.factors, cells.values, strict=True):
        _check_subgroups(factor, values[group], cells, count, person, spec.min_answers)
    points = sample.question.scale.points
    answers = Answers(
        category=points - 1 - position,
        points=points,
        count=count.astype(np.float64),
        factors=design.matrix[(np.cumsum(sample.used) - 1)[group]],
        terms=tuple(design.terms),
        unit=_renumbered(sample.unit[group]),
        offering=_renumbered(sample.offering[group]) if spec.offering else None,
        rater=person if spec.raters else None,
    )
    return answers, person, design.factors


def counting_students_once(
    answers: Answers, tally: Tally, place: int, sample: Sample, spec: FairSpec
) -> Answers:
    """Without rater effects, a student's answers on several teachers share the weight of one."""
    if not spec.class_keys or answers.rater is not None:
        return answers
    classes = sample.offering
    sizes = tally.counts[place].sum(axis=0, keepdims=True) * sample.used
    if (overlap := overlap_of(sizes, classes, classes)) is None:
        return answers
    group = _rows(tally, place, sample.used)[1]
    return replace(answers, count=answers.count / overlap.answers[0, classes[group]])


def _rows(tally: Tally, place: int, used: Bools) -> tuple[Ints, Ints, Ints, Ints | None]:
    """Position, group, count and person: one row per answer if people are known, else per count."""
    ballots = tally.ballots
    if ballots is None or ballots.person is None:
        position, group = np.nonzero(tally.counts[place] * used)
        return position, group, tally.counts[place][position, group], None
    given = (ballots.marks[place] < NOT_APPLICABLE) & used[ballots.group]
    position, person = ballots.marks[place][given].astype(np.intp), ballots.person[given]
    return position, ballots.group[given], np.ones_like(position), _renumbered(person)


def _renumbered(codes: Ints) -> Ints:
    """From 0 without gaps, in the same order."""
    return np.asarray((np.cumsum(np.bincount(codes) > 0) - 1)[codes])


def _check_subgroups(
    factor: Factor, values: Floats, cells: FactorCells, count: Ints, person: Ints | None, least: int
) -> None:
    """A category's coefficient is a result about the people in it."""
    if isinstance(factor, Categorical):
        level, labels = values.astype(np.intp), cells.levels[factor.name]
    elif np.isin(values, [factor.low, factor.high]).all():
        level, labels = (values > factor.low) * 1, (f"{factor.low:g}", f"{factor.high:g}")
    else:
        return
    if person is None:
        people = np.bincount(level, count).astype(np.int64)
    else:
        people = np.bincount(np.unique(person * len(labels) + level) % len(labels))
    if (small := (people > 0) & ~enough(people, least)).any():
        raise FitError(
            f"The factor {factor.name!r} is {labels[small.argmax()]!r} for fewer than {least} "
            "people, so its effect would give their answers away. Merge that value with "
            "another, or leave the factor out."
        )
