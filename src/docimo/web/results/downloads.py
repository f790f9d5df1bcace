"""A card as a PDF or a workbook, made when it is asked for."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl
from django.conf import settings
from django.http import HttpResponse

from docimo.analysis.scorecard import FIELDS
from docimo.files.scratch import scratch_folder
from docimo.reports.figures import percent, rounded
from docimo.reports.folder import file_names
from docimo.reports.pdf import blocks
from docimo.reports.pdf.blocks import Block, Document
from docimo.reports.pdf.course import careers_blocks, course_blocks, fair_blocks, how_to_read
from docimo.reports.pdf.department import HEAD, department_blocks
from docimo.reports.pdf.typesetting import typeset
from docimo.reports.workbook import write_workbook
from docimo.web.access import Request
from docimo.web.audit.models import Action, record
from docimo.web.logs import LOG
from docimo.web.pages import download
from docimo.web.phrases import Phrases
from docimo.web.results.models import Card, Row
from docimo.web.results.release.ticks import tick_table
from docimo.web.results.schema import Course

Sheets = Mapping[str, tuple[pl.DataFrame, str]]


def course_file(request: Request, card: Card, own_fair: Row | None, ending: str) -> HttpResponse:
    content = card.content
    if ending == "xlsx":
        return _workbook(request, card, {**_score_sheets([content]), **_course_sheets(content)})
    more = list(_more_blocks(card, own_fair))
    pages = course_blocks(card.release.outline, content, content["against"], more)
    return _pdf(request, card, pages + how_to_read())


def unit_file(request: Request, card: Card, courses: list[Card], ending: str) -> HttpResponse:
    contents = [course.content for course in courses]
    if ending == "xlsx":
        return _workbook(request, card, _score_sheets(contents))
    urgent = sorted((c for c in courses if c.urgency is not None), key=lambda c: c.urgency or 0)
    unit = card.content | {"cards": contents, "pressing": [course.content for course in urgent]}
    pages = department_blocks(card.release.outline, unit, card.content["against"])
    return _pdf(request, card, pages)


def _more_blocks(card: Card, own_fair: Row | None) -> Iterator[Block]:
    content, shared = card.content, card.release.shared
    if len(rows := [row for row in content.get("by_teacher", ()) if row["teacher"]]) > 1:
        cells = ([row["teacher"], *blocks.score_cells(row)] for row in rows)
        yield blocks.heading("The questions about each teacher")
        yield blocks.table(["Teacher"], blocks.SCORE_COLUMNS, cells)
    for unit, model in ((content["fair_unit"], "fair"), (own_fair, "teachers_fair")):
        if unit and unit["fair"] is not None:
            yield from fair_blocks(unit, shared[model]["noun"], shared[model]["factors"])
    if content["exams"]:
        yield from careers_blocks(content["exams"], shared["years"])
    for ticks in content["ticks"]:
        cells = ([option, rounded(n), percent(n / ticks["n"])] for option, n in ticks["options"])
        yield blocks.heading(" ".join(filter(None, [ticks["question"], ticks["teacher"]])))
        yield blocks.table(["Answer"], ["Ticked", f"Of the {ticks['n']:,} who ticked any"], cells)


def _score_sheets(contents: list[Row]) -> Sheets:
    fields = [name for name in Course.model_fields if name != "scores"]
    courses = [{name: content[name] for name in fields} for content in contents]
    scores = [
        row | {"course": content["course"]}
        for content in contents
        for row in content["scores"].values()
    ]
    schema = {"course": pl.String, **FIELDS}
    return {
        "courses": (pl.DataFrame(courses, infer_schema_length=None), "One row per course"),
        "scores": (pl.DataFrame(scores, schema).drop("skipped"), "Every index, by question"),
    }


def _course_sheets(content: Row) -> Sheets:
    comments = [
        (group["question"], group["teacher"], text)
        for group in content["comments"]
        for text in group["comments"]
    ]
    texts = dict.fromkeys(("question", "teacher", "comment"), pl.String)
    sheets = {
        "terms": (pl.DataFrame(content["runs"]), "The overall score in each term"),
        "ticks": (tick_table({content["course"]: content["ticks"]}), "Tick-box questions"),
        "comments": (pl.DataFrame(comments, texts, orient="row"), "Comments"),
    }
    return {name: sheet for name, sheet in sheets.items() if sheet[0].height}


def _pdf(request: Request, card: Card, pages: list[Block]) -> HttpResponse:
    """The office's copy can hold comments that are not for the head, so it says whose it is."""
    overseer = "the quality office" if request.person.is_office else HEAD
    audience = "this teacher" if card.teacher_id == request.person.pk else overseer
    notice = Phrases("en")("synthetic") if settings.CONFIG.demo_key else ""
    document = Document("file", card.content["name"], audience, pages)
    with scratch_folder() as folder:
        if typeset([document], card.release.campaign.name, notice, folder):
            LOG.warning("A PDF has letters that no installed font covers. Install the Noto fonts.")
        return _sent(request, card, folder / "file", "pdf")


def _workbook(request: Request, card: Card, sheets: Sheets) -> HttpResponse:
    with scratch_folder() as folder:
        write_workbook(path := folder / "file", _title(card), sheets)
        return _sent(request, card, path, "xlsx")


def _sent(request: Request, card: Card, path: Path, ending: str) -> HttpResponse:
    title = _title(card)
    record(request.person, Action.EXPORT, f"{title}, as {ending}.")
    return download(path.read_bytes(), f"{file_names([title])[title]}.{ending}")


def _title(card: Card) -> str:
    return f"{card.content['name']}, {card.release.campaign.term}"
