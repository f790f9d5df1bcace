"""`docimo.fair`: scores that allow for named factors and for small classes."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import polars as pl

from docimo.analysis.fair.fairness import Fairness, assess_fairly
from docimo.analysis.fair.model import Model
from docimo.analysis.fair.reading import FactorColumns, factors_of_groups
from docimo.analysis.fair.rows import ABOVE, BELOW, FIELDS, TYPICAL
from docimo.analysis.fair.sample import FairSpec
from docimo.analysis.grouping import FILE_UNIT, check_free
from docimo.analysis.questionnaire import AnswerSpec
from docimo.analysis.tallying import tally_answers
from docimo.analysis.withholding import MIN_ANSWERS
from docimo.domain.errors import FitError, InputError
from docimo.domain.scales import Scale
from docimo.domain.text import Names, counted, fold
from docimo.files.reading import Reading, Where
from docimo.files.source import Data
from docimo.library.result import Result

if TYPE_CHECKING:
    from docimo.reports.site import Site

_NOUNS = ("course", "module", "class", "teacher", "lecturer", "instructor", "department")


@dataclass(frozen=True, repr=False, eq=False)
class FairScores(Result):
    fairness: Fairness

    @property
    def models(self) -> tuple[Model, ...]:
        """One for each question."""
        return self.fairness.models

    def model_json(self) -> object:
        return [asdict(model) for model in self.models]

    def brief(self) -> pl.DataFrame:
        shown = ("question", "n", "withheld", "raw", "fair", "fair_low", "fair_high", "band")
        return self.rows[[*self.fairness.keys.columns, *shown, "rank_low", "rank_high"]]

    def verdict(self) -> str:
        lines, noun = [], self.fairness.spec.noun
        for model in self.fairness.fitted:
            bands = self.rows.filter(question=model.question)["band"].to_list()
            lines.append(
                f"{model.question}: of {counted(model.units or 0, noun)}, "
                f"{bands.count(ABOVE):,} above and {bands.count(BELOW):,} below the typical "
                f"{noun}'s {model.typical:.1f}; {bands.count(TYPICAL):,} not separable from it."
            )
            lines += [
                f"  {c.term}: {c.estimate:+.4g} logits (SE {c.se:.2g})"
                for c in model.coefficients
                if len(self.models) == 1
            ]
        return "\n".join(lines)

    def site(self) -> "Site":
        from docimo.reports.fair import fair_site

        return fair_site(self.fairness, self.provenance)


def fair(
    data: Data,
    *,
    unit: Names | None = None,
    factors: Names | None = None,
    categorical: Names | None = None,
    log: Names | None = None,
    offering: Names | None = None,
    rater: str | None = None,
    exact: bool = False,
    answers: Names | None = None,
    counts: Names | Mapping[str, str | int] | None = None,
    respondents: str | None = None,
    percent: bool | None = None,
    question: str | None = None,
    respondent: str | None = None,
    best: int | None = None,
    worst: int | None = None,
    scale: Names | Scale | None = None,
    scales: Mapping[str, Names | Scale] | None = None,
    na: str | Sequence[str | int] | None = None,
    reverse: Names | None = None,
    middle: Names | None = None,
    wording: Mapping[str, str] | None = None,
    where: Where | None = None,
    min_answers: int = MIN_ANSWERS,
) -> FairScores:
    """Fit an ordinal multilevel model to each question, and give each unit its fair score.

    Parameters
    ----------
    data
        A path, a polars or pandas frame, a list of them, or a `Source`.
    unit
        The columns that say what is scored. Without them, each file is one unit.
    factors, categorical
        The columns to adjust for, and those among them whose numbers name categories.
    log
        Factors that count by doublings, as class size usually should.
    offering
        The columns that name a run within its unit, such as the term.
    rater
        The column that says who answered. Each rater gets an effect for being strict or lenient.
    exact
        Use no approximation, however large a model with raters is.
    min_answers
        Units and offerings with answers from fewer people are withheld, and left out of the fit.

    The other parameters say what the answers are, as in `docimo.score`.
    """
    if rater and (counts or respondent not in (None, rater)):
        raise InputError("A rater column needs individual answers, and no other respondent column.")
    spec = AnswerSpec(
        answers=answers,
        counts=counts,
        respondents=respondents,
        percent=percent,
        question=question,
        respondent=rater or respondent,
        best=best,
        worst=worst,
        scale=scale,
        scales=scales or {},
        na=na,
        reverse=reverse,
        middle=middle,
        wording=wording or {},
    )
    reading = Reading(data, where)
    units, offerings = reading.names(unit), reading.names(offering)
    columns = FactorColumns.named(reading, factors, categorical, log)
    check_free(units, FIELDS)
    if len(units) == 1 and fold(units[0]) in map(fold, [*columns.names, rater or ""]):
        raise InputError(f"{units[0]!r} is what is scored, so it cannot be a factor or the rater.")
    tally = tally_answers(reading, spec, units, [*offerings, *columns.names])
    cells = factors_of_groups(reading, Reading(data, where), units, offerings, columns)
    model = FairSpec(
        units or [FILE_UNIT],
        offerings,
        bool(rater),
        min_answers,
        exact or None,
        noun=_noun(units),
    )
    try:
        fairness = assess_fairly(tally, cells, model)
    except FitError as error:
        hint = "" if units else " Name the column that says what is scored (--unit)."
        raise FitError(f"{reading.name}: {error}{hint}") from None
    settings = {
        **{"unit": units, "for": columns.names, "categorical": columns.categorical},
        **{"log": columns.logged, "offering": offerings, "rater": rater, "exact": exact},
        **{**vars(spec), "min_answers": min_answers},
    }
    return FairScores(fairness.rows, reading.provenance(settings, fairness.notes), fairness)


def _noun(units: Sequence[str]) -> str:
    """What to call the units: their column's name, if it is a usual one."""
    return fold(units[0]) if len(units) == 1 and fold(units[0]) in _NOUNS else "unit"
