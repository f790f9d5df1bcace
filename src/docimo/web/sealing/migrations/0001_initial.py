from typing import Any

from django.conf import settings
from django.db import migrations, models

from docimo.web.sealing.keys import new_key, wrap


def make_key(apps: Any, editor: Any) -> None:
    had_answers = apps.get_model("campaigns", "Evaluation").objects.filter(turnout__gt=0).exists()
    apps.get_model("sealing", "DataKey").objects.create(
        wrapped=wrap(new_key(), settings.CONFIG.secret), needs_clearing=had_answers
    )


class Migration(migrations.Migration):
    initial = True

    dependencies = [("campaigns", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="DataKey",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(default=1, primary_key=True, serialize=False),
                ),
                ("wrapped", models.BinaryField()),
                ("needs_clearing", models.BooleanField(default=False)),
            ],
        ),
        migrations.RunPython(make_key),
    ]
