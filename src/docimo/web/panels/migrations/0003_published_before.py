"""Record the panels that were published before publications were recorded."""

from typing import Any

from django.db import migrations

from docimo.web.sealing.seals import seal


def record_published(apps: Any, _: Any) -> None:
    entries = apps.get_model("audit", "Entry").objects
    for panel in apps.get_model("panels", "Panel").objects.exclude(state="draft"):
        graded = apps.get_model("panels", "Observation").objects.filter(
            sheet__panel=panel, state="graded"
        )
        handed_in = graded.filter(sheet__handed_in__isnull=False)
        if panel.state == "published":
            _record(apps, panel, handed_in, panel.min_experts, is_exact=True, has_standings=True)
            continue
        named = f"the panel “{panel.name}”"
        published = entries.filter(detail=f"Published {named}.").order_by("pk").last()
        if published is None:
            continue
        since = entries.filter(pk__gt=published.pk, detail__contains=named)
        if since.filter(detail__startswith="Deleted the panel").exists():
            continue
        if not since.filter(detail__startswith="Reopened").exists():
            same_report = not since.filter(detail__startswith="Changed the weights").exists()
            _record(apps, panel, handed_in, 1, is_exact=True, has_standings=same_report)
            continue
        is_exact = not (
            graded.exclude(sheet__handed_in__lte=published.at).exists()
            or since.filter(detail__contains="is no longer an expert").exists()
        )
        _record(apps, panel, graded, 1, is_exact=is_exact, has_standings=False)


def _record(
    apps: Any,
    panel: Any,
    observations: Any,
    shown_from: int,
    *,
    is_exact: bool,
    has_standings: bool,
) -> None:
    from docimo.web.panels.definition import Scale, read_indicators, read_words
    from docimo.web.panels.sheets import nameless_sheets

    scale = Scale(read_words(panel.word_lines, panel.best), panel.worst, panel.best)
    rows = observations.values_list("sheet", "candidate__person", "cells")
    grades = nameless_sheets(rows, read_indicators(panel.indicator_lines), scale, shown_from)
    apps.get_model("panels", "Publication").objects.create(
        panel=panel,
        min_experts=panel.min_experts,
        closed=panel.closed,
        sealed=seal(grades, 4096),
        is_exact=is_exact,
        standings=dict(panel.standings.values_list("person", "figures")) if has_standings else {},
    )


class Migration(migrations.Migration):
    dependencies = [
        ("audit", "0001_initial"),
        ("sealing", "0001_initial"),
        ("panels", "0002_publication"),
    ]

    operations = [migrations.RunPython(record_published)]
