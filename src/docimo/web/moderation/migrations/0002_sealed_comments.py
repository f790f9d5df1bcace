"""Seal the comments under review, and those that are still in the boxes."""

from collections import Counter, defaultdict
from typing import Any

from django.db import migrations, models

from docimo.web.sealing.seals import seal
from docimo.web.sealing.transit import revealed


def convert(apps: Any, editor: Any) -> None:
    boxes = apps.get_model("campaigns", "Evaluation").objects
    batches = apps.get_model("campaigns", "CommentBatch").objects
    comments = apps.get_model("moderation", "Comment").objects
    for pk in list(boxes.order_by("pk").values_list("pk", flat=True)):
        taken = seal_taken(comments.filter(evaluation=pk), editor.connection)
        box = boxes.filter(pk=pk)
        if taken:
            box.update(reviews=1)
        turnout, written = box.values_list("turnout", "comments").get()
        cells = {}
        for name, texts in revealed(written).items():
            if left := Counter(texts) - taken[name]:
                cells[name] = sorted(left.elements())
        # A box that was never reviewed always gets a batch, or one would show that somebody wrote.
        if cells or (turnout and not any(taken.values())):
            batches.create(evaluation_id=pk, sealed=seal({"ballots": 0, "cells": cells}, 8192))
    editor.connection.check_constraints()


def seal_taken(comments: Any, connection: Any) -> dict[str, Counter[str]]:
    """Seal one evaluation's comments, and return their texts by cell."""
    taken: dict[str, Counter[str]] = defaultdict(Counter)
    rows = []
    for pk, about, question, stored in comments.values_list("pk", "about", "question", "text"):
        text = revealed(stored)
        taken[f"{about}||{question}"][text] += 1
        rows.append((seal(text, 256), pk))
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE moderation_comment SET sealed = %s, text = '' WHERE id = %s", rows
        )
    return taken


class Migration(migrations.Migration):
    dependencies = [("moderation", "0001_initial"), ("campaigns", "0002_sealed_boxes")]

    operations = [
        migrations.AddField(
            "comment", "sealed", models.BinaryField(default=b""), preserve_default=False
        ),
        migrations.RunPython(convert),
        migrations.RemoveField("comment", "text"),
    ]
