"""Every route, as every role. A route that is missing from the table fails."""

from datetime import date

import pytest
from django.core import signing
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from docimo.web.catalogue.models import Department
from docimo.web.evidence.models import Survey
from docimo.web.followup.models import Measure
from docimo.web.gate.keys import issue
from docimo.web.gate.models import Exemption, Key
from docimo.web.jobs.models import enqueue
from docimo.web.panels import demo
from docimo.web.panels.models import Panel, Standing
from docimo.web.results.models import Publication
from docimo.web.uploads.models import Upload
from released import faculty, publish, vote
from world import client_of, make_campaign, make_run, person

PEOPLE = {
    "visitor": None,
    "student": "s0",
    "other student": "zoe",
    "teacher": "anna",
    "co-teacher": "bruno",
    "other teacher": "elena",
    "head": "hanna",
    "other head": "hugo",
    "expert": "eva",
    "other expert": "finn",
    "office": "office",
}
ANYONE, NOBODY, OFFICE = set(PEOPLE), set(), {"office"}
SIGNED_IN = ANYONE - {"visitor"}
OVERSEERS, STUDENTS = {"office", "head"}, {"student", "other student"}
TEACHERS = {"teacher", "co-teacher", "other teacher"}


def table(o):
    """Each route's name, its arguments and who gets in. Objects are LAW1's and Anna's."""
    campaign, law, anna, run = o["campaign"], o["law"], o["anna"], o["run"]
    panel, grading, form = o["panel"], o["grading"], o["questionnaire"]
    for arguments, names in (
        ((), "audit campaigns campaign-new departments evidence gate gate-export key-new mail"),
        ((), "panels panel-new people person-new questionnaires roster runs run-new terms"),
        ((campaign,), "campaign campaign-act campaign-edit campaign-finalise campaign-preview"),
        ((campaign,), "comments comments-start publish release"),
        ((form,), "questionnaire questionnaire-edit questionnaire-preview"),
        ((panel,), "panel panel-act panel-copy panel-edit panel-experts panel-grades"),
        ((panel,), "panel-teachers"),
    ):
        yield from ((name, arguments, OFFICE) for name in names.split())
    yield from (
        ("health", (), ANYONE),
        ("sign-in", (), ANYONE),
        # These need a token or a configured provider, and their own tests give them one.
        *((name, (), NOBODY) for name in ("link", "set-up", "oidc", "oidc-return")),
        *((name, (), NOBODY) for name in ("lti-login", "lti-launch")),
        *((name, (), SIGNED_IN) for name in ("home", "to-do", "sign-out")),
        *((name, (), SIGNED_IN) for name in ("connect", "course-landing")),
        ("go", (), {"student"}),
        ("answer", (o["open"],), {"student"}),
        ("block", (form, 0), OFFICE),
        ("item", (form, 0, 0), OFFICE),
        *((name, (run,), OFFICE) for name in ("run", "run-members", "run-delete")),
        *((name, (o["department"],), OFFICE) for name in ("department", "heads")),
        *((name, (anna,), OFFICE) for name in ("person", "disconnect")),
        *((f"{kind}-preview", (o["upload"],), OFFICE) for kind in ("roster", "careers", "survey")),
        ("term", (o["term"],), OFFICE),
        ("job", (o["job"],), OFFICE),
        ("key-revoke", (o["key"],), OFFICE),
        ("exemption-end", (o["exemption"],), OFFICE),
        ("evidence-remove", (o["survey"],), OFFICE),
        ("export", (campaign, 1), OFFICE),
        ("results", (), {*OVERSEERS, "other head"}),
        ("unit", (campaign, o["department"], "scorecard"), OVERSEERS),
        ("unit", (campaign, 0, "courses"), OFFICE),
        ("unit-file", (campaign, o["department"], "xlsx"), OVERSEERS),
        ("unit-file", (campaign, 0, "xlsx"), OFFICE),
        *(("course", (law, ending), OVERSEERS) for ending in ("html", "pdf", "xlsx")),
        ("course-by", (law, anna, "html"), OVERSEERS),
        ("teacher", (anna,), OVERSEERS),
        ("teaching", (), TEACHERS),
        *(("taught", (law, ending), {"teacher", "co-teacher"}) for ending in ("html", "xlsx")),
        ("published", (), STUDENTS),
        ("published-course", (law,), STUDENTS),
        ("actions", (), {*OVERSEERS, *TEACHERS, "other head"}),
        ("action-new", (law,), {*OVERSEERS, "teacher", "co-teacher"}),
        ("action", (o["measure"],), {*OVERSEERS, "teacher"}),
        ("panel-report", (panel, "index.html"), OFFICE),
        ("panel-teacher-remove", (grading, o["candidate"]), OFFICE),
        ("panel-expert-remove", (grading, o["sheet"]), OFFICE),
        ("sheets", (), {"expert", "other expert"}),
        *((name, (grading,), {"expert"}) for name in ("sheet", "hand-in")),
        ("grade", (grading, o["candidate"]), {"expert"}),
        ("standings", (), {"teacher", "co-teacher", "head"}),
        ("standing", (o["standing"],), {*OVERSEERS, "teacher"}),
        # A session opens nothing in the API.
        *((f"api:{name}", (), NOBODY) for name in ("gate", "results", "api-root")),
        ("api:result", (campaign,), NOBODY),
        ("api:openapi-json", (), ANYONE),
    )


