"""Record the careers and earlier surveys that were published before publications were recorded."""

import csv
import io
import json
import zipfile
import zlib
from collections import defaultdict
from typing import Any

from django.db import migrations

from docimo.domain.text import fold

SUPPORT = " support"
FIELDS = ("n", "withheld", "passed_within", "letter", "mbi", "sdi", "qbi", "sdi_min", "sdi_max")
MIN_ANSWERS = 5


def record_careers(apps: Any, _: Any) -> None:
    """The courses' cards hold what readers see, whether or not its upload is still there."""
    Published = apps.get_model("evidence", "Published")
    upload = apps.get_model("evidence", "Careers").objects.last()
    if upload:
        upload.as_of = upload.at.date()
        upload.rows = [_supported(row, upload.years, MIN_ANSWERS) for row in upload.rows]
        upload.save()
    entries: dict[tuple[Any, ...], Any] = {}
    for release in apps.get_model("results", "Release").objects.order_by("at"):
        years = release.shared["years"]
        if years is None:
            continue
        threshold = max(release.campaign.min_answers, MIN_ANSWERS)
        day = upload.as_of if upload and upload.at < release.at else release.at.date()
        cards = release.card_set.filter(kind="course")
        for course, packed in cards.values_list("evaluation__run__course", "packed").iterator():
            shown = json.loads(zlib.decompress(packed))["exams"]
            if not shown or shown["withheld"]:
                continue
            row = _supported({field: shown[field] for field in FIELDS}, years, threshold)
            key = (course, repr([years, *(row[field] for field in FIELDS)]))
            figures = row | {"course": course, "years": years, "as_of": day.isoformat()}
            entry = Published(
                kind="careers", course_id=course, threshold=threshold, figures=figures
            )
            entries.setdefault(key, entry)
    Published.objects.bulk_create(entries.values(), 500)


def _supported(row: dict[str, Any], years: list[float], threshold: int) -> dict[str, Any]:
    """Shares from dates are only known to hold under the threshold that they were shown with."""
    return {SUPPORT: [threshold] * len(years) or [row["n"]]} | row


def record_surveys(apps: Any, _: Any) -> None:
    """Every release's archive holds the surveys' counts that it used."""
    Published = apps.get_model("evidence", "Published")
    uploaded = defaultdict(list)
    for run in apps.get_model("evidence", "SurveyRun").objects.select_related("survey"):
        uploaded[run.course_id, run.term_id].append(run)
    entries: dict[tuple[Any, ...], Any] = {}
    for archive in apps.get_model("results", "Archive").objects.order_by("pk").iterator(1):
        threshold = max(archive.release.campaign.min_answers, MIN_ANSWERS)
        for (course, term), cells in _surveyed(apps, archive).items():
            entry = Published(kind="survey", course_id=course, term_id=term, threshold=threshold)
            run = next((run for run in uploaded[course, term] if _holds(run.counts, cells)), None)
            if run:
                about = {"teachers": run.teachers, "enrolled": run.enrolled}
                entry.figures = about | {"cells": run.counts, "shapes": run.survey.shapes}
            else:
                # Without shapes, these counts are compared with, but never shown again.
                entry.figures = {"teachers": {}, "enrolled": None, "cells": cells, "shapes": {}}
            entries.setdefault((course, term, repr(entry.figures["cells"])), entry)
    Published.objects.bulk_create(entries.values(), 500)


def _surveyed(apps: Any, archive: Any) -> dict[Any, list[Any]]:
    """The archive's cells by course and term, for the runs that no campaign has released."""
    courses = dict(apps.get_model("catalogue", "Course").objects.values_list("key", "pk"))
    terms = {fold(term.name): term.pk for term in apps.get_model("catalogue", "Term").objects.all()}
    people = apps.get_model("accounts", "Person").objects.filter(teachings__isnull=False)
    teachers = {name: str(pk) for name, pk in people.values_list("name", "pk")} | {"": "0"}
    snapshots = apps.get_model("results", "Snapshot").objects
    released = set(snapshots.values_list("evaluation__run__course", "evaluation__run__term"))
    runs = defaultdict(list)
    with zipfile.ZipFile(io.BytesIO(archive.content)) as files, files.open("counts.csv") as file:
        for row in csv.DictReader(io.TextIOWrapper(file, "utf-8-sig", newline="")):
            run = courses.get(fold(row["course"])), terms.get(fold(row["term"]))
            if None not in run and run not in released:
                counts = [int(row[name]) for name in row if name.startswith("answer_")]
                teacher = teachers.get(row["teacher"], f"?{row['teacher']}")
                runs[run].append([teacher, row["question"], [*counts, int(row["not_applicable"])]])
    return runs


def _holds(uploaded: list[Any], archived: list[Any]) -> bool:
    """An archive pads the shorter scales with zeros, and may lack some questions."""
    points = len(archived[0][2]) - 1
    padded = [
        (question, counts[:-1] + [0] * (points + 1 - len(counts)) + counts[-1:])
        for _, question, counts in uploaded
    ]
    return all((question, counts) in padded for _, question, counts in archived)


class Migration(migrations.Migration):
    dependencies = [("evidence", "0002_published"), ("results", "0001_initial")]

    operations = [migrations.RunPython(record_careers), migrations.RunPython(record_surveys)]
