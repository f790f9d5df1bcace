import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("panels", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Publication",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("min_experts", models.PositiveSmallIntegerField()),
                ("closed", models.DateTimeField(null=True)),
                ("sealed", models.BinaryField()),
                ("is_exact", models.BooleanField(default=True)),
                ("standings", models.JSONField()),
                (
                    "panel",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="publications",
                        to="panels.panel",
                    ),
                ),
            ],
        ),
    ]
