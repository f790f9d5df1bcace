"""Add the sealed parts of a box. The migrations of `results` and `moderation` fill them."""

from collections import defaultdict
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

from docimo.web.sealing.transit import revealed


def store_opaquely(apps: Any, editor: Any) -> None:
    """Statistics would keep old versions, and encrypted bytes cannot be compressed."""
    if editor.connection.vendor == "postgresql":
        for table, column in (
            ("campaigns_evaluation", "finishers"),
            ("campaigns_evaluation", "sealed_counts"),
            ("campaigns_evaluation", "sealed_comments"),
            ("campaigns_commentbatch", "sealed"),
        ):
            editor.execute(
                f"ALTER TABLE {table} ALTER {column} SET STATISTICS 0, ALTER {column} SET STORAGE EXTERNAL"
            )


def pack_finishers(apps: Any, editor: Any) -> None:
    staff = defaultdict(set)
    for run, person in apps.get_model("catalogue", "Teaching").objects.values_list("run", "person"):
        staff[run].add(person)
    boxes = apps.get_model("campaigns", "Evaluation").objects
    for pk in list(boxes.filter(turnout__gt=0).values_list("pk", flat=True)):
        box = boxes.filter(pk=pk)
        run, finished, counts, comments = box.values_list(
            "run", "finished", "counts", "comments"
        ).get()
        rated = {int(name.partition("|")[0]) for name in (*revealed(counts), *revealed(comments))}
        box.update(
            teachers=sorted((staff[run] | rated) - {0}),
            finishers=b"".join(person.to_bytes(4) for person in sorted(finished)),
        )
    editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0001_initial"), ("sealing", "0001_initial")]

    operations = [
        migrations.AddField("campaign", "asks_small_classes", models.BooleanField(default=False)),
        migrations.AddField("campaign", "finalised", models.BooleanField(default=False)),
        migrations.AddField("evaluation", "version", models.PositiveIntegerField(default=0)),
        migrations.AddField("evaluation", "reviews", models.PositiveIntegerField(default=0)),
        migrations.AddField(
            "evaluation", "reviewed_turnout", models.PositiveIntegerField(default=0)
        ),
        migrations.AddField("evaluation", "teachers", models.JSONField(default=list)),
        migrations.AddField("evaluation", "finishers", models.BinaryField(default=b"")),
        migrations.AddField("evaluation", "sealed_counts", models.BinaryField(default=b"")),
        migrations.AddField("evaluation", "sealed_comments", models.BinaryField(default=b"")),
        migrations.CreateModel(
            name="CommentBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "evaluation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="campaigns.evaluation",
                    ),
                ),
                ("sealed", models.BinaryField()),
            ],
        ),
        migrations.RunPython(store_opaquely),
        migrations.RunPython(pack_finishers),
    ]
