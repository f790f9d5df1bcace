"""A study's report: the pages of each analysis that it ran, and its PDFs."""

from collections.abc import Sequence
from functools import partial

from docimo.analysis.study.account import FileAccount
from docimo.analysis.study.careers import CourseCareers
from docimo.analysis.study.evaluation import Evaluation
from docimo.domain.provenance import Provenance
from docimo.reports.adjust import add_adjust
from docimo.reports.cards import Row, gather_cards
from docimo.reports.careers import add_blend, add_careers
from docimo.reports.fair import add_fair
from docimo.reports.indexes import add_indexes
from docimo.reports.panel import add_panel
from docimo.reports.pdf.study import study_documents
from docimo.reports.pdf.typesetting import typeset
from docimo.reports.scorecards import add_scorecards
from docimo.reports.site import Site


def study_site(
    evaluation: Evaluation, provenance: Provenance, files: Sequence[FileAccount]
) -> Site:
    study, courses, careers = evaluation.study, evaluation.courses, evaluation.careers
    site, cards = Site(study.title, provenance, study.notice), None
    if courses:
        cards = gather_cards(courses, careers.rows if careers else None, evaluation.comments)
        add_scorecards(site, courses, cards)
    links = cards.courses if cards else {}
    if evaluation.comments is not None:
        site.add_table("comments", evaluation.comments, "Comments, where enough people wrote one")
    if evaluation.fair:
        add_fair(site, evaluation.fair, links)
    if evaluation.adjust:
        add_adjust(site, evaluation.adjust, links)
    if careers:
        _add_careers(site, careers, study.unit_name, links)
    if evaluation.panel:
        add_panel(site, evaluation.panel, links)
    if courses:
        add_indexes(site, courses)
    if study.pdf and (documents := study_documents(evaluation, cards)):
        site.add_page("documents", "documents.html", "PDFs", "PDFs", documents=documents)
        site.writers.append(partial(typeset, documents, study.title, study.notice))
    site.add_page("files", "files.html", "How the files were read", "Files", files=files)
    return site


def _add_careers(site: Site, careers: CourseCareers, noun: str, links: dict[str, Row]) -> None:
    add_careers(site, careers.rows, careers.years, noun, links)
    if careers.blend:
        add_blend(site, careers.blend, noun, links)
        part = {
            "years": careers.years,
            "careers": careers.rows.rows_by_key("course", named=True, unique=True),
            "blend": careers.blend.rows.rows_by_key("course", named=True, unique=True),
        }
        site.add_section("course", "course_careers.html", part)
