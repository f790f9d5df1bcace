"""`docimo.report`: every analysis that a study file asks for."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from docimo.analysis.study.account import FileAccount, account_for, unnamed_notes
from docimo.analysis.study.evaluation import Evaluation, evaluate
from docimo.analysis.study.file import Study, load_study
from docimo.analysis.study.messages import in_study_terms
from docimo.domain.errors import InputError
from docimo.domain.provenance import InputFile, Provenance
from docimo.files.opening import TABLE_ENDINGS
from docimo.library.result import Result

if TYPE_CHECKING:
    from docimo.reports.site import Site

_BRIEF = ("course", "term", "n", "withheld", "sdi", "sdi_low", "sdi_high", "comparison")


@dataclass(frozen=True, repr=False, eq=False)
class Report(Result):
    """`rows` has one row per course; `evaluation` holds every table behind the report."""

    evaluation: Evaluation
    files: tuple[FileAccount, ...]
    """What became of every column."""

    def brief(self) -> pl.DataFrame:
        return self.rows.select(_BRIEF) if self.evaluation.courses else self.rows

    def site(self) -> "Site":
        from docimo.reports.study import study_site

        return study_site(self.evaluation, self.provenance, self.files)


def report(study: str | PathLike[str], *, pdf: bool | None = None) -> Report:
    """Run a study file. `save_report(folder)` then writes its report.

    `pdf` overrules the study file on whether that includes a PDF for each reader.
    """
    path = Path(study)
    if path.suffix.lower() in TABLE_ENDINGS:
        raise InputError(f"{path} is a table, not a study file. To get one: docimo init {path}")
    loaded = load_study(path)
    evaluation = evaluate(loaded if pdf is None else loaded.model_copy(update={"pdf": pdf}))
    parts = [reading.provenance({}) for reading in evaluation.readings]
    files = account_for(evaluation.uses)
    notes = [in_study_terms(note) for part in parts for note in part.notes]
    provenance = Provenance(
        _settings(evaluation.study),
        tuple(dict.fromkeys([InputFile.at(path), *(file for p in parts for file in p.inputs)])),
        tuple(dict.fromkeys([*notes, *unnamed_notes(files)])),
    )
    return Report(_main_rows(evaluation), provenance, evaluation, tuple(files))


def _settings(study: Study) -> dict[str, object]:
    settings = study.model_dump(mode="json", by_alias=True, exclude_none=True)
    for number, table in enumerate(settings.pop("courses"), start=1):
        settings["courses" if number == 1 else f"courses {number}"] = table
    return settings


def _main_rows(evaluation: Evaluation) -> pl.DataFrame:
    if evaluation.courses:
        return evaluation.courses.summary
    parts = (evaluation.adjust, evaluation.careers, evaluation.panel)
    return next(part.rows for part in parts if part)
