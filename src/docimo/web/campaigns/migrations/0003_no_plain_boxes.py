from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_sealed_boxes"),
        ("moderation", "0002_sealed_comments"),
        ("results", "0002_pooled_snapshots"),
    ]

    operations = [
        migrations.RemoveField("evaluation", name)
        for name in ("comments", "counts", "declined", "finished")
    ]
