"""Building a small university in the test database."""

import html
import re
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from docimo.web.accounts.models import Person
from docimo.web.campaigns.coverage import cover
from docimo.web.campaigns.models import Campaign
from docimo.web.catalogue.models import Course, Department, Run, course_key
from docimo.web.catalogue.terms import add_terms
from docimo.web.database import execute
from docimo.web.questionnaires.definition import template
from docimo.web.questionnaires.models import Questionnaire
from docimo.web.sealing.keys import data_key
from service import field
from stored import boxes_in


def person(name, **fields):
    fields = {"name": name.title(), "number": name.upper()} | fields
    return Person.objects.get_or_create(email=f"{name}@uni.example", defaults=fields)[0]


def make_run(code="LAW1", students=6, teachers=("anna",), term="2027-spring", department="Law"):
    """Its students are s0, s1 and so on."""
    within = Department.objects.get_or_create(name=department)[0]
    described = {"code": code, "title": f"Title of {code}", "department": within}
    course = Course.objects.get_or_create(key=course_key(code), defaults=described)[0]
    run = Run.objects.create(course=course, term=add_terms([term])[term], enrolled=students)
    for name in teachers:
        run.teachings.create(person=person(name))
    for number in range(students):
        run.enrolments.create(person=person(f"s{number}"))
    return run


def make_campaign(term, definition="general", **fields):
    """An open one, unless `fields` say otherwise."""
    content = (template(definition) if isinstance(definition, str) else definition).model_dump()
    name, now = f"Questionnaire {Questionnaire.objects.count()}", timezone.now()
    usual = {
        **{"name": f"Feedback {term}", "content": content, "invites": False, "remind_every": 0},
        **{"opens": now - timedelta(days=1), "closes": now + timedelta(days=1)},
        "asks_small_classes": True,
        "questionnaire": Questionnaire.objects.create(name=name, content=content),
    }
    campaign = Campaign.objects.create(term=term, **usual | fields)
    if campaign.content:
        cover(campaign)
    return campaign


def client_of(who):
    """`who` is a person, a name, or None for a visitor."""
    client = Client()
    if who is not None:
        who = person(who) if isinstance(who, str) else who
        session = client.session
        session["person"] = [who.pk, who.email, who.sign_outs]
        session.save()
        client.cookies["docimo-session"] = session.session_key
    return client


def answer(who, evaluation, fields):
    client, path = client_of(who), f"/answer/{evaluation.pk}/"
    return client.post(path, {"paper": field(client.get(path).text, "paper")} | fields)


def box(evaluation):
    """What has not left it."""
    return boxes_in(execute, data_key())[evaluation.pk]


def words(response):
    """A page's text, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())
