"""Seal the counts that were never released, and pool the snapshots' small tracks."""

from typing import Any

from django.db import migrations, models

from docimo.web.sealing.seals import seal
from docimo.web.sealing.transit import revealed, revealed_declined

Cells = dict[str, list[int]]


def convert(apps: Any, editor: Any) -> None:
    boxes = apps.get_model("campaigns", "Evaluation").objects
    snapshots = apps.get_model("results", "Snapshot").objects
    for campaign, content in list(
        apps.get_model("campaigns", "Campaign").objects.values_list("pk", "content")
    ):
        items = [item for block in (content or {}).get("blocks", []) for item in block["items"]]
        ticks = {item["key"] for item in items if item["kind"] == "ticks"}
        for pk in list(boxes.filter(campaign=campaign, turnout__gt=0).values_list("pk", flat=True)):
            convert_box(boxes.filter(pk=pk), snapshots.filter(pk=pk), ticks)
    editor.connection.check_constraints()


def convert_box(box: Any, snapshot: Any, ticks: set[str]) -> None:
    pk, turnout, declined, counts = box.values_list("pk", "turnout", "declined", "counts").get()
    stored = snapshot.values_list("finished", "declined", "old_counts", "unsplit").first()
    finished, released_declined, released, unsplit = stored or (0, 0, {}, [])
    released = revealed(released)
    cells = {}
    for name, total in revealed(counts).items():
        before = released.get(name, [0] * len(total))
        if total != before:
            cells[name] = [now - then for now, then in zip(total, before, strict=True)]
    left = {"declined": revealed_declined(pk, declined) - released_declined, "cells": cells}
    box.update(sealed_counts=seal(left, 8192 if turnout > finished else 1024))
    # How often a run was released was not recorded, so its earlier releases count as one.
    snapshot.update(counts=pooled(released, unsplit, ticks), releases=int(finished > 0))


def pooled(counts: Cells, unsplit: list[str], ticks: set[str]) -> Cells:
    cells: Cells = {}
    for name, numbers in counts.items():
        teacher, _, question = name.split("|")
        whole = f"{teacher}||{question}"
        target = whole if whole in unsplit or question in ticks else name
        before = cells.get(target, [0] * len(numbers))
        cells[target] = [old + new for old, new in zip(before, numbers, strict=True)]
    return cells


class Migration(migrations.Migration):
    dependencies = [("results", "0001_initial"), ("campaigns", "0002_sealed_boxes")]

    # The counts get a new column, because PostgreSQL drops the old one's statistics with it.
    operations = [
        migrations.RenameField("snapshot", "counts", "old_counts"),
        migrations.AddField("snapshot", "counts", models.JSONField(default=dict)),
        migrations.AddField("snapshot", "releases", models.PositiveIntegerField(default=0)),
        migrations.RunPython(convert),
        migrations.RemoveField("snapshot", "old_counts"),
        migrations.RemoveField("snapshot", "unsplit"),
    ]
