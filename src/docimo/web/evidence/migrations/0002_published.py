import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("evidence", "0001_initial")]

    operations = [
        migrations.AddField(
            "careers",
            "as_of",
            models.DateField(default=django.utils.timezone.localdate),
            preserve_default=False,
        ),
        migrations.AddField("careers", "corrects", models.BooleanField(default=False)),
        migrations.AddField("survey", "corrects", models.BooleanField(default=False)),
        migrations.CreateModel(
            name="Published",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("careers", "The exam careers"),
                            ("survey", "The earlier surveys"),
                        ],
                        max_length=10,
                    ),
                ),
                ("threshold", models.PositiveIntegerField()),
                ("figures", models.JSONField()),
                ("counts", models.JSONField(null=True)),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.course",
                    ),
                ),
                (
                    "term",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalogue.term",
                    ),
                ),
            ],
        ),
    ]
