"""Filling an empty database with the synthetic university, by the service's own ways."""

from datetime import timedelta
from random import Random
from typing import Any

import numpy as np
import polars as pl
from django.db import transaction
from django.utils import timezone

from docimo.files.reading import Reading
from docimo.library.synthetic.university import TERMS, course_runs
from docimo.web.accounts.models import Person
from docimo.web.campaigns.coverage import cover
from docimo.web.campaigns.models import Campaign
from docimo.web.catalogue.models import Department, Term
from docimo.web.catalogue.roster.plan import plan_for
from docimo.web.catalogue.roster.reading import read_roster
from docimo.web.catalogue.roster.saving import save
from docimo.web.demo.answers import ballot, fill
from docimo.web.demo.guard import DOMAIN
from docimo.web.demo.releases import release_earlier_terms
from docimo.web.demo.views import ROLES
from docimo.web.panels import demo as panels
from docimo.web.questionnaires.definition import template
from docimo.web.questionnaires.models import Questionnaire

OPEN_TERM = "2026-autumn"
_EARLIER = TERMS[-4:]
_STUDENTS_A_DEPARTMENT = 320
_CO_TAUGHT = {"LAW101": "Teacher 24", "MAT101": "Teacher 26"}


@transaction.atomic
def fill_if_empty() -> None:
    if Person.objects.exists():
        return
    random = Random(0)
    every_run = course_runs(np.random.default_rng(0))
    now = every_run.filter(term=TERMS[-2]).with_columns(term=pl.lit(OPEN_TERM))
    runs = pl.concat([every_run.filter(pl.col("term").is_in(_EARLIER)), now])
    _import_roster(runs, random)
    office = Person.objects.create(email=ROLES["office"], name="Quality office", is_office=True)
    for department in Department.objects.all():
        email = f"head-{department.name.lower()}@{DOMAIN}"
        department.heads.create(email=email, name=f"Head of {department}")
    content = template("two-track").model_dump()
    questionnaire = Questionnaire.objects.create(name="Course feedback", content=content)
    truth = runs.rows_by_key(["course", "term"], named=True, unique=True)
    for age, term in reversed(list(enumerate(Term.objects.reverse()))):
        _answer(_campaign(term, questionnaire, age), truth, random)
    teacher = Person.objects.get(email=ROLES["teacher"])
    release_earlier_terms(every_run, office, teacher)
    experts = [
        Person.objects.create(email=f"expert-{k}@{DOMAIN}", name=f"Expert {k}") for k in range(1, 6)
    ]
    staff = Person.objects.filter(teachings__run__course__department__name="Law").distinct()
    panels.fill(office, list(staff.order_by("name")), experts)


def _import_roster(runs: pl.DataFrame, random: Random) -> None:
    departments, rows = runs["department"].unique().sort().to_list(), []
    for run in runs.iter_rows(named=True):
        # Law comes first, and its student 1 takes all its courses.
        first = (departments.index(run["department"]) + 2) % 5 * _STUDENTS_A_DEPARTMENT + 1
        others = range(first + 1, first + _STUDENTS_A_DEPARTMENT)
        names = [run["teacher"], *filter(None, [_CO_TAUGHT.get(run["course"])])]
        staff = {
            "teacher_names": "; ".join(names),
            "teachers": "; ".join(f"{name.lower().replace(' ', '-')}@{DOMAIN}" for name in names),
        }
        facts = {name: run[name] for name in ("course", "term", "title", "department", "year")}
        for number in (first, *random.sample(others, min(run["enrolled"] - 1, len(others)))):
            student = {"number": f"S{number:04d}", "email": f"student-{number:04d}@{DOMAIN}"}
            rows.append(facts | staff | student | {"name": f"Student {number:04d}"})
    columns = {name: name for name in rows[0] if name != "year"}
    save(plan_for(read_roster(Reading(pl.DataFrame(rows)), columns, "", ["year"], {}), False))


def _campaign(term: Term, questionnaire: Questionnaire, age: int) -> Campaign:
    opens = timezone.now().replace(hour=7, minute=0, second=0, microsecond=0) - timedelta(
        5 + 182 * age
    )
    campaign = Campaign.objects.create(
        name=f"Course feedback, {term}",
        term=term,
        questionnaire=questionnaire,
        content=questionnaire.content,
        time_zone="Europe/Rome",
        opens=opens,
        closes=opens + timedelta(days=60 if age else 365),
        invites=False,
        remind_every=0,
    )
    cover(campaign)
    return campaign


def _answer(campaign: Campaign, truth: dict[Any, Any], random: Random) -> None:
    ongoing = campaign.term.name == OPEN_TERM
    for evaluation in campaign.evaluations.select_related("run__course").order_by("pk"):
        run = evaluation.run
        own = truth[run.course.code, campaign.term.name]
        teachers = [(teaching.person_id, "") for teaching in run.teachings.order_by("person")]
        turnout = random.betavariate(7, 4) / (1 + ongoing)
        students = run.enrolments.exclude(person__email=ROLES["student"]).order_by("person")
        ballots = {}
        for student in students.values_list("person", flat=True):
            if random.random() < turnout:
                level = (
                    own["teaching"]
                    + own["circumstances"]
                    + own["division"] * random.choice((-1, 1))
                )
                ballots[student] = ballot(campaign.definition, teachers, level, random)
        fill(evaluation, campaign.definition, [teacher for teacher, _ in teachers], ballots)
