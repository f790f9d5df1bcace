"""Ballots that meet the close, by the clock or by hand."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from docimo.domain.errors import InputError
from docimo.web.ballots import box as boxes
from docimo.web.ballots.ballot import Ballot, Cell
from docimo.web.campaigns.lifecycle import move
from docimo.web.campaigns.models import Campaign, Evaluation
from docimo.web.jobs.models import Job
from docimo.web.moderation.taking import take
from docimo.web.refusals import Refusal
from docimo.web.results.release.job import release
from load import prepared, send, who_finished
from load import release as close_and_release
from released import card, close, faculty, publish, reopen, vote
from world import box, person

BALLOT = Ballot({Cell(0, "attending", "exam"): [1, 0, 0, 0, 0]})
NO_FACTORS = {"for": [], "categorical": []}


def test_a_close_during_a_rush_releases_exactly_the_acknowledged_ballots(service):
    students, acknowledged, rushing = prepared(service, 150), [], threading.Event()

    def submit(pair):
        status = send(*pair)
        if status == 302:
            acknowledged.append(pair[0].pk)
        if len(acknowledged) >= 10:
            rushing.set()
        return status

    with ThreadPoolExecutor(12) as pool:
        statuses = pool.map(submit, students)
        assert rushing.wait(60)
        close_and_release(service)
        assert set(statuses) <= {302, 409}
    assert who_finished(service) == sorted(acknowledged)


@pytest.mark.django_db
def test_a_ballot_is_refused_if_the_campaign_closed_since_its_request_began():
    campaign, evaluations = faculty()
    evaluation = evaluations["LAW2"]
    assert evaluation.campaign.state == "open"
    close(campaign)
    with pytest.raises(Refusal):
        boxes.cast(evaluation, person("s0").pk, BALLOT)
    assert box(evaluation)["turnout"] == 0


@pytest.mark.django_db
def test_a_job_cannot_save_over_a_box_that_has_changed():
    campaign, evaluations = faculty()
    evaluation = evaluations["LAW2"]
    vote(evaluation, 6, comment="Remark {}")
    close(campaign)
    closes = Campaign.objects.get().closes
    saves = [take(Job(), campaign.pk), release(Job(), campaign.pk, [evaluation.pk], NO_FACTORS)]
    # As a server whose clock is behind would.
    reopen(campaign)
    vote(evaluation, 1)
    Campaign.objects.update(closes=closes)
    for save in saves:
        with pytest.raises(InputError, match="changed meanwhile"):
            save()
    publish(campaign)
    assert card(evaluation)["n"] == 7


@pytest.fixture
def threads(transactional_db):
    """Runs a function in a thread with a connection of its own."""

    def alone(function, *arguments):
        try:
            return function(*arguments)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        yield lambda *call: pool.submit(alone, *call)


@contextmanager
def slow_ballot(threads, evaluation):
    """It has been counted, and commits when the block ends."""
    counted, go_on = threading.Event(), threading.Event()

    @transaction.atomic
    def submit():
        boxes.cast(evaluation, person("s29").pk, BALLOT)
        counted.set()
        go_on.wait(60)

    ballot = threads(submit)
    assert counted.wait(60)
    try:
        yield
    finally:
        go_on.set()
        ballot.result()


def is_waiting(future):
    return not wait([future], 0.5).done


@pytest.mark.postgresql
def test_a_slow_ballot_holds_up_no_other_course_and_a_close_by_hand_waits_for_it(threads):
    campaign, evaluations = faculty()
    student = person("s0").pk
    with slow_ballot(threads, evaluations["LAW1"]):
        assert threads(boxes.cast, evaluations["LAW2"], student, BALLOT).result(30)
        closing = threads(move, campaign.pk, "close", person("office"))
        assert is_waiting(closing)
        late = threads(boxes.cast, evaluations["LAW3"], student, BALLOT)
    assert closing.result().state == "closed"
    assert isinstance(late.exception(), Refusal)
    assert sorted(Evaluation.objects.values_list("turnout", flat=True)) == [0, 0, 1, 1]


@pytest.mark.postgresql
def test_a_release_waits_for_a_ballot_that_was_in_time_and_a_queued_one_is_refused(
    threads, monkeypatch
):
    campaign, evaluations = faculty()
    evaluation = evaluations["LAW2"]
    vote(evaluation, 5)
    with slow_ballot(threads, evaluation):
        queued = threads(boxes.cast, evaluation, person("s28").pk, BALLOT)
        assert is_waiting(queued)
        monkeypatch.setattr(timezone, "now", lambda: campaign.closes + timedelta(seconds=1))
        releasing = threads(release, Job(), campaign.pk, [evaluation.pk], NO_FACTORS)
        assert is_waiting(releasing)
    assert isinstance(queued.exception(), Refusal)
    transaction.atomic(releasing.result())()
    assert card(evaluation)["scores"]["exam"]["n"] == 6
