"""Timing the service's pages in one process. Django must be set up, on a released campaign."""

import statistics
import time

from django.db import connection
from django.db.models import Count
from django.test.utils import CaptureQueriesContext

from docimo.web.accounts.models import Person
from docimo.web.campaigns.finishers import unpacked
from docimo.web.campaigns.models import Evaluation, is_open
from docimo.web.gate.keys import issue
from docimo.web.gate.models import Key
from docimo.web.panels.models import Panel
from docimo.web.results.models import Card, Publication, Release
from world import client_of


def addresses():
    """Each page's name, reader and path. The course is the largest that is co-taught."""
    release = Release.objects.order_by("pk").last()
    campaign = release.campaign_id
    Publication.objects.get_or_create(campaign_id=campaign, questions=["exam", "material"])
    shared = release.campaign.evaluations.annotate(staff=Count("run__teachings")).filter(staff=2)
    evaluation = shared.order_by("turnout").last()
    card = Card.objects.filter(evaluation=evaluation, kind="teaching").last()
    office, head = Person.objects.get(is_office=True), card.department.heads.first()
    teacher, run = card.teacher, evaluation.run
    form = Evaluation.objects.filter(is_open("campaign__"), run__course=run.course).first()
    student = form.run.enrolments.exclude(person__in=unpacked(form.finishers)).first().person
    for tab in ("priorities", "courses", "scorecard", "careers"):
        yield f"university, {tab}", office, f"/results/{campaign}/0/{tab}/"
        yield f"department, {tab}", head, f"/results/{campaign}/{card.department_id}/{tab}/"
    yield from (
        ("university, search", office, f"/results/{campaign}/0/courses/?q={run.course.code}"),
        ("results", head, "/results/"),
        ("course", head, f"/results/courses/{evaluation.pk}.html"),
        ("teacher", head, f"/results/teachers/{teacher.pk}/"),
        ("my teaching", teacher, "/teaching/"),
        ("my course", teacher, f"/teaching/{evaluation.pk}.html"),
        ("follow-up", teacher, "/follow-up/"),
        ("follow-up, all", office, "/follow-up/"),
        ("new action", teacher, f"/follow-up/new/{evaluation.pk}/"),
        ("to do", student, "/to-do/"),
        ("questionnaire", student, f"/answer/{form.pk}/"),
        ("published", student, "/published/"),
        ("published course", student, f"/published/{evaluation.pk}/"),
        ("campaign", office, f"/campaigns/{campaign}/"),
        ("release", office, f"/campaigns/{campaign}/release/"),
        ("comments", office, f"/campaigns/{campaign}/comments/"),
        ("run", office, f"/courses/{form.run_id}/"),
    )
    lists = (
        "campaigns courses courses/terms courses/departments people gate mail log results/evidence"
    )
    yield from ((path, office, f"/{path}/") for path in lists.split())
    reported, grading = Panel.objects.order_by("pk")
    expert = grading.sheets.get(handed_in=None).expert
    yield from (
        ("panel", office, f"/panels/{grading.pk}/"),
        ("panel report", office, f"/panels/{reported.pk}/report/index.html"),
        ("expert's sheet", expert, f"/grading/{grading.pk}/"),
        ("expert's grades", expert, f"/grading/{grading.pk}/{grading.candidates.first().pk}/"),
    )
    yield "API, 40 courses", None, f"/api/v1/results/{campaign}?limit=40"
    for ending in ("pdf", "xlsx"):
        yield f"file: course, {ending}", teacher, f"/teaching/{evaluation.pk}.{ending}"
        unit = f"/results/{campaign}/{card.department_id}/report.{ending}"
        yield f"file: department, {ending}", head, unit


def time_pages(repeats=15):
    """Each page's median milliseconds, and its queries."""
    headers = {"Host": "localhost", "Authorization": f"Bearer {issue(Key(scope='results'))}"}
    costs = {}
    if connection.vendor == "postgresql":  # As its autovacuum would, within a minute.
        connection.cursor().execute("ANALYZE")
    for name, reader, path in addresses():
        client, seconds = client_of(reader), []
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path, headers=headers).status_code == 200, path
        count = len(queries)
        for _ in range(repeats):
            start = time.perf_counter()
            client.get(path, headers=headers)
            seconds.append(time.perf_counter() - start)
        costs[name] = 1000 * statistics.median(seconds), count
    return costs
