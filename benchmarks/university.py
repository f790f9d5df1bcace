"""Filling the service with a synthetic university of any size. Django must be set up."""

from datetime import timedelta

import numpy as np
import polars as pl
from django.utils import timezone

from docimo.files.reading import Reading
from docimo.web.accounts.models import Person
from docimo.web.ballots.ballot import Cell
from docimo.web.ballots.contents import Comments, Counts
from docimo.web.ballots.room import room_for
from docimo.web.campaigns.coverage import cover
from docimo.web.campaigns.models import Campaign, Evaluation
from docimo.web.catalogue.models import Course, Department, Teaching
from docimo.web.evidence.careers import read_careers
from docimo.web.followup.models import Measure
from docimo.web.panels import demo as panels
from docimo.web.questionnaires.definition import template
from docimo.web.questionnaires.models import Questionnaire

STUDENTS_A_RUN, ENROLMENTS_A_RUN = 10, 60
COMMENTS = ["More worked examples, please.", "The pace was too fast.", "Ask Prof. Nobody."]


def roster(runs, term, random, with_students):
    """A fifth of the runs are co-taught, and class sizes are skewed."""
    number = pl.col("number")
    second = pl.when(number % 5 == 0).then(pl.format(", t{}@uni.example", number // 2 + 1))
    rows = pl.DataFrame({"number": range(runs)}).select(
        term=pl.lit(term),
        course=pl.format("C{}", number),
        title=pl.format("Subject {}", number),
        department=pl.format("Department {}", number % max(5, runs // 100)),
        teacher_email=pl.concat_str(
            pl.format("t{}@uni.example", number // 2), second, ignore_nulls=True
        ),
    )
    if with_students:
        weight = random.lognormal(0, 0.9, runs)
        sizes = random.multinomial(ENROLMENTS_A_RUN * runs, weight / weight.sum())
        students = STUDENTS_A_RUN * runs
        # Consecutive students from a random start, so that nobody is enrolled twice.
        student = pl.Series(
            np.concatenate([(random.integers(students) + np.arange(n)) % students for n in sizes])
        )
        rows = rows[np.repeat(np.arange(runs), sizes)].with_columns(
            student_number=pl.format("N{}", student), email=pl.format("s{}@uni.example", student)
        )
    return rows.write_csv().encode()


def campaign_of(term, is_open=False):
    content, now = template("two-track").model_dump(), timezone.now()
    questionnaire = Questionnaire.objects.get_or_create(name="Feedback", content=content)[0]
    times = {"opens": now - timedelta(days=9), "closes": now + timedelta(days=1 if is_open else -1)}
    quiet = {"invites": False, "remind_every": 0}
    fields = {"term": term, "questionnaire": questionnaire, "content": content}
    campaign = Campaign.objects.create(name=f"Feedback {term}", **fields, **times, **quiet)
    cover(campaign)
    return campaign


def fill_boxes(campaign, random):
    """Six in ten answer, and a quarter of those write a comment."""
    staff, definition = {}, campaign.definition
    for run, person in Teaching.objects.filter(run__term=campaign.term).values_list(
        "run", "person"
    ):
        staff.setdefault(run, []).append(person)
    for evaluation in campaign.evaluations.select_related("run"):
        turnout = int(random.binomial(evaluation.run.enrolled or random.lognormal(3.7, 0.9), 0.6))
        level = np.sin(evaluation.run.course_id) + random.normal(0, 0.3)
        absent, counts = int(random.binomial(turnout, 0.2)), {}
        for block in definition.blocks:
            for item in (item for item in block.items if item.kind == "scale"):
                cuts = 1 / (1 + np.exp(np.linspace(0.8, -2.8, len(item.options) - 1) - level))
                shares = np.diff([0, *cuts, 1])
                for track, people in (("attending", turnout - absent), ("absent", absent)):
                    for teacher in staff[evaluation.run_id] if block.per_teacher else [0]:
                        if people and block.track in ("", track):
                            drawn = random.multinomial(people, shares).tolist()
                            counts[str(Cell(teacher, track, item.key))] = [*drawn, 0]
        written = random.choice(COMMENTS, turnout // 4, p=[0.6, 0.38, 0.02]).tolist()
        comments = Comments(turnout, {"0||suggestion": sorted(written)})
        teachers = staff[evaluation.run_id]
        room = room_for(definition, len(teachers))
        Evaluation.objects.filter(pk=evaluation.pk).update(
            turnout=turnout,
            teachers=teachers,
            sealed_counts=Counts(0, counts).sealed(room.counts),
            sealed_comments=comments.sealed(room.comments),
        )


def name_heads():
    for department in Department.objects.all():
        department.heads.add(Person.objects.create(email=f"head{department.pk}@uni.example"))


def add_careers(random):
    codes = list(Course.objects.values_list("code", flat=True))
    passed, failed = random.integers(5, 200, (2, len(codes)))
    outcomes = pl.DataFrame({"course": codes, "passed": passed, "failed": failed})
    choice = {"course": "course", "passed": "passed", "not_passed": "failed"}
    read_careers(Reading(outcomes), "outcomes", choice).save()


def add_actions(term):
    """One on every fifth run."""
    before = {"n": 30, "sdi": 40.0, "sdi_low": 30.0, "sdi_high": 50.0, "term": term.name}
    fields = {"question": "exam", "plan": "A mock exam.", "due": timezone.now(), "before": before}
    Measure.objects.bulk_create(Measure(run=run, **fields) for run in term.runs.all()[::5])


def add_panels(teachers):
    staff = Person.objects.filter(email__startswith="t").order_by("pk")[:teachers]
    experts = [Person.objects.create(email=f"expert{k}@uni.example") for k in range(5)]
    panels.fill(Person.objects.get(is_office=True), list(staff), experts)
