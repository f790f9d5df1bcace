"""Answering and releasing in the test database."""

import io
import re
import shutil
import subprocess
import zipfile
from datetime import timedelta

from django.utils import timezone

from docimo.web.ballots.box import cast
from docimo.web.ballots.form import BallotForm
from docimo.web.campaigns.models import Campaign
from docimo.web.catalogue.models import Department
from docimo.web.jobs.models import Job
from docimo.web.moderation.models import Comment
from docimo.web.moderation.taking import take
from docimo.web.results.models import Card
from docimo.web.results.release.job import release
from tools import needs
from world import box, make_campaign, make_run, person

WHOLE, PERSONAL = ("material", "exam", "interest"), ("clear", "punctual", "available")


def vote(evaluation, times, place=0, track="attending", comment="", **places):
    """Students who have not finished give the answer `place` throughout, where 0 is the best.

    `places` makes exceptions for a question or a teacher; None skips.
    """
    finished, run = box(evaluation)["finished"], evaluation.run
    students = run.enrolments.exclude(person__in=finished).order_by("person")[:times]
    staff = {teaching.person_id: teaching.person.name.lower() for teaching in run.teachings.all()}
    assert len(students) == times
    for number, enrolment in enumerate(students, start=len(finished)):
        fields = {f"q0-{key}": places.get(key, place) for key in WHOLE}
        for teacher, name in staff.items():
            own = places.get(name, place)
            fields |= {f"q{teacher}-{key}": places.get(key, own) for key in PERSONAL}
        fields |= {"q0-suggestion": comment.format(number), "q0-absence": place, "track": track}
        posted = {name: [str(value)] for name, value in fields.items() if value is not None}
        form = BallotForm(evaluation.campaign.definition, list(staff.items()), posted)
        assert cast(evaluation, enrolment.person_id, form.ballot())


def close(campaign):
    now = timezone.now()
    Campaign.objects.filter(pk=campaign.pk, closes__gt=now).update(closes=now)


def reopen(campaign):
    Campaign.objects.filter(pk=campaign.pk).update(closes=timezone.now() + timedelta(days=1))


def review(campaign, verdict="show"):
    close(campaign)
    take(Job(), campaign.pk)()
    if verdict:
        Comment.objects.filter(verdict="").update(verdict=verdict)


def publish(campaign, only=None, factors=()):
    """Close it and release it, with whatever comments have been reviewed."""
    close(campaign)
    chosen = [evaluation.pk for evaluation in only or campaign.evaluations.all()]
    return release(Job(), campaign.pk, chosen, {"for": list(factors), "categorical": []})()


def faculty(term="2027-spring"):
    """An open campaign. Anna and Bruno share LAW1; Hanna heads Law, and Hugo heads Art."""
    staff = {"LAW1": ("anna", "bruno"), "LAW2": ("carla",), "LAW3": ("dario",), "ART1": ("elena",)}
    for code, teachers in staff.items():
        run = make_run(code, 30, teachers, term, code[:3].title())
    for department, head in (("Law", "hanna"), ("Art", "hugo")):
        Department.objects.get(name=department).heads.add(person(head))
    campaign = make_campaign(run.term, "two-track")
    return campaign, {code: campaign.evaluations.get(run__course__code=code) for code in staff}


def card(evaluation, teacher=None):
    return Card.objects.get(evaluation=evaluation, teacher=teacher and person(teacher)).content


def readable(response):
    """All the text of a page, a PDF, a workbook or an archive, without tokens and times."""
    content = response.content
    if content.startswith(b"%PDF"):
        needs(shutil.which("pdftotext"), "poppler's pdftotext is not on PATH")
        content = subprocess.check_output(["pdftotext", "-layout", "-", "-"], input=content)
    elif content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"\n".join(archive.read(name) for name in sorted(archive.namelist()))
    changing = r'name="csrfmiddlewaretoken" value="\w+"|\d{4}-\d\d-\d\d[ T][\d:.]+'
    return re.sub(changing, "", content.decode())
