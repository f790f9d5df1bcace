from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mail", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="MailServer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("failures", models.PositiveIntegerField(default=0)),
                ("paused", models.DateTimeField(null=True)),
                ("remark", models.CharField(blank=True, max_length=200)),
                ("refusals", models.PositiveIntegerField(default=0)),
                ("refusing_since", models.DateTimeField(null=True)),
                ("accepted", models.DateTimeField(null=True)),
                ("next_turn", models.DateTimeField(null=True)),
                ("hourly", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="mail",
            name="address",
            field=models.CharField(blank=True, max_length=254),
        ),
        migrations.AddField(
            model_name="mail",
            name="handed_over",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="mail",
            name="refusals",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="mail",
            name="tried",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="mail",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("sending", "Sending"),
                    ("sent", "Sent"),
                    ("skipped", "Skipped"),
                    ("failed", "Failed"),
                    ("unconfirmed", "Unconfirmed"),
                ],
                default="waiting",
                max_length=20,
            ),
        ),
    ]
