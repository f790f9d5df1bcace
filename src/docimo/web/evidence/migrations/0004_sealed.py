"""Seal the uploads, which may differ from what was published in a single student."""

from functools import partial
from typing import Any

from django.db import migrations, models

from docimo.web.sealing.seals import seal


def convert(model: str, field: str, room: int, apps: Any, editor: Any) -> None:
    rows = apps.get_model("evidence", model).objects
    sealed = [(seal(value, room), pk) for pk, value in rows.values_list("pk", field).iterator()]
    with editor.connection.cursor() as cursor:
        cursor.executemany(f"UPDATE evidence_{model} SET sealed = %s WHERE id = %s", sealed)
    if sealed:
        apps.get_model("sealing", "DataKey").objects.update(needs_clearing=True)
    editor.connection.check_constraints()


def sealing(model: str, field: str, room: int) -> list[Any]:
    return [
        migrations.AddField(
            model, "sealed", models.BinaryField(default=b""), preserve_default=False
        ),
        migrations.RunPython(partial(convert, model, field, room)),
        migrations.RemoveField(model, field),
    ]


class Migration(migrations.Migration):
    dependencies = [("evidence", "0003_published_before"), ("sealing", "0001_initial")]

    operations = [
        *sealing("careers", "rows", 8192),
        *sealing("surveyrun", "counts", 256),
        *sealing("published", "counts", 512),
    ]
