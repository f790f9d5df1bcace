"""Further releases, what a release stores, and classes that are too small to ask."""

import re

import pytest
from django.db.models import Q

from docimo.web.ballots.ballot import Ballot
from docimo.web.ballots.box import cast
from docimo.web.campaigns.coverage import follow_roster
from docimo.web.campaigns.duties import owing
from docimo.web.campaigns.models import Campaign
from docimo.web.catalogue.models import Run, recount
from docimo.web.gate.statuses import statuses
from docimo.web.results.models import Snapshot
from released import card, close, faculty, publish, reopen, vote
from service import field
from world import box, client_of, make_campaign, make_run, person, words

pytestmark = pytest.mark.django_db


@pytest.fixture
def large():
    return make_campaign(make_run(students=40).term, "two-track").evaluations.get()


def a_round(evaluation, students, **answers):
    """How many answers to the question on the exam are shown afterwards."""
    reopen(evaluation.campaign)
    vote(evaluation, students, **answers)
    publish(evaluation.campaign)
    return card(evaluation)["scores"]["exam"]["n"]


def test_a_run_is_released_at_most_three_times_and_only_releases_that_add_count(large):
    shown = [a_round(large, students) for students in (4, 1, 0, 9, 1, 10, 10)]
    assert shown == [0, 5, 5, 5, 15, 25, 25]
    assert box(large)["counts"]["0|attending|exam"] == [10, 0, 0, 0, 0]


def test_a_release_of_nothing_but_declines_does_not_count(large):
    for enrolment in large.run.enrolments.order_by("person")[:4]:
        assert cast(large, enrolment.person_id, Ballot())
    assert [a_round(large, students) for students in (1, 4)] == [0, 5]
    assert Snapshot.objects.get().releases == 1


def test_a_run_with_no_release_left_is_neither_asked_nor_gated(large):
    def asked():
        reopen(large.campaign)
        status = client_of("s39").get(f"/answer/{large.pk}/").status_code
        return len(owing(large.campaign_id, Q())), bool(statuses()), status

    a_round(large, 5)
    a_round(large, 10)
    assert asked() == (25, True, 200)
    a_round(large, 10)
    assert asked() == (0, False, 409)


def test_an_older_page_cannot_reopen_a_campaign(large, office):
    path = f"/campaigns/{large.campaign_id}/edit/"
    page = office.get(path).text
    form = {name: field(page, name) for name in ("name", "closes", "shown_closes")}
    form |= {"time_zone": large.campaign.time_zone, "remind_every": 3}
    assert office.post(path, form).status_code == 302
    close(large.campaign)
    assert "has changed since that page was shown" in words(office.post(path, form))
    assert Campaign.objects.get().has_closed


def test_a_later_release_needs_twice_the_threshold_on_each_question(large):
    a_round(large, 5)
    reopen(large.campaign)
    vote(large, 1, exam=None)
    assert a_round(large, 9) == 5
    assert card(large)["scores"]["material"]["n"] == 15
    assert a_round(large, 0) == 5


def test_answers_left_from_an_earlier_round_do_not_make_up_a_small_new_group(large):
    vote(large, 1, exam=None)
    assert a_round(large, 4) == 0
    assert a_round(large, 6) == 0


def test_a_teacher_who_was_missing_from_the_roster_is_released_afterwards():
    campaign, boxes = faculty()
    shared = boxes["LAW1"]
    vote(shared, 6)
    shared.run.teachings.filter(person=person("bruno")).delete()
    publish(campaign)
    shared.run.teachings.create(person=person("bruno"))
    publish(campaign)
    assert card(shared, "bruno")["scores"]["clear"]["n"] == 6
    assert Snapshot.objects.get(pk=shared.pk).releases == 1


def test_a_small_track_is_pooled_before_it_is_stored_and_stays_pooled(large):
    def stored():
        return {name: n for name, n in Snapshot.objects.get().counts.items() if "exam" in name}

    vote(large, 5, 3, "absent")
    a_round(large, 5)
    assert stored() == {"0|attending|exam": [5, 0, 0, 0, 0], "0|absent|exam": [0, 0, 0, 5, 0]}
    for absent, pooled in ((1, [14, 0, 0, 6, 0]), (5, [23, 0, 0, 11, 0])):
        reopen(large.campaign)
        vote(large, absent, 3, "absent")
        a_round(large, 9)
        assert stored() == {"0||exam": pooled}
    assert box(large)["counts"] == {"0|absent|absence": [0, 0, 0, 6, 0, 6]}


def test_the_office_sees_what_a_release_and_a_reopening_will_hold_back(office):
    campaign, boxes = faculty()
    for code, students in (("LAW1", 5), ("LAW2", 5), ("LAW3", 25)):
        vote(boxes[code], students)
    publish(campaign)
    Snapshot.objects.filter(pk=boxes["LAW1"].pk).update(releases=3)
    for path in ("edit", "release"):
        page = words(office.get(f"/campaigns/{campaign.pk}/{path}/"))
        assert "no release left, 1 course would not be asked again" in page
        assert re.search("never be shown in 1 of the 3 courses.*are left: LAW3", page)
    reopen(campaign)
    for code, students in (("LAW1", 12), ("LAW2", 9), ("ART1", 5)):
        vote(boxes[code], students)
    close(campaign)
    page = words(office.get(f"/campaigns/{campaign.pk}/release/"))
    assert "LAW1 12 It has had its last release. LAW2 9 It needs 10. You can reopen" in page
    publish(campaign)
    assert [card(boxes[code])["n"] for code in ("LAW1", "LAW2", "ART1")] == [5, 5, 5]


def test_a_class_below_the_threshold_is_neither_asked_nor_gated_until_it_grows(office):
    run = make_run(students=4)
    default = Campaign().asks_small_classes
    campaign = make_campaign(run.term, asks_small_classes=default)
    form = f"/answer/{campaign.evaluations.get().pk}/"

    def asked():
        status = client_of("s0").get(form).status_code
        told = "Too small to ask" in office.get(f"/campaigns/{campaign.pk}/").text
        return len(owing(campaign.pk, Q())), len(statuses()), status, told

    assert asked() == (0, 0, 409, True)
    assert "applies to 1 course" in words(office.get(f"/campaigns/{campaign.pk}/"))
    Campaign.objects.update(asks_small_classes=True)
    assert asked() == (4, 4, 200, False)
    Campaign.objects.update(asks_small_classes=False)
    run.enrolments.create(person=person("s4"))
    recount(Run.objects.all())
    follow_roster()
    assert asked() == (5, 5, 200, False)
