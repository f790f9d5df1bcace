"""From a tally to fair scores, one model for each question."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from docimo.analysis.factors.cells import FactorCells
from docimo.analysis.factors.kinds import Factor, spans
from docimo.analysis.fair.cautions import cautions, left_out
from docimo.analysis.fair.model import Model, published
from docimo.analysis.fair.rows import FIELDS, question_rows, with_overall
from docimo.analysis.fair.sample import (
    FairSpec,
    Sample,
    counting_students_once,
    model_input,
    samples,
)
from docimo.analysis.fair.support import check_support
from docimo.domain.errors import FitError, InputError
from docimo.domain.progress import progress
from docimo.domain.scales import OVERALL, Question
from docimo.domain.tally import Tally
from docimo.domain.text import quoted
from docimo.stats.multilevel.fit import fit
from docimo.stats.multilevel.result import Fit
from docimo.stats.multilevel.scores import fair_scores
from docimo.stats.multilevel.steps import steps_to_fair

NO_SCORES = "No fair scores"


@dataclass(frozen=True)
class Fairness:
    spec: FairSpec
    keys: pl.DataFrame
    """One row per unit."""
    questions: tuple[Question, ...]
    factors: tuple[str, ...]
    models: tuple[Model, ...]
    figures: pl.DataFrame
    """By `unit`, its place in `keys`, and question: FIELDS, `counts` and `factor_steps`.

    Where several questions were fitted, their mean is one more question, OVERALL.
    """
    notes: tuple[str, ...]

    @property
    def rows(self) -> pl.DataFrame:
        """For the questions themselves."""
        return self.keyed(self.figures.filter(pl.col("question").is_in(self.names)))

    @property
    def names(self) -> list[str]:
        return [question.name for question in self.questions]

    @property
    def fitted(self) -> list[Model]:
        return [model for model in self.models if model.converged]

    @property
    def headline(self) -> str:
        return OVERALL if len(self.fitted) > 1 else self.fitted[0].question

    def keyed(self, figures: pl.DataFrame) -> pl.DataFrame:
        return self.keys[figures["unit"]].hstack(figures.select(FIELDS))


def assess_fairly(tally: Tally, cells: FactorCells, spec: FairSpec) -> Fairness:
    """`cells` has the factors of each group of the tally.

    A question that cannot be fitted gets no figures and a note. If none can, it is a FitError.
    """
    keys, by_place = samples(tally, cells, spec)
    if not by_place:
        raise InputError("Fair scores need a question with a best end; all have a middle ideal.")
    models: list[Model] = []
    frames, remarks, problems = [], defaultdict(list), defaultdict(list)
    for place, sample in by_place.items():
        progress(f"Fitting fair scores: question {len(models) + 1} of {len(by_place)}")
        try:
            answers, person, factors = model_input(tally, place, sample, cells, spec)
            check_support(answers, person, factors, spec.min_answers, variances={})
            fitted = fit(
                counting_students_once(answers, tally, place, sample, spec), exact=spec.exact
            )
            check_support(answers, person, factors, spec.min_answers, fitted.variances)
        except FitError as error:
            models.append(Model(sample.question.name, converged=False, problem=str(error)))
            frames.append(question_rows(sample, None))
            problems[str(error)].append(sample.question.name)
        else:
            model, frame = _results(sample, fitted, factors)
            models.append(model)
            frames.append(frame)
            for remark in cautions(sample, fitted, factors, spec):
                remarks[remark].append(sample.question.name)
    if not (converged := sum(model.converged for model in models)):
        problem, names = next(iter(problems.items()))
        raise FitError(_about(names, problem, len(models)))
    figures = pl.concat(frames).sort("unit", maintain_order=True)
    if unscored := [question.name for question in tally.questions if not question.scored]:
        problems["The ideal answer is the middle one."] = unscored
    in_models = [s for s, model in zip(by_place.values(), models, strict=True) if model.converged]
    notes = (
        *left_out(in_models, spec, lacking=not cells.complete.all()),
        *(_about(names, remark, converged) for remark, names in remarks.items()),
        *(f"{NO_SCORES} for {quoted(names, 4)}. {why}" for why, names in problems.items()),
    )
    return Fairness(
        spec,
        keys,
        tuple(sample.question for sample in by_place.values()),
        cells.names,
        tuple(models),
        with_overall(figures) if converged > 1 else figures,
        notes,
    )


def _results(sample: Sample, fitted: Fit, factors: Sequence[Factor]) -> tuple[Model, pl.DataFrame]:
    scores = fair_scores(fitted)
    steps = steps_to_fair(fitted, sample.raw(), scores.fair, spans(factors))
    rows = question_rows(sample, (fitted, scores, steps))
    return published(sample, fitted, factors, scores.typical), rows


def _about(questions: Sequence[str], note: str, of: int) -> str:
    return note if len(questions) == of else f"{note} This concerns {quoted(questions, 4)}."
