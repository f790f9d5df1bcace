from datetime import timedelta

import pytest
from django.apps import apps
from django.db.models import F
from django.utils import timezone

from docimo.web.accounts.models import Person
from docimo.web.audit.models import Action, Entry, record
from docimo.web.campaigns.models import Campaign
from docimo.web.campus.models import Connection
from docimo.web.catalogue.models import Department, Enrolment, Run, Teaching
from docimo.web.gate.models import Exemption
from docimo.web.mail.models import Mail
from docimo.web.panels.models import Panel
from docimo.web.retention.accounts import INCIDENTAL
from docimo.web.retention.chore import apply_retention
from docimo.web.retention.models import Unused
from load import prepared, send
from released import card, publish, review
from service import Service
from tools import eventually
from world import answer, box, make_campaign, make_run, person

YEAR = timedelta(days=365)


@pytest.fixture
def past(evaluation, configure):
    """Six students answered, and the campaign closed a year ago."""
    configure(retention=YEAR)
    answers = {"q0-aims": "1", "q0-keep": "Cases", f"q{person('anna').pk}-explains": "0"}
    for number in range(6):
        answer(f"s{number}", evaluation, answers)
        Mail.objects.create(person=person(f"s{number}"), campaign=evaluation.campaign)
    Campaign.objects.update(opens=timezone.now() - 2 * YEAR, closes=timezone.now() - YEAR)
    assert box(evaluation)["turnout"] == 6
    return evaluation


def names():
    return {email.partition("@")[0] for email in Person.objects.values_list("email", flat=True)}


def a_year_passes():
    Unused.objects.update(since=F("since") - YEAR)
    apply_retention()


def test_who_took_part_goes_and_the_results_stay(past, office):
    review(past.campaign)
    publish(past.campaign)
    Entry.objects.all().delete()
    before = card(past)
    Exemption.objects.create(person=person("s0"), reason="Ill")
    Connection.objects.create(digest="d", person=person("s1"))
    record("office", Action.EXEMPTION, "Exempted s0: Ill")
    Entry.objects.update(at=timezone.now() - YEAR)
    Mail.objects.create(person=person("anna"), queued=timezone.now() - YEAR)
    recent = Mail.objects.create(person=person("anna"))
    apply_retention()
    apply_retention()

    assert card(past) == before
    assert (box(past)["finished"], box(past)["comments"]) == ([], {})
    assert names() == {"anna", "office"}
    assert (list(Mail.objects.all()), Run.objects.get().enrolled) == ([recent], 6)
    assert not (Enrolment.objects.exists() or Exemption.objects.exists())
    assert [entry.actor for entry in Entry.objects.all()] == ["retention"] * 2
    assert "100%" in office.get(f"/campaigns/{past.campaign_id}/").text
    office.post(f"/campaigns/{past.campaign_id}/edit/", {"name": "N", "closes": "2090-01-01T08:00"})
    assert Campaign.objects.get().state == "finalised"


def test_the_office_is_told_when_retention_will_finalise(past, office):
    page = office.get(f"/campaigns/{past.campaign_id}/").text
    assert "who took part will be deleted after" in page


def test_comments_that_nobody_has_reviewed_stay(past):
    publish(past.campaign)
    apply_retention()
    assert (box(past)["finished"], box(past)["comments"]) == ([], {"0||keep": ["Cases"] * 6})


def test_answers_that_could_still_be_released_stay(past):
    apply_retention()
    assert (box(past)["finished"], Mail.objects.count()) == ([], 0)
    publish(past.campaign)
    assert card(past)["n"] == 6


@pytest.mark.parametrize("retention", [None, YEAR + timedelta(hours=1)])
def test_nothing_goes_early_or_without_the_setting(past, configure, retention):
    configure(retention=retention)
    apply_retention()
    assert len(box(past)["finished"]) == Enrolment.objects.count() == Mail.objects.count() == 6


@pytest.mark.parametrize("fields", [{}, {"content": None}])
def test_a_later_campaign_keeps_its_terms_enrolments(past, fields):
    make_campaign(past.run.term, **fields)
    apply_retention()
    assert (box(past)["finished"], Enrolment.objects.count()) == ([], 6)


def test_students_of_a_later_term_keep_their_accounts_and_the_exemptions_they_need(past):
    later = make_run("LAW2", students=2, term="2028-spring")
    for course in (None, later.course, past.run.course):
        Exemption.objects.create(person=person("s0"), course=course)
    apply_retention()
    assert names() == {"anna", "s0", "s1"}
    assert {exemption.course for exemption in Exemption.objects.all()} == {None, later.course}


def test_whoever_has_a_role_or_is_named_in_answers_stays(past):
    assert any(cell.startswith(f"{person('anna').pk}|") for cell in box(past)["counts"])
    Teaching.objects.all().delete()
    Department.objects.get().heads.add(person("s0"))
    panel = Panel.objects.create(name="Panel")
    panel.sheets.create(expert=person("s1"))
    panel.candidates.create(person=person("s2"))
    Person.objects.filter(number="S3").update(is_office=True)
    apply_retention()
    a_year_passes()
    assert names() == {"anna", "s0", "s1", "s2", "s3"}


def test_an_account_without_a_role_gets_the_whole_period(past):
    person("idle"), person("waiting")
    apply_retention()
    assert names() == {"anna", "idle", "waiting"}
    Department.objects.get().heads.add(person("waiting"))
    a_year_passes()
    assert names() == {"anna", "waiting"}
    Department.objects.get().heads.clear()
    apply_retention()
    assert "waiting" in names()


def test_the_models_that_keep_nobody_exist():
    assert all(apps.get_model(label) for label in INCIDENTAL)


def test_a_server_applies_the_setting_by_itself(tmp_path):
    with Service(tmp_path / "data", RETENTION_DAYS="30") as service:
        send(*prepared(service, 2)[0])
    service.sql(
        "UPDATE campaigns_campaign SET opens = '2001-01-01 08:00', closes = '2001-02-01 08:00'"
    )
    with service:
        eventually(lambda: service.sql("SELECT count(*) FROM accounts_person") == [(2,)])
    assert service.boxes()[0][:2] == (1, [])