@pytest.fixture
def objects(db):
    office, anna = person("office", is_office=True), person("anna")
    campaign, boxes = faculty()
    law = boxes["LAW1"]
    vote(law, 6)
    publish(campaign)
    Publication.objects.create(campaign=campaign, questions=["exam"])
    boxes["ART1"].run.enrolments.create(person=person("zoe"))
    later = make_campaign(make_run(term="2028-spring").term).evaluations.get()
    staff = [anna, person("bruno"), person("carla")]
    demo.fill(office, staff, [person(name) for name in ("eva", "finn", "gus")])
    panel, grading = Panel.objects.order_by("pk")
    grading.sheets.filter(expert=person("finn")).delete()
    issue(key := Key(name="exams"))
    made = {
        "campaign": campaign,
        "law": law,
        "open": later,
        "anna": anna,
        "run": law.run,
        "term": campaign.term,
        "department": Department.objects.get(name="Law"),
        "questionnaire": campaign.questionnaire,
        "upload": Upload.objects.create(owner=office, name="a.csv", content=b"a,b\n1,2\n"),
        "job": enqueue("A job", "none", office, "/"),
        "key": key,
        "exemption": Exemption.objects.create(person=person("s1"), reason="Ill"),
        "survey": Survey.objects.create(name="old", shapes={}),
        "measure": Measure.objects.create(run=law.run, owner=anna, due=date(2090, 1, 1)),
        "panel": panel,
        "grading": grading,
        "candidate": grading.candidates.get(person=anna),
        "sheet": grading.sheets.get(expert=person("eva")),
        "standing": Standing.objects.get(person=anna),
    }
    ticket = signing.dumps([person("s0").pk, law.run.course_id, key.pk, ""], salt="gate")
    return {name: found.pk for name, found in made.items()} | {"ticket": ticket}


def route_names(resolver, prefix=""):
    for entry in resolver.url_patterns:
        if isinstance(entry, URLResolver):
            yield from route_names(entry, f"{entry.namespace}:" if entry.namespace else prefix)
        else:
            yield f"{prefix}{entry.name}"


def gets_in(who, path):
    """By either method. What a request changes is undone."""
    replies = []
    for method in ("get", "post"):
        with transaction.atomic():
            replies.append(getattr(client_of(who), method)(path))
            transaction.set_rollback(True)
    assert max(reply.status_code for reply in replies) < 500, path
    refused = (401, 403, 404, 405, *[400] * path.startswith(("/answer/", "/sign-in/link/")))
    return any(
        reply.status_code not in refused
        and (not reply.get("Location", "").startswith("/sign-in/") or who is not None)
        for reply in replies
    )


def test_every_route_admits_only_those_in_the_table(objects):
    rows = list(table(objects))
    assert {name for name, *_ in rows} == set(route_names(get_resolver()))
    wrong = {}
    for name, arguments, expected in rows:
        path = reverse(name, args=arguments) + f"?ticket={objects['ticket']}" * (name == "go")
        admitted = {role for role, who in PEOPLE.items() if gets_in(who, path)}
        if admitted != expected:
            wrong[path] = admitted ^ expected
    assert wrong == {}
