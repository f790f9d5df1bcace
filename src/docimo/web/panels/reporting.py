"""Making the report: `docimo.panel` on the exported grades, kept as the static report's files."""

import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from typing import Any

import polars as pl

from docimo.domain import progress
from docimo.domain.errors import InputError
from docimo.domain.text import counted
from docimo.files.scratch import scratch_folder
from docimo.files.writing import save_csv
from docimo.library import panel as library
from docimo.reports.duncan import decimals
from docimo.reports.folder import zipped
from docimo.web.jobs.models import Job, Save
from docimo.web.panels.definition import name_key, read_shares
from docimo.web.panels.grades import grades_of, teacher_labels
from docimo.web.panels.lifecycle import State
from docimo.web.panels.models import Panel, ReportFile, Standing

_MAIN = re.compile(r"<h1>(.*?)</h1>(.*)</main>", re.DOTALL)
_CHANGED = "The panel was changed, reopened or reported on in the meantime."


def task(_: Job | None, pk: int, revision: int) -> Save:
    unchanged = Panel.objects.filter(pk=pk, revision=revision, state=State.CLOSED)
    if (panel := unchanged.first()) is None:
        raise InputError(_CHANGED)
    labels = teacher_labels(panel)
    with scratch_folder() as scratch:
        progress.LOG.info("Drawing the grades and comparing the teachers")
        result = _analyse(panel, scratch)
        progress.LOG.info("Checking the verdict, and drawing the charts")
        site = result.site()
        site.title = panel.name
        (folder := scratch / "report").mkdir()
        site.write(folder)
        files = list(_files(panel, folder))
    figures = _figures(result)
    if figures.keys() - set(map(name_key, labels.values())) or labels != teacher_labels(panel):
        raise InputError("A teacher’s name changed in the meantime.")
    standings = [
        Standing(panel=panel, person_id=person, figures=figures.get(name_key(label)))
        for person, label in labels.items()
    ]

    def save() -> str:
        if not unchanged.update(state=State.REPORTED):
            raise InputError(_CHANGED)
        ReportFile.objects.bulk_create(files)
        Standing.objects.bulk_create(standings)
        withheld = len(standings) - len(figures)
        rest = f" Too few experts graded {counted(withheld, 'other')}." * bool(withheld)
        return f"The report compares {counted(len(figures), 'teacher')}.{rest}"

    return save


def _analyse(panel: Panel, folder: Path) -> library.PanelResult:
    """Through files, so that the report holds the checksum of the grades' download."""
    grades = grades_of(panel)
    experts = grades.group_by("teacher").agg(pl.col("expert").n_unique())["expert"]
    if (experts >= panel.min_experts).sum() < 2:
        raise InputError(
            f"Fewer than two teachers have grades from {counted(panel.min_experts, 'expert')}. "
            "Only sheets that are handed in count. Reopen grading, or ask for fewer experts."
        )
    weights: Path | str | None = "equal" if panel.weighting == Panel.Weighting.EQUAL else None
    if panel.weighting == Panel.Weighting.AGREED:
        shares = read_shares(panel.share_lines, panel.indicators)
        table = pl.DataFrame({"share": list(shares.values()), "indicator": list(shares)})
        weights = save_csv(table, folder / "shares.csv")
    return library.panel(
        save_csv(grades, folder / "grades.csv"),
        weights=weights,
        best=panel.best,
        worst=panel.worst,
        min_answers=panel.min_experts,
    )


def _files(panel: Panel, folder: Path) -> Iterator[ReportFile]:
    """Pages lose their frame, and take the service's. report.zip keeps everything whole."""
    for file in sorted(filter(Path.is_file, folder.rglob("*"))):
        path, content, title = file.relative_to(folder).as_posix(), file.read_bytes(), ""
        if file.suffix == ".html":
            ((title, body),) = _MAIN.findall(content.decode())
            content = body.encode()
        if file.parent.name != "assets":
            yield ReportFile(panel=panel, path=path, title=unescape(title), content=content)
    yield ReportFile(panel=panel, path="report.zip", content=zipped(folder))


def _figures(result: library.PanelResult) -> dict[str, dict[str, Any]]:
    """The others' average is left out: in a small panel it would give their grades away."""
    compared = result.outcome.run.panel
    described = result.profiles.join(result.weights, "indicator", maintain_order="left")
    profiles = described.select("teacher", "indicator", "description", "grade", "standing")
    own = profiles.rows_by_key("teacher", named=True)
    common = {
        "teachers": len(compared.teachers),
        "incomplete": bool(compared.missing_sheets),
        "digits": decimals(compared.high),
    }
    shown = result.rows.filter(~pl.col("withheld")).select("teacher", "n", "rank_low", "rank_high")
    return {
        name_key(teacher): row | common | {"profile": own[teacher]}
        for teacher, row in shown.rows_by_key("teacher", named=True, unique=True).items()
    }
