"""The careers and earlier surveys that one release shows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from docimo.analysis.study.careers import CourseCareers, beside_feedback
from docimo.analysis.study.courses import Courses
from docimo.web.campaigns.models import Campaign
from docimo.web.evidence.ledger import Ledger
from docimo.web.evidence.models import Careers, Published
from docimo.web.evidence.shown_careers import careers_table, rows_to_show
from docimo.web.evidence.shown_surveys import Shared, ShownRun, runs_to_show


class Evidence:
    """It hands out only what may be published, and `save` records that it was."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._careers = Ledger(Published.Kind.CAREERS, campaign.min_answers)
        self._surveys = Ledger(Published.Kind.SURVEY, campaign.min_answers)

    def surveyed(self, shared: Shared) -> Iterator[ShownRun]:
        return runs_to_show(self._campaign, shared, self._surveys)

    def careers(
        self, labels: Mapping[int, str], courses: Courses, terms: Sequence[str]
    ) -> CourseCareers | None:
        """The careers of the released courses. A row's `term` says how far its records go."""
        careers = Careers.objects.last()
        if careers is None:
            return None
        rows = rows_to_show(careers, _released(labels, courses), self._careers)
        table = careers_table(rows, labels, courses.policy.min_answers)
        found = beside_feedback(table, careers.years, courses, terms)
        periods = {labels[row["course"]]: f"the records up to {row['as_of']}" for row in rows}
        period = pl.col("course").replace_strict(periods, default=None, return_dtype=pl.String)
        return replace(found, rows=found.rows.with_columns(term=period))

    def notes(self) -> list[str]:
        return [*self._careers.notes(), *self._surveys.notes()]

    def save(self) -> None:
        self._careers.save()
        self._surveys.save()


def _released(labels: Mapping[int, str], courses: Courses) -> Iterable[int]:
    released = set(courses.summary["course"])
    return (course for course, label in labels.items() if label in released)
